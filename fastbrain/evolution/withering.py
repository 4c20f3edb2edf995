"""Withering: the one step of evolution that knows the motors. It only removes."""

import numpy as np

from fastbrain import model
from fastbrain.brain import Brain, Numbers, distinct
from fastbrain.paths import Paths


def withered(brain: Brain) -> Brain:
    """Only the connections on a path from a sensor to a motor. A hidden neuron on none is blank again."""
    paths = Paths.of(brain)
    bare = brain.with_connections(paths.connections_on_a_path)
    stays = np.isin(bare.numbers, [*model.NAMES, *paths.numbers[paths.on_a_path]])
    columns = bare.numbers[stays], bare.kinds[stays], bare.voltages[stays], bare.degrees[stays]
    return Brain(bare.nodes, bare.kind_seed, *columns, bare.targets)


def lasting_ends(live: Numbers) -> Numbers:
    """Where a new branch on a withered brain must end, if it is not to wither in its turn."""
    return distinct(live, np.array(model.MOTORS))
