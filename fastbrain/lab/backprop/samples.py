"""What a network learns from and is tested on: a built-in gate, or a user's samples."""

from collections.abc import Callable
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from fastbrain.lab.arrays import Flags, Floats, Integers

TRAINING_ROWS, TEST_ROWS = 250, 100
HELD_OUT_SHARE = 0.2
_FEWEST_TO_SPLIT, _LARGEST_PARTIAL_TABLE = 10, 32


class Samples(NamedTuple):
    inputs: Floats
    labels: Floats

    def taken(self, rows: Integers | Flags) -> "Samples":
        return Samples(self.inputs[rows], self.labels[rows])

    def distinct(self) -> "Samples":
        return self.taken(np.unique(np.hstack(self), axis=0, return_index=True)[1])


class Lesson(NamedTuple):
    training: Samples
    test: Samples
    held_out: bool  # Whether training is kept from the test's inputs.


def _truth_table(width: int, rule: Callable[..., tuple[int, ...]]) -> Samples:
    cases = list(product((0, 1), repeat=width))
    return Samples(np.array(cases, float), np.array([rule(*case) for case in cases], float))


GATES = {
    "xor": _truth_table(2, lambda x, y: (x ^ y,)),
    "cswap": _truth_table(3, lambda c, x, y: (c, y, x) if c else (c, x, y)),
}


def generated_lesson(table: Samples, rng: Generator) -> Lesson:
    """Rows are dealt as from a shuffled deck, so that no case can be missing."""
    cases = len(table.inputs)
    training, test = (table.taken(rng.permutation(rows) % cases) for rows in (TRAINING_ROWS, TEST_ROWS))
    return Lesson(training, test, held_out=False)


def lesson_from(samples: Samples, rng: Generator) -> Lesson:
    """Hold out a fifth of the distinct inputs, unless they are a truth table or too few to spare any."""
    distinct, case_of_row = np.unique(samples.inputs, axis=0, return_inverse=True)
    cases, width = distinct.shape
    is_table = len(np.unique(distinct)) <= 2 and (cases <= _LARGEST_PARTIAL_TABLE or cases == 2**width)
    if is_table or cases < _FEWEST_TO_SPLIT:
        return Lesson(samples, samples, held_out=False)
    held = np.isin(case_of_row.ravel(), rng.choice(cases, round(HELD_OUT_SHARE * cases), replace=False))
    return Lesson(samples.taken(~held), samples.taken(held), held_out=True)
