"""What a network learns from and is tested on: a built-in gate, or a user's samples."""

from collections.abc import Callable
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from fastbrain.lab.arrays import Flags, Floats, Integers

TRAINING_ROWS, TEST_ROWS = 250, 100
HELD_OUT_SHARE = 0.2
_FEWEST_TO_SPLIT = 10
_LARGEST_PARTIAL_TABLE = 32  # Up to this many rows of two values count as a truth table, even with gaps.


class Samples(NamedTuple):
    inputs: Floats
    labels: Floats

    def taken(self, rows: Integers | Flags) -> "Samples":
        return Samples(self.inputs[rows], self.labels[rows])

    def distinct(self) -> "Samples":
        return self.taken(np.unique(np.hstack(self), axis=0, return_index=True)[1])


class Split(NamedTuple):
    training: Samples
    test: Samples
    held_out: bool  # Whether the test's inputs were kept out of training.


def _truth_table(width: int, rule: Callable[..., tuple[int, ...]]) -> Samples:
    cases = list(product((0, 1), repeat=width))
    return Samples(np.array(cases, float), np.array([rule(*case) for case in cases], float))


GATES = {
    "xor": _truth_table(2, lambda x, y: (x ^ y,)),
    "cswap": _truth_table(3, lambda c, x, y: (c, y, x) if c else (c, x, y)),
}


def gate_split(table: Samples, rng: Generator) -> Split:
    """The cases are repeated and shuffled, not drawn at random, so that none can be missing."""
    cases = len(table.inputs)
    training, test = (table.taken(rng.permutation(rows) % cases) for rows in (TRAINING_ROWS, TEST_ROWS))
    return Split(training, test, held_out=False)


def table_split(samples: Samples, rng: Generator) -> Split:
    """Hold out a fifth of the distinct inputs, unless they are a truth table or too few to spare any."""
    distinct, case_of_row = np.unique(samples.inputs, axis=0, return_inverse=True)
    cases, width = distinct.shape
    is_table = len(np.unique(distinct)) <= 2 and (cases <= _LARGEST_PARTIAL_TABLE or cases == 2**width)
    if is_table or cases < _FEWEST_TO_SPLIT:
        return Split(samples, samples, held_out=False)
    held = np.isin(case_of_row.ravel(), rng.choice(cases, round(HELD_OUT_SHARE * cases), replace=False))
    return Split(samples.taken(~held), samples.taken(held), held_out=True)
