"""A brain at a task. For each step of the environment it smells, lives some ticks, and votes."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from fastbrain.base.jit import brief_jit
from fastbrain.simulation import kernel
from fastbrain.simulation.arena import Seeds
from fastbrain.simulation.player import Player, StopCheck, never
from fastbrain.simulation.structs import FIRING_EVENT, FIRST_SENSOR, OUTCOME, VOLT, Slots, Structs
from fastbrain.simulation.wiring import Wiring

if TYPE_CHECKING:
    from fastbrain.tasks.arena import TaskArena

_WORK_PER_STEP = 500  # A step of the environment, in the kernel's units of work.
_SCRAMBLER = 0x9E3779B97F4A7C15  # Spreads a small seed over 64 bits.

Voter = Callable[..., int]  # Lives a step with four smells, and gives the motor that won.


class TaskPlayer(Player):
    """Each episode begins from the stored voltages, and its seed decides both its start and its noise."""

    def __init__(self, wiring: Wiring, arena: "TaskArena") -> None:
        super().__init__(wiring, 0)
        self._arena = arena
        numb = [sensor in arena.numb for sensor in ("front", "rear", "left", "right")]
        self.mouse["smell_gain"] = np.where(numb, 0, VOLT)
        self._work = 0

    @property
    def work(self) -> int:
        return self._work

    def play(self, seeds: Seeds, should_stop: StopCheck = never, room: Structs | None = None) -> Structs:
        outcomes = np.empty(len(seeds), OUTCOME) if room is None else room
        for index, seed in enumerate(seeds.tolist()):
            if should_stop():
                return outcomes[:index]
            outcomes[index] = self._played(seed, self.voter(seed))
        return outcomes[: len(seeds)]

    def firings(self, seeds: Seeds) -> Iterator[Slots]:
        for seed in seeds.tolist():
            steps: list[Structs] = []
            self._played(seed, self.watched_voter(seed, steps.append))
            yield np.concatenate(steps)["slot"]

    def voter(self, seed: int, firings: Structs | None = None) -> Voter:
        """Begin an episode."""
        self.restart(seed * _SCRAMBLER % 2**64)
        arguments: Any = *self.arrays, firings, self._arena.ticks, len(self._arena.actions)
        vote: Voter = partial(_vote, *arguments)
        winner = -1

        def voter(front: int, rear: int, left: int, right: int) -> int:
            nonlocal winner
            winner = vote(winner + 1, (front, rear, left, right))
            return winner

        return voter

    def watched_voter(self, seed: int, on_step: Callable[[Structs], object]) -> Voter:
        """As `voter`, and it shows `on_step` each step's firings."""
        firings = np.empty(self._arena.ticks * (len(self.wiring.neurons) + 5), FIRING_EVENT)
        voter = self.voter(seed, firings)

        def watched(*smells: int) -> int:
            self.mouse["traced"] = 0
            winner = voter(*smells)
            on_step(firings[: self.mouse["traced"]].copy())
            return winner

        return watched

    def _played(self, seed: int, voter: Voter) -> tuple[int, int, int, float]:
        senses = self._arena.senses()
        total = self._arena.environment.episode(seed, lambda observation: voter(*senses(observation)))
        ticks = int(self.mouse["now"])
        steps = ticks // self._arena.ticks
        self._work += super().work + _WORK_PER_STEP * steps
        return ticks, steps, 0, self._arena.score_of(total)


@brief_jit
def _vote(
    mice: Structs, neurons: Structs, edges: Structs, pool: Slots, noise_slots: Slots, noise_ticks: Any,
    firings: Structs | None, ticks: int, motors: int, turn: int, smells: tuple[int, ...],
) -> int:  # fmt: skip
    """Play one step's ticks, and return the winning motor. Of equals it is the first from `turn` on."""
    mouse = mice[0]
    for sensor, smell in enumerate(smells):
        neurons[FIRST_SENSOR + sensor].smell = smell * mouse.smell_gain[sensor]
    kernel.count_spikes(ticks, mouse, neurons, edges, pool, noise_slots, noise_ticks, firings)
    winner = most = -1
    for place in range(turn, turn + motors):
        if mouse.motor_spikes[place % motors] > most:
            winner, most = place % motors, mouse.motor_spikes[place % motors]
    return winner
