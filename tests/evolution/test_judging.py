import numpy as np
import pytest

from fastbrain import CLASSIC, STANDARD
from fastbrain.evolution.judging import judge
from fastbrain.simulation.structs import OUTCOME
from support import (
    trial_from,
)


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
