"""Mutation. It is blind: it sees neuron numbers and connection counts, and no role, maze or score."""

import numpy as np
from numpy.typing import NDArray

from fastbrain.brain import Brain, Neuron, Numbers
from fastbrain.evolution.rules import Rules
from fastbrain.model import KINDS

FULL = 5  # A neuron with this many connections gains no more.
_SITE_OFFSET = 4
_KIND_CHANCE = 0.25


def mutate(brain: Brain, count: int, rules: Rules, random: np.random.Generator) -> Brain:
    sites, targets = draw_sites(random.random((2, count)), brain.nodes, rules.site_exponent)
    change = _balanced if rules.mutation == "balanced" else _growing
    neurons = dict(brain.neurons(np.unique(sites)))
    for site, target, dice in zip(
        sites.tolist(), targets.tolist(), random.random((count, 3)).tolist(), strict=True
    ):
        neurons[site] = change(neurons[site], target, dice)
    return brain.with_neurons(neurons)


def draw_sites(uniform: NDArray[np.float64], nodes: int, exponent: float) -> Numbers:
    """Floors of draws from the density (x + 4) ** -exponent on [0, nodes), by inverting its distribution."""
    low, high, power = float(_SITE_OFFSET), float(nodes + _SITE_OFFSET), 1 - exponent
    if abs(power) < 1e-6:
        shifted = low * (high / low) ** uniform
    else:
        shifted = (low**power + uniform * (high**power - low**power)) ** (1 / power)
    return np.clip((shifted - _SITE_OFFSET).astype(np.int64), 0, nodes - 1)


def _balanced(neuron: Neuron, target: int, dice: list[float]) -> Neuron:
    kind, voltage, targets = neuron
    if dice[0] < _KIND_CHANCE:
        return Neuron(KINDS[int(dice[1] * len(KINDS))], voltage, targets)
    if len(targets) >= FULL or dice[1] < len(targets) / (len(targets) + 1):
        return Neuron(kind, voltage, _without_one(targets, dice[2]))
    return Neuron(kind, voltage, (*targets, target))


def _growing(neuron: Neuron, target: int, dice: list[float]) -> Neuron:
    kind, voltage, targets = neuron
    if len(targets) >= FULL:
        return Neuron(kind, voltage, _without_one(_without_one(targets, dice[0]), dice[1]))
    return Neuron(kind, voltage, (*targets, target))


def _without_one(targets: tuple[int, ...], die: float) -> tuple[int, ...]:
    index = int(die * len(targets))
    return targets[:index] + targets[index + 1 :]
