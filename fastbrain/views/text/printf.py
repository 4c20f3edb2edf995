"""printf's fixed-point formats for a table of numbers, compiled: in Python they cost more than the mice."""

import math
import re

import numpy as np
from numpy.typing import NDArray

from fastbrain.base.jit import brief_jit

_FIELD = re.compile(r"%(0?)(\d+)(?:\.(\d))?[df]")
_MOST_CHARACTERS = 24  # In one figure, which must be below 2**53 in units of its last digit.
_SPLITTER = 2.0**27 + 1
_ZERO, _SPACE, _POINT, _MINUS = b"0 .-"


class LineFormat:
    """A format with fields like %03d and %8.4f."""

    def __init__(self, text: str) -> None:
        pieces = [piece.replace("%%", "%").encode() for piece in _FIELD.split(text)[::4]]
        fields = [
            (bool(zeros), int(width), int(places or 0)) for zeros, width, places in _FIELD.findall(text)
        ]
        self._words = np.frombuffer(b"".join(pieces), np.uint8)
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
    end = 0
    for line in range(columns.shape[1]):
        word = 0
        for field in range(len(plan)):
            for _ in range(plan[field, 0]):
                text[end], end, word = words[word], end + 1, word + 1
            if field == len(columns):
                break
            value, places, scale = abs(columns[field, line]), plan[field, 3], 1.0
            for _ in range(places):
                scale *= 10
            # Dekker's product finds what the multiplication rounded away, which settles a near tie.
            high = value * _SPLITTER - (value * _SPLITTER - value)
            lost = (high * scale - value * scale) + (value - high) * scale
            units = int(value * scale)
            beyond_half = (value * scale - units - 0.5) + lost
            units += beyond_half > 0 or (beyond_half == 0 and units % 2 == 1)

            digits, bound = 1, 10
            while bound <= units or digits <= places:
                digits, bound = digits + 1, bound * 10
            is_negative = math.copysign(1.0, columns[field, line]) < 0
            for _ in range(plan[field, 2] - digits - (places > 0) - is_negative):
                text[end], end = _ZERO if plan[field, 1] else _SPACE, end + 1
            text[end] = _MINUS
            end += is_negative + digits + (places > 0)
            text[end - 1 - places] = _POINT
            for digit in range(digits):
                text[end - 1 - digit - (0 < places <= digit)], units = _ZERO + units % 10, units // 10
    return end
