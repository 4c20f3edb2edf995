"""Takes in the terminal: live, or as a plain map of each path."""

import time
from collections.abc import Iterable

from rich.console import Console, Group, RenderableType
from rich.live import Live
from rich.table import Table
from rich.text import Text

from fastbrain import model
from fastbrain.simulation.recording import Episode, Frame
from fastbrain.views import theme
from fastbrain.views.animation.playback import Board, Tile, around_the_mouse, boards, headline

_FRAMES_PER_SECOND = 20
_MOST_SECONDS_PER_MAZE = 20
_REST_SECONDS = 0.8
_PANEL_WIDTH = 18

_LETTERS = ".#oSCM"
_COLOURS = ("#2b333b", "#8b96a1", "#2f7fb5", theme.GREEN, theme.YELLOW, "#ffffff")
_TILE_NAMES = {Tile.MOUSE: "mouse", Tile.CHEESE: "cheese", Tile.START: "start", Tile.TRAIL: "trail"}

MAP_KEY = ", ".join(f"{_LETTERS[tile]} {name}" for tile, name in _TILE_NAMES.items())


def path_map(take: Episode) -> str:
    """The maze as it ended."""
    *_, (frame, board) = boards(take, take.ticks or 1, 1)
    return "\n".join([headline(take, frame), *_letters(board)])


def play_live(takes: Iterable[Episode], ticks_per_second: int, console: Console) -> None:
    least_ticks = max(1, round(ticks_per_second / _FRAMES_PER_SECOND))
    with Live(Text("Filming..."), console=console, auto_refresh=False) as live:
        live.refresh()
        for take in takes:
            for frame, board in boards(take, least_ticks, _MOST_SECONDS_PER_MAZE * _FRAMES_PER_SECOND * 2):
                due = time.monotonic() + least_ticks / ticks_per_second
                live.update(_screen(take, frame, board, console), refresh=True)
                time.sleep(max(0.0, due - time.monotonic()))
            time.sleep(_REST_SECONDS)


def _screen(take: Episode, frame: Frame, board: Board, console: Console) -> RenderableType:
    rows, columns = max(console.height - 2, 2), max(console.width - _PANEL_WIDTH, 2)
    # Two cells to a character fit the whole arena on 24 lines, but only colour tells them apart.
    in_blocks = console.color_system in ("256", "truecolor") and console.encoding.startswith("utf")
    in_blocks = in_blocks and not console.no_color
    if in_blocks:
        zoom = max(1, min(2 * rows // board.shape[0], columns // board.shape[1], 3))
        arena = _blocks(around_the_mouse(board, frame, 2 * rows, columns).repeat(zoom, 0).repeat(zoom, 1))
    else:
        arena = Text("\n".join(_letters(around_the_mouse(board, frame, rows, columns // 2))))
    side_by_side = Table.grid(padding=(0, 2))
    side_by_side.add_row(arena, _panel(frame, in_blocks))
    return Group(Text(headline(take, frame), "bold", no_wrap=True), side_by_side)


def _letters(board: Board) -> list[str]:
    return [" ".join(_LETTERS[tile] for tile in row) for row in board.tolist()]


def _blocks(board: Board) -> Text:
    text, rows = Text(no_wrap=True), board.tolist()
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
        text.append(*(("\n █ ", _COLOURS[tile]) if in_blocks else (f"\n {_LETTERS[tile]} ", "")))
        text.append(f" {name}")
    return text
