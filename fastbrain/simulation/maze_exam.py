"""The exam in a world of mazes, which is failed by missing too many."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from fastbrain.base.streams import Stream
from fastbrain.brain import Numbers
from fastbrain.simulation.exam import Exam, Score
from fastbrain.simulation.mazes import Mazes
from fastbrain.simulation.structs import Structs
from fastbrain.simulation.wiring import Wiring

if TYPE_CHECKING:
    from fastbrain.simulation.maze_arena import MazeArena

# Passing is out of reach once the misses exceed those expected of a brain that would only just pass, by
# this many standard deviations and this many misses more.
_HOPELESS_DEVIATIONS, _HOPELESS_MISSES = 5, 10


class MazeExam(Exam):
    """It fails on more than `misses_allowed`, or as soon as misses come so fast that passing is out of reach.

    Of a failed exam, only `failed_at` and the first miss are the same on every thread count.
    """

    arena: MazeArena

    def __init__(
        self, wiring: Wiring, arena: MazeArena, stream: Stream, mazes: int | None, misses_allowed: float
    ) -> None:
        super().__init__(wiring, arena, stream, mazes)
        self._misses_allowed = misses_allowed
        self._misses_judged = self._steps = 0
        self._starts: set[tuple[int, int]] = set()

    def score(self) -> Score:
        score = super().score()
        mean_steps = self._steps / max(score.mazes, 1)
        return replace(score, mean_steps=mean_steps, distinct_starts=len(self._starts) or None)

    def _count(self, games_before: int, mazes: Mazes, outcomes: Structs) -> None:
        starts = self.arena.distinct_starts(mazes)
        steps = int(mazes.records["steps"][: len(outcomes)].sum())
        with self._lock:
            self._starts |= starts
            self._steps += steps
        super()._count(games_before, mazes, outcomes)

    def _judge(self, missed: Numbers) -> None:
        if not len(missed):
            return
        misses_so_far = self._misses_judged + np.arange(1, len(missed) + 1)
        self._misses_judged += len(missed)
        expected = self._misses_allowed * missed / self.total
        hopeless = expected + _HOPELESS_DEVIATIONS * np.sqrt(expected) + _HOPELESS_MISSES
        is_too_many = misses_so_far > np.minimum(hopeless, self._misses_allowed)
        if is_too_many.any():
            self.failed_at = int(missed[is_too_many.argmax()])

    def _table_of(self, games_before: int, mazes: Mazes, outcomes: Structs) -> Structs:
        return mazes.table_of(outcomes, games_before)
