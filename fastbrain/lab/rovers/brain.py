"""A Markov network: 32 gates on 64 bits.

A gate is a row of five numbers: two bits to read, a truth table, and two bits to write.
Bit 2 × first + second of the table is the gate's answer to those two inputs.
"""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from fastbrain.lab.arrays import Integers, Words

BITS, GATES = 64, 32
SENSOR_BITS, MOTOR_BITS = (0, 1, 2), (3, 4, 5)
LOWEST, HIGHEST = (0, 0, 0, 3, 3), (63, 63, 15, 63, 63)  # A gate's five numbers. None writes to a sensor.

_BIT = np.uint64(1) << np.arange(BITS, dtype=np.uint64)


class GateTables(NamedTuple):
    """The gates as tables that evaluate all 32 at once, a byte at a time."""

    reads: Words  # [byte of the state, its value] → first inputs in the low half, second in the high.
    answers: Words  # [2 × first + second] → the gates that answer 1.
    writes: Words  # [byte of the answers, its value] → the state bits that they set.


def random_gates(rng: Generator, count: int = GATES) -> Integers:
    return rng.integers(LOWEST, HIGHEST, (count, 5), endpoint=True)


def tables_of(gates: Integers) -> GateTables:
    readers = np.zeros(BITS, np.uint64)
    np.bitwise_or.at(readers, gates[:, :2].T.ravel(), _BIT)
    answers = (gates[:, 2] >> np.arange(4)[:, None] & 1).astype(np.uint64) @ _BIT[:GATES]
    return GateTables(_by_byte(readers), answers, _by_byte(_BIT[gates[:, 3]] | _BIT[gates[:, 4]]))


def inputs_used(gate: Integers) -> list[int]:
    """The bits that can change this gate's answer."""
    first, second, table = gate[:3].tolist()
    to_00, to_01, to_10, to_11 = ((table >> inputs) & 1 for inputs in range(4))  # Its four answers.
    if first == second:
        return [first] if to_00 != to_11 else []
    uses = {first: (to_00, to_01) != (to_10, to_11), second: (to_00, to_10) != (to_01, to_11)}
    return [bit for bit, used in uses.items() if used]


def steering_gates(gates: Integers) -> list[int]:
    """The gates on a path to a motor bit. The others cannot change how the rover drives."""
    found: set[int] = set()
    bits = set(MOTOR_BITS)
    while True:
        writers = {index for index, gate in enumerate(gates) if gate[2] and bits & set(gate[3:])}
        if writers == found:
            return sorted(found)
        found = writers
        bits.update(bit for index in writers for bit in inputs_used(gates[index]))


def _by_byte(masks: Words) -> Words:
    """For each group of eight masks, the OR of every subset of them, indexed by a byte."""
    groups = masks.reshape(-1, 8)
    table = np.zeros((len(groups), 256), np.uint64)
    for bit in range(8):
        table[:, 1 << bit : 2 << bit] = table[:, : 1 << bit] | groups[:, bit, None]
    return table
