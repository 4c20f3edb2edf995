"""The law of the `growth` rules. It knows which neurons a sensor can reach, and nothing else about any."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from fastbrain.base.jit import inlined, lean_jit
from fastbrain.brain import Brain, Bytes, Numbers
from fastbrain.evolution.edits import FULL, NO_DICE, Mutant, edited
from fastbrain.model import SENSORS
from fastbrain.paths import UNREACHED, Graph

if TYPE_CHECKING:
    from fastbrain.evolution.rules import Rules

_SENSORS = np.array(SENSORS)


def budget(rules: "Rules", nodes: int, _control_score: float | None) -> int:
    return max(1, min(nodes // rules.neurons_per_sprout, rules.max_sprout))


def breeder(rules: "Rules", brain: Brain) -> Callable[[int, np.random.Generator], Mutant]:
    graph = Graph.of(brain)
    live = graph.numbers[graph.steps_from_sensors() < UNREACHED]

    def breed(budget: int, random: np.random.Generator) -> Mutant:
        if random.random() < rules.sprout_chance:
            return sprout(
                brain, live, random.permutation(_SENSORS), random.integers(brain.nodes, size=budget)
            )
        dice = random.random((5, 1 + int(random.random() * rules.max_edits)))
        drawn = live[(dice[:2] * len(live)).astype(np.int64)]
        return edited(brain, drawn[0], drawn[1], dice[2:].T.copy(), balanced=True)

    return breed


def sprout(brain: Brain, live: Numbers, sensors: Numbers, targets: Numbers) -> Mutant:
    """Branch out from the sensors, in this order, to as many of the targets as the queue has room for."""
    sites, queue = np.empty_like(targets), np.concatenate([sensors, targets])
    seen = np.zeros(2 << (len(live) + len(targets)).bit_length(), np.int64)
    count = _choose_sites(brain.numbers, brain.degrees, live, targets, queue, len(sensors), seen, sites)
    return edited(brain, sites[:count], targets, NO_DICE, balanced=False)


@inlined
def _is_new(seen: Numbers, number: int) -> bool:
    """Add a number to a hash set, in which 0 marks a free place."""
    place = (number * 0x2545F491 >> 8) & (len(seen) - 1)
    while seen[place] != 0 and seen[place] != number + 1:
        place = (place + 1) & (len(seen) - 1)
    is_new, seen[place] = seen[place] == 0, number + 1
    return is_new  # type: ignore[no-any-return]


@lean_jit
def _choose_sites(
    listed: Numbers, degrees: Bytes, live: Numbers, targets: Numbers, queue: Numbers, queued: int,
    seen: Numbers, sites: Numbers,
) -> int:  # fmt: skip
    for number in live:
        _is_new(seen, number)
    served = count = 0
    while served < queued and count < len(targets):
        site, low, high = queue[served], 0, len(listed)
        while low < high:
            middle = (low + high) >> 1
            low, high = (middle + 1, high) if listed[middle] < site else (low, middle)
        degree = degrees[low] if low < len(listed) and listed[low] == site else 0
        for _ in range(min(FULL - degree, len(targets) - count)):
            sites[count], queue[queued] = site, targets[count]
            queued += _is_new(seen, targets[count])
            count += 1
        served += 1
    return count
