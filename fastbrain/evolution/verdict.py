"""Who won a trial."""

import math
from typing import Literal

from fastbrain.evolution.rules import Rules
from fastbrain.evolution.trial import MUTANTS, Trial


def judge(trial: Trial, rules: Rules) -> tuple[int, Literal["score", "speed"]] | None:
    """The winning mutant's row in the trial and how it won, or None if the controls did."""
    means, found, ticks = trial.means, trial.found, trial.ticks
    control_mean, control_ticks = (means[0] + means[1]) / 2, (ticks[0] + ticks[1]) / 2

    def is_beyond_chance(lead: float, figure: str, mutant: int) -> bool:
        return lead > 0 and lead > rules.standard_errors * _standard_error(
            trial, figure, mutant, rules.paired
        )

    best_first = sorted(MUTANTS, key=lambda mutant: -means[mutant])
    to_beat = control_mean if rules.paired else max(means[:2])
    for mutant in best_first if rules.paired else best_first[:1]:
        if means[mutant] - to_beat > rules.margin and is_beyond_chance(
            means[mutant] - control_mean, "score", mutant
        ):
            return mutant, "score"

    for mutant in sorted(MUTANTS, key=ticks.__getitem__) if rules.speed_wins else ():
        is_no_worse = found[mutant] >= max(found[:2]) and means[mutant] >= control_mean - rules.margin
        if is_no_worse and is_beyond_chance((control_ticks - ticks[mutant]) / trial.rounds, "ticks", mutant):
            return mutant, "speed"
    return None


def _standard_error(trial: Trial, figure: str, mutant: int, paired: bool) -> float:
    """Of the difference between a mutant's mean and the mean of the two controls."""
    values = trial.outcomes[figure]
    if paired:
        variance = (values[mutant] - (values[0] + values[1]) / 2).var(ddof=1)
    else:
        variances = values.var(axis=1, ddof=1)
        variance = variances[mutant] + (variances[0] + variances[1]) / 4
    return math.sqrt(variance / trial.rounds)
