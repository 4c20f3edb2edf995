"""Mazes as the kernel recorded them, ready to be played back."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from fastbrain.base.streams import Purpose, Stream
from fastbrain.brain import Brain, Numbers
from fastbrain.model import MOTORS
from fastbrain.simulation.arena import Arena, Mazes, Position
from fastbrain.simulation.mouse import Mouse, StopCheck, never
from fastbrain.simulation.wiring import Wiring


@dataclass(frozen=True)
class Frame:
    """The state after `tick`, and what happened since the frame before."""

    tick: int
    moves: int
    mouse: Position
    steps: list[Position]
    fired: frozenset[int]


@dataclass(frozen=True)
class Take:
    """One maze. The three arrays list the firings of the watched neurons, in order."""

    number: int
    maze: Mazes
    firing_ticks: Numbers
    firing_neurons: Numbers
    firing_cells: Numbers  # Where the mouse was just after.
    ticks: int
    score: float | None  # None if the recording was cut short.

    @property
    def walls(self) -> NDArray[np.bool_]:
        return self.maze.walls_of(0)

    @property
    def start(self) -> Position:
        return self.maze.position(self.maze.records["start"][0])

    @property
    def cheese(self) -> Position:
        return self.maze.position(self.maze.records["cheese"][0])

    def frames(self, ticks_per_frame: int) -> Iterator[Frame]:
        """From the start, before any tick, to the end."""
        mouse, moves, shown = self.start, 0, 0
        for tick in [*range(0, self.ticks, ticks_per_frame), self.ticks]:
            until = int(self.firing_ticks.searchsorted(tick, "right"))
            neurons, cells = self.firing_neurons[shown:until], self.firing_cells[shown:until]
            steps = [self.maze.position(cell) for cell in cells[neurons < len(MOTORS)]]
            mouse, moves, shown = steps[-1] if steps else mouse, moves + len(steps), until
            yield Frame(tick, moves, mouse, steps, frozenset(neurons.tolist()))


class Camera:
    """Films one mouse through maze after maze. `watched` must include the motors."""

    def __init__(self, brain: Brain, arena: Arena, seed: int, watched: Collection[int]) -> None:
        self._arena, self._stream = arena, Stream(seed)
        self._wiring = Wiring.of(brain, every_firing=True)
        self._is_watched = np.zeros(len(self._wiring.neurons), np.bool_)
        self._is_watched[self._wiring.slots_of(np.array(list(watched)))] = True
        # Compiling happens here, so that it is not counted against a caller's time limit.
        list(Mouse(Wiring.of(Brain.blank(9)), 0).film(arena.mazes(np.zeros(1, np.int64))))

    def takes(self, count: int, should_stop: StopCheck = never) -> Iterator[Take]:
        mouse = Mouse(self._wiring, self._stream.branch(Purpose.NOISE).word())
        for number in range(1, count + 1):
            maze = self._arena.mazes(self._arena.draw_tickets(self._stream.branch(Purpose.MAZES, number), 1))
            yield self._take(number, mouse, maze, should_stop)
            if should_stop():
                return

    def _take(self, number: int, mouse: Mouse, maze: Mazes, should_stop: StopCheck) -> Take:
        reels: list[NDArray[np.void]] = []
        outcomes: list[np.void] = []
        for reel, outcome in mouse.film(maze):
            reels.append(reel[self._is_watched[reel["slot"]]])
            outcomes.extend(outcome)
            if should_stop():
                break
        firings = np.concatenate(reels)
        ticks = outcomes[0]["ticks"] if outcomes else firings["tick"].max(initial=0)
        score = float(outcomes[0]["score"]) if outcomes else None
        neurons = self._wiring.numbers_of(firings["slot"])
        return Take(number, maze, firings["tick"].copy(), neurons, firings["cell"], int(ticks), score)
