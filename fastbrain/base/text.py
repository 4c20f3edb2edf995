"""Reading a user's text file."""

import math
from collections.abc import Generator
from pathlib import Path

from fastbrain.base.errors import FastbrainError, reporting_os_errors

CHUNK_CHARACTERS = 1 << 18  # How much `read_chunks` reads at a time, before it finishes the line.
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]  # Strictest first: nearly any bytes are valid in the last.


def read_text(path: Path, what: str, most_bytes: int) -> str:
    """A whole file in UTF-8, UTF-16 or Windows-1252, with LF line ends. `what` names it in a refusal."""
    from charset_normalizer import from_bytes

    with reporting_os_errors("read", path), path.open("rb") as file:
        # A pipe has no size to check beforehand.
        if path.stat().st_size > most_bytes or len(content := file.read(most_bytes + 1)) > most_bytes:
            raise _too_large(path, what, most_bytes)
    # Not the library's best(), which is tuned for prose and reads the UTF-8 "1;−1" as Windows-1252.
    readings = from_bytes(content, cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False)
    reading = min(readings, key=lambda each: _ENCODINGS.index(each.encoding), default=None)
    if reading is None or "\0" in (text := str(reading)):
        raise FastbrainError(f"{path}: not a {what}: it is binary, or not in UTF-8, UTF-16 or Windows-1252")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_chunks(path: Path, what: str, most_bytes: int) -> Generator[str, None, None]:
    """A UTF-8 file in chunks of whole lines, with LF line ends. `what` names it in a refusal."""
    not_text = FastbrainError(f"{path}: not a {what}: it is binary, or text that is not UTF-8")
    too_large = _too_large(path, what, most_bytes)
    with reporting_os_errors("read", path), path.open(encoding="utf-8-sig") as file:
        if path.stat().st_size > most_bytes:
            raise too_large
        try:
            while chunk := file.read(CHUNK_CHARACTERS):
                if "\0" in chunk:
                    raise not_text
                chunk += file.readline(most_bytes)
                most_bytes -= len(chunk)
                if most_bytes < 0:  # A pipe has no size to check beforehand.
                    raise too_large
                yield chunk
        except UnicodeDecodeError:
            raise not_text from None


def _too_large(path: Path, what: str, most_bytes: int) -> FastbrainError:
    return FastbrainError(f"{path}: larger than {most_bytes:,} bytes, the limit for a {what}")


def quoted(word: str) -> str:
    """A user's word, made safe and short enough for a one-line message."""
    return repr(word if len(word) <= 24 else word[:24] + "...")
