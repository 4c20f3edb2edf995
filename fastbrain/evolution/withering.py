"""Withering: the one step of evolution that knows the motors. It only removes."""

import numpy as np

from fastbrain.brain import Brain, Numbers, distinct
from fastbrain.paths import Paths


def withered(brain: Brain) -> Brain:
    """Keep only the connections on a path from a sensor to a motor. Other hidden neurons become blank again.

    If nothing withers, the same object is returned.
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
    """The neurons at which a new branch must end, to survive withering: the live ones and the motors."""
    return distinct(live, np.array(brain.motors))
