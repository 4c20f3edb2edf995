"""Recording a brain in mazes: to play back as an animation, or as tables of spikes and voltages."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastbrain.base.errors import FastbrainError
from fastbrain.base.limits import MAX_RECORDING_BYTES
from fastbrain.base.streams import Purpose, Stream
from fastbrain.brain import Brain, Bytes
from fastbrain.model import MOTORS
from fastbrain.simulation.exam import BLOCK, ExamGames, exam_stream
from fastbrain.simulation.maze_arena import MazeArena
from fastbrain.simulation.maze_player import MazePlayer
from fastbrain.simulation.mazes import Mazes, Position
from fastbrain.simulation.player import StopCheck, never
from fastbrain.simulation.structs import Structs
from fastbrain.simulation.wiring import Wiring

SPIKE = np.dtype([("maze", "i4"), ("tick", "i4"), ("neuron", "i8"), ("row", "i4"), ("column", "i4")])
TICK = np.dtype([("maze", "i4"), ("tick", "i4"), ("row", "i4"), ("column", "i4")])
_FIRING = np.dtype([("tick", "i8"), ("neuron", "i8"), ("cell", "i8"), ("moves", "i8")])

# A long maze has millions of firings. After every so many, those that no frame would show are dropped.
THINNING_INTERVAL = 200_000
THINNING_SPANS = 4096  # Thinning cuts an episode into this many spans of time, far more than it has frames.


@dataclass(frozen=True)
class Frame:
    """The state after `tick`, and what happened since the frame before."""

    tick: int
    moves: int
    mouse: Position
    steps: list[Position]
    fired: frozenset[int]


@dataclass(frozen=True)
class Episode:
    """One mouse in one maze, with the firings of the recorded neurons, in order."""

    number: int
    maze: Mazes
    firings: Structs  # Each with the mouse's cell, and its count of moves, just after.
    ticks: int
    score: float | None  # None if the recording was cut short.

    @property
    def walls(self) -> NDArray[np.bool_]:
        return self.maze.walls_of(0)

    @property
    def start(self) -> Position:
        return self.maze.positions(int(self.maze.records[0]["start"]))

    @cached_property
    def cheeses(self) -> list[Position]:
        return self.maze.cheeses_of(0)

    def frames_at(self, ticks: Sequence[int]) -> Iterator[Frame]:
        """A frame for each of these rising ticks. Past the episode's end, the mouse stands still."""
        mouse = self.start
        moves = start = 0
        for tick, end in zip(ticks, self.firings["tick"].searchsorted(ticks, "right"), strict=True):
            firings = self.firings[start:end]
            start = end
            steps = [self.maze.positions(cell) for cell in firings["cell"][_is_move(firings)].tolist()]
            if len(firings):
                mouse = self.maze.positions(int(firings["cell"][-1]))
                moves = int(firings["moves"][-1])
            yield Frame(min(tick, self.ticks), moves, mouse, steps, frozenset(firings["neuron"].tolist()))


class Chunk(NamedTuple):
    """Some consecutive ticks of a test, as tables. Without voltages, the last two are empty."""

    spikes: Structs
    mazes: Structs  # Those that ended in these ticks.
    ticks: Structs
    voltages: Bytes  # A row for each tick, and a column for each recorded neuron.

    @classmethod
    def joined(cls, chunks: Iterable["Chunk"]) -> "Chunk":
        buffers = [bytearray() for _ in cls._fields]  # These grow in place, unlike arrays.
        for chunk in chunks:
            for buffer, array in zip(buffers, chunk, strict=True):
                buffer += array.tobytes()
            if sum(map(len, buffers)) > MAX_RECORDING_BYTES:
                raise FastbrainError(
                    f"the recording would take over {MAX_RECORDING_BYTES // 10**6:,} MB of memory; "
                    "record fewer mazes or neurons, or write a .csv, which has no limit"
                )
        return cls._make(
            np.frombuffer(buffer, array.dtype).reshape(-1, *array.shape[1:])
            for buffer, array in zip(buffers, chunk, strict=True)
        )


class Recorder:
    """Records some simulated `neurons` of a brain. To make an `Episode`, they must include the motors."""

    def __init__(self, brain: Brain, arena: MazeArena, seed: int, neurons: Collection[int]) -> None:
        self.neurons = np.array(neurons if isinstance(neurons, np.ndarray) else list(neurons), np.int64)
        self._arena = arena
        self._stream = Stream(seed)
        self._wiring = Wiring.of(brain, every_firing=True)
        self._slots = self._wiring.slots_of(self.neurons)
        self._is_recorded = np.zeros(len(self._wiring.neurons), np.bool_)
        self._is_recorded[self._slots] = True
        # Compile now, so that it is not counted against a caller's time limit.
        next(MazePlayer(self._wiring, 0).trace(arena.games(np.zeros(1, np.int64))))

    def episodes(self, count: int, should_stop: StopCheck = never) -> Iterator[Episode]:
        """One mouse in `count` fresh mazes. A seed gives every brain the same mazes."""
        player = MazePlayer(self._wiring, self._stream.branch(Purpose.NOISE).word())
        for number in range(1, count + 1):
            maze_seeds = self._arena.draw_seeds(self._stream.branch(Purpose.MAZES, number), 1)
            yield self._episode(number, player, self._arena.games(maze_seeds), should_stop)
            if should_stop():
                return

    def mazes_of_test(self, count: int | None) -> ExamGames:
        """The mazes and noise of `test` with this seed: `count` mazes, or the whole exam."""
        return ExamGames(self._arena, exam_stream(self._stream.seed), count)

    def episode_of_test(self, number: int, mazes: int | None) -> Episode:
        """Maze `number`, counted from 1, just as it went in a test of `mazes` mazes with this seed."""
        exam_mazes = self.mazes_of_test(mazes)
        block = (number - 1) // BLOCK
        player = MazePlayer(self._wiring, exam_mazes.noise_seeds[block])
        for mazes_before, batch in exam_mazes.batches(block):
            index = number - 1 - mazes_before
            player.play(batch[:index])  # Voltages carry over from the block's earlier mazes.
            if index < len(batch):
                break
        return self._episode(number, player, batch[index : index + 1], never)

    def chunks(self, exam_mazes: ExamGames, with_voltages: bool) -> Iterator[Chunk]:
        """A whole test, a chunk at a time. Every call gives the same."""
        player = MazePlayer(self._wiring, 0)
        probed = self._slots if with_voltages else None
        for block in exam_mazes.blocks:
            player.restart(exam_mazes.noise_seeds[block])
            for mazes_before, mazes in exam_mazes.batches(block):
                ended = 0
                for trace in player.trace(mazes, probed):
                    firings = self._recorded(trace.firings)
                    spikes = _table(SPIKE, firings, mazes_before, mazes)
                    spikes["neuron"] = self._wiring.numbers_of(firings["slot"])
                    ticks = _table(TICK, trace.ticks, mazes_before, mazes)
                    rows = mazes.table_of(trace.outcomes, mazes_before)[ended:]
                    ended = len(trace.outcomes)
                    voltages = trace.voltages.copy().reshape(len(ticks), len(self.neurons))
                    yield Chunk(spikes, rows, ticks, voltages)

    def _episode(self, number: int, player: MazePlayer, maze: Mazes, should_stop: StopCheck) -> Episode:
        parts: list[Structs] = []
        moves = since_thinning = 0
        for trace in player.trace(maze):
            parts.append(self._episode_firings(trace.firings, moves))
            moves = parts[-1]["moves"].max(initial=moves)
            since_thinning += len(parts[-1])
            if since_thinning > THINNING_INTERVAL:
                parts = [_thinned(np.concatenate(parts))]
                since_thinning = 0
            if should_stop():
                break
        firings = np.concatenate(parts)
        if not len(trace.outcomes):
            return Episode(number, maze, firings, int(firings["tick"].max(initial=0)), None)
        outcome = trace.outcomes[0]
        return Episode(number, maze, firings, int(outcome["ticks"]), float(outcome["score"]))

    def _episode_firings(self, events: Structs, earlier_moves: int) -> Structs:
        events = self._recorded(events)
        firings = np.empty(len(events), _FIRING)
        firings["tick"] = events["tick"]
        firings["cell"] = events["cell"]
        firings["neuron"] = self._wiring.numbers_of(events["slot"])
        firings["moves"] = earlier_moves + np.cumsum(_is_move(firings))
        return firings

    def _recorded(self, events: Structs) -> Structs:
        return events.compress(self._is_recorded[events["slot"]])


def _table(columns: np.dtype[np.void], events: Structs, mazes_before: int, mazes: Mazes) -> Structs:
    """A row for each of the kernel's events, with its maze, tick, row and column filled in."""
    rows = np.empty(len(events), columns)
    rows["maze"] = mazes_before + 1 + events["maze"]
    rows["tick"] = events["tick"]
    rows["row"], rows["column"] = mazes.positions(events["cell"])
    return rows


def _is_move(firings: Structs) -> NDArray[np.bool_]:
    is_move: NDArray[np.bool_] = firings["neuron"] < len(MOTORS)
    return is_move


def _thinned(firings: Structs) -> Structs:
    """Only the first step onto each cell, and each neuron's last firing in each short span of time."""
    steps = np.flatnonzero(_is_move(firings))
    first_steps = steps[np.unique(firings["cell"][steps], return_index=True)[1]]
    latest_first = firings[::-1]
    spans = latest_first["tick"] // (1 + firings["tick"][-1] // THINNING_SPANS)
    from_the_end = np.unique(latest_first["neuron"] * THINNING_SPANS + spans, return_index=True)[1]
    return firings[np.union1d(first_steps, len(firings) - 1 - from_the_end)]
