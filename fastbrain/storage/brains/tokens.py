"""A brain file's words as numbers, a chunk at a time, so that neither format reads them in Python."""

import re
from collections.abc import Iterable, Iterator
from functools import reduce
from typing import NamedTuple

import numpy as np

from fastbrain.base.jit import lean_jit
from fastbrain.brain import Bytes, Numbers

# A whole number stands for itself, and a keyword for its letters, packed and negated. Case is ignored.
LINE_END, OTHER = -(2**62), -(2**61)

_LETTERS = "abcdefghijklmnopqrstuvwxyz->"
_LETTER_BITS, _MOST_LETTERS, _MOST_DIGITS = 5, 12, 18
_LINE_FEED = ord("\n")
_FOREIGN, _DIGIT, _COMMENT, _SPACE, _NEWLINE = 0, 32, 64, 65, 66


def code_of(keyword: str) -> int:
    return -reduce(lambda code, letter: code << _LETTER_BITS | 1 + _LETTERS.index(letter), keyword, 0)


class Tokens(NamedTuple):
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
    """Of each chunk that has any. `by_lines`, # starts a comment, and LINE_END follows a line's words."""
    classes = np.full(256, _FOREIGN, np.uint8)
    for index, letter in enumerate(_LETTERS, 1):
        classes[[ord(letter), ord(letter.upper())]] = index
    classes[list(b"0123456789")] = _DIGIT + np.arange(10)
    classes[list(b" \t\v\f\x1c\x1d\x1e\x1f")], classes[_LINE_FEED] = _SPACE, _NEWLINE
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
    """The text ends with a line end. Return how many tokens and lines it has."""
    at, one = np.uint64(0), np.uint64(1)
    count = lines = 0
    while at < len(text):
        start, kind = at, classes[text[at]]
        if kind >= _COMMENT:
            while kind == _COMMENT and text[at + one] != _LINE_FEED:
                at += one
            if kind == _NEWLINE:
                lines += 1
                if by_lines and count and codes[count - 1] != LINE_END:
                    codes[count], starts[count], count = LINE_END, at, count + 1
            at += one
            continue
        code = 0
        if kind >= _DIGIT:
            while _DIGIT <= kind < _COMMENT:
                code, at = 10 * code + kind - _DIGIT, at + one
                kind = classes[text[at]]
            code = code if at - start <= _MOST_DIGITS else OTHER
        else:
            while _FOREIGN < kind < _DIGIT:
                code, at = code << _LETTER_BITS | kind, at + one
                kind = classes[text[at]]
            code = -code if at - start <= _MOST_LETTERS else OTHER
        while kind < _COMMENT:
            code, at = OTHER, at + one
            kind = classes[text[at]]
        codes[np.uint64(count)], starts[np.uint64(count)], count = code, start, count + 1
    return count, lines
