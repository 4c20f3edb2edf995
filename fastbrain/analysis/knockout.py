"""Cutting connections: one at a time to measure what each costs, and in groups to prune a brain."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastbrain.base.streams import Stream
from fastbrain.brain import Brain, Numbers
from fastbrain.model import FULL_SCORE
from fastbrain.paths import Paths
from fastbrain.simulation.arena import Arena
from fastbrain.simulation.exam import Exam, Score
from fastbrain.simulation.player import StopCheck
from fastbrain.simulation.wiring import Wiring
from fastbrain.simulation.workers import Workers

Kept = NDArray[np.bool_]  # For each connection of a brain.

_ESSENTIAL_STANDARD_ERRORS = 3.0
_CUTS_PER_THREAD = 2


@dataclass(frozen=True)
class Cut:
    """One connection, and how the brain does without it."""

    index: int  # In the brain's `targets`.
    source: int
    target: int
    score: Score
    cost: float  # The loss in `worth`.
    essential: bool


def worth(found: Any, score: Any) -> Any:
    """The share found and the score as a share of 100, averaged. For numbers or arrays."""
    return (found + score / FULL_SCORE) / 2


def falls_short(score: Score, baseline: Score, standard_errors: float) -> bool:
    """Whether the share found or the mean score is lower than chance explains."""
    found_variance = sum(each.share_found * (1 - each.share_found) for each in (score, baseline))
    return any(
        loss > standard_errors * math.sqrt(variance / score.mazes)
        for loss, variance in (
            (baseline.share_found - score.share_found, found_variance),
            (baseline.mean_score - score.mean_score, score.score_variance + baseline.score_variance),
        )
    )


def likeliest_first(paths: Paths) -> Numbers:
    """The connections, those on the shortest paths from a sensor to a motor first."""
    return (paths.from_sensors[paths.sources] + paths.to_motors[paths.targets]).argsort(kind="stable")


def knock_out(
    brain: Brain, arena: Arena, stream: Stream, baseline: Score, workers: Workers, out_of_time: StopCheck
) -> Iterator[Cut]:
    """Cut each connection in turn. `baseline` is the whole brain's score on this stream's mazes."""
    wiring = Wiring.of(brain)

    def cut(index: int) -> Cut | None:
        without = wiring.with_connections(np.arange(brain.connections) != index)
        exam = Exam(without, arena, stream, baseline.mazes)
        score = exam.sit_alone(lambda: workers.stopped() or out_of_time())
        if not exam.finished:
            return None
        cost = worth(baseline.share_found - score.share_found, baseline.mean_score - score.mean_score)
        essential = falls_short(score, baseline, _ESSENTIAL_STANDARD_ERRORS)
        return Cut(index, int(brain.sources[index]), int(brain.targets[index]), score, cost, essential)

    order = likeliest_first(Paths.of(brain))
    batch = _CUTS_PER_THREAD * workers.count
    for start in range(0, len(order), batch):
        if out_of_time():
            return
        yield from filter(None, workers.map(cut, order[start : start + batch].tolist()))


def prune(kept: Kept, groups: list[Numbers], does_as_well: Callable[[Kept], bool | None]) -> Iterator[Kept]:
    """Yield each smaller set of connections that was accepted, until no single one can go.

    A group goes whole if it can, and is halved if it cannot: proving a brain good is slow, and
    proving it bad is quick. `does_as_well` answers None when time has run out.
    """
    while True:
        before = kept
        untried = [group[kept[group]] for group in reversed(groups)]
        while untried:
            group = untried.pop()
            if len(group) == 0:
                continue
            candidate = kept.copy()
            candidate[group] = False
            is_as_good = does_as_well(candidate)
            if is_as_good is None:
                return
            if is_as_good:
                kept = candidate
                yield kept
            elif len(group) > 1:
                untried += reversed(np.array_split(group, 2))
        if kept is before:  # Otherwise one removal may have made another possible.
            return
