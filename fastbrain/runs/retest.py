"""Playing a run's winners again on one set of mazes, since each trial is another small sample."""

from collections.abc import Sequence

from fastbrain.evolution.settings import Settings
from fastbrain.model import FULL_SCORE
from fastbrain.simulation.exam import ExamMazes, unseen_stream
from fastbrain.simulation.player import Player, after_checks
from fastbrain.simulation.wiring import Wiring
from fastbrain.views.terminal.progress_table import Figures, Retest, Verdict

_MOST_MAZES = 200
_FEWEST_MAZES = 20
_MOST_CALLS = 4  # Of the kernel, for each brain.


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
        outcomes = Player(Wiring.of(brain), exam.noise_seeds[0]).play(mazes, after_checks(_MOST_CALLS))
        scores[win.record.generation] = outcomes["score"]
        mazes = mazes[: len(outcomes)]
        if len(mazes) < _FEWEST_MAZES:
            return None

    figures = {}
    for generation, played in scores.items():
        shared = played[: len(mazes)]
        figures[generation] = Figures(float(shared.mean()), float((shared == FULL_SCORE).mean()))
    return Retest(len(mazes), figures)
