"""Every fault in a user's environment names its cause, loses nothing, and leaves nothing open."""

import math
from dataclasses import replace
from functools import partial

import pytest
from environments import WATCHED, Lamp, Watched, thermostat

import fastbrain
from fastbrain import FastbrainError, Task
from support import records_of


def raising(error, *_):
    raise error


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        (partial(raising, StopIteration), "Watched failed with StopIteration"),
        (
            partial(raising, KeyError("heat")),
            r"failed with KeyError: 'heat' \(test_environment.py, line \d+\)",
        ),
        (lambda seen, _, *rest: (seen, math.inf, *rest), "a reward that is not finite: inf"),
        (lambda seen, _, *rest: (seen, [1, 2], *rest), "a reward that is not one number"),
        (lambda seen, _, *rest: (seen, 1e20, *rest), "too large to score"),
        (lambda _, *rest: ([math.nan], *rest), "an observation that is not finite"),
    ],
)
def test_a_fault_stops_the_run_and_resuming_is_exact(tmp_path, monkeypatch, fault, cause):
    settings = {"task": replace(WATCHED, goal=20), "seed": 4, "generations": 8}
    with monkeypatch.context() as patch, pytest.raises(FastbrainError, match=cause):
        for event in fastbrain.evolve_events(**settings, threads=2, out=tmp_path / "broken"):
            if isinstance(event, fastbrain.Generation) and event.record.generation == 5:
                patch.setattr(Watched, "fault", fault)
    fastbrain.resume(tmp_path / "broken", task=Task(Watched))
    fastbrain.evolve(**settings, threads=1, out=tmp_path / "whole")
    assert records_of(tmp_path / "broken") == records_of(tmp_path / "whole")


@pytest.mark.slow
def test_every_environment_is_closed(tmp_path, monkeypatch):
    task, run = Task(Lamp, goal=16), tmp_path / "run"
    calls = [
        partial(fastbrain.evolve, task=task, seed=1, generations=1, out=run),
        partial(fastbrain.resume, run, task=task, generations=2),
        partial(fastbrain.test, run, task=task),
        partial(fastbrain.explain, run, task=task),
        partial(fastbrain.watch, run, tmp_path / "a.gif", task=task, mazes=1),
        partial(fastbrain.report, run, task=task),
    ]
    kept = []  # So that nothing is closed merely by being forgotten.
    for call in calls:
        before, steps = Watched.made, Watched.steps
        kept.append(call())
        assert before < Watched.made == Watched.closed
        last_step = 2 * Watched.steps - steps - 1  # If the call is repeated.
        for error in (
            (KeyboardInterrupt, ValueError) if call.func in (fastbrain.test, fastbrain.watch) else ()
        ):

            def fault(*given, error=error, last_step=last_step):
                return raising(error) if Watched.steps >= last_step - 100 else given

            with monkeypatch.context() as patch, pytest.raises((KeyboardInterrupt, FastbrainError)) as caught:
                patch.setattr(Watched, "fault", fault)
                call()
            assert isinstance(caught.value.__cause__ or caught.value, error)
            kept.append(caught)
            assert Watched.made == Watched.closed

    events = fastbrain.evolve_events(task=task, seed=1)
    next(event for event in events if isinstance(event, fastbrain.Generation))
    assert Watched.made > Watched.closed
    with pytest.raises(KeyboardInterrupt):
        events.throw(KeyboardInterrupt)
    assert Watched.made == Watched.closed


class Game(Lamp):
    """As many a game is written: closing one shuts down a library that all share, and then exits."""

    is_library_up = False

    def __init__(self, render_mode=None):
        super().__init__(render_mode)
        Game.is_library_up = True

    def step(self, action):
        assert Game.is_library_up
        observation, reward, *rest = super().step(action)
        return observation, [reward], *rest

    def close(self):
        super().close()
        Game.is_library_up = False
        raise SystemExit


@pytest.mark.slow
def test_a_game_that_shuts_its_library_down_can_be_evolved_and_reported(tmp_path):
    task = Task(Game, goal=16)
    assert fastbrain.evolve(task=task, seed=1, out=tmp_path).complete
    page = fastbrain.report(tmp_path, task=task).read_text("utf-8")
    assert "data:image/gif" in page and "Essential connections" in page


def test_an_endless_episode_is_cut_and_that_is_said_once(caplog):
    blank = fastbrain.Brain.blank(25)  # It steps to and fro.
    assert fastbrain.test(blank, task="Walk-v0", episodes=3).mean_return == -10_000
    assert caplog.text.count("cut at 10,000 steps") == 1
    caplog.clear()
    assert fastbrain.test(blank, task=Task("Walk-v0", max_steps=30), episodes=3).mean_return == -30
    own_limit = Task("Walk-v0", args={"max_episode_steps": 10_050})
    assert fastbrain.test(blank, task=own_limit, episodes=1).mean_return == -10_050
    assert "cut at" not in caplog.text


def test_senses_of_ones_own_are_checked_and_must_be_handed_back(tmp_path):
    def senses(seen):
        return [0, 0, 26.6 * (seen[0] > 21), 26.6 * (seen[0] < 21)]

    task = replace(WATCHED, senses=senses)
    result = fastbrain.evolve(task=task, seed=1, out=tmp_path / "complete")
    assert result.complete and result.sample.brain.mean_return > 16
    fastbrain.evolve(task=task, seed=1, generations=1, out=(run := tmp_path / "run"))
    for other, cause in (
        (None, "pass it as task="),
        (WATCHED, "senses of its own"),
        (replace(task, goal=14), "other episodes or parameters"),
        (replace(task, senses=lambda seen: senses(seen)[::-1]), "other episodes or parameters"),
        (replace(task, senses=lambda seen: [28] * 4), "four numbers from 0 to 27"),
        (replace(task, senses=lambda seen: [1] * 3), "four numbers from 0 to 27"),
    ):
        with pytest.raises(FastbrainError, match=cause):
            fastbrain.resume(run, task=other, generations=2)
    assert fastbrain.resume(run, task=task, generations=2).generations == 2
    with pytest.raises(FastbrainError, match="takes no senses="):
        fastbrain.test(thermostat(), task=task)


def test_senses_of_ones_own_cannot_hide_a_nan(monkeypatch):
    monkeypatch.setattr(Watched, "fault", lambda _, *rest: ({"errors": [[math.nan]]}, *rest))
    with pytest.raises(FastbrainError, match="an observation that is not finite"):
        fastbrain.evolve(task=replace(WATCHED, senses=lambda _: [0] * 4), generations=1)
