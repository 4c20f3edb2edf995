"""What the terminal and the GIF share in playing a take back."""

from collections.abc import Iterator
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from fastbrain.base.words import counted
from fastbrain.simulation.takes import Frame, Take

Board = NDArray[np.uint8]


class Tile(IntEnum):
    FLOOR = 0
    WALL = 1
    TRAIL = 2
    START = 3
    CHEESE = 4
    MOUSE = 5


def boards(take: Take, least_ticks_per_frame: int, most_frames: int) -> Iterator[tuple[Frame, Board]]:
    """Each frame with its tiles. A long maze is played faster rather than for longer."""
    ground = take.walls.astype(np.uint8)
    for frame in take.frames(max(least_ticks_per_frame, -(-take.ticks // most_frames))):
        for step in frame.steps:
            ground[step] = Tile.TRAIL
        board = ground.copy()
        board[take.start], board[*zip(*take.cheeses, strict=True)] = Tile.START, Tile.CHEESE
        board[frame.mouse] = Tile.MOUSE
        yield frame, board


def around_the_mouse(board: Board, frame: Frame, rows: int, columns: int) -> Board:
    """As much of the board as fits."""
    top, left = (
        max(0, min(place - room // 2, size - room))
        for place, room, size in zip(frame.mouse, (rows, columns), board.shape, strict=True)
    )
    return board[top : top + rows, left : left + columns]


def headline(take: Take, frame: Frame) -> str:
    so_far = f"{counted(frame.tick, 'tick')}, {counted(frame.moves, 'move')}"
    if frame.tick < take.ticks:
        return f"Maze {take.number}: {so_far}"
    if take.score is None:
        return f"Maze {take.number}: too slow to film beyond {so_far}"
    if frame.mouse in take.cheeses:
        return f"Maze {take.number}: found the cheese in {so_far}"
    return f"Maze {take.number}: missed the cheese after {so_far}, scoring {take.score:.0f}"
