"""The laws that make a mutant, by name. None sees a maze, a task or a mutant's score."""

import math
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastbrain.brain import Brain, Numbers
from fastbrain.evolution import sensing, sprouting
from fastbrain.evolution.edits import Mutant, edited

if TYPE_CHECKING:
    from fastbrain.evolution.rules import Rules

Breeder = Callable[[int, np.random.Generator], Mutant]

_SITE_OFFSET = 4


class Law(NamedTuple):
    # The figure after "Mutate:", from the number of nodes and the controls' last mean, if there is one.
    mutations: Callable[["Rules", int, float | None], int]
    # What makes a brain's mutants, given that figure.
    breeder: Callable[["Rules", Brain], Breeder]


def draw_sites(uniform: NDArray[np.float64], nodes: int, exponent: float) -> Numbers:
    """Turn draws from 0 to 1 into neurons, so that number n has a weight of about (n + 4) ** -exponent.

    It inverts the distribution of that density on [0, nodes), and rounds down.
    """
    low, high, power = float(_SITE_OFFSET), float(nodes + _SITE_OFFSET), 1 - exponent
    if abs(power) < 1e-6:
        shifted = low * (high / low) ** uniform
    else:
        shifted = (low**power + uniform * (high**power - low**power)) ** (1 / power)
    return np.minimum(shifted - _SITE_OFFSET, nodes - 1).astype(np.int64)


def _fewer_as_it_learns(rules: "Rules", _nodes: int, control_score: float | None) -> int:
    """100 less the controls' score, within the rules' limits. The first generation has one mutation."""
    if control_score is None:
        return 1
    return max(rules.min_mutations, min(math.floor(100 - control_score), rules.max_mutations))


def _scattering(rules: "Rules", brain: Brain, *, balanced: bool) -> Breeder:
    """Edits that may fall anywhere in the brain, as under `standard` and `classic`."""

    def breed(count: int, random: np.random.Generator) -> Mutant:
        drawn = draw_sites(random.random((2, count)), brain.nodes, rules.site_exponent)
        return edited(brain, drawn[0], drawn[1], random.random((count, 3)), balanced=balanced)

    return breed


LAWS = {
    "balanced": Law(_fewer_as_it_learns, partial(_scattering, balanced=True)),
    "growing": Law(_fewer_as_it_learns, partial(_scattering, balanced=False)),
    "sprouting": Law(sprouting.sprout_size, sprouting.breeder),
    "sensing": Law(sprouting.sprout_size, sensing.breeder),
}
