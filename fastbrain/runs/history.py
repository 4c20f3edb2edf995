"""history.csv: a row for each generation. A generation is *committed*, or safe, once its row is whole."""

import csv
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple, get_args

from fastbrain.base.errors import FastbrainError, reporting_os_errors
from fastbrain.base.spreadsheet import csv_line
from fastbrain.evolution.lineage import Outcome, Record, Winner
from fastbrain.evolution.rules import Rules


def _optional_int(text: str) -> int | None:
    return int(text) if text else None


def _optional_float(text: str) -> float | None:
    return float(text) if text else None


def _word_of(words: tuple[str, ...]) -> Callable[[str], str]:
    """A parser that raises ValueError for any other word."""
    return lambda text: words[words.index(text)]


_PARSERS: dict[str, Callable[[str], Any]] = {
    "generation": int,
    "version": int,
    "winner": _word_of(get_args(Winner)),
    "outcome": _word_of(get_args(Outcome)),
    "rounds": int,
    **dict.fromkeys(("score", "found", "ticks", "control_score", "control_ticks", "lead"), float),
    **dict.fromkeys(("mutations", "connections", "circuit"), int),
    **dict.fromkeys(
        ("exam_failed_at", "exam_found", "exam_mazes", "exam_starts", "log_bytes"), _optional_int
    ),
    "hidden": _optional_int,
    "motors": str,
    "tried": _optional_int,
    "digest": str,
    "tally_episodes": _optional_int,
    **dict.fromkeys(("tally_total", "tally_squares"), _optional_float),
    **dict.fromkeys(("remembered_from", "remembered", "champion"), _optional_int),
    "champion_bound": _optional_float,
}
# Only a task's race has every column, and format 1 had fewest. Missing cells are read as empty ones.
_RACE_COLUMNS = list(_PARSERS)
COLUMNS = _RACE_COLUMNS[: _RACE_COLUMNS.index("tally_episodes")]
_FORMAT_1_COLUMNS = COLUMNS[: COLUMNS.index("hidden")]


class DamagedHistoryError(FastbrainError):
    pass


class Entry(NamedTuple):
    record: Record
    log_bytes: int | None = None  # The length of status.log when the generation ended.
    digest: str | None = None  # Of the brain file that it saved.

    def text(self) -> str:
        values = vars(self.record) | {"log_bytes": self.log_bytes, "digest": self.digest}
        columns = COLUMNS if self.record.tally_episodes is None else _RACE_COLUMNS
        return csv_line(values[name] for name in columns)


def header_for(rules: Rules) -> str:
    return csv_line(_RACE_COLUMNS if rules.race else COLUMNS)


def read_entries(path: Path, known_whole: int = 0) -> Iterator[Entry]:
    """The committed rows.

    A last line with no line end was cut off by a crash, and is left out. But rows up to generation
    `known_whole` are known to have been written whole, so there it is only the line end that is missing.
    """
    if not path.exists():
        return
    with reporting_os_errors("read", path), path.open(encoding="utf-8-sig", errors="replace") as file:
        columns: list[str] = []
        generation = 0
        for number, line in enumerate(file, 1):
            is_last = not line.endswith("\n")
            if is_last and (generation >= known_whole or not columns):
                return
            try:
                if not any(cells := next(csv.reader([line]), [])):
                    continue
                if not columns:
                    if cells not in (_RACE_COLUMNS, COLUMNS, _FORMAT_1_COLUMNS):
                        raise ValueError
                    columns = cells
                    continue
                generation += 1
                entry = _entry(cells + [""] * (len(_PARSERS) - len(columns)), generation)
            except (ValueError, csv.Error):
                if is_last:
                    return
                expected = f"the row of generation {generation}" if columns else "fastbrain's header"
                cause = "damaged, or saved again by a spreadsheet"
                raise DamagedHistoryError(f"{path}, line {number}: {cause}: expected {expected}") from None
            yield entry


def ends_in_a_note(path: Path) -> bool:
    """Whether a user has added text: an unfinished last line that is no start of a header or a row."""
    content = path.read_bytes() if path.exists() else b""
    last = content.rpartition(b"\n")[2].strip(b"\0").decode(errors="replace")  # A power cut can leave zeros.
    return not (csv_line(_RACE_COLUMNS).startswith(last) or re.match(r"[0-9]+(,|$)", last))


def _entry(cells: list[str], generation: int) -> Entry:
    values = {name: _PARSERS[name](cell) for name, cell in zip(_PARSERS, cells, strict=True)}
    log_bytes = values.pop("log_bytes")
    digest = values.pop("digest") or None
    record = Record(**values)
    if not record.generation == generation == record.version - 1 or (log_bytes or 0) < 0:
        raise ValueError
    if record.champion is not None and not 1 <= record.champion <= record.version:
        raise ValueError
    if record.outcome == "complete" and not (record.exam_mazes and record.exam_found is not None):
        raise ValueError
    return Entry(record, log_bytes, digest)
