"""Every rule, declared once, and the built-in sets of them."""

import math
from collections.abc import Collection, Mapping
from dataclasses import MISSING, asdict, dataclass, field, fields, replace
from typing import Any, NamedTuple, Self

from fastbrain.base.counts import parse_count
from fastbrain.base.errors import FastbrainError, flag, one_of, require_range, shown, whole_in_range
from fastbrain.base.limits import MAX_GENERATIONS
from fastbrain.evolution.mutation import LAWS
from fastbrain.model import MAX_NODES

Value = float | bool | str | None

_MOST = 1_000_000
_TRUTHS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


class Rule(NamedTuple):
    """What a field of `Rules` means, and what it may hold."""

    meaning: str
    kind: type
    span: tuple[float, float] = (0, _MOST)
    choices: Collection[str] = ()
    can_be_off: bool = False
    in_format_1: Any = MISSING  # For a rule added since: the value under which those runs evolved.

    def checked(self, name: str, value: Any) -> Value:
        """As a plain value, since run.json has no place for numpy's."""
        if value is None and self.can_be_off:
            return None
        if self.kind is bool:
            return flag(name, value)
        if self.kind is str:
            return one_of(name, value, self.choices)
        if self.kind is int:
            return whole_in_range(name, value, int(self.span[0]), int(self.span[1]))
        require_range(name, value, *self.span)
        return float(value)

    def parsed(self, name: str, typed: str) -> Value:
        text = typed.strip().lower()
        if text in ("none", "off") and self.can_be_off:
            return None
        try:
            if self.kind is float:
                return self.checked(name, float(f"{text[:-1].strip()}e-2" if text.endswith("%") else text))
            value = parse_count(text) if self.kind is int else _TRUTHS[text] if self.kind is bool else text
        except (ValueError, KeyError):
            raise FastbrainError(f"{name} must be {self.values}, not {shown(typed)}") from None
        return self.checked(name, value)

    @property
    def values(self) -> str:
        """Those allowed, in words."""
        if self.kind in (bool, str):
            return " or ".join(self.choices or ("true", "false"))
        numbers = f"a {'whole ' * (self.kind is int)}number from {self.span[0]:,} to {self.span[1]:,}"
        return f"{numbers}, or none" if self.can_be_off else numbers


def _rule(standard: Value, meaning: str, kind: type | None = None, **details: Any) -> Any:
    return field(default=standard, metadata={"rule": Rule(meaning, kind or type(standard), **details)})


@dataclass(frozen=True)
class Rules:
    """How a run evolves. The defaults are `standard`; vary any set with `dataclasses.replace`."""

    name: str = "standard"
    tolerance: float = _rule(1.0, "A trial ends once the controls' means are this close", span=(0, 1000))
    min_rounds: int = _rule(50, "The shortest trial", span=(2, _MOST))
    max_rounds: int = _rule(5000, "The longest trial", span=(2, _MOST))
    min_mutations: int = _rule(10, "A mutant gets 100 less the control mean mutations, but at least these")
    max_mutations: int = _rule(110, "And at most these, unless the minimum is higher")
    site_exponent: float = _rule(1.25, "The bias of mutations to low numbers; 0 is uniform", span=(0, 10))
    mutation: str = _rule("balanced", "The law that makes a mutant", choices=LAWS)
    margin: float = _rule(1.0, "The lead in score that a mutant needs to win", span=(0, 1000))
    standard_errors: float = _rule(3.0, "And the lead in standard errors", span=(0, 1000))
    speed_wins: bool = _rule(True, "A mutant that scores no worse can win by taking fewer ticks")
    patience: int | None = _rule(
        200, "Generations without a win before the line dies out", span=(1, MAX_GENERATIONS), can_be_off=True
    )
    finish: str = _rule("exam", "A run ends on passing the exam, or on a streak", choices=("exam", "streak"))
    until: float = _rule(1.0, "The share of the exam that passes it", span=(0.01, 1), in_format_1=1.0)
    sittings: int | None = _rule(
        3, "How often one brain may sit the exam", span=(1, _MOST), can_be_off=True, in_format_1=None
    )
    shared_mazes: bool = _rule(False, "In a round, all four mice play the same maze", in_format_1=False)
    paired: bool = _rule(False, "The verdict compares the mice round by round", in_format_1=False)
    withering: bool = _rule(False, "A winner keeps only its paths from sensors to motors", in_format_1=False)
    neurons_per_patience: int | None = _rule(
        None, "Patience is a generation longer for each so many neurons", int,
        span=(1, MAX_NODES), can_be_off=True, in_format_1=None,
    )  # fmt: skip
    sprout_chance: float = _rule(0.5, "Sprouting: how often a mutant sprouts", span=(0, 1), in_format_1=0.5)
    neurons_per_sprout: int = _rule(
        50,
        "Sprouting: a sprout has a connection for each so many neurons",
        span=(1, MAX_NODES),
        in_format_1=50,
    )
    max_sprout: int = _rule(4000, "Sprouting: but at most these", span=(1, _MOST), in_format_1=4000)
    max_edits: int = _rule(4, "Sprouting: the most edits in a rewiring", span=(1, _MOST), in_format_1=4)

    def __post_init__(self) -> None:
        if not isinstance(self.name, str) or not self.name.isprintable() or not self.name:
            raise FastbrainError(f"the name of a rule set must be a line of text, not {shown(self.name)}")
        vars(self).update({name: rule.checked(name, getattr(self, name)) for name, rule in RULES.items()})
        require_range(
            "max_rounds, which cannot be below min_rounds,", self.max_rounds, self.min_rounds, _MOST
        )

    @classmethod
    def from_dict(cls, saved: Mapping[str, Any]) -> Self:
        """Every rule must be there: a default could silently be another set's."""
        for name in ("name", *RULES):
            if name not in saved:
                raise FastbrainError(f"the rule {name!r} is missing")
        return cls(**{one_of("a rule", name, ["name", *RULES]): value for name, value in saved.items()})

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    def changed(self, changes: Mapping[str, Any] | None, until: float | None = None) -> Self:
        """A copy with other values. To give `until` is to ask for the exam."""
        values = rule_changes(changes, until)
        if "until" in values:
            values.setdefault("finish", "exam")
        return replace(self, **values)

    @property
    def changes(self) -> dict[str, Value]:
        """Where it differs from the built-in set of its name or, with a name of its own, from `standard`."""
        base = RULE_SETS.get(self.name, STANDARD)
        return {name: getattr(self, name) for name in RULES if getattr(self, name) != getattr(base, name)}

    @property
    def label(self) -> str:
        """The name, marked when the values are no longer those of the built-in set of that name."""
        built_in = RULE_SETS.get(self.name, self)
        is_built_in = self in (built_in, replace(built_in, **ADDED_SINCE_FORMAT_1))
        return self.name if is_built_in else f"modified {self.name}"

    def patience_at(self, nodes: int) -> int | None:
        return self.patience and self.patience + nodes // (self.neurons_per_patience or MAX_NODES + 1)

    def misses_allowed(self, mazes: int) -> float:
        return mazes - math.ceil(round(self.until * mazes, 6)) if self.finish == "exam" else math.inf


RULES: dict[str, Rule] = {each.name: each.metadata["rule"] for each in fields(Rules) if each.metadata}
ADDED_SINCE_FORMAT_1 = {
    name: rule.in_format_1 for name, rule in RULES.items() if rule.in_format_1 is not MISSING
}

STANDARD = Rules()
CLASSIC = Rules(
    "classic",
    tolerance=2.0,
    min_mutations=0,
    site_exponent=0.0,
    mutation="growing",
    standard_errors=0.0,
    speed_wins=False,
    patience=None,
    finish="streak",
    sittings=None,
)
GROWTH = Rules(
    "growth",
    site_exponent=0.0,
    mutation="sprouting",
    patience=300,
    neurons_per_patience=300,
    shared_mazes=True,
    paired=True,
    withering=True,
)
RULE_SETS = {rules.name: rules for rules in (STANDARD, GROWTH, CLASSIC)}


def rules_named(rules: str | Rules) -> Rules:
    return rules if isinstance(rules, Rules) else RULE_SETS[one_of("the rule set", rules, RULE_SETS)]


def rule_name(typed: object) -> str:
    return one_of("a rule", typed.replace("-", "_") if isinstance(typed, str) else typed, RULES)


def rule_changes(changes: Mapping[str, Any] | None, until: object = None) -> dict[str, Any]:
    """What a caller's `set` and `until` ask for, by each rule's proper name."""
    if not isinstance(changes, Mapping | None):
        raise FastbrainError(f"the rules to set must map names to values, unlike {shown(changes)}")
    values = {rule_name(name): value for name, value in (changes or {}).items()}
    if until is not None and "until" in values:
        raise FastbrainError("until is given twice: by itself, and among the rules to set")
    return values if until is None else values | {"until": until}


def as_typed(value: Value) -> str:
    """As it would follow `--set NAME=`."""
    return str(value).lower().removesuffix(".0")
