"""Any text, reduced to a–z and single spaces."""

import re
import string
import unicodedata
from pathlib import Path

from fastbrain.base.errors import FastbrainError
from fastbrain.base.text import read_text
from fastbrain.lab.limits import MAX_TEXT_BYTES, MIN_LETTERS

ALPHABET = string.ascii_lowercase + " "


def plain_letters(text: str) -> str:
    """Accents are dropped, and every run of other characters becomes one space."""
    parts = unicodedata.normalize("NFKD", text).casefold()
    dropped = {ord(part): None for part in set(parts) if unicodedata.category(part) in ("Mn", "Cf")}
    return re.sub("[^a-z]+", " ", parts.translate(dropped))


def read_letters(path: Path) -> str:
    letters = plain_letters(read_text(path, "text to learn from", MAX_TEXT_BYTES)).strip()
    if len(letters) < MIN_LETTERS:
        raise FastbrainError(
            f"{path}: too short to learn from: it has {len(letters)} letters (a-z and spaces), "
            f"and needs {MIN_LETTERS}"
        )
    return letters
