"""Scoring a brain over many mazes.

Mazes are played in blocks of 506, each from the stored voltages with its own noise, and totals are
whole numbers. So neither the thread count nor the order in which blocks finish can change a result.
"""

import math
import threading
import time
from collections.abc import Iterable, Iterator
from concurrent.futures import FIRST_EXCEPTION, wait
from dataclasses import dataclass, field
from itertools import chain, takewhile

import numpy as np

from fastbrain.base.jit import lean_jit
from fastbrain.base.notices import OnProgress
from fastbrain.base.streams import Purpose, Stream
from fastbrain.brain import Numbers
from fastbrain.model import FULL_SCORE
from fastbrain.simulation.arena import BLOCK, Arena, Mazes, MazeSeeds
from fastbrain.simulation.player import Player, StopCheck, after_checks, never
from fastbrain.simulation.structs import Structs
from fastbrain.simulation.wiring import Wiring
from fastbrain.simulation.workers import Workers

_SCORE_UNITS = 10**9  # Scores are summed as whole billionths, so that the order of adding does not matter.
_PROGRESS_SECONDS = 0.1
_HOPELESS_DEVIATIONS, _HOPELESS_MISSES = 5, 10  # How far misses may run ahead of a pass. See `_judge`.
_BLOCKS_AHEAD = 16  # How far each worker may play ahead of the rows that have been yielded.
_BLOCKS_PER_DRAW = 512  # Maze seeds are drawn for this many blocks at a time. A whole exam needs one draw.


@dataclass(frozen=True)
class Score:
    """How a brain did. `seconds` is the simulation alone, without loading or compiling."""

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
    mean_return: float | None = None  # Only for a task, whose episodes count as mazes.
    seconds: float = field(default=0.0, compare=False)

    @property
    def share_found(self) -> float:
        return self.found / self.mazes


@dataclass(frozen=True)
class ExamProgress:
    """The exam has played `done` of its `total` mazes."""

    done: int
    total: int


class ExamMazes:
    """The mazes and noise of a seed: the arena's whole exam, or `mazes` drawn with replacement."""

    def __init__(self, arena: Arena, stream: Stream, mazes: int | None) -> None:
        self._arena = arena
        self._stream = stream
        self.total = arena.exam_size if mazes is None else mazes
        self.blocks = range(math.ceil(self.total / BLOCK))
        self.noise_seeds = stream.branch(Purpose.NOISE).generator().bit_generator.random_raw(len(self.blocks))
        maze_seeds = arena.exam_maze_seeds(stream.branch(Purpose.MAZES)) if mazes is None else self._draw(0)
        self._latest_draw = 0, maze_seeds  # One attribute, so that no thread sees half of a change.

    def batches(self, block: int) -> Iterator[tuple[int, Mazes]]:
        """A block's mazes, each batch with the count of mazes before it."""
        mazes_before = block * BLOCK
        for mazes in self._arena.batches(self._maze_seeds_of(block)):
            yield mazes_before, mazes
            mazes_before += len(mazes)

    def _maze_seeds_of(self, block: int) -> MazeSeeds:
        draw, index = divmod(block, _BLOCKS_PER_DRAW)
        latest, maze_seeds = self._latest_draw
        if latest != draw:
            maze_seeds = self._draw(draw)
            self._latest_draw = draw, maze_seeds
        return maze_seeds[index * BLOCK : (index + 1) * BLOCK]

    def _draw(self, draw: int) -> MazeSeeds:
        most = _BLOCKS_PER_DRAW * BLOCK
        count = min(most, self.total - draw * most)
        return self._arena.draw_maze_seeds(self._stream.branch(Purpose.MAZES, draw), count)


class Exam:
    """One brain sitting the arena's whole exam, or `mazes` drawn with replacement.

    It fails on more than `misses_allowed`, or sooner if misses come far too fast for it to pass. Of a failed
    exam, only `failed_at` and the first miss are the same on every thread count.
    """

    def __init__(
        self,
        wiring: Wiring,
        arena: Arena,
        stream: Stream,
        mazes: int | None = None,
        misses_allowed: float = math.inf,
    ) -> None:
        self._wiring = wiring
        self._arena = arena
        self._stream = stream
        self._misses_allowed = misses_allowed
        self._started = time.perf_counter()
        self._mazes = ExamMazes(arena, stream, mazes)
        self._unclaimed = iter(self._mazes.blocks)
        self._lock = threading.Lock()
        self.failed_at: int | None = None  # The maze, counted from 1, that was one miss too many.
        self._first_miss: int | None = None
        # Batches that finished early, by the count of mazes before each: its length, and the mazes it missed.
        self._unjudged: dict[int, tuple[int, Numbers]] = {}
        self._judged = self._judged_misses = 0
        self._starts: set[tuple[int, int]] = set()
        self._played = self._missed = self._points = self._squares = 0
        self._moves = self._ticks = self._steps = 0

    def sit(self, workers: Workers, should_stop: StopCheck = never) -> Iterator[ExamProgress]:
        """Play on the workers' threads, and yield the progress ten times a second."""
        tasks = [
            workers.pool.submit(self._work, lambda: workers.stopped() or should_stop())
            for _ in range(min(workers.count, len(self._mazes.blocks)))
        ]
        while True:
            done, busy = wait(tasks, _PROGRESS_SECONDS, FIRST_EXCEPTION)
            for task in done:
                task.result()
            if not busy:
                return
            yield ExamProgress(self._played, self._mazes.total)

    def sit_for_rows(self, workers: Workers, tell: OnProgress) -> Iterator[Structs]:
        """Play every maze and yield a row for each, in order. `tell` hears of the progress."""

        def rows_of(block: int) -> list[Structs]:
            stop = workers.stopped
            batches = self._play(self._arena.player(self._wiring, 0), block, stop)
            return [self._arena.table_of(*each) for each in takewhile(lambda _: not stop(), batches)]

        blocks = self._mazes.blocks
        ahead = _BLOCKS_AHEAD * workers.count
        for first in blocks[::ahead]:
            for rows in workers.pool.map(rows_of, blocks[first : first + ahead]):
                tell(self._played, self._mazes.total)
                yield from rows

    def sit_alone(self, should_stop: StopCheck) -> Score:
        """Play on this thread only."""
        self._work(should_stop)
        return self.score()

    def fails_within(self, blocks: Iterable[int], should_stop: StopCheck) -> bool:
        """Play only these blocks. If they hold too many misses, the whole exam must too."""
        player = self._arena.player(self._wiring, 0)
        batches = chain.from_iterable(self._play(player, block, should_stop) for block in blocks)
        return any(self._missed > self._misses_allowed for _ in batches)

    @property
    def finished(self) -> bool:
        return self._played == self._mazes.total

    @property
    def failed(self) -> bool:
        return self.failed_at is not None

    def _work(self, should_stop: StopCheck) -> None:
        player = self._arena.player(self._wiring, 0)
        while not should_stop() and (block := self._claim()) is not None:
            for _ in self._play(player, block, should_stop):
                if should_stop() or self.failed:
                    return

    def _play(self, player: Player, block: int, stop: StopCheck) -> Iterator[tuple[int, Mazes, Structs]]:
        player.restart(self._mazes.noise_seeds[block])
        for mazes_before, mazes in self._mazes.batches(block):
            outcomes = player.play(mazes, stop)
            self._count(mazes_before, mazes, outcomes)
            yield mazes_before, mazes, outcomes

    def _claim(self) -> int | None:
        with self._lock:
            return None if self.failed else next(self._unclaimed, None)

    def _count(self, mazes_before: int, mazes: Mazes, outcomes: Structs) -> None:
        starts = self._arena.distinct_starts(mazes)
        missed = np.empty(len(outcomes), np.int64)
        misses, points, squares, moves, ticks, steps = _totals(mazes.records, outcomes, missed)
        with self._lock:
            self._played += len(outcomes)
            self._missed += misses
            self._points += round(points * _SCORE_UNITS)
            self._squares += round(squares * _SCORE_UNITS)
            self._moves += moves
            self._ticks += ticks
            self._steps += steps
            self._starts |= starts
            self._unjudged[mazes_before] = len(mazes), mazes_before + 1 + missed[:misses]
            while self._judged in self._unjudged:  # Judge batches in order, whichever thread finished first.
                length, numbers = self._unjudged.pop(self._judged)
                self._judged += length
                if len(numbers) and not self.failed:
                    self._judge(numbers)

    def _judge(self, missed: Numbers) -> None:
        """Fail at the first of these missed mazes that is one too many, or that makes a pass hopeless."""
        self._first_miss = self._first_miss or int(missed[0])
        counts = self._judged_misses + np.arange(1, len(missed) + 1)
        self._judged_misses += len(missed)
        expected = self._misses_allowed * missed / self._mazes.total  # Of a brain that would only just pass.
        hopeless = expected + _HOPELESS_DEVIATIONS * np.sqrt(expected) + _HOPELESS_MISSES
        too_many = counts > np.minimum(hopeless, self._misses_allowed)
        if too_many.any():
            self.failed_at = int(missed[too_many.argmax()])

    def score(self) -> Score:
        """Of the mazes played so far."""
        played = max(self._played, 1)
        mean_score = self._points / (_SCORE_UNITS * played)
        return Score(
            mazes=self._played,
            found=self._played - self._missed,
            mean_score=mean_score,
            score_variance=max(self._squares / (_SCORE_UNITS * played) - mean_score**2, 0.0),
            mean_moves=self._moves / played,
            mean_ticks=self._ticks / played,
            mean_steps=self._steps / played,
            seed=self._stream.seed,
            maze=self._arena.description,
            first_miss=self._first_miss,
            distinct_starts=len(self._starts) or None,
            mean_return=self._arena.return_of(mean_score),
            seconds=time.perf_counter() - self._started,
        )


class MeanExam(Exam):
    """A task's exam, which needs a mean score of `pass_mark`, not only at the end but after every batch.

    That fails a poor brain soon, and lets fewer through by luck. It is one block, so one thread plays it.
    """

    def __init__(self, wiring: Wiring, arena: Arena, stream: Stream, pass_mark: float) -> None:
        super().__init__(wiring, arena, stream)
        self._pass_mark = pass_mark - 1 / _SCORE_UNITS  # The sums are rounded.

    def _count(self, mazes_before: int, mazes: Mazes, outcomes: Structs) -> None:
        super()._count(mazes_before, mazes, outcomes)
        if self.score().mean_score < self._pass_mark:
            self.failed_at = self._played


def exam_stream(seed: int) -> Stream:
    """The stream of `test` with this seed, which `record` and `watch` use to play the same mazes."""
    return Stream(seed).branch(Purpose.EXAM)


def unseen_stream(seed: int) -> Stream:
    """Mazes that the run of this seed never played: those of generation 0, since a run's count from 1."""
    return Stream(seed, (0, Purpose.EXAM))


def warm_up(arena: Arena, wiring: Wiring) -> None:
    """Compile or load the kernel that this wiring needs, so that no clock and no worker has to wait."""
    Exam(wiring, arena, Stream(0), 1).sit_alone(after_checks(2))


@lean_jit
def _totals(mazes: Structs, outcomes: Structs, missed: Numbers) -> tuple[int, float, float, int, int, int]:
    """Sum a batch, and list its misses in `missed`. With numpy this took a tenth of an exam's time."""
    misses = moves = ticks = steps = 0
    points = squares = 0.0
    for index, outcome in enumerate(outcomes):
        missed[misses] = index  # The next maze overwrites it, unless this one was a miss.
        misses += outcome["score"] < FULL_SCORE
        points += outcome["score"]
        squares += outcome["score"] ** 2
        moves += outcome["moves"]
        ticks += outcome["ticks"]
        steps += mazes[index]["steps"]
    return misses, points, squares, moves, ticks, steps
