"""Running jobs on a Dask cluster."""

import logging
import warnings
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import ExitStack, closing, contextmanager
from typing import Any

from fastbrain.base.errors import FastbrainError
from fastbrain.sweeps.jobs import Job, Output, run_jobs
from fastbrain.version import __version__

_CONNECT_SECONDS = 5
_IN_FLIGHT = 2000  # An adaptive cluster adds workers only if it sees a long queue.
_DASKS_LOGGERS = ("distributed", "tornado", "asyncio")


class Cluster:
    def __init__(self, client: Any, address: str) -> None:
        self._client = client
        self._address = address
        versions = client.get_versions()  # Asked first: sending code to another Python would crash it.
        workers = versions["workers"]
        for describe in (_python, _dask):
            on_workers = {name: describe(worker) for name, worker in workers.items()}
            _require_same(describe(versions["client"]), describe(versions["scheduler"]), on_workers)

        # Dask sends a nested function's code, not its name, so this runs even where fastbrain is missing.
        def installed() -> str:
            try:
                return f"fastbrain {__import__('fastbrain').__version__}"
            except ImportError:
                return "no fastbrain"

        on_workers = client.run(installed, workers=list(workers))
        _require_same(f"fastbrain {__version__}", client.run_on_scheduler(installed), on_workers)
        self.workers = len(workers)

    def run(self, jobs: Iterable[Job]) -> Generator[Output, None, None]:
        from distributed import KilledWorker

        suspects: list[Job] = []  # The jobs that a worker held when it died.

        def retry_later(job: Job, error: Exception) -> Output | None:
            if not isinstance(error, KilledWorker):
                return job.failure(error)
            suspects.append(job)
            return None

        def give_up(job: Job, error: Exception) -> Output:
            died = isinstance(error, KilledWorker)
            return job.failure("its workers kept dying, perhaps for lack of memory" if died else error)

        yield from self._run(jobs, _IN_FLIGHT, retry_later)
        # Dask blames a worker's death on every job that it held, so each of those runs again alone.
        yield from self._run(suspects, 1, give_up)

    def _run(
        self, jobs: Iterable[Job], in_flight: int, on_error: Callable[[Job, Exception], Output | None]
    ) -> Generator[Output, None, None]:
        executor = self._client.get_executor(pure=False)
        lost = FastbrainError(f"lost the scheduler at {self._address}; the same command will carry on")
        try:
            if (yield from run_jobs(executor, iter(jobs), in_flight, CancelledError, on_error)):
                raise lost
        except Exception:
            if self._client.status != "running":
                raise lost from None
            raise


def _python(versions: dict[str, Any]) -> str:
    return "Python " + ".".join(versions["packages"]["python"].split(".")[:2])


def _dask(versions: dict[str, Any]) -> str:
    return f"Dask {versions['packages']['dask']}"


def _require_same(ours: str, on_scheduler: str, on_workers: dict[str, str]) -> None:
    workers = {f"the worker at {address}": theirs for address, theirs in on_workers.items()}
    for who, theirs in ({"the scheduler": on_scheduler} | workers).items():
        if theirs != ours:
            raise FastbrainError(f"{who} has {theirs}, but this is {ours}")


@contextmanager
def connected(address: str) -> Iterator[Cluster]:
    try:
        import distributed
    except ImportError:
        raise FastbrainError(
            "--scheduler needs the extra fastbrain[cluster]: in the checkout, run pip install '.[cluster]'"
        ) from None
    with _dask_silenced():
        try:
            client = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except Exception as error:
            cause = "no answer" if isinstance(error, OSError) else str(error)
            raise FastbrainError(f"cannot reach a Dask scheduler at {address}: {cause}") from None
        with closing(client):
            yield Cluster(client, address)


@contextmanager
def _dask_silenced() -> Iterator[None]:
    """Dask logs a traceback for each failure, which the sweep already reports in one line."""
    names = [name for name in logging.root.manager.loggerDict if name.startswith(_DASKS_LOGGERS)]
    with ExitStack() as restoring, warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="distributed")
        for logger in map(logging.getLogger, names):
            restoring.callback(setattr, logger, "disabled", logger.disabled)
            logger.disabled = True
        yield
