"""Rows of numbers, as people type them and spreadsheets save them."""

import csv
import re
from pathlib import Path
from typing import NamedTuple

import numpy as np

from fastbrain.errors import FastbrainError
from fastbrain.lab.arrays import Floats
from fastbrain.lab.limits import MAX_COLUMNS, MAX_MAGNITUDE, MAX_ROWS_BYTES
from fastbrain.storage.text import quoted, read_chunks
from fastbrain.views.words import counted

_NUMBER = re.compile(r"[-+]?(\d+([.,]\d*)?|[.,]\d+)(e[-+]?\d+)?", re.IGNORECASE)
_MAYBE_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")


class Rows(NamedTuple):
    numbers: Floats
    lines: list[int]  # Where each row stands in its file.


def read_rows(path: Path) -> Rows:
    """Empty lines and # comments are skipped, and so are a title and a header above the numbers."""
    rows: dict[int, list[float]] = {}
    header: list[str] = []
    text = "".join(read_chunks(path, "table of numbers", MAX_ROWS_BYTES))
    for line_number, line in enumerate(text.split("\n"), 1):
        where = f"{path}, line {line_number}"
        cells = _cells(line, where)
        if not cells:
            continue
        if not rows and _is_heading(cells):
            header = cells
            continue
        if header and not header[0] and cells[0]:
            raise FastbrainError(
                f"{where}: the first column has no heading; if it numbers the rows, remove it"
            )
        row = rows[line_number] = _numbers(cells, where)
        first_line = next(iter(rows))
        if len(row) != len(rows[first_line]):
            raise FastbrainError(
                f"{where}: ragged rows: it has {counted(len(row), 'number')}, "
                f"but line {first_line} has {len(rows[first_line])}"
            )
    if not rows:
        raise FastbrainError(f"{path}: it has no rows of numbers")
    return Rows(np.array(list(rows.values())), list(rows))


def parse_row(line: str, where: str) -> list[float]:
    """One typed row. `where` starts any message about it."""
    return _numbers(_cells(line, where), where)


def rows_text(rows: Floats) -> str:
    return "".join(" ".join(f"{number:.15g}" for number in row) + "\n" for row in rows.tolist())


def _cells(line: str, where: str) -> list[str]:
    line = line.partition("#")[0].replace("−", "-").rstrip()
    if ";" not in line and "\t" in line.lstrip() and not re.search(r",\s", line):
        line = re.sub(
            r"\t+| +(?=[-+.\d])", ";", line.strip()
        )  # As with semicolons, a comma is then a decimal.
    separator = next((mark for mark in ";," if mark in line), " ")
    if separator == " ":
        line = " ".join(line.split())
    try:
        cells = [
            cell.strip() for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True))
        ]
    except csv.Error as error:
        raise FastbrainError(f"{where}: {error}") from None
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _is_heading(cells: list[str]) -> bool:
    """A number anywhere but at the start may be part of a name, such as "input 1"."""
    return not any(_NUMBER.fullmatch(word) for cell in cells for word in cell.split()[:1])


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
