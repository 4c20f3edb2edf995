"""A sweep's medians, comparisons and curves. A run that did not finish counts as taking for ever."""

import math
from collections.abc import Iterable, Sequence
from pathlib import Path
from statistics import median
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastbrain.base.notices import notices
from fastbrain.base.spreadsheet import csv_line, not_a_formula
from fastbrain.base.words import aligned, amount, counted, printable, short_count
from fastbrain.evolution.rules import as_typed
from fastbrain.runs.folder import HISTORY
from fastbrain.sweeps.jobs import RETURN, Row

_TAIL = 0.025  # The chance that the true median lies beyond either end of its interval.
_TIMES = ("generations", "seconds")
_CURVE_COLUMNS = (b"found", b"score")
_POINTS = 100  # A curve has this many evenly spaced points, and as many more for a logarithmic axis.


class Estimate(NamedTuple):
    """A median with its 95% interval, which needs at least six runs."""

    median: float
    low: float | None
    high: float | None

    def in_words(self, decimals: int) -> str:
        def number(amount: float) -> str:
            return f"{amount:,.{decimals}f}" if math.isfinite(amount) else "not reached"

        if self.low is None or self.high is None or math.isinf(self.low):
            return number(self.median)
        return f"{number(self.median)} ({number(self.low)} to {number(self.high)})"


_COLUMNS = [
    *("rules", "nodes", "runs", "finished", "failed"),
    *(f"{time}_{part}" for time in _TIMES for part in Estimate._fields),
]
_PAIRED = ["paired_seeds", "sooner", *(f"ratio_{part}" for part in Estimate._fields)]


class Group(NamedTuple):
    """The runs of one setting."""

    axes: Row
    rows: list[Row]

    @property
    def finished(self) -> int:
        return sum(row["complete"] for row in self.rows)

    @property
    def failed(self) -> int:
        return sum(row["error"] is not None for row in self.rows)

    def to_finish(self, time: str) -> list[float]:
        """The "generations" or "seconds" that each run took."""
        return [row[time] if row["complete"] else math.inf for row in self.rows]

    def generations_by_seed(self) -> dict[int, float]:
        return dict(zip((row["seed"] for row in self.rows), self.to_finish("generations"), strict=True))

    def median(self, column: str) -> float | None:
        values = [row[column] for row in self.rows if row[column] is not None]
        return median(values) if values else None

    def value(self, axis: str) -> str:
        """Its value on an axis, as it would be typed."""
        value = self.axes[axis]
        if axis == "nodes":
            return short_count(value)
        return printable(value) if axis in ("rules", "maze") else as_typed(value)

    def label(self, axes: Iterable[str]) -> str:
        """For a legend, such as "growth, 25k nodes, margin=2"."""
        forms = {"rules": "{}", "maze": "{}", "nodes": "{} nodes"}
        return ", ".join(forms.get(axis, axis + "={}").format(self.value(axis) or "none") for axis in axes)


class Comparison(NamedTuple):
    """One setting against another, seed by seed. Runs with the same seed start alike, so they are paired."""

    seeds: int  # How many seeds both settings have run.
    sooner: int  # On how many of them this setting finished in fewer generations.
    ratio: Estimate | None  # Its generations divided by the other's, on the seeds where either finished.

    @classmethod
    def of(cls, group: Group, other: Group) -> "Comparison":
        ours, theirs = group.generations_by_seed(), other.generations_by_seed()
        pairs = [(ours[seed], theirs[seed]) for seed in ours if seed in theirs]
        ratios = [mine / others for mine, others in pairs if math.isfinite(min(mine, others))]
        sooner = sum(mine < others for mine, others in pairs)
        return cls(len(pairs), sooner, estimate(ratios) if ratios else None)


class Summary:
    def __init__(self, groups: list[Group], swept: list[str]) -> None:
        """`swept` names the rules that are axes."""
        self.groups = groups
        self.has_tasks = RETURN in groups[0].rows[0]  # If any setting is a task, every row has this column.
        self._other_axes = [name for name in groups[0].axes if name not in ("rules", "nodes")]
        self.varied = [name for name in (*swept, "nodes", "maze", "numb", "rules") if self._count(name) > 1]
        # Each world has its own usual smell, so smell counts as varied only if one world was run with both.
        if self._count("maze", "smell") > self._count("maze"):
            self.varied.append("smell")

    def _count(self, *axes: str) -> int:
        """How many different values, or combinations of values, the groups have on these axes."""
        return len({tuple(group.axes[axis] for axis in axes) for group in self.groups})

    def __str__(self) -> str:
        tables = [self._medians()]
        if len(self.groups) > 1 and any(group.finished for group in self.groups):
            tables.append(self._comparisons())
        return "\n\n".join("\n".join(lines) for lines in tables)

    @property
    def _shown_axes(self) -> list[str]:
        """The axes that get a column, besides the rules and the nodes, which always do."""
        return [name for name in self.varied if name in self._other_axes]

    def _setting(self, group: Group) -> list[str]:
        return [group.axes["rules"], f"{group.axes['nodes']:,}", *map(group.value, self._shown_axes)]

    def _medians(self) -> list[str]:
        result = "Return" if self.has_tasks else "Found"
        figures = ["Finished", "Median generations (95%)", "Median seconds (95%)", result]
        table = [["Rules", "Nodes", *self._shown_axes, *figures]]
        for group in self.groups:
            finished = f"{group.finished} of {len(group.rows)}"
            if group.failed:
                finished += f", {group.failed} failed"
            generations = estimate(group.to_finish("generations")).in_words(decimals=0)
            seconds = estimate(group.to_finish("seconds")).in_words(decimals=1)
            table.append([*self._setting(group), finished, generations, seconds, self._result(group)])
        return aligned(table, gap=2)

    def _result(self, group: Group) -> str:
        if self.has_tasks and (mean_return := group.median(RETURN)) is not None:
            return amount(mean_return)
        share = group.median("found")
        # Rounded down, so that 100.0% means all.
        return "" if share is None else f"{math.floor(round(share * 1000, 6)) / 10:.1f}%"

    def _comparisons(self) -> list[str]:
        first, *later = self.groups
        table = [
            ["Rules", "Nodes", *self._shown_axes, "Finished sooner", "Median ratio of generations (95%)"]
        ]
        for group in later:
            seeds, sooner, ratio = Comparison.of(group, first)
            in_words = ratio.in_words(decimals=2) if ratio else "neither finished"
            table.append([*self._setting(group), f"on {sooner} of {seeds}", in_words])
        return [f"Seed by seed, against {first.label(self.varied or ['rules'])}:", *aligned(table, gap=2)]

    def csv_lines(self) -> list[str]:
        medians = ["score", "found", RETURN] if self.has_tasks else ["score", "found"]
        lines = [csv_line([*_COLUMNS, *(f"{name}_median" for name in medians), *self._other_axes, *_PAIRED])]
        for group in self.groups:
            cells = [group.axes["rules"], group.axes["nodes"], len(group.rows), group.finished, group.failed]
            figures = [part for time in _TIMES for part in estimate(group.to_finish(time))]
            figures += [group.median(name) for name in medians]
            cells += [None if figure is None else round(figure, 4) for figure in figures]
            cells += ["none" if group.axes[name] is None else group.axes[name] for name in self._other_axes]
            paired: list[float] = []
            if group is not self.groups[0]:
                seeds, sooner, ratio = Comparison.of(group, self.groups[0])
                paired = [seeds, sooner, *(round(part, 4) for part in ratio or () if part is not None)]
            cells += paired + [None] * (len(_PAIRED) - len(paired))
            lines.append(csv_line(map(csv_cell, cells)))
        return lines


def csv_cell(value: object) -> object:
    if isinstance(value, bool):
        return as_typed(value)
    return not_a_formula(value) if isinstance(value, str) else value


def estimate(values: Sequence[float]) -> Estimate:
    """The interval comes from order statistics, so it assumes nothing about the distribution."""
    ordered = sorted(values)
    count = len(ordered)
    # Each run falls below the true median with chance 1/2. Sum that binomial's tail until it passes _TAIL.
    outside = -1
    chance = 0.0
    while chance <= _TAIL:
        outside += 1
        log_ways = math.lgamma(count + 1) - math.lgamma(outside + 1) - math.lgamma(count - outside + 1)
        chance += math.exp(log_ways - count * math.log(2))
    if outside == 0:
        return Estimate(median(ordered), None, None)
    return Estimate(median(ordered), ordered[outside - 1], ordered[-outside])


class Curve(NamedTuple):
    group: Group
    generations: list[int]
    # Each has three rows: the lower quartile, the median and the upper quartile.
    found: NDArray[np.float32]
    score: NDArray[np.float32]


def learning_curves(folder: Path, groups: list[Group]) -> list[Curve]:
    """A curve ends with its setting's longest run. Failed runs are left out."""
    curves = []
    unreadable = []
    for group in groups:
        rows = [row for row in group.rows if not row["error"]]
        generations = _generations_to_plot(max((row["generations"] for row in rows), default=1))
        runs = []
        for row in rows:
            path = folder / row["run"] / HISTORY
            try:
                runs.append(_values_at(path, np.minimum(generations, row["generations"]).tolist()))
            except (OSError, ValueError, IndexError):
                unreadable.append(path)
        if runs:
            quartiles = np.quantile(runs, [0.25, 0.5, 0.75], axis=0)
            curves.append(Curve(group, generations, quartiles[..., 0], quartiles[..., 1]))
    if unreadable:
        left_out = counted(len(unreadable), "run")
        notices.warning(f"The learning curves leave out {left_out}: cannot read {unreadable[0]}")
    return curves


def _generations_to_plot(last: int) -> list[int]:
    points = np.concatenate([np.linspace(1, last, _POINTS), np.geomspace(1, last, _POINTS)])
    return sorted(set(points.round().astype(int).tolist()))


def _values_at(path: Path, generations: list[int]) -> NDArray[np.float32]:
    """A row for each generation. Only those lines are parsed, since a sweep may have many millions."""
    lines = path.read_bytes().splitlines()
    columns = [lines[0].split(b",").index(name) for name in _CURVE_COLUMNS]
    values = []
    for generation in generations:
        cells = lines[generation].split(b",")
        if int(cells[0]) != generation:
            raise ValueError
        values.append([float(cells[column]) for column in columns])
    return np.array(values, np.float32)
