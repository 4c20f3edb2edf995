"""A sweep's medians. A run that did not finish counts as taking for ever, so it is never dropped."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from statistics import median
from typing import NamedTuple

from fastbrain.sweeps.grid import Row

_TAIL = 0.025


class Estimate(NamedTuple):
    """A median with its 95% interval, which needs at least six runs."""

    median: float
    low: float | None
    high: float | None


@dataclass
class Setting:
    """What each run of one size and rule set took to finish."""

    generations: list[float] = field(default_factory=list)
    seconds: list[float] = field(default_factory=list)
    failed: int = 0
    most_generations: int = 0  # How far the longest run was followed, finished or not.
    most_seconds: float = 0.0

    @property
    def finished(self) -> int:
        return sum(map(math.isfinite, self.generations))


Summary = dict[tuple[str, int], Setting]


def summarise(rows: Iterable[Row]) -> Summary:
    summary: Summary = defaultdict(Setting)
    for row in rows:
        setting = summary[row.rules, row.nodes]
        setting.generations.append(row.generations if row.complete else math.inf)
        setting.seconds.append(row.seconds if row.complete else math.inf)
        setting.failed += row.error is not None
        setting.most_generations = max(setting.most_generations, row.generations)
        setting.most_seconds = max(setting.most_seconds, row.seconds)
    return dict(summary)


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
