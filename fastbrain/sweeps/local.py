"""Running jobs on this machine's cores."""

import os
import signal
import sys
import threading
from collections.abc import Generator, Iterator
from concurrent.futures import BrokenExecutor, Future
from contextlib import contextmanager, suppress
from multiprocessing import resource_tracker
from multiprocessing.connection import Connection
from typing import Any

from loky import ProcessPoolExecutor
from loky.backend import get_context

from fastbrain.sweeps.jobs import Job, Output, run_jobs

_MOST_WORKERS_ON_WINDOWS = 61  # It can wait on 63 handles, and the pool needs two for itself.


def run_locally(jobs: Iterator[Job], workers: int) -> Generator[Output, None, None]:
    if sys.platform == "win32":
        workers = min(workers, _MOST_WORKERS_ON_WINDOWS)
    while suspects := (yield from _until_a_crash(jobs, workers)):
        # One dead process breaks the whole pool, so each job that was in it runs again alone.
        for job in suspects:
            if (yield from _until_a_crash(iter([job]), 1)):
                yield job.failure("its process died, perhaps for lack of memory")


def _until_a_crash(jobs: Iterator[Job], workers: int) -> Generator[Output, None, list[Job]]:
    """Run the jobs in one pool. If a worker dies, return those that were under way."""
    context = get_context("loky")
    lifeline, our_end = context.Pipe(duplex=False)
    with (
        lifeline,
        _Pool(workers, context=context, initializer=_die_with_parent, initargs=(lifeline,)) as pool,
    ):
        try:
            suspects = yield from run_jobs(pool, jobs, workers + 1, BrokenExecutor)
            pool.shutdown()
            return suspects
        finally:
            our_end.close()
            # A worker that is still starting does not watch the pipe yet, and Ctrl-C must not wait for it.
            pool.shutdown(kill_workers=True)


class _Pool(ProcessPoolExecutor):  # type: ignore[misc]
    """loky's workers do not run the caller's script again, and can take a World that a notebook defined."""

    def submit(self, *arguments: Any, **options: Any) -> Future[Any]:
        # Workers start here and inherit the blocked signal, so Ctrl-C cannot make one print a traceback.
        with _ctrl_c_blocked():
            return super().submit(*arguments, **options)  # type: ignore[no-any-return]


@contextmanager
def _ctrl_c_blocked() -> Iterator[None]:
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    # Starting this helper process unblocks Ctrl-C on Python 3.11, so it must not be left to loky.
    resource_tracker.ensure_running()
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _die_with_parent(lifeline: Connection) -> None:
    """The pipe closes when the sweep stops, even by SIGKILL, so no worker outlives it."""

    def wait() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=wait, daemon=True).start()
