"""A user's file as rows of cells: what divides its columns, which lines are not rows, and its header."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise, takewhile
from pathlib import Path

from fastbrain.base.errors import FastbrainError
from fastbrain.base.limits import MAX_CELLS, MAX_COLUMNS, MAX_TABLE_BYTES
from fastbrain.base.text import quoted, read_text
from fastbrain.base.words import counted
from fastbrain.lab.arguments import ArgumentError
from fastbrain.lab.cells import (
    MISSING_NUMBER,
    NumberReader,
    are_numbers,
    looks_numeric,
    possible_values,
    separator_of,
    split,
)

Rows = dict[int, list[str]]  # By line number.

# A comment needs a space after its #, since #00ff00 and #N/A are cells.
_COMMENT = re.compile(r"\s*#+( |$)")
_COMMA_DECIMAL = re.compile(r"[-+−]?\d+(,\d+(e[-+]?\d+)?)?", re.IGNORECASE)
_DECIMAL_MARKS = {"dot": ".", "comma": ","}
_LINES_TO_JUDGE_BY = 200
_FEWEST_TO_COMPARE_WITH = 4  # Among fewer cells, any cell may stand out by chance.


@dataclass(frozen=True)
class TableOptions:
    """What the user has said about their files. Whatever is None is worked out, and reported to `notice`."""

    notice: Callable[[str], None]
    label: Sequence[str] = ()
    ignore: Sequence[str] = ()
    labels_are: str | None = None  # "classes" or "amounts".
    header: str | None = None  # "yes" or "no".
    decimal: str | None = None  # "dot" or "comma".


@dataclass(frozen=True)
class Table:
    path: Path
    names: list[str]  # Empty without a header.
    rows: list[list[str]]
    lines: list[int]  # Where each row stands in the file.
    numbers: NumberReader


def read_table(path: Path, options: TableOptions, *, may_be_one_column: bool = True) -> Table:
    """Any comments, titles or header that it skips are reported to `options.notice`."""
    lines = read_text(path, "table", MAX_TABLE_BYTES).split("\n")
    comments = [number for number, line in enumerate(lines, 1) if _COMMENT.match(line)]
    for number in comments:
        lines[number - 1] = ""
    filled = [line.strip(" ") for line in lines if line.strip(" \t,;")]
    separator = separator_of(filled[:_LINES_TO_JUDGE_BY])
    if separator == "," and _has_decimal_commas(path, filled, options, may_be_one_column):
        separator = ";"
    if separator == " " and may_be_one_column and _are_phrases(filled):
        separator = "\t"

    rows = _split_rows(path, lines, separator)
    _add_heading_for_row_numbers(rows)
    titles = _title_lines(rows)
    for number in titles:
        del rows[number]
    width = _checked_width(path, rows)
    for kind, numbers in (("comment", comments), ("title", titles)):
        if numbers:
            options.notice(f"{path}: skipped {counted(len(numbers), f'{kind} line')}, from line {numbers[0]}")
    names = _take_header(path, rows, options)

    used = [column for column in range(width) if any(cells[column] for cells in rows.values())]
    if not used:
        raise FastbrainError(f"{path}: it has no rows")
    if empty := [name for column, name in enumerate(names) if name and column not in used]:
        options.notice(f"{path}: left out {counted(len(empty), 'empty column')}, from {quoted(empty[0])}")
    body = [[cells[column] for column in used] for cells in rows.values()]
    # Spreadsheets that write 1.050 for 1050 never put commas or spaces between columns.
    likely_mark = "." if separator in ", " and len(used) > 1 else None
    given_mark = _DECIMAL_MARKS.get(options.decimal or "")
    reader = NumberReader((cell for row in body for cell in row), likely_mark, given_mark)
    return Table(path, [names[column] for column in used if names], body, list(rows), reader)


def _has_decimal_commas(path: Path, lines: list[str], options: TableOptions, may_be_one_column: bool) -> bool:
    """Whether lines such as 12,5 each hold one number, with a decimal comma, rather than two."""
    heading = list(takewhile(lambda line: not _COMMA_DECIMAL.fullmatch(line), lines))
    body = [line for line in lines[len(heading) :] if line not in MISSING_NUMBER]
    if not body or not all(map(_COMMA_DECIMAL.fullmatch, body)):
        return False
    if heading and separator_of(heading[-1:]) == ",":
        return False
    if options.decimal:
        return options.decimal == "comma"
    if any(re.search(r"^[-−]0,|,0\d", line) for line in body):  # Nobody writes a whole number as -0 or 05.
        return True
    if not may_be_one_column or all(re.fullmatch("-?[01],[01]", line) for line in body):
        return False
    if heading or not all("," in line for line in body):
        return True
    raise ArgumentError(
        f"{path}: {quoted(body[0])} may be one number or two; set `decimal` to comma for one, or dot for two"
    )


def _are_phrases(lines: list[str]) -> bool:
    """Whether lines of words are one column, as "spam" and "not spam" are."""
    rows = [line.split() for line in set(lines)]
    if any('"' in word or looks_numeric(word) for row in rows for word in row):
        return False
    return len(set(map(len, rows))) > 1 or len({tuple(row[:1]) for row in rows}) == 1


def _split_rows(path: Path, lines: list[str], separator: str) -> Rows:
    rows = {}
    count = 0
    for line, cells in split(lines, separator, str(path)):
        if any(cells) or lines[line - 1] == '""':  # A file of one column writes a missing value as "".
            rows[line] = cells
            count += len(cells) - cells.count("")
            if count > MAX_CELLS:
                raise FastbrainError(f"{path}: it has more than {MAX_CELLS:,} cells, which is the limit")
    if not count:
        raise FastbrainError(f"{path}: it has no rows")
    return rows


def _add_heading_for_row_numbers(rows: Rows) -> None:
    """R gives its row numbers no heading, so its header is a cell short. Give them an empty one."""
    top, *below = rows.values()
    are_numbered = all(cells[0] == str(row) for row, cells in enumerate(below, 1))
    if below and are_numbered and len(top) > 1 and len(below[0]) == len(top) + 1:
        top.insert(0, "")


def _title_lines(rows: Rows) -> list[int]:
    """The lines at the top that have no number, and are not as wide as the table."""
    last_half = list(rows.values())[len(rows) // 2 :]
    usual_width = Counter(map(_filled_width, reversed(last_half))).most_common(1)[0][0]
    most_cells = max(map(len, last_half))

    def is_title(line: int) -> bool:
        cells = rows[line]
        fits = usual_width <= _filled_width(cells) <= most_cells
        return not fits and any(cells) and not any(map(looks_numeric, cells))

    return list(takewhile(is_title, rows))


def _checked_width(path: Path, rows: Rows) -> int:
    widest = max(rows, key=lambda line: _filled_width(rows[line]))
    width = _filled_width(rows[widest])
    if width > MAX_COLUMNS:
        raise FastbrainError(f"{path}, line {widest}: it has {width:,} columns; the limit is {MAX_COLUMNS:,}")
    for line, cells in rows.items():
        if len(cells) < width:
            sizes = f"it has {counted(len(cells), 'cell')}, but line {widest} has {width}"
            raise FastbrainError(f"{path}, line {line}: ragged rows: {sizes}")
    return width


def _take_header(path: Path, rows: Rows, options: TableOptions) -> list[str]:
    """Remove the first row and return it, if it is a header."""
    line = next(iter(rows))
    if options.header:
        is_header: bool | None = options.header == "yes"
    else:
        is_header = starts_with_header(list(rows.values())[:_LINES_TO_JUDGE_BY])
    if is_header is None:
        raise ArgumentError(f"{path}, line {line}: this may be a header or a row; set `header` to yes or no")
    if not is_header:
        return []
    options.notice(f"{path}: line {line} is the header")
    return rows.pop(line)


def _filled_width(cells: list[str]) -> int:
    return next((width for width in range(len(cells), 0, -1) if cells[width - 1]), 0)


def starts_with_header(rows: list[list[str]]) -> bool | None:
    """Whether the first row is a header. None if it could as well be a header as a row."""
    columns = [(top, below) for top, *below in zip(*rows, strict=False) if top or any(below)]
    words = [(top, below) for top, below in columns if top not in MISSING_NUMBER and not looks_numeric(top)]
    numbers = [(top, below) for top, below in columns if possible_values(top)]
    a_word_recurs = any(top in below for top, below in words)
    if words and not a_word_recurs and not any(looks_numeric(top) for top, _ in columns):
        return True

    has_heading = any(_is_heading(top, below) for top, below in words)
    if a_word_recurs:
        return None if has_heading else False

    has_heading = has_heading or any(_is_index(top, below) for top, below in columns[:1])
    standing_out = sum(_stands_out(top, below) for top, below in numbers)
    are_counted = len(columns) > 1 and _count_up([max(possible_values(top)) for top, _ in numbers])
    has_numbered_headings = are_counted or 2 * standing_out > len(numbers)
    if has_heading and has_numbered_headings:
        return True
    if has_heading or has_numbered_headings:
        return None
    return False


def _is_heading(word: str, below: list[str]) -> bool:
    """Whether a word stands above numbers, or is the only one in its column that never repeats."""
    if are_numbers(below):
        return True
    return len(below) >= _FEWEST_TO_COMPARE_WITH and word not in below and min(Counter(below).values()) > 1


def _is_index(top: str, below: list[str]) -> bool:
    """Whether a column is like pandas' index: whole numbers that never repeat, under an empty heading."""
    return not top and all(map(str.isdigit, below)) and len(set(below)) == len(below)


def _stands_out(number: str, below: list[str]) -> bool:
    """Whether a number is far outside its column's range, or is the only whole one in it."""
    values = [max(readings) for readings in map(possible_values, below) if readings]
    if len(values) < _FEWEST_TO_COMPARE_WITH:
        return False
    if number.isdigit() and not any(value.is_integer() for value in values):
        return True
    spread = max(values) - min(values)
    return spread > 0 and not min(values) - spread <= max(possible_values(number)) <= max(values) + spread


def _count_up(numbers: list[float]) -> bool:
    """Whether they are like pandas' default headings 0, 1, 2, or rise in equal steps as years do."""
    if numbers and numbers == list(range(len(numbers))):
        return True
    steps = {after - before for before, after in pairwise(numbers)}
    return len(numbers) > 2 and len(steps) == 1 and min(steps) >= 1
