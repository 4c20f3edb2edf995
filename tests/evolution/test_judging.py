import random
from dataclasses import replace

import numpy as np
import pytest

from fastbrain import (
    CLASSIC,
    GROWTH,
    STANDARD,
)
from fastbrain.evolution.judging import judge
from fastbrain.simulation.structs import OUTCOME
from support import (
    trial_from,
)

SAME_SIZE = [9, 9, 9, 9].__getitem__


def trial_of(scores, spread=0.0, ticks=(400, 400, 400, 400)):
    outcomes, wobble = np.zeros((4, 100), OUTCOME), np.tile([-1, 1], 50)
    outcomes["score"] = np.array(scores)[:, None] + spread * wobble
    outcomes["ticks"] = np.array(ticks)[:, None] + 100 * wobble
    return trial_from(outcomes)


@pytest.mark.parametrize(
    ("trial", "standard", "classic"),
    [
        (trial_of([50, 50.5, 51.4, 20]), None, None),
        (trial_of([50, 50.5, 51.6, 20]), (2, "score"), (2, "score")),
        (trial_of([50, 50, 60, 70]), (3, "score"), (3, "score")),
        # A spread of 20 gives a standard error of 2.46, and 100 ticks one of 12.3.
        (trial_of([50, 50, 57.3, 20], spread=20), None, (2, "score")),
        (trial_of([50, 50, 57.5, 20], spread=20), (2, "score"), (2, "score")),
        (trial_of([100] * 4, ticks=[400, 400, 364, 400]), None, None),
        (trial_of([100] * 4, ticks=[400, 400, 362, 400]), (2, "speed"), None),
        (trial_of([100] * 4, ticks=[400, 400, 300, 200]), (3, "speed"), None),
        (trial_of([100, 100, 100, 99.9], ticks=[400, 400, 300, 200]), (2, "speed"), None),
        (trial_of([50, 50, 48.9, 20], ticks=[400, 400, 200, 200]), None, None),
    ],
)
def test_verdict(trial, standard, classic):
    assert [judge(trial, rules, None) for rules in (STANDARD, CLASSIC)] == [standard, classic]


def paired_trial(gains, noise=(0, 0), savings=(0, 0)):
    """Mazes that differ hugely, and mutants that differ from the controls by a little."""
    dice, outcomes, wobble = random.Random(0), np.zeros((4, 100), OUTCOME), np.tile([-1, 1], 50)
    outcomes["score"], outcomes["ticks"] = (
        [dice.uniform(0, 60) for _ in wobble],
        [dice.randrange(100, 700) for _ in wobble],
    )
    for row, gain, spread, saving in zip((2, 3), gains, noise, savings, strict=True):
        outcomes["score"][row] += gain + spread * wobble
        outcomes["ticks"][row] += 10 * wobble - saving
    return trial_from(outcomes)


@pytest.mark.parametrize(
    ("trial", "verdict"),
    [
        (paired_trial([0.9, 0]), None),
        (paired_trial([1.1, 0]), (2, "score")),
        (paired_trial([2, 3]), (3, "score")),
        # A spread of 10 gives a standard error of 1.005.
        (paired_trial([3, 0], noise=[10, 0]), None),
        (paired_trial([3.1, 0], noise=[10, 0]), (2, "score")),
        (paired_trial([3, 2], noise=[10, 0]), (3, "score")),
        (paired_trial([0, 0], savings=[3, 0]), None),
        (paired_trial([0, -0.9], savings=[4, 5]), (3, "speed")),
        (paired_trial([0, -1.1], savings=[4, 5]), (2, "speed")),
    ],
)
def test_the_paired_verdict(trial, verdict):
    assert judge(trial, GROWTH, SAME_SIZE) == verdict
    assert judge(trial, replace(GROWTH, own_control=False), SAME_SIZE) == verdict
    assert judge(trial, replace(GROWTH, paired=False), SAME_SIZE) is None


def test_each_mutant_is_compared_with_its_own_control():
    outcomes = paired_trial([0, 2]).outcomes
    outcomes["score"][[0, 2]] += 30
    assert judge(trial_from(outcomes), GROWTH, SAME_SIZE) == (3, "score")
    assert judge(trial_from(outcomes), replace(GROWTH, own_control=False), SAME_SIZE) == (2, "score")


@pytest.mark.parametrize(
    ("trial", "sizes", "verdict"),
    [
        (paired_trial([0, 0]), [9, 9, 9, 10], None),
        (paired_trial([0, 0]), [9, 9, 8, 7], (3, "size")),
        (paired_trial([0, -0.01]), [9, 9, 8, 7], (2, "size")),
        (paired_trial([0, 0], savings=[-1, 0]), [9, 9, 8, 9], None),
        (paired_trial([0, 0], savings=[4, 0]), [9, 9, 12, 7], (2, "speed")),
        (paired_trial([0, 0])._replace(found=[5, 5, 4, 5]), [9, 9, 7, 8], (3, "size")),
    ],
)
def test_a_smaller_circuit_wins_if_it_is_no_worse(trial, sizes, verdict):
    assert judge(trial, GROWTH, sizes.__getitem__) == verdict
    assert judge(trial, replace(GROWTH, size_wins=False, speed_wins=False), sizes.__getitem__) is None
