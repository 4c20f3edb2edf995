"""Gymnasium tasks: the kernel equals the plain model, runs repeat, and every fault names its cause."""

import csv
import json
import math
import runpy
import shutil
import sys
from dataclasses import replace
from functools import partial

import gymnasium
import numpy as np
import pytest
from PIL import Image

import fastbrain
from fastbrain import FastbrainError, Task
from fastbrain.base.streams import Stream
from fastbrain.simulation.player import never
from fastbrain.simulation.wiring import Wiring
from fastbrain.tasks.plain import Voter, smells_of
from reference import ReferenceMouse
from support import dictate_noise, random_brain, records_of, voltages_of, wired


class Thermostat(gymnasium.Env):
    """Action 0 cools and 1 warms. Each of 20 steps earns 1 if it ends within a degree of the target."""

    action_space = gymnasium.spaces.Discrete(2)
    render_mode = "rgb_array"
    steps_taken = 0
    fault = None  # A test may put a function here, to spoil what a step gives.

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.error, self.steps = self.np_random.uniform(-4, 4), 0
        return [self.error], {}

    def step(self, action):
        Thermostat.steps_taken += 1
        self.error += action - 0.5
        self.steps += 1
        given = [self.error], float(abs(self.error) < 1), False, self.steps == 20, {}
        return Thermostat.fault(*given) if Thermostat.fault else given

    def render(self):
        return np.full((20, 30, 3), (0, 200, 0), np.uint8)


OWN = Task(Thermostat, goal=15)
ID = "fastbrain-tests/Thermostat-v0"
gymnasium.register(ID, lambda render_mode=None: Thermostat(), reward_threshold=15)


@pytest.fixture(scope="module")
def task_run(tmp_path_factory):
    """A complete run. Copy it to change it."""
    result = fastbrain.evolve(task=ID, seed=2, out=tmp_path_factory.mktemp("task") / "run")
    assert result.complete
    return result.folder


def play(environment, seed, act):
    observation, total, is_over = environment.reset(seed=seed)[0], 0, False
    while not is_over:
        observation, reward, terminated, truncated, _ = environment.step(act(observation))
        total += reward
        is_over = terminated or truncated
    return total


@pytest.mark.parametrize(("seed", "nodes", "motors"), [(1, 20, 2), (2, 40, 3), (3, 30, 4), (4, 3000, 4)])
def test_the_kernel_votes_as_the_plain_model_does(seed, nodes, motors):
    brain = random_brain(seed, nodes, wired=20 if nodes > 100 else None, degrees=(1, 3))
    arena = replace(OWN.arena(), actions=range(motors), ticks=5)
    dice = np.random.default_rng(seed)
    noise = dice.integers(4, min(nodes, 60), size=300 * arena.ticks)
    player = arena.player(Wiring.of(brain), 0)
    player.restart = lambda _: dictate_noise(player, noise)
    voter = player.voter(seed)
    plain = Voter(ReferenceMouse(brain, noise.tolist()), arena.actions, arena.ticks)
    plain.mouse.firings, plain.mouse.ticks, plain.mouse.place = [], 0, None

    steps = (dice.integers(28, size=(300, 4)) * dice.integers(2, size=(300, 4))).tolist()
    votes = [voter(*smells) for smells in steps]
    assert votes == [plain.vote(smells) for smells in steps]
    assert votes != [step % motors for step in range(300)]
    assert all(voltages_of(player)[motor] == plain.mouse.voltages[motor] for motor in range(4))


def test_in_silence_the_actions_take_turns():
    voter = Voter(fastbrain.Mouse(fastbrain.Brain.blank(25)), (4, 5, 6), 8)
    assert [voter.vote([27, 0, 0, 27]) for _ in range(5)] == [4, 5, 6, 4, 5]


def test_a_smell_is_27_at_its_scale_and_never_more():
    assert smells_of([9, 1.0, -0.5], (1, 2), (3, 0.5)) == [9, 0, 0, 27]
    assert smells_of([-1.0, 1e300], (0, 1), (3, 0.5)) == [0, 9, 27, 0]


def test_a_mouse_can_be_reset():
    mouse = fastbrain.Mouse(fastbrain.design(25, seed=1), seed=1)
    stored = dict(mouse.voltages)
    mouse.tick([27, 3, 0, 0])
    assert mouse.voltages != stored and mouse.fired
    mouse.reset()
    assert (mouse.voltages, mouse.fired) == (stored, [])


def test_the_exam_is_passed_by_the_mean():
    arena, wiring = OWN.arena(), Wiring.of(wired(10**6, {5: (0,), 6: (1,)}))

    def sat(pass_mark):
        exam = arena.exam(wiring, Stream(1), until=pass_mark / 100)
        return exam.sit_alone(never), exam.failed_at

    score, failed_at = sat(50)
    assert (score.mazes, failed_at) == (100, None)
    assert 0 < score.found < 100  # Episodes short of the goal do not fail it.
    assert sat(score.mean_score + 0.01)[1] is not None
    assert sat(200)[1] == 10


def test_cart_pole_is_learned_and_its_export_plays_it(tmp_path, cli):
    task = ("--task", "CartPole-v1", "--observe", "2,3", "--goal", 100)
    facts = json.loads(cli("evolve", *task, "--seed", 1, "--out", "run", "--json").stdout)
    assert (facts["complete"], facts["rules"]) == (True, "task")
    cli("export", "run", "--format", "python", "--out", "pole.py")
    pole = runpy.run_path(tmp_path / "pole.py")
    voter = pole["Voter"](pole["Mouse"](pole["BRAIN"], seed=1), pole["ACTIONS"], pole["TICKS"])
    returns = []
    for seed in range(20):
        voter.reset()
        returns.append(
            play(gymnasium.make("CartPole-v1"), seed, lambda seen: voter.vote(pole["senses"](seen)))
        )
    assert np.mean(returns) > 90
    assert np.mean(returns) == pytest.approx(facts["mean_return"], rel=0.3)


def test_the_returns_that_test_gives_are_the_environments_own(tmp_path):
    score = fastbrain.test(fastbrain.Brain.blank(25), task=OWN, mazes=15, seed=1, out=tmp_path / "rows.csv")
    rows = list(csv.DictReader((tmp_path / "rows.csv").read_text().splitlines()))
    environment = Thermostat()
    returns = [play(environment, int(row["seed"]), lambda _: environment.steps % 2) for row in rows]
    assert [float(row["return"]) for row in rows] == returns
    assert len(set(returns)) > 1
    assert score.mean_return == pytest.approx(np.mean(returns))


def test_the_commands_speak_of_episodes_and_returns(tmp_path, cli, task_run):
    run = shutil.copytree(task_run, tmp_path / "run")
    assert json.loads(cli("test", run, "--json").stdout)["mean_return"] > 14
    cli("draw", run, "--out", "brain.gv")
    cli("report", run)
    diagram, page = (tmp_path / "brain.gv").read_text("utf-8"), (run / "report.html").read_text("utf-8")
    assert all(name in diagram for name in ("obs[0]+", "obs[0]-", "action 1", "unused"))
    assert f"--task</span> <span>{ID}" in page
    printed = [cli(command, run).stdout for command in ("resume", "follow", "test", "explain")]
    for text in (*printed, diagram, page):
        assert "episodes" in text and "return" in text.lower()
        assert not any(word in text for word in ("cheese", "mazes", "front", "forward", "and-wired"))
    assert "cheese" not in (run / "status.log").read_text("utf-8")


def test_a_gif_shows_the_environments_frames(tmp_path, cli, task_run):
    cli("watch", task_run, "--gif", "task.gif", "--mazes", 1)
    with Image.open(tmp_path / "task.gif") as gif:
        assert gif.n_frames == 21
        assert math.dist(gif.convert("RGB").getpixel((200, 226)), (0, 200, 0)) < 10


def test_what_cannot_work_on_a_task_says_so(refused, task_run):
    assert "only with --gif" in refused("watch", task_run)
    assert "only in a maze" in refused("record", task_run, "--out", "spikes.csv")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("--task", "CartPol-v1"), "Did you mean: `CartPole`?"),
        (("--task", "CartPole"), "with its version, as CartPole-v1"),
        (("--task", "no_such_module:Name-v0"), "No module named 'no_such_module'"),
        (("--task", "Pendulum-v1"), "Discrete with 2 to 4 values; Pendulum-v1 has Box"),
        (("--task", "CartPole-v1"), "with --observe; in random play they were 0 (-"),
        (("--task", "CartPole-v1", "--observe", "2,4"), "(2, 4) will not do"),
        (("--task", "CartPole-v1", "--observe", "0,1,2"), "(0, 1, 2) will not do"),
        (("--task", "Blackjack-v1", "--observe", "0,1"), "no reward_threshold"),
        (("--task", ID, "--goal", "1"), "must be above a blank brain's mean return"),
        (("--task", ID, "--goal", "nan"), "the goal must be a number"),
        (("--task", ID, "--maze", "fence"), "name only one"),
        (("--task", ID, "--smell", "straight"), "smell does not apply"),
    ],
)
def test_a_bad_task_is_refused_before_any_work(tmp_path, refused, arguments, cause):
    assert cause in refused("evolve", *arguments)
    assert not list(tmp_path.iterdir())


def test_without_gymnasium_a_run_is_drawn_and_one_line_says_what_to_install(
    monkeypatch, cli, refused, task_run
):
    monkeypatch.setitem(sys.modules, "gymnasium", None)
    assert ".[tasks]" in refused("evolve", "--task", "CartPole-v1")
    assert ".[tasks]" in refused("test", task_run)
    cli("draw", task_run, "--out", "brain.gv")


def raising(error, *_):
    raise error


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        (partial(raising, StopIteration), "Thermostat failed with StopIteration"),
        (partial(raising, KeyError("heat")), "failed with KeyError: 'heat'"),
        (lambda seen, _, *rest: (seen, math.inf, *rest), "a reward that is not finite: inf"),
        (lambda seen, _, *rest: (seen, 1e20, *rest), "too large to score"),
        (lambda _, *rest: ([math.nan], *rest), "an observation that is not finite"),
        (lambda seen, reward, *_: (seen, reward, False, False, {}), "passed the limit of 100,000 steps"),
    ],
)
def test_a_fault_stops_the_run_and_resuming_is_exact(tmp_path, monkeypatch, fault, cause):
    settings = {"task": OWN, "seed": 4, "generations": 16}
    with monkeypatch.context() as patch, pytest.raises(FastbrainError, match=cause):
        for event in fastbrain.evolve_events(**settings, threads=2, out=tmp_path / "broken"):
            if isinstance(event, fastbrain.Generation) and event.record.generation == 5:
                patch.setattr(Thermostat, "fault", fault)
    fastbrain.resume(tmp_path / "broken", task=Task(Thermostat))
    fastbrain.evolve(**settings, threads=1, out=tmp_path / "whole")
    assert records_of(tmp_path / "broken") == records_of(tmp_path / "whole")


def test_senses_of_ones_own_are_checked_and_must_be_handed_back(tmp_path):
    def senses(seen):
        return [0, 0, 27 * (seen[0] > 0), 27 * (seen[0] < 0)]

    task, run = replace(OWN, senses=senses), tmp_path / "run"
    brain = wired(10**6, {7: (0,), 8: (1,)})
    assert (
        fastbrain.test(brain, task=task, seed=1).mean_return
        > 15
        > fastbrain.test(brain, task=OWN).mean_return
    )
    fastbrain.evolve(task=task, seed=1, generations=1, out=run)
    for other, cause in (
        (None, "pass it as task="),
        (OWN, "senses of its own"),
        (replace(task, goal=14), "not the same"),
        (replace(task, senses=lambda seen: senses(seen)[::-1]), "not the same"),
        (replace(task, senses=lambda seen: [0.5] * 4), "four whole numbers from 0 to 27"),
    ):
        with pytest.raises(FastbrainError, match=cause):
            fastbrain.resume(run, task=other, generations=2)
    assert fastbrain.resume(run, task=task, generations=2).generations == 2


def test_senses_of_ones_own_cannot_hide_a_nan(monkeypatch):
    monkeypatch.setattr(Thermostat, "fault", lambda _, *rest: ({"errors": [np.array([math.nan])]}, *rest))
    with pytest.raises(FastbrainError, match="an observation that is not finite"):
        fastbrain.evolve(task=replace(OWN, senses=lambda _: [0] * 4), generations=1)


def test_two_tasks_that_only_look_alike_are_not_swept_as_one():
    alike = [Task(lambda: Thermostat(), goal=15), Task(lambda: Thermostat(), goal=15)]
    with pytest.raises(FastbrainError, match="cannot be told apart"):
        fastbrain.sweep(25, 1, task=alike, generations=1)


def test_an_environment_that_ignores_its_seed_is_told_so_and_can_be_resumed(tmp_path, caplog):
    class Careless(Thermostat):
        def reset(self, *, seed=None, options=None):
            return super().reset()

    fastbrain.evolve(task=Task(Careless, goal=15), generations=1, out=tmp_path)
    assert "does not honour its seed" in caplog.text
    assert fastbrain.resume(tmp_path, task=Task(Careless), generations=2).generations == 2


def test_a_folder_cannot_have_a_module_imported(tmp_path, monkeypatch, cli, refused, task_run):
    run = shutil.copytree(task_run, tmp_path / "run")
    (tmp_path / "named_by_a_folder.py").touch()
    monkeypatch.syspath_prepend(tmp_path)
    name = f"named_by_a_folder:{ID}"
    (run / "run.json").write_text((run / "run.json").read_text().replace(ID, name))
    for command in (["test"], ["explain"], ["watch", "--gif", "x.gif"]):
        assert f"--task {name}" in refused(*command, run)
    assert f"--task {name}" in refused("evolve", "--from", run)
    for command in (["draw", "--out", "x.gv"], ["resume"], ["export", "--format", "python", "--out", "x.py"]):
        cli(*command, run)
    assert "named_by_a_folder" not in sys.modules
    cli("test", run, "--task", name)
    assert sys.modules.pop("named_by_a_folder")


def test_a_sweep_gives_the_returns_of_single_runs(tmp_path):
    class Local(gymnasium.Env):  # A worker gets it whole, since it cannot import this file.
        action_space = gymnasium.spaces.Discrete(2)

        def reset(self, *, seed=None, options=None):
            super().reset(seed=seed)
            self.side = self.np_random.normal()
            return self.side, {}

        def step(self, action):
            return self.side, float(action == (self.side > 0)), True, False, {}

    task = Task(Local, goal=0.9)
    rows = fastbrain.sweep(100, 2, task=task, generations=10, workers=1, out=tmp_path)
    for row in rows:
        alone = fastbrain.evolve(100, task=task, seed=row["seed"], generations=10)
        assert (row["rules"], row["mean_return"]) == ("task", alone.sample.brain.mean_return)
    assert len(rows) == 2 and "Return" in str(rows.summary)
    assert "mean_return_median" in (tmp_path / "summary.csv").read_text()
