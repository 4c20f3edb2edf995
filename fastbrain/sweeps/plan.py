"""sweep.json: every setting that the folder has been asked for."""

from dataclasses import dataclass, field
from itertools import count
from typing import Any, Self

from fastbrain.base.errors import whole_in_range
from fastbrain.base.limits import MAX_SWEEP_RUNS
from fastbrain.evolution.rules import RULE_SETS, RULES, Rules, added_since, as_typed, rule_name, rules_named
from fastbrain.evolution.settings import Settings
from fastbrain.storage.result_folder import SWEEP
from fastbrain.sweeps.grid import Grid, safe_name
from fastbrain.sweeps.jobs import Row

_LONGEST_STEM = 150


@dataclass(eq=False)
class Point:
    """One setting, with seed 0, and the runs that it stands for."""

    settings: Settings
    stem: str
    seeds: int = 0

    def run_name(self, seed: int) -> str:
        return f"{self.stem}-seed{seed}"


@dataclass
class Plan:
    # What each name meant when the folder first met it, so that a later release completes the same study.
    rule_sets: dict[str, Rules] = field(default_factory=dict)
    swept: list[str] = field(default_factory=list)
    points: list[Point] = field(default_factory=list)

    def add(self, grid: Grid) -> list[Point]:
        """Return the grid's points, new or known."""
        for rules in map(rules_named, grid.rules):
            self.rule_sets.setdefault(rules.name, RULE_SETS.get(rules.name, rules))
        self.swept += [name for name in grid.values if name not in self.swept]
        known, stems = (
            {point.settings: point for point in self.points},
            {point.stem.lower() for point in self.points},
        )
        wanted = {}
        for settings in grid.settings(self.rule_sets):
            if settings not in known:
                stem = self._stem(settings)
                stem = next(
                    name
                    for number in count(1)
                    if (name := f"{stem}-{number}".removesuffix("-1")).lower() not in stems
                )
                stems.add(stem.lower())
                known[settings] = Point(settings, stem)
                self.points.append(known[settings])
            wanted[settings] = point = known[settings]
            point.settings, point.seeds = settings, max(point.seeds, grid.seeds)
            self.swept += [name for name in self._changes(settings.rules) if name not in self.swept]
        return list(wanted.values())

    def axes(self, point: Point) -> Row:
        """The columns that say which setting a row is of."""
        settings, arena = point.settings, point.settings.arena
        columns = {"nodes": settings.nodes, "rules": settings.rules.name, "maze": arena.label}
        columns |= {"smell": arena.smell, "numb": " ".join(arena.numb)}
        return columns | {name: getattr(settings.rules, name) for name in self.swept}

    def to_dict(self) -> dict[str, Any]:
        return SWEEP.heading() | {
            "rule_sets": {name: rules.to_dict() for name, rules in self.rule_sets.items()},
            "swept": self.swept,
            "points": [
                {"stem": point.stem, "seeds": point.seeds, "settings": point.settings.to_dict()}
                for point in self.points
            ],
        }

    @classmethod
    def from_dict(cls, saved: dict[str, Any]) -> Self:
        added = added_since(saved["format_version"])
        points = [
            Point(
                Settings.from_dict(point["settings"] | {"rules": added | point["settings"]["rules"]}),
                safe_name(point["stem"]),
                whole_in_range("'seeds'", point["seeds"], 1, MAX_SWEEP_RUNS),
            )
            for point in saved["points"]
        ]
        rule_sets = {name: Rules.from_dict(added | rules) for name, rules in saved["rule_sets"].items()}
        return cls(rule_sets, list(map(rule_name, saved["swept"])), points)

    def _changes(self, rules: Rules) -> list[str]:
        return [name for name in RULES if getattr(rules, name) != getattr(self.rule_sets[rules.name], name)]

    def _stem(self, settings: Settings) -> str:
        rules, arena = settings.rules, settings.arena
        maze = [arena.label] if self.points and arena != self.points[0].settings.arena else []
        changes = [f"{name}={as_typed(getattr(rules, name))}" for name in self._changes(rules)]
        return safe_name("-".join([rules.name, str(settings.nodes), *maze, *changes]))[:_LONGEST_STEM]
