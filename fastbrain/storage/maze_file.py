"""Maze files."""

from pathlib import Path

import numpy as np

from fastbrain.base.errors import FastbrainError
from fastbrain.base.limits import MAX_MAZE_FILE_BYTES, MAX_MAZE_SIDE
from fastbrain.base.text import quoted, read_text
from fastbrain.simulation.arena import Position
from fastbrain.worlds.drawn import DrawnMaze


def read_maze(path: Path) -> DrawnMaze:
    lines = [line.rstrip() for line in read_text(path, "maze file", MAX_MAZE_FILE_BYTES).split("\n")]
    # A row with no open cell is typed as walls, so an empty line is never a row.
    rows = [(number, line) for number, line in enumerate(lines, 1) if line]
    if not rows:
        raise FastbrainError(f"{path}: not a maze file: it is empty")

    indent = _indent([line for _, line in rows])
    rows = [(number, line[indent:]) for number, line in rows]
    walls = np.ones((MAX_MAZE_SIDE, MAX_MAZE_SIDE), np.bool_)
    markers: dict[str, Position] = {}

    def refuse(row: int, column: int, cause: str) -> FastbrainError:
        return FastbrainError(f"{path}, line {rows[row][0]}, column {indent + column + 1}: {cause}")

    for row, (_, line) in enumerate(rows):
        for column, character in enumerate(line):
            if character not in "#. MmCc":
                raise refuse(row, column, f"{quoted(character)} is not one of # . M C or a space")
            if max(row, column) >= MAX_MAZE_SIDE:
                raise refuse(row, column, f"a maze has at most {MAX_MAZE_SIDE} x {MAX_MAZE_SIDE} cells")
            if character.upper() in markers:
                raise refuse(row, column, f"a second {character.upper()}")
            if character.isalpha():
                markers[character.upper()] = row, column
            walls[row, column] = character == "#"

    width = max(len(line) for _, line in rows)
    grid = np.where(walls[: len(rows), :width], "#", ".")
    for letter, position in markers.items():
        grid[position] = letter
    maze = DrawnMaze(file=path.name, rows=list(map("".join, grid)), path=path)
    try:
        _ = maze.plan
        return maze
    except FastbrainError as error:
        place = markers.get("C") or markers.get("M")
        raise (refuse(*place, str(error)) if place else FastbrainError(f"{path}: {error}")) from None


def _indent(rows: list[str]) -> int:
    """Leading spaces are floor, unless every row has the same number and a wall seals them off."""
    indent = len(rows[0]) - len(rows[0].lstrip())
    return indent if all(row.startswith(rows[0][:indent] + "#") for row in rows) else 0
