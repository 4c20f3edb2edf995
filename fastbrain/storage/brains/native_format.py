"""fastbrain's own brain file: a header, a line for each listed neuron, and `end`."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import Any

import numpy as np

from fastbrain import model
from fastbrain.base.limits import MAX_SEED
from fastbrain.brain import Brain, Numbers
from fastbrain.storage.brains import body_lines, tokens
from fastbrain.storage.brains.neuron_lines import Layout, text_of
from fastbrain.storage.brains.tokens import BrainFileError, Tokens

VERSION = 2  # It adds the lines of a task's body. A brain without one is still written in format 1.

_HEADER = (  # Each line's name, and the range of its number.
    ("fastbrain brain", 1, MAX_SEED),
    ("nodes", model.MIN_NODES, model.MAX_NODES),
    ("kind-seed", 0, MAX_SEED),
)
LAYOUT = Layout(number="", kind=" ", voltage=" ", first_target=" -> ", other_target=" ", end="\n")
_ARROW, _END = tokens.code_of("->"), tokens.code_of("end")
_SAYS_FORMAT_2 = re.compile(r"\s*fastbrain\s+brain\s+0*2\b", re.IGNORECASE)
_CUT_SHORT = "the file is cut short: its last line is not 'end'"
_MORE_AFTER_END = "there is more after 'end'"


class _NewerFormatError(BrainFileError):
    """Never reported as a file cut short, since a newer format need not finish with `end`."""


def write(brain: Brain) -> Iterator[bytes]:
    version = VERSION if brain.body else 1
    yield f"fastbrain brain {version}\nnodes {brain.nodes}\nkind-seed {brain.kind_seed}\n".encode()
    if brain.body:
        yield body_lines.text_of(brain.body).encode()
    yield b"# neuron kind voltage -> targets\n"
    yield from text_of(brain, brain.numbers, LAYOUT)
    yield b"end"  # No newline follows, so that a file which loses even its last byte is seen to be cut short.


def read(chunks: Iterable[str]) -> Brain:
    chunks = iter(chunks)
    opening = next(chunks)
    chunks = chain([opening], chunks)
    if not _SAYS_FORMAT_2.match(opening):
        return _read_neurons(chunks)
    lines = body_lines.BodyLines()
    return _read_neurons(lines.taken_from(chunks)).with_body(lines.body())


def _read_neurons(chunks: Iterable[str]) -> Brain:
    header: list[int] = []
    # What `_neurons` returns for each chunk. The first, empty entry serves a file that lists no neuron.
    parts = [[np.empty(0, np.int64)] * 5]
    highest = -1
    stream = tokens.tokens_of(chunks, by_lines=True)
    for chunk in stream:
        ends = np.flatnonzero(chunk.codes == tokens.LINE_END)
        starts = np.concatenate([[0], ends[:-1] + 1])
        end_lines = np.flatnonzero((chunk.codes[starts] == _END) & (ends == starts + 1))
        stop = end_lines[0] if len(end_lines) else len(starts)
        first = 0
        try:
            while len(header) < len(_HEADER) and first < len(starts):
                header.append(_header_number(chunk, starts[first], ends[first], *_HEADER[len(header)]))
                first += 1
            if first < stop:
                parts.append(_neurons(chunk, starts[first:stop], ends[first:stop], header[1], highest))
                highest = parts[-1][0][-1]
        except _NewerFormatError:
            raise
        except BrainFileError as error:
            is_cut = not len(end_lines) and error.line == chunk.line(-1) and next(stream, None) is None
            raise BrainFileError(_CUT_SHORT if is_cut else str(error), error.line) from None
        if len(end_lines):
            if stop + 1 < len(starts):
                raise BrainFileError(_MORE_AFTER_END, chunk.line(starts[stop + 1]))
            if later := next(stream, None):
                raise BrainFileError(_MORE_AFTER_END, later.line(0))
            _, nodes, kind_seed = header
            columns: Iterable[Any] = map(np.concatenate, zip(*parts, strict=True))
            return Brain(nodes, kind_seed, *columns)
    raise BrainFileError(_CUT_SHORT, chunk.line(-1))


def _header_number(chunk: Tokens, start: int, end: int, name: str, lowest: int, highest: int) -> int:
    if chunk.codes[start : end - 1].tolist() != list(map(tokens.code_of, name.split())):
        raise BrainFileError(f"expected '{name}' and a number", chunk.line(start))
    word = chunk.word(end - 1).partition("#")[0]
    if not (word.isascii() and word.isdigit() and lowest <= int(word) <= highest):
        raise BrainFileError(tokens.not_in_range(word, f"'{name}'", lowest, highest), chunk.line(start))
    if name == _HEADER[0][0] and int(word) > VERSION:
        cause = f"format version {word} is newer than this fastbrain reads; upgrade it"
        raise _NewerFormatError(cause, chunk.line(start))
    return int(word)


def _neurons(chunk: Tokens, starts: Numbers, ends: Numbers, nodes: int, highest: int) -> list[Numbers]:
    """The numbers, kinds, voltages, degrees and targets on these lines, which follow neuron `highest`."""
    numbers, kinds, voltages, arrows = (chunk.codes[np.minimum(starts + place, ends)] for place in range(4))
    kinds = tokens.FIRST_KIND - kinds
    degrees = np.maximum(ends - starts - 4, 0)
    target_places = np.arange(degrees.sum()) + (ends - degrees.cumsum()).repeat(degrees)
    targets = chunk.codes[target_places]
    previous = np.concatenate([[highest], numbers[:-1]])
    # Each is a line's number, the order in which it was found, and a cause. The least is reported.
    faults: list[tuple[int, int, str]] = []

    def check(is_wrong: Any, places: Numbers, cause: Callable[[str], str]) -> None:
        if is_wrong.any():
            place = places[is_wrong.argmax()]
            faults.append((chunk.line(place), len(faults), cause(chunk.word(place))))

    def check_in_brain(what: str, values: Numbers, places: Numbers) -> None:
        check(
            (values < 0) | (values >= nodes),
            places,
            lambda word: tokens.not_in_range(word, what, 0, nodes - 1),
        )

    is_whole = (voltages != tokens.LINE_END) & ((arrows == tokens.LINE_END) | (arrows == _ARROW))
    check(~is_whole, starts, lambda _: "expected a neuron such as '5 B 1 -> 17 0', or 'end'")
    check_in_brain("a neuron's number", numbers, starts)
    check(numbers == previous, starts, lambda word: f"neuron {word} is listed twice")
    check(numbers < previous, starts, lambda word: f"neuron {word} is out of order, or listed twice")
    check(degrees > model.MAX_CONNECTIONS, starts, tokens.too_many_connections)
    check(is_whole & ((kinds < 0) | (kinds >= len(model.KINDS))), starts + 1, tokens.bad_kind)
    check(is_whole & ((voltages < 0) | (voltages > model.MAX_VOLTAGE)), starts + 2, tokens.bad_voltage)
    check_in_brain("a target", targets, target_places)
    if faults:
        line, _, cause = min(faults)
        raise BrainFileError(cause, line)
    return [numbers, kinds, voltages, degrees, targets]
