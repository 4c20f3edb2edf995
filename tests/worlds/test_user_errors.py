"""An error in a user's world or callback reaches the user, whatever its type and wherever it is raised."""

import os
import threading

import numpy as np
import pytest

import fastbrain
from fastbrain import FastbrainError, Maze, World
from fastbrain.runs.brain_source import open_arena
from fastbrain.simulation.workers import Workers

BRAIN = fastbrain.design(1000, seed=1)
ERRORS = [StopIteration, FileNotFoundError, FastbrainError, SystemExit]


class Failing(World):
    """Raises `error` once, when `mazes_left` runs out."""

    exam_size = 40
    error = None
    mazes_left = -1

    def maze(self, random):
        self.mazes_left -= 1
        if self.mazes_left == 0:
            raise self.error
        return Maze(np.zeros((3, 3)), (0, 0), (2, 2))


def assert_reaches_the_caller(error, call):
    with pytest.raises(BaseException) as caught:
        call()
    if isinstance(error, StopIteration | FastbrainError):
        assert error in (caught.value, caught.value.__cause__)
    else:
        assert caught.value is error


@pytest.mark.parametrize("kind", ERRORS)
@pytest.mark.parametrize(
    "play",
    [
        lambda maze, _: fastbrain.evolve(1000, maze=maze, seed=1, generations=3, threads=1),
        lambda maze, _: fastbrain.evolve(1000, maze=maze, seed=1, generations=3, threads=2),
        lambda maze, _: fastbrain.test(BRAIN, maze=maze, threads=1),
        lambda maze, _: fastbrain.test(BRAIN, maze=maze, mazes=1100, threads=2),
        lambda maze, folder: fastbrain.test(BRAIN, maze=maze, out=folder / "a.csv"),
        lambda maze, _: fastbrain.explain(BRAIN, maze=maze, threads=1),
        lambda maze, _: fastbrain.watch(BRAIN, maze=maze, mazes=30),
        lambda maze, folder: fastbrain.watch(BRAIN, folder / "a.gif", maze=maze),
        lambda maze, folder: fastbrain.record(BRAIN, folder / "a.csv", maze=maze, mazes=30),
    ],
)
def test_a_worlds_error_reaches_the_caller(tmp_path, play, kind):
    arena = open_arena(Failing())
    arena.world.error = kind("mine")
    arena.world.mazes_left = 20
    assert_reaches_the_caller(arena.world.error, lambda: play(arena, tmp_path))
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("kind", [StopIteration, SystemExit])
def test_an_error_in_a_generation_played_ahead_reaches_the_caller(monkeypatch, kind):
    error = kind("mine")

    class FailingOnHelpers(Failing):
        def maze(self, random):
            if threading.current_thread() is not threading.main_thread():
                raise error
            return super().maze(random)

    monkeypatch.setattr(Workers, "map", lambda _, function, items: [function(item) for item in items])
    monkeypatch.setattr("fastbrain.evolution.lookahead.SECONDS_AHEAD", 1000)
    world = FailingOnHelpers()
    assert_reaches_the_caller(
        error, lambda: fastbrain.evolve(10**6, maze=world, seed=1, generations=50, threads=2)
    )


@pytest.mark.parametrize("stage", ["prune", "explanation_of"])
def test_a_report_does_not_hide_a_worlds_error(tmp_path, monkeypatch, stage):
    from fastbrain.api import report

    arena = open_arena(Failing())
    fastbrain.evolve(start=BRAIN, maze=arena, seed=1, generations=1, out=tmp_path)
    arena.world.error = FastbrainError("mine")
    original = getattr(report, stage)

    def failing_from_here(*arguments):
        arena.world.mazes_left = 5
        return original(*arguments)

    monkeypatch.setattr(report, stage, failing_from_here)
    assert_reaches_the_caller(arena.world.error, lambda: fastbrain.report(tmp_path, maze=arena))


@pytest.mark.slow
def test_a_worlds_error_is_in_the_row_of_a_sweep():
    parent = os.getpid()

    class FailingOnWorkers(World):
        def maze(self, random):
            if os.getpid() != parent:
                next(iter(()))
            return Maze(np.zeros((3, 3)), (0, 0), (2, 2))

    (row,) = fastbrain.sweep(25, 1, maze=FailingOnWorkers(), generations=1, workers=1)
    assert row["error"] == "RuntimeError: FailingOnWorkers.maze raised StopIteration"


@pytest.mark.parametrize("kind", ERRORS)
@pytest.mark.parametrize(
    "call",
    [
        lambda fail, folder: fastbrain.test(BRAIN, mazes=5, out=folder / "a.csv", on_progress=fail),
        lambda fail, folder: fastbrain.record(BRAIN, folder / "a.csv", on_progress=fail),
        lambda fail, _: fastbrain.record(BRAIN, on_progress=fail),
        lambda fail, _: fastbrain.explain(BRAIN, on_stage=fail),
        lambda fail, _: fastbrain.sweep(25, 1, generations=1, on_progress=fail),
        lambda fail, _: fastbrain.Mouse(BRAIN).tick(fail),
        lambda fail, _: fastbrain.lab.phrase("ab", on_generation=fail),
        lambda fail, _: fastbrain.lab.phrase("ab", on_progress=fail),
        lambda fail, _: fastbrain.lab.phrase("ab", on_notice=fail),
    ],
)
@pytest.mark.slow
def test_a_callbacks_error_reaches_the_caller(tmp_path, call, kind):
    error = kind("mine")

    def fail(*_):
        raise error

    assert_reaches_the_caller(error, lambda: call(fail, tmp_path))
    assert not list(tmp_path.iterdir())
