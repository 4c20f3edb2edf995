"""The difference between two brains, against counting by hand."""

from collections import Counter

import networkx as nx
import pytest

from fastbrain import Brain, model
from fastbrain.analysis.difference import Difference
from support import random_brain, wired


def circuit_of(brain):
    graph = brain.to_networkx()
    reached = set(model.SENSORS).union(*(nx.descendants(graph, sensor) for sensor in model.SENSORS))
    return reached & set(model.MOTORS).union(*(nx.ancestors(graph, motor) for motor in model.MOTORS))


def gained(before, after):
    old, new = (Counter(brain.to_networkx().edges()) for brain in (before, after))
    circuit = circuit_of(after)
    return sorted((not circuit.issuperset(pair), pair) for pair in (new - old).elements())


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("sizes", [(12, 12), (14, 30), (10**12, 40), (10**12, 10**12)])
def test_it_equals_a_plain_count(seed, sizes):
    before, after = (
        random_brain(2 * seed + index, nodes, 9 if nodes > 30 else None, self_loops=0.4)
        for index, nodes in enumerate(sizes)
    )
    difference = Difference.between(before, after)
    for found, brains in ((difference.added, (before, after)), (difference.removed, (after, before))):
        assert list(zip(~found.in_circuit, found, strict=True)) == gained(*brains)

    circuit, kinds = circuit_of(before) | circuit_of(after), difference.kinds
    expected = sorted(
        (number not in circuit, number, *(model.KINDS.index(b.neuron(number).kind) for b in (before, after)))
        for number in {*before.numbers.tolist(), *after.numbers.tolist()}
        if number < min(sizes) and before.neuron(number).kind != after.neuron(number).kind
    )
    assert list(zip(~kinds.in_circuit, kinds.numbers, kinds.before, kinds.after, strict=True)) == expected


def test_repeats_count_and_order_does_not():
    before = wired(20, {5: (0, 11, 0)})
    assert not Difference.between(before, wired(20, {5: (11, 0, 0)}))
    assert list(Difference.between(before, wired(20, {5: (0, 0, 0, 0, 11)})).added) == [(5, 0), (5, 0)]
    assert list(Difference.between(before, Brain.blank(20, 1)).removed) == [(5, 0), (5, 0), (5, 11)]
