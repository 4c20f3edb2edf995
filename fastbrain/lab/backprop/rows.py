"""Rows of numbers, as people type them and spreadsheets save them."""

import csv
import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import numpy as np

from fastbrain.base.errors import FastbrainError
from fastbrain.base.text import quoted, read_chunks
from fastbrain.base.words import counted
from fastbrain.lab.arrays import Floats
from fastbrain.lab.limits import MAX_CELLS, MAX_COLUMNS, MAX_MAGNITUDE, MAX_ROWS_BYTES

_NUMBER = re.compile(r"[-+]?(\d+([.,]\d*)?|[.,]\d+)(e[-+]?\d+)?", re.IGNORECASE)
_MEANT_AS_NUMBER = re.compile(r"[-+]?([\d.,]+(e[-+]?\d+)?|nan|inf)", re.IGNORECASE)
_COMMENT = re.compile(r"(^|\s)#(?![A-Z/0]+[!?]|N/A).*")  # Not a spreadsheet's #DIV/0! or #N/A.
_MAYBE_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")


class Rows(NamedTuple):
    numbers: Floats
    lines: list[int]  # Where each row stands in its file.


def read_rows(path: Path) -> Rows:
    """Empty lines and # comments are skipped, and so are a title and a header above the numbers."""
    text = "".join(read_chunks(path, "table of numbers", MAX_ROWS_BYTES))
    lines, count = [], 0
    for number, line in enumerate(text.split("\n"), 1):
        if line and (cells := _cells(line, f"{path}, line {number}")):
            lines.append((number, cells))
            count += len(cells)
            if count > MAX_CELLS:
                raise FastbrainError(f"{path}: it has more than {MAX_CELLS:,} cells, which is the limit")
    start = _heading_lines(cells for _, cells in lines)
    if not (body := lines[start:]):
        raise FastbrainError(f"{path}: it has no rows of numbers")
    margin = min(next(column for column, cell in enumerate(cells) if cell) for _, cells in body)
    if start and not any(lines[start - 1][1][: margin + 1]):
        raise FastbrainError(f"{path}: the first column has no heading; if it numbers the rows, remove it")
    rows = [_numbers(cells[margin:], f"{path}, line {number}") for number, cells in body]
    for (number, _), row in zip(body, rows, strict=True):
        if len(row) != len(rows[0]):
            raise FastbrainError(
                f"{path}, line {number}: ragged rows: it has {counted(len(row), 'number')}, "
                f"but line {body[0][0]} has {len(rows[0])}"
            )
    return Rows(np.array(rows), [number for number, _ in body])


def parse_row(line: str, where: str) -> list[float]:
    """One typed row. `where` starts any message about it."""
    return _numbers(_cells(line, where), where)


def questions(typed: Iterable[str], width: int) -> list[list[float]]:
    rows = [parse_row(" ".join(str(text).splitlines()), "a question") for text in typed]
    for row in rows:
        if len(row) != width:
            raise FastbrainError(f"a question needs a number for each input: {width}, not {len(row)}")
    return rows


def rows_text(rows: Floats) -> str:
    return "".join(" ".join(f"{number:.15g}" for number in row) + "\n" for row in rows.tolist())


def _cells(line: str, where: str) -> list[str]:
    """Between semicolons, tabs or quotes, a comma is a decimal mark."""
    line = _COMMENT.sub("", line).replace("−", "-").rstrip()
    if ";" in line:
        separator = ";"
    elif "\t" in line.lstrip() and not re.search(r",\s|\d +[-+.\d]", line):
        separator = "\t"
    elif "," in line:
        separator = ","
    else:
        separator, line = " ", " ".join(line.split())
    try:
        cells = [
            cell.strip() for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True))
        ]
    except csv.Error as error:
        raise FastbrainError(f"{where}: {error}") from None
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _heading_lines(lines: Iterable[list[str]]) -> int:
    """They end with the last line that has no number, above the first that has nothing else."""
    count = 0
    for position, cells in enumerate(lines, 1):
        numeric = [bool(_MEANT_AS_NUMBER.fullmatch(cell.split()[0])) for cell in cells if cell]
        if all(numeric):
            break
        if not any(numeric):
            count = position
    return count


def _numbers(cells: list[str], where: str) -> list[float]:
    if len(cells) > MAX_COLUMNS:
        raise FastbrainError(f"{where}: it has {len(cells):,} columns; the limit is {MAX_COLUMNS:,}")
    return [_number(cell, where) for cell in cells]


def _number(cell: str, where: str) -> float:
    if not cell:
        raise FastbrainError(f"{where}: a number is missing: one cell is empty")
    if _MAYBE_THOUSANDS.fullmatch(cell):
        readings = " or ".join(cell.replace(",", mark) for mark in (".", ""))
        raise FastbrainError(f"{where}: {quoted(cell)} is ambiguous; write {readings}")
    if not _NUMBER.fullmatch(cell):
        mixed = all(_NUMBER.fullmatch(word) for word in cell.split())
        hint = "; use one kind of separator, and a dot for decimals" if mixed else ""
        raise FastbrainError(f"{where}: {quoted(cell)} is not a number{hint}")
    number = float(cell.replace(",", "."))
    if abs(number) > MAX_MAGNITUDE:
        raise FastbrainError(f"{where}: {quoted(cell)} is too large; the limit is {MAX_MAGNITUDE:g}")
    return number
