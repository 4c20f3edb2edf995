"""Maze files, and what follows --maze."""

import os
from pathlib import Path

import numpy as np

from fastbrain.base.errors import FastbrainError
from fastbrain.base.limits import MAX_MAZE_SIDE
from fastbrain.base.text import quoted, read_chunks
from fastbrain.simulation.arena import Arena, OpenField, Position
from fastbrain.worlds.walls import DrawnMaze, GeneratedWalls

_BUILT_IN = {"open": OpenField, "walls": GeneratedWalls}
_MOST_BYTES = 4_000_000


def open_arena(maze: "str | os.PathLike[str] | Arena") -> Arena:
    """The arena for "open", "walls" or a maze file's path."""
    if isinstance(maze, Arena):
        return maze
    if maze in _BUILT_IN:
        return _BUILT_IN[str(maze)]()
    if not Path(maze).exists():
        raise FastbrainError(f"{maze}: no such maze file; the built-in mazes are 'open' and 'walls'")
    return read_maze(Path(maze), Path(maze).name)


def read_maze(path: Path, name: str) -> DrawnMaze:
    lines = [line.rstrip() for line in "".join(read_chunks(path, "maze file", _MOST_BYTES)).split("\n")]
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
    try:
        return DrawnMaze(name, walls[: len(rows), :width], markers.get("M"), markers.get("C"))
    except FastbrainError as error:
        place = markers.get("C") or markers.get("M")
        raise (refuse(*place, str(error)) if place else FastbrainError(f"{path}: {error}")) from None


def _indent(rows: list[str]) -> int:
    """Leading spaces are floor, unless every row has the same number and a wall seals them off."""
    indent = len(rows[0]) - len(rows[0].lstrip())
    return indent if all(row.startswith(rows[0][:indent] + "#") for row in rows) else 0


def maze_text(maze: DrawnMaze) -> str:
    grid = np.where(maze.walls, "#", ".")
    for letter, position in (("M", maze.mouse), ("C", maze.cheese)):
        if position:
            grid[position] = letter
    return "".join("".join(row) + "\n" for row in grid)
