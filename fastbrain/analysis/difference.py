"""What one brain has gained and lost against another."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import repeat
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastbrain.body import SENSE_NAMES
from fastbrain.brain import Brain, Bytes, Numbers, distinct
from fastbrain.model import Names
from fastbrain.paths import Paths

Marks = NDArray[np.bool_]


@dataclass(frozen=True, eq=False)
class Connections:
    """Those in the circuit come first, in order of source and target. A repeated one is listed each time."""

    sources: Numbers
    targets: Numbers
    in_circuit: Marks  # On a path from a sensor to a motor, in the brain that has it.

    def __len__(self) -> int:
        return len(self.sources)

    def __iter__(self) -> Iterator[tuple[int, int]]:
        return zip(self.sources.tolist(), self.targets.tolist(), strict=True)

    def where(self, marks: Marks, most: int | None = None) -> "Connections":
        rows = np.flatnonzero(marks)[:most]
        return Connections(self.sources[rows], self.targets[rows], self.in_circuit[rows])


@dataclass(frozen=True, eq=False)
class KindChanges:
    """Neurons in the circuit come first, in order of number. A kind is an index into `model.KINDS`."""

    numbers: Numbers
    before: Bytes
    after: Bytes
    in_circuit: Marks  # Of either brain.

    def __len__(self) -> int:
        return len(self.numbers)


class SenseChange(NamedTuple):
    sense: str  # Its name.
    before: str  # Its formula.
    after: str
    gained: list[str]  # The numbers of the observation that it has come to use, the weightiest first.
    lost: list[str]


@dataclass(frozen=True, eq=False)
class Difference:
    """What changed between two brains. Voltages, and the order of a neuron's connections, are not compared.

    Kinds are compared for the neurons that both brains have room for, and that either lists or connects.
    The rest do nothing, and between brains of different seeds there could be a trillion of them.
    """

    added: Connections
    removed: Connections
    kinds: KindChanges
    senses: tuple[SenseChange, ...]  # Only a task's brain has senses.
    names: Names  # Of the later brain's sensors and motors.

    @classmethod
    def between(cls, before: Brain, after: Brain) -> "Difference":
        # Each step is done for both brains at once, since numpy releases the GIL.
        with ThreadPoolExecutor(2) as pool:
            old, new = pool.map(Paths.of, (before, after))
            numbers = distinct(old.numbers, new.numbers, before.numbers, after.numbers)
            (old_keys, was_in_circuit), (new_keys, is_in_circuit) = pool.map(
                _in_rows, (old, new), repeat(numbers)
            )
            surpluses = pool.map(_surplus, (new_keys, old_keys), (old_keys, new_keys))
            added, removed = pool.map(
                _connections, surpluses, repeat(numbers), (is_in_circuit, was_in_circuit)
            )

        shared = numbers[: numbers.searchsorted(min(before.nodes, after.nodes))]
        old_kinds, new_kinds = before.columns(shared)[0], after.columns(shared)[0]
        in_either = was_in_circuit | is_in_circuit
        changed = np.flatnonzero(old_kinds != new_kinds)
        changed = changed[_marked_first(in_either[changed])]
        kinds = KindChanges(numbers[changed], old_kinds[changed], new_kinds[changed], in_either[changed])
        return cls(added, removed, kinds, tuple(_sense_changes(before, after)), after.names)

    def counts(self, in_circuit: bool) -> list[int]:
        """The connections added, connections removed and kinds changed, in the circuit or outside it."""
        return [int((part.in_circuit == in_circuit).sum()) for part in (self.added, self.removed, self.kinds)]

    def __bool__(self) -> bool:
        return bool(self.added or self.removed or self.kinds or self.senses)


def _sense_changes(before: Brain, after: Brain) -> Iterator[SenseChange]:
    for pair, name in enumerate(SENSE_NAMES):
        (old, used), (new, uses) = _sense_of(before, pair), _sense_of(after, pair)
        # A formula is rounded, so it may hide a small change.
        has_other_weights = before.body and after.body and before.body.senses[pair] != after.body.senses[pair]
        if old != new or has_other_weights:
            gained = [each for each in uses if each not in used]
            lost = [each for each in used if each not in uses]
            yield SenseChange(name, old, new, gained, lost)


def _sense_of(brain: Brain, pair: int) -> tuple[str, list[str]]:
    """Its formula, and the numbers that it uses."""
    if brain.body is None:
        return "0", []
    return " ".join(brain.body.terms(pair)) or "0", [each.name for each, _ in brain.body.used_by(pair)]


def _in_rows(paths: Paths, numbers: Numbers) -> tuple[Numbers, Marks]:
    """A sorted key for each connection, and which of `numbers` are in the circuit.

    Keys are made of rows in `numbers`, since two neurons' own numbers may not fit in 64 bits.
    """
    rows = numbers.searchsorted(paths.numbers)
    in_circuit = np.zeros(len(numbers), np.bool_)
    in_circuit[rows] = paths.on_a_path
    return np.sort(rows[paths.sources] * len(numbers) + rows[paths.targets]), in_circuit


def _surplus(ours: Numbers, theirs: Numbers) -> Numbers:
    """`ours` less `theirs`, both sorted. If a key is in `ours` three times and `theirs` once, two remain."""
    places = np.arange(len(ours))
    is_first_copy = np.diff(ours, prepend=-1) != 0
    copies_before = places - np.maximum.accumulate(places * is_first_copy)
    # Our second copy of a key is matched with their second, and so on. The -1 at the end matches nothing.
    matches = np.append(theirs, -1).take(theirs.searchsorted(ours) + copies_before, mode="clip")
    return ours.compress(matches != ours)


def _connections(keys: Numbers, numbers: Numbers, in_circuit: Marks) -> Connections:
    sources, targets = np.divmod(keys, len(numbers))
    marks = in_circuit[sources] & in_circuit[targets]
    order = _marked_first(marks)
    return Connections(numbers[sources[order]], numbers[targets[order]], marks[order])


def _marked_first(marks: Marks) -> Numbers:
    return np.argsort(~marks, kind="stable")
