"""Brain files: reading ours and the original program's, and the table of formats that can be written."""

import json
from collections.abc import Callable, Iterable
from contextlib import closing
from itertools import chain
from pathlib import Path

from fastbrain.base.errors import FastbrainError
from fastbrain.base.limits import MAX_BRAIN_FILE_BYTES
from fastbrain.base.notices import notices
from fastbrain.base.text import quoted, read_chunks
from fastbrain.base.words import printable
from fastbrain.brain import Brain
from fastbrain.storage.brains import classic_format, native_format, python_format
from fastbrain.storage.brains.tokens import BrainFileError

_READERS = {"fastbrain": native_format.read, "neuron": classic_format.read}


def read_brain(path: Path) -> Brain:
    with closing(read_chunks(path, "brain file", MAX_BRAIN_FILE_BYTES)) as chunks:
        opening = ""
        for chunk in chunks:
            opening += chunk
            if not chunk.isspace():
                break
        if not opening.strip():
            raise FastbrainError(f"{path}: not a brain file: it is empty")
        first_word = opening.lstrip()[:200].split(maxsplit=1)[0]
        try:
            if first_word.lower() not in _READERS:
                cause = f"not a brain file: it begins with {quoted(first_word)}, not 'fastbrain' or 'Neuron'"
                raise BrainFileError(cause, 1 + opening.count("\n", 0, opening.index(first_word)))
            brain = _READERS[first_word.lower()](chain([opening], chunks))
        except BrainFileError as error:
            raise FastbrainError(f"{path}, line {error.line}: {error}") from None
    if first_word.lower() == "neuron":  # It has no end mark, so only its size can show that it was cut short.
        notices.info(f"Read {printable(path.name)} as a classic brain file of {brain.nodes:,} neurons")
    return brain


def _graphml(brain: Brain) -> Iterable[str]:
    import networkx as nx

    yield '<?xml version="1.0" encoding="UTF-8"?>\n'
    yield from (line + "\n" for line in nx.generate_graphml(brain.to_networkx(), named_key_ids=True))


def _json(brain: Brain) -> Iterable[str]:
    import networkx as nx

    yield json.dumps(nx.node_link_data(brain.to_networkx(), edges="edges"), indent=1) + "\n"


FORMATS: dict[str, Callable[[Brain], Iterable[str | bytes]]] = {
    "fastbrain": native_format.write,
    "classic": classic_format.write,
    "graphml": _graphml,
    "json": _json,
    "python": python_format.write,
}
