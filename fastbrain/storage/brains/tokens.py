"""Reading a brain file's words, for both formats, and the messages for those that are wrong.

Compiled code turns each word into a number, its code, since a file may have tens of millions.
"""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from fastbrain import model
from fastbrain.base.jit import lean_jit
from fastbrain.base.text import quoted
from fastbrain.brain import Bytes, Numbers

# A whole number's code is that number. A keyword's code is negative: see `code_of`.
LINE_END = -(2**62)
OTHER = -(2**61)  # The code of a word that is neither all digits nor all letters, or is too long.
FIRST_KIND = -1  # The code of A. Those of B and C count down from it.

_LETTERS = "abcdefghijklmnopqrstuvwxyz->"
_LETTER_BITS = 5
_MOST_LETTERS, _MOST_DIGITS = 12, 18  # The longest words that fit in a code.
_LINE_FEED = ord("\n")
# The classes of bytes. A letter's is its place in _LETTERS, from 1, and a digit's is _DIGIT plus its value.
_FOREIGN, _DIGIT, _COMMENT, _SPACE, _NEWLINE = 0, 32, 64, 65, 66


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


def too_many_connections(number: int | str) -> str:
    return f"neuron {number} has more than {model.MAX_CONNECTIONS} connections"


def code_of(keyword: str) -> int:
    """Its letters, packed five bits each into one number and negated, as `_scan` does in either case."""
    code = 0
    for letter in keyword:
        code = (code << _LETTER_BITS) | (_LETTERS.index(letter) + 1)
    return -code


class Tokens(NamedTuple):
    """The words of one chunk of a file: the code of each, and where it starts in `text`."""

    codes: Numbers
    starts: Numbers
    text: bytes
    first_line: int

    def word(self, index: int) -> str:
        start = self.starts[index]
        return self.text[start : start + 200].decode(errors="ignore").split(maxsplit=1)[0]

    def line(self, index: int) -> int:
        return self.first_line + self.text.count(b"\n", 0, self.starts[index])


def tokens_of(chunks: Iterable[str], *, by_lines: bool) -> Iterator[Tokens]:
    """The tokens of each chunk that has any. If `by_lines`, # starts a comment and LINE_END ends a line."""
    classes = np.full(256, _FOREIGN, np.uint8)
    for index, letter in enumerate(_LETTERS, 1):
        classes[[ord(letter), ord(letter.upper())]] = index
    classes[list(b"0123456789")] = _DIGIT + np.arange(10)
    classes[list(b" \t\v\f\x1c\x1d\x1e\x1f")] = _SPACE
    classes[_LINE_FEED] = _NEWLINE
    classes[ord("#")] = _COMMENT if by_lines else _FOREIGN
    line = 1
    for chunk in chunks:
        text = (chunk if chunk.isascii() else re.sub(r"[^\S\n]", " ", chunk)).encode() + b"\n"
        codes, starts = np.empty((2, len(text) + 1), np.int64)
        count, lines = _scan(np.frombuffer(text, np.uint8), classes, by_lines, codes, starts)
        if count:
            yield Tokens(codes[:count], starts[:count], text, line)
        line += lines - 1


@lean_jit
def _scan(text: Bytes, classes: Bytes, by_lines: bool, codes: Numbers, starts: Numbers) -> tuple[int, int]:
    """Fill `codes` and `starts`, and return the counts of tokens and lines. `text` ends with a line feed."""
    at = np.uint64(0)  # Unsigned, so that numba does not check each index for being negative.
    one = np.uint64(1)
    count = lines = 0
    while at < len(text):
        start = at
        byte_class = classes[text[at]]
        if byte_class >= _COMMENT:
            while byte_class == _COMMENT and text[at + one] != _LINE_FEED:
                at += one
            if byte_class == _NEWLINE:
                lines += 1
                if by_lines and count and codes[count - 1] != LINE_END:
                    codes[count], starts[count] = LINE_END, at
                    count += 1
            at += one
            continue
        code = 0
        if byte_class >= _DIGIT:
            while _DIGIT <= byte_class < _COMMENT:
                code = 10 * code + byte_class - _DIGIT
                at += one
                byte_class = classes[text[at]]
            code = code if at - start <= _MOST_DIGITS else OTHER
        else:
            while _FOREIGN < byte_class < _DIGIT:
                code = code << _LETTER_BITS | byte_class
                at += one
                byte_class = classes[text[at]]
            code = -code if at - start <= _MOST_LETTERS else OTHER
        while byte_class < _COMMENT:  # The word goes on, so it is not all digits or all letters.
            code = OTHER
            at += one
            byte_class = classes[text[at]]
        codes[np.uint64(count)], starts[np.uint64(count)] = code, start
        count += 1
    return count, lines
