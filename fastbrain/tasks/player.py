"""A brain at a task. The kernel plays each tick as a maze of one tick, whose last cell names the motors."""

import struct
from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from fastbrain.base.jit import brief_jit
from fastbrain.brain import Bytes
from fastbrain.model import MOTORS
from fastbrain.simulation import kernel
from fastbrain.simulation.arena import Mazes
from fastbrain.simulation.player import Player, StopCheck, Trace, never
from fastbrain.simulation.structs import FIRING_EVENT, MAZE, OUTCOME, TICK_END, Slots, Structs
from fastbrain.simulation.wiring import Wiring

if TYPE_CHECKING:
    from fastbrain.tasks.arena import TaskArena

# A motor fires at most once in a tick. So if each moves by a bit of its own, the cell says which fired.
_MOTOR_BITS = tuple(1 << motor for motor in MOTORS)
_CELLS = 1 << len(MOTORS)
_WORK_PER_STEP = 500  # A step of the environment, in the kernel's units of work.
_SCRAMBLER = 0x9E3779B97F4A7C15  # Spreads a small seed over 64 bits.
_STEP = struct.Struct("5B")

Voter = Callable[..., int]  # Lives a step with four smells, and gives the motor that won.


class Played(NamedTuple):
    """An episode that need not be played again: from this start, these actions always go the same way."""

    seed: int
    steps: bytearray  # For each, four smells and then the motor that won.
    total: float


class TaskPlayer(Player):
    """Plays episodes where a `Player` plays mazes.

    Each begins from the stored voltages, and its seed decides both its start and its noise.
    """

    def __init__(self, wiring: Wiring, arena: "TaskArena") -> None:
        super().__init__(wiring, 0)
        self._arena = arena
        ticks = np.zeros(arena.ticks, MAZE)
        ticks["tick_limit"] = 1
        smells = np.zeros((_CELLS, 4), np.uint8)
        self._step = Mazes(ticks, np.zeros(_CELLS, np.bool_), smells, np.ones(_CELLS), (1, _CELLS), (0, 0))
        self._mouse["steps"] = _MOTOR_BITS
        self._mouse["numb"] = arena.numb_bits | wiring.idle_sensors
        self._work = 0

    @property
    def work(self) -> int:
        return self._work

    def play(self, mazes: Mazes, should_stop: StopCheck = never, room: Structs | None = None) -> Structs:
        outcomes = np.empty(len(mazes), OUTCOME) if room is None else room
        for index, seed in enumerate(mazes.records["start"].tolist()):
            if should_stop():
                return outcomes[:index]
            outcomes[index] = self._outcome(self._recalled(seed) or self._played(seed, self.voter(seed)))
        return outcomes[: len(mazes)]

    def trace(self, mazes: Mazes, probed: Slots | None = None) -> Iterator[Trace]:
        """A trace for each episode. Its firings say only which slots fired."""
        outcomes = np.empty(len(mazes), OUTCOME)
        for index, seed in enumerate(mazes.records["start"].tolist()):
            steps: list[Structs] = []
            outcomes[index] = self._outcome(self._played(seed, self.watched_voter(seed, steps.append)))
            nothing = np.empty(0, TICK_END), np.empty((0, 0), np.uint8)
            yield Trace(np.concatenate(steps), outcomes[: index + 1], *nothing)

    def voter(self, seed: int, firings: Structs | None = None) -> Voter:
        """Begin an episode."""
        self.restart(seed * _SCRAMBLER % 2**64)
        arguments = self._arguments(self._step, np.empty(len(self._step), OUTCOME), firings)
        vote: Voter = partial(_vote, *arguments)
        motors = len(self._arena.actions)
        winner = -1

        def voter(front: int, rear: int, left: int, right: int) -> int:
            nonlocal winner
            winner = vote(motors, winner + 1, front, rear, left, right)
            return winner

        return voter

    def watched_voter(self, seed: int, on_step: Callable[[Structs], object]) -> Voter:
        """As `voter`, and it shows `on_step` each step's firings."""
        firings = np.empty(self._arena.ticks * (len(self.wiring.neurons) + 5), FIRING_EVENT)
        voter = self.voter(seed, firings)

        def watched(*smells: int) -> int:
            self._mouse["traced"] = 0
            winner = voter(*smells)
            on_step(firings[: self._mouse["traced"]].copy())
            return winner

        return watched

    def _recalled(self, seed: int) -> Played | None:
        """A recent episode in which this brain would have acted the same. A vote costs less than a step."""
        for played in tuple(self._arena.recent):
            if played.seed == seed:
                voter = self.voter(seed)
                if all(voter(*smells) == motor for *smells, motor in _STEP.iter_unpack(played.steps)):
                    return played
        return None

    def _played(self, seed: int, voter: Voter) -> Played:
        senses = self._arena.senses()
        steps = bytearray()

        def policy(observation: Any) -> int:
            smells = senses(observation)
            motor = voter(*smells)
            steps.extend(_STEP.pack(*smells, motor))
            return motor

        played = Played(seed, steps, self._arena.environment.episode(seed, policy))
        self._arena.recent.append(played)
        return played

    def _outcome(self, played: Played) -> tuple[int, int, int, float]:
        steps = len(played.steps) // _STEP.size
        self._work += super().work + _WORK_PER_STEP * steps
        return steps * self._arena.ticks, steps, 0, self._arena.score_of(played.total)


@brief_jit
def _vote(
    mice: Structs, neurons: Structs, edges: Structs, pool: Slots, noise_slots: Slots, noise_ticks: Any,
    cascade: Any, ticks: Structs, walls: Any, smells: Bytes, distances: Any, outcomes: Structs,
    firings: Structs | None, motors: int, turn: int, front: int, rear: int, left: int, right: int,
) -> int:  # fmt: skip
    """Play one step's ticks, and return the winning motor. Of equals it is the first from `turn` on."""
    for cell in range(_CELLS):
        smells[cell, 0], smells[cell, 1], smells[cell, 2], smells[cell, 3] = front, rear, left, right
    mouse = mice[0]
    mouse.maze = 0
    while mouse.maze < len(ticks):
        kernel.play(
            len(ticks), mice, neurons, edges, pool, noise_slots, noise_ticks, cascade, ticks, walls, smells,
            distances, outcomes, firings,
        )  # fmt: skip
    winner = most = -1
    for place in range(turn, turn + motors):
        motor = place % motors
        spikes = 0
        for tick in range(len(ticks)):
            spikes += outcomes[tick].end >> motor & 1
        if spikes > most:
            winner, most = motor, spikes
    return winner
