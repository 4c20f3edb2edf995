"""Cutting from a mouse at play the connections that can no longer change any outcome.

A neuron matters if it is a motor, if it leads to one that matters or, through the queue's quirk, if it may
yet take a key that equals the number of a target that matters. A blank neuron takes keys below 7 only for its
first three stimulations. So a dead end usually stops mattering soon, and it never starts again.
"""

from typing import Any

import numpy as np
from numba import uint64

from fastbrain.base.jit import inlined, outlined
from fastbrain.model import THRESHOLD
from fastbrain.simulation.structs import (
    FIRST_SENSOR,
    MOTOR_COUNT,
    ONE,
    UNUSED_KEY,
    ZERO,
    Slots,
    Struct,
    Structs,
)

NEVER = 2**62

_END = np.uint64(2**32 - 1)
_UNSEEN = np.uint64(2**32)
_ANY_KEY = np.uint64(2**UNUSED_KEY - 1)
_UNDIVIDED_KEYS = ~np.uint64(2 ** (THRESHOLD + 1) - 1)  # Those that a self-connection can give.
_RIPE_KEYS = np.uint64(2**23 - 2**7)

# Between ticks the queue's fields are free. Here `below` starts the list of a neuron's incoming edges, and
# `occupied_before` is _UNSEEN until the neuron is found to matter, and then chains those yet to be visited.


@inlined
def _keep(neurons: Structs, slot: Any, pending: Any) -> Any:
    if neurons[slot].occupied_before != _UNSEEN:
        return pending
    neurons[slot].occupied_before = pending
    return slot


@outlined
def trim(mouse: Struct, neurons: Structs, edges: Structs, links: Slots) -> None:
    """`links` has room for each edge's source, and for the next edge into the same target."""
    for slot in range(len(neurons)):
        neurons[slot].below, neurons[slot].occupied_before = _END, _UNSEEN
    for slot in range(len(neurons)):
        for edge in range(uint64(neurons[slot].first_edge), uint64(neurons[slot].end_edge)):
            target = neurons[edges[edge].target]
            links[edge, 0], links[edge, 1], target.below = slot, target.below, edge

    pending, blockable, on_paths, checked = _END, ZERO, ZERO, ZERO
    for slot in range(MOTOR_COUNT):
        pending = _keep(neurons, uint64(slot), pending)
    while pending != _END:
        while pending != _END:
            edge, pending = uint64(neurons[pending].below), neurons[pending].occupied_before
            while edge != _END:
                blockable |= (ONE << uint64(edges[edge].blocking_key)) & _ANY_KEY
                pending, edge = _keep(neurons, uint64(links[edge, 0]), pending), uint64(links[edge, 1])
        on_paths = on_paths or blockable
        if blockable != checked:
            checked = blockable
            for slot in range(len(neurons)):
                neuron = neurons[slot]
                keys = mouse.keys_to_come[neuron.state]
                if blockable & _UNDIVIDED_KEYS:
                    for edge in range(uint64(neuron.first_edge), uint64(neuron.end_edge)):
                        keys |= _UNDIVIDED_KEYS if edges[edge].target == slot else ZERO
                if keys & blockable and neuron.below != _END:
                    pending = _keep(neurons, uint64(slot), pending)

    left = 0
    for slot in range(len(neurons)):
        neuron = neurons[slot]
        end = uint64(neuron.first_edge)
        for edge in range(end, uint64(neuron.end_edge)):
            edges[end].target, edges[end].blocking_key = edges[edge].target, edges[edge].blocking_key
            end += uint64(neurons[edges[edge].target].occupied_before != _UNSEEN)
        neuron.end_edge = end
        left += neuron.end_edge > neuron.first_edge
    for direction in range(4):
        mouse.ignored |= uint64(neurons[FIRST_SENSOR + direction].occupied_before == _UNSEEN) << uint64(
            direction
        )
    mouse.is_inert = left == 0
    is_final = mouse.is_inert or on_paths & _RIPE_KEYS
    cost = len(neurons) // 4 + 3 * left  # Of the next trim, in units of work.
    mouse.trim_at = NEVER if is_final else mouse.work + mouse.work // 8 + cost
