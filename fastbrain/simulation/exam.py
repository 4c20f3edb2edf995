"""Scoring a brain over many games. `Arena.exam` gives the subclass that judges its kind of game.

Games are played in blocks of 506, each from the stored voltages with its own noise, and totals are
whole numbers. So neither the thread count nor the order in which blocks finish can change a result.
"""

import math
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Iterator
from concurrent.futures import FIRST_EXCEPTION, wait
from dataclasses import dataclass, field
from itertools import takewhile

import numpy as np
from numpy.typing import NDArray

from fastbrain.base.notices import OnProgress
from fastbrain.base.streams import Purpose, Stream
from fastbrain.base.words import counted, mazes_won, percent_down
from fastbrain.brain import Numbers
from fastbrain.model import FULL_SCORE
from fastbrain.simulation.arena import Arena, Seeds
from fastbrain.simulation.player import Games, Player, StopCheck, after_checks, never
from fastbrain.simulation.structs import Structs
from fastbrain.simulation.wiring import Wiring
from fastbrain.simulation.workers import Workers

BLOCK = 506  # The open field has 506 × 506 mazes.
SCORE_UNITS = 10**9  # Scores are summed as whole billionths, so that the order of adding does not matter.

_PROGRESS_SECONDS = 0.1
_BLOCKS_AHEAD = 16  # How far each worker may play ahead of the rows that have been yielded.
_BLOCKS_PER_DRAW = 512  # Seeds are drawn for this many blocks at a time. A whole exam needs one draw.


@dataclass(frozen=True)
class Score:
    """How a brain did. For a task, `mazes` counts episodes, and `found` those that reached the goal."""

    mazes: int
    found: int
    mean_score: float
    score_variance: float
    mean_moves: float
    mean_ticks: float
    mean_steps: float  # The length of the shortest path at the start.
    seed: int  # The same seed gives the same score.
    maze: str  # Where it was, in words.
    first_miss: int | None = None  # Counted from 1, in the order played.
    distinct_starts: int | None = None  # Only for a maze file, which may have as few as one.
    mean_return: float | None = None  # Only for a task.
    seconds: float = field(default=0.0, compare=False)  # The simulation alone, without loading or compiling.

    @property
    def share_found(self) -> float:
        return self.found / self.mazes

    @property
    def result(self) -> str:
        """The one figure that matters most, for a table."""
        return percent_down(self.found, self.mazes)

    @property
    def headline(self) -> str:
        """That figure, with the words that say what it is."""
        return f"wins {self.result} of mazes"

    def as_done_by(self, count: int) -> str:
        """Such as "win 99.5% of 2,000 fresh mazes". The verb agrees with a subject of `count` things."""
        share = percent_down(self.found, self.mazes or 1)
        return f"{'wins' if count == 1 else 'win'} {share} of {counted(self.mazes, 'fresh maze')}"

    @property
    def efforts(self) -> dict[str, float]:
        """What a game took, on average."""
        return {"Ticks": self.mean_ticks, "Moves": self.mean_moves}

    @property
    def means(self) -> str:
        """The mean score, moves and ticks, in words."""
        return f"Mean score {self.mean_score:.2f}, {self.mean_moves:.1f} moves, {self.mean_ticks:.1f} ticks"

    @property
    def in_words(self) -> str:
        """The result, with how many games it is from, and where they were."""
        return mazes_won(self.found, self.mazes, self.maze, self.distinct_starts)


@dataclass(frozen=True)
class ExamProgress:
    """The exam has played `done` of its `total` mazes or episodes."""

    done: int
    total: int


class ExamGames:
    """The games and noise of a seed: the arena's whole exam, or `count` games drawn with replacement."""

    def __init__(self, arena: Arena, stream: Stream, count: int | None) -> None:
        self._arena = arena
        self._stream = stream
        self.total = arena.exam_size if count is None else count
        self.blocks = range(math.ceil(self.total / BLOCK))
        self.noise_seeds = stream.branch(Purpose.NOISE).generator().bit_generator.random_raw(len(self.blocks))
        seeds = arena.exam_seeds(stream.branch(Purpose.MAZES)) if count is None else self._draw(0)
        self._latest_draw = 0, seeds  # One attribute, so that no thread sees half of a change.

    def batches(self, block: int) -> Iterator[tuple[int, Games]]:
        """A block's games, each batch with the count of games before it."""
        games_before = block * BLOCK
        for games in self._arena.batches(self._seeds_of(block)):
            yield games_before, games
            games_before += len(games)

    def _seeds_of(self, block: int) -> Seeds:
        draw, index = divmod(block, _BLOCKS_PER_DRAW)
        latest, seeds = self._latest_draw
        if latest != draw:
            seeds = self._draw(draw)
            self._latest_draw = draw, seeds
        return seeds[index * BLOCK : (index + 1) * BLOCK]

    def _draw(self, draw: int) -> Seeds:
        most = _BLOCKS_PER_DRAW * BLOCK
        count = min(most, self.total - draw * most)
        return self._arena.draw_seeds(self._stream.branch(Purpose.MAZES, draw), count)


class Exam(ABC):
    """One brain sitting the arena's whole exam, or `count` games drawn with replacement."""

    def __init__(self, wiring: Wiring, arena: Arena, stream: Stream, count: int | None) -> None:
        self.arena = arena
        self.failed_at: int | None = None  # The game, counted from 1, at which it was failed.
        self._wiring = wiring
        self._seed = stream.seed
        self._started = time.perf_counter()
        self._games = ExamGames(arena, stream, count)
        self.total = self._games.total  # A subclass may lower it, to end an exam that is passed early.
        self._unclaimed = iter(self._games.blocks)
        self._lock = threading.Lock()
        self._first_miss: int | None = None
        # Batches that wait for an earlier one to finish. The key is the count of games before the batch, and
        # the value is its length and the numbers of its missed games.
        self._unjudged: dict[int, tuple[int, Numbers]] = {}
        self._judged = self._played = self._missed = 0
        self._points = self._squares = self._moves = self._ticks = 0

    @abstractmethod
    def _judge(self, missed: Numbers) -> None:
        """Called after each batch, in order, with the numbers of its missed games. It may set `failed_at`."""

    @abstractmethod
    def _table_of(self, games_before: int, games: Games, outcomes: Structs) -> Structs:
        """A row for each outcome, as `test --out` writes them."""

    def sit(self, workers: Workers, should_stop: StopCheck = never) -> Iterator[ExamProgress]:
        """Play on the workers' threads, and yield the progress ten times a second."""
        threads = min(workers.count, len(self._games.blocks)) if self.arena.is_compiled else 1
        tasks = [
            workers.pool.submit(self._work, lambda: workers.stopped() or should_stop())
            for _ in range(threads)
        ]
        while True:
            done, busy = wait(tasks, _PROGRESS_SECONDS, FIRST_EXCEPTION)
            for task in done:
                task.result()
            if not busy:
                return
            yield ExamProgress(self._played, self.total)

    def sit_for_rows(self, workers: Workers, tell: OnProgress) -> Iterator[Structs]:
        """Play every game and yield a row for each, in order. `tell` hears of the progress."""

        def rows_of(block: int) -> list[Structs]:
            stop = workers.stopped
            batches = self._play(self.arena.player(self._wiring, 0), block, stop)
            return [self._table_of(*each) for each in takewhile(lambda _: not stop(), batches)]

        blocks = self._games.blocks
        ahead = _BLOCKS_AHEAD * workers.count
        for first in blocks[::ahead]:
            for rows in workers.pool.map(rows_of, blocks[first : first + ahead]):
                tell(self._played, self.total)
                yield from rows

    def sit_alone(self, should_stop: StopCheck = never) -> Score:
        """Play on this thread only."""
        self._work(should_stop)
        return self.score()

    @property
    def finished(self) -> bool:
        return self._played == self.total

    @property
    def failed(self) -> bool:
        return self.failed_at is not None

    def _work(self, should_stop: StopCheck) -> None:
        player = self.arena.player(self._wiring, 0)
        while not should_stop() and (block := self._claim()) is not None:
            for _ in self._play(player, block, should_stop):
                if should_stop() or self.failed or self.finished:
                    return

    def _play(self, player: Player, block: int, stop: StopCheck) -> Iterator[tuple[int, Games, Structs]]:
        player.restart(self._games.noise_seeds[block])
        for games_before, games in self._games.batches(block):
            outcomes = player.play(games, stop)
            self._count(games_before, games, outcomes)
            yield games_before, games, outcomes

    def _claim(self) -> int | None:
        with self._lock:
            return None if self.failed or self.finished else next(self._unclaimed, None)

    def _count(self, games_before: int, games: Games, outcomes: Structs) -> None:
        scores = outcomes["score"]
        missed = np.flatnonzero(scores < FULL_SCORE)
        with self._lock:
            self._played += len(outcomes)
            self._missed += len(missed)
            self._points += _sum_in_units(scores)
            self._squares += _sum_in_units(scores**2)
            self._moves += int(outcomes["moves"].sum())
            self._ticks += int(outcomes["ticks"].sum())
            self._unjudged[games_before] = len(games), games_before + 1 + missed
            while self._judged in self._unjudged and not self.failed:  # In order, whichever finished first.
                length, numbers = self._unjudged.pop(self._judged)
                self._judged += length
                if len(numbers) and self._first_miss is None:
                    self._first_miss = int(numbers[0])
                self._judge(numbers)

    def score(self) -> Score:
        """Of the games played so far."""
        played = max(self._played, 1)
        mean_score = self._points / (SCORE_UNITS * played)
        return Score(
            mazes=self._played,
            found=self._played - self._missed,
            mean_score=mean_score,
            score_variance=max(self._squares / (SCORE_UNITS * played) - mean_score**2, 0.0),
            mean_moves=self._moves / played,
            mean_ticks=self._ticks / played,
            mean_steps=0.0,
            seed=self._seed,
            maze=self.arena.description,
            first_miss=self._first_miss,
            seconds=time.perf_counter() - self._started,
        )


def exam_stream(seed: int) -> Stream:
    """The stream of `test` with this seed, which `record` and `watch` use to play the same games."""
    return Stream(seed).branch(Purpose.EXAM)


def unseen_stream(seed: int) -> Stream:
    """Games that the run of this seed never played. They are generation 0's, and a run starts at 1."""
    return Stream(seed, (0, Purpose.EXAM))


def warm_up(arena: Arena, wiring: Wiring) -> None:
    """Compile or load the kernel that this wiring needs, so that no clock and no worker has to wait."""
    arena.exam(wiring, Stream(0), 1).sit_alone(after_checks(2))


def _sum_in_units(values: NDArray[np.float64]) -> int:
    """`cumsum` adds strictly in order. `sum` does not, so its last digit could depend on the machine."""
    return round(float(values.cumsum()[-1]) * SCORE_UNITS) if len(values) else 0
