from dataclasses import replace
from functools import partial

import pytest

import fastbrain
from fastbrain import (
    CLASSIC,
    GROWTH,
    STANDARD,
    FastbrainError,
)
from fastbrain.evolution.rules import RULE_SETS, RULES, as_typed
from support import ROOT


@pytest.mark.parametrize(
    "change", [{"tolerance": -1}, {"min_rounds": 1}, {"max_rounds": 60.5}, {"patience": 0}, {"mutation": "x"}]
)
def test_impossible_rules_are_refused(change):
    (name,) = change
    with pytest.raises(FastbrainError, match=f"^{name} must be"):
        replace(STANDARD, **change)


@pytest.mark.parametrize("name", RULES)
def test_every_rule_can_be_typed_is_listed_and_is_in_the_manual(name):
    (row,) = (row for row in fastbrain.rules() if row["rule"] == name)
    for set_name, rules in RULE_SETS.items():
        assert RULES[name].parsed(name, as_typed(row[set_name]).upper()) == getattr(rules, name)
    cells = [
        f"`{name}`",
        RULES[name].meaning,
        *(as_typed(row[each.name]) if each.uses(name) else "–" for each in RULE_SETS.values()),
    ]
    assert f"| {' | '.join(cells)} |" in (ROOT / "docs" / "rule-sets.md").read_text("utf-8")


def test_rules_and_set_on_the_command_line(tmp_path, cli):
    table = cli("rules").stdout
    assert "site_exponent           -           1.25        0           -\n" in table
    assert max(map(len, table.splitlines())) <= 80
    changes = ("--set", "patience=none", "--set", "Site-Exponent=0.5", "--set", "max_rounds=1k")
    cli("evolve", *changes, "--rules", "classic", "--until", "90", "--minutes", 0, "--out", "run", code=3)
    result = fastbrain.resume(tmp_path / "run", minutes=0)
    assert result.settings.rules == replace(
        CLASSIC, site_exponent=0.5, max_rounds=1000, until=0.9, finish="exam"
    )
    assert result.generations == 2
    assert "time limit" in cli("resume", "run", "--minutes", 0, "--quiet", code=3).stdout


@pytest.mark.parametrize("function", [fastbrain.evolve, partial(fastbrain.sweep, seeds=1)])
def test_until_given_twice_is_refused(function):
    with pytest.raises(FastbrainError, match="until is given twice"):
        function(25, until=0.5, set={"Until": 0.9})


@pytest.mark.parametrize(
    ("arguments", "users"),
    [
        ({"set": {"site_exponent": 0}}, "standard and classic"),
        ({"rules": replace(GROWTH, min_mutations=3)}, "standard and classic"),
        ({"rules": "standard", "set": {"max_sprout": 10}}, "growth and task"),
        ({"rules": replace(CLASSIC, name="mine", kind_a_chance=0.2)}, "growth and task"),
        ({"rules": "classic", "set": {"sittings": 2}}, "growth, standard and task"),
        ({"set": {"withering": False, "wither_first": False}}, "growth"),
    ],
)
@pytest.mark.parametrize("function", [fastbrain.evolve, partial(fastbrain.sweep, seeds=1)])
def test_a_rule_that_could_have_no_effect_is_refused(function, arguments, users):
    with pytest.raises(FastbrainError, match=f"has no effect under .*; it is a rule of {users}$"):
        function(25, **arguments)


def test_a_rule_counts_as_used_once_another_calls_for_it():
    changes = {"mutation": "balanced", "site_exponent": 2}
    assert fastbrain.evolve(25, set=changes, generations=1).settings.rules.changes == changes
    assert fastbrain.evolve(25, rules=replace(GROWTH, name="mine"), generations=1).generations == 1
