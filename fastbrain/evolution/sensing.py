"""The mutation law of the `task` rules, which edits a brain's senses as well as its connections.

It knows which neurons are sensors and motors, but not which number or which motor matters.
"""

import math
from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np
from numpy.random import Generator

from fastbrain.body import PAIRS, Body
from fastbrain.brain import Brain, distinct
from fastbrain.evolution import sprouting
from fastbrain.evolution.edits import Mutant
from fastbrain.evolution.withering import withered
from fastbrain.paths import Paths

if TYPE_CHECKING:
    from fastbrain.evolution.rules import Rules

Edit = Callable[[Brain, Generator], Mutant]

_SHORTEST_FOR_RETUNING = 0.25  # Weights are retuned in proportion to their length, or to this if it is more.
_LONGEST_WEIGHTS = 32


def breeder(rules: "Rules", control: Brain) -> Callable[[int, Generator], Mutant]:
    def breed(sprout_size: int, random: Generator) -> Mutant:
        def sprout(brain: Brain, random: Generator) -> Mutant:
            return sprouting.Grower(rules, brain).sprouted(sprout_size, random)

        while True:
            brain, tried = control, 0
            while True:
                edited, added = _drawn_edit(brain, sprout, random)(brain, random)
                brain, tried = with_new_senses(withered(edited), brain.wired_pairs, random), tried + added
                if random.random() >= rules.extra_edit_chance:
                    break
            if brain.connections and brain != control:
                return Mutant(brain, tried)

    return breed


def with_new_senses(brain: Brain, wired_before: list[int], random: Generator) -> Brain:
    """A pair of sensors that has just been wired gets a new sense, and one with no connection has none."""
    body, wired = _body_of(brain), brain.wired_pairs
    for pair, weights in enumerate(body.senses):
        if pair in wired and pair not in wired_before:
            body = _with_new_sense(body, pair, random)
        elif pair not in wired and any(weights):
            body = body.with_sense(pair, [0.0] * len(weights))
    return brain.with_body(body)


def _drawn_edit(brain: Brain, sprout: Edit, random: Generator) -> Edit:
    odds: dict[Edit, float] = {_wire_a_pair: 3, sprout: 0.5}
    if brain.connections:
        odds[_rewire] = 0.5
    if brain.wired_pairs and _body_of(brain).inputs:
        odds |= {_retune: 3, _drop: 1}
    bounds = np.cumsum(list(odds.values()))
    return list(odds)[int(bounds.searchsorted(random.random() * bounds[-1], "right"))]


def _wire_a_pair(brain: Brain, random: Generator) -> Mutant:
    """Each sensor of a pair gets one connection, to a motor of its own, in place of any that it had."""
    body, pair = _body_of(brain), int(random.integers(len(PAIRS)))
    motors = body.motors
    if body.ranges:  # The two motors of one number.
        first = 2 * int(random.integers(len(body.ranges)))
        motors = motors[first : first + 2]
    targets = random.permutation(motors)[:2].tolist()
    neurons = dict(brain.neurons(np.array([*PAIRS[pair], *targets])))
    for sensor, motor in zip(PAIRS[pair], targets, strict=True):
        neurons[sensor] = neurons[sensor]._replace(targets=(motor,))
        neurons[motor] = neurons[motor]._replace(kind="A")
    if pair in brain.wired_pairs and random.random() < 0.5:
        body = _with_new_sense(body, pair, random)
    return Mutant(brain.with_neurons(neurons).with_body(body), len(targets))


def _retune(brain: Brain, random: Generator) -> Mutant:
    """Nudge all the weights of a sense, by a step that may be small or large."""
    body, pair = _body_of(brain), int(random.choice(brain.wired_pairs))
    weights = np.array(body.senses[pair])
    step = 2 ** random.uniform(-2, 1.5) * max(math.hypot(*weights), _SHORTEST_FOR_RETUNING)
    weights += random.normal(size=len(weights)) * step / math.sqrt(len(weights))
    while math.hypot(*weights) > _LONGEST_WEIGHTS:
        weights /= 2
    return Mutant(brain.with_body(body.with_sense(pair, weights.tolist())), 0)


def _drop(brain: Brain, random: Generator) -> Mutant:
    """Set one weight of a sense to 0."""
    body, pair = _body_of(brain), int(random.choice(brain.wired_pairs))
    weights = list(body.senses[pair])
    weights[random.integers(len(weights))] = 0.0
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
        weights[random.integers(len(body.inputs))] = sign * 2 ** random.uniform(-1, 2)
    return body.with_sense(pair, weights)


def _body_of(brain: Brain) -> Body:
    assert brain.body is not None
    return brain.body
