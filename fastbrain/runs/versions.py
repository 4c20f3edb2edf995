"""A run's brain files. The history holds the digest of each."""

import os
import stat
from contextlib import suppress
from pathlib import Path

from fastbrain.base.atomic import temporary_beside, write_atomically
from fastbrain.base.errors import reporting_os_errors
from fastbrain.base.own_files import digest_at, digest_of, set_aside
from fastbrain.brain import Brain
from fastbrain.storage.brains import native_format

SHARED_ABOVE_BYTES = 1 << 20  # An unchanged brain that is larger is saved as a hard link, not as a copy.


def version_name(version: int) -> str:
    return f"mouse.brain.v{version}"


def content_of(brain: Brain) -> bytes:
    return b"".join(native_format.write(brain))


def remove(path: Path) -> None:
    with suppress(FileNotFoundError):
        if os.name == "nt":  # Windows will not delete a write-protected file.
            path.chmod(stat.S_IWRITE)
        path.unlink()


class VersionWriter:
    """Saves version after version. It never destroys what it finds in a version's place."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._temporary = folder, temporary_beside(folder / "version")
        self._brain: Brain | None = None
        self._original: Path | None = None  # The first file that holds the current brain.

    def save(self, version: int, brain: Brain) -> str:
        """Return the file's digest."""
        path = self._folder / version_name(version)
        if brain is not self._brain:
            self._brain, self._content, self._original = brain, content_of(brain), None
            self._digest = digest_of(self._content)
        with reporting_os_errors("write", path):
            if os.path.lexists(path) and self._is_in_place(path):
                return self._digest
            if self._original is None:
                write_atomically(path, self._content)
                self._original = path
            elif len(self._content) <= SHARED_ABOVE_BYTES or not self._share(self._original, path):
                # A copy is not synced. If a power cut empties it, `RunFolder.file_of` finds the original.
                self._temporary.write_bytes(self._content)
                self._temporary.replace(path)
        return self._digest

    def _is_in_place(self, path: Path) -> bool:
        """Whether an earlier try saved it already. Anything else there is set aside."""
        if path.is_file() and digest_at(path) == self._digest:
            return True
        if not path.is_file() or path.stat().st_size:
            set_aside(path)
        return False

    def _share(self, original: Path, path: Path) -> bool:
        with suppress(OSError):  # This file system has no hard links, or the file has too many.
            original.chmod(original.stat().st_mode & ~0o222)
            os.link(original, path)
            return True
        self._original = path
        return False
