"""The compiled step, `Controller` and the exported file all act alike."""

import ast
import csv
import runpy
import sys
from dataclasses import replace
from functools import partial

import gymnasium
import numpy as np
import pytest
from environments import ROOM, anything, controller_for, play, thermostat
from gymnasium import spaces

import fastbrain
from fastbrain import Body, Brain, Controller, FastbrainError, Task
from fastbrain.body import Input
from fastbrain.simulation.wiring import Wiring
from fastbrain.tasks.measuring import arena_of
from reference import ReferenceMouse
from support import dictate_noise, random_brain

BOX = spaces.Box(-2, 2, (3,))
KINDS = {
    "box, three actions": (BOX, spaces.Discrete(3, start=-1), {}),
    "grid, one number": (spaces.Box(0, 9, (2, 2), int), spaces.Box(-2, 3, (1,)), {}),
    "dict, two numbers": (
        spaces.Dict(at=BOX, mode=spaces.Discrete(3)),
        spaces.Box(np.array([0.1, -1]), np.array([0.7, 1]), dtype=np.float64),
        {},
    ),
    "dict of boxes": (spaces.Dict(b=BOX, a=spaces.Box(0, 5, (2, 1), int)), spaces.Discrete(2), {}),
    "one number in no row": (BOX, spaces.Box(-1, 1, ()), {}),
    "discrete": (spaces.Discrete(5), spaces.Discrete(4), {}),
    "tuple": (spaces.Tuple([spaces.Discrete(3), spaces.MultiBinary(2)]), spaces.Discrete(2), {}),
    "some numbers": (BOX, spaces.Discrete(2), {"observe": [2, 0]}),
    "own senses": (BOX, spaces.Discrete(4), {"senses": lambda seen: [*(6.6 * (seen + 2)), 3]}),
}


@pytest.mark.parametrize("kind", KINDS)
def test_a_controller_and_its_export_earn_the_returns_of_test(tmp_path, kind):
    observations, actions, details = KINDS[kind]
    task = anything(observations, actions, **details)
    brain = controller_for(task)
    fastbrain.test(brain, task=task, episodes=3, seed=1, out=tmp_path / "rows.csv")
    rows = list(csv.DictReader((tmp_path / "rows.csv").read_text().splitlines()))
    fastbrain.save(brain, tmp_path / "bare.brain")
    fastbrain.save(tmp_path / "bare.brain", tmp_path / "exported.py")
    exported = runpy.run_path(tmp_path / "exported.py")
    read = details.get("senses", partial(spaces.flatten, observations))
    if isinstance(observations, spaces.Box) and "senses" not in details:
        read = np.asarray

    def returns(controller, as_action):
        environment = task.environment(**task.args)
        for row in rows:
            controller.reset()
            yield play(environment, int(row["seed"]), lambda seen: as_action(controller.act(read(seen))))

    expected = pytest.approx([float(row["return"]) for row in rows], abs=0.01)
    assert list(returns(Controller(brain), lambda action: action)) == expected
    assert (
        list(
            returns(
                exported["Controller"](exported["BRAIN"]),
                lambda action: np.array(action, actions.dtype).reshape(actions.shape),
            )
        )
        == expected
    )
    assert list(returns(Controller(Brain.blank(25).with_body(brain.body)), lambda action: action)) != expected


@pytest.mark.parametrize(
    ("seed", "nodes", "actions"),
    [
        (1, 20, spaces.Discrete(2)),
        (2, 40, spaces.Discrete(3)),
        (3, 30, spaces.Box(-1, 1, (2,))),
        (4, 3000, spaces.Discrete(4)),
    ],
)
def test_the_compiled_step_equals_the_plain_one_under_noise(seed, nodes, actions):
    task = anything(BOX, actions, ticks=5)
    body = replace(controller_for(task, seed=seed).body, numb=["rear"])
    brain = random_brain(seed, nodes, wired=20 if nodes > 100 else None, degrees=(1, 3)).with_body(body)
    dice = np.random.default_rng(seed)
    noise, observations = dice.integers(4, min(nodes, 60), size=300 * 5), dice.normal(size=(300, 3))
    plain = Controller(brain)
    plain.mouse = ReferenceMouse(brain, noise.tolist())
    with arena_of(task) as arena:
        player = arena.player(Wiring.of(brain), 0)
        dictate_noise(player, noise)
        act = player.policy(arena.environment, observations[0])
        actions = [act(observation) for observation in observations]
    assert np.array_equal(actions, [plain.act(observation) for observation in observations])
    assert not np.array_equal(actions[:-12], actions[12:])  # Not merely silence.


def one_number(**details):
    return Body(reading="array", size=1, inputs=[Input(0, 10, 4, "obs[0]")], ticks=16, **details)


def test_in_silence_the_actions_take_turns_and_a_number_stays_in_the_middle():
    blank = Brain.blank(25)
    controller = Controller(blank.with_body(one_number(actions=(4, 5, 6))))
    assert [controller.act(0) for _ in range(5)] == [4, 5, 6, 4, 5]
    assert Controller(blank.with_body(one_number(ranges=[(2, 8)]))).act([0]).tolist() == [5]


def test_a_sense_of_two_gives_the_strongest_smell():
    body = one_number(actions=(0, 1), senses=[(1, 0), (-0.5, 1)])
    sensors = Controller(Brain.blank(25).with_body(body)).brain.sensors
    smells = {number: [sensor.smell([number]) for sensor in sensors] for number in (10, 14, 18, 1e6, 2)}
    assert smells == {
        10: [0, 0, 14, 0],
        14: [14, 0, 7, 0],
        18: [27, 0, 0, 0],
        1e6: [27, 0, 0, 27],
        2: [0, 27, 27, 0],
    }


def test_a_wrong_observation_is_answered_with_the_call_to_make():
    grid = Controller(controller_for(Task("Grid-v0")))
    for observation in (gymnasium.make("Grid-v0").reset(seed=0)[0], [1, 2]):
        with pytest.raises(FastbrainError, match=r"of size 4.*act\(gymnasium.spaces.flatten\(env"):
            grid.act(observation)
    with pytest.raises(FastbrainError, match="finite"):
        grid.act([1, 2, 3, np.nan])
    with pytest.raises(FastbrainError, match="no controller"):
        Controller(fastbrain.design(25))


def test_the_export_of_any_source_is_a_controller_with_no_maze_in_it(tmp_path, cli):
    run = fastbrain.evolve(task=ROOM, start=thermostat(), generations=1, seed=1, out=tmp_path / "run")
    cli("explain", "run", "--out", "minimal.brain")
    for source in ("run", run.brain_path, "minimal.brain"):
        cli("export", source, "--format", "python", "--out", "c.py")
        text, exported = (tmp_path / "c.py").read_text("utf-8"), runpy.run_path(tmp_path / "c.py")
        controller = exported["Controller"](exported["BRAIN"], seed=1)
        assert play(gymnasium.make(ROOM), 1, controller.act) >= 16
        assert not any(word in text.lower() for word in ("maze", "cheese", "field"))
    imports = [node for node in ast.walk(ast.parse(text)) if isinstance(node, ast.Import | ast.ImportFrom)]
    modules = {(getattr(node, "module", None) or node.names[0].name).split(".")[0] for node in imports}
    assert modules <= sys.stdlib_module_names
