"""Pruning: finding a minimal brain, the few connections that do nearly as well as the whole.

There is one rule. Connections are dropped for as long as the brain stays within one point of the whole
brain on one sample of games, both in the percentage that it wins and in its mean score.

The diagram, `explain` and the report all prune here. The limit is on the work done, not on seconds, so a
brain and a seed give one answer however busy the machine is.
"""

import math
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastbrain.analysis.sample import measure
from fastbrain.analysis.selection import MinimalPart
from fastbrain.base.limits import DEFAULT_PRUNING_SEED
from fastbrain.base.streams import Purpose, Stream
from fastbrain.brain import Brain, Numbers
from fastbrain.model import FULL_SCORE
from fastbrain.paths import Paths
from fastbrain.simulation.arena import Arena, StudySizes
from fastbrain.simulation.player import StopCheck, never
from fastbrain.simulation.wiring import Wiring

Kept = NDArray[np.bool_]  # For each connection of a brain.

TOLERANCE = 1  # In points, out of 100.
_FEWEST_TRIES = 20  # A brain is not pruned if the work allowed would not play its sample this many times.
_MOST_BATCHES_HELD = 25  # The sample stays in memory, so a world of huge mazes has a smaller one.


def sizes_in(arena: Arena) -> StudySizes:
    sizes = arena.study_sizes
    return sizes._replace(sample=min(sizes.sample, _MOST_BATCHES_HELD * arena.batch_size))


@dataclass(frozen=True)
class Pruning:
    brain: Brain
    arena: Arena
    seed: int
    kept: Kept
    minimal: Brain
    part: MinimalPart | None  # None if the limit was reached, so that `minimal` may have some to spare.
    # The work for one game. It is infinite if the whole brain did not get through the sample.
    whole_work: float
    minimal_work: float

    @property
    def finished(self) -> bool:
        return self.part is not None


def prune(
    brain: Brain,
    arena: Arena,
    seed: int = DEFAULT_PRUNING_SEED,
    out_of_time: StopCheck | None = None,
    on_progress: Callable[[int], object] = lambda dropped: None,
) -> Pruning:
    """If `out_of_time` is given, it takes the place of the limit on work."""
    sizes = sizes_in(arena)
    work_allowed = math.inf if out_of_time else sizes.work
    sample = _Sample(brain, arena, Stream(seed), out_of_time or never, work_allowed / _FEWEST_TRIES)
    kept = np.ones(brain.connections, np.bool_)
    try:
        whole = sample.play(kept)
    except _LimitReached:
        return Pruning(brain, arena, seed, kept, brain, None, math.inf, math.inf)
    sample.work_allowed = work_allowed
    smallest, part = whole, None
    fell_behind: set[bytes] = set()  # `shrink` comes back to many candidates, which would only fail again.

    def keeps_up(candidate: Kept) -> bool:
        nonlocal smallest
        if (key := np.packbits(candidate).tobytes()) in fell_behind:
            return False
        played = sample.play(candidate, give_up_behind=whole)
        if is_near := played.points_behind(whole) <= TOLERANCE:
            smallest = played
        else:
            fell_behind.add(key)
        return is_near

    with suppress(_LimitReached):
        for smaller in shrink(kept, _groups(brain), keeps_up):
            kept = smaller
            on_progress(int((~kept).sum()))
        copies = Counter(zip(brain.sources[kept].tolist(), brain.targets[kept].tolist(), strict=True))
        costs = {}
        for source, target in copies:
            without = kept & ((brain.sources != source) | (brain.targets != target))
            costs[source, target] = sample.play(without).points_behind(smallest)
        part = MinimalPart(copies, costs, measure(brain.with_connections(kept), arena, seed, sizes.fresh))
    minimal = brain.with_connections(kept)
    return Pruning(brain, arena, seed, kept, minimal, part, whole.work_per_game, smallest.work_per_game)


def shrink(kept: Kept, groups: list[Numbers], keeps_up: Callable[[Kept], bool]) -> Iterator[Kept]:
    """Yield each smaller set of connections that keeps up, until no single one can go.

    A group is dropped whole if it can be, and otherwise each half is tried. That takes less work than
    trying one at a time, since a good brain must play the whole sample, and a bad one soon shows itself.
    """
    while True:
        before = kept
        untried = [group[kept[group]] for group in reversed(groups)]
        while untried:
            group = untried.pop()
            if len(group) == 0:
                continue
            candidate = kept.copy()
            candidate[group] = False
            if keeps_up(candidate):
                kept = candidate
                yield kept
            elif len(group) > 1:
                untried += reversed(np.array_split(group, 2))
        if kept is before:  # Otherwise one removal may have made another possible.
            return


def _groups(brain: Brain) -> list[Numbers]:
    """The connections on no path from a sensor to a motor, then the rest, longest paths first."""
    paths = Paths.of(brain)
    lengths = paths.from_sensors[paths.sources] + paths.to_motors[paths.targets]
    longest_first = lengths.argsort(kind="stable")[::-1]
    on_a_path = paths.connections_on_a_path[longest_first]
    return [longest_first[~on_a_path], longest_first[on_a_path]]


class _LimitReached(Exception):
    pass


class _Played(NamedTuple):
    """How some of a brain's connections did on the sample."""

    misses: int
    score_lost: float  # The sum of each game's shortfall from 100. A score above 100 counts as 100.
    games: int  # In the whole sample.
    work_per_game: float

    def points_behind(self, other: "_Played") -> float:
        """In the percentage won or in the mean score, whichever gap is wider."""
        return max(100 * (self.misses - other.misses), self.score_lost - other.score_lost) / self.games


class _Sample:
    """Plays parts of one brain on the same games with the same noise, and counts the work."""

    def __init__(
        self, brain: Brain, arena: Arena, stream: Stream, out_of_time: StopCheck, work_allowed: float
    ) -> None:
        self.work_allowed = work_allowed
        self._work = 0
        self._out_of_time = out_of_time
        self._arena = arena
        self._wiring = Wiring.of(brain)
        self._noise_seed = stream.branch(Purpose.NOISE).word()
        sizes = sizes_in(arena)
        self._size, batch = sizes.sample, sizes.batch
        seeds = arena.draw_seeds(stream.branch(Purpose.MAZES), self._size)
        self._batches = [
            games
            for start in range(0, len(seeds), batch)
            for games in arena.batches(seeds[start : start + batch])
        ]

    def play(self, kept: Kept, give_up_behind: _Played | None = None) -> _Played:
        """It stops early once it is too far behind to keep up even if it won every remaining game."""
        self._work += len(kept)  # For copying the wiring, which is most of the work in a huge, quiet brain.
        if self._work > self.work_allowed:
            raise _LimitReached
        player = self._arena.player(self._wiring.with_connections(kept), self._noise_seed)

        def should_stop() -> bool:
            return self._work + player.work > self.work_allowed or self._out_of_time()

        misses, score_lost = 0, 0.0
        for games in self._batches:
            scores = player.play(games, should_stop)["score"]
            if len(scores) < len(games):
                raise _LimitReached
            misses += int((scores < FULL_SCORE).sum())
            score_lost += math.fsum((FULL_SCORE - scores).clip(min=0))
            played = _Played(misses, score_lost, self._size, player.work / self._size)
            if give_up_behind and played.points_behind(give_up_behind) > TOLERANCE:
                break
        self._work += player.work
        return played
