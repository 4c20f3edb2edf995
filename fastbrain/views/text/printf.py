"""printf's %d and %f for a whole table of numbers. It is compiled, since `%` slows a run by about 6%."""

import math
import re

import numpy as np
from numba import int64
from numpy.typing import NDArray

from fastbrain.base.jit import brief_jit, inlined

_FIELD = re.compile(r"%(0?)(\d+)(?:\.(\d))?[df]")
_MOST_CHARACTERS = 24  # In one figure, which must be below 2**53 in units of its last digit.
_SPLITTER = 2.0**27 + 1  # Splits a float into two halves whose products are exact.
_ZERO, _SPACE, _POINT, _MINUS = b"0 .-"


class LineFormat:
    """A format with fields like %03d and %8.4f."""

    def __init__(self, text: str) -> None:
        pieces = [piece.replace("%%", "%").encode() for piece in _FIELD.split(text)[::4]]
        fields = [
            (bool(zeros), int(width), int(places or 0)) for zeros, width, places in _FIELD.findall(text)
        ]
        self._words = np.frombuffer(b"".join(pieces), np.uint8)
        # For each field: the length of the text before it, zero padding, width and decimal places.
        # A last row has the length of the text after them all.
        self._plan = np.array(
            [(len(piece), *field) for piece, field in zip(pieces, [*fields, (0, 0, 0)], strict=True)]
        )
        self._most_bytes = len(self._words) + _MOST_CHARACTERS * len(fields)

    def lines(self, columns: NDArray[np.float64]) -> bytes:
        """`columns` has a row for each field, and a column for each line."""
        text = np.empty(self._most_bytes * columns.shape[1], np.uint8)
        return text[: _print(self._words, self._plan, columns, text)].tobytes()


@brief_jit
def _print(
    words: NDArray[np.uint8], plan: NDArray[np.int64], columns: NDArray[np.float64], text: NDArray[np.uint8]
) -> int:
    end = int64(0)  # With a literal 0, numba would compile the helpers twice.
    for line in range(columns.shape[1]):
        word = 0
        for field in range(len(plan)):
            for _ in range(plan[field, 0]):
                text[end] = words[word]
                end += 1
                word += 1
            if field < len(columns):
                padding = _ZERO if plan[field, 1] else _SPACE
                end = _put_figure(text, end, columns[field, line], padding, plan[field, 2], plan[field, 3])
    return int(end)


@inlined
def _put_figure(
    text: NDArray[np.uint8], end: int, value: float, padding: int, width: int, places: int
) -> int:
    """Write it at `end`, and return the new end."""
    units = _rounded(abs(value), places)
    digits, bound = 1, 10
    while bound <= units or digits <= places:
        digits += 1
        bound *= 10
    is_negative = math.copysign(1.0, value) < 0
    length = is_negative + digits + (places > 0)
    for _ in range(width - length):
        text[end] = padding
        end += 1
    text[end] = _MINUS  # A digit overwrites the sign or the point, if the figure has none.
    end += length
    text[end - 1 - places] = _POINT
    for digit in range(digits):
        is_before_point = 0 < places <= digit
        text[end - 1 - digit - is_before_point] = _ZERO + units % 10
        units //= 10
    return end


@inlined
def _rounded(value: float, places: int) -> int:
    """In units of the last decimal place, rounded as printf does: exactly, and a tie to the even one."""
    scale = 1.0
    for _ in range(places):
        scale *= 10
    # Dekker's product finds what the multiplication rounded away, which settles a near tie.
    high = value * _SPLITTER - (value * _SPLITTER - value)
    lost = (high * scale - value * scale) + (value - high) * scale
    units = int(value * scale)
    beyond_half = (value * scale - units - 0.5) + lost
    return units + (beyond_half > 0 or (beyond_half == 0 and units % 2 == 1))
