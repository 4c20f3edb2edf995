"""Which neurons lie on a path from a sensor to a motor.

The search is jitted because a brain may have ten million connections, too many to copy into NetworkX.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from fastbrain import model
from fastbrain.base.jit import lean_jit
from fastbrain.brain import Brain, Numbers, distinct, positions

UNREACHED = 2**40


@dataclass(frozen=True)
class Paths:
    """Arrays over `numbers`: neurons 0 to 8, which are also their own indices, and every connected one."""

    numbers: Numbers
    sources: Numbers  # Each connection's ends, as indices into `numbers`.
    targets: Numbers
    from_sensors: Numbers  # In connections, by the shortest path.
    to_motors: Numbers

    @classmethod
    def of(cls, brain: Brain) -> "Paths":
        numbers = distinct(np.arange(model.MIN_NODES), brain.connected)
        sources, targets = positions(numbers, brain.sources), positions(numbers, brain.targets)
        from_sensors = steps_from(model.SENSORS, len(numbers), sources, targets)
        return cls(
            numbers, sources, targets, from_sensors, steps_from(model.MOTORS, len(numbers), targets, sources)
        )

    @property
    def on_a_path(self) -> NDArray[np.bool_]:
        return (self.from_sensors < UNREACHED) & (self.to_motors < UNREACHED)

    @property
    def circuit_size(self) -> int:
        return int(self.on_a_path.sum())


def steps_from(origins: range | list[int], count: int, sources: Numbers, targets: Numbers) -> Numbers:
    """The fewest connections from any origin to each of `count` neurons."""
    steps, queue = np.full(count, UNREACHED), np.empty(count, np.int64)
    steps[origins], queue[: len(origins)] = 0, origins
    _search(sources, targets, np.full(count, -1), np.empty_like(sources), steps, queue, len(origins))
    return steps


@lean_jit
def _search(
    sources: Numbers, targets: Numbers, last_edge: Numbers, earlier_edge: Numbers, steps: Numbers,
    queue: Numbers, reached: int,
) -> None:  # fmt: skip
    for edge in range(len(sources)):
        earlier_edge[edge], last_edge[sources[edge]] = last_edge[sources[edge]], edge
    visited = 0
    while visited < reached:
        edge = last_edge[queue[visited]]
        while edge >= 0:
            if steps[targets[edge]] == UNREACHED:
                steps[targets[edge]], queue[reached] = steps[queue[visited]] + 1, targets[edge]
                reached += 1
            edge = earlier_edge[edge]
        visited += 1
