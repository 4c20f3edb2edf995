"""A brain laid out for the kernel: only its sensors, motors and connected neurons, each in a slot."""

import math
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastbrain.base.jit import brief_jit
from fastbrain.body import Body
from fastbrain.brain import Brain, Bytes, Numbers
from fastbrain.model import FIRST_NOISY
from fastbrain.paths import Graph
from fastbrain.simulation import structs
from fastbrain.simulation.structs import EDGE, FIRST_SENSOR, NEURON, NOBODY, VOLT, Slots, Structs

# Skipping quiet ticks pays only if noise hits a simulated neuron in less than this share of ticks.
SKIP_BELOW_NOISE_SHARE = 0.1


def skips_quiet_ticks(simulated: int, nodes: int) -> bool:
    return simulated - FIRST_NOISY < SKIP_BELOW_NOISE_SHARE * (nodes - FIRST_NOISY)


class Wiring(NamedTuple):
    numbers: Numbers  # The neurons simulated, in rising order.
    neurons: Structs
    edges: Structs  # In the order of the brain's `targets`.
    noise_pool: Slots  # A noise event hits one of these, all equally likely.
    gap_scale: float  # As in the MOUSE struct: 0 unless quiet ticks are skipped.
    idle_sensors: int  # A bit for each sensor that has no connection, in or out, and so need not smell.
    body: Body | None = None

    @classmethod
    def of(cls, brain: Brain, *, every_firing: bool = False) -> "Wiring":
        """The kernel skips the firing of a neuron with no targets, unless a trace needs `every_firing`."""
        graph = Graph.of(brain)
        numbers = graph.numbers
        neurons = np.zeros(len(numbers) + 1, NEURON)
        edges = np.empty(brain.connections, EDGE)
        noisy = np.empty(len(numbers) - FIRST_NOISY, np.uint32)
        connected = _lay_out(*graph, structs.RELAY if every_firing else structs.SILENT, neurons, edges, noisy)
        idle_sensors = 0 if every_firing else (~connected >> FIRST_SENSOR) & 0b1111

        all_noisy = brain.nodes - FIRST_NOISY
        if skips_quiet_ticks(len(numbers), brain.nodes):
            gap_scale = 1 / math.log1p(-len(noisy) / all_noisy)
            return cls(numbers, neurons, edges, noisy, gap_scale, idle_sensors, brain.body)
        pool = np.full(all_noisy, NOBODY, np.uint32)
        pool[numbers[FIRST_NOISY:] - FIRST_NOISY] = noisy
        return cls(numbers, neurons, edges, pool, 0.0, idle_sensors, brain.body)

    def with_connections(self, kept: NDArray[np.bool_]) -> "Wiring":
        """A copy with only the marked edges. It keeps every slot, so a seed gives it the same noise."""
        kept_before = np.concatenate([[0], kept.cumsum()])
        neurons = self.neurons.copy()
        for field in ("first_edge", "end_edge"):
            neurons[field] = kept_before[neurons[field]]
        return self._replace(neurons=neurons, edges=self.edges[kept])

    @property
    def stepping(self) -> Literal["skipping", "plain", "prefetching"]:
        """How the kernel goes from tick to tick. It is compiled separately for each way."""
        if self.gap_scale:
            return "skipping"
        return "prefetching" if len(self.neurons) > structs.LARGE_WIRING else "plain"

    def slots_of(self, numbers: Numbers) -> Slots:
        """The slot of each neuron, or NOBODY for one that is not simulated."""
        rows = np.minimum(self.numbers.searchsorted(numbers), len(self.numbers) - 1)
        return np.where(self.numbers[rows] == numbers, rows + (rows >= NOBODY), NOBODY).astype(np.uint32)

    def numbers_of(self, slots: NDArray[np.integer]) -> Numbers:
        return self.numbers[slots - (slots > NOBODY)]


@brief_jit
def _lay_out(
    numbers: Numbers, kinds: Bytes, voltages: Bytes, degrees: Bytes, targets: Numbers, leaf_mode: int,
    neurons: Structs, edges: Structs, noisy: Slots,
) -> int:  # fmt: skip
    """Fill the last three arrays. Return a bit for each of neurons 0 to 8 that has a connection."""
    end = connected = 0
    for row in range(len(numbers)):
        slot = row + (row >= NOBODY)  # A slot is its row, plus one once it is past NOBODY.
        mode = structs.RELAY if degrees[row] or row < structs.MOTOR_COUNT else leaf_mode
        if FIRST_SENSOR <= row < NOBODY:
            mode = structs.SENSOR
        neuron = neurons[slot]
        neuron.state = voltages[row] * VOLT + kinds[row] + mode
        neuron.first_edge, neuron.end_edge = end, end + degrees[row]
        end += degrees[row]
        if row < NOBODY and degrees[row]:
            connected |= 1 << row
        if row >= FIRST_NOISY:
            noisy[row - FIRST_NOISY] = slot
    for edge in range(len(targets)):
        edges[edge].target = targets[edge] + (targets[edge] >= NOBODY)
        edges[edge].blocking_key = min(numbers[targets[edge]], structs.UNUSED_KEY)
        if targets[edge] < NOBODY:
            connected |= 1 << targets[edge]
    return connected
