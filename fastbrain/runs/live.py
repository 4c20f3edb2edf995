"""Looking in on a run from another process: whether it is still going, and the lines of its log."""

import sys
import time
from contextlib import suppress
from itertools import takewhile
from pathlib import Path

from fastbrain.evolution.lineage import Record
from fastbrain.runs.folder import LOG
from fastbrain.storage.result_folder import LOCK

SILENT_SECONDS = 1.0
_MOST_BYTES_PER_LINE = 200
_MOST_VERDICT_LINES = 10


def is_live(folder: Path) -> bool:
    """Whether its log was written just now or, failing that, some process holds its lock."""
    with suppress(OSError):
        if 0 <= time.time() - (folder / LOG).stat().st_mtime < SILENT_SECONDS:
            return True
    # Not through filelock, which would take the lock exclusively, and would write to the folder.
    with suppress(OSError), (folder / LOCK).open("rb", buffering=0) as lock:
        try:
            if sys.platform == "win32":
                lock.read(1)
            else:
                import fcntl

                fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except (BlockingIOError, PermissionError):
            return True
    return False


def trial_lines(folder: Path, record: Record, start: int, end: int, most: int) -> list[str] | None:
    """The last status lines between two places in the log; None if this record's verdict is not there."""
    first = max(start, end - (most + _MOST_VERDICT_LINES) * _MOST_BYTES_PER_LINE)
    text = _read(folder, first, end)
    if not text.endswith("\n") or f"Saving New Version {record.version}\n" not in text:
        return None
    return list(filter(is_status_line, text.splitlines(keepends=True)))[-most:]


def lines_under_way(folder: Path, start: int) -> list[str]:
    """The status lines written so far of an unfinished trial, from byte `start` of the log."""
    text = _read(folder, start, start + 1000 * _MOST_BYTES_PER_LINE)
    return list(takewhile(is_status_line, text.splitlines(keepends=True)))


def is_status_line(line: str) -> bool:
    return line.startswith("Won: ") and line.endswith(" \n")


def _read(folder: Path, start: int, end: int) -> str:
    """The log is never kept open, since Windows could then not thin the run."""
    with suppress(OSError), (folder / LOG).open("rb") as log:
        log.seek(start)
        return log.read(max(end - start, 0)).decode(errors="replace")
    return ""
