"""A trial: four mice play round after round, until the two controls agree."""

from collections.abc import Generator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from fastbrain.base.streams import Stream
from fastbrain.evolution.rules import Rules
from fastbrain.simulation.arena import Arena
from fastbrain.simulation.mouse import Mouse
from fastbrain.simulation.structs import OUTCOME, Structs
from fastbrain.simulation.wiring import Wiring
from fastbrain.simulation.workers import Workers

STREAK_ROUNDS = 20
STREAK_SCORE = 99.9

# Rounds are played a batch at a time. Batches affect only speed and how promptly lines appear.
_CONNECTIONS_TIMES_ROUNDS_PER_BATCH = 200_000
_LONGEST_BATCH = 256


@dataclass(frozen=True, eq=False)
class Rounds:
    """Some rounds of a trial. Each array has a row for CM1, CM2, EM1 and EM2, and a column a round."""

    scores: NDArray[np.float64]
    means: NDArray[np.float64]
    moves: NDArray[np.int64]


@dataclass(frozen=True)
class Trial:
    outcomes: Structs  # A row for each mouse, as in `Rounds`.
    means: NDArray[np.float64]
    on_a_streak: bool

    @property
    def rounds(self) -> int:
        return int(self.outcomes.shape[1])


def run_trial(
    wirings: Sequence[Wiring], arena: Arena, rules: Rules, stream: Stream, workers: Workers
) -> Generator[Rounds, None, Trial]:
    random = stream.generator()
    noise_seeds = random.integers(2**63, size=len(wirings)).tolist()
    mice = [Mouse(wiring, seed) for wiring, seed in zip(wirings, noise_seeds, strict=True)]
    longest = min(
        _LONGEST_BATCH, arena.batch_size, _CONNECTIONS_TIMES_ROUNDS_PER_BATCH // (len(wirings[0].edges) + 1)
    )

    def play(task: tuple[Mouse, NDArray[np.int64]]) -> Structs:
        mouse, tickets = task
        return mouse.play(arena.mazes(tickets), workers.stopped)

    outcomes = np.empty((len(mice), rules.max_rounds), OUTCOME)
    totals, played = np.zeros((len(mice), 1)), 0
    while True:
        wanted = rules.min_rounds - played if played < rules.min_rounds else max(played // 2, 32)
        count = max(1, min(wanted, longest, rules.max_rounds - played))
        tickets = np.ascontiguousarray(random.integers(2**63, size=(count, len(mice))).T)
        batch = outcomes[:, played : played + count]
        for row, results in zip(batch, workers.map(play, zip(mice, tickets, strict=True)), strict=True):
            row[:] = results

        totals = np.concatenate([totals[:, -1:], batch["score"]], axis=1).cumsum(axis=1)[:, 1:]
        numbers = np.arange(played + 1, played + count + 1)
        means = totals / numbers
        streaks = (
            (numbers >= STREAK_ROUNDS)
            & ((means[0] + means[1]) / 2 > STREAK_SCORE)
            & (rules.finish == "streak")
        )
        agreed = (numbers >= rules.min_rounds) & (abs(means[0] - means[1]) < rules.tolerance)
        ends = np.flatnonzero(streaks | agreed | (numbers == rules.max_rounds))
        count = int(ends[0]) + 1 if len(ends) else count
        played += count
        yield Rounds(batch["score"][:, :count], means[:, :count], batch["moves"][:, :count])
        if len(ends):
            return Trial(outcomes[:, :played], means[:, count - 1], bool(streaks[count - 1]))
