"""A trained network's rows and answers as text, in the user's own terms."""

import csv
import io
from collections.abc import Sequence

from fastbrain.lab.arrays import Floats
from fastbrain.lab.backprop.terms import Amount, Coding, Value, decoded, spelled


def rows_text(codings: Sequence[Coding], activities: Floats) -> str:
    """As a file that can be learned from again."""
    text = io.StringIO()
    rows = ([_as_text(value, ".15g") for value in row] for row in decoded(codings, activities))
    csv.writer(text, delimiter=" ", lineterminator="\n").writerows(rows)
    return text.getvalue()


def rows_in_words(codings: Sequence[Coding], activities: Floats) -> list[str]:
    return [" ".join(map(_as_text, row)) for row in decoded(codings, activities)]


def outputs_in_words(codings: Sequence[Coding], activities: Floats) -> list[str]:
    """Each starts with a space or a minus sign, so that they line up."""
    rows = decoded(codings, activities)
    return [" ".join(map(_output_in_words, codings, row)) for row in rows]


def aligned(columns: Sequence[Sequence[str]], widest: int | None = None) -> list[str]:
    if widest:
        columns = [[_shortened(cell, widest) for cell in column] for column in columns]
    widths = [max(map(len, column)) for column in columns]
    return ["   ".join(map(str.ljust, cells, widths)).rstrip() for cells in zip(*columns, strict=True)]


def _output_in_words(coding: Coding, value: Value) -> str:
    if isinstance(value, str):
        return " " + _as_text(value)
    if isinstance(coding, Amount):
        return format(value, " z.3f" if coding.is_plain else " z.6g")
    return format(value, " .15g")


def _shortened(cell: str, widest: int) -> str:
    return cell if len(cell) <= widest else cell[: widest - 4].rsplit(" ", 1)[0] + " ..."


def _as_text(value: Value, style: str = "g") -> str:
    """With an apostrophe before a word that a spreadsheet would run as a formula."""
    is_formula = isinstance(value, str) and value.startswith(tuple("=+-@")) and value not in ("+", "-")
    return "'" * is_formula + spelled(value, style)
