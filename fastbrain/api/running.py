"""A run from its first event to its last: evolving, recording as it goes, and drawing."""

import time
from collections.abc import Iterator
from contextlib import closing, nullcontext, suppress

from fastbrain.analysis.sample import Sample
from fastbrain.api.events import Events, Result, Started
from fastbrain.base.errors import FastbrainError
from fastbrain.evolution.experiment import Experiment, Generation
from fastbrain.evolution.lineage import Checkpoint
from fastbrain.evolution.settings import Settings
from fastbrain.evolution.trial import Rounds
from fastbrain.simulation.arena import Arena
from fastbrain.simulation.exam import ExamProgress
from fastbrain.simulation.workers import Workers
from fastbrain.storage import run_writer
from fastbrain.storage.run_folder import DIAGRAMS, RunFolder
from fastbrain.views import status
from fastbrain.views.captions import run_notes
from fastbrain.views.diagram import diagram_of
from fastbrain.views.render import warmed_up


def running(
    settings: Settings, checkpoint: Checkpoint, seconds: float, workers: Workers, run: RunFolder | None
) -> Events:
    with warmed_up() if run else nullcontext():
        yield from _running(settings, checkpoint, seconds, workers, run)


def _running(
    settings: Settings, checkpoint: Checkpoint, seconds: float, workers: Workers, run: RunFolder | None
) -> Events:
    started_at, lineage, folder = time.perf_counter(), checkpoint.lineage, run.path if run else None
    started = Started(settings, folder, lineage.generations, lineage.complete)
    experiment = Experiment(settings, checkpoint, workers)
    with workers, closing(experiment.run(lambda: time.perf_counter() - started_at >= seconds)) as events:
        if run is None or started.complete:
            yield started
            yield from events
        else:
            with run_writer.appending(run, settings=settings) as writer:
                yield started
                yield from _recorded(events, writer)

    champion, lineage = experiment.checkpoint.champion, experiment.checkpoint.lineage
    sample = None if lineage.complete else Sample.of(champion, settings.arena, settings.seed)
    drawing_error = _conclude(run, experiment.checkpoint, settings.arena, sample) if run else None
    yield Result(champion, settings, lineage, time.perf_counter() - started_at, folder, drawing_error, sample)


def _recorded(events: Iterator[Rounds | ExamProgress | Generation], writer: run_writer.RunWriter) -> Events:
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
    run_writer.update_manifest(run, lineage, drawn_at=None)
    try:
        for path in paths:  # An older version's picture must not pass for this one's.
            with suppress(OSError):
                path.unlink()
        notes = run_notes(run.manifest.settings, lineage, sample)
        diagram_of(checkpoint.champion, notes, arena).save(*paths)
    except FastbrainError as error:
        return str(error)
    run_writer.update_manifest(run, lineage, drawn_at=lineage.generations)
    return None
