"""Where mazes come from, and the original's open field."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from fastbrain.base.streams import Stream
from fastbrain.simulation.structs import MAZE, Structs

Position = tuple[int, int]
Tickets = NDArray[np.int64]

BLOCK = 506
TICK_LIMIT = 800


@dataclass(frozen=True)
class Mazes:
    """A batch of mazes, as the kernel reads them.

    A grid is stored row after row with a border of wall, so that a step is an addition and cannot leave it.
    """

    records: Structs
    walls: NDArray[np.bool_]
    smells: NDArray[np.uint8]  # For each cell: front, rear, left, right.
    distances: NDArray[np.float64]
    shape: tuple[int, int]  # Of one stored grid, border included.

    def __len__(self) -> int:
        return len(self.records)

    def position(self, cell: int) -> Position:
        """A cell's row and column, counted inside the border."""
        row, column = divmod(int(cell) % (self.shape[0] * self.shape[1]), self.shape[1])
        return row - 1, column - 1

    def walls_of(self, maze: int) -> NDArray[np.bool_]:
        """One maze's grid, without the border."""
        grid = self.records[maze]["start"] // (self.shape[0] * self.shape[1])
        walls: NDArray[np.bool_] = self.walls.reshape(-1, *self.shape)[grid, 1:-1, 1:-1]
        return walls[:, :_SIDE] if self.walls is _open_ground()[0] else walls


class Arena(ABC):
    """A source of mazes. Each maze is a pure function of its ticket, so batching changes nothing."""

    name: str  # As typed after --maze.
    description: str  # Completes "256,036 mazes …".
    exam_size: int
    batch_size = BLOCK  # How many mazes to hold in memory at once.

    @abstractmethod
    def mazes(self, tickets: Tickets) -> Mazes: ...

    def draw_tickets(self, stream: Stream, count: int) -> Tickets:
        return stream.generator().integers(2**63, size=count)

    def exam_tickets(self, stream: Stream) -> Tickets:
        return self.draw_tickets(stream, self.exam_size)

    def batches(self, tickets: Tickets) -> Iterator[Mazes]:
        for start in range(0, len(tickets), self.batch_size):
            yield self.mazes(tickets[start : start + self.batch_size])

    def distinct_starts(self, mazes: Mazes) -> set[tuple[int, int]]:
        """The different starts in a batch, for an arena that may have few. Otherwise none."""
        return set()


_SIDE = 30
_STRIDE = 64  # Wide enough for every offset from the cheese, so one field of smell serves all mazes.
_MARGIN = 2
_LEAST_GAP = 4


class OpenField(Arena):
    """30 × 30 cells without walls. The exam is each of its 256,036 mazes once."""

    name = "open"
    description = "in the open field"
    exam_size = BLOCK * BLOCK

    def mazes(self, tickets: Tickets) -> Mazes:
        return Mazes(_every_open_maze().take(tickets % self.exam_size), *_open_ground())

    def exam_tickets(self, stream: Stream) -> Tickets:
        return stream.generator().permutation(self.exam_size)


def open_mazes(mice: NDArray[np.integer], cheeses: NDArray[np.integer]) -> Mazes:
    """Open-field mazes from a (row, column) for each mouse and each cheese."""
    cells = ((places[:, 0] + 1) * _STRIDE + places[:, 1] + 1 for places in (mice, cheeses))
    return Mazes(_records(*cells), *_open_ground())


def _records(starts: NDArray[np.integer], cheeses: NDArray[np.integer]) -> Structs:
    records = np.empty(len(starts), MAZE)
    records["start"], records["cheese"], records["tick_limit"] = starts, cheeses, TICK_LIMIT
    records["scent_shift"] = _SIDE * _STRIDE + _SIDE - cheeses
    return records


@cache
def _every_open_maze() -> Structs:
    places = np.arange(_MARGIN, _SIDE - _MARGIN, dtype=np.int32) + 1
    pairs = (places[axis] for axis in np.nonzero(abs(places[:, None] - places) >= _LEAST_GAP))
    return _records(*(np.add.outer(axis * _STRIDE, axis).ravel() for axis in pairs))


@cache
def _open_ground() -> tuple[NDArray[np.bool_], NDArray[np.uint8], NDArray[np.float64], tuple[int, int]]:
    walls = np.ones((_SIDE + 2, _STRIDE), np.bool_)
    walls[1 : _SIDE + 1, 1 : _SIDE + 1] = False
    below, right = np.indices((2 * _SIDE, _STRIDE)).reshape(2, -1) - _SIDE
    smells = np.stack([below, -below, right, -right], axis=1).clip(0).astype(np.uint8)
    return walls.ravel(), smells, np.hypot(below, right), (_SIDE + 2, _STRIDE)
