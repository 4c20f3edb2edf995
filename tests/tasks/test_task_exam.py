"""A task's exam, on scores that are dictated."""

import itertools

import gymnasium
import own_tasks  # noqa: F401  # It registers Coin-v0.
import pytest

import fastbrain
from fastbrain import Task
from fastbrain.base.streams import Stream
from fastbrain.simulation.wiring import Wiring
from fastbrain.tasks.measuring import arena_of


class Dictated(gymnasium.Env):
    observation_space, action_space = gymnasium.spaces.Box(0, 1, (1,)), gymnasium.spaces.Discrete(2)
    rewards = None

    def reset(self, *, seed=None, options=None):
        self.seed = seed
        return [0.5], {}

    def step(self, action):
        return [0.5], Dictated.rewards[self.seed] if Dictated.rewards is not None else 0, True, False, {}


class InOrderOfAsking(dict):
    def __init__(self, values):
        self.values = itertools.cycle(values)

    def __missing__(self, seed):
        return self.setdefault(seed, next(self.values))


@pytest.mark.parametrize(
    ("returns", "until", "played", "passes"),
    [
        ([100], 1, 100, True),
        ([99.9], 1, 10, False),
        ([60], 0.5, 100, True),
        ([86, 106], 1, 10, False),  # 4 behind, where a standard error is 3.3.
        ([88, 108], 1, 30, False),  # 2 behind: a standard error falls below that after 26 episodes.
        ([89.9, 109.9], 1, 100, False),
        ([94, 114], 1, 100, True),  # 4 ahead, where 3.5 standard errors are 3.52.
        ([93, 113], 1, 200, True),
        ([90.5, 110.5], 1, 2000, False),
    ],
)
def test_it_ends_once_the_mean_is_clearly_above_the_goal_or_is_below(
    monkeypatch, returns, until, played, passes
):
    arena = arena_of(Task(Dictated, goal=100))
    monkeypatch.setattr(Dictated, "rewards", InOrderOfAsking(returns))
    exam = arena.exam(Wiring.of(arena.fitted(fastbrain.Brain.blank(25))), Stream(1), until=until)
    assert (exam.sit_alone().mazes, not exam.failed) == (played, passes)


def test_a_coin_toss_is_not_won():
    assert not any(fastbrain.evolve(task="Coin-v0", seed=seed, generations=5).complete for seed in (1, 2))
