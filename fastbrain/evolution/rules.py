"""Every rule, declared once, and the built-in sets of them."""

from collections.abc import Collection, Mapping
from dataclasses import asdict, dataclass, field, fields, replace
from typing import Any, NamedTuple, Self

from fastbrain.base.errors import FastbrainError, flag, one_of, require_range, shown, whole_in_range
from fastbrain.base.limits import MAX_GENERATIONS
from fastbrain.base.words import joined, parse_count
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
    unused_with: Collection[tuple[str, Value]] = ()  # Values of other rules that switch this one off.

    def checked(self, name: str, value: Any) -> Value:
        """Refuse a bad value. Return a good one as Python's own type, since run.json cannot hold numpy's."""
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
            value: Value = text
            if self.kind is int:
                value = parse_count(text)
            elif self.kind is bool:
                value = _TRUTHS[text]
        except (ValueError, KeyError):
            raise FastbrainError(f"{name} must be {self.values}, not {shown(typed)}") from None
        return self.checked(name, value)

    @property
    def values(self) -> str:
        """The values allowed, in words."""
        if self.kind in (bool, str):
            return " or ".join(self.choices or ("true", "false"))
        noun = "whole number" if self.kind is int else "number"
        numbers = f"a {noun} from {self.span[0]:,} to {self.span[1]:,}"
        return f"{numbers}, or none" if self.can_be_off else numbers


def _rule(standard: Value, meaning: str, kind: type | None = None, **details: Any) -> Any:
    return field(default=standard, metadata={"rule": Rule(meaning, kind or type(standard), **details)})


def _only_with(*laws: str) -> dict[str, Any]:
    return {"unused_with": [("mutation", law) for law in LAWS if law not in laws]}


_SCATTERING, _SPROUTING = _only_with("balanced", "growing"), _only_with("sprouting")
_ANY_SPROUTS = _only_with("sprouting", "sensing")
_EXAM: dict[str, Any] = {"unused_with": [("finish", "streak")]}
_RACE: dict[str, Any] = {"unused_with": [("race", False)]}
_NO_RACE: dict[str, Any] = {"unused_with": [("race", True)]}


@dataclass(frozen=True)
class Rules:
    """How a run evolves. The fields' defaults are `standard`; vary any set with `dataclasses.replace`."""

    name: str = "standard"

    # Making a mutant.
    mutation: str = _rule(
        "balanced",
        "sprouting (growth), balanced (standard), growing (classic), sensing (task)",
        choices=LAWS,
    )
    min_mutations: int = _rule(
        10, "Fewest mutations. Their number is 100 less the controls' mean score", **_SCATTERING
    )
    max_mutations: int = _rule(110, "Most mutations, unless min_mutations is higher", **_SCATTERING)
    site_exponent: float = _rule(
        1.25, "How much mutations favour low-numbered neurons; 0 is uniform", span=(0, 10), **_SCATTERING
    )
    sprout_chance: float = _rule(
        0.5, "The share of mutants that sprout. The others rewire", span=(0, 1), **_SPROUTING
    )
    neurons_per_sprout: int = _rule(
        50, "A sprout has one connection for every so many neurons", span=(1, MAX_NODES), **_ANY_SPROUTS
    )
    max_sprout: int | None = _rule(
        4000, "Most connections in a sprout", span=(1, MAX_NODES), can_be_off=True, **_ANY_SPROUTS
    )
    kind_a_chance: float = _rule(
        0.0, "The share of sprouts that make their new neurons kind A", span=(0, 1), **_ANY_SPROUTS
    )
    max_edits: int = _rule(4, "Most mutations in a rewiring", span=(1, _MOST), **_SPROUTING)
    extra_edit_chance: float = _rule(
        0.6, "The chance that a mutant gets one more edit, each time", span=(0, 0.95), **_only_with("sensing")
    )
    withering: bool = _rule(
        False, "Only connections on a path from a sensor to a motor are kept",
        unused_with=[("mutation", "sensing")],
    )  # fmt: skip
    wither_first: bool = _rule(
        False, "Mutants wither before the trial. If false, the winner does after it",
        unused_with=[("withering", False), ("mutation", "sensing")],
    )  # fmt: skip

    # The trial.
    race: bool = _rule(False, "For a task: a trial goes on until each mutant has won or is out")
    race_rounds: int = _rule(
        30, "A race ends after this many rounds, if race_steps have passed too", span=(1, _MOST), **_RACE
    )
    race_steps: int = _rule(
        3000,
        "A race ends after this many steps, if race_rounds have passed too",
        span=(1, MAX_GENERATIONS),
        **_RACE,
    )
    memory: int = _rule(
        30, "Generations for which races reuse the control's episodes", span=(1, _MOST), **_RACE
    )
    tolerance: float = _rule(
        1.0, "A trial ends once the controls' means are this close", span=(0, 1000), **_NO_RACE
    )
    min_rounds: int = _rule(50, "The shortest trial", span=(2, _MOST), **_NO_RACE)
    max_rounds: int = _rule(5000, "The longest trial", span=(2, _MOST))
    shared_mazes: bool = _rule(False, "In a round, all four mice play the same maze", **_NO_RACE)
    own_control: bool = _rule(
        False, "Each mutant shares mazes and noise with one control, and must beat it", **_NO_RACE
    )

    # The verdict.
    margin: float = _rule(
        1.0, "The lead in mean score that a mutant needs to win", span=(0, 1000), **_NO_RACE
    )
    standard_errors: float = _rule(3.0, "The lead that it also needs, in standard errors", span=(0, 1000))
    paired: bool = _rule(
        False, "Standard errors are round by round, and either mutant may win on score", **_NO_RACE
    )
    speed_wins: bool = _rule(True, "A mutant that scores no worse can win by taking fewer ticks", **_NO_RACE)
    size_wins: bool = _rule(False, "A mutant that does no worse can win by having a smaller circuit")

    # The end of a line, and of the run.
    patience: int | None = _rule(
        200,
        "Generations without a win before the line dies out",
        span=(1, MAX_GENERATIONS),
        can_be_off=True,
        **_NO_RACE,
    )
    neurons_per_patience: int | None = _rule(
        None, "Patience is one generation longer for every so many neurons", int,
        span=(1, MAX_NODES), can_be_off=True, unused_with=[("patience", None), ("race", True)],
    )  # fmt: skip
    finish: str = _rule("exam", "A run ends on passing the exam, or on a streak", choices=("exam", "streak"))
    until: float = _rule(1.0, "The share of the exam that must be won to pass it", span=(0.01, 1), **_EXAM)
    sittings: int | None = _rule(
        3, "How many times one brain may sit the exam", span=(1, _MOST), can_be_off=True, **_EXAM
    )

    def __post_init__(self) -> None:
        if not isinstance(self.name, str) or not self.name.isprintable() or not self.name:
            raise FastbrainError(f"the name of a rule set must be a line of text, not {shown(self.name)}")
        vars(self).update({name: rule.checked(name, getattr(self, name)) for name, rule in RULES.items()})
        if not self.race:
            require_range(
                "max_rounds, which cannot be below min_rounds,", self.max_rounds, self.min_rounds, _MOST
            )
        elif self.finish == "streak":
            raise FastbrainError("a race has no streaks, so with race=true, finish must be exam")

    @classmethod
    def from_dict(cls, saved: Mapping[str, Any]) -> Self:
        """Every rule must be there. A missing one would silently get `standard`'s value, in any set."""
        for name in ("name", *RULES):
            if name not in saved:
                raise FastbrainError(f"the rule {name!r} is missing")
        return cls(**{one_of("a rule", name, ["name", *RULES]): value for name, value in saved.items()})

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    def changed(self, changes: Mapping[str, Any]) -> Self:
        """A copy with other values. Changing `until` also sets `finish` to "exam", unless that is given."""
        values = dict(changes)
        if "until" in values:
            values.setdefault("finish", "exam")
        return replace(self, **values)

    def uses(self, name: str) -> bool:
        """Whether that rule has any effect, given the values of the others."""
        return self.overruling(name) is None

    def overruling(self, name: str) -> str | None:
        """The rule, if any, whose value makes the named one have no effect."""
        return next(
            (other for other, value in RULES[name].unused_with if getattr(self, other) == value), None
        )

    @property
    def changes(self) -> dict[str, Value]:
        """Where it differs from the built-in set of its name or, with a name of its own, from `standard`."""
        base = RULE_SETS.get(self.name, STANDARD)
        values = {name: getattr(self, name) for name in RULES if self.uses(name)}
        return {name: value for name, value in values.items() if value != getattr(base, name)}

    @property
    def label(self) -> str:
        """The name, marked when the values are no longer those of the built-in set of that name."""
        # In 0.1.0, `standard` had no limit on sittings. Its runs keep the plain name.
        is_as_first_released = self.name == "standard" and self.changes == {"sittings": None}
        is_modified = self.name in RULE_SETS and self.changes and not is_as_first_released
        return f"modified {self.name}" if is_modified else self.name

    @property
    def favours_low_numbers(self) -> bool:
        return self.uses("site_exponent") and self.site_exponent > 0

    @property
    def withers_before_trial(self) -> bool:
        return self.evolves_senses or (self.withering and self.wither_first)

    @property
    def evolves_senses(self) -> bool:
        return self.mutation == "sensing"

    def patience_at(self, nodes: int) -> int | None:
        """Generations without a win before the line dies out, in a brain of this size."""
        if self.patience is None or self.race:
            return None
        if self.neurons_per_patience is None:
            return self.patience
        return self.patience + nodes // self.neurons_per_patience


RULES: dict[str, Rule] = {each.name: each.metadata["rule"] for each in fields(Rules) if each.metadata}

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
    mutation="sprouting",
    site_exponent=0.0,
    max_sprout=None,
    kind_a_chance=0.5,
    withering=True,
    wither_first=True,
    own_control=True,
    paired=True,
    size_wins=True,
    patience=500,
)
TASK = replace(
    GROWTH,
    name="task",
    mutation="sensing",
    neurons_per_sprout=12,
    max_sprout=41,
    kind_a_chance=1.0,
    race=True,
    max_rounds=1024,
    standard_errors=1.5,
    patience=None,
    sittings=1,
)
RULE_SETS = {rules.name: rules for rules in (GROWTH, STANDARD, CLASSIC, TASK)}

# The rules that each format of runs and sweeps added, with the values under which earlier runs evolved.
_ADDED_IN_FORMAT: dict[int, dict[str, Value]] = {
    2: {
        "until": 1.0, "sittings": None, "shared_mazes": False, "paired": False, "withering": False,
        "neurons_per_patience": None, "sprout_chance": 0.5, "neurons_per_sprout": 50, "max_sprout": 4000,
        "max_edits": 4,
    },
    3: {"kind_a_chance": 0.0, "wither_first": False, "own_control": False, "size_wins": False},
    4: {"extra_edit_chance": 0.6, "race": False, "race_rounds": 30, "race_steps": 3000, "memory": 30},
}  # fmt: skip


def added_since(format_version: int) -> dict[str, Any]:
    """The rules that a run of that format could not record, with the values under which it evolved."""
    later = (added for version, added in _ADDED_IN_FORMAT.items() if version > format_version)
    return {name: value for added in later for name, value in added.items()}


def require_used(given: Rules, changed: Collection[str], variants: Collection[Rules]) -> None:
    """Refuse a rule that the user has set, if it can have no effect.

    `given` is the set that they began from, and `changed` names the rules that they set. `variants` are the
    results: one for a run, and perhaps several for a sweep.
    """
    built_in = [RULE_SETS[given.name]] if given.name in RULE_SETS else RULE_SETS.values()
    for name in RULES:
        is_chosen = name in changed or all(getattr(given, name) != getattr(each, name) for each in built_in)
        if is_chosen and not any(rules.uses(name) for rules in variants):
            variant = next(iter(variants))
            other = str(variant.overruling(name))
            value = as_typed(getattr(variant, other))
            users = [rules.name for rules in RULE_SETS.values() if rules.uses(name)]
            raise FastbrainError(
                f"{name} has no effect under {given.name} rules with {other}={value}; "
                f"it is a rule of {joined(users, 'and')}"
            )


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
