"""Whole runs: how they learn, sit the exam, die out and finish."""

import re
from dataclasses import replace
from itertools import pairwise

import pytest

import fastbrain
from fastbrain import (
    STANDARD,
    Brain,
    Generation,
    Rounds,
    model,
)
from fastbrain.evolution.withering import withered
from support import (
    QUICK_RUN,
)


@pytest.mark.parametrize(("nodes", "maze"), [(500, "open"), (10**11, "open"), (10**6, "walls")])
@pytest.mark.slow
def test_a_blank_brain_learns_to_find_the_cheese(nodes, maze):
    result = fastbrain.evolve(nodes, seed=1, maze=maze)
    assert result.complete
    assert result.history[-1].exam_found == {"open": 256_036, "walls": 20_000}[maze]
    assert result.brain.connections < 2000
    assert fastbrain.test(result.brain, mazes=2000, seed=99, maze=maze).found >= 1995


def test_each_version_is_its_generations_winner(finished_run):
    history = fastbrain.resume(finished_run).history
    versions = [
        fastbrain.load(finished_run / f"mouse.brain.v{number + 1}") for number in range(len(history) + 1)
    ]
    assert versions[0] == Brain.blank(10**6, 1)
    assert [before != after for before, after in pairwise(versions)] == [row.mutant_won for row in history]
    assert versions[-1] == fastbrain.load(finished_run)


@pytest.mark.parametrize("sittings", [1, 3, None])
def test_one_brain_sits_the_exam_only_so_often(sittings):
    changes = {"sittings": sittings, "margin": 200, "speed_wins": False, "patience": 12}
    run = fastbrain.evolve(start=fastbrain.design(42, seed=2), seed=1, set=changes, generations=24)
    sat = [
        sum(record.exam_failed_at is not None for record in line)
        for line in (run.history[:12], run.history[12:])
    ]
    assert sat == [sittings] * 2 if sittings else min(sat) > 3


def test_a_line_dies_out_and_its_last_brain_stays_champion(tmp_path):
    rules, brains = replace(STANDARD, patience=6), {}
    for event in fastbrain.evolve_events(10**6, seed=1, rules=rules, out=tmp_path):
        if isinstance(event, Generation):
            brains[event.record.version] = event.brain
            if event.record.outcome == "died_out" and event.record.score > 5:
                break
    died = event.record
    assert (event.brain, died.mutations) == (Brain.blank(10**6, 1), 1)
    assert brains[died.version - 1] == brains[died.version - 6] != brains[died.version - 7]
    assert fastbrain.load(tmp_path) == brains[died.version - 1]
    assert fastbrain.resume(tmp_path, generations=died.generation + 1).brain == brains[died.version - 1]


def test_classic_stops_on_a_streak_and_reports_the_true_figure(tmp_path):
    result = fastbrain.evolve(start=fastbrain.design(60, seed=2), rules="classic", seed=1, out=tmp_path)
    last = result.history[-1]
    assert result.complete
    assert last.control_score > 99.9
    assert last.exam_found < last.exam_mazes == 256_036
    printed = float(re.search(r"cheese ([\d.]+)% of", (tmp_path / "status.log").read_text("utf-8"))[1])
    assert 0 <= 100 * last.exam_found / last.exam_mazes - printed < 0.1
    assert printed == pytest.approx(100 * fastbrain.test(tmp_path, mazes=20_000, seed=5).share_found, abs=0.5)


@pytest.mark.slow
def test_until_finishes_on_that_share_and_gives_the_true_figure(tmp_path):
    runs = [fastbrain.evolve(**QUICK_RUN, until=0.6, threads=n, out=tmp_path / str(n)) for n in (1, 3)]
    last = runs[0].history[-1]
    assert runs[0].history == runs[1].history
    assert 0.6 * 256_036 <= last.exam_found < last.exam_mazes == 256_036
    figure = f"cheese {last.exam_found * 1000 // 256_036 / 10}% of the time"
    assert figure in (tmp_path / "1" / "status.log").read_text("utf-8")


def test_a_listener_cannot_change_what_evolves():
    for event in fastbrain.evolve_events(25, seed=1, generations=10):
        if isinstance(event, Rounds):
            event.scores[:], event.means[:], event.moves[:] = 100, 100, 0
    assert event.lineage.last == fastbrain.evolve(25, seed=1, generations=10).history[-1]


@pytest.mark.slow
def test_it_searches_finishes_and_says_how(tmp_path, cli):
    result = cli("evolve", "--nodes", "25k", "--seed", 1, "--out", "run")
    run = fastbrain.resume(tmp_path / "run")
    assert run.history[-1].exam_found == 256_036 and run.brain == withered(run.brain)
    assert "Mutate:   connections in a sprout" in result.stderr and "  Mutate: 500\n" in result.stdout

    births = [row.generation for row in run.history if row.outcome == "died_out"]
    line = run.history[births[-1] if births else 0 :]
    report = fastbrain.report(run.folder).read_text("utf-8")
    hidden = len(set(run.brain.connected.tolist()) - set(model.NAMES))
    for text in (result.stdout, report):
        for motor in ("forward", "back", "left", "right"):
            assert f"{motor} {next(row.generation for row in line if motor in row.motors):,}" in text
        assert f"{sum(row.tried for row in run.history):,} new connections" in text
        assert f"{hidden} hidden neuron" in text
