"""Cells and numbers, as people type them and spreadsheets save them."""

import csv
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence

from fastbrain.base.errors import FastbrainError
from fastbrain.base.text import quoted
from fastbrain.lab.limits import MAX_MAGNITUDE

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
    """The first of semicolon, tab and comma that most lines have outside quotes. Else a space."""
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


class NumberReader:
    """Reads the numbers among some cells. An ambiguous 1,234 takes its decimal mark from the others."""

    def __init__(self, cells: Iterable[str]) -> None:
        self._readings = {cell: _readings(cell) for cell in set(cells)}
        self._marks = {
            mark for readings in self._readings.values() if len(readings) == 1 for mark in readings
        }

    def read(self, cell: str) -> float:
        readings = self._readings[cell]
        if len(set(readings.values())) > 1:
            marks = self._marks or {"."}.intersection(cell)
            if len(marks) != 1:
                both = " or ".join(f"{number:.15g}" for number in sorted(readings.values()))
                raise FastbrainError(
                    f"{quoted(cell)} is ambiguous; write {both}, with a dot for all decimals"
                )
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
