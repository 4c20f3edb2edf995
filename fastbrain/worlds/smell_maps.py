"""Smell and distance for every cell of a grid, along its corridors or straight through its walls.

Grids are flat, with a border of wall, as `Mazes` describes.
"""

from dataclasses import dataclass

import numpy as np
from numba import uint64
from numpy.typing import ArrayLike, NDArray

from fastbrain.base.jit import inlined, lean_jit, outlined
from fastbrain.brain import Numbers
from fastbrain.model import STRONGEST_SMELL
from fastbrain.simulation.arena import Seeds
from fastbrain.simulation.intrinsics import choose
from fastbrain.simulation.mazes import Mazes
from fastbrain.simulation.structs import MAZE, ONE, ZERO

Cells = NDArray[np.int32]
Walls = NDArray[np.bool_]

# These stand in for a count of steps. Neither is -1, which would seem one step nearer than a cheese at 0.
UNREACHED, _WALL = -2, -3
LEAST_TICKS = 800
_TICKS_PER_STEP = 150

_EACH_BYTE = np.uint64(0x01010101)
# Adding this takes a smell to 32, and so sets its bit 5, only if it is above the strongest.
_TO_32 = _EACH_BYTE * np.uint64(31 - STRONGEST_SMELL)
_RADIX = 1024  # More than the rows or columns of any grid.
_NO_CHEESE = 2**62  # More than any rank.


@dataclass(frozen=True)
class SmellMaps:
    """Several maps, each a row of these arrays. A map is a grid with its cheeses, smells and distances."""

    walls: Walls  # A grid for each map, or one for all.
    shape: tuple[int, ...]
    cheeses: Cells  # A map with fewer cheeses than another repeats some.
    smells: NDArray[np.uint8]
    distances: NDArray[np.float64]
    steps: Cells  # To a cheese by the shortest path, and negative where there is none.
    nearest_first: Cells  # The cells that have a path, in order of `steps`, and then UNREACHED.

    @classmethod
    def spread(
        cls, walls: Walls, shape: tuple[int, ...], cheeses: ArrayLike, smell: str | None
    ) -> "SmellMaps":
        """A map for each row of `cheeses`."""
        cheeses = np.ascontiguousarray(cheeses, np.int32)
        size = (len(cheeses), walls.shape[1])
        smells = np.zeros((*size, 4), np.uint8)
        steps = np.empty(size, np.int32)
        nearest_first = np.empty(size, np.int32)
        _along_paths(walls, shape[1], cheeses, smells.view(np.uint32).reshape(size), steps, nearest_first)
        distances = steps.astype(np.float64)
        if smell == "straight":
            _straight(*np.divmod(cheeses, shape[1]), smells, distances, np.empty((2, shape[1]), np.int64))
        return cls(walls, shape, cheeses, smells, distances, steps, nearest_first)

    def draw_starts(self, maps: Numbers, least: int, most: int, maze_seeds: Seeds) -> Cells:
        """For each maze seed, a cell from `least` to `most` steps from the cheese of its map."""
        starts = np.empty(len(maze_seeds), np.int32)
        # A seed's low 32 bits have been used already, for the corridors or the cheese.
        _draw_between(self.steps, self.nearest_first, maps, least, most, maze_seeds >> 32, starts)
        return starts

    def mazes(self, maps: Numbers, starts: NDArray[np.integer], tick_limit: int | None = None) -> Mazes:
        """A maze for each index in `maps`, with the mouse on the matching cell of `starts`."""
        cells = self.walls.shape[1]
        grid_starts = maps % len(self.walls) * cells
        records = np.empty(len(maps), MAZE)
        records["start"] = grid_starts + starts
        records["cheese"] = grid_starts + self.cheeses[maps, 0]
        records["smell_offset"] = maps * cells - grid_starts
        records["steps"] = steps = self.steps[maps, starts]
        records["tick_limit"] = tick_limit or np.maximum(LEAST_TICKS, _TICKS_PER_STEP * steps)
        rows, columns = self.shape
        grids = self.walls.ravel(), self.smells.reshape(-1, 4), self.distances.ravel()
        return Mazes(records, *grids, (rows, columns), (rows - 2, columns - 2))


@lean_jit
def _along_paths(
    walls: Walls, stride: int, cheeses: Cells, smells: NDArray[np.uint32], steps: Cells, nearest_first: Cells
) -> None:
    for index in range(len(cheeses)):
        grid = walls[index % len(walls)]
        _search(grid, stride, cheeses[index], smells[index], steps[index], nearest_first[index])


@outlined
def _search(
    walls: Walls, stride: int, cheeses: Cells, smells: NDArray[np.uint32], steps: Cells, nearest_first: Cells
) -> None:
    """Search outwards from the cheeses. `nearest_first` gets the cells in the order reached.

    A cell's smell in a direction is its neighbour's there plus one, if the neighbour is nearer a cheese.
    The four smells are the bytes of one word. The loop has no branches, since they could not be predicted.
    """
    for cell in range(len(walls)):
        steps[cell] = _WALL if walls[cell] else UNREACHED
    visited = reached = ZERO
    for cheese in cheeses:
        if steps[cheese] == UNREACHED:
            nearest_first[reached] = cheese
            steps[cheese] = 0
            reached += ONE
    while visited < reached:
        cell = uint64(nearest_first[visited])
        visited += ONE
        around = (cell - uint64(stride), cell + uint64(stride), cell - ONE, cell + ONE)
        ours = steps[cell]
        theirs = (steps[around[0]], steps[around[1]], steps[around[2]], steps[around[3]])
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
    rows: Cells, columns: Cells, smells: NDArray[np.uint8], distances: NDArray[np.float64], ranks: Numbers
) -> None:
    """Set each smell to the rows or columns to go to the nearest cheese. A tie goes by reading order.

    A rank packs a cheese's squared distance, row and column into one number, so the nearest cheese has the
    least rank. For each row, it first finds the nearest cheese in each column. Only those can be nearest to a
    cell of that row, so thousands of cheeses cost little.
    """
    in_column, to_cell = ranks[0], ranks[1]
    stride = ranks.shape[1]
    for index in range(len(rows)):
        for row in range(distances.shape[1] // stride):
            in_column[:] = to_cell[:] = _NO_CHEESE
            for cheese in range(rows.shape[1]):
                its_row, its_column = rows[index, cheese], columns[index, cheese]
                rank = ((row - its_row) ** 2 * _RADIX + its_row) * _RADIX + its_column
                in_column[its_column] = min(in_column[its_column], rank)
            for its_column, rank in enumerate(in_column):
                if rank == _NO_CHEESE:
                    continue
                for column in range(stride):
                    to_cell[column] = min(to_cell[column], rank + (column - its_column) ** 2 * _RADIX**2)
            for column, rank in enumerate(to_cell):
                cell = uint64(row * stride + column)
                below, right = row - rank // _RADIX % _RADIX, column - rank % _RADIX
                distances[index, cell] = np.sqrt(rank // _RADIX**2)
                for direction, offset in enumerate((below, -below, right, -right)):
                    smells[index, cell, direction] = max(0, min(offset, STRONGEST_SMELL))


@lean_jit
def _draw_between(
    steps: Cells, nearest_first: Cells, maps: Numbers, least: int, most: int, draws: Numbers, starts: Cells
) -> None:
    for maze in range(len(draws)):
        order = nearest_first[maps[maze]]
        first = _count_nearer(least, steps[maps[maze]], order)
        end = _count_nearer(most + 1, steps[maps[maze]], order)
        starts[maze] = order[first + draws[maze] % (end - first)]


@inlined
def _count_nearer(bound: int, steps: Cells, nearest_first: Cells) -> int:
    """How many cells are fewer than `bound` steps from a cheese, by binary search."""
    low, high = 0, len(nearest_first)
    while low < high:
        middle = (low + high) // 2
        if nearest_first[middle] != UNREACHED and steps[nearest_first[middle]] < bound:
            low = middle + 1
        else:
            high = middle
    return low
