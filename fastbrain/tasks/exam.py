"""The exam in a task, which is judged by the mean return."""

from __future__ import annotations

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
    """With `until`, it needs that share of a full score, not only at the end but after every batch."""

    arena: TaskArena

    def __init__(
        self, wiring: Wiring, arena: TaskArena, stream: Stream, episodes: int | None, until: float | None
    ) -> None:
        super().__init__(wiring, arena, stream, episodes)
        self._until = until

    def score(self) -> TaskScore:
        score = super().score()
        return replace(TaskScore(**vars(score)), mean_return=self.arena.return_of(score.mean_score))

    def _judge(self, missed: Numbers) -> None:
        if self._until is not None and self.score().mean_score < self._until * FULL_SCORE - 1 / SCORE_UNITS:
            self.failed_at = self._played

    def _table_of(self, games_before: int, seeds: Seeds, outcomes: Structs) -> Structs:
        """An episode's `seed` is the one given to `reset`."""
        rows = np.empty(len(outcomes), _ROW)
        rows["episode"] = games_before + 1 + np.arange(len(rows))
        rows["seed"] = seeds[: len(rows)]
        rows["steps"] = outcomes["moves"]
        rows["return"] = [self.arena.return_of(score) for score in outcomes["score"].tolist()]
        rows["score"] = outcomes["score"]
        return rows
