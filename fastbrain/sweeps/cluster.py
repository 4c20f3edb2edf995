"""Running jobs on a Dask cluster."""

import logging
import warnings
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import ExitStack, closing, contextmanager
from typing import Any

from fastbrain.base.errors import FastbrainError
from fastbrain.sweeps.dispatch import dispatch
from fastbrain.sweeps.jobs import Job, Output
from fastbrain.version import __version__

_CONNECT_SECONDS = 5
_IN_FLIGHT = 2000  # Enough for a cluster that grows to meet its queue.
_DASKS_LOGGERS = ("distributed", "tornado", "asyncio")


class Cluster:
    def __init__(self, client: Any, address: str) -> None:
        self._client, self._address = client, address
        versions = client.get_versions()  # This sends no code, which would crash another Python.
        checked = versions["workers"]
        for describe in (_python, _dask):
            on_workers = {name: describe(worker) for name, worker in checked.items()}
            _require_same(describe(versions["client"]), describe(versions["scheduler"]), on_workers)

        # A nested function travels whole, so it runs even where fastbrain is missing.
        def installed() -> str:
            try:
                return f"fastbrain {__import__('fastbrain').__version__}"
            except ImportError:
                return "no fastbrain"

        on_workers = client.run(installed, workers=list(checked))
        _require_same(f"fastbrain {__version__}", client.run_on_scheduler(installed), on_workers)
        self.workers = len(checked)

    def run(self, jobs: Iterable[Job]) -> Generator[Output, None, None]:
        from distributed import KilledWorker

        suspects: list[Job] = []

        def put_off(job: Job, error: Exception) -> Output | None:
            if not isinstance(error, KilledWorker):
                return job.failure(error)
            suspects.append(job)
            return None

        def give_up(job: Job, error: Exception) -> Output:
            died = isinstance(error, KilledWorker)
            return job.failure("its workers kept dying, perhaps for lack of memory" if died else error)

        yield from self._dispatch(jobs, _IN_FLIGHT, put_off)
        # Dask blames a worker's death on every job that it held, so each of those runs again alone.
        yield from self._dispatch(suspects, 1, give_up)

    def _dispatch(
        self, jobs: Iterable[Job], in_flight: int, on_error: Callable[[Job, Exception], Output | None]
    ) -> Generator[Output, None, None]:
        executor = self._client.get_executor(pure=False)
        lost = FastbrainError(f"lost the scheduler at {self._address}; the same command will carry on")
        try:
            if (yield from dispatch(executor, iter(jobs), in_flight, CancelledError, on_error)):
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
    """It logs tracebacks for what gets one line here."""
    names = [name for name in logging.root.manager.loggerDict if name.startswith(_DASKS_LOGGERS)]
    with ExitStack() as restoring, warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="distributed")
        for logger in map(logging.getLogger, names):
            restoring.callback(setattr, logger, "disabled", logger.disabled)
            logger.disabled = True
        yield
