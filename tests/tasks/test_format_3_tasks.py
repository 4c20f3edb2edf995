"""data/format-3-tasks was written by release 0.3.0, which gave the figures here. Never remake it."""

import shutil

import pytest
from environments import ROOM

import fastbrain
from fastbrain import Task
from support import DATA, results_in


@pytest.fixture
def old(tmp_path):
    return shutil.copytree(DATA / "format-3-tasks", tmp_path / "old")


def test_a_run_has_the_senses_that_it_had_and_scores_as_it_did(old, tmp_path):
    body = fastbrain.load(old / "run").body
    assert [[each.name for each, _ in body.used_by(pair)] for pair in (0, 1)] == [["obs[3]"], ["obs[2]"]]
    fastbrain.save(old / "run", tmp_path / "bare")
    for brain, task in (
        (old / "run", None),
        (old / "run" / "mouse.brain.v13", "CartPole-v1"),
        (old / "run", Task("CartPole-v1", observe=(3, 2))),
        (tmp_path / "bare", "CartPole-v1"),
    ):
        score = fastbrain.test(brain, task=task, episodes=20, seed=1)
        assert (score.mean_return, score.mean_ticks) == (119.0, 952.0)


@pytest.mark.slow
def test_a_run_knows_its_task_and_goes_on_under_its_rules(old, cli):
    senses = fastbrain.load(old / "run").body.senses
    result = fastbrain.resume(old / "run", task="CartPole-v1", generations=20)
    assert [record.rounds for record in result.history] == [3] * 20
    assert result.brain.body.senses == senses
    cli("report", old / "run")
    assert fastbrain.evolve(start=old / "run", seed=1).complete


def test_a_run_with_senses_of_its_own_knows_them(old):
    task = Task(ROOM, senses=lambda seen: [0, 0, 27 * int(seen[0] > 21), 27 * int(seen[0] < 21)])
    assert fastbrain.test(old / "own-senses" / "mouse.brain.v1", task=task, seed=1).mean_return == 10.49
    assert fastbrain.resume(old / "own-senses", task=task, generations=3).generations == 3


@pytest.mark.slow
def test_a_sweep_knows_its_task_and_can_gain_seeds(old):
    before = results_in(old / "sweep")
    task = Task("CartPole-v1", observe=(3, 2))
    rows = fastbrain.sweep(500, 2, task=task, generations=12, workers=1, out=old / "sweep")
    assert [(row["run"], row["error"]) for row in rows] == [
        ("task-500-seed1", None),
        ("task-500-seed2", None),
    ]
    assert rows[0]["mean_return"] == 106.82
    assert before.items() <= results_in(old / "sweep").items()
    assert fastbrain.load(old / "sweep" / "task-500-seed2").body.ticks == 8
