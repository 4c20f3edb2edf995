"""Writing a run folder, so that a kill at any instant loses nothing.

A generation's log lines and brain are made durable first, and its row in history.csv last.
Whatever follows the last whole row is cut away on resuming, and then evolved again, identically.
"""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

from fastbrain.base.atomic import LEFTOVER_PATTERN, sync_folder, write_atomically
from fastbrain.base.errors import FastbrainError, reporting_os_errors
from fastbrain.brain import Brain
from fastbrain.evolution.lineage import Lineage, Record
from fastbrain.storage import history
from fastbrain.storage.brain_file import write_brain
from fastbrain.storage.folders import LOCK, locked
from fastbrain.storage.maze_file import maze_text
from fastbrain.storage.run_folder import (
    DIAGRAMS,
    HISTORY,
    LOG,
    MANIFEST,
    MAZE,
    Manifest,
    RunFolder,
    version_name,
    version_of,
)
from fastbrain.version import __version__
from fastbrain.worlds.walls import DrawnMaze


@contextmanager
def creating(path: Path, manifest: Manifest, first: Brain) -> Iterator[RunFolder]:
    """Start a run in a folder that holds none, and keep its lock."""
    # A lock file without run.json is our own start, killed before it was complete.
    leftovers = (version_name(1), MAZE) if (path / LOCK).exists() else ()
    _require_room(path, manifest, leftovers)
    with reporting_os_errors("create", path):
        path.mkdir(parents=True, exist_ok=True)
    with locked(path):
        _require_room(path, manifest, leftovers)
        write_brain(first, path / version_name(1))
        if isinstance(manifest.settings.arena, DrawnMaze):
            write_atomically(path / MAZE, maze_text(manifest.settings.arena))
        write_atomically(path / MANIFEST, manifest.text(Lineage()))
        yield RunFolder(path)


@contextmanager
def opening(path: Path) -> Iterator[RunFolder]:
    """Take the lock of a run that exists."""
    Manifest.read(path)  # So that no lock file is left in a folder that is not a run.
    with locked(path):
        yield RunFolder(path)


def _require_room(path: Path, manifest: Manifest, leftovers: tuple[str, ...]) -> None:
    if (path / MANIFEST).exists():
        raise FastbrainError(f"{path} already holds a run; resume it, or choose another folder")
    ours = {HISTORY, LOG, *DIAGRAMS, *([MAZE] if isinstance(manifest.settings.arena, DrawnMaze) else [])}
    with reporting_os_errors("use", path):
        for file in path.iterdir() if path.exists() else ():
            if file.name not in leftovers and (file.name in ours or version_of(file) is not None):
                raise FastbrainError(
                    f"{path} holds {file.name}, which a run would replace; choose another folder"
                )


def update_manifest(run: RunFolder, lineage: Lineage, **changes: int | bool | None) -> None:
    run.manifest = replace(run.manifest, **changes)  # type: ignore[arg-type]
    write_atomically(run.path / MANIFEST, run.manifest.text(lineage))


def thin(run: RunFolder) -> None:
    """Delete the log and every brain that is neither the champion nor needed to repeat the run."""
    run.champion()  # Nothing goes unless what stays can be read.
    kept = {None, run.lineage.champion, 1 if run.manifest.started_from else None}
    update_manifest(run, run.lineage, thinned=True)
    with reporting_os_errors("thin", run.path):
        for file in run.path.iterdir():
            if file.name == LOG or version_of(file) not in kept:
                file.unlink()


class RunWriter:
    """Appends generations to a locked run."""

    def __init__(self, folder: Path, log: BinaryIO, rows: BinaryIO) -> None:
        self._folder, self._log, self._rows = folder, log, rows

    def log(self, text: str) -> None:
        with reporting_os_errors("write", self._folder / LOG):
            _append(self._log, text)

    def commit(self, record: Record, brain: Brain) -> None:
        path = self._folder / version_name(record.version)
        if record.changes_brain or not _link(self._folder / version_name(record.version - 1), path):
            write_brain(brain, path)
        sync_folder(self._folder)
        with reporting_os_errors("write", self._folder / LOG):
            os.fsync(self._log.fileno())
        with reporting_os_errors("write", self._folder / HISTORY):
            _append(self._rows, history.row_text(record, self._log.tell()))
            os.fsync(self._rows.fileno())


@contextmanager
def appending(run: RunFolder) -> Iterator[RunWriter]:
    """Cut the run back to its last committed generation, and open it for more."""
    log_bytes = history_bytes = 0
    for row in history.read_rows(run.path / HISTORY):
        log_bytes, history_bytes = row.log_bytes, row.history_bytes
    uncommitted = [
        file for file in run.path.iterdir() if (version_of(file) or 0) > run.lineage.current.version
    ]
    start_anew = "`fastbrain evolve --from` can start a new run from one of its brains"
    if not _log_is_whole(run.path / LOG, log_bytes):
        raise FastbrainError(f"{run.path / LOG} is missing, cut short or changed; {start_anew}")
    if run.lacks_rows:
        # Evolving again restores every row and brain, but only with the program that evolved them.
        if run.manifest.program_version != __version__:
            raise FastbrainError(f"{run.path / HISTORY} lacks rows for saved brains; {start_anew}")
        update_manifest(run, run.lineage, drawn_at=None)

    with ExitStack() as files:
        with reporting_os_errors("write", run.path):
            for file in [*uncommitted, *run.path.glob(LEFTOVER_PATTERN)]:
                file.unlink()
            log, rows = (
                files.enter_context((run.path / name).open("ab", buffering=0)) for name in (LOG, HISTORY)
            )
            log.seek(log.truncate(log_bytes))
            rows.truncate(history_bytes)
            if history_bytes == 0:
                _append(rows, history.HEADER)
        yield RunWriter(run.path, log, rows)


def _log_is_whole(path: Path, committed: int) -> bool:
    """Its committed part must end as a verdict does."""
    with suppress(FileNotFoundError), path.open("rb") as log:
        log.seek(max(committed - 2, 0))
        return committed == 0 or log.read(2) == b"\n\n"
    return committed == 0


def _append(file: BinaryIO, text: str) -> None:
    """Unbuffered, so that `tail -f` sees it now and closing the file has nothing left to fail on."""
    rest = text.encode()
    while rest:
        rest = rest[file.write(rest) :]


def _link(existing: Path, new: Path) -> bool:
    with suppress(OSError):  # This file system has no hard links, or the file has too many.
        os.link(existing, new)
        return True
    return False
