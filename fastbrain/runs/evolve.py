"""A run from start to finish. The public functions check their arguments, and `_run` then does the work."""

import math
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Literal

from fastbrain.analysis.sample import Sample
from fastbrain.base.errors import FastbrainError, require_range
from fastbrain.base.limits import DEFAULT_GENERATIONS, DEFAULT_NODES
from fastbrain.base.own_files import remove_own, write_own
from fastbrain.base.streams import seed_or_fresh
from fastbrain.brain import Brain
from fastbrain.evolution.experiment import Experiment, Generation
from fastbrain.evolution.lineage import Checkpoint
from fastbrain.evolution.rules import Rules, Value, require_used, rule_changes, rules_named
from fastbrain.evolution.settings import Settings
from fastbrain.runs import writer
from fastbrain.runs.brain_source import (
    BrainLike,
    BrainSource,
    MazeLike,
    Numb,
    TaskLike,
    maze_or_task,
    own_arena,
)
from fastbrain.runs.compiling import compile_for
from fastbrain.runs.drawing import measured_diagram
from fastbrain.runs.events import Events, Result, Started
from fastbrain.runs.folder import DIAGRAMS, RunFolder
from fastbrain.runs.manifest import Manifest
from fastbrain.runs.rebuilding import require_rebuildable
from fastbrain.simulation.arena import Arena
from fastbrain.simulation.exam import warm_up
from fastbrain.simulation.wiring import Wiring
from fastbrain.simulation.workers import Workers
from fastbrain.storage.user_paths import LATEST, LATEST_LOG, PathLike, new_folder, point_latest_at, resolved
from fastbrain.views.text.captions import rule_options, run_notes

Opening = AbstractContextManager[tuple[RunFolder | None, Checkpoint]]


def evolve(
    nodes: int | Settings | None = None,
    *,
    seed: int | None = None,
    rules: str | Rules | None = None,
    set: Mapping[str, Value] | None = None,
    until: float | None = None,
    generations: int | None = None,
    minutes: float | None = None,
    maze: MazeLike | None = None,
    task: TaskLike | None = None,
    smell: str | None = None,
    numb: Numb = None,
    start: BrainLike | None = None,
    threads: int | None = None,
    out: PathLike | Literal[True] | None = None,
) -> Result:
    """Evolve a brain until it is complete or reaches a limit.

    Args:
        nodes: The size of the blank brain; or `Settings`, in place of the arguments that they hold.
        seed: Repeats the run exactly. By default a fresh one is drawn, and kept in the result.
        rules: "growth" (the default), "standard", "classic", "task" (a task's default), or your own `Rules`.
        set: Other values for some of those rules, by name.
        until: The share of the exam that must be won to pass it, such as 0.95.
        generations: The most generations to evolve. By default 10,000.
        minutes: A time limit, which is checked between generations.
        maze: "open", "walls", "fence", the path of a maze file, or a `World`.
        task: In place of a maze, a `Task` or a Gymnasium id.
        smell: "path" or "straight". By default, the maze's usual one.
        numb: The sensors that smell nothing, among "front", "rear", "left" and "right".
        start: A brain to start from. If it is in a run folder, that run's world or task is the default.
        threads: Never changes a result. By default, every usable core.
        out: A folder to save the run in as it goes, and to draw it in; or True for a new one in runs/.
    """
    return to_the_end(evolve_events(**locals()))


def evolve_events(
    nodes: int | Settings | None = None,
    *,
    seed: int | None = None,
    rules: str | Rules | None = None,
    set: Mapping[str, Value] | None = None,
    until: float | None = None,
    generations: int | None = None,
    minutes: float | None = None,
    maze: MazeLike | None = None,
    task: TaskLike | None = None,
    smell: str | None = None,
    numb: Numb = None,
    start: BrainLike | None = None,
    threads: int | None = None,
    out: PathLike | Literal[True] | None = None,
) -> Events:
    """As `evolve`, a step at a time. Close the stream to stop early; a saved run can then be resumed."""
    seconds = _seconds(minutes)
    workers = Workers(threads)
    maze = maze_or_task(maze, task)
    if isinstance(saved := nodes, Settings):
        if (seed, rules, generations) != (None, None, None):
            raise FastbrainError("Settings hold the seed, rules and generations; vary them with replace()")
        if saved.start and start is None:
            raise FastbrainError(f"these settings began from {saved.start}; pass that brain as start=")
        nodes, seed, rules, generations = saved.nodes, saved.seed, saved.rules, saved.generations
        maze = saved.arena if maze is None else own_arena("the run of these settings", saved.arena, maze)
    assert not isinstance(nodes, Settings)

    seed = seed_or_fresh(seed)
    blank = Brain.blank(DEFAULT_NODES if nodes is None else nodes, seed)
    source = BrainSource(blank if start is None else start, maze, smell, numb)
    first = source.stored
    if nodes is not None and blank.nodes != first.nodes:
        raise FastbrainError(f"the brain to start from has {first.nodes:,} nodes, not {blank.nodes:,}")

    named_rules = rules_named(source.arena.default_rules if rules is None else rules)
    changes = rule_changes(set, until)
    rules = named_rules.changed(changes)
    if changes or not isinstance(saved, Settings):  # Saved settings are repeated as they are.
        require_used(named_rules, changes, [rules])

    limit = DEFAULT_GENERATIONS if generations is None else generations
    settings = Settings(first.nodes, seed, rules, source.arena, limit, None if start is None else source.name)
    settings.arena.require_playable()
    first = settings.first_brain(first)

    if out is None:
        return _run(settings, nullcontext((None, Checkpoint.start(first))), seconds, workers)
    path = None if out is True else resolved(out, "the run folder")
    if path and path.name.lower() in (LATEST, LATEST_LOG) and path.parent.name == "runs":
        raise FastbrainError(f"{out} stands for the newest run; choose another folder")
    manifest = Manifest(settings, None if threads is None else workers.count)
    return _run(settings, _new_run(path, manifest, first), seconds, workers)


def resume(
    run: PathLike,
    *,
    generations: int | None = None,
    minutes: float | None = None,
    maze: MazeLike | None = None,
    task: TaskLike | None = None,
    threads: int | None = None,
) -> Result:
    """Continue a saved run as if it had never stopped.

    `generations` replaces its limit. A run in a world of your own needs that world again, as `maze`,
    and so does a task of your own, as `task`.
    """
    result = to_the_end(resume_events(**locals()))
    assert result.folder is not None
    return replace(result, history=tuple(RunFolder(result.folder).records()))


def resume_events(
    run: PathLike,
    *,
    generations: int | None = None,
    minutes: float | None = None,
    maze: MazeLike | None = None,
    task: TaskLike | None = None,
    threads: int | None = None,
) -> Events:
    """As `resume`, a step at a time."""
    path = resolved(run, "a run")
    saved = Manifest.read(path).settings
    limit = saved.generations if generations is None else generations
    settings = replace(saved, generations=limit, arena=own_arena(path, saved.arena, maze_or_task(maze, task)))
    workers = Workers(threads)
    return _run(settings, _saved_run(path, settings, workers.count), _seconds(minutes), workers)


def thin(run: PathLike) -> None:
    """Delete a run's log and the brains that it evolved on the way. Its history and diagram stay."""
    with writer.opening(resolved(run, "a run")) as folder:
        writer.thin(folder)


def _run(settings: Settings, opening: Opening, seconds: float, workers: Workers) -> Events:
    """`opening` locks the run's folder, if it has one, and gives the checkpoint to go on from."""
    if settings.arena.is_compiled:
        compile_for(settings.nodes)
    with settings.arena, opening as (run, checkpoint):
        is_evolving = not checkpoint.lineage.complete
        if is_evolving:
            warm_up(settings.arena, Wiring.of(checkpoint.current))
        started_at = time.perf_counter()
        folder = run.path if run else None
        experiment = Experiment(settings, checkpoint, workers)

        with (
            workers,
            writer.appending(run, settings) if run and is_evolving else nullcontext() as saver,
            closing(experiment.run(deadline=started_at + seconds)) as events,
        ):
            yield Started(settings, folder, checkpoint.lineage.generations, checkpoint.lineage.complete)
            for event in events:
                if saver:
                    saver.write(event)
                    if isinstance(event, Generation):
                        saver.record_spot_check(experiment.checkpoint)
                yield event
            if saver:
                saver.record_spot_check(experiment.checkpoint, is_last=True)

        champion = experiment.checkpoint.champion
        lineage = experiment.checkpoint.lineage
        sample = Sample.of_champion(champion, settings.arena, settings.seed, lineage.complete)
        drawing_error = _draw(run, experiment.checkpoint, settings.arena, sample) if run else None
        elapsed = time.perf_counter() - started_at
        yield Result(champion, settings, lineage, elapsed, folder, drawing_error, sample)


@contextmanager
def _new_run(path: Path | None, manifest: Manifest, first: Brain) -> Iterator[tuple[RunFolder, Checkpoint]]:
    """With no path, it goes in runs/ and becomes runs/latest."""
    with writer.creating(path or new_folder(f"seed{manifest.settings.seed}"), manifest, first) as run:
        if path is None:
            point_latest_at(run.path)
        yield run, Checkpoint.start(first)


@contextmanager
def _saved_run(path: Path, settings: Settings, threads: int) -> Iterator[tuple[RunFolder, Checkpoint]]:
    with writer.opening(path) as run:
        if run.damage or run.manifest.thinned:
            run.require_history()
        if run.lineage.complete:
            if BrainSource(path).is_edited:
                raise run.edit_refusal(run.champion)
        elif run.manifest.thinned:
            anew = run.command("evolve", "--from", path, *rule_options(settings.rules))
            raise FastbrainError(f"{path} has been thinned, so it cannot go on; use `{anew}`")
        else:
            settings.arena.require_playable()
        if run.manifest.spot_check and settings.arena.is_playable:
            remedy = (
                f"put it back as it was, or start a new run with `{run.command('evolve', '--from', path)}`"
            )
            run.manifest.spot_check.require_same_play(path, settings, remedy)
        if run.lacks_rows and not run.lineage.complete:
            require_rebuildable(run, settings, threads)
        yield run, run.checkpoint()


def _draw(run: RunFolder, checkpoint: Checkpoint, arena: Arena, sample: Sample | None) -> str | None:
    """Record the outcome and bring the diagram up to date. Return why it could not be drawn, if so."""
    from fastbrain.views.diagram.render import save_graph  # Here, so that no run waits for graphviz.

    lineage, paths = checkpoint.lineage, [run.path / name for name in DIAGRAMS]
    if run.manifest.drawn_at == lineage.generations and all(path.exists() for path in paths):
        return None
    writer.update_manifest(run, lineage, drawn_at=None)
    for path in paths:  # An older version's picture must not pass for this one's.
        remove_own(path)
    notes = run_notes(run.manifest.settings, lineage, sample)
    diagram = measured_diagram(checkpoint.champion, notes, arena, sample.brain if sample else None)
    try:
        save_graph(diagram.source, *paths, write=write_own)
    except FastbrainError as error:
        return str(error)
    writer.update_manifest(run, lineage, drawn_at=lineage.generations)
    return None


def _seconds(minutes: float | None) -> float:
    if minutes is None:
        return math.inf
    require_range("the number of minutes", minutes, 0, math.inf)
    return 60 * minutes


def to_the_end(events: Events, on_event: Callable[[object], None] = lambda event: None) -> Result:
    """Go through a run's events, and return its result with the history filled in."""
    history = []
    with closing(events):
        for event in events:
            on_event(event)
            if isinstance(event, Generation):
                history.append(event.record)
    assert isinstance(event, Result)
    return replace(event, history=tuple(history))
