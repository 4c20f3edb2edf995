"""A sweep's folder. Each run's result.json commits it; results.csv is made from those."""

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from itertools import chain
from pathlib import Path

from fastbrain.base.atomic import require_writable, write_atomically
from fastbrain.base.errors import FastbrainError
from fastbrain.evolution.rules import RULES, as_typed
from fastbrain.runs.manifest import MAZE
from fastbrain.storage.result_folder import SWEEP
from fastbrain.sweeps import format_1
from fastbrain.sweeps.grid import Grid
from fastbrain.sweeps.jobs import NO_RESULT, Job, Output, Row
from fastbrain.sweeps.plan import Plan, Point
from fastbrain.sweeps.summary import SUMMARY_COLUMNS
from fastbrain.sweeps.table import csv_line, require_nothing_added

RESULTS, SUMMARY, RESULT = "results.csv", "summary.csv", "result.json"


class SweepFolder:
    """It holds the runs of every grid that it has been given, and does those of this one that it lacks."""

    def __init__(self, path: Path, grid: Grid) -> None:
        """Refuses a folder that cannot take the grid, and writes nothing."""
        self.path, self.grid = path, grid
        self._read()

    @contextmanager
    def opened(self) -> Iterator[None]:
        with SWEEP.opening(self.path) if SWEEP.is_in(self.path) else SWEEP.creating(self.path):
            self._read()  # Another process may have come between.
            for point, seed, result in self._results() if self._is_format_1 else ():
                if "score" not in result and not result["error"]:
                    settings = replace(point.settings, seed=seed)
                    format_1.upgrade_run(self.path / point.run_name(seed) / RESULT, result, settings)
            write_atomically(self.path / SWEEP.header, json.dumps(self.plan.to_dict(), indent=2) + "\n")
            if (text := self.plan.points[0].settings.arena.text) and not (self.path / MAZE).exists():
                write_atomically(self.path / MAZE, text)
            yield

    def missing(self) -> Iterator[Job]:
        """Seed by seed, so that a sweep stopped halfway has something of every setting."""
        for seed in range(1, self.grid.seeds + 1):
            for point in self._wanted:
                if (result := self._result(point.run_name(seed))) is None or result["error"]:
                    world = getattr(point.settings.arena, "world", None)
                    yield Job(point.run_name(seed), point.settings.to_dict() | {"seed": seed}, world)

    def rows(self) -> Iterator[tuple[Point, Row]]:
        return ((point, self._row(point, seed, result)) for point, seed, result in self._results())

    def save(self, output: Output) -> Row:
        for name, content in output.files.items():
            write_atomically(self.path / output.name / name, content)
        write_atomically(self.path / output.name / RESULT, json.dumps(output.result, indent=2) + "\n")
        row = self._row(
            self._by_stem[output.name.rpartition("-seed")[0]], output.result["seed"], output.result
        )
        # A spreadsheet may hold the table open. The run is safe, and the table is made again at the end.
        with suppress(OSError), (self.path / RESULTS).open("ab") as table:
            table.write(self._line(row).encode())
        return row

    def write_results(self, rows: Iterable[Row]) -> None:
        require_nothing_added(self.path / RESULTS, self._columns)
        write_atomically(self.path / RESULTS, chain([csv_line(self._columns)], map(self._line, rows)))

    def _read(self) -> None:
        self.plan, self._is_format_1 = Plan(), False
        if SWEEP.is_in(self.path):
            header = SWEEP.read_header(self.path)
            self._is_format_1 = header["format_version"] == 1
            try:
                self.plan = (
                    format_1.plan_of(header, self.path) if self._is_format_1 else Plan.from_dict(header)
                )
                limit = self.plan.points[0].settings.generations
            except (LookupError, TypeError, AttributeError, FastbrainError) as error:
                raise FastbrainError(f"{self.path / SWEEP.header} is damaged: {error}") from None
            if limit != self.grid.generations:
                theirs = f"generations {limit}, not {self.grid.generations}"
                raise FastbrainError(f"{self.path} holds a sweep with other settings: {theirs}")
        else:
            SWEEP.require_room(self.path)
        self._wanted = self.plan.add(self.grid)
        self._by_stem = {point.stem: point for point in self.plan.points}
        self._columns = list(self._row(self._wanted[0], 1, NO_RESULT))
        for name in (RESULTS, SUMMARY):
            require_writable(self.path / name)
            require_nothing_added(self.path / name, self._columns + SUMMARY_COLUMNS * (name == SUMMARY))

    def _results(self) -> Iterator[tuple[Point, int, Row]]:
        for seed in range(1, max(point.seeds for point in self.plan.points) + 1):
            for point in self.plan.points:
                if seed <= point.seeds and (result := self._result(point.run_name(seed))):
                    yield point, seed, result

    def _result(self, name: str) -> Row | None:
        with suppress(FileNotFoundError, ValueError, LookupError, TypeError):  # A damaged one is run again.
            result: Row = json.loads((self.path / name / RESULT).read_bytes())
            if (
                all(result[column] >= 0 for column in ("complete", "generations", "seconds"))
                and "error" in result
            ):
                return result
        return None

    def _row(self, point: Point, seed: int, result: Row) -> Row:
        axes = self.plan.axes(point)
        figures = {name: result.get(name) for name in NO_RESULT}
        return {"nodes": 0, "rules": "", "seed": seed} | figures | axes | {"run": point.run_name(seed)}

    @staticmethod
    def _line(row: Row) -> str:
        return csv_line(as_typed(value) if name in RULES else value for name, value in row.items())
