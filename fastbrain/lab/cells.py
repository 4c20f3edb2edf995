"""Cells and numbers, as people type them and spreadsheets save them."""

import csv
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence

from fastbrain.base.errors import FastbrainError
from fastbrain.base.limits import MAX_MAGNITUDE
from fastbrain.base.text import quoted

MISSING = frozenset(("", "?", "NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "<NA>"))
MISSING |= {"#N/A", "#DIV/0!", "#VALUE!", "#NUM!", "#REF!", "#NAME?"}
MISSING_NUMBER = MISSING | {"-", "–", "—", ".", "None", "none", "na"}  # Among words, these could be classes.

_LOOKS_NUMERIC = re.compile(r"[-+($€£ ]*[.,]?\d[\d.,' ]*(e[-+]?\d+)?[-%$€£) ]*|[-+]?inf", re.IGNORECASE)
# By decimal mark: a number's form, and how to make it one that `float` reads.
_FORMS = {
    mark: (
        re.compile(rf"[-+]?((\d+|[1-9]\d?\d?([{other}']\d{{3}})+)([{mark}]\d*)?|[{mark}]\d+)([eE][-+]?\d+)?"),
        str.maketrans(mark, ".", other + "'"),
    )
    for mark, other in (".,", ",.")
}
_QUOTED = re.compile(r'"[^"]*"')
_THOUSANDS_SEPARATOR = re.compile(r"(?<=\d)[\u00a0\u202f\u2019](?=\d{3})")
_TO_ASCII = {code + 0xFEE0: code for code in range(0x21, 0x7F)} | {ord("−"): ord("-")}  # From full width.
_ACCOUNTING_NEGATIVE = re.compile(r"^\((.*)\)$|^(.*)-$")


def separator_of(lines: Sequence[str]) -> str:
    """The first of semicolon, tab and comma that most lines have outside quotes, or else a space."""
    bare = [_QUOTED.sub("", line) for line in lines]
    for separator in ";\t,":
        # A tab after a comma, or among spaces, only lines the numbers up.
        pads = separator == "\t" and all(re.search(r",\t|\d +[-+.\d]", line) for line in bare[-3:])
        if 2 * sum(separator in line for line in bare) > len(bare) and not pads:
            return separator
    return " "


def split(lines: Iterable[str], separator: str, where: str) -> Iterator[tuple[int, list[str]]]:
    """Each row's line number and cells. `where` starts any message."""
    if separator == " ":
        lines = (re.sub(r"[ \t]+", " ", line).strip() for line in lines)
    else:
        padding = re.compile(rf'(?<=") +(?={separator}|$)')
        lines = (padding.sub("", line) if '"' in line else line for line in lines)
    lines = (line + "\n" for line in lines)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    first = 1
    try:
        for cells in reader:
            yield first, [tidied(cell) for cell in cells]
            first = reader.line_num + 1
    except csv.Error as error:
        raise FastbrainError(f"{where}, line {first}: a quotation mark is out of place ({error})") from None


def tidied(cell: str) -> str:
    """Normalise spaces and Unicode, so that cells which look the same are equal."""
    if not cell.isascii():
        cell = _THOUSANDS_SEPARATOR.sub("'", unicodedata.normalize("NFC", cell).translate(_TO_ASCII))
    return " ".join(cell.split())


def typed_cells(line: str) -> list[str]:
    line = " ".join(line.splitlines()).strip(" \t,;")
    return [cell for _, cells in split([line], separator_of([line]), "what you typed") for cell in cells]


def looks_numeric(cell: str) -> bool:
    """Whether it was meant as a number, even if it cannot be read as one."""
    return _LOOKS_NUMERIC.fullmatch(cell) is not None


def are_numbers(cells: Iterable[str]) -> bool:
    """Whether half or more of the cells that are not missing look like numbers."""
    present = [cell for cell in cells if cell not in MISSING_NUMBER]
    return bool(present) and 2 * sum(map(looks_numeric, present)) >= len(present)


def possible_values(cell: str) -> list[float]:
    return list(_readings(cell).values())


class AmbiguousNumberError(FastbrainError):
    """A number such as 1,234, whose mark may be for decimals or for thousands."""


class NumberReader:
    """Reads the numbers among some cells.

    In 1,234 or 1.234, the mark may be for decimals or for thousands. The decimal mark is then `given_mark`,
    or else the one that the other cells use, or else `likely_mark` if the number has it. Otherwise the
    number is refused.
    """

    def __init__(
        self, cells: Iterable[str], likely_mark: str | None = ".", given_mark: str | None = None
    ) -> None:
        self._readings = {cell: _readings(cell) for cell in set(cells)}
        shown = {mark for readings in self._readings.values() if len(readings) == 1 for mark in readings}
        self._marks = {given_mark} if given_mark else shown
        self._likely_mark = likely_mark

    def read(self, cell: str) -> float:
        readings = self._readings[cell]
        if len(set(readings.values())) > 1:
            marks = self._marks or {mark for mark in cell if mark == self._likely_mark}
            if len(marks) != 1:
                both = " or ".join(f"{number:.15g}" for number in sorted(readings.values()))
                raise AmbiguousNumberError(f"{quoted(cell)} may be {both}")
            readings = {mark: readings[mark] for mark in marks}
        if not readings:
            problem = f"{quoted(cell)} is not a number"
            if looks_numeric(cell) and "inf" not in cell.lower():
                problem += "; use one kind of separator, a dot for decimals, and no units"
            raise FastbrainError(problem)
        if abs(number := next(iter(readings.values()))) > MAX_MAGNITUDE:
            raise FastbrainError(f"{quoted(cell)} is too large; the limit is {MAX_MAGNITUDE:g}")
        return number


def _readings(cell: str) -> dict[str, float]:
    """Its value under each decimal mark that it could have been written with."""
    cell = _ACCOUNTING_NEGATIVE.sub(r"-\1\2", cell.strip("$€£ "))
    return {
        mark: float(cell.translate(plain)) for mark, (form, plain) in _FORMS.items() if form.fullmatch(cell)
    }
