"""How much each connection matters, measured quickly enough for every diagram.

The limits are in the kernel's work, not seconds, so a brain gets the same figures on every machine.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from fastbrain.analysis.knockout import worth
from fastbrain.analysis.selection import Connection, Importance, Selection
from fastbrain.base.streams import Purpose, Stream
from fastbrain.brain import Brain
from fastbrain.model import FULL_SCORE
from fastbrain.simulation.arena import Arena, Mazes
from fastbrain.simulation.player import Player
from fastbrain.simulation.wiring import Wiring

_STREAM = Stream(0)
_NOISE = _STREAM.branch(Purpose.NOISE).word()
_MOST_MAZES = 512
_MAZES_AT_A_TIME = 64
_MOST_WIRED_FOR_CUTS = 2000
_USUAL_WORK_PER_CUT = 100_000
_MOST_WORK_PER_CUT = 2_000_000
_STANDARD_ERRORS = 2.0
_MOST_WORK_FOR_SPIKES = 2_000_000


def with_importance(selection: Selection, brain: Brain, arena: Arena) -> Selection:
    """Measure by cutting each connection in turn if that is quick, and otherwise by counting spikes.

    The sensors and motors also get the names that they have in this arena.
    """
    selection = replace(selection, names=arena.names)
    if not (arena.is_playable and selection.connections):
        return selection
    wiring = Wiring.of(brain)
    by_cuts = None
    if selection.is_small and brain.connections <= _MOST_WIRED_FOR_CUTS and not arena.is_task:
        by_cuts = _by_cuts(brain, wiring, arena, list(selection.connections))
    return replace(selection, importance=by_cuts or _by_spikes(wiring, arena, selection.connections))


def _by_cuts(brain: Brain, wiring: Wiring, arena: Arena, connections: list[Connection]) -> Importance | None:
    """Every brain plays the same mazes with the same noise. A repeated connection is cut whole."""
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
    played = scores.shape[1]
    worths = worth(scores == FULL_SCORE, scores)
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
    mouse = arena.player(wiring, _NOISE)
    firings = np.zeros(len(wiring.neurons), np.int64)
    begun = 0
    for maze in _batches(arena, 1):
        begun += 1
        for trace in mouse.trace(maze):
            firings += np.bincount(trace.firings["slot"], minlength=len(firings))
            if mouse.work > _MOST_WORK_FOR_SPIKES:
                break
        if mouse.work > _MOST_WORK_FOR_SPIKES:
            break
    fired = firings[wiring.slots_of(np.array([source for source, _ in connections], np.int64))].tolist()
    spikes = {each: count * connections[each] for each, count in zip(connections, fired, strict=True)}
    return Importance("spikes", spikes, begun, arena.noun)


def _batches(arena: Arena, size: int) -> Iterator[Mazes]:
    maze_seeds = arena.draw_maze_seeds(_STREAM.branch(Purpose.MAZES), _MOST_MAZES)
    for start in range(0, len(maze_seeds), size):
        yield from arena.batches(maze_seeds[start : start + size])
