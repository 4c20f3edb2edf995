"""The model's one kernel: arrays and explicit random state in, outcomes out.

Six ideas make it fast, and none changes a result:

1. A neuron's voltage and type share one `state`, so that a stimulation is a look-up (see `structs.py`).
2. The queue is a stack for each key. Two bit masks say which stacks are in use.
3. A neuron whose stimulation will affect nothing else is stimulated as soon as it is queued, since nothing
   reads its voltage again in that tick. It then lingers only as a bit in the `occupied` mask, whose keys
   block the neurons of those numbers. Sensors, and the neuron that noise is about to hit, always wait.
4. Where noise seldom hits a simulated neuron, time jumps to the next tick on which anything fires.
   The gaps between hits are then drawn from a geometric distribution.
5. In such a sparse brain spikes mostly run down chains, so a last target that is next in turn is not queued.
6. In a wiring too large for the cache, the memory that noise is about to need is fetched ahead.

Indices are unsigned throughout, because numba tests every signed index for wrap-around.
"""

from typing import Any

import numpy as np
from numba import int64, uint32, uint64
from numpy.typing import NDArray

from fastbrain.base.jit import inlined, lean_jit, outlined
from fastbrain.brain import Bytes
from fastbrain.model import FULL_SCORE, LOWEST_SCORE
from fastbrain.simulation import structs
from fastbrain.simulation.intrinsics import choose, high_product, leading_zeros, prefetch, seldom
from fastbrain.simulation.structs import FIRING, FIRST_SENSOR, NOBODY, ONE, VOLT, ZERO, Slots, Struct, Structs

Ticks = NDArray[np.uint64]

_STAMP_PERIOD_BITS = 31

# `_fire` asks two things of each target: is it queued already, and must it wait its turn? A branch is
# cheap only if the processor can predict it. In light traffic it can predict both, in moderate traffic only
# the first, and in heavy traffic neither. `_CHAINS` is light traffic, in which the queue may be skipped.
# With plain ints, numba would compile `_fire` again for each.
_CHAINS, _LIGHT, _MODERATE, _HEAVY = np.arange(4, dtype=np.uint64)
_NONE = np.uint64(2**63)  # No slot can equal this, so LLVM drops the comparison with it.


@inlined
def _fire(
    mouse: Struct, neurons: Structs, edges: Structs, neuron: Struct, now: Any, occupied: Any, waiting: Any,
    held: Any, traffic: Any,
) -> tuple[Any, Any, Any]:  # fmt: skip
    """Queue a firing neuron's targets, and return the two masks and the slot that skipped the queue.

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
        state = uint64(target.state)
        is_queued = target.queued_at == uint32(now)
        if traffic == _HEAVY:  # With no branch, a repeat goes on, but changes no state and writes to NOBODY.
            state = choose(is_queued, state + uint64(structs.ALREADY_QUEUED), state)
            entry = neurons[choose(is_queued, uint64(NOBODY), slot)]
        elif seldom(is_queued):
            continue
        target.queued_at = now
        if seldom(slot == held):
            state |= uint64(structs.HELD)
        else:
            target.state = mouse.once_queued[state]
        level = uint64(mouse.level[state])
        if traffic == _CHAINS and level and index == end and waiting >> level <= ONE:
            return occupied & mouse.keys_up_to[level], waiting, slot
        if level or traffic > _LIGHT:  # Level 0, for a neuron that need not wait, is never read.
            entry.occupied_before, entry.below = occupied, mouse.top[level]
            mouse.top[level] = slot
            waiting |= ONE << level
        occupied |= mouse.key_bit[state]
    return occupied, waiting, _NONE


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
def _sniff(mouse: Struct, neurons: Structs, smells: Bytes, distances: NDArray[np.float64]) -> None:
    here = uint64(mouse.cell + mouse.smell_offset)
    mouse.distance = distances[here]
    for direction in range(4):
        neurons[FIRST_SENSOR + direction].smell = smells[here, direction] * mouse.smell_gain[direction]


@inlined
def _move(mouse: Struct, walls: NDArray[np.bool_], motor: Any) -> None:
    ahead = mouse.cell + mouse.steps[motor]
    if not walls[uint64(ahead)]:
        mouse.cell = ahead
    mouse.moves += 1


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
def _trace(mouse: Struct, trace: Structs | None, now: Any, slot: Any) -> None:
    if trace is not None:
        event = trace[mouse.traced]
        event.maze, event.tick, event.slot, event.cell = mouse.maze, now - mouse.entered_at, slot, mouse.cell
        mouse.traced += 1


@outlined
def _run_ticks(
    mouse: Struct, neurons: Structs, edges: Structs, noise_slots: Slots, noise_ticks: Ticks | None,
    walls: NDArray[np.bool_] | None, smells: Any, distances: Any, trace: Structs | None,
) -> None:  # fmt: skip
    """Play on until the deadline or the cheese, `ticks_at_a_time` have passed, or the noise is used up.

    numba compiles each combination of the optional arguments by itself, so none of them costs time:
    - Without `noise_ticks`, noise hits a slot on every tick. With them it hits only on those, and the quiet
      ticks between are skipped.
    - With `walls`, a motor's spike moves the mouse. Without them, it is only counted.
    - With a `trace`, only one tick is played.
    """
    now = mouse.now
    first_event = mouse.next_noise - now
    if noise_ticks is None:
        noise_until = uint64(len(noise_slots)) - first_event
    else:
        noise_until = noise_ticks[mouse.next_noise]
    stop = horizon = min(mouse.deadline, noise_until, now + mouse.ticks_at_a_time)
    early, late = (_MODERATE, _HEAVY) if noise_ticks is None else (_LIGHT, _CHAINS)
    noise = uint64(noise_slots[mouse.next_noise])
    while now < stop:
        if noise_ticks is None:
            noise = uint64(noise_slots[first_event + now])
            now += ONE
        else:
            now += ONE + _skip_quiet_ticks(mouse, neurons, stop - now - ONE)
        occupied, waiting = ZERO, ZERO

        for sensor in range(FIRST_SENSOR, NOBODY):
            neuron = neurons[sensor]
            neuron.state = state = _with_smell(neuron, neuron.state)
            if state >= uint32(FIRING):
                occupied, waiting, _ = _fire(
                    mouse, neurons, edges, neuron, now, occupied, waiting, noise, early
                )
                neuron.state = mouse.settled[state]
                _trace(mouse, trace, now, uint64(sensor))

        if noise_ticks is None or seldom(now == noise_until):
            neuron = neurons[noise]
            state = _with_smell(neuron, mouse.charged[neuron.state])
            if state >= uint32(FIRING):
                neuron.state = state  # A self-connection is keyed by the undivided voltage.
                occupied, waiting, _ = _fire(
                    mouse, neurons, edges, neuron, now, occupied, waiting, _NONE, early
                )
                _trace(mouse, trace, now, noise)
            neuron.state = mouse.settled[state]

        next_slot = _NONE
        while next_slot != _NONE or waiting > ONE:
            if next_slot == _NONE:
                slot, occupied, waiting = _pop(mouse, neurons, occupied, waiting)
            else:
                slot, next_slot = next_slot, _NONE
            neuron = neurons[slot]
            state = _with_smell(neuron, mouse.charged[neuron.state])
            neuron.state = mouse.settled[state]
            if state >= uint32(FIRING):
                occupied, waiting, next_slot = _fire(
                    mouse, neurons, edges, neuron, now, occupied, waiting, _NONE, late
                )
                if slot < uint64(structs.MOTOR_COUNT):
                    if walls is None:
                        mouse.motor_spikes[slot] += 1
                    else:
                        _move(mouse, walls, slot)
                        _sniff(mouse, neurons, smells, distances)
                        stop = choose(mouse.distance == 0, now, horizon)
                _trace(mouse, trace, now, slot)
            mouse.work += 1
        if trace is not None:
            break

    mouse.work += int64(now - mouse.now) // 4 + 1
    mouse.next_noise += now - mouse.now if noise_ticks is None else uint64(now == noise_until)
    mouse.now = now


@inlined
def _enter(mouse: Struct, neurons: Structs, maze: Struct) -> None:
    mouse.cell, mouse.smell_offset, mouse.moves = maze.start, maze.smell_offset, 0
    mouse.entered_at, mouse.deadline = mouse.now, mouse.now + uint64(maze.tick_limit)
    for direction in range(4):
        mouse.smell_gain[direction] = 0 if mouse.numb >> uint64(direction) & ONE else VOLT
    if (mouse.now ^ mouse.deadline) >> uint64(_STAMP_PERIOD_BITS):
        # `queued_at` has only 32 bits. Renew it now, before an old value can equal a coming tick.
        for slot in range(len(neurons)):
            neurons[slot].queued_at = mouse.now


@lean_jit
def play(
    end: int, mice: Structs, neurons: Structs, edges: Structs, pool: Slots, noise_slots: Slots,
    noise_ticks: Ticks | None, cascade: Slots | None, mazes: Structs, walls: NDArray[np.bool_], smells: Bytes,
    distances: NDArray[np.float64], outcomes: Structs, trace: Structs | None,
) -> int:  # fmt: skip
    """Play `mazes` in order as far as `end`, or until the call's work is spent. Return how many are done.

    Call again to carry on. Every firing is written to `trace`, and `cascade` is room for `_warm_cache`.
    Where either is None, numba leaves its code out.
    """
    mouse = mice[0]
    pause_at = mouse.work + mouse.work_per_call
    while mouse.maze < end and mouse.work < pause_at:
        if trace is not None and len(trace) - mouse.traced < len(neurons) + 5:  # Room for one tick.
            break
        maze = mazes[mouse.maze]
        if mouse.deadline == ZERO:
            _enter(mouse, neurons, maze)
            _sniff(mouse, neurons, smells, distances)
        if mouse.next_noise == uint64(len(noise_slots)):
            _draw_noise(mouse, pool, noise_slots, noise_ticks)
            if cascade is not None:
                _warm_cache(mouse, neurons, edges, noise_slots, cascade)

        _run_ticks(mouse, neurons, edges, noise_slots, noise_ticks, walls, smells, distances, trace)
        if mouse.distance == 0 or mouse.now == mouse.deadline:
            before = distances[maze.start + maze.smell_offset]
            outcome = outcomes[mouse.maze]
            outcome.ticks, outcome.moves, outcome.end = mouse.now - mouse.entered_at, mouse.moves, mouse.cell
            outcome.score = max(FULL_SCORE * ((before - mouse.distance) / before), LOWEST_SCORE)
            mouse.maze += 1
            mouse.deadline = 0
    return mouse.maze  # type: ignore[no-any-return]


@inlined
def count_spikes(
    ticks: int, mouse: Struct, neurons: Structs, edges: Structs, pool: Slots, noise_slots: Slots,
    noise_ticks: Ticks | None, trace: Structs | None,
) -> None:  # fmt: skip
    """Live some ticks outside any maze, and count each motor's spikes in `mouse.motor_spikes`.

    The caller sets each sensor's `smell` beforehand. A `trace` must have room for every firing.
    """
    for motor in range(structs.MOTOR_COUNT):
        mouse.motor_spikes[motor] = 0
    mouse.deadline = mouse.now + uint64(ticks)
    while mouse.now < mouse.deadline:
        if mouse.next_noise == uint64(len(noise_slots)):
            _draw_noise(mouse, pool, noise_slots, noise_ticks)
        _run_ticks(mouse, neurons, edges, noise_slots, noise_ticks, None, None, None, trace)


@inlined
def _random_word(state: Any) -> tuple[Any, Any]:
    """The wyrand generator: its next state, and 64 random bits."""
    state += uint64(0xA0761D6478BD642F)
    other = state ^ uint64(0xE7037ED1A0B428DB)
    return state, high_product(state, other) ^ (state * other)


@outlined
def _draw_noise(mouse: Struct, pool: Slots, noise_slots: Slots, noise_ticks: Ticks | None) -> None:
    """Refill the noise events, each with a slot drawn uniformly from `pool`."""
    state = mouse.random_state
    size = uint64(len(pool))
    for pair in range(len(noise_slots) // 2):
        state, word = _random_word(state)
        noise_slots[uint64(2 * pair)] = pool[high_product(word, size)]
        noise_slots[uint64(2 * pair + 1)] = pool[high_product(word * size, size)]
    if noise_ticks is not None:
        tick = mouse.now
        for event in range(len(noise_ticks)):
            state, word = _random_word(state)
            uniform = (int64(word >> uint64(11)) + 1) * 2.0**-53
            tick += ONE + uint64(mouse.gap_scale * np.log(uniform))  # The gaps are geometric.
            noise_ticks[event] = tick
    mouse.random_state = state
    mouse.next_noise = 0


@outlined
def _warm_cache(mouse: Struct, neurons: Structs, edges: Structs, noise_slots: Slots, cascade: Slots) -> None:
    """Touch the memory that the coming noise will probably set off, and change nothing.

    In a large wiring each step of a cascade waits for memory. Here the steps of many overlap.
    """
    end = uint64(len(noise_slots))
    for index in range(end):
        cascade[index] = noise_slots[index]
        prefetch(neurons, cascade[index])
    start = ZERO
    while start < end:
        firing = start
        for index in range(start, end):
            slot = cascade[uint64(index)]
            cascade[firing] = slot
            firing += uint64(mouse.charged[neurons[slot].state] >= FIRING)
        for index in range(start, firing):
            prefetch(edges, neurons[cascade[uint64(index)]].first_edge)
        end = firing
        for index in range(start, firing):
            neuron = neurons[cascade[uint64(index)]]
            for edge in range(neuron.first_edge, neuron.end_edge):
                if end < uint64(len(cascade)):
                    cascade[end] = edges[uint64(edge)].target
                    prefetch(neurons, cascade[end])
                    end += ONE
        start = firing
