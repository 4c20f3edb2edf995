"""fastbrain's own brain file: a header, a line for each listed neuron, and `end`."""

from collections.abc import Iterable, Iterator

from fastbrain import model
from fastbrain.base.limits import MAX_SEED
from fastbrain.brain import Brain
from fastbrain.storage.listing import Damage, Listing, kind_of, too_many_connections, voltage_of, whole_number

VERSION = 1


def write(brain: Brain) -> Iterator[str]:
    yield f"fastbrain brain {VERSION}\nnodes {brain.nodes}\nkind-seed {brain.kind_seed}\n"
    yield "# neuron kind voltage -> targets\n"
    for number, (kind, voltage, targets) in brain.listed():
        connections = " -> " + " ".join(map(str, targets)) if targets else ""
        yield f"{number} {kind} {voltage}{connections}\n"
    yield "end"  # With no line end after it, a file that lacks even one byte is seen to be cut.


class _Lines:
    """The words of each line that has any, outside a comment."""

    def __init__(self, chunks: Iterable[str]) -> None:
        self.number = 0
        self._words = self._read(chunks)

    def _read(self, chunks: Iterable[str]) -> Iterator[list[str]]:
        for chunk in chunks:
            for line in chunk.removesuffix("\n").split("\n"):
                self.number += 1
                if words := line.partition("#")[0].split():
                    yield words

    def take(self) -> list[str]:
        return next(self._words, [])


def read(chunks: Iterable[str]) -> Brain:
    """Read text that is already in lower case."""
    lines, listing = _Lines(chunks), Listing()
    cut_short = "the file is cut short: its last line is not 'end'"
    words: list[str] = []
    try:
        version = _setting(words := lines.take(), "fastbrain brain", 1, MAX_SEED)
        if version > VERSION:
            raise Damage(
                f"format version {version} is newer than this fastbrain reads; upgrade it", lines.number
            )
        nodes = _setting(words := lines.take(), "nodes", model.MIN_NODES, model.MAX_NODES)
        kind_seed = _setting(words := lines.take(), "kind-seed", 0, MAX_SEED)
        while (words := lines.take()) != ["end"]:
            _add_neuron(listing, words, nodes)
    except Damage as damage:
        line = lines.number
        is_cut = damage.line is None and words != ["end"] and not lines.take()
        raise Damage(cut_short if is_cut else str(damage), line) from None
    if lines.take():
        raise Damage("there is more after 'end'", lines.number)
    return listing.brain(nodes, kind_seed)


def _setting(words: list[str], name: str, lowest: int, highest: int) -> int:
    if words[:-1] != name.split():
        raise Damage(f"expected '{name}' and a number")
    return whole_number(words[-1], f"'{name}'", lowest, highest)


def _add_neuron(listing: Listing, words: list[str], nodes: int) -> None:
    if len(words) < 3 or words[3:4] not in ([], ["->"]):
        raise Damage("expected a neuron such as '5 B 1 -> 17 0', or 'end'")
    number = whole_number(words[0], "a neuron's number", 0, nodes - 1)
    if listing.numbers and number <= listing.numbers[-1]:
        raise Damage(f"neuron {number} is {'listed twice' if number in listing.numbers else 'out of order'}")
    targets = words[4:]
    if len(targets) > model.MAX_CONNECTIONS:
        raise too_many_connections(number)
    listing.numbers.append(number)
    listing.kinds.append(kind_of(words[1]))
    listing.voltages.append(voltage_of(words[2]))
    listing.degrees.append(len(targets))
    listing.targets.extend([whole_number(word, "a target", 0, nodes - 1) for word in targets])
