"""fastbrain's own brain file: a header, a line for each listed neuron, and `end`."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np

from fastbrain import model
from fastbrain.base.limits import MAX_SEED
from fastbrain.brain import Brain, Numbers
from fastbrain.storage.brains.neuron_lines import (
    FIRST_KIND,
    BrainFileError,
    bad_kind,
    bad_voltage,
    listing,
    not_in_range,
    too_many_connections,
)
from fastbrain.storage.brains.tokens import LINE_END, Tokens, code_of, tokens_of

VERSION = 1

_HEADER = (
    ("fastbrain brain", 1, MAX_SEED),
    ("nodes", model.MIN_NODES, model.MAX_NODES),
    ("kind-seed", 0, MAX_SEED),
)
WORDS = (b"", b" ", b" ", b" -> ", b" ", b"\n")
_ARROW, _END = code_of("->"), code_of("end")
_CUT_SHORT = "the file is cut short: its last line is not 'end'"


class _Newer(BrainFileError):
    """Whatever follows may be in any form, so it is no sign of a cut."""


def write(brain: Brain) -> Iterator[bytes]:
    yield f"fastbrain brain {VERSION}\nnodes {brain.nodes}\nkind-seed {brain.kind_seed}\n".encode()
    yield b"# neuron kind voltage -> targets\n"
    yield from listing(brain, brain.numbers, WORDS)
    yield b"end"  # With no line end after it, a file that lacks even one byte is seen to be cut.


def read(chunks: Iterable[str]) -> Brain:
    header: list[int] = []
    parts, highest = [], -1
    for tokens in (stream := tokens_of(chunks, by_lines=True)):
        ends = np.flatnonzero(tokens.codes == LINE_END)
        starts = np.concatenate([[0], ends[:-1] + 1])
        last_lines = np.flatnonzero((tokens.codes[starts] == _END) & (ends == starts + 1))
        first, stop = 0, last_lines[0] if len(last_lines) else len(starts)
        try:
            while len(header) < len(_HEADER) and first < len(starts):
                header.append(_setting(tokens, starts[first], ends[first], *_HEADER[len(header)]))
                first += 1
            if first < stop:
                parts.append(_neurons(tokens, starts[first:stop], ends[first:stop], header[1], highest))
                highest = parts[-1][0][-1]
        except _Newer:
            raise
        except BrainFileError as damage:
            is_cut = stop == len(starts) and damage.line == tokens.line(-1) and next(stream, None) is None
            raise BrainFileError(_CUT_SHORT if is_cut else str(damage), damage.line) from None
        if stop < len(starts):
            if more := tokens if stop + 1 < len(starts) else next(stream, None):
                raise BrainFileError(
                    "there is more after 'end'", more.line(starts[stop + 1] if more is tokens else 0)
                )
            columns: list[Any] = list(zip(*parts, strict=True)) or [[[]]] * 5
            return Brain(header[1], header[2], *map(np.concatenate, columns))
    raise BrainFileError(_CUT_SHORT, tokens.line(-1))


def _setting(tokens: Tokens, start: int, end: int, name: str, lowest: int, highest: int) -> int:
    if tokens.codes[start : end - 1].tolist() != list(map(code_of, name.split())):
        raise BrainFileError(f"expected '{name}' and a number", tokens.line(start))
    word = tokens.word(end - 1).partition("#")[0]
    if not (word.isascii() and word.isdigit() and lowest <= int(word) <= highest):
        raise BrainFileError(not_in_range(word, f"'{name}'", lowest, highest), tokens.line(start))
    if name == _HEADER[0][0] and int(word) > VERSION:
        cause = f"format version {word} is newer than this fastbrain reads; upgrade it"
        raise _Newer(cause, tokens.line(start))
    return int(word)


def _neurons(tokens: Tokens, starts: Numbers, ends: Numbers, nodes: int, highest: int) -> list[Numbers]:
    """The numbers, kinds, voltages, degrees and targets on these lines, which follow neuron `highest`."""
    numbers, kinds, voltages, arrows = (tokens.codes[np.minimum(starts + place, ends)] for place in range(4))
    kinds, degrees = FIRST_KIND - kinds, np.maximum(ends - starts - 4, 0)
    places = np.arange(degrees.sum()) + (ends - degrees.cumsum()).repeat(degrees)
    targets, before = tokens.codes[places], np.concatenate([[highest], numbers[:-1]])

    faults: list[tuple[int, int, str]] = []

    def check(is_wrong: Any, where: Numbers, cause: Callable[[int, str], str]) -> None:
        if is_wrong.any():
            row = int(is_wrong.argmax())
            faults.append((tokens.line(where[row]), len(faults), cause(row, tokens.word(where[row]))))

    is_misshapen = (voltages == LINE_END) | ((arrows != LINE_END) & (arrows != _ARROW))
    check(is_misshapen, starts, lambda *_: "expected a neuron such as '5 B 1 -> 17 0', or 'end'")
    check(
        (numbers < 0) | (numbers >= nodes),
        starts,
        lambda _, word: not_in_range(word, "a neuron's number", 0, nodes - 1),
    )
    check(numbers == before, starts, lambda _, word: f"neuron {word} is listed twice")
    check(numbers < before, starts, lambda _, word: f"neuron {word} is out of order, or listed twice")
    check(degrees > model.MAX_CONNECTIONS, starts, lambda row, _: too_many_connections(numbers[row]))
    check(
        ~is_misshapen & ((kinds < 0) | (kinds >= len(model.KINDS))),
        starts + 1,
        lambda _, word: bad_kind(word),
    )
    check(
        ~is_misshapen & ((voltages < 0) | (voltages > model.MAX_VOLTAGE)),
        starts + 2,
        lambda _, word: bad_voltage(word),
    )
    check(
        (targets < 0) | (targets >= nodes),
        places,
        lambda _, word: not_in_range(word, "a target", 0, nodes - 1),
    )
    if faults:
        line, _, cause = min(faults)
        raise BrainFileError(cause, line)
    return [numbers, kinds, voltages, degrees, targets]
