"""Reading voltages between ticks. The kernel knows nothing of it: it is only asked for a tick at a time."""

from typing import Any

from fastbrain.base.jit import lean_jit
from fastbrain.brain import Bytes
from fastbrain.simulation.kernel import play
from fastbrain.simulation.structs import VOLT, Slots, Structs


@lean_jit
def play_by_ticks(
    arguments: tuple[Any, ...], mice: Structs, neurons: Structs, slots: Slots, ticks: Structs, voltages: Bytes
) -> tuple[int, int]:
    """Call `play(*arguments)` until it stops or `ticks` is full. Return the mazes done and ticks written."""
    mouse, written = mice[0], 0
    usual = mouse.work_per_call, mouse.ticks_at_a_time
    mouse.work_per_call = mouse.ticks_at_a_time = 1
    while written < len(ticks):
        tick, before = ticks[written], mouse.now
        tick.maze = mouse.maze
        play(*arguments)
        if mouse.now == before:
            break
        tick.tick, tick.cell = mouse.now - mouse.entered_at, mouse.cell
        for probe in range(len(slots)):
            voltages[written, probe] = neurons[slots[probe]].state // VOLT
        written += 1
    mouse.work_per_call, mouse.ticks_at_a_time = usual
    return mouse.maze, written
