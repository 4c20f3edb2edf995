"""Random streams, each a pure function of a seed and what it is for.

So resuming needs no saved generator, and threads cannot change a result.
"""

import secrets
from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from fastbrain.base.errors import whole_in_range
from fastbrain.base.limits import MAX_SEED


class Purpose(IntEnum):
    KINDS = 0
    MUTATION = 1
    TRIAL = 2
    EXAM = 3
    MAZES = 4
    NOISE = 5


@dataclass(frozen=True)
class Stream:
    """A node in a tree of independent random streams."""

    seed: int
    path: tuple[int, ...] = ()

    def branch(self, *steps: int) -> "Stream":
        return Stream(self.seed, self.path + steps)

    def generator(self) -> np.random.Generator:
        return np.random.default_rng(self._sequence())

    def word(self) -> int:
        """64 random bits, to seed a generator inside a kernel."""
        return int(self._sequence().generate_state(1, np.uint64)[0])

    def _sequence(self) -> np.random.SeedSequence:
        return np.random.SeedSequence(self.seed, spawn_key=self.path)


def seed_or_fresh(seed: int | None) -> int:
    """The seed given, or a new one short enough to type."""
    if seed is None:
        return secrets.randbelow(10**9)
    return whole_in_range("the seed", seed, 0, MAX_SEED)
