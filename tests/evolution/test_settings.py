"""Settings and rules as values, and what the API does with values that are wrong."""

import copy
import json
import pickle
from dataclasses import FrozenInstanceError, replace
from functools import partial

import numpy as np
import pytest

import fastbrain
from fastbrain import CLASSIC, GROWTH, STANDARD, Brain, FastbrainError, Rounds, Settings
from fastbrain.base.streams import Stream
from fastbrain.evolution.rules import RULE_SETS, RULES, as_typed
from fastbrain.runs.brain_source import open_arena
from fastbrain.simulation.wiring import Wiring
from fastbrain.views.text.captions import search_facts
from fastbrain.worlds.open_field import OpenField
from support import QUICK_RUN, ROOT, random_brain

BRAIN = fastbrain.design(seed=1)


@pytest.mark.parametrize("rules", [STANDARD, CLASSIC, GROWTH, replace(GROWTH, name="mine", until=0.9)])
@pytest.mark.parametrize("maze", ["open", "walls", "fence", ROOT / "examples" / "spiral.maze"])
def test_settings_turn_into_plain_data_and_back(rules, maze):
    settings = Settings(
        1e6, np.int64(7), rules, open_arena(maze, "straight", ["rear", "front"]), 99, "a brain"
    )
    again = Settings.from_dict(json.loads(json.dumps(settings.to_dict())))
    assert (again, hash(again), again.arena.description) == (
        settings,
        hash(settings),
        settings.arena.description,
    )
    with pytest.raises(FrozenInstanceError):
        again.seed = 8


@pytest.mark.parametrize("given", [{"generations": 10_000}, {"generations": 9}, {"rules": "growth"}])
def test_settings_refuse_a_second_value_even_if_it_is_the_default(given):
    with pytest.raises(FastbrainError, match="Settings hold"):
        fastbrain.evolve(Settings(25, 1, "standard", generations=2), **given)


def test_settings_repeat_their_run(tmp_path):
    rules = replace(STANDARD, tolerance=np.int64(4), min_mutations=np.int64(7), max_mutations=7)
    first = fastbrain.evolve(25, rules=rules, generations=3, maze="fence", numb="left", out=tmp_path)
    saved = Settings.from_dict(json.loads((tmp_path / "run.json").read_text())["settings"])
    assert fastbrain.evolve(saved).history == first.history
    assert [record.mutations for record in first.history] == [7, 7, 7]
    assert "modified standard rules (min_mutations=7, max_mutations=7, tolerance=4)" in (
        tmp_path / "brain.gv"
    ).read_text("utf-8")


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


@pytest.mark.slow
def test_until_finishes_on_that_share_and_gives_the_true_figure(tmp_path):
    runs = [fastbrain.evolve(**QUICK_RUN, until=0.6, threads=n, out=tmp_path / str(n)) for n in (1, 3)]
    last = runs[0].history[-1]
    assert runs[0].history == runs[1].history
    assert 0.6 * 256_036 <= last.exam_found < last.exam_mazes == 256_036
    figure = f"cheese {last.exam_found * 1000 // 256_036 / 10}% of the time"
    assert figure in (tmp_path / "1" / "status.log").read_text("utf-8")


def test_a_share_of_the_exam_allows_exactly_the_rest_to_be_missed():
    blank = Wiring.of(fastbrain.Brain.blank(10**6))  # It misses every maze.
    for until, allowed in (1, 0), (0.95, 5), (0.07, 93), (0.99999, 0):
        exam = OpenField().exam(blank, Stream(1), 100, until)
        exam.sit_alone()
        assert exam.failed_at == allowed + 1


@pytest.mark.parametrize(
    ("function", "arguments"),
    [
        *(
            (fastbrain.evolve_events, {name: value})
            for name, values in {
                "nodes": [25.5, "1M", True, 10**5000, Settings(9, 1, start="another")],
                "seed": [-1, "1"],
                "rules": ["x", {"margin": 1}],
                "set": [
                    {"margn": 1},
                    {"tolerance": "1"},
                    {"speed_wins": "false"},
                    {"mutation": []},
                    "margin=1",
                    {1: 1},
                ],
                "until": [95, "95%"],
                "minutes": ["1", float("nan")],
                "maze": [lambda: 0, fastbrain.World, 3, "", "a\0"],
                "smell": ["curved", 1],
                "numb": ["up", [5], 7],
                "start": [3],
                "threads": [0],
                "out": [3, False],
            }.items()
            for value in values
        ),
        (fastbrain.resume_events, {"run": None}),
        (fastbrain.resume_events, {"run": "missing"}),
        (fastbrain.thin, {"run": 3}),
        (fastbrain.report, {"run": BRAIN}),
        (fastbrain.load, {"source": None}),
        (fastbrain.save, {"brain": BRAIN, "path": None}),
        (fastbrain.save, {"brain": BRAIN, "path": "a", "format": []}),
        (fastbrain.test, {"brain": BRAIN, "mazes": "all"}),
        (fastbrain.test, {"brain": BRAIN, "on_progress": True}),
        (fastbrain.draw, {"brain": BRAIN, "everything": "no"}),
        (fastbrain.explain, {"brain": BRAIN, "budget": "1"}),
        (fastbrain.watch, {"brain": BRAIN, "gif": "a.png"}),
        (fastbrain.design, {"nodes": None}),
        (fastbrain.sweep, {"nodes": [], "seeds": 1}),
        (fastbrain.sweep, {"nodes": "25,500", "seeds": 1}),
        (fastbrain.sweep, {"nodes": 25, "seeds": [1, 2]}),
        (fastbrain.sweep, {"nodes": 25, "seeds": 1, "set": {"margin": ["1"]}}),
        (fastbrain.sweep, {"nodes": 25, "seeds": 1, "rules": {"margin": 1}}),
        (fastbrain.sweep, {"nodes": 25, "seeds": 1, "generations": 0}),
        (Settings.from_dict, {"saved": []}),
        (Settings.from_dict, {"saved": {"nodes": 9}}),
        (fastbrain.Rules, {"tolerance": "1"}),
        (BRAIN.with_neurons, {"changes": {5: ("A", 1, (1.5,))}}),
        (BRAIN.with_neurons, {"changes": {5: fastbrain.Neuron("A", 1, (1.5,))}}),
        (BRAIN.neuron, {"number": 1.5}),
    ],
    ids=lambda value: getattr(value, "__name__", None) or "-".join(value),
)
def test_a_wrong_value_is_refused_at_the_call_in_one_line(tmp_path, monkeypatch, function, arguments):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(FastbrainError) as refusal:
        function(**arguments)
    assert str(refusal.value).isprintable() and len(str(refusal.value)) < 200
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("clone", [copy.copy, copy.deepcopy, lambda brain: pickle.loads(pickle.dumps(brain))])
def test_a_copied_brain_is_as_immutable_as_any(clone):
    brain = clone(random_brain(1, 30))
    assert brain == random_brain(1, 30)
    assert not any(array.flags.writeable for array in (*brain.arrays, brain.sources, brain.connected))


def test_a_brain_owns_its_arrays_and_takes_only_whole_numbers():
    targets = np.array([1, 2])
    brain = Brain(9, 0, [5], [0], [1], [1], targets[:1])
    targets[0] = 10**9
    assert brain.neuron(5).targets == (1,)
    with pytest.raises(FastbrainError, match="a target must be a whole number"):
        replace(brain, targets=np.array([1.5]))


def test_a_listener_cannot_change_what_evolves():
    for event in fastbrain.evolve_events(25, seed=1, generations=10):
        if isinstance(event, Rounds):
            event.scores[:], event.means[:], event.moves[:] = 100, 100, 0
    assert event.lineage.last == fastbrain.evolve(25, seed=1, generations=10).history[-1]


def test_a_score_keeps_the_seed_that_was_drawn():
    brain = random_brain(1, 30)
    score = fastbrain.test(brain, mazes=50)
    assert fastbrain.test(brain, mazes=50, seed=score.seed) == score


@pytest.mark.parametrize("function", [fastbrain.evolve, partial(fastbrain.sweep, seeds=1)])
def test_until_given_twice_is_refused(function):
    with pytest.raises(FastbrainError, match="until is given twice"):
        function(25, until=0.5, set={"Until": 0.9})


def test_the_way_on_from_a_thinned_run_keeps_its_rules(tmp_path):
    fastbrain.evolve(25, seed=1, rules="growth", set={"patience": None}, generations=1, out=tmp_path)
    fastbrain.thin(tmp_path)
    with pytest.raises(FastbrainError, match=r"evolve --from .* --rules growth --set patience=none`"):
        fastbrain.resume(tmp_path, generations=2)


@pytest.mark.slow
def test_a_swept_rule_takes_a_list_that_looks_like_thousands(tmp_path, cli):
    sweep = ("sweep", "--nodes", 25, "--seeds", 1, "--generations", 1, "--out", "sweep", "--json")
    runs = json.loads(cli(*sweep, "--set", "patience=5,100").stdout)["runs"]
    assert [run["patience"] for run in runs] == [5, 100]
    with pytest.raises(FastbrainError, match="is not a run folder: it holds a sweep"):
        fastbrain.report(tmp_path / "sweep")


def test_motors_are_said_to_be_one_lines_once_a_line_has_died_out():
    for patience, start in ((None, "first reached"), (15, "in this brain's line, first reached")):
        run = fastbrain.evolve(500, seed=1, maze="fence", set={"patience": patience}, generations=100)
        assert search_facts(run.lineage, run.brain)["Motors"].startswith(start)
