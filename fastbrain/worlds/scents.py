"""Smell and distance for every cell of a grid, along its corridors or straight through its walls.

Grids are flat, with a border of wall, as `Mazes` describes.
"""

from dataclasses import dataclass

import numpy as np
from numba import uint64
from numpy.typing import ArrayLike, NDArray

from fastbrain.base.jit import lean_jit, outlined
from fastbrain.model import STRONGEST_SMELL
from fastbrain.simulation.arena import Mazes, MazeSeeds
from fastbrain.simulation.intrinsics import choose
from fastbrain.simulation.structs import MAZE, ONE, ZERO

Cells = NDArray[np.int32]
Walls = NDArray[np.bool_]
Ranks = NDArray[np.int64]

UNREACHED, _WALL = -2, -3  # Neither is one step nearer than a cheese.
LEAST_TICKS, TICKS_PER_STEP = 800, 150
_EACH_BYTE = np.uint64(0x01010101)
_TO_32 = _EACH_BYTE * np.uint64(31 - STRONGEST_SMELL)
_PLACES, _NO_CHEESE = 1024, 2**62  # More than the rows or columns of any grid, and than any rank.


@dataclass(frozen=True)
class Scents:
    """Some *fields*: each is a grid with its cheeses, and the smells and distances that they give."""

    walls: Walls  # A grid for each field, or one for all.
    shape: tuple[int, int]
    cheeses: Cells  # A row for each field, in which a cheese may be repeated.
    smells: NDArray[np.uint8]
    distances: NDArray[np.float64]
    steps: Cells  # By the shortest path, and negative where there is none.
    nearest_first: Cells

    @classmethod
    def spread(cls, walls: Walls, shape: tuple[int, int], cheeses: ArrayLike, smell: str | None) -> "Scents":
        cheeses = np.ascontiguousarray(cheeses, np.int32)
        size = (len(cheeses), walls.shape[1])
        smells, steps = np.zeros((*size, 4), np.uint8), np.empty(size, np.int32)
        nearest_first = np.empty(size, np.int32)
        _along_paths(walls, shape[1], cheeses, smells.view(np.uint32).reshape(size), steps, nearest_first)
        distances = steps.astype(np.float64)
        if smell == "straight":
            _straight(*np.divmod(cheeses, shape[1]), smells, distances, np.empty((2, shape[1]), np.int64))
        return cls(walls, shape, cheeses, smells, distances, steps, nearest_first)

    def draw_starts(self, fields: MazeSeeds, least: int, most: int, maze_seeds: MazeSeeds) -> Cells:
        """For each maze_seed, a cell from `least` to `most` steps from the cheese of its field."""
        starts = np.empty(len(maze_seeds), np.int32)
        # A maze_seed's low half has been used for the corridors or the cheese.
        _draw_between(self.steps, self.nearest_first, fields, least, most, maze_seeds >> 32, starts)
        return starts

    def mazes(self, fields: MazeSeeds, starts: NDArray[np.integer], tick_limit: int | None = None) -> Mazes:
        cells, steps = self.walls.shape[1], self.steps[fields, starts]
        grid_starts = fields % len(self.walls) * cells
        records = np.empty(len(fields), MAZE)
        records["start"], records["cheese"] = grid_starts + starts, grid_starts + self.cheeses[fields, 0]
        records["scent_shift"], records["steps"] = fields * cells - grid_starts, steps
        records["tick_limit"] = tick_limit or np.maximum(LEAST_TICKS, TICKS_PER_STEP * steps)
        smells, size = self.smells.reshape(-1, 4), (self.shape[0] - 2, self.shape[1] - 2)
        return Mazes(records, self.walls.ravel(), smells, self.distances.ravel(), self.shape, size)


@lean_jit
def _along_paths(
    walls: Walls, stride: int, cheeses: Cells, smells: NDArray[np.uint32], steps: Cells, nearest_first: Cells
) -> None:
    for field in range(len(cheeses)):
        grid = walls[field % len(walls)]
        _search(grid, stride, cheeses[field], smells[field], steps[field], nearest_first[field])


@outlined
def _search(
    walls: Walls, stride: int, cheeses: Cells, smells: NDArray[np.uint32], steps: Cells, nearest_first: Cells
) -> None:
    """Search outwards from the cheeses. `nearest_first` gets the cells in the order reached.

    Branches here could not be predicted, so it has none. A cell's four smells are the bytes of one word.
    """
    for cell in range(len(walls)):
        steps[cell] = _WALL if walls[cell] else UNREACHED
    visited = reached = ZERO
    for cheese in cheeses:
        if steps[cheese] == UNREACHED:
            nearest_first[reached], steps[cheese] = cheese, 0
            reached += ONE
    while visited < reached:
        cell = uint64(nearest_first[visited])
        visited += ONE
        around = (cell - uint64(stride), cell + uint64(stride), cell - ONE, cell + ONE)
        ours, theirs = steps[cell], (steps[around[0]], steps[around[1]], steps[around[2]], steps[around[3]])
        smell = ZERO
        for way in range(4):
            one_more = uint64((smells[around[way]] & 0xFF << 8 * way) + (1 << 8 * way))
            smell |= choose(theirs[way] == ours - 1, one_more, ZERO)
        too_strong = (smell + _TO_32) >> uint64(5) & _EACH_BYTE
        smells[cell] = smell - too_strong
        for way in range(4):
            is_new = theirs[way] == UNREACHED
            nearest_first[reached] = around[way]
            steps[around[way]] = choose(is_new, uint64(ours + 1), uint64(theirs[way]))
            reached += uint64(is_new)
    nearest_first[reached:] = UNREACHED


@lean_jit
def _straight(
    rows: Cells, columns: Cells, smells: NDArray[np.uint8], distances: NDArray[np.float64], ranks: Ranks
) -> None:
    """The rows and columns to go to the nearest cheese or, of equally near ones, the first in reading order.

    A cheese is ranked by one number: its squared distance, row and column. Only the nearest in each column
    can be the nearest to any cell of a row, so thousands of cheeses cost little more than a few.
    """
    in_column, to_cell, stride = ranks[0], ranks[1], ranks.shape[1]
    for field in range(len(rows)):
        for row in range(distances.shape[1] // stride):
            in_column[:] = to_cell[:] = _NO_CHEESE
            for cheese in range(rows.shape[1]):
                its_row, its_column = rows[field, cheese], columns[field, cheese]
                rank = ((row - its_row) ** 2 * _PLACES + its_row) * _PLACES + its_column
                in_column[its_column] = min(in_column[its_column], rank)
            for its_column, rank in enumerate(in_column):
                for column in range(stride if rank != _NO_CHEESE else 0):
                    to_cell[column] = min(to_cell[column], rank + (column - its_column) ** 2 * _PLACES**2)
            for column, rank in enumerate(to_cell):
                cell = uint64(row * stride + column)
                below, right = row - rank // _PLACES % _PLACES, column - rank % _PLACES
                distances[field, cell] = np.sqrt(rank // _PLACES**2)
                for direction, offset in enumerate((below, -below, right, -right)):
                    smells[field, cell, direction] = max(0, min(offset, STRONGEST_SMELL))


@lean_jit
def _draw_between(
    steps: Cells,
    nearest_first: Cells,
    fields: MazeSeeds,
    least: int,
    most: int,
    draws: MazeSeeds,
    starts: Cells,
) -> None:
    for maze in range(len(draws)):
        order, first, end = nearest_first[fields[maze]], 0, 0
        for bound in (least, most + 1):
            first, low, high = end, 0, len(order)
            while low < high:
                middle = (low + high) // 2
                if order[middle] != UNREACHED and steps[fields[maze], order[middle]] < bound:
                    low = middle + 1
                else:
                    high = middle
            end = low
        starts[maze] = order[first + draws[maze] % (end - first)]
