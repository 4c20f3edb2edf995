"""What a sweep is asked to run: every combination of some sizes, rules and worlds, for each seed."""

import hashlib
import math
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import product

from fastbrain.base.errors import FastbrainError
from fastbrain.base.limits import MAX_SWEEP_RUNS, MAX_SWEEP_SETTINGS
from fastbrain.base.own_files import first_free
from fastbrain.base.words import counted, short_count
from fastbrain.evolution.rules import RULE_SETS, Rules, Value, as_typed, require_used, rules_named
from fastbrain.evolution.settings import Settings
from fastbrain.simulation.arena import Arena

_LONGEST_FOLDER_NAME = 120


@dataclass(frozen=True)
class Grid:
    nodes: tuple[int, ...]
    rules: tuple[str | Rules, ...]
    values: Mapping[str, tuple[Value, ...]]  # For each rule that is swept.
    arenas: tuple[Arena, ...]
    seeds: int
    generations: int

    def __post_init__(self) -> None:
        if len(self) > MAX_SWEEP_RUNS or len(self) > MAX_SWEEP_SETTINGS * self.seeds:
            raise FastbrainError(
                f"a sweep has at most {MAX_SWEEP_RUNS:,} runs, of {MAX_SWEEP_SETTINGS:,} settings"
            )
        list(self.settings(RULE_SETS))  # Refuses values that are allowed alone, but not together.
        for rules in map(rules_named, self.rules):
            require_used(rules, self.values, self._variants(rules))

    def __len__(self) -> int:
        return self.seeds * math.prod(map(len, (self.nodes, self.rules, self.arenas, *self.values.values())))

    def settings(self, rule_sets: Mapping[str, Rules]) -> Iterator[Settings]:
        """Each combination, with seed 0. `rule_sets` gives the rules that a set's name stands for."""
        for rules in self.rules:
            variants = self._variants(rule_sets[rules] if isinstance(rules, str) else rules)
            for arena, nodes, variant in product(self.arenas, self.nodes, variants):
                yield Settings(nodes, 0, variant, arena, self.generations)

    def _variants(self, rules: Rules) -> list[Rules]:
        combinations = product(*self.values.values())
        return [rules.changed(dict(zip(self.values, values, strict=True))) for values in combinations]

    def folder_name(self) -> str:
        """It leaves out the seeds, the limit and the swept values, so a larger sweep reuses the folder."""
        nodes = "+".join(map(short_count, sorted(self.nodes)))
        rules = "+".join(sorted(self._rule_names))
        mazes = "+".join(sorted(map(_short_name, self.arenas)))
        name = safe_name("-".join(["sweep", nodes, rules, *sorted(self.values)]))
        name += f"-{mazes}"
        if len(name) > _LONGEST_FOLDER_NAME:
            return f"{name[:_LONGEST_FOLDER_NAME]}-{_digest(name)}"
        return name

    def describe(self) -> str:
        axes = {
            "nodes": [f"{nodes:,}" for nodes in self.nodes],
            "rules": self._rule_names,
            **{name: list(map(as_typed, values)) for name, values in self.values.items()},
            "seeds": [f"1 to {self.seeds:,}"],
        }
        places = " and ".join(arena.description for arena in self.arenas)
        heading = (
            f"{counted(len(self), 'run')} {places}, of at most {counted(self.generations, 'generation')}"
        )
        return "\n".join([heading, *(f"  {name}  {'; '.join(values)}" for name, values in axes.items())])

    @property
    def _rule_names(self) -> list[str]:
        return [rules if isinstance(rules, str) else rules.name for rules in self.rules]


def distinct_labels(arenas: Mapping[str, Arena]) -> dict[str, str]:
    """A label for each arena. If different worlds share one, the later are numbered: "maze.txt (2)"."""
    by_world: dict[Arena, str] = {}

    def label_of(arena: Arena) -> str:
        world = arena.unaltered  # The smell and the numb sensors have columns of their own.
        if world not in by_world:
            label, taken = arena.label, set(by_world.values())
            by_world[world] = first_free(label, lambda number: f"{label} ({number})", taken.__contains__)
        return by_world[world]

    return {key: label_of(arena) for key, arena in arenas.items()}


def safe_name(text: str) -> str:
    """A name that a folder can have on any system."""
    return re.sub(r"[^A-Za-z0-9+=._-]", "_", text)


def _short_name(arena: Arena) -> str:
    name = f"file-{_digest(arena.text)}" if arena.text else safe_name(arena.short_name)
    if arena.unusual_smell:
        name += f"-{arena.unusual_smell}"
    return "-".join([name, *arena.numb])


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]
