"""Making and locking the folders that results go in."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

import filelock

from fastbrain.base.atomic import temporary_beside
from fastbrain.base.errors import FastbrainError, reporting_os_errors

RUNS = Path("runs")
LOCK = ".lock"


def new_folder(label: str) -> Path:
    """A folder under runs/ that nobody else has, even among those started in the same second."""
    stem = f"{time.strftime('%Y%m%d-%H%M%S')}-{label}"
    with reporting_os_errors("create a folder in", RUNS):
        RUNS.mkdir(exist_ok=True)
        attempts = count(2)
        folder = RUNS / stem
        while True:
            with suppress(FileExistsError):
                folder.mkdir()
                return folder
            folder = RUNS / f"{stem}-{next(attempts)}"


def point_latest_at(folder: Path) -> None:
    """Where the file system has links."""
    latest = folder.with_name("latest")
    if latest.exists() and not latest.is_symlink():
        return
    link = temporary_beside(latest)
    with suppress(OSError):
        link.symlink_to(folder.name, target_is_directory=True)
        try:
            link.replace(latest)
        finally:
            link.unlink(missing_ok=True)


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """The operating system frees this lock when its holder dies, so it is never stale."""
    lock = filelock.FileLock(folder / LOCK, timeout=0, thread_local=False)
    with reporting_os_errors("write to", folder):
        try:
            lock.acquire()
        except filelock.Timeout:
            raise FastbrainError(f"another process is writing to {folder}") from None
    try:
        yield
    finally:
        lock.release()
