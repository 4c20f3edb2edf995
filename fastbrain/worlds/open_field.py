"""The original's open field, and the same field with a fence in front of the cheese."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from fastbrain.base.streams import Stream
from fastbrain.simulation.arena import Seeds
from fastbrain.simulation.maze_arena import MazeArena
from fastbrain.simulation.mazes import Mazes
from fastbrain.simulation.structs import MAZE, Structs
from fastbrain.worlds.smell_maps import LEAST_TICKS, SmellMaps

_SIDE = 30
_MARGIN = 2  # Neither mouse nor cheese starts in this many rows or columns at each edge.
_LEAST_GAP = 4  # Between the mouse and the cheese, on each axis.
_OPEN_STRIDE = 64  # Wide enough for every offset from the cheese, so that one smell map serves all mazes.

_COORDINATES = np.arange(_MARGIN, _SIDE - _MARGIN)
# Each (mouse, cheese) that is allowed on one axis. A maze is one pair for its rows and one for its columns.
PAIRS = _COORDINATES[np.argwhere(abs(_COORDINATES[:, None] - _COORDINATES) >= _LEAST_GAP)]

_FENCE_STRIDE = _SIDE + 2
_FENCE_TICK_LIMIT = 1600
_FENCE_HALF_LENGTH = 2
# A smell map for each row and column of the cheese, each axis, and each side that the mouse may come from.
_FENCE_MAPS = (len(_COORDINATES), len(_COORDINATES), 2, 2)


@dataclass(frozen=True)
class OpenField(MazeArena):
    """30 × 30 cells without walls. The exam is each of its 256,036 mazes once."""

    name = "open"
    usual_smell = "straight"
    place = "in the open field"
    exam_size = len(PAIRS) ** 2

    def _mazes(self, maze_seeds: Seeds) -> Mazes:
        records = _every_open_maze().take(maze_seeds % self.exam_size)
        return Mazes(records, *_open_grid(self.smell), (_SIDE + 2, _OPEN_STRIDE), (_SIDE, _SIDE))

    def exam_seeds(self, stream: Stream) -> Seeds:
        return stream.generator().permutation(self.exam_size)


@dataclass(frozen=True)
class Fence(MazeArena):
    """A test of detours: a short wall stands between the mouse and the cheese.

    Its five cells are one step from the cheese, on the mouse's side along a random axis. Any that would fall
    outside rows and columns 2 to 27 are left out.
    """

    name = "fence"
    usual_smell = "straight"
    place = "with a fence"

    def _mazes(self, maze_seeds: Seeds) -> Mazes:
        choices = (2, len(PAIRS), len(PAIRS))  # The axis that the fence blocks, the rows, and the columns.
        axes, *pairs = np.unravel_index(maze_seeds % np.prod(choices), choices)
        mice, cheeses = PAIRS[np.array(pairs)].transpose(2, 0, 1)
        sides = np.choose(axes, mice > cheeses)  # Which side of the cheese the mouse is on, along that axis.
        maps = np.ravel_multi_index((*(cheeses - _MARGIN), axes, sides), _FENCE_MAPS)
        starts = (mice[0] + 1) * _FENCE_STRIDE + mice[1] + 1
        return _fence_maps(self.smell).mazes(maps, starts, _FENCE_TICK_LIMIT)


def open_records(*coordinates: NDArray[np.integer]) -> Structs:
    """Open-field mazes from the mouse's row and column and the cheese's, which numpy broadcasts."""
    row, column, cheese_row, cheese_column = (each.astype(np.int32) + 1 for each in coordinates)
    records = np.empty(np.broadcast(row, column).shape, MAZE)
    records["start"] = row * _OPEN_STRIDE + column
    records["cheese"] = cheese_row * _OPEN_STRIDE + cheese_column
    records["smell_offset"] = (_SIDE - cheese_row) * _OPEN_STRIDE + (_SIDE - cheese_column)
    records["steps"] = abs(row - cheese_row) + abs(column - cheese_column)
    records["tick_limit"] = LEAST_TICKS
    return records.ravel()


@cache
def _every_open_maze() -> Structs:
    mouse, cheese = PAIRS.T
    return open_records(mouse[:, None], mouse, cheese[:, None], cheese)


@cache
def _open_grid(smell: str) -> tuple[NDArray[np.bool_], NDArray[np.uint8], NDArray[np.float64]]:
    """The walls, and the smells and distances at each offset from the cheese."""
    walls = np.ones((_SIDE + 2, _OPEN_STRIDE), np.bool_)
    walls[1 : _SIDE + 1, 1 : _SIDE + 1] = False
    below, right = np.indices((2 * _SIDE, _OPEN_STRIDE)).reshape(2, -1) - _SIDE
    smells = np.stack([below, -below, right, -right], axis=1).clip(0).astype(np.uint8)
    distances = np.hypot(below, right) if smell == "straight" else (abs(below) + abs(right)).astype(float)
    return walls.ravel(), smells, distances


@cache
def _fence_maps(smell: str) -> SmellMaps:
    rows, columns, axes, sides = np.indices(_FENCE_MAPS).reshape(4, -1)
    cheeses = np.array([rows, columns]) + _MARGIN
    walls = np.ones((len(rows), _FENCE_STRIDE, _FENCE_STRIDE), np.bool_)
    walls[:, 1:-1, 1:-1] = False
    is_blocked_axis = axes == np.arange(2)[:, None]
    for along in range(-_FENCE_HALF_LENGTH, _FENCE_HALF_LENGTH + 1):
        # One step towards the mouse on the blocked axis, and `along` the fence on the other.
        posts = cheeses + np.where(is_blocked_axis, 2 * sides - 1, along)
        inside = ((posts >= _MARGIN) & (posts < _SIDE - _MARGIN)).all(axis=0)
        walls[inside, *(posts[:, inside] + 1)] = True
    cells = (cheeses[0] + 1) * _FENCE_STRIDE + cheeses[1] + 1
    return SmellMaps.spread(walls.reshape(len(walls), -1), walls.shape[1:], cells[:, None], smell)
