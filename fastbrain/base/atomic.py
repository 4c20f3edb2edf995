"""Writing a file so that a crash leaves the old one or the new one, never a part."""

import os
import secrets
import shutil
import stat
import sys
import time
from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from itertools import count
from pathlib import Path
from typing import BinaryIO, Literal

from fastbrain.base.errors import FastbrainError, reporting_os_errors
from fastbrain.base.notices import notices
from fastbrain.base.words import printable

LEFTOVER_PATTERN = ".fastbrain-*.tmp"

OPEN_FILES_ARE_LOCKED = sys.platform == "win32"  # Whether a file cannot be replaced while it is open.
_SHARING_VIOLATION = 32  # The code of Windows' error for a file that another program has open.
_PAUSES_FOR_A_READER = (0.002, 0.01, 0.04, 0.1, 0.2)

Content = bytes | str | Iterable[str | bytes]


def temporary_beside(path: Path) -> Path:
    return path.with_name(LEFTOVER_PATTERN.replace("*", secrets.token_hex(6)))


def require_writable(path: Path) -> int | None:
    """Refuse a file that could not, or should not, be written. If it exists, return its permissions."""
    with reporting_os_errors("write", path):
        if not path.exists():
            require_writable_folder(Path(os.path.realpath(path)).parent, path)
            return None
        mode = path.stat().st_mode
    if not stat.S_ISREG(mode):
        raise FastbrainError(f"cannot write {path}: it is a folder or a device, not a file")
    # A rename would replace even a protected file. os.access allows root anything, so check the mode too.
    if not mode & 0o222 or not os.access(path, os.W_OK):
        raise FastbrainError(f"cannot write {path}: it is write-protected")
    return stat.S_IMODE(mode)


def require_writable_folder(folder: Path, wanted: Path) -> None:
    """The folder need not exist yet. `wanted` is the path that a refusal names."""
    nearest = next(path for path in (folder, *folder.parents) if os.path.lexists(path))
    if not nearest.is_dir():
        raise FastbrainError(f"cannot write {wanted}: {nearest} is not a folder")
    if not os.access(nearest, os.W_OK):
        raise FastbrainError(f"cannot write {wanted}: {nearest} is read-only")


def write_atomically(path: Path, content: Content) -> None:
    """Text is written as UTF-8 with LF. Missing folders are made, and a replaced file keeps its mode.

    An iterable `content` may run a user's code. An error that it raises is passed on as it is, and is not
    reported as a failure to write.
    """
    mode = require_writable(path)
    writing = partial(reporting_os_errors, "write", path)
    with writing():
        destination = Path(os.path.realpath(path))
        destination.parent.mkdir(parents=True, exist_ok=True)
        temporary = temporary_beside(destination)
        file = temporary.open("xb")
    try:
        if mode is not None:
            with suppress(OSError):  # Some file systems have no modes.
                temporary.chmod(mode)
        for piece in [content] if isinstance(content, bytes | str) else content:
            with writing():
                file.write(piece if isinstance(piece, bytes) else piece.encode(errors="replace"))
        with writing():
            file.flush()
            os.fsync(file.fileno())
            file.close()
            _replace(temporary, destination)
    except BaseException:
        with suppress(OSError):
            file.close()
        with suppress(OSError):
            temporary.unlink()
        raise


def _replace(temporary: Path, destination: Path) -> None:
    """Windows cannot replace a file that is open. Wait a little for it to close, then overwrite in place."""
    for pause in _PAUSES_FOR_A_READER:
        try:
            temporary.replace(destination)
            return
        except PermissionError:
            if not (OPEN_FILES_ARE_LOCKED and destination.exists()):
                raise
        time.sleep(pause)
    with temporary.open("rb") as new, open_when_free(destination, "r+b") as file:
        shutil.copyfileobj(new, file)
        file.truncate()
        os.fsync(file.fileno())
    temporary.unlink()


def open_when_free(path: Path, mode: Literal["ab", "a+b", "r+b"], buffering: int = -1) -> BinaryIO:
    """Open for writing. On Windows a spreadsheet forbids that while it shows the file, so wait for it."""
    for attempt in count():
        with suppress(PermissionError):
            return path.open(mode, buffering)
        if not _is_held_open(path):
            break
        if attempt == 0:
            notices.warning(f"Waiting for another program to close {printable(str(path))}")
        time.sleep(_PAUSES_FOR_A_READER[-1])
    return path.open(mode, buffering)


def _is_held_open(path: Path) -> bool:
    """Renaming a file to its own name fails on Windows with an error that tells. A failed open does not."""
    try:
        path.rename(path)
    except OSError as error:
        return getattr(error, "winerror", None) == _SHARING_VIOLATION
    return False


def sync_folder(folder: Path) -> None:
    """Make the folder's new names survive a power cut. Windows cannot do this, and does not need to."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
