"""Maze files: from a form's cells to a maze."""

from pathlib import Path

from fastbrain.base.errors import FastbrainError, reporting_os_errors
from fastbrain.base.limits import MAX_MAZE_FILE_BYTES, MAX_MAZE_SIDE
from fastbrain.base.text import quoted, read_text
from fastbrain.storage.mazes.maze_forms import Form, recognised
from fastbrain.storage.mazes.maze_layouts import SEE_THE_LIST, MazeFileError, Sheet, lines_of
from fastbrain.worlds.drawn import CHEESE, FLOOR, MOUSE, TOO_LARGE, WALL, DrawnMaze

_PNG = b"\x89PNG\r\n\x1a\n"


def read_maze(path: Path) -> DrawnMaze:
    try:
        if _is_png(path):
            from fastbrain.storage.mazes.maze_picture import picture_rows

            return _playable(path, picture_rows(path))
        form, sheet = recognised(lines_of(read_text(path, "maze file", MAX_MAZE_FILE_BYTES)))
        return _playable(path, _rows(form, sheet), sheet)
    except MazeFileError as error:
        raise FastbrainError(f"{path}{error.place}: {error}") from None


def _is_png(path: Path) -> bool:
    with reporting_os_errors("read", path):
        if not path.is_file():  # A pipe can be read only once.
            return False
        with path.open("rb") as file:
            return file.read(len(_PNG)) == _PNG


def _rows(form: Form, sheet: Sheet) -> list[str]:
    meanings = dict.fromkeys(form.floor or "", FLOOR) | dict.fromkeys(form.walls, WALL)
    for start, goal in map(tuple, form.marks):
        meanings |= {start: MOUSE, start.lower(): MOUSE, goal: CHEESE, goal.lower(): CHEESE}
    width, readings, has_start = max(map(len, sheet.rows)), form.marks, False
    rows = []
    for row, cells in enumerate(sheet.rows):
        if row == MAX_MAZE_SIDE or len(cells) > MAX_MAZE_SIDE:
            raise sheet.misread(row, 0 if row == MAX_MAZE_SIDE else MAX_MAZE_SIDE, TOO_LARGE)
        meant = [meanings.get(cell, None if form.floor else FLOOR) for cell in cells]
        for column in (column for column, meaning in enumerate(meant) if meaning not in (WALL, FLOOR)):
            cell = cells[column]
            if meant[column] is None:
                raise sheet.misread(row, column, f"{quoted(cell)} is not part of {form.name}; {SEE_THE_LIST}")
            if not (still := tuple(pair for pair in readings if cell.upper() in pair)):
                both = readings[0], next(pair for pair in form.marks if cell.upper() in pair)
                ways = " or ".join(f"from {start} to {goal}" for start, goal in map(tuple, both))
                raise sheet.misread(row, column, f"the way could be {ways}; keep to one pair of letters")
            if meant[column] == MOUSE and has_start:
                raise sheet.misread(row, column, f"a second {cell.upper()}")
            readings, has_start = still, has_start or meant[column] == MOUSE
        rows.append("".join(filter(None, meant)).ljust(min(width, MAX_MAZE_SIDE), WALL))
    return rows


def _playable(path: Path, rows: list[str], sheet: Sheet | None = None) -> DrawnMaze:
    maze = DrawnMaze(file=path.name, rows=rows, path=path)
    try:
        _ = maze.plan
    except FastbrainError as error:
        cells = "".join(rows)
        mark = cells.find(CHEESE if CHEESE in cells else MOUSE)
        if sheet and mark >= 0:
            raise sheet.misread(*divmod(mark, len(rows[0])), str(error)) from None
        raise MazeFileError(str(error)) from None
    return maze
