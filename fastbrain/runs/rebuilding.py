"""A lost history is rebuilt by evolving the run again, so first make sure that it is the same run."""

import math
from contextlib import closing
from dataclasses import replace

from fastbrain.base.errors import FastbrainError
from fastbrain.base.notices import notices
from fastbrain.base.own_files import digest_at, digest_of
from fastbrain.base.words import counted
from fastbrain.evolution.experiment import Experiment, Generation
from fastbrain.evolution.settings import Settings
from fastbrain.runs.folder import HISTORY, RunFolder, size_of
from fastbrain.runs.versions import content_of, version_name
from fastbrain.simulation.workers import Workers
from fastbrain.version import __version__


def require_rebuildable(run: RunFolder, settings: Settings, threads: int) -> None:
    """Evolve the lost generations in memory, and refuse unless each gives the brain that it saved."""
    last = max(run.manifest.generations_done, run.lineage.generations)
    while (run.path / version_name(last + 2)).exists():  # run.json lags behind a run that was killed.
        last += 1
    if last == run.lineage.generations:
        return
    lost = counted(last - run.lineage.generations, "generation")
    notices.info(f"Evolving {lost} again, to check that {HISTORY} can be rebuilt")
    with Workers(threads) as workers:
        experiment = Experiment(replace(settings, generations=last), run.checkpoint(), workers)
        with closing(experiment.run(deadline=math.inf)) as events:
            for event in events:
                if isinstance(event, Generation):
                    path = run.path / version_name(event.record.version)
                    if size_of(path) and digest_at(path) != digest_of(content_of(event.brain)):
                        raise _refusal(run, event.record.generation)
    if (reached := experiment.checkpoint.lineage.generations) < run.manifest.generations_done:
        raise _refusal(run, reached + 1)


def _refusal(run: RunFolder, generation: int) -> FastbrainError:
    path = run.path / version_name(generation + 1)
    stretches = [each for each in run.manifest.stretches if each["from_generation"] <= generation]
    release = (stretches or run.manifest.stretches)[-1]["fastbrain"]
    if release == __version__:
        remedy = (
            f"if you edited that file, rename it; otherwise use `{run.command('evolve', '--from', path)}`"
        )
    else:
        remedy = f"fastbrain {release} evolved it, and can rebuild it"
    return FastbrainError(
        f"cannot rebuild {HISTORY}: generation {generation:,} no longer gives {path}, "
        f"so nothing was changed; {remedy}"
    )
