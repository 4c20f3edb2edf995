"""Evolving, to the end or as a stream of events, in memory or into a run folder."""

import time
from collections.abc import Generator, Iterable
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from fastbrain.api.brains import BrainLike, MazeLike, PathLike, Subject, run_notes
from fastbrain.base.atomic import write_atomically
from fastbrain.base.errors import FastbrainError, whole_in_range
from fastbrain.base.limits import DEFAULT_GENERATIONS, DEFAULT_NODES, MAX_GENERATIONS, MAX_THREADS
from fastbrain.base.streams import seed_or_fresh
from fastbrain.brain import Brain
from fastbrain.evolution.experiment import Experiment, Generation, Settings
from fastbrain.evolution.lineage import Checkpoint, Lineage, Record
from fastbrain.evolution.rules import Rules, rules_named
from fastbrain.evolution.trial import Rounds
from fastbrain.model import MAX_NODES, MIN_NODES
from fastbrain.simulation.exam import ExamProgress
from fastbrain.simulation.workers import Workers
from fastbrain.storage import run_writer
from fastbrain.storage.run_folder import DIAGRAMS, Manifest, RunFolder, version_name
from fastbrain.views import status
from fastbrain.views.diagram import diagram_of


@dataclass(frozen=True)
class Started:
    """The first event. A resumed run has `generations` behind it, and may be `complete` already."""

    settings: Settings
    folder: Path | None
    generations: int
    complete: bool


@dataclass(frozen=True)
class Result:
    """The last event. `brain` is the final brain or, if the limit ended the run, the champion."""

    brain: Brain
    settings: Settings
    lineage: Lineage = field(repr=False)
    seconds: float
    folder: Path | None = None
    drawing_error: str | None = None
    # Filled in by `evolve` and `resume`. A stream hands out each record as it goes instead.
    history: tuple[Record, ...] = field(default=(), repr=False)

    @property
    def complete(self) -> bool:
        return self.lineage.complete

    @property
    def generations(self) -> int:
        return self.lineage.generations

    @property
    def seed(self) -> int:
        return self.settings.seed

    @property
    def brain_path(self) -> Path | None:
        return self.folder / version_name(self.lineage.champion) if self.folder else None


Event = Started | Rounds | ExamProgress | Generation | Result
Events = Generator[Event, None, None]


def evolve(
    nodes: int | None = None,
    *,
    seed: int | None = None,
    rules: str | Rules = "standard",
    generations: int = DEFAULT_GENERATIONS,
    maze: MazeLike | None = None,
    start: BrainLike | None = None,
    threads: int | None = None,
    out: PathLike | None = None,
) -> Result:
    """Evolve a blank brain of `nodes` neurons, or `start`, until it is complete or reaches `generations`.

    With `out`, the run is saved in that folder as it goes, and drawn at the end.
    """
    events = evolve_events(
        nodes,
        seed=seed,
        rules=rules,
        generations=generations,
        maze=maze,
        start=start,
        threads=threads,
        out=out,
    )
    return _to_the_end(events)


def evolve_events(
    nodes: int | None = None,
    *,
    seed: int | None = None,
    rules: str | Rules = "standard",
    generations: int = DEFAULT_GENERATIONS,
    maze: MazeLike | None = None,
    start: BrainLike | None = None,
    threads: int | None = None,
    out: PathLike | None = None,
) -> Events:
    """As `evolve`, a step at a time. Close the stream to stop early; a saved run can then be resumed."""
    manifest, first = plan_run(nodes, seed, rules, generations, maze, start, threads)
    return run_events(manifest, first, None if out is None else Path(out))


def resume(run: PathLike, *, generations: int | None = None, threads: int | None = None) -> Result:
    """Continue a saved run as if it had never stopped. `generations` replaces its limit."""
    result = _to_the_end(resume_events(run, generations=generations, threads=threads))
    return replace(result, history=tuple(RunFolder(result.folder or Path(run)).records()))


def resume_events(run: PathLike, *, generations: int | None = None, threads: int | None = None) -> Events:
    """As `resume`, a step at a time."""
    if generations is not None:
        generations = whole_in_range("the generation limit", generations, 1, MAX_GENERATIONS)
    # runs/latest may come to point elsewhere while this run is being written.
    path = Path(run).resolve() if Path(run).is_symlink() else Path(run)
    with Workers(threads) as workers, run_writer.opening(path) as folder:
        if folder.manifest.thinned and not folder.lineage.complete:
            raise FastbrainError(f"{run} has been thinned, so it cannot go on; use `fastbrain evolve --from`")
        manifest = replace(folder.manifest, generation_limit=generations or folder.manifest.generation_limit)
        yield from _events(manifest, folder.checkpoint(), workers, folder)


def thin(run: PathLike) -> None:
    """Delete a run's log and the brains that it evolved on the way. Its history and diagram stay."""
    with run_writer.opening(Path(run)) as folder:
        run_writer.thin(folder)


def report(run: PathLike) -> Path:
    """Write report.html in a run folder, finished or not, and return its path."""
    from fastbrain.views.report import report_html  # matplotlib is too slow to import for every run.

    folder = RunFolder(Path(run))
    notes = run_notes(folder.champion(), folder.manifest.settings, folder.lineage)
    write_atomically(folder.path / "report.html", report_html(folder, notes))
    return folder.path / "report.html"


def plan_run(
    nodes: int | None,
    seed: int | None,
    rules: str | Rules,
    generations: int,
    maze: MazeLike | None,
    start: BrainLike | None,
    threads: int | None,
) -> tuple[Manifest, Brain]:
    """Check and read all that a new run needs, before anything is written."""
    generations = whole_in_range("the generation limit", generations, 1, MAX_GENERATIONS)
    threads = None if threads is None else whole_in_range("the number of threads", threads, 1, MAX_THREADS)
    nodes = None if nodes is None else whole_in_range("the number of nodes", nodes, MIN_NODES, MAX_NODES)
    seed = seed_or_fresh(seed)
    subject = Subject.of(
        Brain.blank(DEFAULT_NODES if nodes is None else nodes, seed) if start is None else start, maze
    )
    if nodes not in (None, subject.brain.nodes):
        raise FastbrainError(f"the brain to start from has {subject.brain.nodes:,} nodes, not {nodes:,}")
    settings = Settings(subject.brain.nodes, seed, rules_named(rules), subject.arena)
    started_from = (
        None if start is None else "a brain in memory" if isinstance(start, Brain) else Path(start).name
    )
    return Manifest(settings, generations, threads, started_from), subject.brain


def run_events(manifest: Manifest, first: Brain, out: Path | None) -> Events:
    with Workers(manifest.threads) as workers:
        if out is None:
            yield from _events(manifest, Checkpoint.start(first), workers, None)
            return
        with run_writer.creating(out, manifest, first) as folder:
            yield from _events(manifest, Checkpoint.start(first), workers, folder)


def _events(manifest: Manifest, checkpoint: Checkpoint, workers: Workers, run: RunFolder | None) -> Events:
    started_at, settings = time.perf_counter(), manifest.settings
    folder = run.path if run else None
    started = Started(settings, folder, checkpoint.lineage.generations, checkpoint.lineage.complete)
    experiment = Experiment(settings, checkpoint, workers)
    events = experiment.run(manifest.generation_limit)
    if run is None or started.complete:
        yield started
        yield from events
    else:
        with run_writer.appending(run) as writer:
            if manifest.generation_limit != run.manifest.generation_limit:
                run_writer.update_manifest(
                    run, checkpoint.lineage, generation_limit=manifest.generation_limit
                )
            yield started
            yield from _recorded(events, writer)

    checkpoint = experiment.checkpoint
    drawing_error = _conclude(run, checkpoint) if run else None
    seconds = time.perf_counter() - started_at
    yield Result(checkpoint.champion, settings, checkpoint.lineage, seconds, folder, drawing_error)


def _recorded(events: Iterable[Rounds | ExamProgress | Generation], writer: run_writer.RunWriter) -> Events:
    for event in events:
        if isinstance(event, Rounds | Generation):
            writer.log(status.text_of(event))
        if isinstance(event, Generation):
            writer.commit(event.record, event.brain)
        yield event


def _conclude(run: RunFolder, checkpoint: Checkpoint) -> str | None:
    """Record the outcome and bring the diagram up to date. Return why it could not be drawn, if so."""
    lineage, paths = checkpoint.lineage, [run.path / name for name in DIAGRAMS]
    if run.manifest.drawn_at == lineage.generations and all(path.exists() for path in paths):
        return None
    run_writer.update_manifest(run, lineage, drawn_at=None)
    try:
        for path in paths:  # An older version's picture must not pass for this one's.
            with suppress(OSError):
                path.unlink()
        notes = run_notes(checkpoint.champion, run.manifest.settings, lineage)
        diagram_of(checkpoint.champion, notes).save(*paths)
    except FastbrainError as error:
        return str(error)
    run_writer.update_manifest(run, lineage, drawn_at=lineage.generations)
    return None


def _to_the_end(events: Events) -> Result:
    history = []
    with closing(events):
        for event in events:
            if isinstance(event, Generation):
                history.append(event.record)
    assert isinstance(event, Result)
    return replace(event, history=tuple(history))
