"""Who won a trial."""

import math
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from fastbrain.evolution.rules import Rules
from fastbrain.evolution.trial import Trial
from fastbrain.simulation.exam import FULL_SCORE

CONTROLS, MUTANTS = slice(0, 2), (2, 3)


def judge(trial: Trial, rules: Rules) -> tuple[int, Literal["score", "speed"]] | None:
    """The winning mutant's row in the trial and how it won, or None if the controls did."""
    means, scores, ticks = trial.means, trial.outcomes["score"], trial.outcomes["ticks"]
    control_mean = means[CONTROLS].mean()

    best = max(MUTANTS, key=lambda mutant: means[mutant])
    if means[best] - means[CONTROLS].max() > rules.margin and means[
        best
    ] - control_mean > rules.standard_errors * _standard_error(scores, best):
        return best, "score"

    found, mean_ticks = (scores == FULL_SCORE).sum(axis=1), ticks.mean(axis=1)
    quicker = [
        mutant
        for mutant in MUTANTS
        if rules.speed_wins
        and found[mutant] >= found[CONTROLS].max()
        and means[mutant] >= control_mean - rules.margin
        and mean_ticks[CONTROLS].mean() - mean_ticks[mutant]
        > rules.standard_errors * _standard_error(ticks, mutant)
    ]
    return (min(quicker, key=lambda mutant: mean_ticks[mutant]), "speed") if quicker else None


def _standard_error(values: NDArray[np.number], mutant: int) -> float:
    """Of the difference between a mutant's mean and the mean of the two controls."""
    variances = values.var(axis=1, ddof=1)
    return math.sqrt((variances[mutant] + variances[CONTROLS].sum() / 4) / values.shape[1])
