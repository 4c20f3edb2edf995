"""A brain as the controller of an environment, in plain Python. It needs only the standard library.

fastbrain's compiled step is tested to equal this.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from fastbrain.simulation.plain import Brain, Mouse

STRONGEST_SMELL = 27
# What to give `act`, for each way of reading an observation.
ARGUMENTS = {
    "array": "observation",
    "flattened": "gymnasium.spaces.flatten(env.observation_space, observation)",
    "smells": "your_senses(observation)",
}


class Term(NamedTuple):
    """It adds weight × (number − centre) / scale to a sum, for the observation's number at `place`."""

    place: int
    centre: float
    scale: float
    weight: float


class Sensor(NamedTuple):
    """It smells gain × (bias + the sum of its terms), rounded and held within 0 to 27."""

    gain: float
    bias: float
    terms: Sequence[Term]

    def smell(self, numbers: Sequence[float]) -> int:
        total = self.bias
        for place, centre, scale, weight in self.terms:
            total += weight * ((numbers[place] - centre) / scale)
        return round(min(max(self.gain * total, 0), STRONGEST_SMELL))


class TaskBrain(NamedTuple):
    network: Brain
    reading: str  # A key of ARGUMENTS.
    size: int | None  # How many numbers `act` takes, if that is known.
    sensors: Sequence[Sensor]
    actions: Sequence[int]  # Motor k votes for the k-th. If there are none, an action is a list of numbers.
    ranges: Sequence[tuple[float, float]]  # The lowest and highest of each number in that list.
    ticks: int  # In each step.


class Controller:
    """Call `reset` before each episode, and `act` on each observation. `seed` repeats the brain's noise."""

    error: type[Exception] = ValueError

    def __init__(self, brain: TaskBrain, *, seed: int | None = None) -> None:
        self.brain = brain
        self.mouse = Mouse(brain.network, seed=seed)
        self.reset()

    def reset(self) -> None:
        """Go back to the brain's stored voltages."""
        self.mouse.reset()
        self._turn = 0

    def act(self, observation: Any) -> Any:
        """Smell the observation, live one step, and return the action."""
        brain, numbers = self.brain, self._numbers_in(observation)
        smells = [sensor.smell(numbers) for sensor in brain.sensors]
        fired = [motor for _ in range(brain.ticks) for motor in self.mouse.tick(smells)]
        spikes = [fired.count(motor) for motor in range(4)]
        if brain.ranges:
            return action_within(brain.ranges, [spikes[0] - spikes[1], spikes[2] - spikes[3]], brain.ticks)
        # The most spikes win. Among equals, and so in silence, the actions take turns.
        motors = range(len(brain.actions))
        winner: int = max([*motors[self._turn :], *motors[: self._turn]], key=spikes.__getitem__)
        self._turn = winner + 1
        return brain.actions[winner]

    def _numbers_in(self, observation: Any) -> list[float]:
        brain = self.brain
        fewest = 1 + max((term.place for sensor in brain.sensors for term in sensor.terms), default=0)
        try:
            numbers = _flat(observation)
        except (TypeError, ValueError):
            numbers = []
        if len(numbers) < fewest or brain.size not in (None, len(numbers)):
            given = " ".join(repr(observation).split())
            raise self.error(
                f"this brain takes an observation of size {brain.size or f'{fewest} or more'}, "
                f"not {given:.60}; call act({ARGUMENTS[brain.reading]})"
            )
        if not all(map(math.isfinite, numbers)):
            raise self.error("an observation must hold only finite numbers")
        return numbers


def action_within(ranges: Sequence[tuple[float, float]], leads: Sequence[int], ticks: int) -> list[float]:
    """Each number follows one motor's lead in spikes over another's. Half the ticks take it to a bound."""
    action = []
    for (low, high), lead in zip(ranges, leads):  # noqa: B905
        share = (1 + lead / (ticks / 2)) / 2
        action.append(min(max(low + share * (high - low), low), high))
    return action


def _flat(value: Any) -> list[float]:
    """A number, or any nesting of lists and arrays, as one list."""
    if isinstance(value, (str, dict)):
        raise TypeError
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, Iterable):
        return [number for part in value for number in _flat(part)]
    return [float(value)]
