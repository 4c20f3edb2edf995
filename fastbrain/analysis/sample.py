"""A quick measure of a brain on fresh games, where there is no exam result to give."""

from typing import NamedTuple

from fastbrain.brain import Brain
from fastbrain.simulation.arena import Arena
from fastbrain.simulation.exam import Score, unseen_stream
from fastbrain.simulation.player import after_checks
from fastbrain.simulation.structs import LARGE_WIRING
from fastbrain.simulation.wiring import Wiring

# Calls of the kernel are limited, so a slow brain plays fewer games.
MOST_CALLS = 700
_MOST_CALLS_IF_LARGE = 50
_MOST_EDGES = 10**7  # A call plays at least a tick, in which every connection may carry a spike.


class Sample(NamedTuple):
    """A brain beside the hand-wired brain of its size and kinds, in the same world."""

    brain: Score
    hand_wired: Score | None  # A task has no hand-wired brain.

    @classmethod
    def of(cls, brain: Brain, arena: Arena, seed: int) -> "Sample":
        baseline = arena.baseline(brain)
        return cls(measure(brain, arena, seed), None if baseline is None else measure(baseline, arena, seed))

    @classmethod
    def of_champion(cls, brain: Brain, arena: Arena, seed: int, complete: bool) -> "Sample | None":
        """None if it passed an exam that gives its true result. A task's exam flatters those that pass."""
        is_needed = not (complete and arena.exam_gives_true_result)
        return cls.of(brain, arena, seed) if is_needed and arena.is_playable else None


def measure(brain: Brain, arena: Arena, seed: int = 0, games: int | None = None) -> Score:
    """Play this many fresh `games`, or the arena's usual number."""
    wiring = Wiring.of(brain)
    most = MOST_CALLS
    if len(wiring.neurons) > LARGE_WIRING:
        most = min(_MOST_CALLS_IF_LARGE, _MOST_EDGES // (len(wiring.edges) + 1) + 1)
    exam = arena.exam(wiring, unseen_stream(seed), games or arena.sample_size)
    return exam.sit_alone(after_checks(most + 1))
