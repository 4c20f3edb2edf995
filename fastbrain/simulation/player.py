"""One brain at play. This holds the kernel's arrays."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator
from itertools import count
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from fastbrain.base.jit import lean_jit
from fastbrain.brain import Bytes
from fastbrain.simulation import kernel
from fastbrain.simulation.structs import FIRING_EVENT, OUTCOME, TICK_END, VOLT, Slots, Structs, fresh_mouse
from fastbrain.simulation.wiring import Wiring

if TYPE_CHECKING:
    from fastbrain.simulation.arena import Mazes

WORK_PER_CALL = 300_000  # Stimulations in a call of the kernel: tens of milliseconds, so Ctrl-C is heard.
# How many noise events to draw at a time. What is prefetched for them must stay in the cache.
_NOISE_EVENTS = {"skipping": 32, "plain": 2048, "prefetching": 256}
_LONGEST_CASCADE = 8192

_FIRINGS_PER_TRACE = 4096
_VOLTAGES_PER_TRACE = 65_536

StopCheck = Callable[[], bool]
Arguments = tuple[Any, ...]  # Those of `kernel.play`, after the first.


def never() -> bool:
    return False


def after_seconds(seconds: float) -> StopCheck:
    deadline = time.monotonic() + seconds
    return lambda: time.monotonic() > deadline


def after_checks(checks: int) -> StopCheck:
    """A player checks before each call of the kernel. Unlike a limit in seconds, this repeats exactly."""
    asked = count()
    return lambda: next(asked) >= checks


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
        self._mouse["gap_scale"] = wiring.gap_scale
        self._mouse["work_per_call"] = WORK_PER_CALL
        self._mouse["ticks_at_a_time"] = 1 + 4 * WORK_PER_CALL // (len(wiring.edges) + 1)
        events = _NOISE_EVENTS[wiring.stepping]
        self._noise_slots = np.empty(events, np.uint32)
        self._noise_ticks = np.empty(events, np.uint64) if wiring.gap_scale else None
        self._cascade = np.empty(_LONGEST_CASCADE, np.uint32) if wiring.stepping == "prefetching" else None
        self.restart(noise_seed)

    @property
    def work(self) -> int:
        """The work done since the last restart, counted roughly in stimulations."""
        return int(self._mouse["work"])

    def restart(self, noise_seed: int) -> None:
        """Go back to the brain's stored voltages, with new noise."""
        self._neurons = _copy(self.wiring.neurons)
        self._mouse["now"] = self._mouse["work"] = 0
        self._mouse["random_state"] = noise_seed
        self._mouse["next_noise"] = len(self._noise_slots)  # All used up, so the kernel draws more.

    def play(self, mazes: Mazes, should_stop: StopCheck = never, room: Structs | None = None) -> Structs:
        """The outcome of each maze that ended before `should_stop`, written into `room` if it is given."""
        outcomes = np.empty(len(mazes), OUTCOME) if room is None else room
        arguments = self.begin(mazes, outcomes)
        done = 0
        while done < len(mazes) and not should_stop():
            done = kernel.play(len(mazes), *arguments)
        return outcomes[:done]

    def trace(self, mazes: Mazes, probed: Slots | None = None) -> Iterator[Trace]:
        """Play, and yield the firings a part at a time, with the voltages of any `probed` slots."""
        outcomes = np.empty(len(mazes), OUTCOME)
        firings = np.empty(len(self._neurons) + _FIRINGS_PER_TRACE, FIRING_EVENT)
        columns = 0 if probed is None else len(probed)
        ticks = np.empty(0 if probed is None else 1 + _VOLTAGES_PER_TRACE // (1 + columns), TICK_END)
        voltages = np.empty((len(ticks), columns), np.uint8)
        arguments = self.begin(mazes, outcomes, firings)
        done = written = 0
        while done < len(mazes):
            self._mouse["traced"] = 0
            if probed is None:
                done = kernel.play(len(mazes), *arguments)
            else:
                done, written = _play_by_ticks(arguments, len(mazes), probed, ticks, voltages)
            yield Trace(
                firings[: self._mouse["traced"]], outcomes[:done], ticks[:written], voltages[:written]
            )

    def begin(self, mazes: Mazes, outcomes: Structs, firings: Structs | None = None) -> Arguments:
        """Get ready to play these mazes."""
        stride = mazes.shape[1]
        self._mouse["steps"] = -stride, stride, -1, 1
        self._mouse["numb"] = mazes.numb | self.wiring.idle_sensors
        self._mouse["maze"] = self._mouse["deadline"] = 0
        return self._arguments(mazes, outcomes, firings)

    def _arguments(self, mazes: Mazes, outcomes: Structs, firings: Structs | None) -> Arguments:
        return (
            self._mice, self._neurons, self.wiring.edges, self.wiring.noise_pool, self._noise_slots,
            self._noise_ticks, self._cascade, mazes.records, mazes.walls, mazes.smells, mazes.distances,
            outcomes, firings,
        )  # fmt: skip


@lean_jit
def _play_by_ticks(
    arguments: Arguments, end: int, slots: Slots, ticks: Structs, voltages: Bytes
) -> tuple[int, int]:
    """Ask the kernel for one tick at a time, and read the voltages of `slots` after each.

    It ends when the kernel stops or `ticks` is full. Return the mazes done and the ticks written.
    """
    mouse, neurons = arguments[0][0], arguments[1]
    usual = mouse.work_per_call, mouse.ticks_at_a_time
    mouse.work_per_call = mouse.ticks_at_a_time = 1
    written = 0
    while written < len(ticks):
        before = mouse.now
        tick = ticks[written]
        tick.maze = mouse.maze
        kernel.play(end, *arguments)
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
    """Copied as bytes. numpy's own copy goes field by field, which is slow and gives up the GIL."""
    return np.frombuffer(bytearray(np.frombuffer(records, np.uint8).data), records.dtype)
