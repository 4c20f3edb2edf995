"""What all worlds of mazes share. Each world is a subclass, in `worlds/`."""

import math
from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import ClassVar, Self

from fastbrain.base.errors import one_of
from fastbrain.base.limits import DEFAULT_RULES
from fastbrain.base.streams import Stream
from fastbrain.base.words import counted, mazes_won, percent_down
from fastbrain.brain import Brain
from fastbrain.model import SENSOR_NAMES
from fastbrain.simulation.arena import Arena, Curves, Numb, Seeds, StudySizes, Words
from fastbrain.simulation.exam import BLOCK
from fastbrain.simulation.maze_exam import MazeExam
from fastbrain.simulation.maze_player import MazePlayer
from fastbrain.simulation.mazes import Mazes
from fastbrain.simulation.wiring import Wiring

SMELLS = ("path", "straight")


@dataclass(frozen=True, kw_only=True)
class MazeArena(Arena):
    default_rules = DEFAULT_RULES
    is_compiled = exam_gives_true_result = True
    sample_size = 4 * BLOCK
    study_sizes = StudySizes(sample=400, batch=50, fresh=2000, work=100_000_000, exam_work=250_000_000)
    usual_smell: ClassVar[str] = "path"

    smell: str | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        vars(self).update(
            smell=one_of("the smell", self.usual_smell if self.smell is None else self.smell, SMELLS)
        )

    @abstractmethod
    def _mazes(self, maze_seeds: Seeds) -> Mazes: ...

    def games(self, seeds: Seeds) -> Mazes:
        mazes = self._mazes(seeds)
        mazes.numb = self._numb_bits
        return mazes

    @cached_property
    def _numb_bits(self) -> int:
        return sum(1 << SENSOR_NAMES.index(sensor) for sensor in self.numb)

    def player(self, wiring: Wiring, noise_seed: int) -> MazePlayer:
        return MazePlayer(wiring, noise_seed)

    @property
    def batch_size(self) -> int:
        return BLOCK

    def exam(
        self, wiring: Wiring, stream: Stream, games: int | None = None, until: float | None = None
    ) -> MazeExam:
        total = self.exam_size if games is None else games
        # The rounding keeps 0.07 × 100, which is 7.000000000000001, from asking for an eighth win.
        misses_allowed = math.inf if until is None else total - math.ceil(round(until * total, 6))
        return MazeExam(wiring, self, stream, games, misses_allowed)

    @property
    def exam_size(self) -> int:
        return 20_000

    def would_pass(self, until: float, games: int, found: float, mean_score: float) -> bool:
        return found >= until * games

    def baseline(self, brain: Brain) -> Brain:
        return brain.hand_wired()

    def distinct_starts(self, mazes: Mazes) -> set[tuple[int, int]]:
        """The different (mouse, cheese) cells in a batch. Only a drawn maze, which may have few, tells."""
        return set()

    @property
    def words(self) -> Words:
        return _MazeWords(self)

    def as_options(self, maze_file: Path) -> list[object] | None:
        smell = ["--smell", self.unusual_smell] if self.unusual_smell else []
        return ["--maze", maze_file if self.text else self.name, *smell] if self.is_plain_data else None

    def as_arguments(self) -> str:
        world = self.label if self.label.endswith(")") else f"{self.label}()"
        return f"maze={world}, smell={self.smell!r}"

    @property
    def unusual_smell(self) -> str | None:
        return None if self.smell == self.usual_smell else self.smell

    def altered(self, smell: str | None, numb: Numb) -> Self:
        arena = super().altered(None, numb)
        return arena if smell is None else replace(arena, smell=smell)

    @property
    def unaltered(self) -> Self:
        return replace(self, smell=None, numb=())


@dataclass
class _MazeWords(Words):
    arena: MazeArena

    kind, game, a_game, moves, won = "world", "maze", "a maze", "moves made", "won"
    result, result_in_full, sample = "Found", "Cheese found", "A sample, not the exam"
    how_to_tell_apart = "keep each argument of the class in an attribute of the same name"
    scale = "100 means the cheese was found every time"

    @property
    def next_steps(self) -> list[list[str]]:
        return [["follow"], ["watch"], ["report"]]

    def result_of(self, mean_score: float, share_found: float) -> str:
        """Rounded down, so that 100% means all."""
        return f"{int(share_found * 100 + 1e-9)}%"

    def trial(self, mean_score: float, share_found: float, games: int) -> str:
        return f"finding the cheese in {round(share_found * games):,} of its {counted(games, 'maze')}"

    def curves(self, mean_scores: Sequence[float], shares_found: Sequence[float]) -> Curves:
        """Near misses raise the mean score, so the share won comes first."""
        won = [100 * share for share in shares_found]
        return Curves("Out of 100", {"share of mazes won": won, "mean score": mean_scores}, (-10, 104))

    def feat(self, found: int, games: int) -> str:
        return f"found the cheese {percent_down(found, games)} of the time"

    def passed_exam(self, until: float, found: int, games: int, distinct_starts: int | None) -> str:
        return mazes_won(found, games, self.arena.description, distinct_starts)
