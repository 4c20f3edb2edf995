"""Running jobs on this machine's cores."""

import os
import signal
import sys
import threading
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection
from typing import Any

from loky import ProcessPoolExecutor
from loky.backend import get_context

from fastbrain.sweeps.dispatch import Unfinished, dispatch
from fastbrain.sweeps.jobs import Job, Output

_MOST_WORKERS = 61 if sys.platform == "win32" else sys.maxsize  # Windows waits on at most 63 handles.


def run_locally(jobs: Iterable[Job], workers: int) -> Generator[Output, None, None]:
    jobs, workers = iter(jobs), min(workers, _MOST_WORKERS)
    while suspects := (yield from _until_a_crash(jobs, workers)):
        # One dead process breaks the whole pool, so each job that was in it runs again alone.
        for job in suspects:
            if (yield from _until_a_crash(iter([job]), 1)):
                yield job.failure("its process died, perhaps for lack of memory")


def _until_a_crash(jobs: Iterator[Job], workers: int) -> Generator[Output, None, Unfinished]:
    context = get_context("loky")
    lifeline, our_end = context.Pipe(duplex=False)
    with (
        lifeline,
        _Pool(workers, context=context, initializer=_die_with_parent, initargs=(lifeline,)) as pool,
    ):
        try:
            suspects = yield from dispatch(pool, jobs, workers + 1, BrokenExecutor)
            pool.shutdown()
            return suspects
        finally:
            our_end.close()


class _Pool(ProcessPoolExecutor):  # type: ignore[misc]
    """loky's workers do not run the caller's script again, and can take a World that a notebook defined."""

    def submit(self, *arguments: Any, **options: Any) -> Future[Any]:
        with _ctrl_c_held_back():  # A process started here inherits that, and so prints no traceback.
            return super().submit(*arguments, **options)  # type: ignore[no-any-return]


@contextmanager
def _ctrl_c_held_back() -> Iterator[None]:
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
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
