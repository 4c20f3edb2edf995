"""A job is one run of a sweep. It and its output travel as plain data, so workers need no shared disk."""

import time
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from dataclasses import dataclass
from itertools import islice
from typing import Any, NamedTuple

from fastbrain.analysis.sample import measure
from fastbrain.base.errors import FastbrainError
from fastbrain.brain import Brain
from fastbrain.evolution.experiment import Generation
from fastbrain.evolution.settings import Settings
from fastbrain.paths import Paths
from fastbrain.runs.events import Events, Result, Started
from fastbrain.runs.evolve import evolve_events, to_the_end
from fastbrain.runs.manifest import Manifest
from fastbrain.runs.spot_check import SpotCheck
from fastbrain.runs.versions import content_of
from fastbrain.runs.writer import thinned_files
from fastbrain.simulation.arena import Arena
from fastbrain.simulation.exam import Score
from fastbrain.version import __version__

BRAIN = "mouse.brain"
RETURN = "mean_return"  # A column only in a sweep of tasks.

Row = dict[str, Any]

# The columns that a run fills in, as they stand when it has failed.
NO_RESULT: Row = {"complete": False, "generations": 0, "seconds": 0.0} | dict.fromkeys(
    ("exam_found", "exam_mazes", "circuit", "connections", "version", "error", "score", "found", "hidden")
)


class Output(NamedTuple):
    name: str  # The name of the run's folder.
    result: Row  # For result.json.
    files: dict[str, bytes]


@dataclass(frozen=True)
class Job:
    name: str
    settings: dict[str, Any]
    arena: Arena | None = None  # Given only if it needs the user's code, which `settings` cannot hold.
    version: str = __version__

    def failure(self, error: BaseException | str) -> Output:
        cause = error if isinstance(error, str) else f"{type(error).__name__}: {error}"
        return self.output({"error": " ".join(cause.split())}, {})

    def output(self, result: Row, files: dict[str, bytes]) -> Output:
        settings = self.settings
        heading = {"nodes": settings["nodes"], "rules": settings["rules"]["name"], "seed": settings["seed"]}
        return Output(self.name, heading | NO_RESULT | {"version": self.version} | result, files)


def run_job(job: Job) -> Output:
    """Evolve one run, on a worker. If the run fails, the cause goes into its row and nothing is raised."""
    if job.version != __version__:  # A worker may join a cluster after the first check.
        raise FastbrainError(f"a worker has fastbrain {__version__}, but this is {job.version}")
    try:
        settings = Settings.from_dict(job.settings)
        run, seconds = _timed(evolve_events(settings, maze=job.arena, threads=1))
        with run.settings.arena as arena:
            sample = run.sample.brain if run.sample else measure(run.brain, arena, run.seed)
            spot_check = SpotCheck.of(run.brain, run.lineage.champion, run.settings)
    except Exception as error:
        return job.failure(error)
    last = run.history[-1]
    result = {
        "complete": run.complete,
        "generations": run.generations,
        "seconds": round(seconds, 3),
        "exam_found": last.exam_found,
        "exam_mazes": last.exam_mazes,
    }
    manifest = Manifest(settings, 1, spot_check=spot_check)
    files = thinned_files(manifest, run.history, run.brain) | {BRAIN: content_of(run.brain)}
    return job.output(result | brain_columns(run.brain, sample, arena), files)


def _timed(events: Events) -> tuple[Result, float]:
    """A run, and the time that its generations took on one core.

    That is the lesser of two times. The time by the clock is too long if the run had to wait for a core.
    The process's CPU time is too long if a cluster's worker ran several jobs in one process.
    """
    times = []

    def note_the_time(event: object) -> None:
        if isinstance(event, Started | Generation):
            times.append((time.process_time(), time.perf_counter()))

    run = to_the_end(events, note_the_time)
    (cpu_start, clock_start), (cpu_end, clock_end) = times[0], times[-1]
    return run, min(cpu_end - cpu_start, clock_end - clock_start)


def brain_columns(brain: Brain, sample: Score, arena: Arena) -> Row:
    paths = Paths.of(brain)
    columns = {
        "circuit": paths.circuit_size,
        "connections": brain.connections,
        "score": round(sample.mean_score, 4) if sample.mazes else None,
        "found": round(sample.share_found, 6) if sample.mazes else None,
        "hidden": paths.hidden_size,
    }
    return columns | {name: getattr(sample, name) for name in arena.extra_figures}


def run_jobs(
    executor: Executor,
    jobs: Iterator[Job],
    in_flight: int,
    breakdown: type[BaseException],
    on_error: Callable[[Job, Exception], Output | None] = Job.failure,
) -> Generator[Output, None, list[Job]]:
    """Yield each output as it arrives. Only `in_flight` jobs are submitted at a time, to keep memory flat.

    If the executor raises `breakdown`, stop and return the jobs that it held. If it fails a job in any other
    way, yield what `on_error` makes of that, unless it is None.
    """
    pending: dict[Future[Output], Job] = {}
    while True:
        for job in islice(jobs, in_flight - len(pending)):
            try:
                pending[executor.submit(run_job, job)] = job
            except breakdown:
                return [*pending.values(), job]
        if not pending:
            return []
        for future in wait(pending, return_when=FIRST_COMPLETED).done:
            output: Output | None
            try:
                output = future.result()
            except breakdown:
                return list(pending.values())
            except FastbrainError:
                raise
            except Exception as error:
                output = on_error(pending[future], error)
            del pending[future]
            if output is not None:
                yield output
