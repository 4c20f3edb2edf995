"""Playing a run's winners again on one set of mazes, since each trial is another small sample."""

from collections.abc import Sequence
from itertools import count

from fastbrain.brain import Brain
from fastbrain.evolution.settings import Settings
from fastbrain.model import FULL_SCORE
from fastbrain.simulation.arena import Mazes
from fastbrain.simulation.exam import ExamMazes, unseen_stream
from fastbrain.simulation.player import Player
from fastbrain.simulation.structs import Structs
from fastbrain.simulation.wiring import Wiring
from fastbrain.views.terminal.progress_table import Figures, Retest, Verdict

_MOST_MAZES = 200
_FEWEST_MAZES = 20
# For each brain. The limit is in calls to the kernel, not seconds, so that it repeats exactly.
_MOST_CALLS = 4


def retest(settings: Settings, wins: Sequence[Verdict]) -> Retest | None:
    """On as many mazes as the slowest brain finishes. None if those are too few, or a brain is missing."""
    if settings.arena.is_task or not settings.arena.is_playable:  # Episodes are too slow to play again.
        return None
    exam = ExamMazes(settings.arena, unseen_stream(settings.seed), _MOST_MAZES)
    _, mazes = next(exam.batches(0))  # A very large maze comes in smaller batches, and one is enough.

    scores = {}
    for win in reversed(wins):  # The last brain is often the slowest, and so cuts the work of the others.
        brain = win.read_brain()
        if brain is None:
            return None
        outcomes = _outcomes(brain, mazes, exam.noise_seeds[0])
        scores[win.record.generation] = outcomes["score"]
        mazes = mazes[: len(outcomes)]
        if len(mazes) < _FEWEST_MAZES:
            return None

    figures = {}
    for generation, played in scores.items():
        shared = played[: len(mazes)]
        figures[generation] = Figures(float(shared.mean()), float((shared == FULL_SCORE).mean()))
    return Retest(len(mazes), figures)


def _outcomes(brain: Brain, mazes: Mazes, noise_seed: int) -> Structs:
    calls = count()
    return Player(Wiring.of(brain), noise_seed).play(mazes, lambda: next(calls) >= _MOST_CALLS)
