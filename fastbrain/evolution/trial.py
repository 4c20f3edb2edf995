"""A trial: four mice play round after round, until the two controls agree."""

from collections.abc import Callable, Generator, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastbrain.base.jit import lean_jit
from fastbrain.base.streams import Stream
from fastbrain.evolution.rules import Rules
from fastbrain.model import FULL_SCORE
from fastbrain.simulation import kernel
from fastbrain.simulation.arena import Arena
from fastbrain.simulation.player import Games, StopCheck
from fastbrain.simulation.structs import OUTCOME, Structs
from fastbrain.simulation.wiring import Wiring
from fastbrain.simulation.workers import in_turn

MICE, MUTANTS = range(4), (2, 3)
STREAK_ROUNDS = 20
STREAK_SCORE = 99.9

Map = Callable[[Callable[[Any], Any], Iterable[Any]], Iterable[Any]]

# Rounds are played a batch at a time. Batches affect only speed and how promptly lines appear.
_CONNECTIONS_TIMES_ROUNDS_PER_BATCH = 200_000
_LONGEST_BATCH = 128  # It is short, since work on rounds beyond the trial's end is wasted.
_MOST_TRIALS_END_BY = 512  # Rounds.
_GOES_ON, _ENDED, _ON_A_STREAK = range(3)


@dataclass(frozen=True, eq=False)
class Rounds:
    """Some rounds of a trial. Each array has a row for CM1, CM2, EM1 and EM2, and a column a round.

    In a task's race, the score and mean of a mutant that is out are NaN.
    """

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

    @classmethod
    def of(cls, outcomes: Structs) -> "Trial":
        scores = outcomes["score"]
        totals = scores.mean(axis=1), (scores >= FULL_SCORE).sum(axis=1), outcomes["ticks"].sum(axis=1)
        return cls(outcomes, *(each.tolist() for each in totals))

    @property
    def rounds(self) -> int:
        return int(self.outcomes.shape[1])


class AbandonedError(Exception):
    """The trial was told to stop."""


def run_trial(
    wirings: list[Wiring], arena: Arena, rules: Rules, stream: Stream, map_mice: Map | None, stop: StopCheck
) -> Generator[Rounds, None, Trial]:
    """`map_mice` plays each mouse's batch by itself. Without it, they take turns in one compiled call."""
    if not arena.is_compiled or len({wiring.stepping for wiring in wirings}) > 1:
        map_mice = map_mice or in_turn  # One call can play only mice that have one compiled kernel.
    random = stream.generator()
    noise_seeds = _draw(random, len(MICE)).tolist()
    # A mutant that equals its own control has the same mazes and noise, and so copies its outcomes.
    twins = [row for row in MUTANTS if rules.own_control and wirings[row].plays_like(wirings[0])]
    played_by = tuple(row % 2 if row in twins else row for row in MICE)
    mice: dict[int, Any] = {
        row: arena.player(wirings[row], noise_seeds[row % 2 if rules.own_control else row])
        for row in MICE
        if row not in twins
    }
    mazes_in_a_round = 1 if rules.shared_mazes else 2 if rules.own_control else len(MICE)
    longest = min(arena.batch_size, _CONNECTIONS_TIMES_ROUNDS_PER_BATCH // (len(wirings[0].edges) + 1))
    ending = rules.min_rounds, rules.max_rounds, rules.tolerance, rules.finish == "streak"
    outcomes = np.empty((len(MICE), min(_MOST_TRIALS_END_BY, rules.max_rounds)), OUTCOME)
    totals = np.zeros((3, len(MICE)))
    played = 0

    def play(batches: list[Games], row: int) -> None:
        mice[row].play(batches[row % mazes_in_a_round], stop, outcomes[row, played:])

    while True:
        wanted = rules.min_rounds - played if played < rules.min_rounds else max(played // 2, 32)
        wastes_nothing = arena.has_ready_games and not map_mice
        wanted = _MOST_TRIALS_END_BY if wastes_nothing else min(wanted, _LONGEST_BATCH)
        count = max(1, min(wanted, longest, rules.max_rounds - played))
        if played + count > outcomes.shape[1]:
            outcomes = np.concatenate([outcomes, outcomes], axis=1)
        maze_seeds = _draw(random, count * mazes_in_a_round).reshape(count, -1).T.copy()
        batches = list((map_mice or in_turn)(arena.games, maze_seeds))
        racers = None
        if map_mice:
            list(map_mice(partial(play, batches), mice))
        else:
            racers = tuple(
                mice[row].begin(batches[row % mazes_in_a_round], outcomes[row, played:]) for row in played_by
            )
        figures = np.empty((2, len(MICE), count))
        moves = np.empty((len(MICE), count), np.int64)
        done, state = 0, _GOES_ON
        while done < count and state == _GOES_ON:
            if stop():
                raise AbandonedError
            done, state = _race(racers, played_by, ending, outcomes, played, done, totals, figures, moves)
        played += done
        yield Rounds(figures[0, :, :done], figures[1, :, :done], moves[:, :done])
        if state != _GOES_ON:
            scores, found, ticks = totals.tolist()
            means = [score / played for score in scores]
            return Trial(outcomes[:, :played], means, found, ticks, state == _ON_A_STREAK)


def _draw(random: np.random.Generator, count: int) -> NDArray[np.int64]:
    """The same as `random.integers(2**63, size=count)`, in a fifth of the time."""
    return (random.bit_generator.random_raw(count) >> 1).view(np.int64)


@lean_jit
def _race(
    racers: Any, played_by: tuple[int, ...], ending: tuple[int, int, float, bool], outcomes: Structs,
    played: int, done: int, totals: NDArray[np.float64], figures: NDArray[np.float64],
    moves: NDArray[np.int64],
) -> tuple[int, int]:  # fmt: skip
    """Play and add up a batch's rounds from `done` on. Return how many are done then, and the state.

    `racers` has the kernel's arguments for each mouse, or is None if the batch has been played already.
    """
    min_rounds, max_rounds, tolerance, streak_ends_it = ending
    work = 0
    for index in range(done, moves.shape[1]):
        if racers is not None:
            for racer in racers:
                mouse = racer[0][0]
                work -= mouse.work
                is_behind = kernel.play(index + 1, *racer) <= index
                work += mouse.work
                if is_behind or work > mouse.work_per_call:
                    return index, _GOES_ON
        rounds = played + index + 1
        for row in range(len(moves)):
            outcome = outcomes[row, rounds - 1] = outcomes[played_by[row], rounds - 1]
            totals[0, row] += outcome["score"]
            totals[1, row] += outcome["score"] >= FULL_SCORE
            totals[2, row] += outcome["ticks"]
            figures[0, row, index] = outcome["score"]
            figures[1, row, index] = totals[0, row] / rounds
            moves[row, index] = outcome["moves"]
        first, second = figures[1, 0, index], figures[1, 1, index]
        if streak_ends_it and rounds >= STREAK_ROUNDS and (first + second) / 2 > STREAK_SCORE:
            return index + 1, _ON_A_STREAK
        if (rounds >= min_rounds and abs(first - second) < tolerance) or rounds == max_rounds:
            return index + 1, _ENDED
    return moves.shape[1], _GOES_ON
