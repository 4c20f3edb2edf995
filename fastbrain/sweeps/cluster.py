"""Running jobs on a Dask cluster."""

import logging
import warnings
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from typing import Any

from fastbrain.base.errors import FastbrainError
from fastbrain.sweeps.dispatch import dispatch
from fastbrain.sweeps.grid import Job, Output
from fastbrain.version import __version__

_CONNECT_SECONDS = 5
_IN_FLIGHT = 2000  # Enough for a cluster that grows to meet its queue.


class Cluster:
    def __init__(self, client: Any, address: str) -> None:
        self._client, self._address = client, address
        self.workers = len(self._check_versions())

    def run(self, jobs: Iterable[Job]) -> Generator[Output, None, None]:
        executor = self._client.get_executor(pure=False)
        lost = FastbrainError(f"lost the scheduler at {self._address}; the same command will carry on")
        try:
            if (yield from dispatch(executor, iter(jobs), _IN_FLIGHT, CancelledError)):
                raise lost
        except Exception:
            if self._client.status != "running":
                raise lost from None
            raise

    def _check_versions(self) -> dict[str, str]:
        # A nested function travels whole, so it runs even where fastbrain is missing.
        def installed_version() -> str:
            try:
                return f"fastbrain {__import__('fastbrain').__version__}"
            except ImportError:
                return "no fastbrain"

        versions: dict[str, str] = self._client.run(installed_version)
        everyone = {f"the worker at {address}": version for address, version in versions.items()}
        everyone["the scheduler"] = self._client.run_on_scheduler(installed_version)
        for who, version in everyone.items():
            if version != f"fastbrain {__version__}":
                raise FastbrainError(f"{who} has {version}, but this is fastbrain {__version__}")
        return versions


@contextmanager
def connected(address: str) -> Iterator[Cluster]:
    try:
        import distributed
    except ImportError:
        raise FastbrainError(
            "--scheduler needs the extra fastbrain[cluster]: in the checkout, run pip install '.[cluster]'"
        ) from None
    logging.disable()  # Dask logs tracebacks for what gets one line here.
    warnings.filterwarnings("ignore", module="distributed")
    try:
        client = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except Exception as error:
        cause = "no answer" if isinstance(error, OSError) else str(error)
        raise FastbrainError(f"cannot reach a Dask scheduler at {address}: {cause}") from None
    try:
        yield Cluster(client, address)
    finally:
        client.close()
