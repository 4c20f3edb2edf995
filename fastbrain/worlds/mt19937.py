"""The Mersenne Twister, MT19937, for many seeds side by side. One at a time, seeding it is slow."""

import numpy as np
from numba import uint32
from numpy.typing import NDArray

from fastbrain.base.jit import outlined

Words = NDArray[np.uint32]

LANES, WORDS = 32, 624
STATE = WORDS * LANES
_AHEAD = 397 * LANES


@outlined
def first_words(words: Words) -> None:
    """From a seed for each lane at its start, make `words[lane:STATE:LANES]` the first words of that seed.

    `words` must be twice as long as the state.
    """
    for row in range(1, WORDS):
        for lane in range(LANES):
            last = words[(row - 1) * LANES + lane]
            words[row * LANES + lane] = 1812433253 * uint32(last ^ last >> 30) + row
    for index in range(STATE):
        joined = uint32(words[index] & 0x80000000 | words[index + LANES] & 0x7FFFFFFF)
        words[index + STATE] = words[index + _AHEAD] ^ joined >> 1 ^ (joined & 1) * 0x9908B0DF
    for index in range(STATE):
        word = uint32(words[index + STATE] ^ words[index + STATE] >> 11)
        word = uint32(word ^ word << 7 & 0x9D2C5680)
        word = uint32(word ^ word << 15 & 0xEFC60000)
        words[index] = word ^ word >> 18
