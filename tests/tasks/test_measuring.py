"""What is learned of an environment before any brain plays, and what is refused then."""

import itertools
import random
from functools import partial

import gymnasium
import numpy as np
import own_tasks
import pytest
from environments import ROOM, anything
from gymnasium import spaces

import fastbrain
from fastbrain import FastbrainError, Task
from fastbrain.tasks.measuring import arena_of


class Five(own_tasks.Room):
    """A flag, a number of one sign, one of both, a constant, and one that barely moves."""

    observation_space = spaces.Box(-np.inf, np.inf, (5,), np.float64)

    def reset(self, **options):
        super().reset(**options)
        return self.step(0)[0], {}

    def step(self, action):
        draw = self.np_random.normal
        return [action, draw(-50, 2), draw(1, 3), 7, draw(1e9, 1)], 0, draw() > 1, False, {}


def test_each_number_is_centred_and_scaled_by_its_kind():
    inputs = arena_of(Task(Five, goal=1)).body.inputs
    assert [each.centre for each in inputs] == pytest.approx([0, -50, 0, 7, 1e9], rel=0.01)
    assert [each.scale for each in inputs] == pytest.approx([1, 2, 10**0.5, 1, 1], rel=0.05)


def test_numbers_are_named_in_the_order_that_gymnasium_flattens_them():
    parts = {"z # x": spaces.Box(0, 1, ()), "arm": spaces.Dict(at=spaces.Box(0, 1, (2,)))}
    parts |= {"gear": spaces.Discrete(2, start=3), "dice": spaces.Tuple([spaces.MultiDiscrete([1, 2])])}
    names = [each.name for each in arena_of(anything(spaces.Dict(parts), spaces.Discrete(2))).body.inputs]
    assert names == [
        "arm.at[0]", "arm.at[1]", "(dice[0][0]=0)", "(dice[0][1]=0)", "(dice[0][1]=1)",
        "(gear=3)", "(gear=4)", "z_x",
    ]  # fmt: skip


def test_places_to_observe_count_the_numbers_as_they_come():
    assert len(arena_of(Task("FrozenLake-v1")).body.inputs) == 16
    (cell,) = arena_of(Task("FrozenLake-v1", observe=0)).body.inputs
    assert cell.centre > 1


@pytest.mark.parametrize(
    ("task", "label"),
    [
        (Task("Grid-v0", args={"side": 3}), "Grid-v0(side=3)"),
        (Task(partial(gymnasium.make, ROOM, max_episode_steps=30)), "Room-v0(max_episode_steps=30)"),
        (Task(lambda: gymnasium.make(ROOM)), "Room-v0"),
        (Task(partial(own_tasks.Grid, 3), goal=1, max_steps=20), "Grid(3)"),
        (Task(own_tasks.Grid, args={"side": 4}, goal=1, max_steps=20), "Grid(side=4)"),
    ],
)
def test_a_title_says_what_was_made(task, label):
    assert arena_of(task).label == label


class InTurn(own_tasks.Room):
    """It takes two scenarios in turn, and so plays an even number of episodes alike each time."""

    def __init__(self):
        self.shifts = itertools.cycle([0, 3])

    def reset(self, **options):
        super().reset(**options)
        self.degrees += next(self.shifts)
        return np.float32([self.degrees]), {}


@pytest.mark.parametrize(
    ("task", "is_told"),
    [
        (Task("RoomBuiltAtRandom-v0", goal=21), True),
        (Task(InTurn, goal=21, max_steps=20), True),
        (Task(ROOM, goal=21), False),
    ],
)
def test_a_seed_that_does_not_decide_an_episode_is_noticed(tmp_path, caplog, task, is_told):
    result = fastbrain.evolve(task=task, seed=1, generations=4, out=tmp_path)
    assert caplog.text.count("does not honour its seed") == is_told
    reused = [record for record in result.history if record.remembered_from != record.generation]
    assert bool(reused) != is_told
    assert fastbrain.resume(tmp_path, task=task, generations=5).generations == 5


class Corridor(gymnasium.Env):
    """A draw that ignores the seed, in a place that random play never reaches."""

    observation_space, action_space = spaces.Box(0, 1, (1,)), spaces.Discrete(2)

    def reset(self, *, seed=None, options=None):
        self.place = self.steps = 0
        return [1.0], {}

    def step(self, action):
        self.place += 1 if action else -1
        self.steps += 1
        prize = random.uniform(0, 100) if self.place == 18 else 0
        return [1.0], 0.1 * action + prize, self.place == 18, self.steps == 20, {}


def test_a_late_draw_is_noticed_and_every_figure_is_from_real_play(caplog):
    task = Task(Corridor, goal=60)
    arena_of(task)
    assert not caplog.text
    result = fastbrain.evolve(task=task, seed=1, generations=40)
    assert caplog.text.count("does not honour its seed") == 1
    assert result.history[-1].remembered_from == 40
    arena = result.settings.arena
    assert (
        len({fastbrain.test(result.brain, maze=arena, episodes=20, seed=1).mean_return for _ in "abc"}) == 3
    )


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("--task", "CartPol-v1"), "Did you mean: `CartPole`?"),
        (("--task", "CartPole"), "with its version, as CartPole-v1"),
        (("--task", "no_such_module:Name-v0"), "No module named 'no_such_module'"),
        (("--task", "CartPole-v1", "--observe", "2,4"), "no number 4 to observe; its numbers are 0 to 3"),
        (("--task", "CartPole-v1", "--rules", "growth"), "take one or two numbers, not 4; name them"),
        (("--task", "CartPole-v1", "--max-steps", 501), "use --task-arg max_episode_steps=501"),
        (("--task", "Blackjack-v1"), "no reward_threshold"),
        (("--task", "Grid-v0", "--task-arg", "width=3"), "unexpected keyword argument 'width'"),
        (("--task", ROOM, "--goal", "1"), "must be above a blank brain's mean return"),
        (("--task", ROOM, "--goal", "nan"), "the goal must be a number"),
        (("--task", ROOM, "--maze", "fence"), "name only one"),
        (("--task", ROOM, "--smell", "straight"), "smell does not apply"),
        (("--rules", "task"), "task rules are for a task"),
    ],
)
def test_a_bad_task_is_refused_before_any_work(tmp_path, refused, arguments, cause):
    assert cause in refused("evolve", *arguments)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    "actions",
    [
        spaces.Discrete(5),
        spaces.Box(-1, 1, (3,)),
        spaces.Box(0, np.inf, (1,)),
        spaces.Box(0, 3, (1,), int),
        spaces.MultiBinary(2),
    ],
    ids=repr,
)
def test_other_actions_are_refused_by_name(actions):
    with pytest.raises(FastbrainError, match=f"actions must be .* has {type(actions).__name__}"):
        arena_of(anything(spaces.Discrete(2), actions))


def test_an_observation_of_no_fixed_size_is_refused():
    lists = spaces.Sequence(spaces.Discrete(2))
    with pytest.raises(FastbrainError, match="no fixed count of numbers"):
        arena_of(Task(type("Lists", (own_tasks.Room,), {"observation_space": lists}), goal=1))


def test_too_many_numbers_are_refused_unless_some_are_named():
    picture = spaces.Box(0, 255, (7, 50, 3), np.uint8)
    with pytest.raises(FastbrainError, match="can observe 1,000 numbers, not the 1,050"):
        arena_of(anything(picture, spaces.Discrete(2)))
    assert len(arena_of(anything(picture, spaces.Discrete(2), observe=[0, 5, 1049])).body.inputs) == 3


class FourValues(own_tasks.Room):
    def step(self, action):
        observation, reward, is_over, _, info = super().step(action)
        return observation, reward, is_over, info


class NoInfo(own_tasks.Room):
    def reset(self, *, seed=None):
        return super().reset(seed=seed)[0]


class OldSpaces(own_tasks.Room):
    action_space = type("Discrete", (), {"__module__": "gym.spaces.discrete", "n": 4})()


@pytest.mark.parametrize("old", [own_tasks.RoomForOldGym, FourValues, NoInfo, OldSpaces])
def test_the_old_interface_is_named(old):
    with pytest.raises(FastbrainError, match=r"old gym's interface.*Shimmy"):
        fastbrain.evolve(task=Task(old, goal=1))
