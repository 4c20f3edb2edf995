"""Playing recorded episodes back: what the terminal, the GIF and the report share."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from enum import IntEnum
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from fastbrain.base.words import counted

if TYPE_CHECKING:
    from fastbrain.simulation.recording import Episode, Frame

Board = NDArray[np.uint8]  # A `Tile` for each cell.

FRAME_MILLISECONDS = 70
REST_FRAMES = 10  # How long each maze's last frame is held.
_TICKS_PER_FRAME = 3
_MOST_FRAMES = 210


class Tile(IntEnum):
    FLOOR = 0
    WALL = 1
    TRAIL = 2
    START = 3
    CHEESE = 4
    MOUSE = 5


def scenes(mice: Sequence[Sequence[Episode]]) -> Iterator[tuple[Sequence[Episode], list[int]]]:
    """For each maze that all the mice played: their episodes, and the ticks that an animation shows."""
    mazes = list(zip(*mice, strict=False))
    for episodes in mazes:
        yield episodes, pace(episodes, _TICKS_PER_FRAME, max(_MOST_FRAMES // len(mazes), 2))


def pace(episodes: Sequence[Episode], least_ticks_per_frame: int, most_frames: int) -> list[int]:
    """The ticks to show of episodes that run side by side.

    A long maze is played faster rather than for longer, and faster still once the first mouse is done.
    """
    first = min(episode.ticks for episode in episodes)
    last = max(episode.ticks for episode in episodes)
    step = max(least_ticks_per_frame, math.ceil(first / most_frames))
    later_step = max(step, math.ceil(3 * (last - first) / most_frames))
    return [*range(0, first, step), *range(first, last, later_step), last]


def boards_at(episode: Episode, ticks: Sequence[int]) -> Iterator[tuple[Frame, Board]]:
    ground = episode.walls.astype(np.uint8)
    for frame in episode.frames_at(ticks):
        for step in frame.steps:
            ground[step] = Tile.TRAIL
        board = ground.copy()
        board[episode.start] = Tile.START
        for cheese in episode.cheeses:
            board[cheese] = Tile.CHEESE
        board[frame.mouse] = Tile.MOUSE
        yield frame, board


def around_the_mouse(board: Board, frame: Frame, rows: int, columns: int) -> Board:
    """As much of the board as fits in so many rows and columns, with the mouse near the middle."""
    top, left = (
        max(0, min(place - room // 2, size - room))
        for place, room, size in zip(frame.mouse, (rows, columns), board.shape, strict=True)
    )
    return board[top : top + rows, left : left + columns]


def headline(episode: Episode, frame: Frame) -> str:
    return f"Maze {episode.number:,}: {_progress(episode, frame)}"


def _progress(episode: Episode, frame: Frame) -> str:
    so_far = f"{counted(frame.tick, 'tick')}, {counted(frame.moves, 'move')}"
    if frame.tick < episode.ticks:
        return so_far
    if episode.score is None:
        return f"too slow to record beyond {so_far}"
    if frame.mouse in episode.cheeses:
        return f"found the cheese in {so_far}"
    return f"missed the cheese after {so_far}, scoring {episode.score:.0f}"
