"""Explaining a brain."""

import math

from fastbrain.analysis.explanation import Explanation, OnStage, Study
from fastbrain.api.brains import BrainLike, MazeLike, Subject
from fastbrain.base.errors import require_range
from fastbrain.base.limits import DEFAULT_EXPLAIN_SECONDS
from fastbrain.base.streams import seed_or_fresh
from fastbrain.simulation.workers import Workers


def explain(
    brain: BrainLike,
    *,
    seed: int | None = None,
    budget: float = DEFAULT_EXPLAIN_SECONDS,
    threads: int | None = None,
    maze: MazeLike | None = None,
    on_stage: OnStage | None = None,
) -> Explanation:
    """Cut each connection in turn, then prune. After about `budget` seconds the result is partial."""
    require_range("the budget", budget, 0, math.inf)
    subject, seed = Subject.of(brain, maze), seed_or_fresh(seed)
    with Workers(threads) as workers:
        return Study(subject.brain, subject.arena, seed, budget, workers, on_stage or (lambda *_: None)).run()
