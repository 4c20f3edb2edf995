"""One brain at play: the typed face of the kernel."""

import time
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from fastbrain.base.jit import lean_jit
from fastbrain.brain import Bytes, Numbers
from fastbrain.simulation import kernel, structs
from fastbrain.simulation.arena import Mazes
from fastbrain.simulation.states import fresh_mouse
from fastbrain.simulation.structs import VOLT, Slots, Structs
from fastbrain.simulation.wiring import Wiring

# Stimulations in one call. Tens of milliseconds at most, so that Ctrl-C is heard.
WORK_PER_CALL = 300_000
# Noise events drawn at a time.
_NOISE_EVENTS = 2048
_NOISE_EVENTS_IN_CACHE = 256
_NOISE_EVENTS_WHEN_SKIPPING = 32
_FIRINGS_PER_TRACE = 4096
_VOLTAGES_PER_TRACE = 65_536

StopCheck = Callable[[], bool]


def never() -> bool:
    return False


def after_seconds(seconds: float) -> StopCheck:
    deadline = time.monotonic() + seconds
    return lambda: time.monotonic() > deadline


class Trace(NamedTuple):
    """What happened in some consecutive ticks. The next trace overwrites its arrays."""

    firings: Structs
    outcomes: Structs  # Of all the mazes that have ended so far.
    ticks: Structs  # Empty, like `voltages`, unless some slots are probed.
    voltages: Bytes  # A row for the end of each tick, and a column for each probed slot.


class Player:
    """Plays mazes with voltages carried over from one to the next. The wiring is never changed."""

    def __init__(self, wiring: Wiring, noise_seed: int) -> None:
        self.wiring = wiring
        self._mice = _copy(fresh_mouse())
        self._mouse = self._mice[0]
        self._mouse["gap_scale"], self._mouse["work_per_call"] = wiring.gap_scale, WORK_PER_CALL
        self._mouse["ticks_at_a_time"] = 1 + 4 * WORK_PER_CALL // (len(wiring.edges) + 1)
        is_large = len(wiring.neurons) > structs.LARGE_WIRING
        events = _NOISE_EVENTS_IN_CACHE if is_large else _NOISE_EVENTS
        events = _NOISE_EVENTS_WHEN_SKIPPING if wiring.gap_scale else events
        self._noise_slots = np.empty(events, np.uint32)
        self._noise_ticks = np.empty(events, np.uint64)
        self.restart(noise_seed)

    @property
    def work(self) -> int:
        """Since the start, in about as many stimulations."""
        return int(self._mouse["work"])

    def restart(self, noise_seed: int) -> None:
        """Go back to the brain's stored voltages, with new noise."""
        mouse, self._neurons = self._mouse, _copy(self.wiring.neurons)
        mouse["now"] = mouse["work"] = 0
        mouse["random_state"], mouse["next_noise"] = noise_seed, len(self._noise_slots)

    def dictate_noise(self, numbers: Numbers) -> None:
        """Stimulate these neurons, one a tick from now on, in place of random ones."""
        slots = self.wiring.slots_of(numbers)
        hits = np.flatnonzero(slots != structs.NOBODY) if self.wiring.gap_scale else np.arange(len(slots))
        never_comes = np.array([2**63, 2**63], np.uint64)
        self._noise_slots = np.concatenate([slots[hits], np.full(2, structs.NOBODY, np.uint32)])
        self._noise_ticks = np.concatenate([hits.astype(np.uint64) + self._mouse["now"] + 1, never_comes])
        self._mouse["next_noise"] = 0

    def play(self, mazes: Mazes, should_stop: StopCheck = never, room: Structs | None = None) -> Structs:
        """The outcome of each maze, or of those finished when `should_stop` said so, in `room` if given."""
        self._begin(mazes)
        outcomes, done = np.empty(len(mazes), structs.OUTCOME) if room is None else room, 0
        while done < len(mazes) and not should_stop():
            done = kernel.play(*self._arguments(mazes, outcomes, None))
        return outcomes[:done]

    def trace(self, mazes: Mazes, probed: Slots | None = None) -> Iterator[Trace]:
        """Play, and yield the firings a part at a time, with the voltages of any `probed` slots."""
        self._begin(mazes)
        outcomes = np.empty(len(mazes), structs.OUTCOME)
        firings = np.empty(len(self._neurons) + _FIRINGS_PER_TRACE, structs.FIRING_EVENT)
        columns = 0 if probed is None else len(probed)
        ticks = np.empty(0 if probed is None else 1 + _VOLTAGES_PER_TRACE // (1 + columns), structs.TICK_END)
        voltages = np.empty((len(ticks), columns), np.uint8)
        done = written = 0
        while done < len(mazes):
            self._mouse["filmed"] = 0
            arguments = self._arguments(mazes, outcomes, firings)
            if probed is None:
                done = kernel.play(*arguments)
            else:
                done, written = _play_by_ticks(arguments, self._mice, self._neurons, probed, ticks, voltages)
            yield Trace(
                firings[: self._mouse["filmed"]], outcomes[:done], ticks[:written], voltages[:written]
            )

    def voltages(self) -> dict[int, int]:
        """The present voltage of each simulated neuron."""
        states = self._neurons["state"][self.wiring.slots_of(self.wiring.numbers)]
        return dict(zip(self.wiring.numbers.tolist(), (states // structs.VOLT).tolist(), strict=True))

    def _begin(self, mazes: Mazes) -> None:
        mouse, stride = self._mouse, mazes.shape[1]
        mouse["steps"], mouse["numb"] = (-stride, stride, -1, 1), mazes.numb | self.wiring.idle_sensors
        mouse["maze"] = mouse["deadline"] = 0

    def _arguments(self, mazes: Mazes, outcomes: Structs, reel: Structs | None) -> tuple[Any, ...]:
        return (
            self._mice, self._neurons, self.wiring.edges, self.wiring.noise_pool, self._noise_slots,
            self._noise_ticks, mazes.records, mazes.walls, mazes.smells, mazes.distances, outcomes, reel,
        )  # fmt: skip


@lean_jit
def _play_by_ticks(
    arguments: tuple[Any, ...], mice: Structs, neurons: Structs, slots: Slots, ticks: Structs, voltages: Bytes
) -> tuple[int, int]:
    """Ask the kernel for one tick at a time, and read the voltages of `slots` after each.

    It ends when the kernel stops or `ticks` is full. Return the mazes done and the ticks written.
    """
    mouse = mice[0]
    usual = mouse.work_per_call, mouse.ticks_at_a_time
    mouse.work_per_call = mouse.ticks_at_a_time = 1
    written = 0
    while written < len(ticks):
        before = mouse.now
        tick = ticks[written]
        tick.maze = mouse.maze
        kernel.play(*arguments)
        if mouse.now == before:
            break
        tick.tick = mouse.now - mouse.entered_at
        tick.cell = mouse.cell
        for column in range(len(slots)):
            voltages[written, column] = neurons[slots[column]].state // VOLT
        written += 1
    mouse.work_per_call, mouse.ticks_at_a_time = usual
    return mouse.maze, written


def _copy(records: Structs) -> Structs:
    """numpy copies a record array field by field; bytes are many times quicker, and keep the GIL."""
    return np.frombuffer(bytearray(np.frombuffer(records, np.uint8).data), records.dtype)
