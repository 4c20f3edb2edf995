"""Noise, drawn for the kernel a batch of events at a time."""

from typing import Any

import numpy as np
from numba import int64, uint64
from numpy.typing import NDArray

from fastbrain.base.jit import inlined, outlined
from fastbrain.simulation.intrinsics import high_product, prefetch
from fastbrain.simulation.structs import FIRING, ONE, ZERO, Slots, Struct, Structs


@inlined
def _random_word(state: Any) -> tuple[Any, Any]:
    """The wyrand generator: its next state, and 64 random bits."""
    state += uint64(0xA0761D6478BD642F)
    other = state ^ uint64(0xE7037ED1A0B428DB)
    return state, high_product(state, other) ^ (state * other)


@outlined
def draw_noise(mouse: Struct, pool: Slots, noise_slots: Slots, noise_ticks: NDArray[np.uint64]) -> None:
    """Refill the noise events, each with a slot drawn uniformly from `pool`."""
    state, size = mouse.random_state, uint64(len(pool))
    for pair in range(len(noise_slots) // 2):
        state, word = _random_word(state)
        noise_slots[uint64(2 * pair)] = pool[high_product(word, size)]
        noise_slots[uint64(2 * pair + 1)] = pool[high_product(word * size, size)]
    if mouse.gap_scale != 0:
        tick = mouse.now
        for event in range(len(noise_ticks)):
            state, word = _random_word(state)
            uniform = (int64(word >> uint64(11)) + 1) * 2.0**-53
            tick += ONE + uint64(mouse.gap_scale * np.log(uniform))  # The gaps are geometric.
            noise_ticks[event] = tick
    mouse.random_state, mouse.next_noise = state, 0


@outlined
def warm_cache(mouse: Struct, neurons: Structs, edges: Structs, noise_slots: Slots) -> None:
    """Touch the memory that the coming noise will probably set off, and change nothing.

    In a large wiring each step of a cascade waits for memory. Here the steps of many overlap.
    """
    trail, end = mouse.trail, uint64(len(noise_slots))
    for index in range(end):
        trail[index] = noise_slots[index]
        prefetch(neurons, trail[index])
    start = ZERO
    while start < end:
        firing = start
        for index in range(start, end):
            slot = trail[uint64(index)]
            trail[firing] = slot
            firing += uint64(mouse.charged[neurons[slot].state] >= FIRING)
        for index in range(start, firing):
            prefetch(edges, neurons[trail[uint64(index)]].first_edge)
        end = firing
        for index in range(start, firing):
            neuron = neurons[trail[uint64(index)]]
            for edge in range(neuron.first_edge, neuron.end_edge):
                if end < uint64(len(trail)):
                    trail[end] = edges[uint64(edge)].target
                    prefetch(neurons, trail[end])
                    end += ONE
        start = firing
