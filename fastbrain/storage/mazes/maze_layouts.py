"""The ways that lines of text are cut into cells."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from fastbrain.base.errors import FastbrainError
from fastbrain.base.limits import MAX_MAZE_SIDE
from fastbrain.worlds.drawn import TOO_LARGE

SEE_THE_LIST = "docs/mazes.md lists the forms that are known"

_WALLS, _OPEN = "#█%Xx", ". "
_WRAPPING = r'["\[\]{}]|(?<=\d)(?:\.0*)?(?:[eE]\+00)?'  # Quotes, brackets, and the tail of 1.00e+00.
_POST_OR_BAR = r"\s*(\||[o+][- ])"
_MOST_LINES = 4 * MAX_MAZE_SIDE
_LONGEST_LINE = 32 * MAX_MAZE_SIDE  # numpy writes 25 characters for a cell.


class MazeFileError(FastbrainError):
    """A fault in a maze file. `read_maze` adds the file's name to the message."""

    def __init__(self, cause: str, line: int | None = None, column: int | None = None) -> None:
        super().__init__(cause)
        self.place = (f", line {line}" if line else "") + (f", column {column}" if column else "")


class Line(NamedTuple):
    number: int
    text: str


class Sheet(NamedTuple):
    """Rows of cells as the file spells them, and where they stand in it. Beyond a row's end is wall."""

    rows: Sequence[Sequence[str]]
    lines: list[Line]
    indent: int = 0
    pitch: float = 1  # How many columns of the file each cell takes.

    def error_at(self, row: int, column: int, cause: str) -> MazeFileError:
        return MazeFileError(cause, self.lines[row].number, self.indent + int(column * self.pitch) + 1)


def lines_of(text: str) -> list[Line]:
    """The lines that are not empty. A text that is far too large for a maze is refused at once."""
    lines: list[Line] = []
    for number, line in enumerate(text.replace("\N{NO-BREAK SPACE}", " ").split("\n"), 1):
        if len(lines) > _MOST_LINES or len(line) > _LONGEST_LINE:
            raise MazeFileError(TOO_LARGE)
        if line:  # An empty line is never a row. A line of spaces may be a row of floor.
            lines.append(Line(number, line))
    return lines


def characters(lines: list[Line]) -> Sheet:
    """A character to a cell, with or without a space between. Rows may be ragged."""
    filled = _filled(lines)
    rows, margin = _dedented(filled)
    if _is_spaced(rows):
        return _spaces_as_floor(lines, margin, margin, 2)
    # Leading spaces are floor, unless every row has the same number and a wall seals them off.
    is_sealed = all(row[0] in _WALLS for row in rows)
    return _spaces_as_floor(lines, margin, margin if is_sealed else 0, 1)


def packed(lines: list[Line]) -> Sheet:
    """A character to a cell, in rows of one length."""
    rows, margin = _dedented(lines := _filled(lines))
    return _rectangular(Sheet(rows, lines, margin))


def separator_of(lines: list[Line]) -> str | None:
    """The tab, semicolon or comma that stands between the cells of most rows."""
    texts = [line.text.strip() for line in _filled(lines)]
    return next((each for each in "\t;," if 2 * sum(each in text for text in texts) > len(texts)), None)


def fields(lines: list[Line]) -> Sheet:
    """Cells between separators, as spreadsheets, numpy and pandas write them."""
    lines = _filled(lines, ' \t,;"[]{}')
    separator = separator_of(lines)
    texts = [re.sub(_WRAPPING, "", line.text).rstrip(" \t,;") for line in lines]
    if not separator and not any(" " in text.strip() for text in texts[:1]):
        return _rectangular(Sheet([text.strip() for text in texts], lines))
    rows = [[cell.strip() or cell[:1] for cell in text.split(separator)] for text in texts]
    empty_columns = min(
        (next(at for at, cell in enumerate([*row, "end"]) if cell) for row in rows), default=0
    )
    rows = [row[empty_columns:] or [""] for row in rows]

    # pandas numbers the columns, and the rows too under an empty corner.
    has_corner = len(rows) > 1 and not rows[0][0].strip() and _counts_up(rows[0][1:], 1)
    if has_corner or (len(rows) > 1 and _counts_up(rows[0], 3)):
        rows, lines = rows[1:], lines[1:]
    if _counts_up([row[0] for row in rows], 1 if has_corner else 4):
        return _rectangular(Sheet([row[1:] for row in rows], lines, 1))
    return _rectangular(Sheet(rows, lines))


def _counts_up(cells: list[str], least: int) -> bool:
    """Whether there are at least so many cells, and they read 0, 1, 2 and so on."""
    return len(cells) >= least and cells == [str(number) for number in range(len(cells))]


def posts(lines: list[Line]) -> Sheet:
    """Each post is a cell, and so is what lies between two of them. Notes may follow the last row."""
    end = max((at for at, line in enumerate(lines, 1) if re.match(_POST_OR_BAR, line.text)), default=1)
    rows, margin = _dedented(lines := _filled(lines[:end]))
    pitch = len(re.split("[o+]", rows[0])[1]) + 1
    cells = []
    for index, row in enumerate(row.ljust(len(rows[0])) for row in rows):
        if (row[0] in "o+") == bool(index % 2):
            raise MazeFileError("every other line must be a row of posts", lines[index].number)
        pairs = ((row[post], _between(row[post + 1 : post + pitch])) for post in range(0, len(row), pitch))
        cells.append([cell for pair in pairs for cell in pair if cell])
    if len(rows) % 2 == 0:
        raise MazeFileError("a row of posts must follow", lines[-1].number)
    return _rectangular(Sheet(cells, lines, margin, pitch / 2))


def _between(text: str) -> str:
    """The cell for the text between two posts. Anything unknown is returned whole, to be refused later."""
    if set(text) in ({"-"}, {" "}):
        return text[0]
    return text.strip() if text.isupper() else text


def _filled(lines: list[Line], blanks: str | None = None) -> list[Line]:
    return [line for line in lines if line.text.strip(blanks)]


def _dedented(lines: list[Line]) -> tuple[list[str], int]:
    margin = min((len(line.text) - len(line.text.lstrip()) for line in lines), default=0)
    return [line.text[margin:].rstrip() for line in lines], margin


def _rectangular(sheet: Sheet) -> Sheet:
    if not sheet.rows:
        raise MazeFileError("not a maze file: it has no cells")
    ((usual, _),) = Counter(map(len, sheet.rows)).most_common(1)
    for line, row in zip(sheet.lines, sheet.rows, strict=True):
        if len(row) != usual:
            raise MazeFileError(f"a row of {len(row)} cells, where others have {usual}", line.number)
    return sheet


def _is_spaced(rows: list[str]) -> bool:
    """Whether the cells are written with a space between them, as in "# . . #".

    Every other column must be spaces. Those could be floor too, so closing them up must also leave a maze
    with a wall all round it, or one whose floor is all dots.
    """
    if max(map(len, rows)) < 3 or any(row[1::2].strip(" ") for row in rows):
        return False
    closed_up = [row[::2] for row in rows]
    text = "\n".join(closed_up)
    if _is_framed(closed_up) or ("." in text and " " not in text):
        return True
    if re.search(f"[.]|[{_WALLS}]{{2}}", text):
        raise MazeFileError(
            "it could have a space between cells, or floor in every other column; write its floor as dots"
        )
    return False


def _is_framed(rows: list[str]) -> bool:
    """Whether a wall runs all the way round, but for a way in and a way out."""
    width = max(map(len, rows))
    top, bottom = rows[0].ljust(width), rows[-1].ljust(width)
    border = top + bottom + "".join(row[0] + row.ljust(width)[-1] for row in rows[1:-1])
    has_corners = all(corner in _WALLS for corner in top[0] + top[-1] + bottom[0] + bottom[-1])
    return min(len(rows), width) > 2 and has_corners and sum(map(border.count, _OPEN)) <= 2


def _spaces_as_floor(lines: list[Line], margin: int, indent: int, pitch: int) -> Sheet:
    """Decide which spaces at the ends of lines, and which lines of spaces, are floor.

    If the floor is all dots, no space at a line's end is floor. Otherwise those within the maze's width are.
    Spaces beyond that width make the maze wider only if every row has them, and no wall closes that side.
    """
    trimmed = [line.text.rstrip()[indent::pitch] for line in lines]
    typed = [re.split(r"[^\S ]", line.text[indent:])[0][::pitch] for line in lines]  # Up to any tab.
    rows = [row for row in trimmed if row]
    width, is_framed = max(map(len, rows)), _is_framed(rows)
    text = "".join(row[margin - indent :] for row in rows)
    has_floor_of_spaces = " " in text or "." not in text

    # A line of spaces that spans the maze is a row. A shorter one is a row only in an open maze of spaces.
    shortest = margin - indent + 1 if has_floor_of_spaces and not is_framed else width
    kept = [index for index, row in enumerate(typed) if trimmed[index] or len(row) >= shortest]
    is_sealed = is_framed or all(len(row) == width and row[-1] in _WALLS for row in rows)
    if has_floor_of_spaces and not is_sealed:
        width = max(width, min(len(spaced) for row, spaced in zip(trimmed, typed, strict=True) if row))
    ends = [min(len(row), width) if has_floor_of_spaces else 0 for row in typed]
    cells = [trimmed[index].ljust(ends[index] if trimmed[index] else width) for index in kept]
    return Sheet(cells, [lines[index] for index in kept], indent, pitch)
