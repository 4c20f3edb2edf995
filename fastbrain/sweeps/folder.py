"""A sweep's folder. Each run's result.json commits it; results.csv is made from those."""

import csv
import io
import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, astuple, fields
from itertools import chain
from pathlib import Path

from fastbrain.base.atomic import write_atomically
from fastbrain.base.errors import FastbrainError, reporting_os_errors
from fastbrain.base.text import read_chunks
from fastbrain.storage.folders import locked
from fastbrain.storage.maze_file import maze_text
from fastbrain.sweeps.grid import Grid, Job, Output, Row, run_name
from fastbrain.worlds.walls import DrawnMaze

FORMAT, FORMAT_VERSION = "fastbrain sweep", 1
MANIFEST, RESULTS = "sweep.json", "results.csv"


class SweepFolder:
    def __init__(self, path: Path, grid: Grid) -> None:
        self.path, self.grid = path, grid

    def require_usable(self) -> None:
        """It must be new, empty, or hold a sweep of these very settings."""
        if not (self.path / MANIFEST).exists():
            with reporting_os_errors("use", self.path):
                if self.path.exists() and any(file.name[0] != "." for file in self.path.iterdir()):
                    raise FastbrainError(
                        f"{self.path} holds something other than a sweep; choose another folder"
                    )
            return
        try:
            saved = json.loads("".join(read_chunks(self.path / MANIFEST, MANIFEST, 1_000_000)))
            if saved["format_version"] > FORMAT_VERSION:
                raise FastbrainError(
                    f"{self.path} is in a newer format than this fastbrain reads; upgrade it"
                )
            for name, value in self.grid.settings().items():
                if (theirs := saved["settings"][name]) != value:
                    raise FastbrainError(
                        f"{self.path} holds a sweep with other settings: {name} {theirs}, not {value}"
                    )
        except (ValueError, KeyError, TypeError):
            raise FastbrainError(f"{self.path / MANIFEST} is damaged") from None

    @contextmanager
    def opened(self) -> Iterator[None]:
        self.require_usable()
        with reporting_os_errors("create", self.path):
            self.path.mkdir(parents=True, exist_ok=True)
        with locked(self.path):
            self.require_usable()
            manifest = {"format": FORMAT, "format_version": FORMAT_VERSION, "settings": self.grid.settings()}
            write_atomically(self.path / MANIFEST, json.dumps(manifest, indent=2) + "\n")
            if isinstance(self.grid.arena, DrawnMaze):
                write_atomically(self.path / "maze.txt", maze_text(self.grid.arena))
            yield

    def missing(self) -> Iterator[Job]:
        """The jobs with no result, or a failed one."""
        return (job for job in self.grid.jobs() if (row := self._row_of(job.name)) is None or row.error)

    def rows(self) -> Iterator[Row]:
        return filter(None, (self._row_of(job.name) for job in self.grid.jobs()))

    def save(self, output: Output) -> None:
        row = output.row
        folder = self.path / run_name(row.rules, row.nodes, row.seed)
        for name, text in output.files.items():
            write_atomically(folder / name, text)
        write_atomically(folder / "result.json", json.dumps(asdict(row), indent=2) + "\n")
        with reporting_os_errors("write", self.path / RESULTS), (self.path / RESULTS).open("ab") as table:
            table.write(csv_line(astuple(row)).encode())

    def write_results(self, rows: Iterable[Row]) -> None:
        header = csv_line(column.name for column in fields(Row))
        write_atomically(self.path / RESULTS, chain([header], (csv_line(astuple(row)) for row in rows)))

    def _row_of(self, name: str) -> Row | None:
        try:
            return Row(**json.loads((self.path / name / "result.json").read_bytes()))
        except (FileNotFoundError, ValueError, TypeError):  # A damaged result is simply run again.
            return None


def csv_line(values: Iterable[object]) -> str:
    line = io.StringIO()
    csv.writer(line, lineterminator="\n").writerow(
        str(value).lower() if isinstance(value, bool) else value for value in values
    )
    return line.getvalue()
