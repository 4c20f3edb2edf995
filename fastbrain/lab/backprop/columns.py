"""How each column's values become activities of the network's units, and are decoded and printed again."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from fastbrain.base.errors import FastbrainError
from fastbrain.base.limits import MAX_CELLS, MAX_MAGNITUDE
from fastbrain.base.spreadsheet import csv_line, not_a_formula
from fastbrain.base.text import quoted
from fastbrain.base.words import aligned, printable
from fastbrain.lab.arrays import Floats
from fastbrain.lab.cells import NumberReader, tidied, typed_cells
from fastbrain.lab.saved import SavedFields

Value = str | float


@dataclass(frozen=True)
class Amount:
    name: str
    centre: float = 0
    scale: float = 1

    units = 1

    @property
    def is_plain(self) -> bool:
        return (self.centre, self.scale) == (0, 1)

    def encoded(self, values: Sequence[Value]) -> Floats:
        return (np.array(values, np.float64)[:, None] - self.centre) / self.scale

    def decoded(self, activities: Floats) -> list[Value]:
        amounts = activities[:, 0] * self.scale + self.centre
        if self.centre:  # Without rounding, a label of 0 could come back as 1e-15.
            amounts = amounts.round(12 - int(np.log10(self.scale)))
        return list(amounts.tolist())


@dataclass(frozen=True)
class Classes:
    """Each class has a unit of its own. If there are only two, a single unit tells them apart."""

    name: str
    classes: tuple[Value, ...]

    @property
    def units(self) -> int:
        return 1 if len(self.classes) == 2 else len(self.classes)

    def near_duplicates(self) -> list[Value]:
        """The classes that differ from another only in case or a full stop, as a typing mistake would."""
        bare = [str(member).casefold().rstrip(".") for member in self.classes]
        return [member for member, key in zip(self.classes, bare, strict=True) if bare.count(key) > 1]

    def encoded(self, values: Sequence[Value]) -> Floats:
        places = {member: place for place, member in enumerate(self.classes)}
        if unknown := set(values) - places.keys():
            raise FastbrainError(
                f"{self.name} must be one of {listed(self.classes)}, not {quoted(str(unknown.pop()))}"
            )
        return np.eye(len(places))[[places[value] for value in values], -self.units :]

    def decoded(self, activities: Floats) -> list[Value]:
        places = activities[:, 0] > 0.5 if len(self.classes) == 2 else activities.argmax(axis=1)
        return [self.classes[place] for place in places.tolist()]


Coding = Amount | Classes


class Codings(tuple[Coding, ...]):
    """A coding for each of several columns. Their units stand side by side, in the same order."""

    @property
    def units(self) -> int:
        return sum(coding.units for coding in self)

    def encoded(self, columns: Sequence[Sequence[Value]]) -> Floats:
        return np.hstack([coding.encoded(values) for coding, values in zip(self, columns, strict=True)])

    def by_column(self, activities: Floats) -> list[Floats]:
        return np.split(activities, np.cumsum([coding.units for coding in self])[:-1], axis=1)

    def decoded(self, activities: Floats) -> list[list[Value]]:
        """By [row, column]."""
        columns = [each.decoded(part) for each, part in zip(self, self.by_column(activities), strict=True)]
        return [list(row) for row in zip(*columns, strict=True)]

    def file_text(self, activities: Floats) -> str:
        """The text of a file of these rows, which `lab gates` can read again."""
        rows = ([_as_text(value, ".15g") for value in row] for row in self.decoded(activities))
        return "".join(csv_line(row, separator=" ") for row in rows)

    def rows_in_words(self, activities: Floats) -> list[str]:
        return [" ".join(map(_as_text, row)) for row in self.decoded(activities)]

    def outputs_in_words(self, activities: Floats) -> list[str]:
        """Each starts with a space or a minus sign, so that they line up."""
        return [" ".join(map(_output_in_words, self, row)) for row in self.decoded(activities)]


@dataclass(frozen=True)
class Columns:
    inputs: Codings
    labels: Codings
    left_out: int = 0  # Rows with a missing value.

    @classmethod
    def plain(cls, inputs: int, labels: int) -> Self:
        """For numbers that the network takes as they are."""
        codings = tuple(Amount(f"column {place + 1}") for place in range(max(inputs, labels)))
        return cls(Codings(codings[:inputs]), Codings(codings[:labels]))

    @classmethod
    def from_saved(cls, saved: SavedFields) -> Self:
        inputs, labels = (Codings(map(_saved_coding, saved.sections(key))) for key in ("inputs", "labels"))
        return cls(inputs, labels, saved.integer("left_out", 0, MAX_CELLS))

    def question(self, row: object) -> Floats:
        """The inputs for one row, typed on a line or given as a list."""
        if isinstance(row, Sequence | np.ndarray) and not isinstance(row, str):
            cells = [tidied(str(value)) for value in row]
        else:
            cells = typed_cells(str(row)) if len(self.inputs) > 1 else [tidied(str(row))]
        if len(cells) != len(self.inputs):
            names = listed([coding.name for coding in self.inputs])
            raise FastbrainError(
                f"a question needs a value for each input ({names}): {len(self.inputs)}, not {len(cells)}"
            )
        reader = NumberReader(cells)
        columns = [
            [reader.read(cell) if isinstance(coding, Amount) else cell]
            for coding, cell in zip(self.inputs, cells, strict=True)
        ]
        return self.inputs.encoded(columns)


def value_text(value: Value, style: str = "g") -> str:
    return printable(value) if isinstance(value, str) else format(value, style)


def listed(values: Sequence[Value], most: int = 12) -> str:
    text = ", ".join(value_text(value, ".15g") for value in values[:most])
    return f"{text}, ..." if len(values) > most else text


def _saved_coding(saved: SavedFields) -> Coding:
    if "classes" in saved.fields:
        return Classes(saved.text("name"), saved.distinct_values("classes"))
    any_scale = (1e-100, 2 * MAX_MAGNITUDE)
    return Amount(saved.text("name"), saved.number("centre"), saved.number("scale", any_scale))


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
