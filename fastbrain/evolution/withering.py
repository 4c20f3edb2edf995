"""Withering: the one step of evolution that knows the motors. It only removes."""

import numpy as np

from fastbrain.brain import Brain, Numbers, distinct
from fastbrain.paths import Paths


def withered(brain: Brain) -> Brain:
    """Only the connections on a path from a sensor to a motor. A hidden neuron on none is blank again.

    If nothing withers, it is the very same brain.
    """
    paths = Paths.of(brain)
    kept = paths.connections_on_a_path
    row_stays = paths.on_a_path.copy()
    row_stays[list(brain.names)] = True
    # The brain may list neurons that have no connection, and so no row.
    rows = np.minimum(paths.numbers.searchsorted(brain.numbers), len(paths.numbers) - 1)
    stays = row_stays[rows] & (paths.numbers[rows] == brain.numbers)
    if np.count_nonzero(stays) == len(stays) and np.count_nonzero(kept) == len(kept):
        return brain
    degrees = np.bincount(paths.sources[kept], minlength=len(paths.numbers)).astype(np.uint8)
    columns = brain.numbers[stays], brain.kinds[stays], brain.voltages[stays], degrees[rows[stays]]
    return brain.with_arrays(*columns, brain.targets[kept])


def lasting_ends(brain: Brain, live: Numbers) -> Numbers:
    """Where a new branch on a withered brain must end, if it is not to wither in its turn."""
    return distinct(live, np.array(brain.motors))
