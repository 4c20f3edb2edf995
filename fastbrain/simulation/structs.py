"""The structs that the kernel reads and writes, and the tables that say what a stimulation does.

One number, a neuron's `state`, holds both its voltage and its type: it is voltage × VOLT + type.
The type is its mode (SILENT, RELAY or SENSOR) + the index of its kind (0 to 2).
"""

from functools import cache
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastbrain.model import KINDS, MAX_VOLTAGE, MIN_NODES, MOTORS, SENSORS, THRESHOLD

Struct = Any
Structs = NDArray[np.void]
Slots = NDArray[np.uint32]

VOLT = 16
SILENT = 0  # The mode of a neuron whose firing reaches nobody.
RELAY = 3  # The mode of one that has connections, or is a motor.
SENSOR = 6
HELD = 15  # A type for look-ups only: the neuron must wait its turn, whatever its voltage.
FIRING = (THRESHOLD + 1) * VOLT  # The lowest state that fires.
ALREADY_QUEUED = 72 * VOLT  # Added to a state, for a look-up that must change nothing.
STATES = 2 * ALREADY_QUEUED

# A slot is a place in a wiring's array of neurons. Neurons 0 to 8 have the slots of those numbers. The next,
# NOBODY, stands for no neuron: it ends each stack, and takes the noise that hits an unconnected neuron.
MOTOR_COUNT = len(MOTORS)
FIRST_SENSOR = SENSORS.start
NOBODY = MIN_NODES
UNUSED_KEY = 63  # Higher than any voltage, so no entry in the queue has this key.
LARGE_WIRING = 20_000  # More neurons than stay in a core's own cache.


def struct(**fields: Any) -> np.dtype[np.void]:
    return np.dtype(list(fields.items()), align=True)


NEURON = struct(
    occupied_before="u8",  # The `occupied` mask from just before it was queued.
    queued_at="u4",  # The tick on which it was last queued.
    state="u4",
    below="u4",  # The next slot down in its stack.
    first_edge="u4",
    end_edge="u4",
    smell="u4",  # In units of state, and 0 for all but sensors.
)

EDGE = struct(
    target="u4",
    blocking_key="u4",  # The target's number, up to UNUSED_KEY. An equal key blocks it.
)

MAZE = struct(
    start="i4",  # Cells, as indices into the walls.
    cheese="i4",  # The first, if there are several. Every one is at distance 0.
    smell_offset="i4",  # Add to a cell to find its smells and its distance from this cheese.
    tick_limit="i4",
    steps="i4",  # The length of the shortest path.
)

OUTCOME = struct(ticks="i8", moves="i8", end="i8", score="f8")

FIRING_EVENT = struct(maze="i8", tick="i8", slot="i8", cell="i8")
TICK_END = struct(maze="i8", tick="i8", cell="i8")

# All else that the kernel keeps. It is one record, so that the kernel needs only one register to reach it.
MOUSE = struct(
    top=("u4", 64),  # For each level, which is key + 1, the newest waiting slot.
    now="u8",
    work="i8",  # So far, counted roughly in stimulations.
    work_per_call="i8",
    numb="u8",  # A bit for each sensor that smells nothing.
    smell_gain=("u4", len(SENSORS)),  # VOLT, or 0 for a numb sensor.
    ticks_at_a_time="u8",  # How many to play before checking `work`.
    maze="i8",
    entered_at="u8",
    deadline="u8",  # 0 between mazes.
    cell="i8",
    distance="f8",
    smell_offset="i8",
    moves="i8",
    steps=("i8", MOTOR_COUNT),
    random_state="u8",
    next_noise="u8",
    gap_scale="f8",  # 1 / log(1 − chance of a noise event in a tick), or 0 for one every tick.
    traced="i8",  # How many firings are in the trace.
    # Tables, indexed by state.
    charged=("u2", STATES),  # The state once the kind has acted, before any smell is added.
    settled=("u2", STATES),  # The state that a charged one ends in, having fired or not.
    once_queued=("u2", STATES),  # Settled already, unless the neuron must wait its turn.
    level=("u1", STATES),  # Its key + 1 if it must wait, else 0.
    key_bit=("u8", STATES),  # Its key, as a bit for the `occupied` mask.
    keys_below=("u8", 64),  # For each level, a mask of the keys lower than its own.
    keys_up_to=("u8", 64),
    # By voltage + 32 × smell: for how many ticks a sensor will charge without firing.
    quiet_ticks=("u1", 32 * 2 * VOLT),
    motor_spikes=("i8", MOTOR_COUNT),  # Counted only outside a maze.
)

# In numba, an unsigned number plus a signed one is a float, so even these must be unsigned.
ZERO, ONE = np.uint64(0), np.uint64(1)


_HIGHEST_KEY = 60
_LONGEST_SKIP = 255


def _charge(kind: str, voltage: int) -> int:
    return {"A": 2 * voltage, "B": voltage + 3, "C": voltage}[kind]


def _discharge(voltage: int) -> int:
    return voltage // 4 if voltage > THRESHOLD else voltage


@cache
def fresh_mouse() -> Structs:
    """A mouse struct with an empty queue and the tables filled in. Copy it before use."""
    mice = np.zeros(1, MOUSE)
    mouse = mice[0]
    mouse["top"] = NOBODY
    charged, settled, once_queued = mouse["charged"], mouse["settled"], mouse["once_queued"]
    level, key_bit = mouse["level"], mouse["key_bit"]
    once_queued[:] = np.tile(np.arange(ALREADY_QUEUED), 2)

    for voltage in range(_HIGHEST_KEY + 1):
        key_bit[voltage * VOLT : (voltage + 1) * VOLT] = 1 << voltage
        level[voltage * VOLT : (voltage + 1) * VOLT] = voltage + 1
    for mode, kind in product((SILENT, RELAY, SENSOR), KINDS):
        neuron_type = mode + KINDS.index(kind)
        rest = 0 if mode == SENSOR else 2
        for voltage in range(ALREADY_QUEUED // VOLT):
            settled[voltage * VOLT + neuron_type] = (_discharge(voltage) + rest) * VOLT + neuron_type
        for voltage in range(MAX_VOLTAGE + 1):
            state = voltage * VOLT + neuron_type
            raised = _charge(kind, voltage)
            # The kernel never sees a silent neuron above the threshold, so it spends no time firing it.
            charged[state] = (_discharge(raised) if mode == SILENT else raised) * VOLT + neuron_type
            if mode == SILENT or (mode == RELAY and raised <= THRESHOLD):
                once_queued[state] = settled[charged[state]]
                level[state] = 0

    mouse["keys_up_to"] = [2**level - 1 for level in range(64)]
    mouse["keys_below"] = mouse["keys_up_to"] >> 1

    smells, voltages = np.divmod(np.arange(len(mouse["quiet_ticks"])), 2 * VOLT)
    quiet = np.where(smells > 0, (THRESHOLD - voltages) // np.maximum(smells, 1), _LONGEST_SKIP)
    mouse["quiet_ticks"] = np.where(voltages > THRESHOLD, 0, quiet)
    mice.flags.writeable = False
    return mice
