"""A task's trial: a race that lasts as long as the doubt does.

In each round the mutants play the control's episode, with the same start and noise. A mutant wins once its
lead is beyond chance, and is out once it trails a bar that rises as the race goes on. The control's episodes
are remembered from race to race, so most of the play goes to the mutants.
"""

import math
import time
from collections.abc import Generator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from fastbrain.base.streams import Purpose, Stream
from fastbrain.brain import Brain
from fastbrain.evolution.contest import Contest, Control, Start
from fastbrain.evolution.judging import Win
from fastbrain.evolution.lineage import Record
from fastbrain.evolution.rules import Rules
from fastbrain.evolution.settings import Settings
from fastbrain.evolution.trial import MICE, MUTANTS, Rounds, Trial
from fastbrain.model import FULL_SCORE
from fastbrain.simulation.exam import Score
from fastbrain.simulation.player import Games, Player
from fastbrain.simulation.structs import OUTCOME, Structs
from fastbrain.simulation.wiring import Wiring

_LOWEST_BAR = -1.0  # In standard errors. The bar rises from here to the lead that wins.
_ROUNDS_TO_TIE, _STEPS_TO_TIE = 3, 600  # A mutant that has matched the control for this long has tied.
_FEWEST_FOR_EXAM = 3  # Episodes in a tally.
_FEWEST_FOR_BOUND, _BOUND_STANDARD_ERRORS = 8, 2
_SECONDS_BETWEEN_LINES = 0.1


class _Outcome(NamedTuple):
    """An OUTCOME as plain numbers, which are much quicker than numpy's, one at a time."""

    ticks: int
    moves: int
    end: int
    score: float


class Tally(NamedTuple):
    """The scores of a control: each episode that it has played as control counts once, its exam's too."""

    episodes: int = 0
    total: float = 0.0
    squares: float = 0.0

    def plus(self, episodes: int, mean: float, variance: float = 0.0) -> "Tally":
        squares = episodes * (variance + mean**2)
        return Tally(self.episodes + episodes, self.total + episodes * mean, self.squares + squares)

    @property
    def mean(self) -> float:
        return self.total / self.episodes

    @property
    def bound(self) -> float:
        """A mean score that the control very probably has, or better."""
        if self.episodes < _FEWEST_FOR_BOUND:
            return -math.inf
        variance = max(self.squares / self.episodes - self.mean**2, 0.0)
        return self.mean - _BOUND_STANDARD_ERRORS * math.sqrt(variance / (self.episodes - 1))


@dataclass
class _Runner:
    """A mutant in a race."""

    row: int
    player: Player
    rounds: int = 0  # That it has played.
    lead: float = 0.0  # The sum of its scores less the control's.
    squares: float = 0.0  # The sum of the squares of those differences.
    is_running: bool = True
    has_tied: bool = False

    @property
    def standard_errors(self) -> float:
        """Its lead, in the standard errors that it would have if the two brains were equally good."""
        return self.lead / math.sqrt(self.squares) if self.squares else 0.0

    def stop_if_beaten(self, steps: int, rules: Rules) -> None:
        """`steps` are the control's in this race."""
        self.has_tied = not self.squares and self.rounds >= _ROUNDS_TO_TIE and steps >= _STEPS_TO_TIE
        progress = min(self.rounds / rules.race_rounds, steps / rules.race_steps)
        bar = _LOWEST_BAR + (rules.standard_errors - _LOWEST_BAR) * progress
        self.is_running = not self.has_tied and self.standard_errors >= bar


class Races:
    """A run's races, one after another. Each record holds all that the next race needs of the last."""

    def __init__(self, settings: Settings, last: Record | None) -> None:
        self._settings = settings
        self._tally = Tally()
        self._drawn_in = self._remembered = (
            0  # The generation that drew the episodes, and how many are known.
        )
        self._champion: int | None = None
        self._bound = -math.inf
        if last and last.tally_episodes is not None:
            self._tally = Tally(last.tally_episodes, last.tally_total or 0.0, last.tally_squares or 0.0)
            self._drawn_in, self._remembered = last.remembered_from or 0, last.remembered or 0
            self._champion = last.champion
            self._bound = -math.inf if last.champion_bound is None else last.champion_bound
        self._outcomes: dict[int, _Outcome] = {}  # Of the remembered episodes, which resuming plays again.

    def contest(self, start: Start, generation: int) -> Generator[Rounds, None, Contest]:
        settings, control = self._settings, start.control
        # A blank brain is often the first to build up a tally, but it makes no champion.
        self._control_is_blank = not control.brain.connections
        if not (self._remembered and generation % settings.rules.memory and settings.arena.seeds_repeat):
            self._drawn_in, self._remembered, self._outcomes = generation, 0, {}
        mutants = control.mutants(generation, start.mutations)
        runners = [_Runner(row, settings.arena.player(Wiring.of(mutants[row].brain), 0)) for row in MUTANTS]
        outcomes, leader = yield from self._race(
            settings.arena.player(control.wiring, 0), runners, generation
        )

        win = Win(leader.row, "score") if leader else None
        if settings.rules.size_wins and not win:
            ties = [runner.row for runner in runners if runner.has_tied]
            smaller = [row for row in ties if _size(mutants[row].brain) < _size(control.brain)]
            win = Win(smaller[0], "size") if smaller else None
        winner = Control(mutants[win.mutant].brain, settings) if win else control
        return Contest(mutants, Trial.of(outcomes), win, Start(winner, start.mutations))

    def _race(
        self, control: Player, runners: list[_Runner], generation: int
    ) -> Generator[Rounds, None, tuple[Structs, _Runner | None]]:
        """Return the outcomes and any winner. A mutant that has stopped is given the control's outcomes."""
        rules, arena, seed = self._settings.rules, self._settings.arena, self._settings.seed
        episodes = arena.games(
            arena.draw_seeds(Stream(seed, (self._drawn_in, Purpose.TRIAL)), rules.max_rounds)
        )
        known = self._remembered
        first = int(Stream(seed, (generation, Purpose.MAZES)).generator().integers(known or 1))
        rows: list[list[_Outcome]] = []  # For each round, the outcome of each mouse.
        steps = shown = 0
        show_at = time.monotonic() + _SECONDS_BETWEEN_LINES

        for rounds in range(1, rules.max_rounds + 1):
            index = (first + rounds - 1) % known if rounds <= known else rounds - 1
            episode = episodes[index : index + 1]
            to_beat = self._control_outcome(control, index, episode)
            steps += to_beat.moves
            rows.append([to_beat] * len(MICE))
            running = [runner for runner in runners if runner.is_running]
            for runner in running:
                rows[-1][runner.row] = outcome = _played(runner.player, episode)
                runner.rounds = rounds
                difference = outcome.score - to_beat.score
                runner.lead += difference
                runner.squares += difference**2
                runner.stop_if_beaten(steps, rules)

            ahead = [
                each for each in running if each.lead > 0 and each.standard_errors >= rules.standard_errors
            ]
            is_over = ahead or not any(runner.is_running for runner in runners) or rounds == rules.max_rounds
            if is_over or time.monotonic() >= show_at:
                outcomes = np.array(rows, OUTCOME).T
                yield _rounds(outcomes, runners, shown)
                shown, show_at = rounds, time.monotonic() + _SECONDS_BETWEEN_LINES
            if is_over:
                break
        return outcomes, max(ahead, key=lambda runner: runner.lead, default=None)

    def _control_outcome(self, control: Player, index: int, episode: Games) -> _Outcome:
        if index not in self._outcomes:
            self._outcomes[index] = _played(control, episode)
        if index == self._remembered:
            self._remembered += 1
            self._tally = self._tally.plus(1, self._outcomes[index].score)
        return self._outcomes[index]

    @property
    def control_would_pass(self) -> bool:
        tally = self._tally
        return tally.episodes >= _FEWEST_FOR_EXAM and tally.mean >= self._settings.rules.until * FULL_SCORE

    def conclude(self, generation: int, exam: Score | None, mutant_won: bool) -> dict[str, Any]:
        """End a generation, and give the fields of its `Record` that only a race has."""
        if exam:
            self._tally = self._tally.plus(exam.mazes, exam.mean_score, exam.score_variance)
        if self._tally.bound > self._bound and not self._control_is_blank:
            # Generation g saves version g + 1, so a control that has just lost was last saved as version g.
            self._champion, self._bound = generation if mutant_won else generation + 1, self._tally.bound
        if mutant_won:
            self._tally, self._remembered = Tally(), 0
        return {
            "tally_episodes": self._tally.episodes,
            "tally_total": self._tally.total,
            "tally_squares": self._tally.squares,
            "remembered_from": self._drawn_in,
            "remembered": self._remembered,
            "champion": self._champion,
            "champion_bound": None if self._champion is None else self._bound,
        }


def _played(player: Player, episode: Games) -> _Outcome:
    return _Outcome(*player.play(episode).item())


def _size(brain: Brain) -> int:
    return brain.connections + (brain.body.weight_count if brain.body else 0)


def _rounds(outcomes: Structs, runners: list[_Runner], first: int) -> Rounds:
    """Those from `first` on. A mutant that has stopped has no score, no mean and no steps."""
    scores, moves = outcomes["score"].copy(), outcomes["moves"].copy()
    for runner in runners:
        scores[runner.row, runner.rounds :], moves[runner.row, runner.rounds :] = np.nan, 0
    means = scores.cumsum(axis=1) / np.arange(1, scores.shape[1] + 1)
    return Rounds(scores[:, first:], means[:, first:], moves[:, first:])
