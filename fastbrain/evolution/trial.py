"""A trial: four mice play round after round, until the two controls agree."""

from collections.abc import Callable, Generator, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastbrain.base.jit import brief_jit
from fastbrain.base.streams import Stream
from fastbrain.evolution.rules import Rules
from fastbrain.model import FULL_SCORE
from fastbrain.simulation.arena import Arena, Mazes
from fastbrain.simulation.player import StopCheck
from fastbrain.simulation.structs import OUTCOME, Structs
from fastbrain.simulation.wiring import Wiring

MICE, MUTANTS = range(4), (2, 3)
STREAK_ROUNDS = 20
STREAK_SCORE = 99.9

Map = Callable[[Callable[[Any], Any], Iterable[Any]], Iterable[Any]]

# Rounds are played a batch at a time. Batches affect only speed and how promptly lines appear.
_CONNECTIONS_TIMES_ROUNDS_PER_BATCH = 200_000
_LONGEST_BATCH = 128  # The rounds of a batch that lie beyond the trial's end are wasted.
_ROOM = 4 * _LONGEST_BATCH  # For outcomes, at first. Most trials need no more.
_GOES_ON, _ENDED, _ON_A_STREAK = range(3)


@dataclass(frozen=True, eq=False)
class Rounds:
    """Some rounds of a trial. Each array has a row for CM1, CM2, EM1 and EM2, and a column a round."""

    scores: NDArray[np.float64]
    means: NDArray[np.float64]
    moves: NDArray[np.int64]

    @classmethod
    def joined(cls, batches: Sequence["Rounds"]) -> "Rounds":
        if len(batches) == 1:
            return batches[0]
        arrays = zip(*((batch.scores, batch.means, batch.moves) for batch in batches), strict=True)
        return cls(*(np.concatenate(each, axis=1) for each in arrays))


class Trial(NamedTuple):
    """Each has a row for each mouse, as in `Rounds`."""

    outcomes: Structs
    means: list[float]
    found: list[float]  # Totals over the rounds.
    ticks: list[float]
    on_a_streak: bool = False
    work: int = 0

    @property
    def rounds(self) -> int:
        return int(self.outcomes.shape[1])


class AbandonedError(Exception):
    """The trial was told to stop."""


def run_trial(
    wirings: Sequence[Wiring],
    arena: Arena,
    rules: Rules,
    stream: Stream,
    map_mice: Map,
    should_stop: StopCheck,
) -> Generator[Rounds, None, Trial]:
    random = stream.generator()
    noise_seeds = _draw(random, len(MICE)).tolist()
    # A mutant that equals its own control has the same mazes and noise, and so the same outcomes.
    twins = [row for row in MUTANTS if rules.own_control and wirings[row].plays_like(wirings[0])]
    mice = {
        row: arena.player(wirings[row], noise_seeds[row % 2 if rules.own_control else row])
        for row in MICE
        if row not in twins
    }
    mazes_in_a_round = 1 if rules.shared_mazes else 2 if rules.own_control else len(MICE)
    longest = min(
        _LONGEST_BATCH, arena.batch_size, _CONNECTIONS_TIMES_ROUNDS_PER_BATCH // (len(wirings[0].edges) + 1)
    )
    outcomes = np.empty((len(MICE), min(_ROOM, rules.max_rounds)), OUTCOME)
    totals = np.zeros((3, len(MICE)))
    played = 0

    def play(batches: list[Mazes], row: int) -> None:
        mazes = batches[row % mazes_in_a_round]
        if len(mice[row].play(mazes, should_stop, outcomes[row, played:])) < len(mazes):
            raise AbandonedError

    while True:
        wanted = rules.min_rounds - played if played < rules.min_rounds else max(played // 2, 32)
        count = max(1, min(wanted, longest, rules.max_rounds - played))
        if played + count > outcomes.shape[1]:
            outcomes = np.concatenate([outcomes, outcomes], axis=1)
        maze_seeds = _draw(random, count * mazes_in_a_round).reshape(count, -1).T.copy()
        list(map_mice(partial(play, list(map_mice(arena.mazes, maze_seeds))), mice))
        for row in twins:
            outcomes[row, played : played + count] = outcomes[row % 2, played : played + count]

        figures, moves = np.empty((2, len(MICE), count)), np.empty((len(MICE), count), np.int64)
        count, state = _tally(
            outcomes,
            played,
            (rules.min_rounds, rules.max_rounds),
            rules.tolerance,
            rules.finish == "streak",
            totals,
            figures,
            moves,
        )
        played += count
        yield Rounds(figures[0, :, :count], figures[1, :, :count], moves[:, :count])
        if state != _GOES_ON:
            scores, found, ticks = totals.tolist()
            means, work = [score / played for score in scores], sum(mouse.work for mouse in mice.values())
            return Trial(outcomes[:, :played], means, found, ticks, state == _ON_A_STREAK, work)


def _draw(random: np.random.Generator, count: int) -> NDArray[np.int64]:
    """The same as `random.integers(2**63, size=count)`, in a fifth of the time."""
    return (random.bit_generator.random_raw(count) >> 1).view(np.int64)


@brief_jit
def _tally(
    outcomes: Structs, played: int, limits: tuple[int, int], tolerance: float, streak_ends_it: bool,
    totals: NDArray[np.float64], figures: NDArray[np.float64], moves: NDArray[np.int64],
) -> tuple[int, int]:  # fmt: skip
    """Add up a batch, as far as the trial's end. Return how many of its rounds count, and the state."""
    for index in range(moves.shape[1]):
        rounds = played + index + 1
        for mouse in range(len(moves)):
            outcome = outcomes[mouse, played + index]
            totals[0, mouse] += outcome["score"]
            totals[1, mouse] += outcome["score"] >= FULL_SCORE
            totals[2, mouse] += outcome["ticks"]
            figures[0, mouse, index], figures[1, mouse, index] = outcome["score"], totals[0, mouse] / rounds
            moves[mouse, index] = outcome["moves"]
        first, second = figures[1, 0, index], figures[1, 1, index]
        if streak_ends_it and rounds >= STREAK_ROUNDS and (first + second) / 2 > STREAK_SCORE:
            return index + 1, _ON_A_STREAK
        if (rounds >= limits[0] and abs(first - second) < tolerance) or rounds == limits[1]:
            return index + 1, _ENDED
    return moves.shape[1], _GOES_ON
