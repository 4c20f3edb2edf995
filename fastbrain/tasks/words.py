"""How to speak of a task."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from fastbrain.base.words import amount, counted
from fastbrain.model import FULL_SCORE
from fastbrain.simulation.arena import Curves, Words

if TYPE_CHECKING:
    from fastbrain.tasks.arena import TaskArena


@dataclass
class TaskWords(Words):
    arena: "TaskArena"

    kind, game, a_game, moves, won = "task", "episode", "an episode", "steps taken", "at the goal"
    result, result_in_full, sample = "Return", "Return", "Played afresh"
    how_to_tell_apart = "give each its own name"
    scale = "0 is a blank brain's, and 100 is the goal"

    @property
    def landmarks(self) -> str:
        blank, goal = amount(self.arena.floor), self.arena.goal
        return f"A blank brain's mean return is {blank}, and the goal is {goal:g}"

    @property
    def next_steps(self) -> list[list[str]]:
        reminder = self.arena.reminder
        watch = ["watch", "--gif", "task.gif", *reminder] if self.arena.draws else ["follow"]
        return [watch, ["report", *reminder], ["export", "--format", "python", "--out", "controller.py"]]

    def result_of(self, mean_score: float, share_found: float) -> str:
        """In six characters, if it can be."""
        total = self.arena.return_of(mean_score)
        if len(amount(total)) <= 6:
            return amount(total)
        return f"{total:z.3f}" if abs(total) < 1 else f"{total:,.0f}"

    def trial(self, mean_score: float, share_found: float, games: int) -> str:
        total = amount(self.arena.return_of(mean_score))
        return f"with a mean return of {total} over {counted(games, 'episode')}"

    def curves(self, mean_scores: Sequence[float], shares_found: Sequence[float]) -> Curves:
        returns = [self.arena.return_of(score) for score in mean_scores]
        return Curves("Return", {"mean return": returns, "goal": [self.arena.goal] * len(returns)})

    def feat(self, found: int, games: int) -> str:
        return "reached the goal"

    def passed_exam(self, until: float, found: int, games: int, distinct_starts: int | None) -> str:
        goal = self.arena.return_of(until * FULL_SCORE)
        return f"passed, with a mean return of at least {goal:g} over {counted(games, 'episode')}"
