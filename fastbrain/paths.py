"""A brain as a graph, and which of its neurons lie on a path from a sensor to a motor.

Neurons' numbers run up to a trillion, so each one that matters is given a *row*: its place in the arrays.

The work is jitted, since it is done for every mutant and a brain may have ten million connections.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastbrain import model
from fastbrain.base.jit import brief_jit, inlined
from fastbrain.brain import Brain, Bytes, Numbers, split_mix

Route = tuple[int, ...]

UNREACHED = 2**40

random_word = inlined(split_mix)

_FIXED = np.arange(model.MIN_NODES)
_KIND_COUNT = np.uint64(len(model.KINDS))


@inlined
def blank_kind(kind_seed: np.uint64, number: int) -> np.uint8:
    """The kind of a neuron that its brain does not list."""
    return np.uint8(random_word(kind_seed, np.uint64(number)) % _KIND_COUNT)


class Graph(NamedTuple):
    """A row for each of neurons 0 to 8 and then each connected one. So neuron 5, say, is in row 5."""

    numbers: Numbers
    kinds: Bytes
    voltages: Bytes
    degrees: Bytes
    targets: Numbers  # The row of each entry of the brain's `targets`.

    @classmethod
    def of(cls, brain: Brain) -> "Graph":
        numbers = np.concatenate((_FIXED, brain.numbers.compress(brain.degrees), brain.targets))
        numbers.sort()
        columns = np.empty((3, len(numbers)), np.uint8)
        targets = np.empty(brain.connections, np.int64)
        buckets = np.zeros(len(numbers) + 2, np.int32)
        rows = _index(*brain.arrays, np.uint64(brain.kind_seed), numbers, columns, targets, buckets)
        return cls(numbers[:rows], columns[0, :rows], columns[1, :rows], columns[2, :rows], targets)


@dataclass(frozen=True)
class Paths:
    """Arrays over the rows of a `Graph`."""

    numbers: Numbers
    sources: Numbers  # Each connection's ends, as rows.
    targets: Numbers
    from_sensors: Numbers  # The fewest connections from any sensor, or UNREACHED.
    to_motors: Numbers  # The same, to any motor.
    motors: range

    @classmethod
    def of(cls, brain: Brain) -> "Paths":
        graph = Graph.of(brain)
        sources, targets = np.arange(len(graph.numbers)).repeat(graph.degrees), graph.targets
        from_sensors = steps_from(model.SENSORS, len(graph.numbers), sources, targets)
        to_motors = steps_from(brain.motors, len(graph.numbers), targets, sources)
        return cls(graph.numbers, sources, targets, from_sensors, to_motors, brain.motors)

    @cached_property
    def on_a_path(self) -> NDArray[np.bool_]:
        return (self.from_sensors < UNREACHED) & (self.to_motors < UNREACHED)

    @property
    def connections_on_a_path(self) -> NDArray[np.bool_]:
        return self.on_a_path[self.sources] & self.on_a_path[self.targets]

    @cached_property
    def circuit_size(self) -> int:
        return int(self.on_a_path.sum())

    @cached_property
    def hidden_size(self) -> int:
        """The circuit's neurons that are neither sensor nor motor."""
        return self.circuit_size - int(self.on_a_path[[*self.motors, *model.SENSORS]].sum())

    @cached_property
    def motors_reached(self) -> tuple[int, ...]:
        return tuple(motor for motor in self.motors if self.on_a_path[motor])


def steps_from(origins: Sequence[int], count: int, sources: Numbers, targets: Numbers) -> Numbers:
    """The fewest connections from any origin to each of `count` neurons."""
    steps = np.full(count, UNREACHED)
    steps[origins] = 0
    queue = np.empty(count, np.int64)
    queue[: len(origins)] = origins
    starts = np.zeros(count + 2, np.int32)
    ahead = np.empty(len(sources), np.int32)
    _search(sources, targets, starts, ahead, steps, queue, len(origins))
    return steps


@brief_jit
def _index(
    listed: Numbers, kinds: Bytes, voltages: Bytes, degrees: Bytes, targets: Numbers, kind_seed: np.uint64,
    numbers: Numbers, columns: Bytes, target_rows: Numbers, buckets: NDArray[np.int32],
) -> int:  # fmt: skip
    """Drop the repeats from sorted `numbers`, and fill `columns` and `target_rows`. Return the row count."""
    rows = entry = 0
    for number in numbers:
        if rows and number == numbers[rows - 1]:
            continue
        while entry < len(listed) and listed[entry] < number:
            entry += 1
        if entry < len(listed) and listed[entry] == number:
            kind, voltage, degree = kinds[entry], voltages[entry], degrees[entry]
        else:
            kind = blank_kind(kind_seed, number)
            voltage, degree = np.uint8(model.BLANK_VOLTAGE), np.uint8(0)
        numbers[rows] = number
        columns[0, rows], columns[1, rows], columns[2, rows] = kind, voltage, degree
        rows += 1

    # Rows are put in buckets by their number's high bits, so the binary search for a target's row is short.
    shift = 0
    while numbers[rows - 1] >> shift >= rows:
        shift += 1
    for row in range(rows):
        buckets[(numbers[row] >> shift) + 1] += 1
    for bucket in range(rows):
        buckets[bucket + 1] += buckets[bucket]
    for edge in range(len(targets)):
        low, high = buckets[targets[edge] >> shift], buckets[(targets[edge] >> shift) + 1] - 1
        while low < high:
            middle = (low + high) >> 1
            if numbers[middle] < targets[edge]:
                low = middle + 1
            else:
                high = middle
        target_rows[edge] = low
    return rows


@brief_jit
def _search(
    sources: Numbers, targets: Numbers, starts: NDArray[np.int32], ahead: NDArray[np.int32], steps: Numbers,
    queue: Numbers, reached: int,
) -> None:  # fmt: skip
    """Fill `steps`, breadth first from the `reached` rows that are in `queue` already."""
    # A counting sort by source, after which a row's targets are `ahead[starts[row] : starts[row + 1]]`.
    for edge in range(len(sources)):
        starts[sources[edge] + 2] += 1
    for row in range(2, len(starts)):
        starts[row] += starts[row - 1]
    for edge in range(len(sources)):
        ahead[starts[sources[edge] + 1]] = targets[edge]
        starts[sources[edge] + 1] += 1

    visited = 0
    while visited < reached:
        row = queue[visited]
        for edge in range(starts[row], starts[row + 1]):
            if steps[ahead[edge]] == UNREACHED:
                steps[ahead[edge]] = steps[row] + 1
                queue[reached] = ahead[edge]
                reached += 1
        visited += 1


def shortest_routes(brain: Brain) -> dict[tuple[int, int], Route]:
    """The shortest route for each (sensor, motor) that has one."""
    useful = Paths.of(brain).connections_on_a_path
    ahead = defaultdict(list)
    for source, target in zip(brain.sources[useful].tolist(), brain.targets[useful].tolist(), strict=True):
        ahead[source].append(target)
    routes: dict[tuple[int, int], Route] = {}
    for sensor in model.SENSORS:
        route_to: dict[int, Route] = {sensor: (sensor,)}
        queue = [sensor]
        for number in queue:
            for target in ahead[number]:
                if target not in route_to:
                    route_to[target] = (*route_to[number], target)
                    queue.append(target)
        routes |= {(sensor, motor): route_to[motor] for motor in brain.motors if motor in route_to}
    return routes
