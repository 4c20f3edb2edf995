"""How much each connection matters, measured quickly enough for every diagram.

The limits are in the kernel's work, not seconds, so a brain gets the same figures on every machine.
"""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastbrain.analysis.knockout import worth
from fastbrain.base.streams import Purpose, Stream
from fastbrain.brain import Brain
from fastbrain.model import FULL_SCORE
from fastbrain.simulation.arena import Arena, Mazes
from fastbrain.simulation.player import Player
from fastbrain.simulation.wiring import Wiring

Connection = tuple[int, int]

_STREAM = Stream(0)
_NOISE = _STREAM.branch(Purpose.NOISE).word()
_MOST_MAZES, _MAZES_AT_A_TIME = 512, 64
_MOST_WIRED_FOR_CUTS = 2000
_USUAL_WORK_PER_CUT, _MOST_WORK_PER_CUT = 100_000, 2_000_000
_STANDARD_ERRORS = 2.0
_FILMING_WORK = 200_000


class Importance(NamedTuple):
    """For each connection, what cutting it costs or else the spikes that it carried."""

    measure: Literal["cuts", "spikes"]
    values: Mapping[Connection, float]
    mazes: int  # Played for each cut, or begun while counting.

    @property
    def weights(self) -> dict[Connection, float]:
        """From 0 to 1."""
        highest = max(self.values.values(), default=0) or 1
        return {connection: value / highest for connection, value in self.values.items()}


def importance_of(brain: Brain, arena: Arena, connections: Counter[Connection], *, cut: bool) -> Importance:
    """By cutting each in turn, if asked to and that is quick, and otherwise by counting spikes."""
    wiring = Wiring.of(brain)
    is_worth_trying = cut and brain.connections <= _MOST_WIRED_FOR_CUTS
    by_cuts = _by_cuts(brain, wiring, arena, list(connections)) if is_worth_trying else None
    return by_cuts or _by_spikes(wiring, arena, connections)


def _by_cuts(brain: Brain, wiring: Wiring, arena: Arena, connections: list[Connection]) -> Importance | None:
    """Every brain plays the same mazes with the same noise. A repeated connection is cut whole."""
    if not connections:
        return Importance("cuts", {}, 0)
    cuts = [(brain.sources != source) | (brain.targets != target) for source, target in connections]
    mice = [Player(each, _NOISE) for each in (wiring, *map(wiring.with_connections, cuts))]
    rounds: list[NDArray[np.float64]] = []
    for mazes in _batches(arena, _MAZES_AT_A_TIME):
        if (scores := _scores(mice, mazes)) is None:
            break
        rounds.append(scores)
        if sum(mouse.work for mouse in mice) > _USUAL_WORK_PER_CUT * len(mice):
            break
    if not rounds:
        return None
    scores = np.hstack(rounds)
    worths, played = worth(scores == FULL_SCORE, scores), scores.shape[1]
    losses = worths[0] - worths[1:]
    costs = losses.mean(axis=1)
    costs[costs <= _STANDARD_ERRORS * losses.std(axis=1) / played**0.5] = 0
    return Importance("cuts", dict(zip(connections, costs.tolist(), strict=True)), played)


def _scores(mice: list[Player], mazes: Mazes) -> NDArray[np.float64] | None:
    """A row for each mouse, unless one of them is too slow."""
    scores = np.empty((len(mice), len(mazes)))
    for row, mouse in enumerate(mice):
        outcomes = mouse.play(mazes, lambda: mice[row].work > _MOST_WORK_PER_CUT)  # noqa: B023
        if len(outcomes) < len(mazes):
            return None
        scores[row] = outcomes["score"]
    return scores


def _by_spikes(wiring: Wiring, arena: Arena, connections: Counter[Connection]) -> Importance:
    mouse = Player(wiring, _NOISE)
    firings, begun = np.zeros(len(wiring.neurons), np.int64), 0
    for maze in _batches(arena, 1):
        begun += 1
        for trace in mouse.trace(maze):
            firings += np.bincount(trace.firings["slot"], minlength=len(firings))
            if mouse.work > _FILMING_WORK:
                break
        if mouse.work > _FILMING_WORK:
            break
    fired = firings[wiring.slots_of(np.array([source for source, _ in connections], np.int64))].tolist()
    spikes = {each: count * connections[each] for each, count in zip(connections, fired, strict=True)}
    return Importance("spikes", spikes, begun)


def _batches(arena: Arena, size: int) -> Iterator[Mazes]:
    maze_seeds = arena.draw_maze_seeds(_STREAM.branch(Purpose.MAZES), _MOST_MAZES)
    for start in range(0, len(maze_seeds), size):
        yield from arena.batches(maze_seeds[start : start + size])
