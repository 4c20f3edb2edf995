"""What a network learns from and is tested on: a built-in gate, or the chosen columns of a user's tables."""

import re
from collections.abc import Callable, Sequence
from itertools import product
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from fastbrain.base.errors import FastbrainError
from fastbrain.base.limits import MAX_CLASSES, MAX_COLUMNS, MAX_ENCODED_CELLS
from fastbrain.base.text import quoted
from fastbrain.base.words import counted, printable
from fastbrain.lab.arguments import ArgumentError
from fastbrain.lab.arrays import Flags, Floats, Integers
from fastbrain.lab.backprop.columns import Amount, Classes, Coding, Codings, Columns, Value, listed
from fastbrain.lab.backprop.tables import Table, TableOptions, read_table
from fastbrain.lab.cells import MISSING, MISSING_NUMBER, AmbiguousNumberError, are_numbers

TRAINING_ROWS, TEST_ROWS = 250, 100
HELD_OUT_SHARE = 0.2
_FEWEST_TO_SPLIT = 10
_LARGEST_PARTIAL_TABLE = 32  # Up to this many rows of two values count as a truth table, even with gaps.
_MOST_NUMBERED_CLASSES = 20
_SCALED_LIMIT = 0.8  # Amounts are scaled to where tanh is not yet flat.
_ROW_NUMBERS = re.compile(r"|#|id|index|row ?names|unnamed: 0", re.IGNORECASE)


class Samples(NamedTuple):
    inputs: Floats
    labels: Floats

    def taken(self, rows: Integers | Flags) -> "Samples":
        return Samples(self.inputs[rows], self.labels[rows])

    def distinct(self) -> "Samples":
        return self.taken(np.unique(np.hstack(self), axis=0, return_index=True)[1])


class Split(NamedTuple):
    training: Samples
    test: Samples
    held_out: bool  # Whether the test's inputs were kept out of training.


def _truth_table(width: int, rule: Callable[..., tuple[int, ...]]) -> Samples:
    cases = list(product((0, 1), repeat=width))
    return Samples(np.array(cases, float), np.array([rule(*case) for case in cases], float))


GATES = {
    "xor": _truth_table(2, lambda x, y: (x ^ y,)),
    "cswap": _truth_table(3, lambda c, x, y: (c, y, x) if c else (c, x, y)),
}


def gate_split(table: Samples, rng: Generator) -> Split:
    """The cases are repeated and shuffled, not drawn at random, so that none can be missing."""
    cases = len(table.inputs)
    training, test = (table.taken(rng.permutation(rows) % cases) for rows in (TRAINING_ROWS, TEST_ROWS))
    return Split(training, test, held_out=False)


def table_split(samples: Samples, rng: Generator) -> Split:
    """Hold out a fifth of the distinct inputs, unless they are a truth table or too few to spare any."""
    distinct, case_of_row = np.unique(samples.inputs, axis=0, return_inverse=True)
    cases, width = distinct.shape
    is_table = len(np.unique(distinct)) <= 2 and (cases <= _LARGEST_PARTIAL_TABLE or cases == 2**width)
    if is_table or cases < _FEWEST_TO_SPLIT:
        return Split(samples, samples, held_out=False)
    held = np.isin(case_of_row.ravel(), rng.choice(cases, round(HELD_OUT_SHARE * cases), replace=False))
    return Split(samples.taken(~held), samples.taken(held), held_out=True)


Dataset = tuple[Samples, Columns]


class _Column(NamedTuple):
    table: Table
    place: int

    @property
    def name(self) -> str:
        heading = self.table.names[self.place] if self.table.names else ""
        name = heading or str(self.place + 1)
        return f"column {name}" if name.isdigit() else name

    def cells(self) -> list[str]:
        return [row[self.place] for row in self.table.rows]

    def is_row_numbers(self) -> bool:
        """Whether this is a column of row numbers, such as pandas and R write."""
        names = self.table.names
        if len(names) < 2 or not _ROW_NUMBERS.fullmatch(names[self.place]):
            return False
        return len(set(self.cells())) == len(self.table.rows)

    def values(self) -> list[Value | None]:
        """Numbers or words. None is a missing value."""
        cells = self.cells()
        if not are_numbers(cells):
            return [None if cell in MISSING else cell for cell in cells]
        values: list[Value | None] = []
        for line, cell in zip(self.table.lines, cells, strict=True):
            try:
                values.append(None if cell in MISSING_NUMBER else self.table.numbers.read(cell))
            except AmbiguousNumberError as error:
                remedy = "set `decimal` to dot or comma"
                raise ArgumentError(f"{self.table.path}, line {line}: {error}; {remedy}") from None
            except FastbrainError as error:
                raise FastbrainError(f"{self.table.path}, line {line}: {error}") from None
        return values


def from_gate(name: str) -> Dataset:
    return GATES[name], Columns.plain(*(rows.shape[1] for rows in GATES[name]))


def from_one_table(path: Path, options: TableOptions) -> Dataset:
    table = read_table(path, options, may_be_one_column=False)
    labels = [_named(table, name) for name in options.label] or _columns(table, options.ignore)[-1:]
    label_places = {column.place for column in labels}
    inputs = [column for column in _columns(table, options.ignore) if column.place not in label_places]
    return _dataset(inputs, labels, options)


def from_two_tables(paths: tuple[Path, Path], options: TableOptions) -> Dataset:
    inputs, labels = (read_table(path, options) for path in paths)
    if len(inputs.rows) != len(labels.rows):
        counts = " and ".join(f"{len(table.rows):,} in {table.path}" for table in (inputs, labels))
        if abs(len(inputs.rows) - len(labels.rows)) == 1:
            counts += "; if both files have a header, or neither has, set `header` to yes or no"
        raise ArgumentError(f"unequal row counts: {counts}")
    answers = [column for column in _columns(labels, ()) if not column.is_row_numbers()]
    return _dataset(_columns(inputs, options.ignore), answers, options)


def _columns(table: Table, ignore: Sequence[str]) -> list[_Column]:
    ignored = {_named(table, name).place for name in ignore}
    return [_Column(table, place) for place in range(len(table.rows[0])) if place not in ignored]


def _named(table: Table, name: str) -> _Column:
    """The column with this heading, in upper or lower case, or else with this number, counting from 1."""
    numbers = [str(place + 1) for place in range(len(table.rows[0]))]
    lowered = [each.casefold() for each in table.names]
    for wanted, names in ((name, table.names), (name.casefold(), lowered), (name, numbers)):
        if names.count(wanted) == 1:
            return _Column(table, names.index(wanted))
    choices = f"a number from 1 to {len(numbers)}"
    if table.names:
        choices = f"one of {listed(table.names)}, or {choices}"
    raise FastbrainError(f"{table.path}: {quoted(name)} names no single column; give {choices}")


def _dataset(inputs: list[_Column], labels: list[_Column], options: TableOptions) -> Dataset:
    notice = options.notice
    if inputs and inputs[0].is_row_numbers():
        row_numbers = inputs.pop(0)
        notice(f"{row_numbers.table.path}: left out the first column, which only tells the rows apart")
    if not inputs or not labels:
        raise ArgumentError(
            "there must be a column of inputs and one of labels, between commas, semicolons, tabs or spaces"
        )
    values, left_out = _complete_rows(inputs + labels, notice)
    questions, answers = values[: len(inputs)], values[len(inputs) :]
    columns = Columns(
        Codings(_input_coding(*pair) for pair in zip(inputs, questions, strict=True)),
        Codings(_label_coding(*pair, options.labels_are) for pair in zip(labels, answers, strict=True)),
        left_out,
    )
    units = columns.inputs.units + columns.labels.units
    if units > (most := min(2 * MAX_COLUMNS, MAX_ENCODED_CELLS // len(values[0]))):
        problem = f"it needs {units:,} columns, with one for each class; the limit at its length is {most:,}"
        raise FastbrainError(f"{inputs[0].table.path}: {problem}")
    for coding in columns.inputs + columns.labels:
        if isinstance(coding, Classes) and (similar := coding.near_duplicates()):
            notice(f"In {printable(coding.name)}, these are taken for different classes: {listed(similar)}")
    if columns != Columns.plain(len(inputs), len(labels)):
        notice(_summary(columns, len(values[0])))
    return Samples(columns.inputs.encoded(questions), columns.labels.encoded(answers)), columns


def _complete_rows(columns: list[_Column], notice: Callable[[str], None]) -> tuple[list[list[Value]], int]:
    """Each column's values, without the rows that have a missing value, and the count of those rows."""
    rows = list(zip(*(column.values() for column in columns), strict=True))
    if gaps := [number for number, row in enumerate(rows) if None in row]:
        column = columns[rows[gaps[0]].index(None)]
        first = f"{column.table.path}, line {column.table.lines[gaps[0]]}, {printable(column.name)}"
        if len(gaps) == len(rows):
            raise FastbrainError(f"every row has a missing value; the first is in {first}")
        notice(f"Left out {len(gaps):,} of {len(rows):,} rows for a missing value; the first is in {first}")
    return [list(values) for values in zip(*(row for row in rows if None not in row), strict=True)], len(gaps)


def _input_coding(column: _Column, values: list[Value]) -> Coding:
    if not isinstance(values[0], str):
        return Amount(column.name)
    if len(set(values)) > max(2, len(values) / 2):
        problem = f"{quoted(column.name)} holds text that seldom repeats, such as {quoted(values[0])}"
        raise ArgumentError(
            f"{column.table.path}: {problem}; leave it out with `ignore`, or name it with `label`"
        )
    return _classes(column, values)


def _label_coding(column: _Column, values: list[Value], labels_are: str | None) -> Coding:
    numbers = sorted({value for value in values if not isinstance(value, str)})
    if not numbers and labels_are == "amounts":
        raise FastbrainError(
            f"{column.table.path}: the labels in {quoted(column.name)} are words, not amounts"
        )
    if not numbers or labels_are == "classes":
        if len(set(values)) == 1:
            raise FastbrainError(f"{column.table.path}: all the labels in {quoted(column.name)} are the same")
        return _classes(column, values)
    lowest, highest = numbers[0], numbers[-1]
    is_within_one = lowest >= -1 and highest <= 1
    are_whole = all(number % 1 == 0 for number in numbers)
    are_few = are_whole and 2 < len(numbers) <= min(_MOST_NUMBERED_CLASSES, len(values) / 2)
    if not labels_are and (are_few or (len(numbers) == 2 and not is_within_one)):
        return _classes(column, values)
    if is_within_one:
        return Amount(column.name)
    scale = (highest - lowest) / 2 / _SCALED_LIMIT if highest > lowest else 1
    return Amount(column.name, (lowest + highest) / 2, scale)


def _classes(column: _Column, values: list[Value]) -> Classes:
    if len(classes := sorted(set(values))) > MAX_CLASSES:
        problem = f"{quoted(column.name)} has {len(classes):,} classes; the limit is {MAX_CLASSES}"
        remedy = "leave it out with `ignore`, or choose other labels with `label`"
        raise ArgumentError(f"{column.table.path}: {problem}; {remedy}")
    classes = [int(each) if isinstance(each, float) and each.is_integer() else each for each in classes]
    return Classes(column.name, tuple(classes))


def _summary(columns: Columns, rows: int) -> str:
    """A line that tells the user how the table was understood."""

    def described(coding: Coding) -> str:
        if isinstance(coding, Classes):
            return f"{coding.name} (classes {listed(coding.classes, 6)})"
        return coding.name

    labels, inputs = (listed([*map(described, codings)]) for codings in (columns.labels, columns.inputs))
    names = "" if columns.inputs == Columns.plain(len(columns.inputs), 0).inputs else f": {inputs}"
    return f"Learning {labels} from {counted(rows, 'row')} of {counted(len(columns.inputs), 'input')}{names}"
