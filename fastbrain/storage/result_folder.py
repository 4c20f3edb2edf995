"""What the folders of runs, sweeps and the lab have in common: a JSON header, a lock and reserved names."""

import json
import os
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import filelock

from fastbrain.base.atomic import require_writable, require_writable_folder
from fastbrain.base.errors import FastbrainError, reporting_os_errors
from fastbrain.base.text import read_chunks

LOCK = ".lock"

_MOST_HEADER_BYTES = 50_000_000


@dataclass(frozen=True)
class FolderKind:
    noun: str
    header: str  # The JSON file that makes a folder one of this kind.
    format: str
    version: int
    names: str  # A pattern for the other files that it writes.
    version_key: str = "format_version"
    needs_empty_folder: bool = True

    def heading(self) -> dict[str, object]:
        """The first fields of a new header."""
        return {"format": self.format, self.version_key: self.version}

    def read_header(self, folder: Path) -> dict[str, Any]:
        if (folder / self.header).exists():
            return self.read_header_file(folder / self.header)
        if other := _kind_in(folder):
            cause = f"it holds a {other.noun}"
        elif folder.is_dir():
            cause = f"it has no {self.header}"
        else:
            cause = "it is a file" if folder.exists() else "there is no such folder"
        raise FastbrainError(f"{folder} is not a {self.noun} folder: {cause}")

    def read_header_file(self, path: Path) -> dict[str, Any]:
        """The fields of a header in this format version or an earlier one."""
        text = "".join(read_chunks(path, f"{self.noun}'s {self.header}", _MOST_HEADER_BYTES))
        try:
            fields = json.loads(text)
        except (ValueError, RecursionError) as error:
            line = getattr(error, "lineno", 1)
            raise FastbrainError(f"{path}, line {line}: damaged JSON, or not a {self.noun}") from None
        if not isinstance(fields, dict) or fields.get("format") != self.format:
            raise FastbrainError(f"{path} is not a {self.noun} of fastbrain's")
        version = fields.get(self.version_key)
        if type(version) is not int or version < 1:
            raise FastbrainError(f"{path} is damaged: it has no format version")
        if version > self.version:
            raise FastbrainError(f"{path} has format version {version}, which needs a newer fastbrain")
        return fields

    def is_in(self, folder: Path) -> bool:
        """Whether the folder is of this kind. Another program's file with the same name does not count."""
        with suppress(OSError), (folder / self.header).open("rb") as file:
            return (folder / LOCK).exists() or f'"{self.format}"'.encode() in file.read(200)
        return False

    def owns(self, name: str) -> bool:
        """Whether this kind writes a file of that name. Case is ignored, as on macOS and Windows."""
        return name.lower() in (self.header, LOCK) or re.fullmatch(self.names, name.lower()) is not None

    def require_room(self, folder: Path, first_files: Mapping[str, bytes] | None = None) -> None:
        """Refuse a folder where a new result could not be written, or would replace anything.

        `first_files` are written before the header. A killed start may have left them, which is fine.
        """
        with reporting_os_errors("use", folder):
            require_writable_folder(folder, folder)
            if kind := _kind_in(folder):
                raise FastbrainError(f"{folder} already holds a {kind.noun}; choose another folder")
            for file in folder.iterdir() if folder.exists() else ():
                content = (first_files or {}).get(file.name)
                if file.name.startswith(".") or (content is not None and file.read_bytes() == content):
                    continue
                if self.owns(file.name):
                    cause = f"holds {file.name}, which a {self.noun} would replace"
                    raise FastbrainError(f"{folder} {cause}; choose another folder")
                if self.needs_empty_folder:
                    raise FastbrainError(f"{folder} is not empty; choose another folder")

    @contextmanager
    def creating(self, folder: Path, first_files: Mapping[str, bytes] | None = None) -> Iterator[None]:
        """Make the folder and hold its lock, while the caller writes the header and the rest."""
        self.require_room(folder, first_files)
        with reporting_os_errors("create", folder):
            folder.mkdir(parents=True, exist_ok=True)
        with locked(folder):
            self.require_room(folder, first_files)  # Another process may have come first.
            yield

    @contextmanager
    def opening(self, folder: Path) -> Iterator[None]:
        """Hold the lock of an existing folder of this kind."""
        self.read_header(folder)  # So that no lock file is left in some other folder.
        with locked(folder):
            yield


RUN = FolderKind(
    "run",
    "run.json",
    "fastbrain run",
    4,
    r"history\.csv|status\.log|maze\.txt|brain\.(gv|svg|png)|mouse\.brain\.v[0-9]+",
    needs_empty_folder=False,
)
SWEEP = FolderKind(
    "sweep",
    "sweep.json",
    "fastbrain sweep",
    4,
    r"(results|summary)\.csv|(finished|learning|outcome)\.(png|svg)|maze\.txt"
    r"|.*-seed[0-9]+/(mouse\.brain|history\.csv|result\.json)",
)
LAB = FolderKind(
    "lab result",
    "result.json",
    "fastbrain-lab",
    2,
    r"(curve|raster|synapses|error)\.png|(rover|snake)\.gif|brain\.(gv|svg|png)|table\.txt"
    r"|(train|test)-(inputs|labels)\.txt",
    version_key="version",
)
KINDS = (RUN, SWEEP, LAB)


def _kind_in(folder: Path) -> FolderKind | None:
    return next((kind for kind in KINDS if kind.is_in(folder)), None)


def require_replaceable(path: Path, **inputs: Path | None) -> None:
    """Refuse to write over one of the command's `inputs`, or under a name that a result folder reserves."""
    real = Path(os.path.realpath(path))
    for folder in real.parents[:2]:
        for kind in KINDS:
            if kind.owns(real.relative_to(folder).as_posix()) and kind.is_in(folder):
                raise FastbrainError(f"{path} is a name that belongs to a {kind.noun}; choose another")
    for what, source in inputs.items():
        if source and source.is_file() and path.exists() and path.samefile(source):
            raise FastbrainError(f"{path} is the {what} being read; choose another name")
    require_writable(path)


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Hold the folder's lock. The operating system frees it if this process dies."""
    # `follow` takes the lock for an instant to see whether a run is live, hence the short wait.
    lock = filelock.FileLock(folder / LOCK, timeout=0.1, thread_local=False, fallback_to_soft=False)
    with reporting_os_errors("write to or lock", folder):
        try:
            lock.acquire()
        except filelock.Timeout:
            raise FastbrainError(f"another process is writing to {folder}") from None
    try:
        yield
    finally:
        lock.release()
