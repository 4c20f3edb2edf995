"""Knock-outs: cutting one connection at a time from the whole brain, to see how it does without each."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from fastbrain.analysis.pruning import Kept
from fastbrain.brain import Brain
from fastbrain.model import FULL_SCORE
from fastbrain.simulation.arena import Arena
from fastbrain.simulation.exam import Score, unseen_stream
from fastbrain.simulation.player import StopCheck
from fastbrain.simulation.wiring import Wiring
from fastbrain.simulation.workers import Workers

_STANDARD_ERRORS = 3.0
_CUTS_PER_THREAD = 2


@dataclass(frozen=True)
class Cut:
    """One connection, and how the whole brain does without it."""

    index: int  # In the brain's `targets`.
    source: int
    target: int
    score: Score
    cost: float  # The mean of two falls: in the share of games won, and in the mean score divided by 100.
    harms: bool  # By more than chance explains.
    kept: bool  # By the minimal brain.

    @property
    def essential(self) -> bool:
        """Neither the whole brain nor the minimal one can do without it."""
        return self.harms and self.kept


def knock_out(
    brain: Brain,
    arena: Arena,
    baseline: Score,
    kept: Kept,
    most: int,
    workers: Workers,
    out_of_time: StopCheck,
) -> Iterator[Cut]:
    """Cut up to `most` connections in turn, first those that pruning `kept`.

    `baseline` is the whole brain's result from `measure`. Each cut is played with the same games and noise.
    """
    wiring = Wiring.of(brain)

    def cut(index: int) -> Cut | None:
        without = wiring.with_connections(np.arange(brain.connections) != index)
        exam = arena.exam(without, unseen_stream(baseline.seed), baseline.mazes)
        score = exam.sit_alone(lambda: workers.stopped() or out_of_time())
        if not exam.finished:
            return None
        ends = int(brain.sources[index]), int(brain.targets[index])
        fall_in_score = (baseline.mean_score - score.mean_score) / FULL_SCORE
        cost = (baseline.share_found - score.share_found + fall_in_score) / 2
        return Cut(index, *ends, score, cost, _is_measurably_worse(score, baseline), bool(kept[index]))

    order = (~kept).argsort(kind="stable")[:most]
    batch = _CUTS_PER_THREAD * workers.count
    for start in range(0, len(order), batch):
        if out_of_time():
            return
        yield from filter(None, workers.map(cut, order[start : start + batch].tolist()))


def _is_measurably_worse(score: Score, baseline: Score) -> bool:
    """Whether the share found or the mean score is lower than chance explains."""
    found_variance = sum(each.share_found * (1 - each.share_found) for each in (score, baseline))
    return any(
        loss > _STANDARD_ERRORS * math.sqrt(variance / score.mazes)
        for loss, variance in (
            (baseline.share_found - score.share_found, found_variance),
            (baseline.mean_score - score.mean_score, score.score_variance + baseline.score_variance),
        )
    )
