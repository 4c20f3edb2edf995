"""The original program's brain file: a record of words for every neuron."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from fastbrain.base.jit import lean_jit
from fastbrain.base.text import quoted
from fastbrain.brain import Brain, Bytes, Numbers
from fastbrain.model import MAX_CONNECTIONS, MAX_NODES, MAX_VOLTAGE, MIN_NODES
from fastbrain.storage.brains.neuron_lines import (
    FIRST_KIND,
    BrainFileError,
    bad_kind,
    bad_voltage,
    listing,
    not_in_range,
    too_many_connections,
)
from fastbrain.storage.brains.tokens import code_of, tokens_of

_WORDS = (b"Neuron ", b"\nKind ", b"\nVoltage ", b"\nConnection ", b"\nConnection ", b"\nEndNeuron\n\n")
_NEURON, _KIND, _VOLTAGE, _CONNECTION, _END = map(
    code_of, ("neuron", "kind", "voltage", "connection", "endneuron")
)

# What the next word must be. The keywords are the even ones.
_RECORD, _NUMBER, _KIND_WORD, _A_KIND, _VOLTAGE_WORD, _A_VOLTAGE, _MORE, _TARGET = range(8)
_KEYWORDS = ("Neuron", "Kind", "Voltage", "Connection or EndNeuron")

_STATE = np.dtype([(name, "i8") for name in ("expects", "number", "kind", "voltage", "degree", "farthest")])


def write(brain: Brain) -> Iterator[bytes]:
    return listing(brain, range(brain.nodes), _WORDS)


def read(chunks: Iterable[str]) -> Brain:
    states, columns, targets = np.zeros(1, _STATE), [], []
    state = states[0]
    for tokens in tokens_of(chunks, by_lines=False):
        some, ends = (
            np.empty((3, len(tokens.codes) // 7 + 1), np.uint8),
            np.empty(len(tokens.codes) // 2 + 1, np.int64),
        )
        taken, neurons, connections, farthest_at = _parse(tokens.codes, states, some, ends)
        if taken < len(tokens.codes):
            cause = _fault(state["expects"], state["number"], tokens.word(taken), tokens.codes[taken])
            raise BrainFileError(cause, tokens.line(taken))
        columns.append(some[:, :neurons])
        targets.append(ends[:connections].copy())
        if farthest_at >= 0:  # It can be judged only at the end.
            farthest = tokens, farthest_at

    nodes = int(state["number"])
    if state["expects"] != _RECORD:
        raise BrainFileError(f"the file is cut short inside neuron {nodes}", tokens.line(-1))
    if nodes < MIN_NODES:
        cause = f"the file is cut short: it has {nodes} neurons, and a brain has at least {MIN_NODES}"
        raise BrainFileError(cause, tokens.line(-1))
    if state["farthest"] >= nodes:
        cause = f"target {state['farthest']} is outside the brain, whose last neuron is {nodes - 1}"
        raise BrainFileError(f"{cause} (is the file cut short?)", farthest[0].line(farthest[1]))
    return Brain._unchecked(
        nodes, 0, np.arange(nodes), *np.concatenate(columns, axis=1), np.concatenate(targets)
    )


@lean_jit
def _parse(codes: Numbers, states: Any, columns: Bytes, targets: Numbers) -> tuple[int, int, int, int]:
    """As far as the first fault. Return the words, neurons and targets taken, and where the farthest is."""
    state, taken, neurons, connections, farthest_at = states[0], 0, 0, 0, -1
    expects = state.expects
    for code in codes:
        if code == (_NEURON, state.number, _KIND, code, _VOLTAGE, code, _CONNECTION, code)[expects]:
            if expects == _A_KIND:
                state.kind = FIRST_KIND - code
                is_sound = 0 <= state.kind < 3
            elif expects == _A_VOLTAGE:
                state.voltage, state.degree, is_sound = code, 0, 0 <= code <= MAX_VOLTAGE
            elif expects == _TARGET:
                targets[connections], is_sound = code, 0 <= code < MAX_NODES
                connections, state.degree = connections + 1, state.degree + 1
                if code > state.farthest:
                    state.farthest, farthest_at = code, taken
            else:
                is_sound = expects != _MORE or state.degree < MAX_CONNECTIONS
            if not is_sound:
                break
            expects = _MORE if expects == _TARGET else expects + 1
        elif expects == _MORE and code == _END:
            columns[0, neurons], columns[1, neurons], columns[2, neurons] = (
                state.kind,
                state.voltage,
                state.degree,
            )
            neurons, state.number, expects = neurons + 1, state.number + 1, _RECORD
        else:
            break
        taken += 1
    state.expects = expects
    return taken, neurons, connections, farthest_at


def _fault(expects: int, number: int, word: str, code: int) -> str:
    if expects == _NUMBER and code >= 0:
        fault = "listed twice" if code < number else "out of order"
        return f"neuron {code} is {fault}; expected neuron {number}"
    if expects in (_NUMBER, _TARGET):
        return not_in_range(word, "a target" if expects == _TARGET else "a neuron's number", 0, MAX_NODES - 1)
    if expects in (_A_KIND, _A_VOLTAGE):
        return bad_kind(word) if expects == _A_KIND else bad_voltage(word)
    if expects == _MORE and code == _CONNECTION:
        return too_many_connections(number)
    expected = _KEYWORDS[expects // 2]
    is_stub = any(keyword.startswith(word.lower()) for keyword in expected.lower().split())
    return f"expected {expected}, not {quoted(word)}" + " (is the file cut short?)" * is_stub
