"""Smell and distance for every cell of a grid, along its corridors or straight through its walls.

Grids are flat, with a border of wall, as `Mazes` describes.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fastbrain.base.jit import lean_jit
from fastbrain.model import STRONGEST_SMELL
from fastbrain.simulation.arena import Mazes, Tickets
from fastbrain.simulation.structs import MAZE

Cells = NDArray[np.int32]
Walls = NDArray[np.bool_]

UNREACHED = -1
LEAST_TICKS, TICKS_PER_STEP = 800, 150


@dataclass(frozen=True)
class Scents:
    """Some *fields*: each is a grid with its cheeses, and the smells and distances that they give."""

    walls: Walls  # A grid for each field, or one for all.
    shape: tuple[int, int]
    cheeses: Cells  # A row for each field, in which a cheese may be repeated.
    smells: NDArray[np.uint8]
    distances: NDArray[np.float64]
    steps: Cells  # By the shortest path.
    nearest_first: Cells

    @classmethod
    def spread(cls, walls: Walls, shape: tuple[int, int], cheeses: ArrayLike, smell: str | None) -> "Scents":
        cheeses = np.ascontiguousarray(cheeses, np.int32)
        size = (len(cheeses), walls.shape[1])
        smells, steps = np.zeros((*size, 4), np.uint8), np.full(size, UNREACHED, np.int32)
        nearest_first = np.full(size, UNREACHED, np.int32)
        _along_paths(walls, shape[1], cheeses, smells, steps, nearest_first)
        distances = steps.astype(np.float64)
        if smell == "straight":
            _straight(shape[1], cheeses, smells, distances, nearest_first)
        return cls(walls, shape, cheeses, smells, distances, steps, nearest_first)

    def draw_starts(self, fields: Tickets, least: int, most: int, tickets: Tickets) -> Cells:
        """For each ticket, a cell from `least` to `most` steps from the cheese of its field."""
        starts = np.empty(len(tickets), np.int32)
        # A ticket's low half has been used for the corridors or the cheese.
        _draw_between(self.steps, self.nearest_first, fields, least, most, tickets >> 32, starts)
        return starts

    def mazes(self, fields: Tickets, starts: NDArray[np.integer], tick_limit: int | None = None) -> Mazes:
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
    walls: Walls, stride: int, cheeses: Cells, smells: NDArray[np.uint8], steps: Cells, nearest_first: Cells
) -> None:
    """Search outwards from each field's cheeses. `nearest_first` gets the cells in the order reached."""
    moves = (-stride, stride, -1, 1)
    for field in range(len(cheeses)):
        grid, visited, reached = field % len(walls), 0, 0
        for cheese in cheeses[field]:
            if steps[field, cheese] == UNREACHED:
                nearest_first[field, reached], steps[field, cheese] = cheese, 0
                reached += 1
        while visited < reached:
            cell = np.uint64(nearest_first[field, visited])
            visited += 1
            for direction in range(4):
                ahead = np.uint64(np.int64(cell) + moves[direction])
                if walls[grid, ahead]:
                    continue
                if steps[field, ahead] == UNREACHED:
                    nearest_first[field, reached], steps[field, ahead] = ahead, steps[field, cell] + 1
                    reached += 1
                elif steps[field, ahead] < steps[field, cell]:
                    smells[field, cell, direction] = min(smells[field, ahead, direction] + 1, STRONGEST_SMELL)


@lean_jit
def _straight(
    stride: int, cheeses: Cells, smells: NDArray[np.uint8], distances: NDArray[np.float64], cells: Cells
) -> None:
    """The rows and columns to go to the nearest cheese or, of equally near ones, the first."""
    for field in range(len(cheeses)):
        for cell in cells[field]:
            if cell == UNREACHED:
                break
            least, below, right = 2**62, 0, 0
            for cheese in cheeses[field]:
                rows, columns = cell // stride - cheese // stride, cell % stride - cheese % stride
                if rows * rows + columns * columns < least:
                    least, below, right = rows * rows + columns * columns, rows, columns
            distances[field, cell] = np.sqrt(least)
            for direction, offset in enumerate((below, -below, right, -right)):
                smells[field, cell, direction] = max(0, min(offset, STRONGEST_SMELL))


@lean_jit
def _draw_between(
    steps: Cells, nearest_first: Cells, fields: Tickets, least: int, most: int, draws: Tickets, starts: Cells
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
