"""The model's one kernel: arrays and explicit random state in, outcomes out.

Five ideas make it fast, and none changes a result (docs/performance.md has the reasoning):

1. A neuron's voltage and flavour share one `state`, so that a stimulation is a look-up in `states.py`.
2. The queue is a stack for each key. Two bit masks say which stacks are in use.
3. A neuron whose stimulation will affect nothing else is stimulated as soon as it is queued.
   It then lingers only as a bit in the `occupied` mask, which the queue's quirk needs.
4. Where noise seldom hits a simulated neuron, time jumps to the next tick on which anything fires.
5. In a circuit too large for the cache, the memory that noise is about to need is fetched ahead.

Indices are unsigned throughout, because numba tests every signed index for wrap-around.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import int64, types, uint32, uint64
from numba.cpython.unsafe.numbers import leading_zeros
from numba.extending import intrinsic
from numpy.typing import NDArray

from fastbrain.jit import inlined, lean_jit, outlined

Record = Any
Records = NDArray[np.void]
Slots = NDArray[np.uint32]

# state = voltage × VOLT + flavour, plus ALREADY_QUEUED for a look-up that must change nothing.
VOLT = 16
HELD = 15  # The flavour of a neuron that must wait its turn whatever its voltage.
FIRING = 21 * VOLT
ALREADY_QUEUED = 72 * VOLT
STATES = 2 * ALREADY_QUEUED

# A circuit keeps neurons 0 to 8 in the slots of those numbers, and then one slot that is no neuron.
MOTOR_COUNT, FIRST_SENSOR, NOBODY = 4, 5, 9
UNUSED_KEY = 63
LARGE_CIRCUIT = 20_000  # More neurons than stay in a core's own cache.

NEURON = np.dtype(
    [
        ("occupied_before", "u8"),  # The `occupied` mask from just before it was queued.
        ("queued_at", "u4"),
        ("state", "u4"),
        ("below", "u4"),  # The next slot down in its stack.
        ("first_edge", "u4"),
        ("end_edge", "u4"),
        ("smell", "u4"),  # In units of state, and 0 for all but sensors.
    ],
    align=True,
)

EDGE = np.dtype(
    [
        ("target", "u4"),
        ("blocking_key", "u4"),  # The quirk: the target's number in the brain, or UNUSED_KEY if too high.
    ],
    align=True,
)

MAZE = np.dtype(
    [
        ("start", "i4"),  # Cells, as indices into the walls.
        ("cheese", "i4"),
        ("scent_shift", "i4"),  # Add to a cell to find its smells and its distance from this cheese.
        ("tick_limit", "i4"),
    ],
    align=True,
)

OUTCOME = np.dtype([("ticks", "i8"), ("moves", "i8"), ("end", "i8"), ("score", "f8")], align=True)

FIRING_EVENT = np.dtype([("tick", "i8"), ("slot", "i8"), ("cell", "i8")], align=True)

# All else that the kernel keeps, in one record so that it costs one register.
MOUSE = np.dtype(
    [
        ("top", "u4", (64,)),  # For each level, which is key + 1, the newest waiting slot.
        ("now", "u8"),
        ("work_left", "i8"),
        ("ticks_at_a_time", "u8"),  # Between looks at `work_left`.
        ("maze", "i8"),
        ("entered_at", "u8"),
        ("deadline", "u8"),  # 0 between mazes.
        ("cell", "i8"),
        ("cheese", "i8"),
        ("scent_shift", "i8"),
        ("moves", "i8"),
        ("steps", "i8", (MOTOR_COUNT,)),
        ("random_state", "u8"),
        ("next_noise", "u8"),
        ("gap_scale", "f8"),  # 1 / log(1 − chance of a noise event in a tick), or 0 for one every tick.
        ("filmed", "i8"),
        ("trail", "u4", (8192,)),  # Scratch space for `_warm_cache`.
        # The tables of `states.py`.
        ("charged", "u2", (STATES,)),
        ("settled", "u2", (STATES,)),
        ("once_queued", "u2", (STATES,)),
        ("level", "u1", (STATES,)),
        ("key_bit", "u8", (STATES,)),
        ("keys_below", "u8", (64,)),  # For each level, a mask of the keys lower than its own.
        ("keys_up_to", "u8", (64,)),
        ("quiet_ticks", "u1", (32 * 2 * VOLT,)),
    ],
    align=True,
)

ZERO, ONE = np.uint64(0), np.uint64(1)
_STAMP_PERIOD_BITS = 31

# How unpredictable a firing's targets are. In light traffic the processor foresees which must wait;
# in moderate traffic only that few are queued already; in heavy traffic neither.
_LIGHT, _MODERATE, _HEAVY = range(3)


@intrinsic  # type: ignore[untyped-decorator]
def _choose(_context: Any, condition: Any, if_true: Any, if_false: Any) -> tuple[Any, Callable[..., Any]]:
    """A conditional expression that LLVM will not turn into a branch, which would often be mispredicted."""

    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        choice = builder.select(*arguments)
        choice.set_metadata("unpredictable", builder.module.add_metadata([]))
        return choice

    return uint64(types.boolean, uint64, uint64), generate


@intrinsic  # type: ignore[untyped-decorator]
def _high_product(_context: Any, left: Any, right: Any) -> tuple[Any, Callable[..., Any]]:
    """The upper 64 bits of a 128-bit product."""

    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        wide = ir.IntType(128)
        product = builder.mul(*(builder.zext(argument, wide) for argument in arguments))
        return builder.trunc(builder.lshr(product, wide(64)), ir.IntType(64))

    return uint64(uint64, uint64), generate


@intrinsic  # type: ignore[untyped-decorator]
def _seldom(_context: Any, condition: Any) -> tuple[Any, Callable[..., Any]]:
    """The condition, with a hint to lay out the code for when it is false."""

    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        bit = ir.IntType(1)
        expect = builder.module.declare_intrinsic("llvm.expect", [bit], ir.FunctionType(bit, [bit, bit]))
        return builder.call(expect, [*arguments, bit(0)])

    return types.boolean(types.boolean), generate


@intrinsic  # type: ignore[untyped-decorator]
def _prefetch(_context: Any, array: Any, index: Any) -> tuple[Any, Callable[..., Any]]:
    """Start fetching an element into the cache, without waiting for it."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
        address = builder.bitcast(builder.gep(data, [arguments[1]]), ir.IntType(8).as_pointer())
        word = ir.IntType(32)
        shape = ir.FunctionType(ir.VoidType(), [address.type, word, word, word])
        prefetch = builder.module.declare_intrinsic("llvm.prefetch.p0", fnty=shape)
        builder.call(prefetch, [address, word(0), word(3), word(1)])

    return types.void(array, uint64), generate


@inlined
def _random_word(state: Any) -> tuple[Any, Any]:
    """The wyrand generator: its next state, and 64 random bits."""
    state += uint64(0xA0761D6478BD642F)
    other = state ^ uint64(0xE7037ED1A0B428DB)
    return state, _high_product(state, other) ^ (state * other)


@outlined
def _draw_noise(mouse: Record, pool: Slots, noise_slots: Slots, noise_ticks: NDArray[np.uint64]) -> None:
    """Refill the noise events, each with a slot drawn uniformly from `pool`."""
    state, size = mouse.random_state, uint64(len(pool))
    for pair in range(len(noise_slots) // 2):
        state, word = _random_word(state)
        noise_slots[uint64(2 * pair)] = pool[_high_product(word, size)]
        noise_slots[uint64(2 * pair + 1)] = pool[_high_product(word * size, size)]
    if mouse.gap_scale != 0:
        tick = mouse.now
        for event in range(len(noise_ticks)):
            state, word = _random_word(state)
            uniform = (int64(word >> uint64(11)) + 1) * 2.0**-53
            tick += ONE + uint64(mouse.gap_scale * np.log(uniform))  # The gaps are geometric.
            noise_ticks[event] = tick
    mouse.random_state, mouse.next_noise = state, 0


@outlined
def _warm_cache(mouse: Record, neurons: Records, edges: Records, noise_slots: Slots) -> None:
    """Touch the memory that the coming noise will probably set off, and change nothing.

    In a large circuit each step of a cascade waits for memory. Here the steps of many overlap.
    """
    trail, end = mouse.trail, uint64(len(noise_slots))
    for index in range(end):
        trail[index] = noise_slots[index]
        _prefetch(neurons, trail[index])
    start = ZERO
    while start < end:
        firing = start
        for index in range(start, end):
            slot = trail[uint64(index)]
            trail[firing] = slot
            firing += uint64(mouse.charged[neurons[slot].state] >= FIRING)
        for index in range(start, firing):
            _prefetch(edges, neurons[trail[uint64(index)]].first_edge)
        end = firing
        for index in range(start, firing):
            neuron = neurons[trail[uint64(index)]]
            for edge in range(neuron.first_edge, neuron.end_edge):
                if end < uint64(len(trail)):
                    trail[end] = edges[uint64(edge)].target
                    _prefetch(neurons, trail[end])
                    end += ONE
        start = firing


@inlined
def _fire(
    mouse: Record, neurons: Records, edges: Records, neuron: Record, now: Any, occupied: Any, waiting: Any,
    held: Any, traffic: int,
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
        if _seldom((occupied >> uint64(edge.blocking_key & 63)) & ONE != ZERO):
            continue
        slot = uint64(edge.target)
        target = entry = neurons[slot]
        state, is_queued = uint64(target.state), target.queued_at == uint32(now)
        if traffic == _HEAVY:
            state = _choose(is_queued, state + uint64(ALREADY_QUEUED), state)
            entry = neurons[_choose(is_queued, uint64(NOBODY), slot)]
        elif _seldom(is_queued):
            continue
        target.queued_at = now
        if held is not None and _seldom(slot == held):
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
def _pop(mouse: Record, neurons: Records, occupied: Any, waiting: Any) -> tuple[Any, Any, Any]:
    """Take the newest waiting neuron of the highest key. Return its slot and the two masks."""
    level = uint64(63) ^ leading_zeros(waiting)
    slot = uint64(mouse.top[level])
    neuron = neurons[slot]
    mouse.top[level] = neuron.below
    waiting ^= uint64(neuron.below == NOBODY) << level
    # The lingering entries with a higher key, or this key and newer, have had their turn by now.
    return (
        slot,
        (occupied & mouse.keys_below[level]) | (neuron.occupied_before & mouse.keys_up_to[level]),
        waiting,
    )


@inlined
def _with_smell(neuron: Record, state: Any) -> Any:
    return uint32(state + neuron.smell)


@inlined
def _sniff(mouse: Record, neurons: Records, smells: NDArray[np.uint8]) -> None:
    here = uint64(mouse.cell + mouse.scent_shift)
    for direction in range(4):
        neurons[FIRST_SENSOR + direction].smell = smells[here, direction] * VOLT


@inlined
def _skip_quiet_ticks(mouse: Record, neurons: Records, most: Any) -> Any:
    """Charge the sensors through the ticks, up to `most`, in which none fires. Return how many."""
    for slot in range(FIRST_SENSOR, NOBODY):
        sensor = neurons[slot]
        voltage = uint64(sensor.state) // uint64(VOLT)
        most = min(most, uint64(mouse.quiet_ticks[voltage + uint64(2) * uint64(sensor.smell)]))
    for slot in range(FIRST_SENSOR, NOBODY):
        neurons[slot].state += most * neurons[slot].smell
    return most


@inlined
def _film(mouse: Record, film: Records | None, now: Any, slot: Any) -> None:
    if film is not None:
        event = film[mouse.filmed]
        event.tick, event.slot, event.cell = now - mouse.entered_at, slot, mouse.cell
        mouse.filmed += 1


@outlined
def _run_ticks(
    mouse: Record, neurons: Records, edges: Records, noise_slots: Slots, noise_tick: int | None,
    walls: NDArray[np.bool_], smells: NDArray[np.uint8], film: Records | None,
) -> None:  # fmt: skip
    """Play on until the maze ends, the work is spent, or the noise needs attention."""
    now = mouse.now
    first_event = mouse.next_noise - now
    noise_until = uint64(len(noise_slots)) - first_event if noise_tick is None else noise_tick
    stop = horizon = min(mouse.deadline, noise_until, now + mouse.ticks_at_a_time)
    early, late = (_MODERATE, _HEAVY) if noise_tick is None else (_LIGHT, _LIGHT)
    noise = uint64(noise_slots[mouse.next_noise])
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

        if noise_tick is None or _seldom(now == noise_tick):
            neuron = neurons[noise]
            state = _with_smell(neuron, mouse.charged[neuron.state])
            if state >= uint32(FIRING):
                neuron.state = state  # A self-connection is keyed by the undivided voltage.
                occupied, waiting = _fire(mouse, neurons, edges, neuron, now, occupied, waiting, None, early)
                _film(mouse, film, now, noise)
            neuron.state = mouse.settled[state]

        while waiting > ONE:
            slot, occupied, waiting = _pop(mouse, neurons, occupied, waiting)
            neuron = neurons[slot]
            state = _with_smell(neuron, mouse.charged[neuron.state])
            neuron.state = mouse.settled[state]
            if state >= uint32(FIRING):
                occupied, waiting = _fire(mouse, neurons, edges, neuron, now, occupied, waiting, None, late)
                if slot < uint64(MOTOR_COUNT):
                    ahead = mouse.cell + mouse.steps[slot]
                    if not walls[uint64(ahead)]:
                        mouse.cell = ahead
                    mouse.moves += 1
                    _sniff(mouse, neurons, smells)
                    stop = _choose(mouse.cell == mouse.cheese, now, horizon)
                _film(mouse, film, now, slot)
            mouse.work_left -= 1
        if film is not None:
            break

    mouse.work_left -= int64(now - mouse.now) // 4 + 1
    mouse.next_noise += now - mouse.now if noise_tick is None else uint64(now == noise_tick)
    mouse.now = now


@lean_jit
def play(
    mice: Records, neurons: Records, edges: Records, pool: Slots, noise_slots: Slots,
    noise_ticks: NDArray[np.uint64], mazes: Records, walls: NDArray[np.bool_], smells: NDArray[np.uint8],
    distances: NDArray[np.float64], outcomes: Records, film: Records | None,
) -> int:  # fmt: skip
    """Play `mazes` in order until the mouse's work is spent. Return how many are done.

    Call again to carry on. With a `film`, every firing is recorded in it; without, that code is not compiled.
    """
    mouse = mice[0]
    while mouse.maze < len(mazes) and mouse.work_left > 0:
        if film is not None and len(film) - mouse.filmed < len(neurons) + 5:
            break
        maze = mazes[mouse.maze]
        if mouse.deadline == ZERO:
            mouse.cell, mouse.cheese, mouse.scent_shift = maze.start, maze.cheese, maze.scent_shift
            mouse.entered_at, mouse.deadline = mouse.now, mouse.now + uint64(maze.tick_limit)
            mouse.moves = 0
            _sniff(mouse, neurons, smells)
            if (mouse.now ^ mouse.deadline) >> uint64(_STAMP_PERIOD_BITS):
                for slot in range(len(neurons)):  # Before an old 32-bit stamp can pass for a new one.
                    neurons[slot].queued_at = mouse.now
        if mouse.next_noise == uint64(len(noise_slots)):
            _draw_noise(mouse, pool, noise_slots, noise_ticks)
            if len(neurons) > LARGE_CIRCUIT:
                _warm_cache(mouse, neurons, edges, noise_slots)

        if mouse.gap_scale == 0:
            _run_ticks(mouse, neurons, edges, noise_slots, None, walls, smells, film)
        else:
            _run_ticks(mouse, neurons, edges, noise_slots, noise_ticks[mouse.next_noise], walls, smells, film)

        if mouse.cell == mouse.cheese or mouse.now == mouse.deadline:
            before, after = distances[maze.start + maze.scent_shift], distances[mouse.cell + maze.scent_shift]
            outcome = outcomes[mouse.maze]
            outcome.ticks, outcome.moves, outcome.end = mouse.now - mouse.entered_at, mouse.moves, mouse.cell
            outcome.score = max(100 * ((before - after) / before), -10.0)
            mouse.maze, mouse.deadline = mouse.maze + 1, 0
    return mouse.maze  # type: ignore[no-any-return]
