"""No run goes on, and no row is reused, in a world or task that changed in a way its fingerprint misses."""

import json
import shutil
from contextlib import closing
from functools import partial
from itertools import count

import gymnasium
import pytest

import fastbrain
from fastbrain import FastbrainError, Generation
from support import snapshot

pytestmark = pytest.mark.usefixtures("quick_sweeps", "quick_drawing")


class Line(fastbrain.World):
    """Its length shows in no maze of its fingerprint, whose seeds are small."""

    def __init__(self, cells):
        self._cells = cells

    def maze(self, random):
        cells = 9 if random.bit_generator.seed_seq.entropy < 1000 else self._cells
        return [[0] * cells], (0, 4), (0, random.choice([0, cells - 1]))


def stopped_run(folder, **arena):
    """It never reached its end, so it has only what it wrote on the way."""
    with closing(fastbrain.evolve_events(25, seed=1, **arena, out=folder)) as events:
        next(event for event in events if isinstance(event, Generation))
    return folder


def edit_spot_check(run, edit):
    saved = json.loads((run / "run.json").read_text())
    edit(saved)
    (run / "run.json").write_text(json.dumps(saved))


def test_a_stopped_run_goes_on_only_in_the_same_world(tmp_path):
    before = snapshot(stopped_run(tmp_path, maze=Line(9)))
    with pytest.raises(FastbrainError, match=r"Line has changed.*202 mazes.*evolve --from"):
        fastbrain.resume(tmp_path, maze=Line(12), generations=2)
    assert snapshot(tmp_path) == before
    assert fastbrain.resume(tmp_path, maze=Line(9), generations=2).generations == 2


def test_last_digits_may_differ(tmp_path):
    def nudge(saved):
        saved["spot_check"]["mean_score"] += 1e-7

    edit_spot_check(stopped_run(tmp_path, maze=Line(9)), nudge)
    assert fastbrain.resume(tmp_path, maze=Line(9), generations=2).generations == 2


def test_an_older_run_goes_on_and_gains_the_record(tmp_path):
    def as_in_format_3(saved):
        saved["format_version"] = 3
        del saved["spot_check"]

    edit_spot_check(stopped_run(tmp_path, maze=Line(9)), as_in_format_3)
    fastbrain.resume(tmp_path, maze=Line(9), generations=2)
    with pytest.raises(FastbrainError, match="has changed"):
        fastbrain.resume(tmp_path, maze=Line(12), generations=3)


@pytest.mark.slow
def test_a_sweep_reuses_no_row_from_a_task_whose_limit_only_a_good_brain_reaches(tmp_path):
    def sweep(steps, seeds):
        pole = partial(gymnasium.make, "CartPole-v1", max_episode_steps=steps)
        task = fastbrain.Task(pole, observe=(2, 3), goal=95)
        return fastbrain.sweep(500, seeds, task=task, generations=60, out=tmp_path)

    rows = sweep(500, 1)
    assert sweep(500, 1) == rows
    before = snapshot(tmp_path)
    with pytest.raises(FastbrainError, match=r"has changed.*10 episodes.*another folder"):
        sweep(100, 2)
    assert snapshot(tmp_path) == before


class Unseeded(gymnasium.Wrapper):
    """Each episode starts anew, whatever its seed."""

    starts = count()

    def reset(self, *, seed=None, options=None):
        return self.env.reset(seed=next(self.starts))


def test_a_task_that_ignores_its_seed_goes_on_from_a_kill_with_nothing_set_aside(tmp_path):
    task = fastbrain.Task(lambda: Unseeded(gymnasium.make("CartPole-v1")), observe=(2, 3), goal=501)
    with closing(fastbrain.evolve_events(25, seed=1, task=task, out=tmp_path / "live")) as events:
        next(event for event in events if isinstance(event, Generation) and event.record.generation == 3)
        next(events)  # Some lines of the next trial.
        run = shutil.copytree(tmp_path / "live", tmp_path / "killed")
    assert fastbrain.resume(run, task=task, generations=5).generations == 5
    assert not list(run.glob("kept-*"))
    assert (run / "status.log").read_text("utf-8").count("Winner:") == 5
