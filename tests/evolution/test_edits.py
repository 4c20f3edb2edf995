"""What one edit does to one neuron, and that many edits are only so many single ones."""

import numpy as np
import pytest

from fastbrain import Brain, Neuron
from fastbrain.evolution.edits import edited
from support import random_brain

FIVE = (10, 11, 12, 13, 14)


@pytest.mark.parametrize(
    ("balanced", "before", "dice", "kind", "after"),
    [
        # A quarter of balanced edits draw the kind again, by the second die.
        (True, (10,), (0.24, 0.33, 0), "A", (10,)),
        (True, (10,), (0.24, 0.34, 0), "B", (10,)),
        (True, FIVE, (0, 0.67, 0), "C", FIVE),
        # The rest add a connection, with a chance of 1 in n + 1 if there are n. Otherwise one goes.
        (True, (), (0.25, 0, 0), "B", (99,)),
        (True, (10, 11), (0.25, 0.67, 0), "B", (10, 11, 99)),
        (True, (10, 11), (0.25, 0.66, 0.49), "B", (11,)),
        (True, (10, 11), (0.25, 0.66, 0.5), "B", (10,)),
        (True, FIVE[:4], (0.9, 0.81, 0), "B", (10, 11, 12, 13, 99)),
        (True, FIVE[:4], (0.9, 0.79, 0), "B", (11, 12, 13)),
        # A neuron with five or more connections gains none.
        (True, FIVE, (0.9, 0.99, 0.5), "B", (10, 11, 13, 14)),
        (True, (*FIVE, 15), (0.9, 0.99, 0.99), "B", FIVE),
        # A growing edit adds a connection or, from five or more, removes two.
        (False, (), (0, 0, 0), "B", (99,)),
        (False, FIVE[:4], (0, 0, 0), "B", (10, 11, 12, 13, 99)),
        (False, FIVE, (0, 0.5, 0.99), "B", (11, 12, 14)),
        (False, (*FIVE, 15), (0.99, 0.2, 0), "B", (10, 12, 13, 14)),
    ],
)
def test_one_edit_changes_its_own_neuron_and_no_other(balanced, before, dice, kind, after):
    brain = random_brain(1, 100, wired=5).with_neurons({7: Neuron("B", 9, before)})
    mutant = edited(brain, np.array([7]), np.array([99]), np.array([dice], float), balanced=balanced)
    assert mutant.brain == brain.with_neurons({7: Neuron(kind, 9, after)})
    assert mutant.tried == (99 in after)


def test_a_neuron_that_was_not_listed_keeps_its_blank_kind_and_voltage():
    blank, sites = Brain.blank(10**12, 3), np.arange(20) * 10**10 + 5
    mutant = edited(blank, sites, sites + 1, np.zeros((20, 3)), balanced=False).brain
    for site in sites.tolist():
        assert mutant.neuron(site) == blank.neuron(site)._replace(targets=(site + 1,))


@pytest.mark.parametrize("balanced", [True, False])
@pytest.mark.parametrize("seed", range(12))
def test_many_edits_at_once_equal_the_same_edits_in_turn(seed, balanced):
    random, nodes = np.random.default_rng(seed), [14, 60, 10**12][seed % 3]
    brain = expected = random_brain(seed, nodes, wired=2, degrees=(0, [2, 2, 7, 7][seed % 4]))
    sites, targets = random.integers(14, size=90), random.integers(nodes, size=90)
    dice = random.random((90, 3))
    for index in range(90):
        one = slice(index, index + 1)
        expected = edited(expected, sites[one], targets[one], dice[one], balanced=balanced).brain
    assert edited(brain, sites, targets, dice, balanced=balanced).brain == expected
