"""Where results go by default, and what a path that a user typed stands for."""

import os
import re
import stat
import time
from contextlib import suppress
from pathlib import Path

from fastbrain.base.atomic import temporary_beside
from fastbrain.base.errors import FastbrainError, reporting_os_errors
from fastbrain.base.own_files import first_free, set_aside

RUNS = Path("runs")
LATEST = "latest"
LATEST_LOG = "latest.log"

PathLike = str | os.PathLike[str]

_DATED_RUN = re.compile(r"([0-9]{8}-[0-9]{6})-seed[0-9]+(-[0-9]+)?")


def new_folder(label: str) -> Path:
    """Make a dated folder under runs/. Commands that start in the same second each get their own."""
    stem = f"{time.strftime('%Y%m%d-%H%M%S')}-{label}"
    with reporting_os_errors("create a folder in", RUNS):
        RUNS.mkdir(exist_ok=True)
        while True:
            folder = first_free(RUNS / stem, lambda number: RUNS / f"{stem}-{number}", os.path.lexists)
            with suppress(FileExistsError):
                folder.mkdir()
                return folder


def point_latest_at(folder: Path) -> None:
    """Link runs/latest to the folder, for other programs. `resolved` works even where links do not."""
    latest = folder.with_name(LATEST)
    with suppress(OSError, FastbrainError):
        if latest.exists() and not latest.is_symlink():  # Zipping or copying turned the link into a folder.
            set_aside(latest)
        link = temporary_beside(latest)
        try:
            link.symlink_to(folder.name, target_is_directory=True)
            link.replace(latest)
        except OSError:
            link.unlink(missing_ok=True)
            latest.unlink(missing_ok=True)  # A link to an older run would mislead.


def point_latest_log_at(log: Path) -> None:
    """Give the log of a run in runs/ the second name runs/latest.log, if hard links are possible.

    `tail -F` notices at once when a file is renamed over that name. It would not notice a symbolic link move.
    """
    runs = log.absolute().parent.parent
    if runs.name != RUNS.name:
        return
    latest, link = runs / LATEST_LOG, temporary_beside(runs / LATEST_LOG)
    with suppress(OSError, FastbrainError):
        try:
            os.link(log, link)
            if os.path.lexists(latest) and not _is_empty_or_a_second_name(latest):
                set_aside(latest)
            link.replace(latest)
        finally:
            link.unlink(missing_ok=True)


def _is_empty_or_a_second_name(path: Path) -> bool:
    """Whether the file is empty or has another hard link, so that replacing it loses nothing."""
    file = path.lstat()
    return stat.S_ISREG(file.st_mode) and (file.st_size == 0 or file.st_nlink > 1)


def release_latest_log(log: Path) -> None:
    """Call it before deleting a log, or runs/latest.log would keep the log on the disk."""
    latest = log.absolute().parent.parent / LATEST_LOG
    with suppress(OSError):
        if latest.samefile(log):
            latest.unlink()
            latest.touch()  # A `tail -F` that starts while the name is missing can miss short runs.


def resolved(typed: PathLike, what: str = "a path") -> Path:
    """The path, with `latest` and any other link to a folder replaced by the folder that it means now.

    Call it once, since another `evolve` may move `runs/latest` at any moment.
    """
    if not isinstance(typed, str | os.PathLike) or not isinstance(text := os.fspath(typed), str):
        raise FastbrainError(f"{what} must be text or a Path, not {type(typed).__name__}")
    if not text or "\0" in text:
        raise FastbrainError(f"{what} cannot be {text!r}")
    path = Path()
    for part in Path(text).parts:
        path /= part
        is_link = os.path.islink(path) and os.path.isdir(path)  # noqa: PTH112, PTH114  # These never raise.
        if part.lower() == LATEST and not is_link:
            path = _newest_run(path.parent) or path
        elif is_link:
            real = path.resolve()
            # A link to a folder beside it stays as short as it was typed.
            path = path.with_name(real.name) if real.parent == path.parent.resolve() else real
    return path


def _newest_run(folder: Path) -> Path | None:
    with suppress(OSError):
        dated = [
            (match[1], (run / "run.json").stat().st_mtime_ns, run)
            for run in folder.iterdir()
            if (match := _DATED_RUN.fullmatch(run.name)) and (run / "run.json").exists()
        ]
        return max(dated)[-1] if dated else None
    return None
