"""A brain in mazes. The kernel plays many of them in one call."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from fastbrain.base.jit import lean_jit
from fastbrain.brain import Bytes
from fastbrain.simulation import kernel
from fastbrain.simulation.mazes import Mazes
from fastbrain.simulation.player import Player, StopCheck, never
from fastbrain.simulation.structs import FIRING_EVENT, OUTCOME, TICK_END, VOLT, Slots, Structs
from fastbrain.simulation.wiring import Wiring

_LONGEST_CASCADE = 8192  # The most neurons that the kernel fetches into the cache ahead of time.
# About how much one `Trace` holds. A longer recording comes as several.
FIRINGS_PER_TRACE = 4096
VOLTAGES_PER_TRACE = 65_536

Arguments = tuple[Any, ...]  # Those of `kernel.play`, after the first.


class Trace(NamedTuple):
    """What happened in some consecutive ticks. The next trace overwrites its arrays."""

    firings: Structs
    outcomes: Structs  # Of all the mazes that have ended so far.
    ticks: Structs  # Empty, like `voltages`, unless some slots are probed.
    voltages: Bytes  # A row for the end of each tick, and a column for each probed slot.


class MazePlayer(Player):
    """Voltages carry over from one maze to the next."""

    def __init__(self, wiring: Wiring, noise_seed: int) -> None:
        super().__init__(wiring, noise_seed)
        self._cascade = np.empty(_LONGEST_CASCADE, np.uint32) if wiring.stepping == "prefetching" else None

    def play(self, mazes: Mazes, should_stop: StopCheck = never, room: Structs | None = None) -> Structs:
        outcomes = np.empty(len(mazes), OUTCOME) if room is None else room
        arguments = self.begin(mazes, outcomes)
        done = 0
        while done < len(mazes) and not should_stop():
            done = kernel.play(len(mazes), *arguments)
        return outcomes[:done]

    def firings(self, mazes: Mazes) -> Iterator[Slots]:
        return (trace.firings["slot"] for trace in self.trace(mazes))

    def trace(self, mazes: Mazes, probed: Slots | None = None) -> Iterator[Trace]:
        """Play, and yield the firings a part at a time, with the voltages of any `probed` slots."""
        outcomes = np.empty(len(mazes), OUTCOME)
        firings = np.empty(len(self.neurons) + FIRINGS_PER_TRACE, FIRING_EVENT)
        columns = 0 if probed is None else len(probed)
        ticks = np.empty(0 if probed is None else 1 + VOLTAGES_PER_TRACE // (1 + columns), TICK_END)
        voltages = np.empty((len(ticks), columns), np.uint8)
        arguments = self.begin(mazes, outcomes, firings)
        done = written = 0
        while done < len(mazes):
            self.mouse["traced"] = 0
            if probed is None:
                done = kernel.play(len(mazes), *arguments)
            else:
                done, written = _play_by_ticks(arguments, len(mazes), probed, ticks, voltages)
            yield Trace(firings[: self.mouse["traced"]], outcomes[:done], ticks[:written], voltages[:written])

    def begin(self, mazes: Mazes, outcomes: Structs, firings: Structs | None = None) -> Arguments:
        """Get ready to play these mazes, and give the arguments with which `kernel.play` will do so."""
        stride = mazes.shape[1]
        self.mouse["steps"] = -stride, stride, -1, 1
        self.mouse["numb"] = mazes.numb | self.wiring.idle_sensors
        self.mouse["maze"] = self.mouse["deadline"] = 0
        return (
            *self.arrays, self._cascade, mazes.records, mazes.walls, mazes.smells, mazes.distances, outcomes,
            firings,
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
