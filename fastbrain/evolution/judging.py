"""Who won a trial."""

import math
from collections.abc import Callable
from typing import Literal, NamedTuple

from fastbrain.evolution.rules import Rules
from fastbrain.evolution.trial import MUTANTS, Trial


class Win(NamedTuple):
    mutant: int  # Its row in the trial.
    on: Literal["score", "speed", "size"]


def judge(trial: Trial, rules: Rules, circuit_size: Callable[[int], int]) -> Win | None:
    """None if the controls held. `circuit_size` counts the neurons of the mouse in a row of the trial."""
    means, found, ticks = trial.means, trial.found, trial.ticks

    def rivals(mutant: int) -> tuple[int, ...]:
        """The rows of the controls that it must beat."""
        return (mutant - 2,) if rules.own_control else (0, 1)

    def lead(figures: list[float], mutant: int) -> float:
        return figures[mutant] - sum(figures[row] for row in rivals(mutant)) / len(rivals(mutant))

    def lead_over_best(figures: list[float], mutant: int) -> float:
        return figures[mutant] - max(figures[row] for row in rivals(mutant))

    def is_beyond_chance(gain: float, figure: str, mutant: int) -> bool:
        if gain <= 0:
            return False
        return gain > rules.standard_errors * _standard_error(
            trial, figure, mutant, rivals(mutant), rules.paired
        )

    best_first = sorted(MUTANTS, key=lambda mutant: -lead(means, mutant))
    for mutant in best_first if rules.paired else best_first[:1]:
        gain = lead(means, mutant) if rules.paired else lead_over_best(means, mutant)
        if gain > rules.margin and is_beyond_chance(lead(means, mutant), "score", mutant):
            return Win(mutant, "score")

    # Only a mutant that wins as many games as its rivals can win on speed or size.
    finders = [mutant for mutant in MUTANTS if lead_over_best(found, mutant) >= 0]
    if rules.speed_wins:
        for mutant in sorted(finders, key=lambda mutant: lead(ticks, mutant)):
            saving = -lead(ticks, mutant) / trial.rounds
            if lead(means, mutant) >= -rules.margin and is_beyond_chance(saving, "ticks", mutant):
                return Win(mutant, "speed")

    if rules.size_wins:
        no_worse = [mutant for mutant in finders if lead(means, mutant) >= 0 and lead(ticks, mutant) <= 0]
        smallest = min([0, *no_worse], key=circuit_size)  # In a tie, the control.
        if smallest in MUTANTS:
            return Win(smallest, "size")
    return None


def _standard_error(trial: Trial, figure: str, mutant: int, rivals: tuple[int, ...], paired: bool) -> float:
    """Of the difference between a mutant's mean and the mean of its rivals."""
    values = trial.outcomes[figure]
    if paired:
        variance = (values[mutant] - sum(values[row] for row in rivals) / len(rivals)).var(ddof=1)
    else:
        variances = values.var(axis=1, ddof=1)
        variance = variances[mutant] + sum(variances[row] for row in rivals) / len(rivals) ** 2
    return math.sqrt(variance / trial.rounds)
