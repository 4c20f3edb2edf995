"""What the terminal and the GIF share in playing a take back."""

from collections.abc import Callable, Collection, Iterator, Sequence
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from fastbrain.base.words import counted
from fastbrain.brain import Brain
from fastbrain.simulation.arena import Arena
from fastbrain.simulation.player import after_seconds
from fastbrain.simulation.recording import Episode, Frame, Recorder

Board = NDArray[np.uint8]
Film = Callable[
    [Brain, Collection[int]], list[Episode]
]  # Films any brain in the same mazes, watching these neurons.

MILLISECONDS, REST_FRAMES = 70, 10  # Of an animation.
_FILMING_SECONDS = 3.0
_TICKS_PER_FRAME, _MOST_FRAMES = 3, 210


class Tile(IntEnum):
    FLOOR = 0
    WALL = 1
    TRAIL = 2
    START = 3
    CHEESE = 4
    MOUSE = 5


def fresh_mazes(arena: Arena, seed: int, mazes: int) -> Film:
    def film(brain: Brain, watched: Collection[int]) -> list[Episode]:
        return list(Recorder(brain, arena, seed, watched).episodes(mazes, after_seconds(_FILMING_SECONDS)))

    return film


def maze_of_a_test(arena: Arena, seed: int, number: int, mazes: int | None) -> Film:
    return lambda brain, watched: [Recorder(brain, arena, seed, watched).episode_of_test(number, mazes)]


def scenes(films: Sequence[Sequence[Episode]]) -> Iterator[tuple[Sequence[Episode], list[int]]]:
    """Each maze that every mouse was filmed in: their takes, and the ticks that an animation shows."""
    mazes = list(zip(*films, strict=False))
    for takes in mazes:
        yield takes, pace(takes, _TICKS_PER_FRAME, max(_MOST_FRAMES // len(mazes), 2))


def boards(take: Episode, least_ticks_per_frame: int, most_frames: int) -> Iterator[tuple[Frame, Board]]:
    """Each frame with its tiles."""
    return boards_at(take, pace([take], least_ticks_per_frame, most_frames))


def pace(takes: Sequence[Episode], least_ticks_per_frame: int, most_frames: int) -> list[int]:
    """The ticks to show of takes that run side by side.

    A long maze is played faster rather than for longer, and faster still once the first mouse is done.
    """
    first, last = min(take.ticks for take in takes), max(take.ticks for take in takes)
    step = max(least_ticks_per_frame, -(-first // most_frames))
    later_step = max(step, -(-3 * (last - first) // most_frames))
    return [*range(0, first, step), *range(first, last, later_step), last]


def boards_at(take: Episode, ticks: Sequence[int]) -> Iterator[tuple[Frame, Board]]:
    ground = take.walls.astype(np.uint8)
    for frame in take.frames_at(ticks):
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


def headline(take: Episode, frame: Frame) -> str:
    return f"Maze {take.number:,}: {progress(take, frame)}"


def progress(take: Episode, frame: Frame) -> str:
    so_far = f"{counted(frame.tick, 'tick')}, {counted(frame.moves, 'move')}"
    if frame.tick < take.ticks:
        return so_far
    if take.score is None:
        return f"too slow to film beyond {so_far}"
    if frame.mouse in take.cheeses:
        return f"found the cheese in {so_far}"
    return f"missed the cheese after {so_far}, scoring {take.score:.0f}"
