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
_SIZE = r"[(\[]?([1-9]\d{0,2})(?:[\s,;xX×]+([1-9]\d{0,2}))?[\s)\],;]*"
_COORDINATES = r'"?\(\d+, *\d+\).*|\d+[\s,;]+\d+[\s,;]*'
_NO_WORDS = r'[-=`]{3,}|[,;"]*'  # An underline, or an empty row of a table.
_CELLS = r'[#█%.]{2}[^\W\d]|[^\W\d][#█%]{2}|\b[01]"?[\s,;]+"?[01]\b'  # Signs that a line with words is a row.
_MOVING_AI = r"(?im)^(?: *(?:height +(?P<height>\d{1,9})|width +(?P<width>\d{1,9}))\s*\n){2} *map\s*$"


class Form(NamedTuple):
    name: str
    walls: str
    floor: str | None  # None is anything else.
    marks: tuple[str, ...]  # Each is a start and a goal, in either case. A file keeps to one pair.
    layout: Callable[[list[Line]], Sheet]  # Unless its cells stand between separators.
    sign: str = ""  # A pattern that is found in its rows, and in no later form's.
    doubt: str | None = None  # One that shows that it could as well be a grid of characters.
    header: str | None = None  # One that stands above its rows, and gives their height and width.


GRID = Form("a grid of characters", "#█", ". ", _LETTERS, maze_layouts.characters)
DIGITS = Form(
    "a grid of 0 and 1",
    "1",
    "0",
    (*_LETTERS, "23"),
    maze_layouts.fields,
    sign=r"\A(?![^#█]*[#█])[^01\n]*[01]",
)
FORMS = (
    Form("a MovingAI map", "@OTW", ".GS", (), maze_layouts.packed, header=_MOVING_AI),
    Form("posts and walls", "o+-|", " ", _LETTERS, maze_layouts.posts, sign=r"\A\s*[o+][^\n-]*-+[o+]"),
    Form(
        "a Pac-Man layout", "%", None, ("P.",), maze_layouts.characters,
        sign="%", doubt=r"[#█]|\A(?![^P]*P)[^MSA]*[MSA]",
    ),
    DIGITS,
    Form("a grid of X", "Xx", "Oo. ", _LETTERS, maze_layouts.characters, sign=r"\A[^#█Xx]*[Xx][^#█]*\Z"),
    GRID,
)  # fmt: skip


def recognised(lines: list[Line]) -> tuple[Form, Sheet]:
    """A file's form and cells, from its lines that are not empty."""
    if not (filled := [line.text.strip() for line in lines if line.text.strip()]):
        raise MazeFileError("not a maze file: it is empty")
    text = "\n".join(line.text for line in lines)
    for form in FORMS:
        if form.header and (header := re.search(form.header, text)):
            sheet = form.layout(lines[text.count("\n", 0, header.end()) + 1 :])
            return form, _of_size(sheet, header["height"], header["width"])

    _refuse_coordinates(lines)
    a_row = filled[len(filled) // 2]
    for _ in ("top", "bottom"):
        lines = list(dropwhile(lambda line: _is_caption(line.text.strip(), a_row), lines))[::-1]
    if not lines:
        raise MazeFileError(f"not a maze file; {maze_layouts.SEE_THE_LIST}")
    text = "\n".join(line.text for line in lines)
    form = next(form for form in FORMS if not form.header and re.search(form.sign, text))
    if form.doubt and re.search(form.doubt, text):
        raise MazeFileError(f"it could be {form.name} or {GRID.name}; keep to the characters of one")
    layout = maze_layouts.fields if maze_layouts.separator_of(lines) else form.layout
    return form, layout(lines)


def _refuse_coordinates(lines: list[Line]) -> None:
    """One pair of numbers is the size. More say something that would be lost, unless they are the rows."""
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
    """A size, or words. A row with a slip in it is neither, and so is refused and not skipped."""
    if size := re.fullmatch(_SIZE, text):
        width = len(re.findall(r"\w", a_row))
        could_be_a_row = re.fullmatch(r"[0-3\W]+", text) and re.search("[01]", a_row)
        return not could_be_a_row or (width > 1 and str(width) in size.groups())
    if len(text) == len(a_row) and text[0] == text[-1] == a_row[0] and text[0] in "#█%1|X":
        return False
    if re.fullmatch(r"[xo. mcsegfab]+", text.lower()) and "x" in a_row.lower():  # X and O spell no word.
        return False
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
    """Whether floor runs round as an outer wall would, with as much wall inside as a maze has floor."""
    inner = walls[1:-1, 1:-1]
    has_open_corners = not walls[np.ix_([0, -1], [0, -1])].any()
    is_ringed = has_open_corners and walls.sum() - inner.sum() <= 2
    return bool(is_ringed and inner.size > 2 and inner.mean() > 0.45)
