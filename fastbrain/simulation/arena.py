"""An arena is anywhere that a brain can play: a world of mazes, or a task. docs/code.md shows how to add one.

A *game* is one maze or one episode. It depends only on its seed, so batching changes no result.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from fastbrain import model
from fastbrain.base.errors import FastbrainError, one_of
from fastbrain.base.streams import Stream

if TYPE_CHECKING:
    from fastbrain.body import Body
    from fastbrain.brain import Brain
    from fastbrain.simulation.exam import Exam
    from fastbrain.simulation.player import Games, Player
    from fastbrain.simulation.wiring import Wiring

Seeds = NDArray[np.int64]
Numb = str | Collection[str] | None

UNSAVED = {"saved": False}  # As a field's metadata, it keeps the field out of the `options` that a run saves.


class StudySizes(NamedTuple):
    """How much is played to prune or explain a brain. Work is counted as `Player.work` counts it."""

    sample: int  # The games on which pruning judges a brain. `explain` judges each cut on as many others.
    batch: int  # After each batch of the sample, a brain that can no longer keep up is stopped.
    fresh: int  # The games on which the minimal brain is then measured.
    work: int  # The most that pruning may take. The cuts of `explain` may take as much again.
    exam_work: int  # `explain` leaves out an exam that would take more.


class Curves(NamedTuple):
    """What a chart of learning shows."""

    axis: str
    lines: dict[str, Sequence[float]]  # The main one, and then one to compare it with.
    limits: tuple[float, float] | None = None


class Words(ABC):
    """How to speak of an arena's games and results."""

    kind: str  # "world"
    game: str  # "maze"
    a_game: str  # "a maze"
    moves: str  # "moves made"
    won: str  # What a game with a full score is, as in "the percentage won".
    result: str  # The heading of a column of results, such as "Found".
    result_in_full: str  # The same, where there is more room.
    how_to_tell_apart: str  # Advice for a user whose sweep has two worlds or tasks that look the same.
    scale: str  # What a score means.
    sample: str  # What to call a result from fresh games.

    @abstractmethod
    def result_of(self, mean_score: float, share_found: float) -> str:
        """A figure for that column."""

    @abstractmethod
    def trial(self, mean_score: float, share_found: float, games: int) -> str:
        """How a mutant did in the trial that it won."""

    @abstractmethod
    def curves(self, mean_scores: Sequence[float], shares_found: Sequence[float]) -> Curves:
        """The learning curves, from each generation's figures."""

    @abstractmethod
    def feat(self, found: int, games: int) -> str:
        """What a brain that passed the exam has done, such as "found the cheese 100.0% of the time"."""

    @abstractmethod
    def passed_exam(self, until: float, found: int, games: int, distinct_starts: int | None) -> str:
        """The result of that exam."""

    @property
    @abstractmethod
    def next_steps(self) -> list[list[str]]:
        """The commands to suggest for a complete run: each one's name and options, without the run."""

    @property
    def landmarks(self) -> str | None:
        """The results that a reader needs beside a brain's, to know whether it is good."""
        return None


@dataclass(frozen=True, kw_only=True)
class Arena(ABC):
    """A saved run keeps only its `name` and `options`. Play in it inside `with arena:`, which tidies up."""

    name: ClassVar[str]  # Its key in `worlds/table.py`.
    default_rules: ClassVar[str]
    # Whether the kernel plays whole games without Python. If so they are quick, and threads help.
    is_compiled: ClassVar[bool]
    exam_gives_true_result: ClassVar[bool]  # If not, a brain that passed plays a fresh sample as well.
    sample_size: ClassVar[int]  # How many games give a quick measure of a brain.
    study_sizes: ClassVar[StudySizes]
    extra_figures: ClassVar[tuple[str, ...]] = ()  # Fields of `Score` that only its results fill in.

    numb: Collection[str] = ()
    source: Path | None = field(default=None, compare=False, repr=False, metadata=UNSAVED)  # Its file.

    def __post_init__(self) -> None:
        typed = self.numb if isinstance(self.numb, list | tuple | set | frozenset) else [self.numb]
        numb = {one_of("a numb sensor", sensor, model.SENSOR_NAMES) for sensor in typed}
        vars(self).update(numb=tuple(sensor for sensor in model.SENSOR_NAMES if sensor in numb))

    # Playing.

    @abstractmethod
    def games(self, seeds: Seeds) -> Games:
        """The game of each seed, in whatever form its player takes."""

    @abstractmethod
    def player(self, wiring: Wiring, noise_seed: int) -> Player: ...

    @property
    @abstractmethod
    def batch_size(self) -> int:
        """How many games to hold in memory at once."""

    @property
    def blank_body(self) -> Body | None:
        """The senses and actions of a new brain. None where the sensors and motors are the model's own."""
        return None

    def fitted(self, brain: Brain) -> Brain:
        """The brain as it plays here, with a body or without. Refuses one that cannot."""
        return brain.with_body(None)

    @property
    def seeds_repeat(self) -> bool:
        """False once one seed has been seen to give two different games."""
        return True

    def batches(self, seeds: Seeds) -> Iterator[Games]:
        for start in range(0, len(seeds), self.batch_size):
            yield self.games(seeds[start : start + self.batch_size])

    def draw_seeds(self, stream: Stream, count: int) -> Seeds:
        return stream.generator().integers(2**63, size=count)

    @property
    def is_playable(self) -> bool:
        """False if it was read from a saved run but needs a user's code, which a run does not keep."""
        return self.obstacle is None

    @property
    def obstacle(self) -> str | None:
        """Why it cannot be played, and what to do about that."""
        return None

    def require_playable(self) -> None:
        if self.obstacle:
            raise FastbrainError(self.obstacle)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:  # noqa: B027
        """Free whatever playing took. It can be played again afterwards."""

    # Judging.

    @abstractmethod
    def exam(
        self, wiring: Wiring, stream: Stream, games: int | None = None, until: float | None = None
    ) -> Exam:
        """A brain's test on this many `games`, or on the whole exam. It can be failed only given `until`."""

    @property
    @abstractmethod
    def exam_size(self) -> int: ...

    def exam_seeds(self, stream: Stream) -> Seeds:
        return self.draw_seeds(stream, self.exam_size)

    @abstractmethod
    def would_pass(self, until: float, games: int, found: float, mean_score: float) -> bool:
        """Whether these figures from a trial make it worth sitting the exam."""

    def baseline(self, brain: Brain) -> Brain | None:
        """A simple rival, to play beside this brain."""
        return None

    # Describing.

    @property
    @abstractmethod
    def words(self) -> Words: ...

    @property
    def label(self) -> str:
        """What a table calls it."""
        return self.name

    @property
    def short_name(self) -> str:
        """What a sweep's folder is named after."""
        return self.name

    @property
    def place(self) -> str:
        """Where its games are, such as "in the open field"."""
        return f"in {self.label}"

    @property
    def description(self) -> str:
        """Its place, and how it has been altered."""
        parts = [self.place]
        if self.unusual_smell:
            parts.append(f"{self.unusual_smell} smell")
        if self.numb:
            parts.append(f"numb {' and '.join(self.numb)} {'sensors' if len(self.numb) > 1 else 'sensor'}")
        return ", ".join(parts)

    @abstractmethod
    def as_options(self, maze_file: Path) -> list[object] | None:
        """The command-line options that choose it, apart from --numb. None if it can be had only in Python.

        `maze_file` is where its `text` is saved, if it has any.
        """

    @abstractmethod
    def as_arguments(self) -> str:
        """The arguments of `evolve` that choose it, as Python source."""

    @property
    def reminder(self) -> list[str]:
        """The options that a command on a saved run needs in order to play here."""
        return []

    # The options --smell and --numb.

    @property
    def unusual_smell(self) -> str | None:
        """The kind of smell that was chosen, or None if it is the usual one."""
        return None

    def altered(self, smell: str | None, numb: Numb) -> Self:
        """With another kind of smell, or other numb sensors. None leaves either as it is."""
        if smell is not None:
            raise FastbrainError(f"{self.label} is no maze, so the choice of smell does not apply to it")
        return self if numb is None else replace(self, numb=numb)

    @property
    def unaltered(self) -> Self:
        return replace(self, numb=())

    # Saving.

    def options(self) -> dict[str, Any]:
        """Its fields, as plain data."""
        values = {each.name: getattr(self, each.name) for each in fields(self) if not each.metadata}
        return {name: list(value) if isinstance(value, tuple) else value for name, value in values.items()}

    @classmethod
    def from_options(cls, options: Mapping[str, Any]) -> Self:
        return cls(**options)

    @property
    def text(self) -> str | None:
        """The content of a maze file for it, if it was drawn in one."""
        return None

    @property
    def is_plain_data(self) -> bool:
        """Whether its `options` are all that another process needs to play it."""
        return True

    @property
    def repeats_users_code(self) -> bool:
        """Whether a spot check applies: it runs a user's code, and that gives one game for one seed."""
        return False

    def as_measured_in(self, saved: Arena) -> Arena:
        """A copy that has the measurements saved earlier, if `saved` is this same arena. Otherwise itself."""
        return self

    def comparable_with(self, saved: Arena) -> Arena:
        """A copy to compare with `saved`, without any fields that an older release did not save."""
        return self
