"""Rows of cells as text: lined up for a reader, or as CSV for a spreadsheet."""

import csv
import io
from collections.abc import Iterable, Sequence

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def aligned(rows: Iterable[Sequence[str]], gap: int = 3, figures_right: bool = False) -> list[str]:
    """A line for each row. With `figures_right`, every column but the first is aligned on the right."""
    columns = []
    for index, cells in enumerate(zip(*rows, strict=True)):
        width = max(map(len, cells))
        pad = str.rjust if figures_right and index > 0 else str.ljust
        columns.append([pad(cell, width) for cell in cells])
    return [(" " * gap).join(row).rstrip() for row in zip(*columns, strict=True)]


def not_a_formula(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run. It does not run a sign on its own."""
    if text.startswith(_FORMULA_STARTS) and text not in ("+", "-"):
        return f"'{text}"
    return text


def csv_line(cells: Iterable[object], separator: str = ",") -> str:
    """None is written as an empty cell. Pass any text that came from a user through `not_a_formula`."""
    line = io.StringIO()
    csv.writer(line, delimiter=separator, lineterminator="\n").writerow(cells)
    return line.getvalue()
