"""Environments and brains for the tests of tasks. own_tasks.py has more, written as users write theirs."""

from dataclasses import replace

import gymnasium
import numpy as np
import own_tasks
from gymnasium import spaces

import fastbrain
from fastbrain import Neuron, Task
from fastbrain.tasks.measuring import arena_of

ROOM = "Room-v0"


class Watched(own_tasks.Room):
    """Counts what is done to it. A test may set `fault` to a function that spoils what a step gives."""

    made = closed = steps = 0
    fault = None

    def __init__(self, render_mode=None):
        Watched.made += 1
        self.render_mode = render_mode

    def reset(self, **options):
        self.age = 0
        return super().reset(**options)

    def step(self, action):
        Watched.steps += 1
        self.age += 1
        observation, reward, *_ = super().step(action)
        given = observation, reward, False, self.age == 20, {}
        return Watched.fault(*given) if Watched.fault else given

    def close(self):
        Watched.closed += 1


class Lamp(Watched):
    """Its picture is green, until a blue dot appears on the tenth step."""

    metadata = {"render_modes": ["rgb_array"], "render_fps": 10}  # noqa: RUF012

    def render(self):
        picture = np.full((372, 372, 3), (0, 200, 0), np.uint8)
        if self.age >= 10:
            picture[180:190, 180:190] = 20, 60, 250
        return picture


WATCHED = Task(Watched, goal=16)


class Anything(gymnasium.Env):
    """Any spaces. A step's reward depends on both the observation and the action."""

    def __init__(self, observations, actions):
        self.observation_space, self.action_space = observations, actions

    def reset(self, *, seed=None, options=None):
        self.observation_space.seed(seed)
        self.age, self.seen = 0, self.observation_space.sample()
        return self.seen, {}

    def step(self, action):
        assert self.action_space.contains(action), action
        numbers = spaces.flatten(self.observation_space, self.seen)
        reward = float(np.sum(action) * np.cos(np.arange(len(numbers))) @ numbers + np.ravel(action)[0])
        self.age, self.seen = self.age + 1, self.observation_space.sample()
        return self.seen, reward, False, self.age == 100, {}


def anything(observations, actions, **details):
    return Task(Anything, args={"observations": observations, "actions": actions}, goal=10**6, **details)


def controller_for(task, nodes=10**9, seed=0):
    """Each sensor drives a motor, through random senses. In so many neurons, noise never hits one."""
    body, dice = arena_of(task).blank_body, np.random.default_rng(seed)
    body = replace(body, senses=dice.normal(size=(2, len(body.inputs) + 1)).tolist())
    neurons = {motor: Neuron("A") for motor in body.motors}
    neurons |= {5 + place: Neuron("A", 1, (place % len(body.motors),)) for place in range(4)}
    return fastbrain.Brain.blank(nodes).with_neurons(neurons).with_body(body)


def thermostat(weight=2.0, nodes=10**6):
    """It cools above the centre of the room's degrees, which is near 21, and warms below."""
    brain = controller_for(Task(ROOM), nodes)
    (degrees,) = brain.body.inputs
    inputs = [degrees._replace(centre=21, scale=0.5)]
    return brain.with_body(replace(brain.body, inputs=inputs, senses=[(weight, 0), (0, 0)]))


def play(environment, seed, act):
    observation, total, is_over = environment.reset(seed=seed)[0], 0, False
    while not is_over:
        observation, reward, terminated, truncated, _ = environment.step(act(observation))
        total += reward
        is_over = terminated or truncated
    return total
