"""A sweep's folder. sweep.json lists every setting that it has been asked for, by any grid.

A run is done once its result.json is written. results.csv is made from those, and can always be made again.
All its runs share one limit of generations, so that their rows can be compared.
"""

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from fastbrain.analysis.sample import measure
from fastbrain.base.atomic import write_atomically
from fastbrain.base.errors import FastbrainError, reporting_os_errors, whole_in_range
from fastbrain.base.limits import MAX_SWEEP_RUNS
from fastbrain.base.own_files import GrowingFile, first_free, is_in_the_way, set_aside, write_own
from fastbrain.base.spreadsheet import csv_line
from fastbrain.base.words import counted
from fastbrain.evolution.rules import RULE_SETS, RULES, Rules, added_since, as_typed, rule_name, rules_named
from fastbrain.evolution.settings import Settings
from fastbrain.runs import history
from fastbrain.runs.folder import HISTORY, REPORT
from fastbrain.runs.manifest import MAZE, Manifest, format_1_maze, format_1_stretch
from fastbrain.runs.writer import thinned_files
from fastbrain.storage.brains import read_brain
from fastbrain.storage.result_folder import LOCK, RUN, SWEEP
from fastbrain.sweeps.grid import Grid, distinct_labels, safe_name
from fastbrain.sweeps.jobs import BRAIN, NO_RESULT, Job, Output, Row, brain_columns
from fastbrain.sweeps.summary import Group, Summary, csv_cell
from fastbrain.worlds.table import arena_named

RESULTS = "results.csv"
SUMMARY = "summary.csv"
RESULT = "result.json"

_LONGEST_STEM = 150


class SweepFolder:
    """Each setting is known by its stem: the name of its runs' folders, without "-seedN"."""

    def __init__(self, path: Path, grid: Grid) -> None:
        """Refuses a folder that cannot take the grid, and writes nothing."""
        self.path = path
        self.grid = grid
        self._read()

    @contextmanager
    def opened(self) -> Iterator[None]:
        """Hold the folder's lock, and add the grid to its sweep.json."""
        with SWEEP.opening(self.path) if SWEEP.is_in(self.path) else SWEEP.creating(self.path):
            self._read()  # Another process may have changed it before we had the lock.
            self._require_same_play()
            if self._is_format_1:
                self._upgrade_format_1_runs()
            write_own(self.path / SWEEP.header, _json(self._header()))
            if self._first.arena.text and not (self.path / MAZE).exists():
                write_atomically(self.path / MAZE, self._first.arena.text)
            yield

    def missing(self) -> Iterator[Job]:
        """The runs still to do, seed by seed, so that a half-done sweep has some runs of every setting.

        A run that stopped at a lower limit is evolved again from the start, which takes the same course.
        It cannot be resumed, since its thinned folder may lack brains that resuming needs.
        """
        for seed in range(1, self.grid.seeds + 1):
            for stem in self._grid_stems:
                result = self._result(stem, seed)
                if result is None or result["error"] or self._stopped_short(result):
                    yield self._job(stem, seed)
        for stem, seed in self._short_outside_grid:
            yield self._job(stem, seed)

    @property
    def total(self) -> int:
        """The number of runs in the grid, plus those of earlier grids that stopped at a lower limit."""
        return len(self.grid) + len(self._short_outside_grid)

    def rows(self) -> Iterator[Row]:
        return (self._row(stem, seed, result) for stem, seed, result in self._results())

    def summary(self, rows: Iterable[Row]) -> Summary:
        groups = {stem: Group(self._axes(stem), []) for stem in self._settings}
        for row in rows:
            groups[_stem_of(row["run"])].rows.append(row)
        return Summary([group for group in groups.values() if group.rows], self._swept)

    def save(self, output: Output) -> Row:
        stem, seed, folder = _stem_of(output.name), output.result["seed"], self.path / output.name
        earlier = self._result(stem, seed)
        result = output.result
        if earlier and result["error"]:
            result = earlier | {"error": result["error"]}  # The earlier run's files stay too.
        else:
            _make_room(folder)
        for name, content in output.files.items():
            write_own(folder / name, content)
        write_own(folder / RESULT, _json(result))
        row = self._row(stem, seed, result)
        if earlier is None:  # Otherwise it has a row already, which is replaced at the end.
            # A spreadsheet may hold the table open. The run is safe, and the table is made again at the end.
            with suppress(OSError):
                self._table.append(_results_line(row))
        return row

    def write_tables(self, rows: list[Row]) -> None:
        columns = self._row(self._grid_stems[0], 1, NO_RESULT)
        self._table = GrowingFile(self.path / RESULTS, csv_line(columns) + "".join(map(_results_line, rows)))
        if rows:
            write_own(self.path / SUMMARY, "".join(self.summary(rows).csv_lines()))

    def _job(self, stem: str, seed: int) -> Job:
        settings = self._settings[stem]
        arena = settings.arena
        arena_with_code = None if arena.is_plain_data else arena
        return Job(_run_name(stem, seed), settings.to_dict() | {"seed": seed}, arena_with_code)

    def _require_same_play(self) -> None:
        """Refuse to pool new runs with those from before a change to a user's world or task."""
        stems = {stem for stem in self._grid_stems if self._settings[stem].arena.repeats_users_code}
        if not stems:
            return
        for stem, seed, _ in self._results():
            folder = self.path / _run_name(stem, seed)
            if stem in stems and RUN.is_in(folder) and (spot_check := Manifest.read(folder).spot_check):
                settings = replace(self._settings[stem], seed=seed)
                spot_check.require_same_play(
                    folder, settings, "put it back as it was, or choose another folder"
                )

    def _stopped_short(self, result: Row) -> bool:
        return not result["complete"] and 0 < result["generations"] < self.grid.generations

    def _read(self) -> None:
        """Read sweep.json, if there is one, and add the grid to it in memory."""
        # Each rule set as it was when first used here. A later release may change a set, but not this sweep.
        self._rule_sets: dict[str, Rules] = {}
        self._swept: list[str] = []  # The rules that get a column in the tables.
        self._settings: dict[str, Settings] = {}  # By stem, each with seed 0.
        self._seeds: dict[str, int] = {}  # By stem.
        self._is_format_1 = False
        if SWEEP.is_in(self.path):
            self._read_header()
        else:
            SWEEP.require_room(self.path)
        self._grid_stems = self._add(self.grid)
        self._maze_labels = distinct_labels({stem: each.arena for stem, each in self._settings.items()})
        self._extra_figures = sorted(
            {name for each in self._settings.values() for name in each.arena.extra_figures}
        )
        self._apply_limit()

    def _apply_limit(self) -> None:
        """Find the runs of earlier grids that this grid's limit carries further, or refuse the limit."""
        self._short_outside_grid: list[tuple[str, int]] = []
        grid_stems = set(self._grid_stems)
        longest = 0
        for stem, seed, result in self._results():
            longest = max(longest, result["generations"])
            if self._stopped_short(result) and (stem not in grid_stems or seed > self.grid.seeds):
                self._short_outside_grid.append((stem, seed))
                if not (arena := self._settings[stem].arena).is_playable:
                    raise FastbrainError(
                        f"{self.path} has runs {arena.place} that stopped at a lower limit; "
                        "ask for their settings too, or choose another folder"
                    )
        if longest > self.grid.generations:
            raise FastbrainError(
                f"{self.path} has a run of {counted(longest, 'generation')}, so the limit cannot be "
                f"{self.grid.generations:,}; raise it, or choose another folder"
            )

    def _read_header(self) -> None:
        header = SWEEP.read_header(self.path)
        self._is_format_1 = header["format_version"] == 1
        try:
            if self._is_format_1:
                self._load_format_1(header["settings"])
            else:
                self._load(header)
            if not self._settings:
                raise FastbrainError("it lists no settings")
        except (LookupError, TypeError, AttributeError, FastbrainError) as error:
            raise FastbrainError(f"{self.path / SWEEP.header} is damaged: {error}") from None
        for stem, settings in self._settings.items():
            self._settings[stem] = replace(settings, generations=self.grid.generations)

    def _load(self, header: dict[str, Any]) -> None:
        added = added_since(header["format_version"])
        for point in header["points"]:
            stem = safe_name(point["stem"])
            rules = added | point["settings"]["rules"]
            self._settings[stem] = Settings.from_dict(point["settings"] | {"rules": rules})
            self._seeds[stem] = whole_in_range("'seeds'", point["seeds"], 1, MAX_SWEEP_RUNS)
        for name, rules in header["rule_sets"].items():
            self._rule_sets[name] = Rules.from_dict(added | rules)
        self._swept = [rule_name(name) for name in header["swept"]]

    def _header(self) -> dict[str, Any]:
        return SWEEP.heading() | {
            "rule_sets": {name: rules.to_dict() for name, rules in self._rule_sets.items()},
            "swept": self._swept,
            "points": [
                {"stem": stem, "seeds": self._seeds[stem], "settings": settings.to_dict()}
                for stem, settings in self._settings.items()
            ],
        }

    def _add(self, grid: Grid) -> list[str]:
        """Add the grid's settings, and return their stems, including those that the folder already had."""
        for rules in map(rules_named, grid.rules):
            self._rule_sets.setdefault(rules.name, RULE_SETS.get(rules.name, rules))
        self._swept += [name for name in grid.values if name not in self._swept]
        stems = {settings: stem for stem, settings in self._settings.items()}
        taken = {stem.lower() for stem in self._settings}  # macOS and Windows ignore case.
        arenas = grid.arenas
        for saved in dict.fromkeys(settings.arena for settings in self._settings.values()):
            arenas = tuple(arena.as_measured_in(saved) for arena in arenas)
        wanted = list(dict.fromkeys(replace(grid, arenas=arenas).settings(self._rule_sets)))
        for settings in wanted:
            if settings not in stems:
                stems[settings] = self._new_stem(settings, taken)
                taken.add(stems[settings].lower())
            stem = stems[settings]
            self._settings[stem] = settings  # One that was read from sweep.json lacks the user's code.
            self._seeds[stem] = max(self._seeds.get(stem, 0), grid.seeds)
            self._swept += [name for name in self._changed(settings.rules) if name not in self._swept]
        return [stems[settings] for settings in wanted]

    def _new_stem(self, settings: Settings, taken: set[str]) -> str:
        rules = settings.rules
        parts = [rules.name, str(settings.nodes)]
        if self._settings and settings.arena != self._first.arena:
            parts.append(settings.arena.label)
        parts += [f"{name}={as_typed(getattr(rules, name))}" for name in self._changed(rules)]
        stem = safe_name("-".join(parts))[:_LONGEST_STEM]
        return first_free(stem, lambda number: f"{stem}-{number}", lambda name: name.lower() in taken)

    def _changed(self, rules: Rules) -> list[str]:
        """The rules whose values are not those of their set."""
        return [name for name in RULES if getattr(rules, name) != getattr(self._rule_sets[rules.name], name)]

    @property
    def _first(self) -> Settings:
        return next(iter(self._settings.values()))

    def _results(self) -> Iterator[tuple[str, int, Row]]:
        """The stem, seed and result of each run that is done, in the order of results.csv."""
        for seed in range(1, max(self._seeds.values()) + 1):
            for stem, seeds in self._seeds.items():
                if seed <= seeds and (result := self._result(stem, seed)):
                    yield stem, seed, result

    def _result(self, stem: str, seed: int) -> Row | None:
        """None if its result.json is missing or damaged, so that it is run again."""
        with suppress(FileNotFoundError, ValueError, LookupError, TypeError):
            result: Row = json.loads((self.path / _run_name(stem, seed) / RESULT).read_bytes())
            has_figures = all(result[column] >= 0 for column in ("complete", "generations", "seconds"))
            if has_figures and "error" in result:
                return result
        return None

    def _axes(self, stem: str) -> Row:
        """The columns that describe a setting."""
        settings = self._settings[stem]
        arena = settings.arena
        columns = {
            "nodes": settings.nodes,
            "rules": settings.rules.name,
            "maze": self._maze_labels[stem],
            "smell": arena.options().get("smell", ""),
            "numb": " ".join(arena.numb),
        }
        return columns | {name: getattr(settings.rules, name) for name in self._swept}

    def _row(self, stem: str, seed: int, result: Row) -> Row:
        axes = self._axes(stem)
        first_columns = {"nodes": axes["nodes"], "rules": axes["rules"], "seed": seed}
        figures = {name: result.get(name) for name in (*NO_RESULT, *self._extra_figures)}
        return first_columns | figures | axes | {"run": _run_name(stem, seed)}

    def _load_format_1(self, saved: dict[str, Any]) -> None:
        """Format 1 saved a single grid."""
        if saved["maze"].startswith("file-"):
            arena = arena_named("file", format_1_maze(self.path, MAZE))
        else:
            arena = arena_named(saved["maze"], {})
        rules = tuple(saved["rules"])
        self._rule_sets = {name: replace(rules_named(name), **added_since(1)) for name in rules}
        self._add(Grid(tuple(saved["nodes"]), rules, {}, (arena,), saved["seeds"], saved["generations"]))

    def _upgrade_format_1_runs(self) -> None:
        """Add the files that make each a run folder, and the columns that its result lacks."""
        for stem, seed, result in self._results():
            if "score" in result or result["error"]:
                continue
            folder = self.path / _run_name(stem, seed)
            settings = replace(self._settings[stem], seed=seed)
            if not result["complete"]:
                settings = replace(settings, generations=result["generations"])  # The limit that it had.
            brain = read_brain(folder / BRAIN)
            records = [entry.record for entry in history.read_entries(folder / HISTORY)]
            manifest = Manifest(settings, 1, stretches=(format_1_stretch(result["version"]),))
            for name, content in thinned_files(manifest, records, brain).items():
                if not (folder / name).exists():
                    write_atomically(folder / name, content)
            columns = brain_columns(brain, measure(brain, settings.arena, seed), settings.arena)
            write_atomically(folder / RESULT, _json(result | columns))  # It keeps all that it held.


def _run_name(stem: str, seed: int) -> str:
    return f"{stem}-seed{seed}"


def _stem_of(run_name: str) -> str:
    return run_name.rpartition("-seed")[0]


def _make_room(folder: Path) -> None:
    """Remove an earlier run's files and pictures. If any is not as we wrote it, set its folder aside."""
    with reporting_os_errors("write", folder):
        files = [folder / name for name in (RESULT, BRAIN, REPORT)]  # RESULT goes first: it means "done".
        files += [path for path in folder.glob("*") if RUN.owns(path.name) and path.name != LOCK]
        if folder.is_file() or any(map(is_in_the_way, files)):
            set_aside(folder)
        for path in files:
            path.unlink(missing_ok=True)
        folder.mkdir(exist_ok=True)


def _json(fields: dict[str, Any]) -> str:
    return json.dumps(fields, indent=2) + "\n"


def _results_line(row: Row) -> str:
    return csv_line(csv_cell(as_typed(value) if name in RULES else value) for name, value in row.items())
