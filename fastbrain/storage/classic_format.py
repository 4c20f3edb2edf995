"""The original program's brain file: a record of words for every neuron."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from operator import length_hint

from fastbrain import model
from fastbrain.base.text import quoted
from fastbrain.brain import Brain
from fastbrain.storage.listing import Damage, Listing, kind_of, too_many_connections, voltage_of, whole_number

# A chunk, its first line's number, and how many of its words were still unread.
_Place = tuple[str, int, int]


def write(brain: Brain) -> Iterator[str]:
    for number, (kind, voltage, targets) in brain.every_neuron():
        connections = "".join([f"Connection {target}\n" for target in targets]) if targets else ""
        yield f"Neuron {number}\nKind {kind}\nVoltage {voltage}\n{connections}EndNeuron\n\n"


class _Words:
    """A file's words. Finding a word's line is slow, so it is left until a message needs it."""

    def __init__(self, chunks: Iterable[str]) -> None:
        self._chunk, self._first_line, self._unread = "", 1, iter(list[str]())
        self._next_line = 1
        self.all = chain.from_iterable(map(self._enter, chunks))

    def _enter(self, chunk: str) -> Iterator[str]:
        if not chunk.isspace():
            self._chunk, self._first_line, self._unread = chunk, self._next_line, iter(chunk.split())
        self._next_line += chunk.count("\n")
        return self._unread

    def place(self) -> _Place:
        return self._chunk, self._first_line, length_hint(self._unread)


def _line_of(place: _Place) -> int:
    chunk, first_line, unread = place
    last_read = max(len(chunk.split()) - unread - 1, 0)
    ends = (word.end() for word in islice(re.finditer(r"\S+", chunk), last_read, None))
    return first_line + chunk.count("\n", 0, next(ends, 0))


def read(chunks: Iterable[str]) -> Brain:
    """Read text that is already in lower case."""
    words, listing = _Words(chunks), Listing()
    try:
        farthest, farthest_place = _read_records(words, listing)
    except StopIteration:
        cause = f"the file is cut short inside neuron {len(listing.degrees)}"
        raise Damage(cause, _line_of(words.place())) from None
    except Damage as damage:
        raise Damage(str(damage), _line_of(words.place())) from None

    nodes = len(listing.numbers)
    if nodes < model.MIN_NODES:
        cause = f"the file is cut short: it has {nodes} neurons, and a brain has at least {model.MIN_NODES}"
        raise Damage(cause, _line_of(words.place()))
    if farthest >= nodes:
        cause = f"target {farthest} is outside the brain, whose last neuron is {nodes - 1}"
        raise Damage(f"{cause} (is the file cut short?)", _line_of(farthest_place))
    return listing.brain(nodes, kind_seed=0)


def _read_records(words: _Words, listing: Listing) -> tuple[int, _Place]:
    """Fill the listing. Return the highest target, which can be judged only at the end, and its place."""
    farthest, farthest_place = -1, words.place()
    take = words.all.__next__
    for number, word in enumerate(words.all):
        if word != "neuron":
            raise _unexpected(word, "Neuron")
        if (word := take()) != str(number):
            _check_number(word, number)
        if (word := take()) != "kind":
            raise _unexpected(word, "Kind")
        listing.kinds.append(kind_of(take()))
        if (word := take()) != "voltage":
            raise _unexpected(word, "Voltage")
        listing.voltages.append(voltage_of(take()))
        degree = 0
        while (word := take()) == "connection":
            degree += 1
            if degree > model.MAX_CONNECTIONS:
                raise too_many_connections(number)
            target = whole_number(take(), "a target", 0, model.MAX_NODES - 1)
            if target > farthest:
                farthest, farthest_place = target, words.place()
            listing.targets.append(target)
        if word != "endneuron":
            raise _unexpected(word, "Connection or EndNeuron")
        listing.numbers.append(number)
        listing.degrees.append(degree)
    return farthest, farthest_place


def _check_number(word: str, expected: int) -> None:
    number = whole_number(word, "a neuron's number", 0, model.MAX_NODES - 1)
    if number != expected:
        fault = "listed twice" if number < expected else "out of order"
        raise Damage(f"neuron {number} is {fault}; expected neuron {expected}")


def _unexpected(word: str, expected: str) -> Damage:
    is_stub = any(keyword.startswith(word) and keyword != word for keyword in expected.lower().split())
    return Damage(
        f"expected {expected}, not {quoted(word)}" + (" (is the file cut short?)" if is_stub else "")
    )
