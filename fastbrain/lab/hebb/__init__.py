"""The network that the Hebbian systems share: each synapse draws its weight from Beta(a, b).

After JnBrymn/build-a-brain.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from fastbrain.base.limits import MAX_MAGNITUDE
from fastbrain.lab.arrays import Flags, Floats, Integers
from fastbrain.lab.saved import SavedFields

Activities = Mapping[int, float]  # By neuron.

THRESHOLD = 0.5
_NO_SYNAPSES: Integers = np.empty(0, np.int64)
_LEAST_COUNT = 0.5  # The corrective rule never takes a or b below this.
_RELU_CEILING = 6  # Without one, a loop of ReLU neurons overflows.

# From a synapse's draw in [0, 1] to its weight.
WEIGHT_MAPS: dict[str, Callable[[Floats], Floats]] = {
    "linear": lambda draws: 2 * draws - 1,
    "sign": lambda draws: np.sign(draws - 0.5),
    "levels": lambda draws: np.digitize(draws, (1 / 3, 2 / 3)) - 1.0,
    "logistic": lambda draws: np.tanh(5 * (draws - 0.5)),
}
# From the amount by which a neuron's total input exceeds the threshold, to its activity.
OUTPUTS: dict[str, Callable[[Floats], Floats]] = {
    "step": lambda excess: (excess >= 0).astype(np.float64),
    "sigmoid": lambda excess: (1 + np.tanh(excess / 2)) / 2,
    "relu": lambda excess: excess.clip(0, _RELU_CEILING),
}


class Synapses:
    """Parallel arrays, with an entry for each synapse."""

    def __init__(self, sources: ArrayLike, targets: ArrayLike, a: ArrayLike = 1, b: ArrayLike = 1) -> None:
        self.sources: Integers = np.array(sources, np.int64)
        self.targets: Integers = np.array(targets, np.int64)
        self.a: Floats = np.full(len(self.sources), a, np.float64)
        self.b: Floats = np.full(len(self.sources), b, np.float64)

    @classmethod
    def built(cls, wires: Sequence[tuple[int, int, float]], total: float = 1000) -> Self:
        """From (source, target, mean weight), with a + b = `total`."""
        sources, targets, weights = np.transpose(wires)
        a = total * (weights + 1) / 2
        return cls(sources, targets, a, total - a)

    @classmethod
    def from_saved(cls, saved: SavedFields, neurons: int) -> Self:
        sources = saved.integers("sources", None, span=(0, neurons - 1))
        targets = saved.integers("targets", len(sources), span=(0, neurons - 1))
        a, b = (saved.floats(key, len(sources), span=(1e-6, MAX_MAGNITUDE)) for key in "ab")
        return cls(sources, targets, a, b)

    def fields(self) -> dict[str, object]:
        return {"sources": self.sources, "targets": self.targets, "a": self.a, "b": self.b}

    def means(self, which: Integers | slice = slice(None)) -> Floats:
        return self.a[which] / (self.a[which] + self.b[which])

    def shrink(self, target: int, total: float) -> None:
        """Make the synapses into a neuron unsure again, without moving their means."""
        incoming = self.targets == target
        factor = total / (self.a[incoming] + self.b[incoming])
        self.a[incoming] *= factor
        self.b[incoming] *= factor


@dataclass
class Network:
    neurons: int
    synapses: Synapses
    rng: Generator
    sampled: bool = True
    weights: str = "linear"
    output: str = "step"
    threshold: float = THRESHOLD
    noise: float = 0

    def __post_init__(self) -> None:
        self.activity: Floats = np.zeros(self.neurons)
        self.fired: Flags = np.zeros(self.neurons, bool)
        self._outgoing = [np.flatnonzero(self.synapses.sources == neuron) for neuron in range(self.neurons)]
        self._eligible = _NO_SYNAPSES  # The synapses that may learn: their source fired in the tick before.

    def clamp(self, activities: Activities) -> None:
        """Set these neurons from outside."""
        for neuron, activity in activities.items():
            self.activity[neuron] = activity
            self.fired[neuron] = activity > 0

    def tick(self, clamped: Activities | None = None) -> None:
        """Update all neurons at once. Only synapses whose source is active draw a weight."""
        synapses = self.synapses
        live = np.concatenate([_NO_SYNAPSES, *(self._outgoing[n] for n in self.activity.nonzero()[0])])
        sources = synapses.sources[live]
        draws = self.rng.beta(synapses.a[live], synapses.b[live]) if self.sampled else synapses.means(live)
        signals = WEIGHT_MAPS[self.weights](draws) * self.activity[sources]
        drive = np.bincount(synapses.targets[live], signals, self.neurons)
        excess = drive.astype(np.float64) - self.threshold
        if self.noise:
            excess += self.rng.exponential(self.noise, self.neurons)
        self._eligible = live[self.fired[sources]]
        self.activity = OUTPUTS[self.output](excess)
        self.fired = excess >= 0
        self.clamp(clamped or {})

    def hold(self, inputs: Activities, ticks: int = 1) -> None:
        """Keep the inputs clamped for some ticks."""
        self.clamp(inputs)
        for _ in range(ticks):
            self.tick(inputs)

    def learn_hebbian(self) -> None:
        """Where the source fired last tick, add 1 to a if the target now fires, else to b."""
        eligible = self._eligible
        followed = self.fired[self.synapses.targets[eligible]]
        self.synapses.a[eligible] += followed
        self.synapses.b[eligible] += ~followed

    def learn_corrective(self, neuron: int, should_fire: bool) -> None:
        """A right answer makes its synapses surer. A wrong one moves their means."""
        eligible = self._eligible[self.synapses.targets[self._eligible] == neuron]
        a, b = self.synapses.a, self.synapses.b
        if self.fired[neuron] == should_fire:
            growth = 1 + 1 / (a[eligible] + b[eligible])
            a[eligible] *= growth
            b[eligible] *= growth
        else:
            gainer, loser = (a, b) if should_fire else (b, a)
            moved = np.minimum(1, loser[eligible] - _LEAST_COUNT)
            gainer[eligible] += moved
            loser[eligible] -= moved
