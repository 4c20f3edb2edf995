"""A brain laid out for the kernel: only its sensors, motors and connected neurons, each in a slot."""

import math
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from fastbrain import model
from fastbrain.brain import Brain, Numbers, distinct, positions
from fastbrain.simulation import states
from fastbrain.simulation.structs import EDGE, NEURON, NOBODY, UNUSED_KEY, VOLT, Slots, Structs

# With noise on a simulated neuron in fewer ticks than this, skipping ahead pays for its bookkeeping.
SKIP_BELOW_NOISE_SHARE = 0.1


@dataclass(frozen=True)
class Wiring:
    numbers: Numbers  # The neurons simulated, in rising order.
    neurons: Structs
    edges: Structs  # In the order of the brain's `targets`.
    noise_pool: Slots  # A noise event hits one of these, all equally likely.
    gap_scale: float

    @classmethod
    def of(cls, brain: Brain, *, every_firing: bool = False) -> "Wiring":
        """With `every_firing`, neurons that reach nobody fire in their turn too, for a film to show."""
        numbers = distinct(np.arange(NOBODY), brain.connected)
        kinds, voltages, degrees, targets = brain.columns(numbers)
        duties = np.where((degrees > 0) | every_firing, states.RELAY, states.SILENT)
        duties[model.MOTORS], duties[model.SENSORS] = states.RELAY, states.SENSOR

        slots = _slots(np.arange(len(numbers)))
        neurons = np.zeros(len(numbers) + 1, NEURON)
        neurons["state"][slots] = voltages.astype(np.int64) * VOLT + duties + kinds
        ends = degrees.cumsum()
        neurons["first_edge"][slots], neurons["end_edge"][slots] = ends - degrees, ends

        edges = np.empty(len(targets), EDGE)
        edges["target"] = _slots(positions(numbers, targets))
        edges["blocking_key"] = np.minimum(targets, UNUSED_KEY)

        noisy, all_noisy = slots[model.FIRST_NOISY :], brain.nodes - model.FIRST_NOISY
        if len(noisy) < SKIP_BELOW_NOISE_SHARE * all_noisy:
            return cls(numbers, neurons, edges, noisy, 1 / math.log1p(-len(noisy) / all_noisy))
        pool = np.full(all_noisy, NOBODY, np.uint32)
        pool[numbers[model.FIRST_NOISY :] - model.FIRST_NOISY] = noisy
        return cls(numbers, neurons, edges, pool, 0.0)

    def with_connections(self, kept: NDArray[np.bool_]) -> "Wiring":
        """A copy with only the marked edges. It keeps every slot, so a seed gives it the same noise."""
        kept_before = np.concatenate([[0], kept.cumsum()])
        neurons = self.neurons.copy()
        for field in ("first_edge", "end_edge"):
            neurons[field] = kept_before[neurons[field]]
        return replace(self, neurons=neurons, edges=self.edges[kept])

    def slots_of(self, numbers: Numbers) -> Slots:
        """The slot of each neuron, or NOBODY for one that is not simulated."""
        rows = np.minimum(self.numbers.searchsorted(numbers), len(self.numbers) - 1)
        return np.where(self.numbers[rows] == numbers, _slots(rows), NOBODY).astype(np.uint32)

    def numbers_of(self, slots: NDArray[np.integer]) -> Numbers:
        return self.numbers[slots - (slots > NOBODY)]


def _slots(rows: Numbers) -> Slots:
    return (rows + (rows >= NOBODY)).astype(np.uint32)
