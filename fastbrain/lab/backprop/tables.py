"""A user's file as rows of cells: where its header is, and what divides its columns."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import takewhile
from pathlib import Path

from fastbrain.base.errors import FastbrainError
from fastbrain.base.text import quoted, read_text
from fastbrain.base.words import counted
from fastbrain.lab.cells import looks_numeric, separator_of, split
from fastbrain.lab.limits import MAX_CELLS, MAX_COLUMNS, MAX_TABLE_BYTES

Notice = Callable[[str], None]

MISSING = frozenset(("", "?", "NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "<NA>"))
MISSING |= {"#N/A", "#DIV/0!", "#VALUE!", "#NUM!", "#REF!", "#NAME?"}
MISSING_NUMBER = MISSING | {"-", "–", "—", ".", "None", "none", "na"}  # Among words, these could be classes.

# These are not comments: a spreadsheet's #N/A, the heading # of a column of row numbers, and "room #2".
_COMMENT = re.compile(r"^\s*#(?![A-Z/0]+[!?]|N/A|[,;\t]).*|(?<=\d) +#(?!\d).*| +# [^,;\t]*$")
_COMMA_DECIMAL = re.compile(r"[-+−]?\d+(,\d+(e[-+]?\d+)?)?", re.IGNORECASE)
_LINES_TO_JUDGE_BY = 200


@dataclass(frozen=True)
class Table:
    path: Path
    names: list[str]  # Empty without a header.
    rows: list[list[str]]
    lines: list[int]  # Where each row stands in the file.

    def starts_numbered(self) -> bool:
        """Whether the first row is like pandas' default header: 0, 1, 2 and so on, then perhaps names."""
        first_row = self.rows[0]
        cells = first_row if first_row[0] else first_row[1:]  # pandas' index has an empty heading.
        numbered = len(list(takewhile(lambda pair: pair[1] == str(pair[0]), enumerate(cells))))
        return numbered > 0 and not any(map(looks_numeric, cells[numbered:]))

    def may_start_with_header(self) -> bool:
        """Whether the first row could be a header. It is not if one of its words recurs below it."""
        if self.names or len(self.rows) < 2:
            return False
        first = zip(self.rows[0], self.first_row_recurs(), strict=True)
        if any(recurs and cell and not looks_numeric(cell) for cell, recurs in first):
            return False
        return self.starts_numbered() or not any(map(looks_numeric, self.rows[0]))

    def first_row_recurs(self) -> list[bool]:
        """For each cell of the first row, whether its column has it again."""
        return [column[0] in column[1:] for column in zip(*self.rows, strict=True)]

    def with_first_row_as_header(self) -> "Table":
        return replace(self, names=self.rows[0], rows=self.rows[1:], lines=self.lines[1:])


def read_table(path: Path, notice: Notice, *, may_be_one_column: bool = True) -> Table:
    """Empty lines and columns, # comments and a title are left out."""
    text = read_text(path, "table", MAX_TABLE_BYTES)
    lines = [_COMMENT.sub("", line) if "#" in line else line for line in text.split("\n")]
    filled = [line.strip(" ") for line in lines if line.strip(" \t,;")]
    separator = separator_of(filled[:_LINES_TO_JUDGE_BY])
    if separator == "," and _has_decimal_commas(path, filled, may_be_one_column, notice):
        separator = ";"
    if separator == " " and may_be_one_column and _are_phrases(filled):
        separator = "\t"
    numbered_rows = []
    count = 0
    for line, cells in split(lines, separator, str(path)):
        if any(cells) or lines[line - 1] == '""':  # A file of one column writes a missing value as "".
            numbered_rows.append((line, cells))
            count += len(cells) - cells.count("")
            if count > MAX_CELLS:
                raise FastbrainError(f"{path}: it has more than {MAX_CELLS:,} cells, which is the limit")
    if not count:
        raise FastbrainError(f"{path}: it has no rows")
    start = _heading_line_count([cells for _, cells in numbered_rows[:_LINES_TO_JUDGE_BY]])
    return _table_of(path, [cells for _, cells in numbered_rows[:start]], dict(numbered_rows[start:]))


def _has_decimal_commas(path: Path, lines: list[str], may_be_one_column: bool, notice: Notice) -> bool:
    """Whether lines such as 12,5 are one column. Where that is only likely, say what would settle it."""
    heading = list(takewhile(lambda line: not _COMMA_DECIMAL.fullmatch(line), lines))
    body = [line for line in lines[len(heading) :] if line not in MISSING_NUMBER]
    if not body or not all(map(_COMMA_DECIMAL.fullmatch, body)):
        return False
    if heading and separator_of(heading[-1:]) == ",":
        return False
    if any(re.search(r"^[-−]0,|,0\d", line) for line in body):  # Nobody writes a whole number as -0 or 05.
        return True
    if not may_be_one_column or all(re.fullmatch("-?[01],[01]", line) for line in body):
        return False
    example = quoted(next((line for line in body if "," in line), body[0]))
    if heading or not all("," in line for line in body) or all(line.startswith("0,") for line in body):
        notice(f"{path}: {example} is read as one number. If it is two, put a header such as x,y above them")
        return True
    notice(f"{path}: {example} is read as two numbers. If it is one, put a header such as x above it")
    return False


def _are_phrases(lines: list[str]) -> bool:
    """Whether lines of words are one column, as "spam" and "not spam" are."""
    rows = [line.split() for line in set(lines)]
    if any('"' in word or looks_numeric(word) for row in rows for word in row):
        return False
    return len(set(map(len, rows))) > 1 or len({tuple(row[:1]) for row in rows}) == 1


def _heading_line_count(rows: list[list[str]]) -> int:
    """How many rows are titles or headers, above the first with the usual pattern of numbers and words."""
    kinds = [tuple(looks_numeric(cell) for cell in cells if cell not in MISSING) for cells in rows]
    first = kinds.index(Counter(reversed(kinds[len(kinds) // 2 :])).most_common(1)[0][0])
    length = 0
    margin = next((column for column, cell in enumerate(rows[first]) if cell), 0)
    for position, (cells, kind) in enumerate(zip(rows[:first], kinds, strict=False), 1):
        pairs = zip(cells, rows[first], strict=False)
        heads_numbers = any(cell not in MISSING_NUMBER and looks_numeric(below) for cell, below in pairs)
        is_title = len(kind) == 1 and not any(cells[margin + 1 :])
        if not any(kind) and (heads_numbers or is_title):
            length = position
    return length


def _table_of(path: Path, heading: list[list[str]], body: dict[int, list[str]]) -> Table:
    widths = {line: _filled_width(cells) for line, cells in body.items()}
    widest = max(widths, key=widths.__getitem__)
    if (width := widths[widest]) > MAX_COLUMNS:
        raise FastbrainError(f"{path}, line {widest}: it has {width:,} columns; the limit is {MAX_COLUMNS:,}")
    for line, cells in body.items():
        if len(cells) < width:
            sizes = f"it has {counted(len(cells), 'cell')}, but line {widest} has {width}"
            raise FastbrainError(f"{path}, line {line}: ragged rows: {sizes}")
    headers = [
        cells for cells in heading if _filled_width(cells) >= width and len(cells) - cells.count("") > 1
    ]
    names = (headers or heading[-1:] or [[]])[0]
    if len(names) == width - 1 and all(cells[0] == str(row) for row, cells in enumerate(body.values(), 1)):
        names = ["", *names]  # R gives its row numbers no heading at all.
    names = names if _filled_width(names) >= width else []
    used = [column for column in range(width) if any(cells[column] for cells in body.values())]
    if not used or (len(body) == 1 and not any(map(looks_numeric, body[widest]))):
        raise FastbrainError(f"{path}: it has no rows")
    rows = [[cells[column] for column in used] for cells in body.values()]
    return Table(path, [names[column] for column in used if names], rows, list(body))


def _filled_width(cells: list[str]) -> int:
    return next((width for width in range(len(cells), 0, -1) if cells[width - 1]), 0)
