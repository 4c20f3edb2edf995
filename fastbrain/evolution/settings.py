"""The one description of an experiment."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

from fastbrain.base import limits
from fastbrain.base.errors import FastbrainError, shown, whole_in_range
from fastbrain.base.streams import Purpose, Stream
from fastbrain.brain import Brain
from fastbrain.evolution.rules import GROWTH, Rules, rules_named
from fastbrain.evolution.sensing import with_new_senses
from fastbrain.evolution.sprouting import MOST_BUILT_WHOLE, sprout_size
from fastbrain.model import MAX_NODES, MIN_NODES
from fastbrain.simulation.arena import Arena
from fastbrain.worlds.open_field import OpenField
from fastbrain.worlds.table import arena_named

_OPEN_FIELD = OpenField()


@dataclass(frozen=True)
class Settings:
    """All that decides what a run evolves, given its first brain. It turns into plain data and back.

    `rules` and `arena` may be given by name.
    """

    nodes: int
    seed: int
    rules: Rules = GROWTH
    arena: Arena = _OPEN_FIELD
    generations: int = limits.DEFAULT_GENERATIONS  # The limit.
    start: str | None = None  # What the first brain was, if not blank.

    def __post_init__(self) -> None:
        if not isinstance(self.start, str | None):
            raise FastbrainError(f"the name of the first brain must be text, not {shown(self.start)}")
        vars(self).update(
            nodes=whole_in_range("the number of nodes", self.nodes, MIN_NODES, MAX_NODES),
            seed=whole_in_range("the seed", self.seed, 0, limits.MAX_SEED),
            rules=rules_named(self.rules),
            arena=self.arena if isinstance(self.arena, Arena) else arena_named(self.arena, {}),
            generations=whole_in_range("the generation limit", self.generations, 1, limits.MAX_GENERATIONS),
        )
        if (self.rules.race or self.rules.evolves_senses) and self.arena.blank_body is None:
            raise FastbrainError(
                f"{self.rules.label} rules are for a task; for a maze, choose --rules growth"
            )
        is_built_whole = self.rules.uses("max_sprout") and not self.rules.withers_before_trial
        if is_built_whole and (size := sprout_size(self.rules, self.nodes)) > MOST_BUILT_WHOLE:
            raise FastbrainError(
                f"a sprout that does not wither first is built whole, and may have {MOST_BUILT_WHOLE:,} "
                f"connections, not {size:,}; set max_sprout"
            )

    def first_brain(self, given: Brain) -> Brain:
        """The brain that a run starts from. In a task, one that comes without senses is given some."""
        body = self.arena.blank_body
        if body is None or given.body is not None:
            return self.arena.fitted(given)
        if not self.rules.evolves_senses:
            return given.with_body(body.with_fixed_senses())
        return with_new_senses(
            given.with_body(body), [], Stream(self.seed, (0, Purpose.MUTATION)).generator()
        )

    def to_dict(self) -> dict[str, Any]:
        return {
            "nodes": self.nodes,
            "seed": self.seed,
            "rules": self.rules.to_dict(),
            "maze": self.arena.name,
            "maze_options": self.arena.options(),
            "generations": self.generations,
            "from": self.start,
        }

    @classmethod
    def from_dict(cls, saved: Mapping[str, Any]) -> Self:
        try:
            rules, arena = Rules.from_dict(saved["rules"]), arena_named(saved["maze"], saved["maze_options"])
            return cls(saved["nodes"], saved["seed"], rules, arena, saved["generations"], saved["from"])
        except KeyError as error:
            raise FastbrainError(f"the setting {error} is missing") from None
        except (TypeError, AttributeError):
            raise FastbrainError(f"{shown(saved)} are not settings as `to_dict` gives them") from None
