"""history.csv: a row for each generation. A whole row commits its generation."""

import csv
from collections.abc import Callable, Iterator
from dataclasses import fields
from pathlib import Path
from typing import Any, NamedTuple, get_args

from fastbrain.base.errors import FastbrainError, reporting_os_errors
from fastbrain.evolution.lineage import Record

_COLUMNS = [column.name for column in fields(Record)]
HEADER = ",".join([*_COLUMNS, "log_bytes"]) + "\n"


class Row(NamedTuple):
    record: Record
    log_bytes: int  # The length of status.log when the generation ended.
    history_bytes: int  # The length of this file up to the row's end.


def row_text(record: Record, log_bytes: int | None = None) -> str:
    values = [*(getattr(record, column) for column in _COLUMNS), log_bytes]
    return ",".join("" if value is None else str(value) for value in values) + "\n"


def read_rows(path: Path) -> Iterator[Row]:
    """The committed rows. A last line without its line end was cut off by a crash, and is left out."""
    if not path.exists():
        return
    parsers = [_parser(column.type) for column in fields(Record)]
    with reporting_os_errors("read", path), path.open("rb") as file:
        for generation, line in enumerate(file):
            if not line.endswith(b"\n"):
                return
            try:
                *values, log_bytes = cells = next(csv.reader([line.decode("utf-8-sig")]))
                if generation == 0:
                    _require(cells == [*_COLUMNS, "log_bytes"])
                    continue
                record = Record(*(parse(value) for parse, value in zip(parsers, values, strict=True)))
                _require(record.generation == generation == record.version - 1 and int(log_bytes) >= 0)
            except (ValueError, csv.Error):
                expected = f"the row of generation {generation}" if generation else "the header"
                raise FastbrainError(f"{path}, line {generation + 1}: damaged; expected {expected}") from None
            yield Row(record, int(log_bytes), file.tell())


def _parser(annotation: Any) -> Callable[[str], Any]:
    choices = get_args(annotation)
    if type(None) in choices:
        return lambda text: int(text) if text else None
    return (lambda text: choices[choices.index(text)]) if choices else annotation


def _require(condition: bool) -> None:
    if not condition:
        raise ValueError
