"""The original's open field."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from fastbrain.base.streams import Stream
from fastbrain.simulation.arena import Arena, Mazes, MazeSeeds
from fastbrain.simulation.structs import MAZE, Structs
from fastbrain.worlds.scents import LEAST_TICKS

SIDE, MARGIN = 30, 2
_STRIDE = 64  # Wide enough for every offset from the cheese, so one field of smell serves all mazes.
_LEAST_GAP = 4

_PLACES = np.arange(MARGIN, SIDE - MARGIN)
# Where the mouse and the cheese may stand on one axis. A maze is one of these for each axis.
PAIRS = _PLACES[np.argwhere(abs(_PLACES[:, None] - _PLACES) >= _LEAST_GAP)]


@dataclass(frozen=True)
class OpenField(Arena):
    """30 × 30 cells without walls. The exam is each of its 256,036 mazes once."""

    name = "open"
    usual_smell = "straight"
    place = "in the open field"
    exam_size = len(PAIRS) ** 2

    def _mazes(self, maze_seeds: MazeSeeds) -> Mazes:
        return Mazes(_every_maze().take(maze_seeds % self.exam_size), *_ground(self.smell))

    def exam_maze_seeds(self, stream: Stream) -> MazeSeeds:
        return stream.generator().permutation(self.exam_size)


def open_mazes(mice: NDArray[np.integer], cheeses: NDArray[np.integer]) -> Mazes:
    """Open-field mazes from a (row, column) for each mouse and each cheese."""
    return Mazes(_records(*mice.T, *cheeses.T), *_ground("straight"))


def _records(*places: NDArray[np.integer]) -> Structs:
    row, column, cheese_row, cheese_column = (place.astype(np.int32) + 1 for place in places)
    records = np.empty(np.broadcast(row, column).shape, MAZE)
    records["start"], records["cheese"] = row * _STRIDE + column, cheese_row * _STRIDE + cheese_column
    records["scent_shift"] = (SIDE - cheese_row) * _STRIDE + (SIDE - cheese_column)
    records["steps"], records["tick_limit"] = abs(row - cheese_row) + abs(column - cheese_column), LEAST_TICKS
    return records.ravel()


@cache
def _every_maze() -> Structs:
    mouse, cheese = PAIRS.T
    return _records(mouse[:, None], mouse, cheese[:, None], cheese)


@cache
def _ground(
    smell: str,
) -> tuple[NDArray[np.bool_], NDArray[np.uint8], NDArray[np.float64], tuple[int, int], tuple[int, int]]:
    walls = np.ones((SIDE + 2, _STRIDE), np.bool_)
    walls[1 : SIDE + 1, 1 : SIDE + 1] = False
    below, right = np.indices((2 * SIDE, _STRIDE)).reshape(2, -1) - SIDE
    smells = np.stack([below, -below, right, -right], axis=1).clip(0).astype(np.uint8)
    distances = np.hypot(below, right) if smell == "straight" else (abs(below) + abs(right)).astype(float)
    return walls.ravel(), smells, distances, (SIDE + 2, _STRIDE), (SIDE, SIDE)
