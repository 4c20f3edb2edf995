"""A mark near the start of each picture that we draw, so that a user's file is never taken for one."""

import os
import zlib
from contextlib import suppress
from pathlib import Path

from fastbrain.base.own_files import first_free

SIGNATURE = "Drawn by fastbrain"

_END_OF_REPORT_TITLE = " · fastbrain</title>"  # The reports of every release have it.
_BYTES_SEARCHED = 2000
_PNG_HEADER_BYTES = 33


def signed(picture: bytes, format: str) -> bytes:
    """A "png" or an "svg", with the signature as a comment."""
    if format == "png":
        text = b"Comment\0" + SIGNATURE.encode()
        chunk = len(text).to_bytes(4) + b"tEXt" + text + zlib.crc32(b"tEXt" + text).to_bytes(4)
        return picture[:_PNG_HEADER_BYTES] + chunk + picture[_PNG_HEADER_BYTES:]
    if format == "svg":
        return picture.replace(b"<svg", f"<!-- {SIGNATURE} -->\n<svg".encode(), 1)
    return picture


def is_taken(path: Path) -> bool:
    """Whether something is there, other than a picture or a report that we wrote."""
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                start = file.read(_BYTES_SEARCHED)
            return not any(mark.encode() in start for mark in (SIGNATURE, _END_OF_REPORT_TITLE))
    return os.path.lexists(path)


def free_or_ours(path: Path) -> Path:
    """For a name that we chose: NAME.png or, if that is taken, the first of NAME-2.png … that is not."""
    return first_free(path, lambda number: path.with_stem(f"{path.stem}-{number}"), is_taken)
