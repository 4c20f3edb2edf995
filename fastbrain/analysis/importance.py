"""What a picture shows of a brain, with a measure of which connections matter."""

from dataclasses import replace

import numpy as np

from fastbrain.analysis.pruning import Pruning, prune
from fastbrain.analysis.selection import MOST_NEURONS_SHOWN, Selection, Spikes
from fastbrain.base.streams import Purpose, Stream
from fastbrain.brain import Brain
from fastbrain.simulation.arena import Arena
from fastbrain.simulation.wiring import Wiring

_MOST_GAMES = 512
_MOST_WORK = 2_000_000


def measured_selection(
    brain: Brain,
    arena: Arena,
    pruning: Pruning | None = None,
    *,
    everything: bool = False,
    most: int = MOST_NEURONS_SHOWN,
) -> Selection:
    """What to draw, with the minimal brain marked. A brain too slow to prune has its spikes counted instead.

    Pass the brain's `pruning` if it has been done already.
    """
    can_be_measured = arena.is_playable and brain.connections > 0
    minimal = (pruning or prune(brain, arena)).part if can_be_measured else None
    selection = Selection.of(brain, minimal, everything=everything, most=most)
    if can_be_measured and minimal is None and selection.connections:
        return replace(selection, spikes=_spikes(brain, arena, selection))
    return selection


def _spikes(brain: Brain, arena: Arena, selection: Selection) -> Spikes:
    wiring, stream = Wiring.of(brain), Stream(0)
    mouse = arena.player(wiring, stream.branch(Purpose.NOISE).word())
    firings = np.zeros(len(wiring.neurons), np.int64)
    seeds = arena.draw_seeds(stream.branch(Purpose.MAZES), _MOST_GAMES)
    begun = 0
    while begun < len(seeds) and mouse.work <= _MOST_WORK:
        for slots in mouse.firings(arena.games(seeds[begun : begun + 1])):
            firings += np.bincount(slots, minlength=len(firings))
            if mouse.work > _MOST_WORK:
                break
        begun += 1
    connections = selection.connections
    fired = firings[wiring.slots_of(np.array([source for source, _ in connections], np.int64))].tolist()
    counts = {each: count * connections[each] for each, count in zip(connections, fired, strict=True)}
    return Spikes(counts, begun, arena.words.game)
