"""Writing neurons as text, for both formats. It is compiled, since a file may list millions."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numba import int64

from fastbrain.base.jit import lean_jit, outlined
from fastbrain.brain import Brain, Bytes, Numbers

_NEURONS_PER_PIECE = 65_536
_MOST_DIGITS = 13
_ZERO, _KIND_A = b"0A"


class Layout(NamedTuple):
    """The text that a format puts before each part of a neuron, and at its end."""

    number: str
    kind: str
    voltage: str
    first_target: str
    other_target: str
    end: str


def text_of(brain: Brain, numbers: Numbers | range, layout: Layout) -> Iterator[bytes]:
    """The text of these neurons, a piece at a time."""
    words = tuple(np.frombuffer(word.encode(), np.uint8) for word in layout)
    most_bytes = len("".join(layout)) + _MOST_DIGITS + 3  # For a neuron, or for a target.
    for start in range(0, len(numbers), _NEURONS_PER_PIECE):
        some = numbers[start : start + _NEURONS_PER_PIECE]
        some = np.arange(some.start, some.stop) if isinstance(some, range) else some.copy()
        kinds, voltages, degrees, targets = brain.columns(some)
        text = np.empty((len(some) + len(targets)) * most_bytes, np.uint8)
        yield text[: _write(some, kinds, voltages, degrees, targets, words, text)].tobytes()


@lean_jit
def _write(
    numbers: Numbers, kinds: Bytes, voltages: Bytes, degrees: Bytes, targets: Numbers,
    words: tuple[Bytes, ...], text: Bytes,
) -> int:  # fmt: skip
    """Return how many bytes of `text` were filled."""
    number_word, kind_word, voltage_word, first_target_word, other_target_word, end_word = words
    at = edge = int64(0)  # With a literal 0, numba would compile the helpers twice.
    for row in range(len(numbers)):
        at = _put_number(text, _put_word(text, at, number_word), numbers[row])
        at = _put_word(text, at, kind_word)
        text[at] = _KIND_A + kinds[row]
        at = _put_number(text, _put_word(text, at + 1, voltage_word), int64(voltages[row]))
        for index in range(degrees[row]):
            at = _put_word(text, at, other_target_word if index else first_target_word)
            at = _put_number(text, at, targets[edge])
            edge += 1
        at = _put_word(text, at, end_word)
    return int(at)


@outlined
def _put_word(text: Bytes, at: int, word: Bytes) -> int:
    for index in range(len(word)):
        text[at + index] = word[index]
    return at + len(word)


@outlined
def _put_number(text: Bytes, at: int, number: int) -> int:
    end = at + 1
    bound = 10
    while bound <= number:
        end += 1
        bound *= 10
    for place in range(end - 1, at - 1, -1):
        text[place] = _ZERO + number % 10
        number //= 10
    return end
