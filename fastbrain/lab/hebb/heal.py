"""A neuron that loses one of its two inputs, and learns to fire on the other alone."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.random import Generator

from fastbrain.base.notices import OnProgress
from fastbrain.base.words import percent_down
from fastbrain.lab.arrays import Floats
from fastbrain.lab.hebb import THRESHOLD, Network, Synapses
from fastbrain.lab.plots import draw_raster, draw_weights
from fastbrain.lab.saved import SavedFields
from fastbrain.lab.trained import Summary, Trained
from fastbrain.views import theme
from fastbrain.views.charts import figure_bytes, styled_figure

X, Y, Z = NEURONS = range(3)
INPUTS = {(1, 1): 0.35, (1, 0): 0.15, (0, 1): 0.15, (0, 0): 0.35}  # The chance of each (X, Y).
CUT_TICK = 1000
RECOVERY_TICKS = 600
USUAL_RATE, ALARMING_RATE = 0.35, 0.1  # Of Z's firing.
RATE_MEMORY = 50  # The ticks that the rate is averaged over.
DROPPED_THRESHOLD = 0.1
THRESHOLD_RECOVERY = 0.001  # Each tick.
SHRUNK_TOTAL = 20  # What a + b is cut down to, to make a synapse unsure again.
TEST_TICKS = 2000
HEALED_SHARE = 0.95


@dataclass(frozen=True)
class Healing(Trained):
    SYSTEM = "hebb heal"

    before: Synapses  # At the cut.
    after: Synapses
    trace: Floats  # By tick: X, Y and Z fired; the two mean weights; Z's rate and threshold.

    @classmethod
    def from_saved(cls, saved: SavedFields) -> Self:
        before, after = (Synapses.from_saved(saved.section(key), len(NEURONS)) for key in ("before", "after"))
        return cls(before, after, saved.floats("diary", None, 7, span=(-1, 1)))

    def fields(self) -> dict[str, object]:
        return {"before": self.before.fields(), "after": self.after.fields(), "diary": self.trace.round(3)}

    def summary(self, rng: Generator) -> Summary:
        before, after = (_times_y_alone_fires_z(synapses, rng) for synapses in (self.before, self.after))
        healed = after >= HEALED_SHARE * TEST_TICKS
        return Summary(
            f"Y alone fired Z {percent_down(before, TEST_TICKS)} of the time when X was cut, and "
            f"{percent_down(after, TEST_TICKS)} {RECOVERY_TICKS} ticks later: "
            f"{'healed' if healed else 'not healed'}",
            {"healed": healed, "y_alone_before": before / TEST_TICKS, "y_alone_after": after / TEST_TICKS},
        )

    def files(self, rng: Generator) -> dict[str, bytes]:
        first, last = CUT_TICK - 100, CUT_TICK + 200
        with styled_figure(8, 2.8) as figure:
            axes = figure.subplots()
            draw_raster(axes, "Firing around the cut", self.trace[first:last, :3] == 1, "XYZ", first)
            axes.axvline(CUT_TICK, color=theme.RED)
            raster = figure_bytes(figure)
        with styled_figure(8, 5.5) as figure:
            weights, neuron = figure.subplots(2, sharex=True)
            draw_weights(weights, "", self.trace[:, 3:5], ("X → Z", "Y → Z"))
            neuron.plot(self.trace[:, 5], color=theme.GREEN, label="Firing rate")
            neuron.plot(self.trace[:, 6], color=theme.PINK, label="Threshold")
            neuron.set(title="Neuron Z", xlabel="Tick")
            for axes in (weights, neuron):
                axes.axvline(CUT_TICK, color=theme.RED, linestyle=":", label="X is cut")
            neuron.legend(loc="center left", bbox_to_anchor=(1, 0.5))
            return {"raster.png": raster, "synapses.png": figure_bytes(figure)}


def heal(rng: Generator, advance: OnProgress, *, drop: bool, shrink: bool) -> Healing:
    synapses = Synapses([X, Y], [Z, Z], 700, 300)
    network = Network(len(NEURONS), synapses, rng)
    ticks = CUT_TICK + RECOVERY_TICKS
    rate = USUAL_RATE
    trace = []
    for tick, (x, y) in enumerate(rng.choice(list(INPUTS), ticks, p=list(INPUTS.values()))):
        if tick == CUT_TICK:
            before = Synapses([X, Y], [Z, Z], synapses.a, synapses.b)
        network.hold({X: x if tick < CUT_TICK else 0, Y: y})
        network.learn_hebbian()
        rate += (network.fired[Z] - rate) / RATE_MEMORY
        trace.append((*network.fired, *(2 * synapses.means() - 1), rate, network.threshold))
        network.threshold = min(THRESHOLD, network.threshold + THRESHOLD_RECOVERY)
        if rate < ALARMING_RATE:
            rate = USUAL_RATE
            if drop:
                network.threshold = DROPPED_THRESHOLD
            if shrink:
                synapses.shrink(Z, SHRUNK_TOTAL)
        advance(tick + 1, ticks)
    return Healing(before, synapses, np.array(trace))


def _times_y_alone_fires_z(synapses: Synapses, rng: Generator) -> int:
    """At the resting threshold and with learning off, so that this measures the synapse alone."""
    network = Network(len(NEURONS), synapses, rng)
    times = 0
    for _ in range(TEST_TICKS):
        network.hold({X: 0, Y: 1})
        times += int(network.fired[Z])
    return times
