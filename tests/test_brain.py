import copy
import pickle
from dataclasses import replace

import numpy as np
import pytest

from fastbrain import Brain, FastbrainError, Neuron
from support import random_brain


@pytest.mark.parametrize("clone", [copy.copy, copy.deepcopy, lambda brain: pickle.loads(pickle.dumps(brain))])
def test_a_copied_brain_is_as_immutable_as_any(clone):
    brain = clone(random_brain(1, 30))
    assert brain == random_brain(1, 30)
    assert not any(array.flags.writeable for array in (*brain.arrays, brain.sources, brain.connected))


def test_a_brain_owns_its_arrays_and_takes_only_whole_numbers():
    targets = np.array([1, 2])
    brain = Brain(9, 0, [5], [0], [1], [1], targets[:1])
    targets[0] = 10**9
    assert brain.neuron(5).targets == (1,)
    with pytest.raises(FastbrainError, match="a target must be a whole number"):
        replace(brain, targets=np.array([1.5]))


@pytest.mark.parametrize(
    ("neuron", "cause"),
    [
        (Neuron("D"), "a kind must be A, B or C"),
        (Neuron("A", 23), "a voltage must be from 0 to 22"),
        (Neuron("A", 1, (9,)), "a target must be from 0 to 8"),
        (Neuron("A", 1, (0,) * 11), "connections must be from 0 to 10"),
    ],
)
def test_no_unchecked_brain_can_be_made(neuron, cause):
    with pytest.raises(FastbrainError, match=cause):
        Brain.blank(9).with_neurons({5: neuron})


def test_blank_kinds_are_uniform():
    kinds, *_ = Brain.blank(10**12, 1).columns(np.arange(90_000))
    assert np.bincount(kinds) == pytest.approx([30_000] * 3, rel=0.02)
