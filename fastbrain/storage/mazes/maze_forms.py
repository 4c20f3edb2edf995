"""The forms that a maze is written in, and how to tell them apart. docs/mazes.md lists them."""

import re
from collections.abc import Callable
from itertools import dropwhile
from typing import NamedTuple

import numpy as np

from fastbrain.storage.mazes import maze_layouts
from fastbrain.storage.mazes.maze_layouts import Line, MazeFileError, Sheet
from fastbrain.worlds.smell_maps import Walls

_LETTERS = ("MC", "SE", "SG", "SF", "AB")
_SIZE = r"[(\[]?([1-9]\d{0,2})(?:[\s,;xX×]+([1-9]\d{0,2}))?[\s)\],;]*"  # "9", "5 x 9" or "(5, 9)"
_COORDINATES = r'"?\(\d+, *\d+\).*|\d+[\s,;]+\d+[\s,;]*'  # "3 4", or a line that starts with "(3, 4)"
_NO_WORDS = r'[-=`]{3,}|[,;"]*'  # An underline, or an empty row of a table.
# A line with a word in it is still a row if it has cells too, as in "##start", "end##" or "0, 1".
_CELLS = r'[#█%.]{2}[^\W\d]|[^\W\d][#█%]{2}|\b[01]"?[\s,;]+"?[01]\b'
# The lines "height 5" and "width 9", in either order, and then "map".
_MAP_HEADER = r"(?im)^(?: *(?:height +(?P<height>\d{1,9})|width +(?P<width>\d{1,9}))\s*\n){2} *map\s*$"


class Form(NamedTuple):
    name: str
    walls: str
    floor: str | None  # If None, every other character is floor.
    marks: tuple[str, ...]  # Pairs of a start and a goal, in upper or lower case. A file may use only one.
    layout: Callable[[list[Line]], Sheet]  # Cuts lines into cells, if no comma or the like separates them.


GRID = Form("a grid of characters", "#█", ". ", _LETTERS, maze_layouts.characters)
GRID_OF_X = Form("a grid of X", "Xx", "Oo. ", _LETTERS, maze_layouts.characters)
DIGITS = Form("a grid of 0 and 1", "1", "0", (*_LETTERS, "23"), maze_layouts.fields)
POSTS = Form("posts and walls", "o+-|", " ", _LETTERS, maze_layouts.posts)
PAC_MAN = Form("a Pac-Man layout", "%", None, ("P.",), maze_layouts.characters)
MOVING_AI = Form("a MovingAI map", "@OTW", ".GS", (), maze_layouts.packed)


def recognised(lines: list[Line]) -> tuple[Form, Sheet]:
    """A file's form and cells, from its lines that are not empty."""
    if not (filled := [line.text.strip() for line in lines if line.text.strip()]):
        raise MazeFileError("not a maze file: it is empty")
    text = "\n".join(line.text for line in lines)
    if header := re.search(_MAP_HEADER, text):
        sheet = MOVING_AI.layout(lines[text.count("\n", 0, header.end()) + 1 :])
        return MOVING_AI, _of_size(sheet, header["height"], header["width"])

    _refuse_coordinates(lines)
    a_row = filled[len(filled) // 2]
    for _ in ("top", "bottom"):  # Each pass drops the captions at the start, and reverses the lines.
        lines = list(dropwhile(lambda line: _is_caption(line.text.strip(), a_row), lines))[::-1]
    if not lines:
        raise MazeFileError(f"not a maze file; {maze_layouts.SEE_THE_LIST}")
    form = _form_of("\n".join(line.text for line in lines))
    layout = maze_layouts.fields if maze_layouts.separator_of(lines) else form.layout
    return form, layout(lines)


def _form_of(text: str) -> Form:
    """The form that these rows are written in."""
    if re.match(r"\s*[o+][^\n-]*-+[o+]", text):  # It starts like "o---o".
        return POSTS
    if "%" in text:
        if _has_symbols_of_a_grid(text):
            raise MazeFileError(f"it could be {PAC_MAN.name} or {GRID.name}; keep to the characters of one")
        return PAC_MAN
    if any(wall in text for wall in GRID.walls):
        return GRID
    first_row = text.partition("\n")[0]
    if "0" in first_row or "1" in first_row:
        return DIGITS
    return GRID_OF_X if any(wall in text for wall in GRID_OF_X.walls) else GRID


def _has_symbols_of_a_grid(text: str) -> bool:
    """Whether rows with Pac-Man's walls also have a grid's walls, or a grid's start in place of P.

    In "%M..C%", say, the dots would be goals in a Pac-Man layout, but floor in a grid.
    """
    has_walls = any(wall in text for wall in GRID.walls)
    has_start = any(pair[0] in text for pair in GRID.marks)
    return has_walls or (has_start and "P" not in text)


def _refuse_coordinates(lines: list[Line]) -> None:
    """Refuse lines such as "3 4" beside a grid: they may give a start or a goal, which would be ignored.

    A single such line is taken for the size. With no wider row, they are the rows of a maze two cells wide.
    """
    pairs = [line for line in lines if re.fullmatch(_COORDINATES, line.text.strip())]
    has_wider_rows = any(re.search(r"(\d\W+){2}\d|[#█%]{2}|[01]{3}", line.text) for line in lines)
    if len(pairs) > 1 and has_wider_rows:
        cause = "cells given by their coordinates are not read; draw a grid, with S and E in it"
        raise MazeFileError(cause, pairs[1].number)


def _of_size(sheet: Sheet, height: str | None, width: str | None) -> Sheet:
    found = len(sheet.rows), len(sheet.rows[0])
    if found != (int(height or 0), int(width or 0)):
        raise MazeFileError(f"its header says {height} x {width} cells, but it has {found[0]} x {found[1]}")
    return sheet


def _is_caption(text: str, a_row: str) -> bool:
    """Whether a line is a title, a note or the maze's size. `a_row` is a line from the middle of the maze.

    A row with a typing mistake in it must not count, or it would be skipped where it should be refused.
    """
    if size := re.fullmatch(_SIZE, text):
        width = len(re.findall(r"\w", a_row))
        could_be_a_row = re.fullmatch(r"[0-3\W]+", text) and re.search("[01]", a_row)
        return not could_be_a_row or (width > 1 and str(width) in size.groups())
    if len(text) == len(a_row) and text[0] == text[-1] == a_row[0] and text[0] in "#█%1|X":
        return False  # It is as long as a row, and has a wall at each end.
    if re.fullmatch(r"[xo. mcsegfab]+", text.lower()) and "x" in a_row.lower():
        return False  # It has only the letters of a grid of X.
    has_word = any(len(set(word)) > 2 for word in re.findall(r"[^\W\d_]{3,}", text.lower()))
    return not re.search(_CELLS, text) if has_word else bool(re.fullmatch(_NO_WORDS, text))


def gaps(walls: Walls) -> list[int]:
    """The middle cell of each stretch of floor in the border."""
    if min(walls.shape) < 2:
        return []
    cells = np.arange(walls.size).reshape(walls.shape)
    border = np.concatenate([np.rot90(cells, turns)[0, :-1] for turns in range(4)])
    border = np.roll(border, -walls.flat[border].argmax())  # From a wall, so that no gap is cut in two.
    stretches = np.split(border, np.flatnonzero(np.diff(walls.flat[border])) + 1)
    return [int(gap[len(gap) // 2]) for gap in stretches[1::2]]


def is_inside_out(walls: Walls) -> bool:
    """Whether wall and floor look swapped: floor runs all round, and nearly half or more inside is wall."""
    inner = walls[1:-1, 1:-1]
    has_open_corners = not walls[np.ix_([0, -1], [0, -1])].any()
    is_ringed = has_open_corners and walls.sum() - inner.sum() <= 2
    return bool(is_ringed and inner.size > 2 and inner.mean() > 0.45)
