"""An arena is a world with its smell and numb options, in the form that the kernel plays."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from fastbrain import model
from fastbrain.base.errors import FastbrainError, one_of
from fastbrain.base.streams import Stream
from fastbrain.simulation.player import Player
from fastbrain.simulation.structs import Structs
from fastbrain.simulation.wiring import Wiring

Position = tuple[int, int]
MazeSeeds = NDArray[np.int64]

BLOCK = 506  # An exam is played in blocks of this many mazes. The open field has 506 such blocks.
UNSAVED = {"saved": False}  # As a field's metadata, it keeps the field out of the `options` that a run saves.
SMELLS = ("path", "straight")
SENSOR_NAMES = tuple(model.NAMES[sensor] for sensor in model.SENSORS)

_PLACES = [f"{place}_{axis}" for place in ("start", "cheese", "end") for axis in ("row", "column")]
_WHOLE_COLUMNS = ("maze", *_PLACES, "steps", "ticks", "moves")
MAZE_ROW = np.dtype([*((name, "i8") for name in _WHOLE_COLUMNS), ("score", "f8"), ("found", "?")])


@dataclass
class Mazes:
    """A batch of mazes. The kernel checks nothing, so every cell and smell must be in range.

    A grid is stored row after row with a border of wall, so that a step is an addition and cannot leave it.
    """

    records: Structs  # A MAZE struct for each.
    walls: NDArray[np.bool_]
    smells: NDArray[np.uint8]  # For each cell: front, rear, left, right.
    distances: NDArray[np.float64]  # 0 on a cheese.
    shape: tuple[int, int]  # Of one stored grid, border included.
    size: tuple[int, int]  # Of the maze within it.
    numb: int = 0  # A bit for each sensor that smells nothing.

    def __len__(self) -> int:
        return len(self.records)

    def __getitem__(self, which: slice) -> "Mazes":
        return replace(self, records=self.records[which])

    def positions(self, cells: Any) -> tuple[Any, Any]:
        """The row and the column of a cell, or of each in an array, counted inside the border."""
        rows, columns = divmod(cells % (self.shape[0] * self.shape[1]), self.shape[1])
        return rows - 1, columns - 1

    def walls_of(self, maze: int) -> NDArray[np.bool_]:
        """One maze's grid, without the border."""
        return self.walls[self._cells_of(maze)]

    def cheeses_of(self, maze: int) -> list[Position]:
        is_cheese = self.distances[self._cells_of(maze) + self.records[maze]["smell_offset"]] == 0
        return [(row, column) for row, column in np.argwhere(is_cheese).tolist()]

    def _cells_of(self, maze: int) -> NDArray[np.int64]:
        start = self.records[maze]["start"]
        corner = start - start % (self.shape[0] * self.shape[1]) + self.shape[1] + 1
        rows, columns = np.indices(self.size, sparse=True)
        cells: NDArray[np.int64] = corner + rows * self.shape[1] + columns
        return cells


@dataclass(frozen=True, kw_only=True)
class Arena(ABC):
    """Turns maze seeds into mazes. A maze depends only on its seed, so batching changes nothing.

    Each world is a subclass, listed in `worlds/table.py`. A saved run keeps only its `name` and `options`.
    """

    name: ClassVar[str]
    usual_smell: ClassVar[str] = "path"
    is_built_in: ClassVar[bool] = True  # Its name can be typed after --maze.
    # A task is played in Python, so it is slow and gains nothing from threads. Its scores may pass 100,
    # and it is judged by their mean.
    is_task: ClassVar[bool] = False
    has_ready_mazes: ClassVar[bool] = False  # They are looked up, so it costs little to fetch too many.
    noun: ClassVar[str] = "maze"
    sample_size: ClassVar[int] = 4 * BLOCK  # How many mazes give a quick measure of a brain.

    smell: str | None = None
    numb: Collection[str] = ()
    source: Path | None = field(default=None, compare=False, repr=False, metadata=UNSAVED)  # Its file.

    def __post_init__(self) -> None:
        typed = self.numb if isinstance(self.numb, list | tuple | set | frozenset) else [self.numb]
        numb = {one_of("a numb sensor", sensor, SENSOR_NAMES) for sensor in typed}
        vars(self).update(
            smell=one_of("the smell", self.usual_smell if self.smell is None else self.smell, SMELLS),
            numb=tuple(sensor for sensor in SENSOR_NAMES if sensor in numb),
        )

    @cached_property
    def numb_bits(self) -> int:
        return sum(1 << SENSOR_NAMES.index(sensor) for sensor in self.numb)

    @property
    def place(self) -> str:
        """Where its mazes are, such as "in the open field"."""
        return f"in {self.label}"

    @abstractmethod
    def _mazes(self, maze_seeds: MazeSeeds) -> Mazes: ...

    @property
    def exam_size(self) -> int:
        return 20_000

    @property
    def batch_size(self) -> int:
        """How many mazes to hold in memory at once."""
        return BLOCK

    @property
    def label(self) -> str:
        """What a table calls it."""
        return self.name

    @property
    def names(self) -> model.Names:
        """What each sensor smells and each motor does, in a word or two."""
        return model.NAMES

    @property
    def text(self) -> str | None:
        """The content of a maze file for it, if it was drawn in one."""
        return None

    @property
    def is_plain_data(self) -> bool:
        """Whether its `options` are all that another process needs to play it."""
        return self.is_built_in or self.text is not None

    @property
    def is_playable(self) -> bool:
        """False for a user's world that was read from a saved run, which keeps no code."""
        return True

    def comparable_with(self, saved: "Arena") -> "Arena":
        """Itself, less any marks of identity that the release which wrote `saved` did not keep."""
        return self

    def require_playable(self) -> None:
        if not self.is_playable:
            raise FastbrainError(f"this run needs its world, {self.label}: from Python, pass it as maze=")

    @property
    def description(self) -> str:
        parts = [self.place]
        if self.smell != self.usual_smell:
            parts.append(f"{self.smell} smell")
        if self.numb:
            parts.append(f"numb {' and '.join(self.numb)} {'sensors' if len(self.numb) > 1 else 'sensor'}")
        return ", ".join(parts)

    def options(self) -> dict[str, Any]:
        """Its fields, as plain data."""
        values = {each.name: getattr(self, each.name) for each in fields(self) if not each.metadata}
        return {name: list(value) if isinstance(value, tuple) else value for name, value in values.items()}

    def player(self, wiring: Wiring, noise_seed: int) -> Player:
        return Player(wiring, noise_seed)

    def return_of(self, score: float) -> float | None:
        """The return that a score stands for, if it is a task's."""
        return None

    def mazes(self, maze_seeds: MazeSeeds) -> Mazes:
        mazes = self._mazes(maze_seeds)
        mazes.numb = self.numb_bits
        return mazes

    def draw_maze_seeds(self, stream: Stream, count: int) -> MazeSeeds:
        return stream.generator().integers(2**63, size=count)

    def exam_maze_seeds(self, stream: Stream) -> MazeSeeds:
        return self.draw_maze_seeds(stream, self.exam_size)

    def batches(self, maze_seeds: MazeSeeds) -> Iterator[Mazes]:
        for start in range(0, len(maze_seeds), self.batch_size):
            yield self.mazes(maze_seeds[start : start + self.batch_size])

    def table_of(self, mazes_before: int, mazes: Mazes, outcomes: Structs) -> Structs:
        """A row for each outcome. Of several cheeses, it names the one reached, or else the first."""
        records = mazes.records[: len(outcomes)]
        rows = np.empty(len(outcomes), MAZE_ROW)
        rows["maze"] = mazes_before + 1 + np.arange(len(rows))
        rows["steps"] = records["steps"]
        for column in ("ticks", "moves", "score"):
            rows[column] = outcomes[column]
        rows["found"] = outcomes["score"] == model.FULL_SCORE
        cheese = np.where(rows["found"], outcomes["end"], records["cheese"])
        for place, cells in ("start", records["start"]), ("cheese", cheese), ("end", outcomes["end"]):
            rows[f"{place}_row"], rows[f"{place}_column"] = mazes.positions(cells)
        return rows

    def distinct_starts(self, mazes: Mazes) -> set[tuple[int, int]]:
        """The different (mouse, cheese) cells in a batch. Only an arena that may have few reports them."""
        return set()
