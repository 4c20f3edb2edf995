"""A sweep's tables, as CSV."""

import csv
import io
from collections.abc import Collection, Iterable
from pathlib import Path

from fastbrain.base.errors import FastbrainError
from fastbrain.base.text import quoted, read_text

_MOST_BYTES = 10**9


def csv_line(values: Iterable[object]) -> str:
    line = io.StringIO()
    csv.writer(line, lineterminator="\n").writerow(map(_cell, values))
    return line.getvalue()


def _cell(value: object) -> object:
    if isinstance(value, str) and value.startswith(("=", "+", "-", "@", "\t", "\r")):
        return f"'{value}"  # Or a spreadsheet would take a file's name for a formula.
    return str(value).lower() if isinstance(value, bool) else value


def require_nothing_added(path: Path, columns: Collection[str]) -> None:
    """The table is about to be written anew, which must not drop a user's notes."""
    if not path.exists():
        return
    *lines, last = read_text(path, "table", _MOST_BYTES).splitlines(keepends=True) or [""]
    rows = csv.reader([*lines, last] if last.endswith("\n") or not lines else lines)
    header = next(rows, [])
    added = [f"a column {quoted(name)}" for name in header if name not in columns]
    for row in rows:
        nodes = dict(zip(header, row, strict=False)).get("nodes", "")
        if any(row) and (any(row[len(header) :]) or not nodes[:1].isdigit()):
            added.append(f"something on line {rows.line_num}")
            break
    if added:
        raise FastbrainError(
            f"{path} has {added[0]} that the sweep did not write, and would lose; give the file another name"
        )
