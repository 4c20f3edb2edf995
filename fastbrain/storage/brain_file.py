"""Brain files in either format."""

from contextlib import closing
from itertools import chain
from pathlib import Path

from fastbrain.base.errors import FastbrainError
from fastbrain.base.limits import MAX_BRAIN_FILE_BYTES
from fastbrain.base.text import quoted, read_chunks
from fastbrain.brain import Brain
from fastbrain.storage import classic_format, native_format
from fastbrain.storage.listing import Damage

_READERS = {"fastbrain": native_format.read, "neuron": classic_format.read}


def read_brain(path: Path) -> Brain:
    with closing(read_chunks(path, "brain file", MAX_BRAIN_FILE_BYTES)) as chunks:
        opening = ""
        for chunk in chunks:
            opening += chunk
            if not chunk.isspace():
                break
        if not opening or opening.isspace():
            raise FastbrainError(f"{path}: not a brain file: it is empty")
        first_word = opening.lstrip()[:200].split(maxsplit=1)[0]
        try:
            if first_word.lower() not in _READERS:
                cause = f"not a brain file: it begins with {quoted(first_word)}, not 'fastbrain' or 'Neuron'"
                raise Damage(cause, 1 + opening.count("\n", 0, opening.index(first_word)))
            return _READERS[first_word.lower()](chain([opening], chunks))
        except Damage as damage:
            raise FastbrainError(f"{path}, line {damage.line}: {damage}") from None
