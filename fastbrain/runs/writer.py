"""Writing a run folder, so that a kill at any instant loses nothing.

Log lines and brains are written as they come. A few times a second they are made durable, and then their
rows join history.csv. Resuming goes on from the last whole row, and evolves the rest again, identically.
"""

import os
import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from functools import reduce
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO

from fastbrain.base.atomic import LEFTOVER_PATTERN, open_when_free, sync_folder, write_atomically
from fastbrain.base.errors import FastbrainError, reporting_os_errors
from fastbrain.base.notices import notices
from fastbrain.base.own_files import digest_of, set_aside, write_own
from fastbrain.brain import Brain
from fastbrain.evolution.experiment import Generation
from fastbrain.evolution.lineage import Checkpoint, Lineage, Record
from fastbrain.evolution.settings import Settings
from fastbrain.evolution.trial import Rounds
from fastbrain.runs import history, versions
from fastbrain.runs.folder import HISTORY, LOG, RunFolder, size_of
from fastbrain.runs.live import is_status_line
from fastbrain.runs.manifest import MAZE, Manifest
from fastbrain.runs.spot_check import SpotCheck
from fastbrain.runs.versions import VersionWriter, content_of, version_name
from fastbrain.simulation.exam import ExamProgress
from fastbrain.storage.result_folder import RUN
from fastbrain.storage.user_paths import point_latest_log_at, release_latest_log
from fastbrain.views.text import status

COMMIT_SECONDS = 0.25
_SHARE_FOR_SPOT_CHECKS = 0.05  # Of a run's time, at most.


@contextmanager
def creating(path: Path, manifest: Manifest, first: Brain) -> Iterator[RunFolder]:
    """Start a run in a folder that holds none, and keep its lock."""
    files = {version_name(1): content_of(first)} | _maze_file(manifest)
    with RUN.creating(path, files):
        for name, content in files.items():
            write_atomically(path / name, content)
        manifest = replace(manifest, first_digest=digest_of(files[version_name(1)]))
        write_own(path / RUN.header, manifest.text(Lineage()))
        yield RunFolder(path)


@contextmanager
def opening(path: Path) -> Iterator[RunFolder]:
    """Take the lock of a run that exists."""
    with RUN.opening(path):
        yield RunFolder(path)


def update_manifest(run: RunFolder, lineage: Lineage, **changes: Any) -> None:
    run.manifest = replace(run.manifest, **changes)
    write_own(run.path / RUN.header, run.manifest.text(lineage))


def thin(run: RunFolder) -> None:
    """Delete the log and the brains. The champion stays, as do a brain from --from and any edited file."""
    run.require_history()
    run.brain(run.champion)  # Nothing goes unless what stays can be read.
    kept = {run.file_of(run.champion).name, version_name(1) if run.manifest.settings.start else None}
    with reporting_os_errors("thin", run.path):
        if _has_notes(log := run.path / LOG, _committed_log_bytes(run)):
            notices.warning(f"{log} may hold work of yours, so it stays")
        else:
            release_latest_log(log)
            versions.remove(log)
        for file in run.path.glob(LEFTOVER_PATTERN):
            versions.remove(file)
        for version in range(run.lineage.current.version, 0, -1):
            file = run.path / version_name(version)
            if file.name in kept or not file.is_file():
                continue
            if not size_of(file) or not run.is_edited(version):
                versions.remove(file)
    update_manifest(run, run.lineage, thinned=True)  # Last, since a full disk has room only now.


def thinned_files(manifest: Manifest, records: Iterable[Record], champion: Brain) -> dict[str, bytes]:
    """What `thin` would leave of a run that was never saved, less its diagram."""
    records = list(records)
    lineage = reduce(Lineage.after, records, Lineage())
    content = content_of(champion)
    digests = {lineage.champion: digest_of(content)}
    rows = (history.Entry(record, None, digests.get(record.version)).text() for record in records)
    return _maze_file(manifest) | {
        version_name(lineage.champion): content,
        HISTORY: "".join([history.header_for(manifest.settings.rules), *rows]).encode(),
        RUN.header: replace(manifest, thinned=True).text(lineage).encode(),
    }


def _maze_file(manifest: Manifest) -> dict[str, bytes]:
    return {MAZE: text.encode()} if (text := manifest.settings.arena.text) else {}


class RunWriter:
    """Appends generations to a locked run."""

    def __init__(self, run: RunFolder, log: BinaryIO, rows: BinaryIO) -> None:
        self._run, self._folder = run, run.path
        self._checked: Brain | None = None  # The brain of the spot check in run.json.
        self._words = run.manifest.settings.arena.words
        self._log = log
        self._rows = rows
        self._versions = VersionWriter(run.path)
        self._log_bytes = log.tell()
        self._waiting: list[str] = []  # Rows of the history that are not committed yet.
        self._due = self._check_due = 0.0

    def write(self, event: Rounds | ExamProgress | Generation) -> None:
        if isinstance(event, Rounds):
            self._write_to_log(status.lines_of(event))
        elif isinstance(event, Generation):
            self._write_to_log(status.ending_lines(event.record, self._words).encode())
            digest = self._versions.save(event.record.version, event.brain)
            self._waiting.append(history.Entry(event.record, self._log_bytes, digest).text())
        if time.monotonic() >= self._due:
            self.commit()

    def record_spot_check(self, checkpoint: Checkpoint, *, is_last: bool = False) -> None:
        """Give a new champion its spot check as soon as time can be spared, since the run may be killed."""
        began = time.monotonic()
        if checkpoint.champion is not self._checked and (is_last or began >= self._check_due):
            self._checked, settings = checkpoint.champion, self._run.manifest.settings
            if spot_check := SpotCheck.of(self._checked, checkpoint.lineage.champion, settings):
                update_manifest(self._run, self._run.lineage, spot_check=spot_check)
                self._check_due = began + (time.monotonic() - began) / _SHARE_FOR_SPOT_CHECKS

    def _write_to_log(self, text: bytes) -> None:
        """Lines that a stopped run left after its last commit are kept, if `text` is the same as them."""
        with reporting_os_errors("write", path := self._folder / LOG):
            found = self._log.read(len(text))
            if not text.startswith(found):
                if _has_notes(path, self._log_bytes):
                    set_aside(path, as_copy=True)
                self._log.seek(self._log.truncate(self._log_bytes))
                found = b""
        _append(self._log, text[len(found) :])
        self._log_bytes += len(text)

    def commit(self) -> None:
        rows, self._waiting = "".join(self._waiting), []
        if rows:
            sync_folder(self._folder)
            _append(self._log, b"", sync=True)
            _append(self._rows, rows.encode(), sync=True)
            # A generation that could not be evolved again alike is committed as soon as it ends.
            if self._run.manifest.settings.arena.seeds_repeat:
                self._due = time.monotonic() + COMMIT_SECONDS


def _append(file: BinaryIO, content: bytes, *, sync: bool = False) -> None:
    with reporting_os_errors("write", file.name):
        _write_all(file, content)
        if sync:
            os.fsync(file.fileno())


def _write_all(file: BinaryIO, content: bytes) -> None:
    """An unbuffered file may take only part of a write. It is unbuffered so that `tail -f` sees each line."""
    while content:
        content = content[file.write(content) :]


@contextmanager
def appending(run: RunFolder, settings: Settings) -> Iterator[RunWriter]:
    """Open the run for more generations, after the last one that was committed."""
    if run.damage:
        run.require_history()
    log_bytes = _committed_log_bytes(run)
    with reporting_os_errors("write", run.path):
        _mend_log(run.path / LOG, log_bytes)
        _mend_versions(run)
        if history.ends_in_a_note(run.path / HISTORY):
            set_aside(run.path / HISTORY, as_copy=True)
        for file in run.path.glob(LEFTOVER_PATTERN):
            file.unlink()
    # Writing the history afresh drops a row that was cut off, and brings format 1's up to date.
    rows = (entry.text() for entry in run.entries())
    write_atomically(run.path / HISTORY, chain([history.header_for(settings.rules)], rows))
    run.manifest = run.manifest.evolving_from(run.lineage.generations + 1)
    drawn_at = None if run.lacks_rows else run.manifest.drawn_at
    update_manifest(run, run.lineage, settings=settings, drawn_at=drawn_at)

    with ExitStack() as files:
        with reporting_os_errors("write", run.path):
            log = files.enter_context(open_when_free(run.path / LOG, "a+b", buffering=0))
            table = files.enter_context(open_when_free(run.path / HISTORY, "ab", buffering=0))
            log.seek(log_bytes)
        point_latest_log_at(run.path / LOG)
        writer = RunWriter(run, log, table)
        try:
            yield writer
        except BaseException:
            with suppress(FastbrainError):  # The first failure is the one to report.
                writer.commit()
            raise
        writer.commit()


def _committed_log_bytes(run: RunFolder) -> int:
    return max((entry.log_bytes or 0 for entry in run.entries()), default=0)


def _has_notes(log: Path, start: int) -> bool:
    """Whether a user has added to the log: after byte `start`, it holds anything but status lines."""
    with suppress(FileNotFoundError), log.open("rb") as file:
        file.seek(start)
        return not all(is_status_line(line.decode(errors="replace")) for line in file)
    return False


def _mend_log(path: Path, committed: int) -> None:
    """Undo any conversion of its line ends, and check that its committed part ends with a verdict."""
    if not committed:
        return
    with suppress(FileNotFoundError):
        with path.open("rb") as log:
            is_converted = b"\r" in log.read(1000)
        if is_converted:
            write_atomically(path, _lines_of(path))
        with path.open("rb") as log:
            log.seek(max(committed - 2, 0))
            if log.read(2) == b"\n\n":
                return
    raise FastbrainError(
        f"{path} is missing, cut short or changed; rename {HISTORY}, and `resume` will rebuild both"
    )


def _lines_of(path: Path) -> Iterator[str]:
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        yield from file


def _mend_versions(run: RunFolder) -> None:
    """Refill the files that a power cut emptied, and turn format 1's hard links into files of their own."""
    for version in range(1, run.lineage.current.version + 1):
        path = run.path / version_name(version)
        with suppress(FileNotFoundError):
            file = path.stat()
            if not file.st_size or (file.st_nlink > 1 and file.st_size <= versions.SHARED_ABOVE_BYTES):
                write_atomically(path, run.file_of(version).read_bytes())
