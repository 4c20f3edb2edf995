"""Writing CSV that a spreadsheet shows as it was meant."""

import csv
import io
from collections.abc import Iterable

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def not_a_formula(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would take for a formula. A lone + or - is safe."""
    if text.startswith(_FORMULA_STARTS) and text not in ("+", "-"):
        return f"'{text}"
    return text


def csv_line(cells: Iterable[object], separator: str = ",") -> str:
    """None is written as an empty cell. Pass any text that came from a user through `not_a_formula`."""
    line = io.StringIO()
    csv.writer(line, delimiter=separator, lineterminator="\n").writerow(cells)
    return line.getvalue()
