"""Feeding jobs to an executor, local or remote, a few at a time so that memory stays flat."""

from collections.abc import Callable, Generator, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from itertools import islice

from fastbrain.base.errors import FastbrainError
from fastbrain.sweeps.jobs import Job, Output, run_job

Unfinished = list[Job]


def dispatch(
    executor: Executor,
    jobs: Iterator[Job],
    in_flight: int,
    breakdown: type[BaseException],
    on_error: Callable[[Job, Exception], Output | None] = Job.failure,
) -> Generator[Output, None, Unfinished]:
    """Yield each output as it arrives. On a `breakdown` of the executor, return the jobs that it held.

    `on_error` gives the output of a job that the executor failed to run, or None to yield nothing for it.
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
