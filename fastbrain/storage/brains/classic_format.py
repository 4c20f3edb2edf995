"""The original program's brain file: a record of words for every neuron."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from fastbrain.base.errors import FastbrainError
from fastbrain.base.jit import lean_jit
from fastbrain.base.limits import MAX_CLASSIC_EXPORT_NODES
from fastbrain.base.text import quoted
from fastbrain.brain import Brain, Bytes, Numbers
from fastbrain.model import MAX_CONNECTIONS, MAX_NODES, MAX_VOLTAGE, MIN_NODES
from fastbrain.storage.brains import tokens
from fastbrain.storage.brains.neuron_lines import Layout, text_of
from fastbrain.storage.brains.tokens import BrainFileError

_LAYOUT = Layout("Neuron ", "\nKind ", "\nVoltage ", "\nConnection ", "\nConnection ", "\nEndNeuron\n\n")
_NEURON, _KIND, _VOLTAGE = map(tokens.code_of, ("neuron", "kind", "voltage"))
_CONNECTION, _END = map(tokens.code_of, ("connection", "endneuron"))

# The parser's states: what the next word must be, in the order of a neuron's record.
# An even state expects a keyword, which `_KEYWORDS[state // 2]` spells. An odd one expects its value.
_RECORD, _NUMBER, _KIND_WORD, _A_KIND, _VOLTAGE_WORD, _A_VOLTAGE, _MORE, _TARGET = range(8)
_KEYWORDS = ("Neuron", "Kind", "Voltage", "Connection or EndNeuron")

# What the parser carries from one chunk to the next. `highest` is the highest target so far.
_STATE = np.dtype([(name, "i8") for name in ("expects", "number", "kind", "voltage", "degree", "highest")])


def write(brain: Brain) -> Iterator[bytes]:
    if brain.nodes > MAX_CLASSIC_EXPORT_NODES:
        raise FastbrainError(
            f"the classic format lists every neuron, so its limit is {MAX_CLASSIC_EXPORT_NODES:,}; "
            f"this brain has {brain.nodes:,}"
        )
    return text_of(brain, range(brain.nodes), _LAYOUT)


def read(chunks: Iterable[str]) -> Brain:
    states = np.zeros(1, _STATE)
    state = states[0]
    all_columns, all_targets = [], []
    for chunk in tokens.tokens_of(chunks, by_lines=False):
        columns = np.empty((3, len(chunk.codes) // 7 + 1), np.uint8)  # A neuron takes at least 7 words.
        targets = np.empty(len(chunk.codes) // 2 + 1, np.int64)
        taken, neurons, connections, highest_at = _parse(chunk.codes, states, columns, targets)
        if taken < len(chunk.codes):
            cause = _fault(state["expects"], state["number"], chunk.word(taken), chunk.codes[taken])
            raise BrainFileError(cause, chunk.line(taken))
        all_columns.append(columns[:, :neurons])
        all_targets.append(targets[:connections].copy())
        if highest_at >= 0:  # Only the file's end shows whether the brain has a neuron with so high a number.
            chunk_of_highest, index_of_highest = chunk, highest_at

    nodes = int(state["number"])
    if state["expects"] != _RECORD:
        raise BrainFileError(f"the file is cut short inside neuron {nodes}", chunk.line(-1))
    if nodes < MIN_NODES:
        cause = f"the file is cut short: it has {nodes} neurons, and a brain has at least {MIN_NODES}"
        raise BrainFileError(cause, chunk.line(-1))
    if state["highest"] >= nodes:
        cause = f"target {state['highest']} is outside the brain, whose last neuron is {nodes - 1}"
        raise BrainFileError(f"{cause} (is the file cut short?)", chunk_of_highest.line(index_of_highest))
    arrays = np.arange(nodes), *np.concatenate(all_columns, axis=1), np.concatenate(all_targets)
    return Brain.unchecked(nodes, 0, *arrays)


@lean_jit
def _parse(codes: Numbers, states: Any, columns: Bytes, targets: Numbers) -> tuple[int, int, int, int]:
    """Read up to the first fault, filling `targets`, and `columns` with kinds, voltages and degrees.

    Return how many words, neurons and targets were read, and the index of a new highest target, or -1.
    """
    state = states[0]
    expects = state.expects
    taken = neurons = connections = 0
    highest_at = -1
    for code in codes:
        if expects == _TARGET and 0 <= code < MAX_NODES:
            targets[connections] = code
            connections += 1
            state.degree += 1
            if code > state.highest:
                state.highest, highest_at = code, taken
            expects = _MORE
        elif expects == _MORE and code == _END:
            columns[0, neurons] = state.kind
            columns[1, neurons] = state.voltage
            columns[2, neurons] = state.degree
            neurons += 1
            state.number += 1
            state.degree = 0
            expects = _RECORD
        elif expects == _A_KIND and 0 <= tokens.FIRST_KIND - code < 3:
            state.kind = tokens.FIRST_KIND - code
            expects = _VOLTAGE_WORD
        elif expects == _A_VOLTAGE and 0 <= code <= MAX_VOLTAGE:
            state.voltage = code
            expects = _MORE
        elif (
            (expects == _RECORD and code == _NEURON)
            or (expects == _NUMBER and code == state.number)
            or (expects == _KIND_WORD and code == _KIND)
            or (expects == _VOLTAGE_WORD and code == _VOLTAGE)
            or (expects == _MORE and code == _CONNECTION and state.degree < MAX_CONNECTIONS)
        ):
            expects += 1
        else:
            break
        taken += 1
    state.expects = expects
    return taken, neurons, connections, highest_at


def _fault(expects: int, number: int, word: str, code: int) -> str:
    if expects == _NUMBER and code >= 0:
        fault = "listed twice" if code < number else "out of order"
        return f"neuron {code} is {fault}; expected neuron {number}"
    if expects in (_NUMBER, _TARGET):
        what = "a target" if expects == _TARGET else "a neuron's number"
        return tokens.not_in_range(word, what, 0, MAX_NODES - 1)
    if expects == _A_KIND:
        return tokens.bad_kind(word)
    if expects == _A_VOLTAGE:
        return tokens.bad_voltage(word)
    if expects == _MORE and code == _CONNECTION:
        return tokens.too_many_connections(number)
    expected = _KEYWORDS[expects // 2]
    is_cut = any(keyword.startswith(word.lower()) for keyword in expected.lower().split())
    hint = " (is the file cut short?)" if is_cut else ""
    return f"expected {expected}, not {quoted(word)}{hint}"
