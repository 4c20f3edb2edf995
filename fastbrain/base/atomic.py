"""Writing a file so that a crash leaves the old one or the new one, never a part."""

import os
import secrets
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from fastbrain.base.errors import FastbrainError, reporting_os_errors

LEFTOVER_PATTERN = ".fastbrain-*.tmp"


def temporary_beside(path: Path) -> Path:
    return path.with_name(LEFTOVER_PATTERN.replace("*", secrets.token_hex(6)))


def write_atomically(path: Path, content: bytes | str | Iterable[str]) -> None:
    """Text is written as UTF-8 with LF. Missing folders are made."""
    with reporting_os_errors("write", path):
        if path.exists() and not path.is_file():
            raise FastbrainError(f"cannot write {path}: it is a folder or a device, not a file")
        destination = Path(os.path.realpath(path))
        destination.parent.mkdir(parents=True, exist_ok=True)
        temporary = temporary_beside(destination)
        try:
            with temporary.open("xb") as file:
                for piece in [content] if isinstance(content, bytes | str) else content:
                    file.write(piece if isinstance(piece, bytes) else piece.encode(errors="replace"))
                file.flush()
                os.fsync(file.fileno())
            temporary.replace(destination)
        except BaseException:
            with suppress(OSError):
                temporary.unlink()
            raise


def sync_folder(folder: Path) -> None:
    """Make new names durable. Windows and some file systems cannot, and need not."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
