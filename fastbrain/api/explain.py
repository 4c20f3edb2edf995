"""Finding the connections that matter, and the smallest brain that does as well."""

import math
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from fastbrain.analysis.explanation import Explanation, OnStage, Study
from fastbrain.analysis.knockout import Cut
from fastbrain.analysis.selection import Importance, Selection
from fastbrain.base.atomic import write_atomically
from fastbrain.base.errors import FastbrainError, require_listener, require_range
from fastbrain.base.limits import DEFAULT_EXPLAIN_SECONDS
from fastbrain.base.notices import notices
from fastbrain.base.signature import free_or_ours
from fastbrain.base.streams import seed_or_fresh
from fastbrain.runs.brain_source import BrainLike, BrainSource, MazeLike, Numb, TaskLike
from fastbrain.simulation.workers import Workers
from fastbrain.storage.brains import native_format
from fastbrain.storage.user_paths import PathLike
from fastbrain.views.diagram import Diagram, diagram_of
from fastbrain.views.text.explanation import minimal_notes


def explain(
    brain: BrainLike,
    *,
    seed: int | None = None,
    budget: float = DEFAULT_EXPLAIN_SECONDS,
    threads: int | None = None,
    maze: MazeLike | None = None,
    task: TaskLike | None = None,
    smell: str | None = None,
    numb: Numb = None,
    out: PathLike | None = None,
    on_stage: OnStage | None = None,
) -> Explanation:
    """Cut each connection in turn, then prune. After about `budget` seconds the result is partial.

    The minimal brain is saved in `out`, and drawn in that name plus .png.
    `on_stage` is called now and then with a stage's name, how much of it is done, and its total.
    """
    require_range("the budget", budget, 0, math.inf)
    require_listener("on_stage", on_stage)
    source, seed = BrainSource(brain, maze, smell, numb, task), seed_or_fresh(seed)
    if out is not None:
        brain_file = source.brain_output(out)
        picture = source.output(free_or_ours(Path(f"{brain_file}.png")))
    with Workers(threads) as workers:
        # Read both first, so that a bad file is refused before anything is announced.
        brain, arena = source.brain, source.arena
        arena.require_playable()
        notices.info(f"Explaining with seed {seed}")
        study = Study(brain, arena, seed, budget, workers, on_stage or (lambda *_: None))
        explanation = study.run()
        if out is not None:
            write_atomically(brain_file, native_format.write(explanation.minimal))
            try:
                _minimal_diagram(explanation, study.weigh(explanation.minimal)).save(picture)
                notices.info(f"Wrote {brain_file} and {picture}")
            except FastbrainError as error:
                notices.warning(f"Wrote {brain_file}, but no picture: {error}")
    return explanation


def _minimal_diagram(explanation: Explanation, cuts: Sequence[Cut]) -> Diagram:
    """Its arrows are weighted only if there was time for all of the minimal brain's `cuts`."""
    arena = explanation.arena
    selection = replace(Selection.of(explanation.minimal, everything=True), names=arena.names)
    if len(cuts) == explanation.minimal.connections:
        # Reversed, so that a repeated connection keeps its highest cost.
        costs = {(cut.source, cut.target): max(cut.cost, 0.0) for cut in reversed(cuts)}
        importance = Importance("cuts", costs, explanation.baseline.mazes, arena.noun)
        selection = replace(selection, importance=importance)
    return diagram_of(selection, minimal_notes(explanation))
