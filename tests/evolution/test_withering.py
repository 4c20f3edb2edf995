import networkx as nx
import pytest

from fastbrain import (
    Brain,
    model,
)
from fastbrain.evolution.withering import withered
from support import live_in, random_brain


@pytest.mark.parametrize("seed", range(10))
def test_withering_keeps_just_the_paths(seed):
    brain = random_brain(seed, 10**6, wired=15, degrees=(0, 3))
    reverse = brain.to_networkx().reverse()
    circuit = live_in(brain) & {
        *model.MOTORS,
        *(each for motor in model.MOTORS for each in nx.descendants(reverse, motor)),
    }
    expected = {
        number: neuron._replace(targets=tuple(end for end in neuron.targets if {number, end} <= circuit))
        for number, neuron in brain.neurons(brain.numbers)
        if number in circuit or number in model.NAMES
    }
    assert withered(brain) == Brain.blank(10**6, seed).with_neurons(expected)
