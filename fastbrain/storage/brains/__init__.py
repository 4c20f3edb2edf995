"""Brain files: reading ours and the original program's, and the table of formats that can be written."""

import json
from collections.abc import Callable, Iterable
from contextlib import closing
from importlib.resources import files
from itertools import chain
from pathlib import Path

from fastbrain.base.errors import FastbrainError
from fastbrain.base.limits import MAX_BRAIN_FILE_BYTES
from fastbrain.base.notices import notices
from fastbrain.base.text import quoted, read_chunks
from fastbrain.base.words import printable
from fastbrain.brain import Brain
from fastbrain.model import SENSOR_NAMES
from fastbrain.paths import Graph
from fastbrain.storage.brains import classic_format, native_format
from fastbrain.storage.brains.neuron_lines import text_of
from fastbrain.storage.brains.tokens import BrainFileError
from fastbrain.tasks.arena import TaskArena

_READERS = {"fastbrain": native_format.read, "neuron": classic_format.read}

_SENSES = '''

def senses(observation):
    """The four smells of an observation: a number, a list or a numpy array."""
    numbers = observation.flat if hasattr(observation, "flat") else observation
    if not isinstance(numbers, Iterable):
        numbers = [numbers]
    smells = smells_of([float(number) for number in numbers], OBSERVE, SCALES)
    return [0 if is_numb else smell for smell, is_numb in zip(smells, NUMB)]
'''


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


def _python(brain: Brain) -> Iterable[str | bytes]:
    yield f"# A brain of {brain.nodes:,} neurons, and the model that runs it. Run this file, or import it:\n"
    yield "#\n#     mouse = Mouse(BRAIN, seed=1)\n#     motors = mouse.tick([7, 0, 0, 12])\n\n"
    yield from _model_and_table(brain)
    yield '\nif __name__ == "__main__":\n    main(BRAIN)\n'


def python_for_task(brain: Brain, task: TaskArena) -> Iterable[str | bytes]:
    """With the vote and, unless they were the user's own, the senses. Only numbers come from the run."""
    smells = "senses(observation)" if task.observe else "your_senses(observation)"
    yield f"# A brain of {brain.nodes:,} neurons for a task, and the model that runs it. Import this file:\n"
    yield "#\n#     voter = Voter(Mouse(BRAIN, seed=1), ACTIONS, TICKS)\n"
    yield "#     voter.reset()  # Before each episode.\n"
    yield f"#     action = voter.vote({smells})\n\n"
    yield from _model_and_table(brain)
    yield f"ACTIONS = {tuple(task.actions)}\nTICKS = {task.ticks}\n"
    plain = files("fastbrain.tasks").joinpath("plain.py").read_text("utf-8")
    yield plain[plain.index("\n\ndef ") :]  # Its imports are here already.
    if task.observe:
        numbness = [sensor in task.numb for sensor in SENSOR_NAMES]
        yield f"\n\nOBSERVE = {tuple(task.observe)}\nSCALES = {tuple(task.scales)}\nNUMB = {numbness}\n"
        yield _SENSES


def _model_and_table(brain: Brain) -> Iterable[str | bytes]:
    """The neurons are a table in a string, because Python needs gigabytes to compile a million tuples."""
    yield files("fastbrain.simulation").joinpath("plain.py").read_text("utf-8")
    yield f'\n\n# neuron kind voltage -> targets\nBRAIN = Brain.from_table({brain.nodes:_}, """\n'
    yield from text_of(brain, Graph.of(brain).numbers, native_format.LAYOUT)
    yield '""")\n'


FORMATS: dict[str, Callable[[Brain], Iterable[str | bytes]]] = {
    "fastbrain": native_format.write,
    "classic": classic_format.write,
    "graphml": _graphml,
    "json": _json,
    "python": _python,
}
