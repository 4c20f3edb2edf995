"""Episodes in the terminal: live, or as a plain map of each path."""

from __future__ import annotations

import time
from collections.abc import Iterable
from typing import TYPE_CHECKING

from rich.console import Console, Group, RenderableType
from rich.live import Live
from rich.table import Table
from rich.text import Text

from fastbrain import model
from fastbrain.views import theme
from fastbrain.views.animation import Board, Tile, around_the_mouse, boards_at, headline, pace

if TYPE_CHECKING:
    from fastbrain.simulation.recording import Episode, Frame

_FRAMES_PER_SECOND = 20
_MOST_FRAMES_PER_MAZE = 800
_REST_SECONDS = 0.8
_PANEL_WIDTH = 18

_LETTERS = ".#oSCM"
_COLOURS = ("#2b333b", "#8b96a1", "#2f7fb5", theme.GREEN, theme.YELLOW, "#ffffff")
_TILE_NAMES = {Tile.MOUSE: "mouse", Tile.CHEESE: "cheese", Tile.START: "start", Tile.TRAIL: "trail"}

MAP_KEY = ", ".join(f"{_LETTERS[tile]} {name}" for tile, name in _TILE_NAMES.items())


def path_map(episode: Episode) -> str:
    """The maze as it ended."""
    frame, board = next(boards_at(episode, [episode.ticks]))
    return "\n".join([headline(episode, frame), *_letters(board)])


def play_live(episodes: Iterable[Episode], ticks_per_second: int, console: Console) -> None:
    least_ticks = max(1, round(ticks_per_second / _FRAMES_PER_SECOND))
    with Live(Text("Recording..."), console=console, auto_refresh=False) as live:
        live.refresh()
        for episode in episodes:
            for frame, board in boards_at(episode, pace([episode], least_ticks, _MOST_FRAMES_PER_MAZE)):
                due = time.monotonic() + least_ticks / ticks_per_second
                live.update(_screen(episode, frame, board, console), refresh=True)
                time.sleep(max(0.0, due - time.monotonic()))
            time.sleep(_REST_SECONDS)


def _screen(episode: Episode, frame: Frame, board: Board, console: Console) -> RenderableType:
    rows = max(console.height - 2, 2)
    columns = max(console.width - _PANEL_WIDTH, 2)
    # Two cells to a character fit the open field on 24 lines, but only colour tells them apart.
    has_colour = console.color_system in ("256", "truecolor") and not console.no_color
    in_blocks = has_colour and console.encoding.startswith("utf")
    if in_blocks:
        zoom = max(1, min(2 * rows // board.shape[0], columns // board.shape[1], 3))
        maze = _blocks(around_the_mouse(board, frame, 2 * rows, columns).repeat(zoom, 0).repeat(zoom, 1))
    else:
        maze = Text("\n".join(_letters(around_the_mouse(board, frame, rows, columns // 2))))
    side_by_side = Table.grid(padding=(0, 2))
    side_by_side.add_row(maze, _panel(frame, in_blocks))
    return Group(Text(headline(episode, frame), "bold", no_wrap=True), side_by_side)


def _letters(board: Board) -> list[str]:
    return [" ".join(_LETTERS[tile] for tile in row) for row in board.tolist()]


def _blocks(board: Board) -> Text:
    text = Text(no_wrap=True)
    rows = board.tolist()
    for top in range(0, len(rows), 2):
        for column, upper in enumerate(rows[top]):
            background = f" on {_COLOURS[rows[top + 1][column]]}" if top + 1 < len(rows) else ""
            text.append("▀", _COLOURS[upper] + background)
        text.append("\n" if top + 2 < len(rows) else "")
    return text


def _panel(frame: Frame, in_blocks: bool) -> Text:
    text = Text(no_wrap=True)
    for title, numbers in (("Sensors", model.SENSORS), ("Motors", model.MOTORS)):
        text.append(f"{title}\n", "bold")
        for number in numbers:
            lit = number in frame.fired
            text.append(f"{'(*)' if lit else '( )'} {model.NAMES[number]}\n", "bold yellow" if lit else "dim")
    for tile, name in _TILE_NAMES.items():
        if in_blocks:
            text.append("\n █ ", _COLOURS[tile])
        else:
            text.append(f"\n {_LETTERS[tile]} ")
        text.append(f" {name}")
    return text
