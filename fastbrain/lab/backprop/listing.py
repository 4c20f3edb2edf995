"""A trained network's rows and answers as text, with the user's own classes and units."""

from collections.abc import Sequence

from fastbrain.base.tables import aligned, csv_line, not_a_formula
from fastbrain.lab.arrays import Floats
from fastbrain.lab.backprop.columns import Amount, Coding, Value, decoded, value_text


def rows_text(codings: Sequence[Coding], activities: Floats) -> str:
    """The text of a file that `lab gates` can read again."""
    rows = ([_as_text(value, ".15g") for value in row] for row in decoded(codings, activities))
    return "".join(csv_line(row, separator=" ") for row in rows)


def rows_in_words(codings: Sequence[Coding], activities: Floats) -> list[str]:
    return [" ".join(map(_as_text, row)) for row in decoded(codings, activities)]


def outputs_in_words(codings: Sequence[Coding], activities: Floats) -> list[str]:
    """Each starts with a space or a minus sign, so that they line up."""
    rows = decoded(codings, activities)
    return [" ".join(map(_output_in_words, codings, row)) for row in rows]


def side_by_side(columns: Sequence[Sequence[str]], widest: int | None = None) -> list[str]:
    if widest:
        columns = [[_shortened(cell, widest) for cell in column] for column in columns]
    return aligned(zip(*columns, strict=True))


def _output_in_words(coding: Coding, value: Value) -> str:
    if isinstance(value, str):
        return " " + _as_text(value)
    if isinstance(coding, Amount):
        return format(value, " z.3f" if coding.is_plain else " z.6g")
    return format(value, " .15g")


def _shortened(cell: str, widest: int) -> str:
    return cell if len(cell) <= widest else cell[: widest - 4].rsplit(" ", 1)[0] + " ..."


def _as_text(value: Value, style: str = "g") -> str:
    text = value_text(value, style)
    return not_a_formula(text) if isinstance(value, str) else text
