"""Replacing a sweep's files without losing what a user typed into them."""

import csv
from contextlib import suppress
from pathlib import Path

from fastbrain.base.atomic import write_atomically
from fastbrain.base.errors import reporting_os_errors
from fastbrain.base.notices import notices
from fastbrain.base.spreadsheet import csv_line
from fastbrain.base.words import first_free
from fastbrain.sweeps.jobs import BRAIN


def replace_table(path: Path, lines: list[str]) -> None:
    """Write a header and rows. The old table is kept if it has any line that the sweep cannot account for.

    A hidden twin remembers what was written, since rows go out of date when a run is redone or deleted.
    """
    twin = path.with_name(f".{path.name}")
    if old := _lines_in(path):
        ours = {*_lines_in(twin), *_lines_of(_with_columns(lines, old[0].split(",")))}
        if not ours.issuperset(old):
            keep_a_copy(path)
    write_atomically(path, lines)
    write_atomically(twin, lines)


def keep_edited_brains(folder: Path, new_files: dict[str, bytes]) -> None:
    """Before a run's files are replaced, copy any brain that would then be in none of its saved versions."""
    with reporting_os_errors("read", folder):
        old = {path.name: path.read_bytes() for path in folder.glob(f"{BRAIN}*") if path.is_file()}
    staying = (old | new_files).values()
    for name, content in old.items():
        if content not in staying:
            keep_a_copy(folder / name)


def _with_columns(lines: list[str], columns: list[str]) -> str:
    """The table as it was before it gained columns, from a new axis or a new release."""
    reader = csv.DictReader(lines)
    known = [name for name in reader.fieldnames or () if name in columns]
    return "".join([csv_line(known), *(csv_line(row[name] for name in known) for row in reader)])


def _lines_in(path: Path) -> list[str]:
    with reporting_os_errors("read", path), suppress(FileNotFoundError):
        return _lines_of(path.read_text("utf-8-sig", errors="replace"))
    return []


def _lines_of(text: str) -> list[str]:
    """Those that are not blank, with the characters that `write_atomically` would write."""
    return [line for line in text.encode(errors="replace").decode().splitlines() if line]


def keep_a_copy(path: Path) -> None:
    copy = first_free(
        path.with_name(f"kept-{path.name}"),
        lambda number: path.with_name(f"kept-{number}-{path.name}"),
        Path.exists,
    )
    with reporting_os_errors("read", path):
        write_atomically(copy, path.read_bytes())
    notices.warning(f"{path} differs from what the sweep would write, so it is kept as {copy.name}")
