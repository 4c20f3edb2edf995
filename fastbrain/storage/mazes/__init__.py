"""Reading a maze file: a text in one of several forms, or a picture."""

from pathlib import Path

import numpy as np

from fastbrain.base.errors import FastbrainError, reporting_os_errors
from fastbrain.base.limits import MAX_MAZE_FILE_BYTES, MAX_MAZE_SIDE
from fastbrain.base.notices import notices
from fastbrain.base.text import quoted, read_text
from fastbrain.base.words import printable
from fastbrain.storage.mazes.maze_forms import DIGITS, Form, is_inside_out, recognised
from fastbrain.storage.mazes.maze_layouts import SEE_THE_LIST, MazeFileError, Sheet, lines_of
from fastbrain.worlds.drawn import CHEESE, FLOOR, MOUSE, TOO_LARGE, WALL, DrawnMaze

_PNG = b"\x89PNG\r\n\x1a\n"


def read_maze(path: Path) -> DrawnMaze:
    """Read the maze, and tell the user how it was read."""
    try:
        if _is_png(path):
            from fastbrain.storage.mazes.maze_picture import picture_rows

            maze = _playable(path, picture_rows(path))
        else:
            form, sheet = recognised(lines_of(read_text(path, "maze file", MAX_MAZE_FILE_BYTES)))
            maze = _playable(path, _rows(form, sheet), sheet)
    except MazeFileError as error:
        raise FastbrainError(f"{path}{error.place}: {error}") from None
    notices.info(f"Read {printable(path.name)} as {maze.summary}")
    return maze


def _is_png(path: Path) -> bool:
    with reporting_os_errors("read", path):
        if not path.is_file():  # A pipe can be read only once.
            return False
        with path.open("rb") as file:
            return file.read(len(_PNG)) == _PNG


def _rows(form: Form, sheet: Sheet) -> list[str]:
    """Each symbol becomes wall, floor, mouse or cheese."""
    meanings = dict.fromkeys(form.floor or "", FLOOR) | dict.fromkeys(form.walls, WALL)
    for start, goal in map(tuple, form.marks):
        meanings |= {start: MOUSE, start.lower(): MOUSE, goal: CHEESE, goal.lower(): CHEESE}
    width = min(max(map(len, sheet.rows)), MAX_MAZE_SIDE)
    marks: dict[str, tuple[int, int]] = {}  # The row and column where each start or goal letter first stands.
    rows = []
    for row, cells in enumerate(sheet.rows):
        if row == MAX_MAZE_SIDE:
            raise sheet.error_at(row, 0, TOO_LARGE)
        if len(cells) > MAX_MAZE_SIDE:
            raise sheet.error_at(row, MAX_MAZE_SIDE, TOO_LARGE)
        for column, cell in enumerate(cells):
            if cell not in meanings and (form.floor or len(cell) != 1):
                raise sheet.error_at(
                    row, column, f"{quoted(cell)} is not part of {form.name}; {SEE_THE_LIST}"
                )
            if meanings.get(cell) == MOUSE and MOUSE in map(meanings.get, marks):
                raise sheet.error_at(row, column, f"a second start, {cell}")
            if meanings.get(cell) in (MOUSE, CHEESE):
                marks.setdefault(cell, (row, column))
        rows.append("".join(meanings.get(cell, FLOOR) for cell in cells).ljust(width, WALL))
    _require_one_pair(form, sheet, marks)
    if form is DIGITS and WALL in "".join(rows) and is_inside_out(np.array([*map(list, rows)]) != FLOOR):
        raise MazeFileError(
            "0 runs all round it, so a wall could be 1 or 0; write walls as # and floor as dots"
        )
    return rows


def _require_one_pair(form: Form, sheet: Sheet, marks: dict[str, tuple[int, int]]) -> None:
    """Refuse marks that do not all come from one pair of start and goal, such as S with both E and G."""
    possible_pairs = form.marks
    for mark, place in marks.items():
        if mark.islower() and mark.upper() in marks:
            raise sheet.error_at(
                *place, f"{mark} beside {mark.upper()} could be a goal or a slip; keep to one case"
            )
        if mark.isdigit() and not {"2", "3"} <= marks.keys():
            raise sheet.error_at(
                *place, f"a lone {mark} could be start or goal; use both 2 and 3, or S and E"
            )
        pairs_with_mark = tuple(pair for pair in possible_pairs if mark.upper() in pair)
        if not pairs_with_mark:
            both = possible_pairs[0], next(pair for pair in form.marks if mark.upper() in pair)
            ways = " or ".join(f"from {start} to {goal}" for start, goal in map(tuple, both))
            raise sheet.error_at(*place, f"the way could be {ways}; keep to one pair of letters")
        possible_pairs = pairs_with_mark


def _playable(path: Path, rows: list[str], sheet: Sheet | None = None) -> DrawnMaze:
    """The maze of these rows. If it cannot be played, the error points at its goal, or else its start."""
    maze = DrawnMaze(file=path.name, rows=rows, source=path)
    try:
        _ = maze.plan
    except FastbrainError as error:
        cells = "".join(rows)
        mark = cells.find(CHEESE if CHEESE in cells else MOUSE)
        if sheet and mark >= 0:
            raise sheet.error_at(*divmod(mark, len(rows[0])), str(error)) from None
        raise MazeFileError(str(error)) from None
    return maze
