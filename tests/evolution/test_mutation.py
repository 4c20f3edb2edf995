"""The mutants of the `standard` and `classic` rules."""

from collections import Counter

import numpy as np
import pytest

from fastbrain import CLASSIC, STANDARD, Brain, Neuron
from fastbrain.evolution.mutation import LAWS, draw_sites


def mutate(brain, count, rules, dice):
    return LAWS[rules.mutation].breeder(rules, brain)(count, dice).brain


def single_mutations(rules, degree, count=3000):
    """What one mutation does to a neuron that has `degree` connections."""
    before = Neuron("A", 1, tuple(range(degree)))
    brain, dice = Brain.blank(9).with_neurons(dict.fromkeys(range(9), before)), np.random.default_rng(0)
    for _ in range(count):
        mutant = mutate(brain, 1, rules, dice)
        changed = [neuron for _, neuron in mutant.neurons(mutant.numbers) if neuron != before]
        assert len(changed) <= 1
        yield changed[0] if changed else before


def test_standard_sites_favour_low_numbers_but_reach_all():
    sites = draw_sites(np.random.default_rng(0).random(400_000), 10**6, STANDARD.site_exponent)
    assert (sites <= 8).mean() == pytest.approx(0.27, abs=0.005)
    assert draw_sites(np.array([0, 1 - 2**-53]), 10**12, 1.25).tolist() == [0, pytest.approx(10**12, abs=9)]


def test_classic_sites_are_uniform():
    sites = draw_sites(np.random.default_rng(0).random(250_000), 25, CLASSIC.site_exponent)
    assert np.bincount(sites) == pytest.approx([10_000] * 25, rel=0.04)


@pytest.mark.parametrize(("degree", "removal"), [(0, 0), (2, 2 / 3), (5, 1)])
def test_a_standard_mutation(degree, removal):
    neurons = list(single_mutations(STANDARD, degree))
    changes = Counter(len(neuron.targets) - degree for neuron in neurons)
    shares = [changes[change] / len(neurons) for change in (-1, 0, 1)]
    assert shares == pytest.approx([0.75 * removal, 0.25, 0.75 * (1 - removal)], abs=0.03)
    assert sum(neuron.kind != "A" for neuron in neurons) / len(neurons) == pytest.approx(1 / 6, abs=0.03)
    assert all(list(neuron.targets[:degree]) == sorted(neuron.targets[:degree]) for neuron in neurons)


@pytest.mark.parametrize(("degree", "after"), [(0, 1), (4, 5), (5, 3)])
def test_a_classic_mutation(degree, after):
    assert {(neuron.kind, len(neuron.targets)) for neuron in single_mutations(CLASSIC, degree, 50)} == {
        ("A", after)
    }


def test_mutation_does_not_know_which_motor_matches():
    dice, blank, wires = np.random.default_rng(0), Brain.blank(9), np.zeros((9, 9))
    for _ in range(3000):
        mutant = mutate(blank, 4, STANDARD, dice)
        np.add.at(wires, (mutant.sources, mutant.targets), 1)
    independent = np.outer(wires.sum(axis=1), wires.sum(axis=0)) / wires.sum()
    assert np.trace(wires[5:, :4]) == pytest.approx(np.trace(independent[5:, :4]), rel=0.15)
