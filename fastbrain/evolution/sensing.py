"""The mutation law of the `task` rules, which edits a brain's senses as well as its connections.

It knows which neurons are sensors and motors, but not which number or which motor matters.
"""

import math
from bisect import bisect
from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import TYPE_CHECKING

import numpy as np
from numpy.random import Generator

from fastbrain.body import PAIRS, Body
from fastbrain.brain import Brain, distinct
from fastbrain.evolution import sprouting
from fastbrain.evolution.edits import ADD, MAKE_KIND_A, Mutant, edited
from fastbrain.evolution.withering import withered
from fastbrain.paths import Paths

if TYPE_CHECKING:
    from fastbrain.evolution.rules import Rules

Edit = Callable[[Brain, Generator], Mutant]

_SHORTEST_FOR_RETUNING = 0.25  # Weights are retuned in proportion to their length, or to this if it is more.
_LONGEST_WEIGHTS = 32
_WIRE_AND_MAKE_KIND_A = np.array([ADD, ADD, MAKE_KIND_A, MAKE_KIND_A])


def breeder(rules: "Rules", control: Brain) -> Callable[[int, Generator], Mutant]:
    parent = _without_idle_senses(control)  # It comes withered, but one from --from may have an idle sense.

    def breed(sprout_size: int, random: Generator) -> Mutant:
        def sprout(brain: Brain, random: Generator) -> Mutant:
            return sprouting.Grower(rules, brain).sprouted(sprout_size, random)

        while True:
            brain, tried = parent, 0
            while True:
                before = brain
                brain, added = _drawn_edit(before, sprout, random)(before, random)
                tried += added
                if brain.targets is not before.targets:  # Most edits change only a sense.
                    brain = with_new_senses(withered(brain), before.wired_pairs, random)
                if random.random() >= rules.extra_edit_chance:
                    break
            if brain.connections and brain != control:
                return Mutant(brain, tried)

    return breed


def with_new_senses(brain: Brain, wired_before: list[int], random: Generator) -> Brain:
    """A pair of sensors that has just been wired gets a new sense."""
    body = _body_of(brain)
    for pair in brain.wired_pairs:
        if pair not in wired_before:
            body = _with_new_sense(body, pair, random)
    return _without_idle_senses(brain.with_body(body))


def _without_idle_senses(brain: Brain) -> Brain:
    """A pair of sensors with no connection has no sense."""
    body = _body_of(brain)
    for pair, weights in enumerate(body.senses):
        if any(weights) and pair not in brain.wired_pairs:
            body = body.with_sense(pair, [0.0] * len(weights))
    return brain.with_body(body)


def _drawn_edit(brain: Brain, sprout: Edit, random: Generator) -> Edit:
    odds: dict[Edit, float] = {_wire_a_pair: 3, sprout: 0.5}
    if brain.connections:
        odds[_rewire] = 0.5
    if brain.wired_pairs and _body_of(brain).inputs:
        odds |= {_retune: 3, _drop: 1}
    bounds = list(accumulate(odds.values()))
    return list(odds)[bisect(bounds, random.random() * bounds[-1])]


def _wire_a_pair(brain: Brain, random: Generator) -> Mutant:
    """Each sensor of a pair gets one connection, to a motor of its own, in place of any that it had."""
    body, pair = _body_of(brain), _one_of(range(len(PAIRS)), random)
    motors = body.motors
    if body.ranges:  # The two motors of one number.
        first = _one_of(motors[::2], random)
        motors = motors[first : first + 2]
    target = _one_of(motors, random)
    targets = np.array([target, _one_of([motor for motor in motors if motor != target], random)])
    if pair in brain.wired_pairs and random.random() < 0.5:
        body = _with_new_sense(body, pair, random)
    plus, minus = PAIRS[pair]
    bare = brain.with_connections((brain.sources != plus) & (brain.sources != minus)).with_body(body)
    return edited(bare, np.array([plus, minus, *targets]), targets, _WIRE_AND_MAKE_KIND_A, balanced=True)


def _retune(brain: Brain, random: Generator) -> Mutant:
    """Nudge all the weights of a sense, by a step that may be small or large."""
    body, pair = _body_of(brain), _one_of(brain.wired_pairs, random)
    weights = np.array(body.senses[pair])
    step = 2 ** random.uniform(-2, 1.5) * max(math.hypot(*weights), _SHORTEST_FOR_RETUNING)
    weights += random.normal(size=len(weights)) * step / math.sqrt(len(weights))
    while math.hypot(*weights) > _LONGEST_WEIGHTS:
        weights /= 2
    return Mutant(brain.with_body(body.with_sense(pair, weights.tolist())), 0)


def _drop(brain: Brain, random: Generator) -> Mutant:
    """Set one weight of a sense to 0."""
    body, pair = _body_of(brain), _one_of(brain.wired_pairs, random)
    weights = list(body.senses[pair])
    weights[_one_of(range(len(weights)), random)] = 0.0
    return Mutant(brain.with_body(body.with_sense(pair, weights)), 0)


def _rewire(brain: Brain, random: Generator) -> Mutant:
    paths = Paths.of(brain)
    neurons = distinct(paths.numbers[paths.on_a_path], np.array(list(brain.names)))
    return sprouting.rewired(brain, neurons, 1, random)


def _with_new_sense(body: Body, pair: int, random: Generator) -> Body:
    """It has one weight, on a random input. A body that is handed its smells has no inputs, and no senses."""
    weights = [0.0] * (len(body.inputs) + 1)
    if body.inputs:
        sign = 1 if random.random() < 0.5 else -1
        weights[_one_of(range(len(body.inputs)), random)] = sign * 2 ** random.uniform(-1, 2)
    return body.with_sense(pair, weights)


def _one_of(choices: Sequence[int], random: Generator) -> int:
    return choices[int(random.random() * len(choices))]


def _body_of(brain: Brain) -> Body:
    assert brain.body is not None
    return brain.body
