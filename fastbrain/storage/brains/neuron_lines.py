"""What the two brain formats share: the words for each fault, and the writing of neurons."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numba import int64

from fastbrain import model
from fastbrain.base.jit import inlined, lean_jit
from fastbrain.base.text import quoted
from fastbrain.brain import Brain, Bytes, Numbers
from fastbrain.storage.brains.tokens import code_of

FIRST_KIND = code_of("a")  # The codes of B and C count down from it.

_NEURONS_PER_PIECE = 65_536
_MOST_DIGITS = 13
_ZERO, _KIND_A = b"0A"


class BrainFileError(Exception):
    """The cause of a refusal, and its line. The caller adds the file."""

    def __init__(self, cause: str, line: int) -> None:
        super().__init__(cause)
        self.line = line


def not_in_range(word: str, what: str, lowest: int, highest: int) -> str:
    return f"{what} must be a whole number from {lowest:,} to {highest:,}, not {quoted(word)}"


def bad_kind(word: str) -> str:
    return f"unknown kind {quoted(word.upper())}; the kinds are A, B and C"


def bad_voltage(word: str) -> str:
    return not_in_range(word, "a voltage", 0, model.MAX_VOLTAGE)


def too_many_connections(number: int) -> str:
    return f"neuron {number} has more than {model.MAX_CONNECTIONS} connections"


def listing(brain: Brain, numbers: Numbers | range, words: Sequence[bytes]) -> Iterator[bytes]:
    """`words` come before a neuron's number, kind, voltage, first target and other targets, and after all."""
    ends, joined = np.cumsum([0, *map(len, words)]), np.frombuffer(b"".join(words), np.uint8)
    for start in range(0, len(numbers), _NEURONS_PER_PIECE):
        some = numbers[start : start + _NEURONS_PER_PIECE]
        some = np.arange(some.start, some.stop) if isinstance(some, range) else some.copy()
        kinds, voltages, degrees, targets = brain.columns(some)
        text = np.empty((len(some) + len(targets)) * (len(joined) + _MOST_DIGITS + 3), np.uint8)
        yield text[: _list(some, kinds, voltages, degrees, targets, joined, ends, text)].tobytes()


@inlined
def _put(text: Bytes, at: int, words: Bytes, ends: Numbers, word: int, number: Any) -> int:
    """A word and, unless it is negative, a number."""
    for index in range(ends[word], ends[word + 1]):
        text[at], at = words[index], at + 1
    bound = 10
    at += int(number >= 0)
    while bound <= number:
        at, bound = at + 1, bound * 10
    place = at
    while number >= 0:
        place -= 1
        text[place], number = _ZERO + number % 10, number // 10 if number > 9 else -1
    return at


@lean_jit
def _list(
    numbers: Numbers, kinds: Bytes, voltages: Bytes, degrees: Bytes, targets: Numbers, words: Bytes,
    ends: Numbers, text: Bytes,
) -> int:  # fmt: skip
    at = edge = int64(0)  # A literal 0 would have `_put` compiled twice.
    for row in range(len(numbers)):
        for field in range(4 + degrees[row]):
            word, number = min(field, 4), int64(-1)
            if field == 0 or field == 2:
                number = numbers[row] if field == 0 else int64(voltages[row])
            elif field == 3 + degrees[row]:
                word = 5
            elif field > 2:
                number, edge = targets[edge], edge + 1
            at = _put(text, at, words, ends, word, number)
            if field == 1:
                text[at], at = _KIND_A + kinds[row], at + 1
    return int(at)
