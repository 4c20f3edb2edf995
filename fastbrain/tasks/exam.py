"""The exam in a task, which is judged by the mean return."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from fastbrain.base.streams import Stream
from fastbrain.base.words import amount, counted
from fastbrain.brain import Numbers
from fastbrain.model import FULL_SCORE
from fastbrain.simulation.arena import Seeds
from fastbrain.simulation.exam import SCORE_UNITS, Exam, Score
from fastbrain.simulation.structs import Structs, struct
from fastbrain.simulation.wiring import Wiring

if TYPE_CHECKING:
    from fastbrain.tasks.arena import TaskArena

_MOST_EPISODES = 2000
_EPISODES_BETWEEN_PASSES = 100
_STANDARD_ERRORS_TO_PASS = 3.5

_ROW = struct(**{"episode": "i8", "seed": "i8", "steps": "i8", "return": "f8", "score": "f8"})


@dataclass(frozen=True)
class TaskScore(Score):
    mean_return: float = 0.0

    @property
    def episodes(self) -> int:
        return self.mazes

    @property
    def result(self) -> str:
        return amount(self.mean_return)

    @property
    def headline(self) -> str:
        return f"mean return {self.result}"

    def as_done_by(self, count: int) -> str:
        earn = "earns" if count == 1 else "earn"
        return f"{earn} a mean return of {self.result} in {counted(self.episodes, 'fresh episode')}"

    @property
    def efforts(self) -> dict[str, float]:
        return {"Steps": self.mean_moves}

    @property
    def means(self) -> str:
        steps = f"Mean score {self.mean_score:.2f}, {self.mean_moves:.1f} steps"
        return f"{steps}; {self.found:,} of the episodes reached the goal"

    @property
    def in_words(self) -> str:
        return f"a mean return of {self.result} over {counted(self.episodes, 'episode')} {self.maze}"


class TaskExam(Exam):
    """With `until`, it goes on until the mean score is clearly above that share of 100, or is below it.

    It is judged after every batch of ten. A poor brain fails soon, and luck seldom lets one through.
    """

    arena: TaskArena

    def __init__(
        self, wiring: Wiring, arena: TaskArena, stream: Stream, episodes: int | None, until: float | None
    ) -> None:
        super().__init__(wiring, arena, stream, episodes if until is None else _MOST_EPISODES)
        self._until = until

    def score(self) -> TaskScore:
        score = super().score()
        return replace(TaskScore(**vars(score)), mean_return=self.arena.return_of(score.mean_score))

    def _judge(self, missed: Numbers) -> None:
        played = self._played
        if self._until is None or played < 2:
            return
        score = super().score()
        lead = score.mean_score - self._until * FULL_SCORE + 1 / SCORE_UNITS  # The sums are rounded.
        standard_error = math.sqrt(score.score_variance / (played - 1))
        benefit_of_the_doubt = standard_error if played < _EPISODES_BETWEEN_PASSES else 0
        if played % _EPISODES_BETWEEN_PASSES == 0 and lead >= _STANDARD_ERRORS_TO_PASS * standard_error:
            self.total = played
        elif lead < -benefit_of_the_doubt or played == _MOST_EPISODES:
            self.failed_at = played

    def _table_of(self, games_before: int, seeds: Seeds, outcomes: Structs) -> Structs:
        """An episode's `seed` is the one given to `reset`."""
        rows = np.empty(len(outcomes), _ROW)
        rows["episode"] = games_before + 1 + np.arange(len(rows))
        rows["seed"] = seeds[: len(rows)]
        rows["steps"] = outcomes["moves"]
        rows["return"] = [self.arena.return_of(score) for score in outcomes["score"].tolist()]
        rows["score"] = outcomes["score"]
        return rows
