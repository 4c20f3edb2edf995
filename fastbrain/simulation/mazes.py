"""Mazes in the form that the kernel plays."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastbrain.model import FULL_SCORE
from fastbrain.simulation.structs import Structs

Position = tuple[int, int]

_PLACES = [f"{place}_{axis}" for place in ("start", "cheese", "end") for axis in ("row", "column")]
_WHOLE_COLUMNS = ("maze", *_PLACES, "steps", "ticks", "moves")
_ROW = np.dtype([*((name, "i8") for name in _WHOLE_COLUMNS), ("score", "f8"), ("found", "?")])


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

    def table_of(self, outcomes: Structs, mazes_before: int) -> Structs:
        """A row for each outcome. Of several cheeses, it names the one reached, or else the first."""
        records = self.records[: len(outcomes)]
        rows = np.empty(len(outcomes), _ROW)
        rows["maze"] = mazes_before + 1 + np.arange(len(rows))
        rows["steps"] = records["steps"]
        for column in ("ticks", "moves", "score"):
            rows[column] = outcomes[column]
        rows["found"] = outcomes["score"] == FULL_SCORE
        cheese = np.where(rows["found"], outcomes["end"], records["cheese"])
        for place, cells in ("start", records["start"]), ("cheese", cheese), ("end", outcomes["end"]):
            rows[f"{place}_row"], rows[f"{place}_column"] = self.positions(cells)
        return rows

    def _cells_of(self, maze: int) -> NDArray[np.int64]:
        start = self.records[maze]["start"]
        corner = start - start % (self.shape[0] * self.shape[1]) + self.shape[1] + 1
        rows, columns = np.indices(self.size, sparse=True)
        cells: NDArray[np.int64] = corner + rows * self.shape[1] + columns
        return cells
