"""Arenas with walls: a new maze every time, or the user's own."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from fastbrain.base.errors import FastbrainError
from fastbrain.simulation.arena import BLOCK, TICK_LIMIT, Arena, Mazes, Position, Tickets
from fastbrain.simulation.structs import MAZE
from fastbrain.worlds import corridors
from fastbrain.worlds.corridors import UNREACHED, Cells, Walls

EXAM_SIZE = 20_000
TICKS_PER_STEP = 150
LEAST_STEPS = 8
_MOST_GENERATED_STEPS = 60
_GENERATED_SIDE = 31
_CELLS_PER_BATCH = 600_000


@dataclass(frozen=True)
class _Scents:
    """A field of smell and distance for each of several cheeses."""

    walls: Walls  # A grid for each cheese, or one for all.
    shape: tuple[int, int]
    cheeses: Cells
    smells: NDArray[np.uint8]
    distances: NDArray[np.float64]
    nearest_first: Cells

    @classmethod
    def spread(cls, walls: Walls, shape: tuple[int, int], cheeses: Cells) -> "_Scents":
        size = (len(cheeses), walls.shape[1])
        smells, distances = np.zeros((*size, 4), np.uint8), np.full(size, float(UNREACHED))
        nearest_first = np.full(size, UNREACHED, np.int32)
        corridors.spread_scent(walls, shape[1], cheeses, smells, distances, nearest_first)
        return cls(walls, shape, cheeses, smells, distances, nearest_first)

    def draw_starts(self, fields: Tickets, least: int, most: int, tickets: Tickets) -> Cells:
        # A ticket's low half has been used for the corridors or the cheese.
        return corridors.draw_between(self.distances, self.nearest_first, fields, least, most, tickets >> 32)

    def mazes(self, fields: Tickets, starts: Cells) -> Mazes:
        cells = self.walls.shape[1]
        grid_starts = fields % len(self.walls) * cells
        records = np.empty(len(fields), MAZE)
        records["start"], records["cheese"] = grid_starts + starts, grid_starts + self.cheeses[fields]
        records["scent_shift"] = fields * cells - grid_starts
        records["tick_limit"] = np.maximum(TICK_LIMIT, TICKS_PER_STEP * self.distances[fields, starts])
        return Mazes(
            records, self.walls.ravel(), self.smells.reshape(-1, 4), self.distances.ravel(), self.shape
        )


class GeneratedWalls(Arena):
    """31 × 31 cells: a depth-first perfect maze of 15 × 15 rooms."""

    name = "walls"
    description = "with generated walls"
    exam_size = EXAM_SIZE

    def mazes(self, tickets: Tickets) -> Mazes:
        stride = _GENERATED_SIDE + 2
        walls = np.ones((len(tickets), stride * stride), np.bool_)
        scents = _Scents.spread(walls, (stride, stride), corridors.carve(walls, stride, tickets))
        fields = np.arange(len(tickets))
        return scents.mazes(fields, scents.draw_starts(fields, LEAST_STEPS, _MOST_GENERATED_STEPS, tickets))


class DrawnMaze(Arena):
    """A maze that the user typed. A mouse or cheese that it leaves out is drawn anew each time."""

    exam_size = EXAM_SIZE

    def __init__(self, name: str, walls: Walls, mouse: Position | None, cheese: Position | None) -> None:
        self.name, self.description = name, f"in {name}"
        self.walls, self.mouse, self.cheese = walls, mouse, cheese
        bordered = np.pad(walls, 1, constant_values=True)
        self._grid, self._shape = bordered.reshape(1, -1), (bordered.shape[0], bordered.shape[1])

        reach = corridors.reach(self._grid[0], self._shape[1], LEAST_STEPS)
        anchor = cheese or mouse
        self._least_steps = int(reach[self._cell(anchor)] if anchor else reach.max())
        around = self._scents(np.array([self._cell(anchor)])) if anchor else None
        if around and mouse and cheese and around.distances[0, self._cell(mouse)] == UNREACHED:
            raise FastbrainError("no path leads between M and C")
        if self._least_steps == 0:
            letter = "C" if cheese else "M"
            raise FastbrainError(f"{letter} is walled in" if anchor else "no two open cells are connected")

        self._only_scent = around if cheese else None
        far_enough = (around.distances[0] if around else reach) >= self._least_steps
        self._cheeses = np.flatnonzero(far_enough)
        self.batch_size = BLOCK if cheese else min(BLOCK, max(1, _CELLS_PER_BATCH // self._grid.size))

    def mazes(self, tickets: Tickets) -> Mazes:
        if self._only_scent:
            scents, fields = self._only_scent, np.zeros_like(tickets)
        else:
            drawn = self._cheeses[(tickets & 0xFFFFFFFF) % len(self._cheeses)]
            cheeses, fields = np.unique(drawn, return_inverse=True)
            scents = self._scents(cheeses)
        if self.mouse:
            return scents.mazes(fields, np.full(len(tickets), self._cell(self.mouse), np.int32))
        return scents.mazes(fields, scents.draw_starts(fields, self._least_steps, self._grid.size, tickets))

    def distinct_starts(self, mazes: Mazes) -> set[tuple[int, int]]:
        return set(zip(mazes.records["start"].tolist(), mazes.records["cheese"].tolist(), strict=True))

    def _scents(self, cheeses: NDArray[np.integer]) -> _Scents:
        return _Scents.spread(self._grid, self._shape, cheeses.astype(np.int32))

    def _cell(self, position: Position) -> int:
        return (position[0] + 1) * int(self._shape[1]) + position[1] + 1
