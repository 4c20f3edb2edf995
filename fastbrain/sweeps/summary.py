"""A sweep's medians. A run that did not finish counts as taking for ever, so it is never dropped."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from statistics import median
from typing import NamedTuple

from fastbrain.base.words import short_count
from fastbrain.evolution.rules import as_typed
from fastbrain.sweeps.jobs import Row
from fastbrain.sweeps.plan import Plan, Point
from fastbrain.sweeps.table import csv_line

_TAIL = 0.025
_TIMES = ("generations", "seconds")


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


SUMMARY_COLUMNS = [
    *("rules", "nodes", "runs", "finished", "failed"),
    *(f"{time}_{part}" for time in _TIMES for part in Estimate._fields),
    *("score_median", "found_median"),
]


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
        return [row[time] if row["complete"] else math.inf for row in self.rows]

    def median(self, column: str) -> float | None:
        values = [row[column] for row in self.rows if row[column] is not None]
        return median(values) if values else None

    def label(self, names: Iterable[str]) -> str:
        """Its values on these axes."""
        return ", ".join(label(name, self.axes[name]) for name in names)


def label(axis: str, value: float | str | None) -> str:
    if axis == "nodes":
        return f"{short_count(int(value or 0))} nodes"
    return str(value) if axis in ("rules", "maze") else f"{axis}={as_typed(value) or 'none'}"


class Summary:
    def __init__(self, plan: Plan, results: Iterable[tuple[Point, Row]]) -> None:
        rows = defaultdict(list)
        for point, row in results:
            rows[point].append(row)
        self.groups = [Group(plan.axes(point), rows[point]) for point in plan.points if point in rows]
        self._others = [name for name in self.groups[0].axes if name not in ("rules", "nodes")]
        self.varied = [
            name
            for name in (*plan.swept, "nodes", "maze", "numb", "rules")
            if len({group.axes[name] for group in self.groups}) > 1
        ]
        if len({(group.axes["maze"], group.axes["smell"]) for group in self.groups}) > len(
            {group.axes["maze"] for group in self.groups}
        ):
            self.varied.append("smell")

    def __str__(self) -> str:
        others = [name for name in self.varied if name in self._others]
        table = [
            [
                "Rules",
                "Nodes",
                *others,
                "Finished",
                "Median generations (95%)",
                "Median seconds (95%)",
                "Found",
            ]
        ]
        for group in self.groups:
            found, failed = group.median("found"), f", {group.failed} failed" if group.failed else ""
            table.append([
                *(group.axes["rules"], f"{group.axes['nodes']:,}"),
                *(group.axes[name] if name == "maze" else as_typed(group.axes[name]) for name in others),
                f"{group.finished} of {len(group.rows)}{failed}",
                *(estimate(group.to_finish(time)).in_words(decimals) for decimals, time in enumerate(_TIMES)),
                "" if found is None else f"{math.floor(round(found * 1000, 6)) / 10:.1f}%",
            ])  # fmt: skip
        widths = [max(map(len, column)) for column in zip(*table, strict=True)]
        return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in table)

    def csv(self) -> str:
        lines = [csv_line(SUMMARY_COLUMNS + self._others)]
        for group in self.groups:
            counts = group.axes["rules"], group.axes["nodes"], len(group.rows), group.finished, group.failed
            figures = [part for time in _TIMES for part in estimate(group.to_finish(time))]
            rounded = (
                value and round(value, 4) for value in (*figures, *map(group.median, ("score", "found")))
            )
            others = ("none" if group.axes[name] is None else group.axes[name] for name in self._others)
            lines.append(csv_line([*counts, *rounded, *others]))
        return "".join(lines)


def estimate(values: Sequence[float]) -> Estimate:
    """The interval comes from order statistics, so it assumes nothing about the distribution."""
    ordered, count = sorted(values), len(values)
    outside, chance = -1, 0.0
    while chance <= _TAIL:
        outside += 1
        log_ways = math.lgamma(count + 1) - math.lgamma(outside + 1) - math.lgamma(count - outside + 1)
        chance += math.exp(log_ways - count * math.log(2))
    if outside == 0:
        return Estimate(median(ordered), None, None)
    return Estimate(median(ordered), ordered[outside - 1], ordered[-outside])
