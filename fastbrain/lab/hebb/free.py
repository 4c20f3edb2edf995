"""A random network that runs free on noise, under the Hebbian rule."""

from dataclasses import asdict, dataclass
from typing import Self

import numpy as np
from numpy.random import Generator

from fastbrain.base.errors import FastbrainError
from fastbrain.base.notices import OnProgress
from fastbrain.base.words import counted
from fastbrain.lab.arrays import Flags
from fastbrain.lab.hebb import WEIGHT_MAPS, Network, Synapses
from fastbrain.lab.plots import draw_matrix, draw_raster
from fastbrain.lab.saved import SavedFields
from fastbrain.lab.trained import Summary, Trained
from fastbrain.views.charts import figure_bytes, styled_figure

REPLAY_TICKS = 200


@dataclass(frozen=True)
class Dynamics:
    neurons: int
    sampled: bool
    weights: str
    output: str
    threshold: tuple[float, float]  # At the first tick, and at the last.
    noise: tuple[float, float]

    def network(self, synapses: Synapses, rng: Generator) -> Network:
        """With the threshold and noise of the last tick."""
        last = self.threshold[1], self.noise[1]
        return Network(self.neurons, synapses, rng, self.sampled, self.weights, self.output, *last)


@dataclass(frozen=True)
class FreeRun(Trained):
    SYSTEM = "hebb free"

    dynamics: Dynamics
    synapses: Synapses
    raster: Flags  # [tick, neuron]

    @classmethod
    def from_saved(cls, saved: SavedFields) -> Self:
        threshold, noise = saved.floats("threshold", 2), saved.floats("noise", 2, span=(0, 100))
        dynamics = Dynamics(
            saved.argument("neurons"),
            saved.flag("sampled"),
            saved.argument("weights"),
            saved.argument("output"),
            (threshold[0], threshold[1]),
            (noise[0], noise[1]),
        )
        raster = saved.integers("raster", dynamics.neurons, saved.argument("ticks"), span=(0, 1))
        return cls(dynamics, Synapses.from_saved(saved.section("synapses"), dynamics.neurons), raster.T == 1)

    def fields(self) -> dict[str, object]:
        firing = {"ticks": len(self.raster), "raster": self.raster.T.astype(int)}
        return asdict(self.dynamics) | {"synapses": self.synapses.fields()} | firing

    def summary(self, rng: Generator) -> Summary:
        ticks, neurons = self.raster.shape
        synapses = len(self.synapses.a)
        rate, replay_rate = self.raster.mean(), self.replay(rng).mean()
        return Summary(
            f"{neurons} neurons and {counted(synapses, 'synapse')} learned for {counted(ticks, 'tick')}\n"
            f"A neuron fired on {rate:.1%} of them, and on {replay_rate:.1%} of {REPLAY_TICKS} fresh ones",
            {"synapses": synapses, "firing_rate": rate, "replay_firing_rate": replay_rate},
        )

    def replay(self, rng: Generator) -> Flags:
        """A fresh run on the learned synapses, with learning off."""
        network = self.dynamics.network(self.synapses, rng)
        raster = np.empty((REPLAY_TICKS, self.dynamics.neurons), bool)
        for row in raster:
            network.tick()
            row[:] = network.fired
        return raster

    def files(self, rng: Generator) -> dict[str, bytes]:
        with styled_figure(8, 6) as figure:
            learning, replay = figure.subplots(2)
            draw_raster(learning, "While learning", self.raster)
            draw_raster(replay, "A fresh run, with learning off", self.replay(rng))
            raster = figure_bytes(figure)
        weights = np.full((self.dynamics.neurons,) * 2, np.nan)
        weight_of = WEIGHT_MAPS[self.dynamics.weights]
        weights[self.synapses.sources, self.synapses.targets] = weight_of(self.synapses.means())
        with styled_figure(6.5, 5.5) as figure:
            axes = figure.subplots()
            draw_matrix(
                axes, "Synapses after learning", weights, "Weight at the mean (white: none)", signed=True
            )
            axes.set(xlabel="To neuron", ylabel="From neuron")
            axes.locator_params(integer=True)
            return {"raster.png": raster, "synapses.png": figure_bytes(figure)}


def run_free(rng: Generator, advance: OnProgress, dynamics: Dynamics, density: float, ticks: int) -> FreeRun:
    connected = rng.random((dynamics.neurons,) * 2) < density
    np.fill_diagonal(connected, False)
    if not connected.any():
        raise FastbrainError(f"a density of {density:g} left the network with no synapses; raise it")
    synapses = Synapses(*np.nonzero(connected))
    network = dynamics.network(synapses, rng)
    raster = np.empty((ticks, dynamics.neurons), bool)
    for tick in range(ticks):
        if ticks > 1:
            network.threshold = _part_way(*dynamics.threshold, tick / (ticks - 1))
            network.noise = _part_way(*dynamics.noise, tick / (ticks - 1))
        network.tick()
        network.learn_hebbian()
        raster[tick] = network.fired
        advance(tick + 1, ticks)
    return FreeRun(dynamics, synapses, raster)


def _part_way(first: float, last: float, share: float) -> float:
    return first + (last - first) * share
