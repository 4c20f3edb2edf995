"""A random order of all a brain's neurons, which can be read at any place without being stored.

It is the swap-or-not shuffle of Hoang, Morris and Rogaway. Each round pairs the numbers off at random, and a
coin decides whether the two of a pair trade places. A round undoes itself, so the same rounds in reverse
undo the shuffle. Unlike a Feistel network, it is as even for nine numbers as for a trillion.
"""

from typing import NamedTuple

import numpy as np
from numba import int64, uint64

from fastbrain.base.jit import brief_jit
from fastbrain.brain import Numbers
from fastbrain.paths import random_word

_ROUNDS = 40  # The chance that any two given numbers move together in every round is 2 ** -40.


class Shuffle(NamedTuple):
    """A permutation of 0 … size − 1, chosen by a 64-bit key."""

    size: int
    key: int

    def numbers_at(self, places: Numbers) -> Numbers:
        return self._after_rounds(places, 0, 1)

    def places_of(self, numbers: Numbers) -> Numbers:
        return self._after_rounds(numbers, _ROUNDS - 1, -1)

    def _after_rounds(self, values: Numbers, first_round: int, step: int) -> Numbers:
        values = values.copy()
        _swap_or_not(values, self.size, np.uint64(self.key), first_round, step)
        return values


@brief_jit
def _swap_or_not(values: Numbers, size: int, key: np.uint64, first_round: int, step: int) -> None:
    for turn in range(_ROUNDS):
        round_key = random_word(key, uint64(first_round + step * turn))
        pair_sum = int64(round_key % uint64(size))
        for index in range(len(values)):
            value = values[index]
            partner = pair_sum - value + (size if value > pair_sum else 0)
            coin = random_word(round_key, uint64(value if value > partner else partner)) & uint64(1)
            values[index] = partner if coin else value
