"""Evolving, to the end or as a stream of events, in memory or into a run folder."""

import math
import time
from collections.abc import Iterator, Mapping
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path
from typing import Literal

from fastbrain.analysis.sample import Sample
from fastbrain.base.errors import FastbrainError, require_range
from fastbrain.base.limits import DEFAULT_GENERATIONS, DEFAULT_NODES, DEFAULT_RULES
from fastbrain.base.streams import seed_or_fresh
from fastbrain.base.words import command_line
from fastbrain.brain import Brain
from fastbrain.evolution.experiment import Experiment, Generation
from fastbrain.evolution.lineage import Checkpoint
from fastbrain.evolution.rules import Rules, Value, require_used, rule_changes, rules_named
from fastbrain.evolution.settings import Settings
from fastbrain.evolution.trial import Rounds
from fastbrain.runs import writer
from fastbrain.runs.brain_source import BrainLike, BrainSource, MazeLike, Numb, own_arena
from fastbrain.runs.compiling import compile_side_by_side
from fastbrain.runs.events import Events, Result, Started
from fastbrain.runs.folder import DIAGRAMS, RunFolder
from fastbrain.runs.manifest import Manifest
from fastbrain.simulation.arena import Arena
from fastbrain.simulation.exam import ExamProgress
from fastbrain.simulation.workers import Workers
from fastbrain.storage.user_paths import LATEST, PathLike, new_folder, point_latest_at, resolved
from fastbrain.views.diagram import diagram_of
from fastbrain.views.diagram.render import preload_graphviz
from fastbrain.views.text import status
from fastbrain.views.text.captions import rule_options, run_notes


def evolve(
    nodes: int | Settings | None = None,
    *,
    seed: int | None = None,
    rules: str | Rules = DEFAULT_RULES,
    set: Mapping[str, Value] | None = None,
    until: float | None = None,
    generations: int = DEFAULT_GENERATIONS,
    minutes: float | None = None,
    maze: MazeLike | None = None,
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
        rules: "growth", "standard", "classic", or your own `Rules`.
        set: Other values for some of those rules, by name.
        until: The share of the exam that passes it, such as 0.95.
        generations: The limit.
        minutes: A limit of time, looked at between generations.
        maze: "open", "walls", "fence", the path of a maze file, or a `World`.
        smell: "path" or "straight". By default, the maze's usual one.
        numb: The sensors that smell nothing, among "front", "rear", "left" and "right".
        start: A brain to start from. One in a run folder brings that run's world.
        threads: Never changes a result. By default, every usable core.
        out: A folder to save the run in as it goes, and to draw it in; or True for a new one in runs/.
    """
    return _to_the_end(evolve_events(**locals()))


def evolve_events(
    nodes: int | Settings | None = None,
    *,
    seed: int | None = None,
    rules: str | Rules = DEFAULT_RULES,
    set: Mapping[str, Value] | None = None,
    until: float | None = None,
    generations: int = DEFAULT_GENERATIONS,
    minutes: float | None = None,
    maze: MazeLike | None = None,
    smell: str | None = None,
    numb: Numb = None,
    start: BrainLike | None = None,
    threads: int | None = None,
    out: PathLike | Literal[True] | None = None,
) -> Events:
    """As `evolve`, a step at a time. Close the stream to stop early; a saved run can then be resumed."""
    if isinstance(saved := nodes, Settings):
        if (seed, rules, generations) != (None, DEFAULT_RULES, DEFAULT_GENERATIONS):
            raise FastbrainError(
                "the Settings hold the seed, rules and generations; vary them with replace()"
            )
        if saved.start and start is None:
            raise FastbrainError(f"these settings began from {saved.start}; pass that brain as start=")
        nodes, seed, rules, generations = saved.nodes, saved.seed, saved.rules, saved.generations
        maze = saved.arena if maze is None else own_arena("the run of these settings", saved.arena, maze)
    assert not isinstance(nodes, Settings)
    seed, seconds, workers = seed_or_fresh(seed), _seconds(minutes), Workers(threads)
    given, changes = rules_named(rules), rule_changes(set, until)
    rules = given.changed(changes)
    if changes or not isinstance(saved, Settings):  # Saved settings are repeated as they are.
        require_used(given, changes, [rules])
    blank = Brain.blank(DEFAULT_NODES if nodes is None else nodes, seed)
    subject = BrainSource(blank if start is None else start, maze, smell, numb)
    first, name = subject.brain, subject.path.absolute().name if subject.path else "a brain in memory"
    if nodes is not None and blank.nodes != first.nodes:
        raise FastbrainError(f"the brain to start from has {first.nodes:,} nodes, not {blank.nodes:,}")
    settings = Settings(first.nodes, seed, rules, subject.arena, generations, None if start is None else name)
    settings.arena.require_playable()
    folder = None if out is None or out is True else resolved(out, "the run folder")
    if folder and folder.name.lower() == LATEST and folder.parent.name == "runs":
        raise FastbrainError(f"{out} stands for the newest run; choose another folder")

    def events(folder: Path | None) -> Events:
        compile_side_by_side()
        if out is True:
            folder = new_folder(f"seed{seed}")
        if folder is None:
            yield from running(settings, Checkpoint.start(first), seconds, workers, None)
            return
        with writer.creating(folder, Manifest(settings, threads and workers.count), first) as run:
            if out is True:
                point_latest_at(folder)
            yield from running(settings, Checkpoint.start(first), seconds, workers, run)

    return events(folder)


def resume(
    run: PathLike,
    *,
    generations: int | None = None,
    minutes: float | None = None,
    maze: MazeLike | None = None,
    threads: int | None = None,
) -> Result:
    """Continue a saved run as if it had never stopped.

    `generations` replaces its limit. A run in a world of your own needs that world again, as `maze`.
    """
    result = _to_the_end(resume_events(**locals()))
    assert result.folder is not None
    return replace(result, history=tuple(RunFolder(result.folder).records()))


def resume_events(
    run: PathLike,
    *,
    generations: int | None = None,
    minutes: float | None = None,
    maze: MazeLike | None = None,
    threads: int | None = None,
) -> Events:
    """As `resume`, a step at a time."""
    path, seconds, workers = resolved(run, "a run"), _seconds(minutes), Workers(threads)
    saved = Manifest.read(path).settings
    limit = saved.generations if generations is None else generations
    settings = replace(saved, generations=limit, arena=own_arena(path, saved.arena, maze))

    def events() -> Events:
        with writer.opening(path) as folder:
            if folder.damage or folder.manifest.thinned:
                folder.require_history()
            if folder.lineage.complete and BrainSource(path).is_edited:
                raise folder.edit_refusal(folder.champion)
            if not folder.lineage.complete:
                if folder.manifest.thinned:
                    anew = command_line("evolve", "--from", path, *rule_options(settings.rules))
                    raise FastbrainError(f"{path} has been thinned, so it cannot go on; use `{anew}`")
                settings.arena.require_playable()
            yield from running(settings, folder.checkpoint(), seconds, workers, folder)

    return events()


def thin(run: PathLike) -> None:
    """Delete a run's log and the brains that it evolved on the way. Its history and diagram stay."""
    with writer.opening(resolved(run, "a run")) as folder:
        writer.thin(folder)


def _seconds(minutes: float | None) -> float:
    require_range("the number of minutes", math.inf if minutes is None else minutes, 0, math.inf)
    return math.inf if minutes is None else 60 * minutes


def _to_the_end(events: Events) -> Result:
    history = []
    with closing(events):
        for event in events:
            if isinstance(event, Generation):
                history.append(event.record)
    assert isinstance(event, Result)
    return replace(event, history=tuple(history))


def running(
    settings: Settings, checkpoint: Checkpoint, seconds: float, workers: Workers, run: RunFolder | None
) -> Events:
    if run:
        preload_graphviz()
    started_at, lineage, folder = time.perf_counter(), checkpoint.lineage, run.path if run else None
    started = Started(settings, folder, lineage.generations, lineage.complete)
    experiment = Experiment(settings, checkpoint, workers)
    with workers, closing(experiment.run(lambda: time.perf_counter() - started_at >= seconds)) as events:
        if run is None or started.complete:
            yield started
            yield from events
        else:
            with writer.appending(run, settings=settings) as run_writer:
                yield started
                yield from _recorded(events, run_writer)

    champion, lineage = experiment.checkpoint.champion, experiment.checkpoint.lineage
    sample = None if lineage.complete else Sample.of(champion, settings.arena, settings.seed)
    drawing_error = _conclude(run, experiment.checkpoint, settings.arena, sample) if run else None
    yield Result(champion, settings, lineage, time.perf_counter() - started_at, folder, drawing_error, sample)


def _recorded(events: Iterator[Rounds | ExamProgress | Generation], writer: writer.RunWriter) -> Events:
    for event in events:
        if not isinstance(event, ExamProgress):
            writer.log(status.text_of(event))
        if isinstance(event, Generation):
            writer.save(event.record, event.brain)
        writer.commit_if_due()
        yield event


def _conclude(run: RunFolder, checkpoint: Checkpoint, arena: Arena, sample: Sample | None) -> str | None:
    """Record the outcome and bring the diagram up to date. Return why it could not be drawn, if so."""
    lineage, paths = checkpoint.lineage, [run.path / name for name in DIAGRAMS]
    if run.manifest.drawn_at == lineage.generations and all(path.exists() for path in paths):
        return None
    writer.update_manifest(run, lineage, drawn_at=None)
    try:
        for path in paths:  # An older version's picture must not pass for this one's.
            with suppress(OSError):
                path.unlink()
        notes = run_notes(run.manifest.settings, lineage, sample)
        diagram_of(checkpoint.champion, notes, arena).save(*paths)
    except FastbrainError as error:
        return str(error)
    writer.update_manifest(run, lineage, drawn_at=lineage.generations)
    return None
