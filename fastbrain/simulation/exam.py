"""Scoring a brain over many mazes.

Mazes are played in blocks of 506, each from the stored voltages with its own noise, and totals are
whole numbers. So neither the thread count nor the order in which blocks finish can change a result.
"""

import math
import threading
import time
from collections.abc import Iterator
from concurrent.futures import FIRST_EXCEPTION, wait
from dataclasses import dataclass, field
from itertools import chain, takewhile

import numpy as np

from fastbrain.base.jit import lean_jit
from fastbrain.base.streams import Purpose, Stream
from fastbrain.brain import Brain, Numbers
from fastbrain.model import FULL_SCORE
from fastbrain.simulation.arena import BLOCK, Arena, Mazes, MazeSeeds
from fastbrain.simulation.player import Player, StopCheck, never
from fastbrain.simulation.structs import Structs
from fastbrain.simulation.wiring import Wiring
from fastbrain.simulation.workers import Workers

_SCORE_UNITS = 10**9
_PROGRESS_SECONDS = 0.1
_HOPELESS_DEVIATIONS, _HOPELESS_MISSES = 5, 10
_BLOCKS_AHEAD = 16  # For each worker.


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
    seed: int  # Which repeats it.
    maze: str  # Where it was, in words.
    first_miss: int | None = None  # Counted from 1, in the order played.
    distinct_starts: int | None = None  # Only for a maze file, which may have as few as one.
    seconds: float = field(default=0.0, compare=False)

    @property
    def share_found(self) -> float:
        return self.found / self.mazes


@dataclass(frozen=True)
class ExamProgress:
    """The exam has played `done` of its `total` mazes."""

    done: int
    total: int


def warm_up(arena: Arena) -> None:
    """Compile or load the kernels now, so that no clock and no worker has to wait for them."""
    Exam(Wiring.of(Brain.blank(9)), arena, Stream(0), 1).sit_alone(never)


@lean_jit
def _totals(mazes: Structs, outcomes: Structs, missed: Numbers) -> tuple[int, float, float, int, int, int]:
    """Jitted because the kernel leaves numpy's code out of the cache, where it costs a tenth of an exam."""
    misses = moves = ticks = steps = 0
    points = squares = 0.0
    for index in range(len(outcomes)):
        outcome, missed[misses] = outcomes[index], index
        misses += outcome["score"] != FULL_SCORE
        points, squares = points + outcome["score"], squares + outcome["score"] ** 2
        moves, ticks, steps = (
            moves + outcome["moves"],
            ticks + outcome["ticks"],
            steps + mazes[index]["steps"],
        )
    return misses, points, squares, moves, ticks, steps


class Exam:
    """One sitting: the arena's whole exam, or `mazes` drawn with replacement.

    It fails on more than `misses_allowed`, or sooner once they come far too fast for it to pass.
    Only `failed_at` and the first miss are then the same on every thread count.
    """

    def __init__(
        self,
        wiring: Wiring,
        arena: Arena,
        stream: Stream,
        mazes: int | None = None,
        misses_allowed: float = math.inf,
    ) -> None:
        self._wiring, self._arena, self._stream = wiring, arena, stream
        self._misses_allowed = misses_allowed
        self._started = time.perf_counter()
        self._paper = ExamMazes(arena, stream, mazes)
        self._total, self._unclaimed = self._paper.total, iter(self._paper.blocks)
        self._lock = threading.Lock()
        self.failed_at: int | None = None  # The maze, counted from 1, that was one miss too many.
        self._first_miss: int | None = None
        self._unjudged: dict[int, tuple[int, Numbers]] = {}  # By a batch's start: its length and its misses.
        self._judged = self._judged_misses = 0
        self._starts: set[tuple[int, int]] = set()
        self._played = self._missed = self._points = self._squares = 0
        self._moves = self._ticks = self._steps = 0

    def sit(self, workers: Workers, should_stop: StopCheck = never) -> Iterator[ExamProgress]:
        tasks = [
            workers.pool.submit(self._work, lambda: workers.stopped() or should_stop())
            for _ in range(min(workers.count, len(self._paper.blocks)))
        ]
        while True:
            done, busy = wait(tasks, _PROGRESS_SECONDS, FIRST_EXCEPTION)
            for task in done:
                task.result()
            if not busy:
                return
            yield self.progress

    def sit_for_rows(self, workers: Workers) -> Iterator[Structs]:
        """Play every maze and yield a row for each, in order. The workers never get far ahead."""

        def rows_of(block: int) -> list[Structs]:
            batches = self._play(Player(self._wiring, 0), block, workers.stopped)
            return [maze_rows(*batch) for batch in takewhile(lambda _: not workers.stopped(), batches)]

        blocks, ahead = self._paper.blocks, _BLOCKS_AHEAD * workers.count
        for first in blocks[::ahead]:
            yield from chain.from_iterable(workers.pool.map(rows_of, blocks[first : first + ahead]))

    def sit_alone(self, should_stop: StopCheck) -> Score:
        """Play on this thread only."""
        self._work(should_stop)
        return self.score()

    @property
    def progress(self) -> ExamProgress:
        return ExamProgress(self._played, self._total)

    @property
    def finished(self) -> bool:
        return self._played == self._total

    @property
    def failed(self) -> bool:
        return self.failed_at is not None

    def _work(self, should_stop: StopCheck) -> None:
        mouse = Player(self._wiring, 0)
        while not should_stop() and (block := self._claim()) is not None:
            for _ in self._play(mouse, block, should_stop):
                if should_stop() or self.failed:
                    return

    def _play(self, mouse: Player, block: int, stop: StopCheck) -> Iterator[tuple[int, Mazes, Structs]]:
        mouse.restart(self._paper.noise_seeds[block])
        for position, mazes in self._paper.batches(block):
            outcomes = mouse.play(mazes, stop)
            self._count(position, mazes, outcomes)
            yield position, mazes, outcomes

    def _claim(self) -> int | None:
        with self._lock:
            return None if self.failed else next(self._unclaimed, None)

    def _count(self, position: int, mazes: Mazes, outcomes: Structs) -> None:
        missed, starts = np.empty(len(outcomes), np.int64), self._arena.distinct_starts(mazes)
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
            self._unjudged[position] = len(mazes), position + 1 + missed[:misses]
            while self._judged in self._unjudged:  # In order, whichever thread was first.
                length, numbers = self._unjudged.pop(self._judged)
                self._judged += length
                if len(numbers) and not self.failed:
                    self._judge(numbers)

    def _judge(self, missed: Numbers) -> None:
        self._first_miss = self._first_miss or int(missed[0])
        counts = self._judged_misses + np.arange(1, len(missed) + 1)
        self._judged_misses += len(missed)
        expected = self._misses_allowed * missed / self._total  # By a brain that would only just pass.
        hopeless = expected + _HOPELESS_DEVIATIONS * np.sqrt(expected) + _HOPELESS_MISSES
        if (too_many := counts > np.minimum(hopeless, self._misses_allowed)).any():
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
            seconds=time.perf_counter() - self._started,
        )


_BLOCKS_PER_SHEET = 512  # Mazes are drawn a sheet at a time, and a whole exam fits on one.

_PLACES = [f"{place}_{axis}" for place in ("start", "cheese", "end") for axis in ("row", "column")]
MAZE_ROW = np.dtype(
    [
        *((name, "i8") for name in ("maze", *_PLACES, "steps", "ticks", "moves")),
        ("score", "f8"),
        ("found", "?"),
    ]
)


class ExamMazes:
    """The arena's whole exam, or `mazes` drawn with replacement, in blocks that each have their own noise."""

    def __init__(self, arena: Arena, stream: Stream, mazes: int | None) -> None:
        self._arena, self._stream = arena, stream
        self.total = arena.exam_size if mazes is None else mazes
        first = arena.exam_maze_seeds(stream.branch(Purpose.MAZES)) if mazes is None else self._draw_sheet(0)
        self._sheet = 0, first
        self.blocks = range(-(-self.total // BLOCK))
        self.noise_seeds = stream.branch(Purpose.NOISE).generator().bit_generator.random_raw(len(self.blocks))

    def batches(self, block: int) -> Iterator[tuple[int, Mazes]]:
        """A block's mazes, each batch with the count of mazes before it."""
        position = block * BLOCK
        for mazes in self._arena.batches(self._tickets_of(block)):
            yield position, mazes
            position += len(mazes)

    def _tickets_of(self, block: int) -> MazeSeeds:
        sheet, place = divmod(block, _BLOCKS_PER_SHEET)
        held, maze_seeds = self._sheet
        if held != sheet:
            self._sheet = _, maze_seeds = sheet, self._draw_sheet(sheet)
        return maze_seeds[place * BLOCK : (place + 1) * BLOCK]

    def _draw_sheet(self, sheet: int) -> MazeSeeds:
        count = min(_BLOCKS_PER_SHEET * BLOCK, self.total - sheet * _BLOCKS_PER_SHEET * BLOCK)
        return self._arena.draw_maze_seeds(self._stream.branch(Purpose.MAZES, sheet), count)


def maze_rows(position: int, mazes: Mazes, outcomes: Structs) -> Structs:
    """Numbered from `position` + 1. Of several cheeses a row has the one reached, or else the first."""
    rows, records = np.empty(len(outcomes), MAZE_ROW), mazes.records[: len(outcomes)]
    rows["maze"], rows["steps"] = position + 1 + np.arange(len(rows)), records["steps"]
    rows["ticks"], rows["moves"], rows["score"] = outcomes["ticks"], outcomes["moves"], outcomes["score"]
    rows["found"] = outcomes["score"] == FULL_SCORE
    cheese = np.where(rows["found"], outcomes["end"], records["cheese"])
    for place, cells in ("start", records["start"]), ("cheese", cheese), ("end", outcomes["end"]):
        rows[f"{place}_row"], rows[f"{place}_column"] = mazes.positions(cells)
    return rows
