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

MICE, MUTANTS = range(4), (2, 3)  # Each mouse is known by its row: two controls, and then two mutants.
# With finish=streak, a run ends once the controls' mean is above this score after this many rounds.
STREAK_ROUNDS = 20
STREAK_SCORE = 99.9

Map = Callable[[Callable[[Any], Any], Iterable[Any]], Iterable[Any]]

# Rounds are played a batch at a time. Batches affect only speed and how promptly lines appear.
CONNECTIONS_TIMES_ROUNDS_PER_BATCH = 200_000
_SHORTEST_BATCH, _LONGEST_BATCH = 32, 128  # Short, since games beyond the trial's end are made for nothing.
_FIRST_ROOM = 512  # Room is made for the outcomes of this many rounds, and is doubled whenever it runs out.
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
        arrays = zip(*((batch.scores, batch.means, batch.moves) for batch in batches), strict=True)
        return cls(*(np.concatenate(each, axis=1) for each in arrays))


class Trial(NamedTuple):
    """A finished trial. `outcomes` has a row for each mouse, as in `Rounds`, and each list an entry."""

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
    """Yield the rounds a batch at a time.

    With `map_mice`, each mouse plays a whole batch by itself, perhaps on a thread of its own. Without it they
    take turns in one compiled call, which wastes no work on rounds beyond the trial's end.
    """
    if not arena.is_compiled or len({wiring.stepping for wiring in wirings}) > 1:
        map_mice = map_mice or in_turn  # One call can play only mice that use the same compiled kernel.
    random = stream.generator()
    noise_seeds = random.integers(2**63, size=len(MICE)).tolist()
    # A mutant that is unchanged, and has its own control's games and noise, would only repeat its outcomes.
    unchanged = [row for row in MUTANTS if rules.own_control and wirings[row] is wirings[0]]
    played_by = tuple(row % 2 if row in unchanged else row for row in MICE)
    mice: dict[int, Any] = {
        row: arena.player(wirings[row], noise_seeds[row % 2 if rules.own_control else row])
        for row in MICE
        if row not in unchanged
    }
    games_in_a_round = _games_in_a_round(rules)
    longest = min(
        _LONGEST_BATCH, arena.batch_size, CONNECTIONS_TIMES_ROUNDS_PER_BATCH // (len(wirings[0].edges) + 1)
    )
    ending = rules.min_rounds, rules.max_rounds, rules.tolerance, rules.finish == "streak"
    outcomes = np.empty((len(MICE), min(_FIRST_ROOM, rules.max_rounds)), OUTCOME)
    totals = np.zeros((3, len(MICE)))
    played, state = 0, _GOES_ON

    def play(batches: list[Games], row: int) -> None:
        mice[row].play(batches[row % games_in_a_round], stop, outcomes[row, played:])

    while state == _GOES_ON:
        wanted = rules.min_rounds - played if played < rules.min_rounds else max(played // 2, _SHORTEST_BATCH)
        count = max(1, min(wanted, longest, rules.max_rounds - played))
        if played + count > outcomes.shape[1]:
            outcomes = np.concatenate([outcomes, outcomes], axis=1)
        seeds = random.integers(2**63, size=(count, games_in_a_round))
        batches = list((map_mice or in_turn)(arena.games, seeds.T.copy()))
        to_play = None
        if map_mice:
            list(map_mice(partial(play, batches), mice))
        else:
            to_play = tuple(
                mice[row].begin(batches[row % games_in_a_round], outcomes[row, played:]) for row in played_by
            )
        scores, means = np.empty((2, len(MICE), count))
        moves = np.empty((len(MICE), count), np.int64)
        done = 0
        while done < count and state == _GOES_ON:
            if stop():
                raise AbandonedError
            done, state = _play_and_add_up(
                to_play, played_by, ending, outcomes, played, done, totals, scores, means, moves
            )
        played += done
        yield Rounds(scores[:, :done], means[:, :done], moves[:, :done])

    points, found, ticks = totals.tolist()
    mean_scores = [each / played for each in points]
    return Trial(outcomes[:, :played], mean_scores, found, ticks, state == _ON_A_STREAK)


def _games_in_a_round(rules: Rules) -> int:
    """How many different games the four mice play."""
    if rules.shared_mazes:
        return 1
    return 2 if rules.own_control else len(MICE)


@lean_jit
def _play_and_add_up(
    to_play: Any, played_by: tuple[int, ...], ending: tuple[int, int, float, bool], outcomes: Structs,
    played: int, done: int, totals: NDArray[np.float64], scores: NDArray[np.float64],
    means: NDArray[np.float64], moves: NDArray[np.int64],
) -> tuple[int, int]:  # fmt: skip
    """Go through a batch from round `done`, until the batch or the trial ends, or a call's work is spent.

    `to_play` has the kernel's arguments for each mouse, or is None if the batch has been played already.
    Each round is added to the `totals` of scores, wins and ticks, and written into the last three arrays.
    Return how many of the batch's rounds are now done, and the trial's state.
    """
    min_rounds, max_rounds, tolerance, streak_ends_it = ending
    work = 0
    for index in range(done, moves.shape[1]):
        if to_play is not None:
            for arguments in to_play:
                mouse = arguments[0][0]
                work -= mouse.work
                is_unfinished = kernel.play(index + 1, *arguments) <= index
                work += mouse.work
                if is_unfinished or work > mouse.work_per_call:
                    return index, _GOES_ON
        rounds = played + index + 1
        for row in range(len(moves)):
            outcome = outcomes[row, rounds - 1] = outcomes[played_by[row], rounds - 1]
            totals[0, row] += outcome["score"]
            totals[1, row] += outcome["score"] >= FULL_SCORE
            totals[2, row] += outcome["ticks"]
            scores[row, index] = outcome["score"]
            means[row, index] = totals[0, row] / rounds
            moves[row, index] = outcome["moves"]
        first, second = means[0, index], means[1, index]
        if streak_ends_it and rounds >= STREAK_ROUNDS and (first + second) / 2 > STREAK_SCORE:
            return index + 1, _ON_A_STREAK
        if (rounds >= min_rounds and abs(first - second) < tolerance) or rounds == max_rounds:
            return index + 1, _ENDED
    return moves.shape[1], _GOES_ON
