"""Reading a user's text file."""

from collections.abc import Generator
from pathlib import Path

from fastbrain.base.errors import FastbrainError, reporting_os_errors

_CHUNK_CHARACTERS = 1 << 18


def read_chunks(path: Path, what: str, most_bytes: int) -> Generator[str, None, None]:
    """The file's text in runs of whole lines, with LF line ends. `what` completes "not a …"."""
    not_text = FastbrainError(f"{path}: not a {what}: it is binary, or text that is not UTF-8")
    too_large = FastbrainError(f"{path}: larger than {most_bytes:,} bytes, the limit for a {what}")
    with reporting_os_errors("read", path), path.open(encoding="utf-8-sig") as file:
        if path.stat().st_size > most_bytes:
            raise too_large
        try:
            while chunk := file.read(_CHUNK_CHARACTERS):
                if "\0" in chunk:
                    raise not_text
                chunk += file.readline(most_bytes)
                most_bytes -= len(chunk)
                if most_bytes < 0:  # A pipe has no size to check beforehand.
                    raise too_large
                yield chunk
        except UnicodeDecodeError:
            raise not_text from None


def quoted(word: str) -> str:
    """A user's word, made safe and short enough for a one-line message."""
    return repr(word if len(word) <= 24 else word[:24] + "...")
