"""Under a name that we chose, a file is replaced only if it is still exactly what we wrote.

A hidden list in each folder holds the name and the digest of each file that we wrote there. Anything else
is a user's. In a result's folder it is set aside as kept-NAME, and elsewhere we take the next free name.
"""

import hashlib
import os
import shutil
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from fastbrain.base.atomic import write_atomically
from fastbrain.base.errors import reporting_os_errors
from fastbrain.base.notices import notices

WRITTEN = ".fastbrain-written"

Name = TypeVar("Name")


def digest_of(content: bytes) -> str:
    """A short checksum. It ignores the kind of line end, a byte-order mark, and white space at the end."""
    return _digest(hashlib.sha256(_plain(content)))


def digest_at(path: Path) -> str:
    with reporting_os_errors("read", path):
        return digest_of(path.read_bytes())


def is_in_the_way(path: Path) -> bool:
    """Whether something has this name, other than a file that is still as we wrote it."""
    with suppress(OSError):
        if _is_writable_file(path):
            written = path.with_name(WRITTEN).read_bytes().splitlines()
            return _entry(path, digest_of(path.read_bytes())) not in written
    return os.path.lexists(path)


def remember(path: Path, digest: str) -> None:
    """Add a file to its folder's list of those that we wrote."""
    with reporting_os_errors("write", path), path.with_name(WRITTEN).open("ab") as written:
        written.write(b"\n" + _entry(path, digest))  # The line end goes first, in case the last was cut off.


def write_own(path: Path, content: bytes | str) -> None:
    """Write a file in a result's folder. It is listed first, so that a kill cannot leave it unlisted."""
    content = content if isinstance(content, bytes) else content.encode(errors="replace")
    remember(path, digest_of(content))
    if is_in_the_way(path):
        # It is copied if it can be, not renamed, so that it is still in its place if the writing fails.
        set_aside(path, as_copy=_is_writable_file(path))
    write_atomically(path, content)


def remove_own(path: Path) -> None:
    if is_in_the_way(path):
        set_aside(path)
    with reporting_os_errors("remove", path):
        path.unlink(missing_ok=True)


def set_aside(path: Path, *, as_copy: bool = False) -> None:
    kept = path.with_name(f"kept-{path.name}")
    kept = first_free(kept, lambda number: path.with_name(f"kept-{number}-{path.name}"), os.path.lexists)
    with reporting_os_errors("set aside", path):
        (shutil.copy2 if as_copy else os.rename)(path, kept)
    notices.warning(f"{path} may hold work of yours, so it is kept as {kept.name}")


def free_name(path: Path) -> Path:
    """For a file outside any result's folder: NAME.png or, if that is a user's, NAME-2.png, and so on.

    Call `remember` once the file is written.
    """
    free = first_free(path, lambda number: path.with_stem(f"{path.stem}-{number}"), is_in_the_way)
    if free != path:
        notices.warning(f"{path} may hold work of yours, so the name {free.name} is used")
    return free


def first_free(name: Name, numbered: Callable[[int], Name], is_taken: Callable[[Name], bool]) -> Name:
    """The name or, if it is taken, the first of `numbered(2)`, `numbered(3)` … that is not."""
    number = 1
    while is_taken(name):
        number += 1
        name = numbered(number)
    return name


class GrowingFile:
    """A file that we write and then add lines to. Its new digest is listed with each line."""

    def __init__(self, path: Path, text: str) -> None:
        write_own(path, content := text.encode(errors="replace"))
        self._path, self._so_far = path, hashlib.sha256(_plain(content))

    def append(self, line: str) -> None:
        content, longer = line.encode(errors="replace"), self._so_far.copy()
        longer.update(b"\n" + _plain(content))
        remember(self._path, _digest(longer))
        with self._path.open("ab") as file:
            file.write(content)
        self._so_far = longer


def _is_writable_file(path: Path) -> bool:
    """We write no links, and a user who write-protects a file wants it kept."""
    return path.is_file() and not path.is_symlink() and bool(path.stat().st_mode & 0o222)


def _entry(path: Path, digest: str) -> bytes:
    return os.fsencode(f"{digest} {path.name}")


def _plain(content: bytes) -> bytes:
    return content.removeprefix("\ufeff".encode()).replace(b"\r\n", b"\n").rstrip()


def _digest(state: "hashlib._Hash") -> str:
    return "d" + state.hexdigest()[:15]  # The letter keeps a spreadsheet from taking it for a number.
