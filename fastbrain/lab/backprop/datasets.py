"""From a user's tables to samples: which columns are labels, which hold classes, and which rows are whole."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from fastbrain.base.errors import FastbrainError
from fastbrain.base.text import quoted
from fastbrain.base.words import counted, printable
from fastbrain.lab.arguments import ArgumentError
from fastbrain.lab.backprop.samples import GATES, Samples
from fastbrain.lab.backprop.tables import MISSING, MISSING_NUMBER, Notice, Table, read_table
from fastbrain.lab.backprop.terms import Amount, Classes, Coding, Terms, Value, encoded, listed
from fastbrain.lab.cells import Numerals, looks_numeric
from fastbrain.lab.limits import MAX_ACTIVITIES, MAX_CLASSES, MAX_COLUMNS

_MOST_NUMBERED_CLASSES = 20
_REACH = 0.8  # Amounts are scaled to where tanh is not yet flat.
_ROW_NUMBERS = re.compile(r"|#|id|index|row ?names|unnamed: 0", re.IGNORECASE)


class Dataset(NamedTuple):
    samples: Samples
    terms: Terms


class _Column(NamedTuple):
    table: Table
    place: int

    @property
    def name(self) -> str:
        name = (self.table.names and self.table.names[self.place]) or str(self.place + 1)
        return f"column {name}" if name.isdigit() else name

    def cells(self) -> list[str]:
        return [row[self.place] for row in self.table.rows]

    def numbers_the_rows(self) -> bool:
        is_so_named = self.table.names and _ROW_NUMBERS.fullmatch(self.table.names[self.place])
        return (
            bool(is_so_named) and len(self.table.names) > 1 and len(set(self.cells())) == len(self.table.rows)
        )

    def values(self, numerals: Numerals) -> list[Value | None]:
        """Numbers if half or more look like them, else words. None is a missing value."""
        cells = self.cells()
        present = [cell for cell in cells if cell not in MISSING_NUMBER]
        if not present or 2 * sum(map(looks_numeric, present)) < len(present):
            return [None if cell in MISSING else cell for cell in cells]
        values: list[Value | None] = []
        try:
            for cell in cells:
                values.append(None if cell in MISSING_NUMBER else numerals.read(cell))
        except FastbrainError as error:
            raise FastbrainError(
                f"{self.table.path}, line {self.table.lines[len(values)]}: {error}"
            ) from None
        return values


def from_gate(name: str) -> Dataset:
    return Dataset(GATES[name], Terms.plain(*(rows.shape[1] for rows in GATES[name])))


def from_one_table(
    path: Path, label: Sequence[str], ignore: Sequence[str], labels_are: str | None, notice: Notice
) -> Dataset:
    (table,) = _with_headers([read_table(path, notice, may_be_one_column=False)], notice)
    labels = [_named(table, name) for name in label] or _columns(table, ignore)[-1:]
    inputs = [
        column for column in _columns(table, ignore) if column.place not in [each.place for each in labels]
    ]
    return _dataset(inputs, labels, labels_are, notice)


def from_two_tables(
    paths: tuple[Path, Path], ignore: Sequence[str], labels_are: str | None, notice: Notice
) -> Dataset:
    inputs, labels = _with_headers([read_table(path, notice) for path in paths], notice)
    if len(inputs.rows) != len(labels.rows):
        counts = " and ".join(f"{len(table.rows):,} in {table.path}" for table in (inputs, labels))
        raise FastbrainError(f"unequal row counts: {counts}")
    answers = [column for column in _columns(labels, ()) if not column.numbers_the_rows()]
    return _dataset(_columns(inputs, ignore), answers, labels_are, notice)


def _with_headers(tables: list[Table], notice: Notice) -> list[Table]:
    """Settle whether a first row that could be a header is one."""
    fewest = min(len(table.rows) for table in tables)
    longer = [table for table in tables if len(table.rows) > fewest]
    doubted = longer or tables
    if not all(table.may_start_with_header() and len(table.rows) <= fewest + 1 for table in doubted):
        return tables
    numbered = next((table for table in doubted if table.starts_numbered()), None)
    if numbered and longer and not any(table.names for table in tables):
        return tables  # Half of all labels start with a 0, so this may well be a row too many.
    if numbered:
        where = f"{numbered.path}, line {numbered.lines[0]}"
        if not longer and _first_row_completes(tables):
            notice(f"{where} is read as a row. If it is pandas' numbered header, name the columns instead")
            return tables
        notice(f"{where} is read as pandas' numbered header. If it is a row, put a header above it")
    return [table.with_first_row_as_header() if table in doubted else table for table in tables]


def _first_row_completes(tables: list[Table]) -> bool:
    """As in a truth table: its values are usual ones, but no other row has its inputs."""
    first, *others = (row if len(tables) > 1 else row[:-1] for row in tables[0].rows)
    return first not in others and all(all(table.recurrences()) for table in tables)


def _columns(table: Table, ignore: Sequence[str]) -> list[_Column]:
    ignored = {_named(table, name).place for name in ignore}
    return [_Column(table, place) for place in range(len(table.rows[0])) if place not in ignored]


def _named(table: Table, name: str) -> _Column:
    """By its heading, in any case, or else by its number from 1."""
    numbers = [str(place + 1) for place in range(len(table.rows[0]))]
    lowered = [each.casefold() for each in table.names]
    for wanted, names in ((name, table.names), (name.casefold(), lowered), (name, numbers)):
        if names.count(wanted) == 1:
            return _Column(table, names.index(wanted))
    choices = f"one of {listed(table.names)}, or " * bool(table.names) + f"a number from 1 to {len(numbers)}"
    raise FastbrainError(f"{table.path}: {quoted(name)} names no single column; give {choices}")


def _dataset(inputs: list[_Column], labels: list[_Column], labels_are: str | None, notice: Notice) -> Dataset:
    if inputs and inputs[0].numbers_the_rows():
        notice(f"{inputs.pop(0).table.path}: left out the first column, which only tells the rows apart")
    if not inputs or not labels:
        raise ArgumentError(
            "there must be a column of inputs and one of labels, between commas, semicolons, tabs or spaces"
        )
    columns, left_out = _whole_rows(inputs + labels, notice)
    questions, answers = columns[: len(inputs)], columns[len(inputs) :]
    terms = Terms(
        tuple(_input_coding(*pair) for pair in zip(inputs, questions, strict=True)),
        tuple(_label_coding(*pair, labels_are) for pair in zip(labels, answers, strict=True)),
        left_out,
    )
    units = sum(coding.units for coding in terms.inputs + terms.labels)
    if units > (most := min(2 * MAX_COLUMNS, MAX_ACTIVITIES // len(columns[0]))):
        problem = f"it needs {units:,} columns, with one for each class; the limit at its length is {most:,}"
        raise FastbrainError(f"{inputs[0].table.path}: {problem}")
    for coding in terms.inputs + terms.labels:
        if isinstance(coding, Classes) and (twins := coding.lookalikes()):
            notice(f"In {printable(coding.name)}, these are taken for different classes: {listed(twins)}")
    if terms != Terms.plain(len(inputs), len(labels)):
        notice(_summary(terms, len(columns[0])))
    return Dataset(Samples(encoded(terms.inputs, questions), encoded(terms.labels, answers)), terms)


def _whole_rows(columns: list[_Column], notice: Notice) -> tuple[list[list[Value]], int]:
    """Each column's values in the rows that miss none, and how many rows do."""
    tables = {column.table.path: column.table for column in columns}
    numerals = {path: Numerals(cell for row in table.rows for cell in row) for path, table in tables.items()}
    rows = list(zip(*(column.values(numerals[column.table.path]) for column in columns), strict=True))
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
    is_in_reach = lowest >= -1 and highest <= 1
    are_few = 2 < len(numbers) <= min(_MOST_NUMBERED_CLASSES, len(values) / 2) and not any(
        n % 1 for n in numbers
    )
    if not labels_are and (are_few or (len(numbers) == 2 and not is_in_reach)):
        return _classes(column, values)
    if is_in_reach:
        return Amount(column.name)
    return Amount(column.name, (lowest + highest) / 2, (highest - lowest) / 2 / _REACH or 1)


def _classes(column: _Column, values: list[Value]) -> Classes:
    if len(classes := sorted(set(values))) > MAX_CLASSES:
        problem = f"{quoted(column.name)} has {len(classes):,} classes; the limit is {MAX_CLASSES}"
        raise FastbrainError(f"{column.table.path}: {problem}")
    return Classes(
        column.name,
        tuple(int(each) if isinstance(each, float) and each.is_integer() else each for each in classes),
    )


def _summary(terms: Terms, rows: int) -> str:
    """So that the user sees how the table was understood."""

    def described(coding: Coding) -> str:
        return (
            f"{coding.name} (classes {listed(coding.classes, 6)})"
            if isinstance(coding, Classes)
            else coding.name
        )

    labels, inputs = (listed([*map(described, codings)]) for codings in (terms.labels, terms.inputs))
    names = "" if terms.inputs == Terms.plain(len(terms.inputs), 0).inputs else f": {inputs}"
    return f"Learning {labels} from {counted(rows, 'row')} of {counted(len(terms.inputs), 'input')}{names}"
