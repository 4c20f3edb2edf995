"""Mazes as the kernel recorded them, ready to be played back."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from fastbrain.base.streams import Purpose, Stream
from fastbrain.brain import Brain
from fastbrain.model import MOTORS
from fastbrain.simulation.arena import BLOCK, Arena, Mazes, Position
from fastbrain.simulation.exam_mazes import ExamMazes
from fastbrain.simulation.player import Player, StopCheck, never
from fastbrain.simulation.wiring import Wiring

# A long maze has many millions of firings. After each so many, those that no frame would show are dropped.
_THINNING_INTERVAL = 200_000
_SPANS = 4096  # Far more than a take has frames.

_FIRING = np.dtype([("tick", "i8"), ("neuron", "i8"), ("cell", "i8"), ("moves", "i8")])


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
    """One maze, with the firings of the watched neurons, in order."""

    number: int
    maze: Mazes
    firings: NDArray[np.void]  # Each with the cell and the count of moves just after it.
    ticks: int
    score: float | None  # None if the recording was cut short.

    @property
    def walls(self) -> NDArray[np.bool_]:
        return self.maze.walls_of(0)

    @property
    def start(self) -> Position:
        return self.maze.start_of(0)

    @cached_property
    def cheeses(self) -> list[Position]:
        return self.maze.cheeses_of(0)

    def frames(self, ticks_per_frame: int) -> Iterator[Frame]:
        """From the start, before any tick, to the end."""
        return self.frames_at([*range(0, self.ticks, ticks_per_frame), self.ticks])

    def frames_at(self, ticks: Sequence[int]) -> Iterator[Frame]:
        """Past its end, the mouse stands still."""
        mouse, moves, shown = self.start, 0, 0
        for tick, until in zip(ticks, self.firings["tick"].searchsorted(ticks, "right"), strict=True):
            firings, shown = self.firings[shown:until], until
            steps = [self.maze.position(cell) for cell in firings["cell"][firings["neuron"] < len(MOTORS)]]
            if len(firings):
                mouse, moves = self.maze.position(firings["cell"][-1]), int(firings["moves"][-1])
            yield Frame(min(tick, self.ticks), moves, mouse, steps, frozenset(firings["neuron"].tolist()))


class Camera:
    """Films one mouse through maze after maze. `watched` must include the motors."""

    def __init__(self, brain: Brain, arena: Arena, seed: int, watched: Collection[int]) -> None:
        self._arena, self._stream = arena, Stream(seed)
        self._wiring = Wiring.of(brain, every_firing=True)
        self._is_watched = np.zeros(len(self._wiring.neurons), np.bool_)
        self._is_watched[self._wiring.slots_of(np.array(list(watched)))] = True
        # Compiling happens here, so that it is not counted against a caller's time limit.
        list(Player(Wiring.of(Brain.blank(9)), 0).film(arena.mazes(np.zeros(1, np.int64))))

    def takes(self, count: int, should_stop: StopCheck = never) -> Iterator[Episode]:
        mouse = Player(self._wiring, self._stream.branch(Purpose.NOISE).word())
        for number in range(1, count + 1):
            maze = self._arena.mazes(self._arena.draw_tickets(self._stream.branch(Purpose.MAZES, number), 1))
            yield self._take(number, mouse, maze, should_stop)
            if should_stop():
                return

    def retake(self, number: int, mazes: int | None, should_stop: StopCheck = never) -> Episode:
        """A maze, counted from 1, just as it went in a test of `mazes` with this seed."""
        paper, block = ExamMazes(self._arena, self._stream.branch(Purpose.EXAM), mazes), (number - 1) // BLOCK
        mouse = Player(self._wiring, paper.noise_seeds[block])
        for position, batch in paper.batches(block):
            place = number - 1 - position
            mouse.play(replace(batch, records=batch.records[:place]))  # For the voltages that it leaves.
            if place < len(batch):
                break
        return self._take(
            number, mouse, replace(batch, records=batch.records[place : place + 1]), should_stop
        )

    def _take(self, number: int, mouse: Player, maze: Mazes, should_stop: StopCheck) -> Episode:
        reels: list[NDArray[np.void]] = []
        outcomes: list[np.void] = []
        moves = held = 0
        for reel, outcome in mouse.film(maze):
            reels.append(self._watched_firings(reel, moves))
            moves, held = reels[-1]["moves"].max(initial=moves), held + len(reels[-1])
            if held > _THINNING_INTERVAL:
                reels, held = [_thinned(np.concatenate(reels))], 0
            outcomes.extend(outcome)
            if should_stop():
                break
        firings = np.concatenate(reels)
        ticks = outcomes[0]["ticks"] if outcomes else firings["tick"].max(initial=0)
        return Episode(number, maze, firings, int(ticks), float(outcomes[0]["score"]) if outcomes else None)

    def _watched_firings(self, reel: NDArray[np.void], earlier_moves: int) -> NDArray[np.void]:
        reel = reel.compress(self._is_watched[reel["slot"]])
        firings = np.empty(len(reel), _FIRING)
        firings["tick"], firings["cell"] = reel["tick"], reel["cell"]
        firings["neuron"] = self._wiring.numbers_of(reel["slot"])
        firings["moves"] = earlier_moves + np.cumsum(firings["neuron"] < len(MOTORS))
        return firings


def _thinned(firings: NDArray[np.void]) -> NDArray[np.void]:
    """Only the first step onto each cell, and each neuron's last firing in each short span of time."""
    steps = np.flatnonzero(firings["neuron"] < len(MOTORS))
    first_steps = steps[np.unique(firings["cell"][steps], return_index=True)[1]]
    latest_first = firings[::-1]
    spans = latest_first["tick"] // (1 + firings["tick"][-1] // _SPANS)
    from_the_end = np.unique(latest_first["neuron"] * _SPANS + spans, return_index=True)[1]
    return firings[np.union1d(first_steps, len(firings) - 1 - from_the_end)]
