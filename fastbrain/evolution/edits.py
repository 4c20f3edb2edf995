"""Applying a list of mutations, or *edits*, to a brain. It knows nothing of sensors, motors or scores."""

from typing import NamedTuple

import numpy as np
from numba import int64
from numpy.typing import NDArray

from fastbrain.base.jit import brief_jit, inlined
from fastbrain.brain import Brain, Bytes, Numbers
from fastbrain.model import BLANK_VOLTAGE, KINDS
from fastbrain.paths import blank_kind

Dice = NDArray[np.float64]

FULL = 5  # A neuron with this many connections gains no more.

# Loaded dice, which force a balanced edit to add a connection (unless its neuron is full) or to make kind A.
ADD, MAKE_KIND_A = (1.0, 1.0, 0.0), (0.0, 0.0, 0.0)

_KIND_CHANCE = 0.25
_KIND_COUNT = len(KINDS)


class Mutant(NamedTuple):
    brain: Brain
    tried: int  # Connections added.


def edited(brain: Brain, sites: Numbers, targets: Numbers, dice: Dice, *, balanced: bool) -> Mutant:
    """Each edit has a site, which is the neuron that it changes, a target, and three dice from 0 to 1.

    A balanced edit redraws the kind, removes a connection or adds one.
    A growing edit adds one or, from a full neuron, removes two.
    """
    by_site = sites.argsort(kind="stable")
    numbers = np.empty(len(brain.numbers) + len(sites), np.int64)
    columns, ends = np.empty((3, len(numbers)), np.uint8), np.empty(brain.connections + len(sites), np.int64)
    rows, connections, tried = _merge(
        *brain.arrays, np.uint64(brain.kind_seed), by_site, sites, targets, dice, balanced,
        numbers, columns, ends,
    )  # fmt: skip
    arrays = numbers[:rows], columns[0, :rows], columns[1, :rows], columns[2, :rows], ends[:connections]
    return Mutant(brain.with_arrays(*arrays), tried)


@inlined
def _remove_one(ends: Numbers, start: int, degree: int, die: float) -> int:
    for index in range(start + int(die * degree), start + degree - 1):
        ends[index] = ends[index + 1]
    return degree - 1


@brief_jit
def _merge(
    listed: Numbers, kinds: Bytes, voltages: Bytes, degrees: Bytes, old_ends: Numbers, kind_seed: np.uint64,
    by_site: Numbers, sites: Numbers, targets: Numbers, dice: Dice, balanced: bool, numbers: Numbers,
    columns: Bytes, ends: Numbers,
) -> tuple[int, int, int]:  # fmt: skip
    """Walk the listed neurons and the sites together, copying each neuron and then editing the copy."""
    # `entry` and `old_start` are places in the old arrays, `row` and `start` in the new ones, and `done` in
    # the edits. With a literal 0, numba would compile the helpers twice.
    entry = old_start = done = row = start = tried = int64(0)
    while entry < len(listed) or done < len(by_site):
        number = sites[by_site[done]] if done < len(by_site) else listed[entry]
        if entry < len(listed) and listed[entry] <= number:
            number, kind, voltage, degree = listed[entry], kinds[entry], voltages[entry], int(degrees[entry])
            for index in range(degree):
                ends[start + index] = old_ends[old_start + index]
            entry, old_start = entry + 1, old_start + degree
        else:
            kind, voltage, degree = blank_kind(kind_seed, number), BLANK_VOLTAGE, 0

        while done < len(by_site) and sites[by_site[done]] == number:
            edit = by_site[done]
            done += 1
            if balanced and dice[edit, 0] < _KIND_CHANCE:
                kind = np.uint8(dice[edit, 1] * _KIND_COUNT)
            elif balanced and (degree >= FULL or dice[edit, 1] < degree / (degree + 1)):
                degree = _remove_one(ends, start, degree, dice[edit, 2])
            elif degree >= FULL:
                for die in range(2):
                    degree = _remove_one(ends, start, degree, dice[edit, die])
            else:
                ends[start + degree] = targets[edit]
                degree, tried = degree + 1, tried + 1
        numbers[row], columns[0, row], columns[1, row], columns[2, row] = number, kind, voltage, degree
        row, start = row + 1, start + degree
    return row, start, tried
