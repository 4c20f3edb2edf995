"""A brain at a task. In each step, one compiled call has it smell, live some ticks, and vote."""

import math
from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import TYPE_CHECKING, Any, cast

import numba
import numpy as np
from numpy.typing import NDArray

from fastbrain.base.jit import brief_jit
from fastbrain.model import SENSORS, STRONGEST_SMELL
from fastbrain.simulation import kernel
from fastbrain.simulation.arena import Seeds
from fastbrain.simulation.player import Player, StopCheck, never
from fastbrain.simulation.structs import FIRING_EVENT, FIRST_SENSOR, OUTCOME, VOLT, Slots, Structs, struct
from fastbrain.simulation.wiring import Wiring
from fastbrain.tasks.controller import sensors_of
from fastbrain.tasks.environment import Environment, Policy
from fastbrain.tasks.plain import action_within

if TYPE_CHECKING:
    from fastbrain.tasks.arena import TaskArena

_WORK_PER_STEP = 500  # A step of the environment, in the kernel's units of work.
_SCRAMBLER = 0x9E3779B97F4A7C15  # Spreads a small seed over 64 bits.
_NOT_FINITE = -1
_SENSOR_COUNT = len(SENSORS)

_TERM = struct(place="u8", centre="f8", scale="f8", weight="f8")
_PLAN = struct(
    gain=("f8", _SENSOR_COUNT),
    bias=("f8", _SENSOR_COUNT),
    terms_end=("i8", _SENSOR_COUNT),  # Each sensor's terms follow those of the one before.
    ticks="i8",
    actions="i8",  # How many there are to vote for, or 0 if an action is made of numbers.
    turn="i8",  # The motor that wins if the votes are equal.
)


class TaskPlayer(Player):
    """Each episode begins from the stored voltages, and its seed decides both its start and its noise."""

    def __init__(self, wiring: Wiring, arena: "TaskArena") -> None:
        super().__init__(wiring, 0)
        assert wiring.body is not None  # See `Arena.fitted`.
        self._arena, self._body, self._work = arena, wiring.body, 0
        sensors = sensors_of(self._body)
        self._terms = np.array([term for sensor in sensors for term in sensor.terms], _TERM)
        gains, biases, terms = zip(*sensors, strict=True)
        ends = np.cumsum([len(each) for each in terms])
        self._plans = np.array([(gains, biases, ends, self._body.ticks, len(self._body.actions), 0)], _PLAN)

    @property
    def work(self) -> int:
        return self._work

    def play(self, seeds: Seeds, should_stop: StopCheck = never, room: Structs | None = None) -> Structs:
        outcomes = np.empty(len(seeds), OUTCOME) if room is None else room
        for index, seed in enumerate(seeds.tolist()):
            if should_stop():
                return outcomes[:index]
            total, steps = self.episode(seed)
            self._count_work(steps)
            outcomes[index] = steps * self._body.ticks, steps, 0, self._arena.score_of(total)
            self._arena.seed_watch.check(total, partial(self.episode, seed))
        return outcomes[: len(seeds)]

    def firings(self, seeds: Seeds) -> Iterator[Slots]:
        for seed in seeds.tolist():
            fired: list[Slots] = []
            self._count_work(self.episode(seed, on_step=fired.append)[1])
            yield np.concatenate(fired)

    def _count_work(self, steps: int) -> None:
        self._work += super().work + _WORK_PER_STEP * steps

    def episode(
        self,
        seed: int,
        environment: Environment | None = None,
        on_step: Callable[[Slots], object] | None = None,
    ) -> tuple[float, int]:
        """Its return and its count of steps. `on_step` is shown the slots that fired in each."""
        environment = environment or self._arena.environment
        self.restart(seed * _SCRAMBLER % 2**64)
        return environment.episode(seed, partial(self.policy, environment, on_step=on_step))

    def policy(
        self, environment: Environment, first: Any, on_step: Callable[[Slots], object] | None = None
    ) -> Policy:
        """The function from an observation to an action, for an episode that begins with `first`."""
        read = environment.reader(self._body.reading)
        shaped = environment.as_array(read(first) if read else first)
        numbers = shaped.reshape(-1)  # The same memory, so a step need only copy its observation in.
        environment.require_size(len(numbers), self._body)
        self._plans["turn"] = 0
        step = self._stepper(numbers, on_step)
        action_of = self._body.actions.__getitem__ if self._body.actions else self._box_actions(environment)

        def act(observation: Any) -> Any:
            shaped[...] = read(observation) if read else observation
            if (choice := step()) == _NOT_FINITE:
                raise environment.not_finite(observation)
            return action_of(choice)

        return act

    def _stepper(
        self, numbers: NDArray[np.float64], on_step: Callable[[Slots], object] | None
    ) -> Callable[[], int]:
        room = self._body.ticks * (len(self.neurons) + _SENSOR_COUNT + 1)  # For all that can fire in a step.
        trace = None if on_step is None else np.empty(room, FIRING_EVENT)
        step = _bound_step(self._plans, self._terms, numbers, trace, *self.arrays)
        if on_step is None or trace is None:
            return step

        def watched_step() -> int:
            self.mouse["traced"] = 0
            choice = step()
            on_step(trace["slot"][: self.mouse["traced"]].astype(np.uint32))
            return choice

        return watched_step

    def _box_actions(self, environment: Environment) -> Callable[[int], Any]:
        ticks, space = self._body.ticks, environment.action_space

        @cache
        def action_of(choice: int) -> Any:
            leads = [part - ticks for part in divmod(choice, 2 * ticks + 1)]
            return np.array(action_within(self._body.ranges, leads, ticks), space.dtype).reshape(space.shape)

        return lambda choice: action_of(choice).copy()  # The environment may change or keep it.


_compiled_steps: dict[tuple[bool, ...], Callable[..., int]] = {}


def _bound_step(*arguments: Any) -> Callable[[], int]:
    """`_step` with these arguments, as machine code that does not check their types.

    numba's check, on every call, would take twice as long as the step. The types never vary, except that
    some arguments may be None, so there is one compiled step for each pattern of those.
    """
    pattern = tuple(argument is None for argument in arguments)
    if pattern not in _compiled_steps:
        _compiled_steps[pattern] = cast(Any, _step).compile(tuple(map(numba.typeof, arguments)))
    return partial(_compiled_steps[pattern], *arguments)


@brief_jit
def _step(
    plans: Structs, terms: Structs, numbers: NDArray[np.float64], trace: Structs | None, mice: Structs,
    neurons: Structs, edges: Structs, pool: Slots, noise_slots: Slots, noise_ticks: Any,
) -> int:  # fmt: skip
    """Return the winning motor or, if an action is made of numbers, both pairs' leads packed into one."""
    plan, mouse = plans[0], mice[0]
    for number in numbers:
        if not math.isfinite(number):
            return _NOT_FINITE

    index = 0
    for sensor in range(_SENSOR_COUNT):
        total = plan.bias[sensor]
        while index < plan.terms_end[sensor]:
            term = terms[index]
            total += term.weight * ((numbers[term.place] - term.centre) / term.scale)
            index += 1
        strength = plan.gain[sensor] * total
        smell = int(np.rint(min(strength, STRONGEST_SMELL))) if strength > 0 else 0
        neurons[FIRST_SENSOR + sensor].smell = smell * VOLT

    kernel.count_spikes(plan.ticks, mouse, neurons, edges, pool, noise_slots, noise_ticks, trace)
    spikes = mouse.motor_spikes
    if plan.actions == 0:
        first, second = spikes[0] - spikes[1] + plan.ticks, spikes[2] - spikes[3] + plan.ticks
        return int(first * (2 * plan.ticks + 1) + second)
    winner = plan.turn
    for later in range(1, plan.actions):
        motor = (plan.turn + later) % plan.actions
        if spikes[motor] > spikes[winner]:
            winner = motor
    plan.turn = (winner + 1) % plan.actions
    return int(winner)
