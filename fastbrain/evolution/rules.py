"""The two rule sets."""

import math
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

from fastbrain.base.errors import FastbrainError, require_range, whole_in_range
from fastbrain.base.limits import MAX_GENERATIONS

_MOST = 1_000_000


@dataclass(frozen=True)
class Rules:
    """How a run evolves. The defaults are `standard`; vary either set with `dataclasses.replace`."""

    name: str = "standard"
    # A trial ends once the controls' mean scores are closer than `tolerance`, within these rounds.
    tolerance: float = 1.0
    min_rounds: int = 50
    max_rounds: int = 5000
    # Each mutant gets 100 − the control mean mutations, kept within these.
    min_mutations: int = 10
    max_mutations: int = 110
    # Neuron n is drawn with weight about (n + 4) ** -site_exponent, so 0 is uniform.
    site_exponent: float = 1.25
    # "balanced" adds, removes or redraws a kind; "growing" adds until a neuron has five connections.
    mutation: Literal["balanced", "growing"] = "balanced"
    # To win, a mutant beats both controls by `margin`, and their mean by this many standard errors.
    margin: float = 1.0
    standard_errors: float = 3.0
    speed_wins: bool = True
    # Generations without a mutant win before the line dies out, or None for never.
    patience: int | None = 200
    # "exam": win every maze. "streak": a control mean above 99.9 from round 20 on.
    finish: Literal["exam", "streak"] = "exam"

    def __post_init__(self) -> None:
        # Stored as plain numbers, since run.json has no place for numpy's.
        store = partial(object.__setattr__, self)
        for name, highest in (
            ("tolerance", 1000),
            ("site_exponent", 10),
            ("margin", 1000),
            ("standard_errors", 1000),
        ):
            require_range(name, getattr(self, name), 0, highest)
            store(name, float(getattr(self, name)))
        for name, lowest in (
            ("min_rounds", 2),
            ("max_rounds", self.min_rounds),
            ("min_mutations", 0),
            ("max_mutations", 0),
        ):
            store(name, whole_in_range(name, getattr(self, name), lowest, _MOST))
        if self.patience is not None:
            store("patience", whole_in_range("patience", self.patience, 1, MAX_GENERATIONS))
        store("speed_wins", bool(self.speed_wins))
        if self.mutation not in ("balanced", "growing"):
            raise FastbrainError(f"mutation must be 'balanced' or 'growing', not {self.mutation!r}")
        if self.finish not in ("exam", "streak"):
            raise FastbrainError(f"finish must be 'exam' or 'streak', not {self.finish!r}")

    @property
    def label(self) -> str:
        """The name, marked when the values are no longer those of the built-in set of that name."""
        return self.name if RULE_SETS.get(self.name, self) == self else f"modified {self.name}"

    def mutations_after(self, control_score: float) -> int:
        return max(self.min_mutations, min(math.floor(100 - control_score), self.max_mutations))


STANDARD = Rules()
CLASSIC = replace(
    STANDARD,
    name="classic",
    tolerance=2.0,
    min_mutations=0,
    site_exponent=0.0,
    mutation="growing",
    standard_errors=0.0,
    speed_wins=False,
    patience=None,
    finish="streak",
)
RULE_SETS = {rules.name: rules for rules in (STANDARD, CLASSIC)}


def rules_named(rules: str | Rules) -> Rules:
    if isinstance(rules, Rules):
        return rules
    if rules not in RULE_SETS:
        raise FastbrainError(f"the rule sets are 'standard' and 'classic', not {rules!r}")
    return RULE_SETS[rules]
