"""What a stimulation does to a neuron, worked out once for every voltage and flavour.

A flavour is a kind together with a duty. The tables, indexed by state, are:

charged      the state once the kind has acted, before any smell is added
settled      the state that a charged one ends in, having fired or not
once_queued  the state on being queued: settled already, unless the neuron must wait its turn
level        key + 1 if it must wait, else 0
key_bit      its key, as a bit for the `occupied` mask

`quiet_ticks`, indexed by voltage + 32 × smell, is how many ticks a sensor will charge without firing.
"""

from functools import cache

import numpy as np

from fastbrain.model import KINDS, MAX_VOLTAGE, THRESHOLD
from fastbrain.simulation.structs import ALREADY_QUEUED, MOUSE, NOBODY, VOLT, Structs

# Duties. A flavour is one of these plus the kind's index.
SILENT = 0  # Its firing reaches nobody.
RELAY = 3  # It has connections, or is a motor.
SENSOR = 6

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
    for flavour in range(SENSOR + len(KINDS)):
        duty, kind = flavour - flavour % len(KINDS), KINDS[flavour % len(KINDS)]
        for voltage in range(ALREADY_QUEUED // VOLT):
            rest = 0 if duty == SENSOR else 2
            settled[voltage * VOLT + flavour] = (_discharge(voltage) + rest) * VOLT + flavour
        for voltage in range(MAX_VOLTAGE + 1):
            state, raised = voltage * VOLT + flavour, _charge(kind, voltage)
            # The kernel never sees a silent neuron above the threshold, so it spends no time firing it.
            charged[state] = (_discharge(raised) if duty == SILENT else raised) * VOLT + flavour
            if duty == SILENT or (duty == RELAY and raised <= THRESHOLD):
                once_queued[state], level[state] = settled[charged[state]], 0

    mouse["keys_up_to"] = [2**level - 1 for level in range(64)]
    mouse["keys_below"] = mouse["keys_up_to"] >> 1

    smells, voltages = np.divmod(np.arange(len(mouse["quiet_ticks"])), 2 * VOLT)
    quiet = np.where(smells > 0, (THRESHOLD - voltages) // np.maximum(smells, 1), _LONGEST_SKIP)
    mouse["quiet_ticks"] = np.where(voltages > THRESHOLD, 0, quiet)
    mice.flags.writeable = False
    return mice
