"""Finding the connections that matter, and the smallest brain that does as well."""

import math
from pathlib import Path

from fastbrain.analysis.explanation import Explanation, OnStage, explanation_of
from fastbrain.analysis.pruning import Pruning, prune
from fastbrain.analysis.selection import Selection
from fastbrain.base.atomic import write_atomically
from fastbrain.base.errors import FastbrainError, require_listener, require_range, whole_in_range
from fastbrain.base.limits import DEFAULT_PRUNING_SEED, MAX_SEED
from fastbrain.base.notices import notices
from fastbrain.base.own_files import digest_at, free_name, remember
from fastbrain.runs.brain_source import BrainLike, BrainSource, MazeLike, Numb, TaskLike
from fastbrain.simulation.exam import warm_up
from fastbrain.simulation.player import after_seconds
from fastbrain.simulation.wiring import Wiring
from fastbrain.simulation.workers import Workers
from fastbrain.storage.brains import native_format
from fastbrain.storage.user_paths import PathLike
from fastbrain.views.diagram import Diagram, diagram_of
from fastbrain.views.text.explanation import minimal_notes


def explain(
    brain: BrainLike,
    *,
    seed: int | None = None,
    budget: float | None = None,
    threads: int | None = None,
    maze: MazeLike | None = None,
    task: TaskLike | None = None,
    smell: str | None = None,
    numb: Numb = None,
    out: PathLike | None = None,
    on_stage: OnStage | None = None,
) -> Explanation:
    """Prune a brain to the connections that it needs, and cut each connection in turn.

    With no `seed`, the minimal brain is the dark part of the diagram. A brain that is too slow to get
    through a fixed amount of work has a partial result. A `budget` in seconds takes the place of that limit.
    The minimal brain is saved in `out`, and its picture under the same name with .png added.
    `on_stage` is called now and then with a stage's name, how much of it is done, and its total.
    """
    if budget is not None:
        require_range("the budget", budget, 0, math.inf)
    require_listener("on_stage", on_stage)
    source = BrainSource(brain, maze, smell, numb, task)
    seed = DEFAULT_PRUNING_SEED if seed is None else whole_in_range("the seed", seed, 0, MAX_SEED)
    tell: OnStage = on_stage or (lambda *_: None)
    if out is not None:
        brain_file = source.brain_output(out)
        picture = source.output(free_name(Path(f"{brain_file}.png")))
    brain = source.brain
    with source.arena as arena, Workers(threads) as workers:
        arena.require_playable()
        out_of_time = None
        if budget is not None:
            warm_up(arena, Wiring.of(brain))  # So that compiling does not use up the budget.
            out_of_time = after_seconds(budget)
        total = brain.connections
        tell("Pruning", 0, total)
        pruning = prune(brain, arena, seed, out_of_time, lambda dropped: tell("Pruning", dropped, total))
        explanation = explanation_of(pruning, workers, out_of_time, tell)
        if out is not None:
            write_atomically(brain_file, native_format.write(explanation.minimal))
            try:
                _minimal_diagram(explanation, pruning).save(picture)
                remember(picture, digest_at(picture))
                notices.info(f"Wrote {brain_file} and {picture}")
            except FastbrainError as error:
                notices.warning(f"Wrote {brain_file}, but no picture: {error}")
    return explanation


def _minimal_diagram(explanation: Explanation, pruning: Pruning) -> Diagram:
    selection = Selection.of(pruning.minimal, pruning.part, everything=True)
    return diagram_of(selection, minimal_notes(explanation))
