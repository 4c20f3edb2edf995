"""The structs that the kernel reads and writes."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastbrain import model

Struct = Any
Structs = NDArray[np.void]
Slots = NDArray[np.uint32]

# state = voltage × VOLT + flavour, plus ALREADY_QUEUED for a look-up that must change nothing.
VOLT = 16
HELD = 15  # The flavour of a neuron that must wait its turn whatever its voltage.
FIRING = (model.THRESHOLD + 1) * VOLT
ALREADY_QUEUED = 72 * VOLT
STATES = 2 * ALREADY_QUEUED

# A wiring keeps neurons 0 to 8 in the slots of those numbers, and then one slot that is no neuron.
MOTOR_COUNT, FIRST_SENSOR, NOBODY = len(model.MOTORS), model.SENSORS.start, model.MIN_NODES
UNUSED_KEY = 63
LARGE_WIRING = 20_000  # More neurons than stay in a core's own cache.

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
        ("cheese", "i4"),  # The first, if there are several. Every one is at distance 0.
        ("scent_shift", "i4"),  # Add to a cell to find its smells and its distance from this cheese.
        ("tick_limit", "i4"),
        ("steps", "i4"),  # The length of the shortest path.
    ],
    align=True,
)

OUTCOME = np.dtype([("ticks", "i8"), ("moves", "i8"), ("end", "i8"), ("score", "f8")], align=True)

FIRING_EVENT = np.dtype([("maze", "i8"), ("tick", "i8"), ("slot", "i8"), ("cell", "i8")], align=True)
TICK_END = np.dtype([("maze", "i8"), ("tick", "i8"), ("cell", "i8")], align=True)

# All else that the kernel keeps, in one record so that it costs one register.
MOUSE = np.dtype(
    [
        ("top", "u4", (64,)),  # For each level, which is key + 1, the newest waiting slot.
        ("now", "u8"),
        ("work", "i8"),  # So far, in about as many stimulations.
        ("work_per_call", "i8"),
        ("numb", "u8"),  # A bit for each sensor that smells nothing.
        ("keenness", "u4", (len(model.SENSORS),)),  # VOLT, or 0 for a numb sensor.
        ("ticks_at_a_time", "u8"),  # Between looks at `work`.
        ("maze", "i8"),
        ("entered_at", "u8"),
        ("deadline", "u8"),  # 0 between mazes.
        ("cell", "i8"),
        ("distance", "f8"),
        ("scent_shift", "i8"),
        ("moves", "i8"),
        ("steps", "i8", (MOTOR_COUNT,)),
        ("random_state", "u8"),
        ("next_noise", "u8"),
        ("gap_scale", "f8"),  # 1 / log(1 − chance of a noise event in a tick), or 0 for one every tick.
        ("filmed", "i8"),
        ("trail", "u4", (8192,)),  # Scratch space for `warm_cache`.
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

# numba makes a float of an unsigned and a signed number, so even these must be unsigned.
ZERO, ONE = np.uint64(0), np.uint64(1)
