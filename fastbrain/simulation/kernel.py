"""The model's one kernel: arrays and explicit random state in, outcomes out.

Five ideas make it fast, and none changes a result (docs/performance.md has the reasoning):

1. A neuron's voltage and flavour share one `state`, so that a stimulation is a look-up in `states.py`.
2. The queue is a stack for each key. Two bit masks say which stacks are in use.
3. A neuron whose stimulation will affect nothing else is stimulated as soon as it is queued.
   It then lingers only as a bit in the `occupied` mask, which the queue's quirk needs.
4. Where noise seldom hits a simulated neuron, time jumps to the next tick on which anything fires.
5. In a wiring too large for the cache, the memory that noise is about to need is fetched ahead.

Indices are unsigned throughout, because numba tests every signed index for wrap-around.
"""

from typing import Any

import numpy as np
from numba import int64, uint32, uint64
from numpy.typing import NDArray

from fastbrain.base.jit import inlined, lean_jit, outlined
from fastbrain.model import FULL_SCORE, LOWEST_SCORE
from fastbrain.simulation.intrinsics import choose, leading_zeros, seldom
from fastbrain.simulation.noise import draw_noise, warm_cache
from fastbrain.simulation.structs import (
    ALREADY_QUEUED,
    FIRING,
    FIRST_SENSOR,
    HELD,
    LARGE_WIRING,
    MOTOR_COUNT,
    NOBODY,
    ONE,
    VOLT,
    ZERO,
    Slots,
    Struct,
    Structs,
)

_STAMP_PERIOD_BITS = 31

# How unpredictable a firing's targets are. In light traffic the processor foresees which must wait;
# in moderate traffic only that few are queued already; in heavy traffic neither.
# These are numpy numbers because numba would compile `_fire` again for each plain one.
_LIGHT, _MODERATE, _HEAVY = np.arange(3, dtype=np.uint64)
_NONE = np.uint64(2**63)  # No slot, so LLVM drops the comparison with it.


@inlined
def _fire(
    mouse: Struct, neurons: Structs, edges: Structs, neuron: Struct, now: Any, occupied: Any, waiting: Any,
    held: Any, traffic: Any,
) -> tuple[Any, Any]:  # fmt: skip
    """Queue a firing neuron's targets, and return the two masks.

    `occupied` has a bit for each key in the queue; `waiting` for each level with a neuron yet to stimulate.
    `held` is the slot that noise will hit next, and which therefore cannot be stimulated early.
    `traffic` is a constant that trades branches for extra work, and changes no result.
    """
    index, end = uint64(neuron.first_edge), uint64(neuron.end_edge)
    while index < end:
        edge = edges[index]
        index += ONE
        if seldom((occupied >> uint64(edge.blocking_key & 63)) & ONE != ZERO):
            continue
        slot = uint64(edge.target)
        target = entry = neurons[slot]
        state, is_queued = uint64(target.state), target.queued_at == uint32(now)
        if traffic == _HEAVY:
            state = choose(is_queued, state + uint64(ALREADY_QUEUED), state)
            entry = neurons[choose(is_queued, uint64(NOBODY), slot)]
        elif seldom(is_queued):
            continue
        target.queued_at = now
        if seldom(slot == held):
            state |= uint64(HELD)
        else:
            target.state = mouse.once_queued[state]
        level = uint64(mouse.level[state])
        if level or traffic != _LIGHT:  # Level 0, for a neuron that need not wait, is never read.
            entry.occupied_before, entry.below = occupied, mouse.top[level]
            mouse.top[level] = slot
            waiting |= ONE << level
        occupied |= mouse.key_bit[state]
    return occupied, waiting


@inlined
def _pop(mouse: Struct, neurons: Structs, occupied: Any, waiting: Any) -> tuple[Any, Any, Any]:
    """Take the newest waiting neuron of the highest key. Return its slot and the two masks."""
    level = uint64(63) ^ leading_zeros(waiting)
    slot = uint64(mouse.top[level])
    neuron = neurons[slot]
    mouse.top[level] = neuron.below
    waiting ^= uint64(neuron.below == NOBODY) << level
    # The lingering entries with a higher key, or this key and newer, have had their turn by now.
    occupied = (occupied & mouse.keys_below[level]) | (neuron.occupied_before & mouse.keys_up_to[level])
    return slot, occupied, waiting


@inlined
def _with_smell(neuron: Struct, state: Any) -> Any:
    return uint32(state + neuron.smell)


@inlined
def _sniff(
    mouse: Struct, neurons: Structs, smells: NDArray[np.uint8], distances: NDArray[np.float64]
) -> None:
    here = uint64(mouse.cell + mouse.scent_shift)
    mouse.distance = distances[here]
    for direction in range(4):
        neurons[FIRST_SENSOR + direction].smell = smells[here, direction] * mouse.keenness[direction]


@inlined
def _skip_quiet_ticks(mouse: Struct, neurons: Structs, most: Any) -> Any:
    """Charge the sensors through the ticks, up to `most`, in which none fires. Return how many."""
    for slot in range(FIRST_SENSOR, NOBODY):
        sensor = neurons[slot]
        voltage = uint64(sensor.state) // uint64(VOLT)
        most = min(most, uint64(mouse.quiet_ticks[voltage + uint64(2) * uint64(sensor.smell)]))
    for slot in range(FIRST_SENSOR, NOBODY):
        neurons[slot].state += most * neurons[slot].smell
    return most


@inlined
def _film(mouse: Struct, film: Structs | None, now: Any, slot: Any) -> None:
    if film is not None:
        event = film[mouse.filmed]
        event.maze, event.tick, event.slot, event.cell = mouse.maze, now - mouse.entered_at, slot, mouse.cell
        mouse.filmed += 1


@outlined
def _run_ticks(
    mouse: Struct, neurons: Structs, edges: Structs, noise_slots: Slots, noise_tick: int | None,
    walls: NDArray[np.bool_], smells: NDArray[np.uint8], distances: NDArray[np.float64], film: Structs | None,
) -> None:  # fmt: skip
    """Play on until the maze ends, the work is spent, or the noise needs attention."""
    now = mouse.now
    first_event = mouse.next_noise - now
    noise_until = uint64(len(noise_slots)) - first_event if noise_tick is None else noise_tick
    stop = horizon = min(mouse.deadline, noise_until, now + mouse.ticks_at_a_time)
    early, late = (_MODERATE, _HEAVY) if noise_tick is None else (_LIGHT, _LIGHT)
    noise = uint64(noise_slots[mouse.next_noise])
    # numba compiles this twice: for noise on every tick, and for one event at `noise_tick`.
    while now < stop:
        if noise_tick is None:
            noise = uint64(noise_slots[first_event + now])
            now += ONE
        else:
            now += ONE + _skip_quiet_ticks(mouse, neurons, stop - now - ONE)
        occupied, waiting = ZERO, ZERO

        for sensor in range(FIRST_SENSOR, NOBODY):
            neuron = neurons[sensor]
            neuron.state = state = _with_smell(neuron, neuron.state)
            if state >= uint32(FIRING):
                occupied, waiting = _fire(mouse, neurons, edges, neuron, now, occupied, waiting, noise, early)
                neuron.state = mouse.settled[state]
                _film(mouse, film, now, uint64(sensor))

        if noise_tick is None or seldom(now == noise_tick):
            neuron = neurons[noise]
            state = _with_smell(neuron, mouse.charged[neuron.state])
            if state >= uint32(FIRING):
                neuron.state = state  # A self-connection is keyed by the undivided voltage.
                occupied, waiting = _fire(mouse, neurons, edges, neuron, now, occupied, waiting, _NONE, early)
                _film(mouse, film, now, noise)
            neuron.state = mouse.settled[state]

        while waiting > ONE:
            slot, occupied, waiting = _pop(mouse, neurons, occupied, waiting)
            neuron = neurons[slot]
            state = _with_smell(neuron, mouse.charged[neuron.state])
            neuron.state = mouse.settled[state]
            if state >= uint32(FIRING):
                occupied, waiting = _fire(mouse, neurons, edges, neuron, now, occupied, waiting, _NONE, late)
                if slot < uint64(MOTOR_COUNT):
                    ahead = mouse.cell + mouse.steps[slot]
                    if not walls[uint64(ahead)]:
                        mouse.cell = ahead
                    mouse.moves += 1
                    _sniff(mouse, neurons, smells, distances)
                    stop = choose(mouse.distance == 0, now, horizon)
                _film(mouse, film, now, slot)
            mouse.work += 1
        if film is not None:
            break

    mouse.work += int64(now - mouse.now) // 4 + 1
    mouse.next_noise += now - mouse.now if noise_tick is None else uint64(now == noise_tick)
    mouse.now = now


@inlined
def _enter(mouse: Struct, neurons: Structs, maze: Struct) -> None:
    mouse.cell, mouse.scent_shift, mouse.moves = maze.start, maze.scent_shift, 0
    mouse.entered_at, mouse.deadline = mouse.now, mouse.now + uint64(maze.tick_limit)
    for direction in range(4):
        mouse.keenness[direction] = 0 if mouse.numb >> uint64(direction) & ONE else VOLT
    if (mouse.now ^ mouse.deadline) >> uint64(_STAMP_PERIOD_BITS):
        for slot in range(len(neurons)):  # Before an old 32-bit stamp can pass for a new one.
            neurons[slot].queued_at = mouse.now


@lean_jit
def play(
    mice: Structs, neurons: Structs, edges: Structs, pool: Slots, noise_slots: Slots,
    noise_ticks: NDArray[np.uint64], mazes: Structs, walls: NDArray[np.bool_], smells: NDArray[np.uint8],
    distances: NDArray[np.float64], outcomes: Structs, film: Structs | None,
) -> int:  # fmt: skip
    """Play `mazes` in order, until the call's work is spent. Return how many are done.

    Call again to carry on. With a `film`, every firing is recorded in it; without, that code is not compiled.
    """
    mouse = mice[0]
    pause_at = mouse.work + mouse.work_per_call
    while mouse.maze < len(mazes) and mouse.work < pause_at:
        if film is not None and len(film) - mouse.filmed < len(neurons) + 5:
            break
        maze = mazes[mouse.maze]
        if mouse.deadline == ZERO:
            _enter(mouse, neurons, maze)
            _sniff(mouse, neurons, smells, distances)
        if mouse.next_noise == uint64(len(noise_slots)):
            draw_noise(mouse, pool, noise_slots, noise_ticks)
            if len(neurons) > LARGE_WIRING:
                warm_cache(mouse, neurons, edges, noise_slots)

        if mouse.gap_scale == 0:
            _run_ticks(mouse, neurons, edges, noise_slots, None, walls, smells, distances, film)
        else:
            noise_tick = noise_ticks[mouse.next_noise]
            _run_ticks(mouse, neurons, edges, noise_slots, noise_tick, walls, smells, distances, film)

        if mouse.distance == 0 or mouse.now == mouse.deadline:
            before, outcome = distances[maze.start + maze.scent_shift], outcomes[mouse.maze]
            outcome.ticks, outcome.moves, outcome.end = mouse.now - mouse.entered_at, mouse.moves, mouse.cell
            outcome.score = max(FULL_SCORE * ((before - mouse.distance) / before), LOWEST_SCORE)
            mouse.maze, mouse.deadline = mouse.maze + 1, 0
    return mouse.maze  # type: ignore[no-any-return]
