"""An immutable, sparse brain."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fastbrain import model
from fastbrain.base.errors import FastbrainError, require_range, shown, whole_in_range
from fastbrain.base.limits import MAX_SEED
from fastbrain.base.streams import Purpose, Stream
from fastbrain.body import PAIRS, Body

if TYPE_CHECKING:
    import networkx as nx

Numbers = NDArray[np.int64]
Bytes = NDArray[np.uint8]

_ARRAYS = ("numbers", "kinds", "voltages", "degrees", "targets")


class Neuron(NamedTuple):
    kind: str
    voltage: int = model.BLANK_VOLTAGE
    targets: tuple[int, ...] = ()


@dataclass(frozen=True, eq=False, repr=False)
class Brain:
    """`nodes` neurons, of which only the listed ones take memory.

    An unlisted neuron has voltage 1, no connections, and a kind that follows from `kind_seed`.
    The arrays hold the listed neurons in rising order. `degrees` counts each one's connections, and `targets`
    holds where they lead, one neuron's after another's.
    Start from `Brain.blank` and `with_neurons`, or load a file.
    """

    nodes: int
    kind_seed: int
    numbers: Numbers
    kinds: Bytes
    voltages: Bytes
    degrees: Bytes
    targets: Numbers
    body: Body | None = None  # Only a task's brain has one: its senses, its actions and its ticks.

    def __post_init__(self) -> None:
        # The kernel checks no index, so a brain with a value out of range must never exist.
        store = vars(self).update  # Plain assignment is refused, since the class is frozen.
        store(nodes=whole_in_range("the number of nodes", self.nodes, model.MIN_NODES, model.MAX_NODES))
        store(
            kind_seed=whole_in_range("the kind seed", self.kind_seed, 0, MAX_SEED),
            numbers=_checked("a neuron's number", self.numbers, self.nodes - 1, np.int64),
            kinds=_checked("a kind", self.kinds, len(model.KINDS) - 1, np.uint8),
            voltages=_checked("a voltage", self.voltages, model.MAX_VOLTAGE, np.uint8),
            degrees=_checked("a count of connections", self.degrees, model.MAX_CONNECTIONS, np.uint8),
            targets=_checked("a target", self.targets, self.nodes - 1, np.int64),
        )
        if not isinstance(self.body, Body | None):
            raise FastbrainError(f"a brain's body must be a Body or None, not {shown(self.body)}")
        if not (
            len(self.numbers) == len(self.kinds) == len(self.voltages) == len(self.degrees)
            and self.degrees.sum() == len(self.targets)
            and (self.numbers[1:] > self.numbers[:-1]).all()
        ):
            raise FastbrainError("a brain's arrays must agree in length, with the neurons in rising order")

    @classmethod
    def unchecked(
        cls, nodes: int, kind_seed: int, *arrays: NDArray[Any], body: Body | None = None
    ) -> "Brain":
        """Skips the checks and copies. Only for our own readers and mutations, whose arrays are valid."""
        brain = object.__new__(cls)
        vars(brain).update(zip(_ARRAYS, map(_frozen, arrays), strict=True))
        vars(brain).update(nodes=nodes, kind_seed=kind_seed, body=body)
        return brain

    @classmethod
    def blank(cls, nodes: int, seed: int = 0) -> "Brain":
        """Random kinds, every voltage 1, and no connections."""
        nodes = whole_in_range("the number of nodes", nodes, model.MIN_NODES, model.MAX_NODES)
        no_numbers, no_bytes = np.empty(0, np.int64), np.empty(0, np.uint8)
        kind_seed = Stream(whole_in_range("the seed", seed, 0, MAX_SEED)).branch(Purpose.KINDS).word()
        return cls(nodes, kind_seed, no_numbers, no_bytes, no_bytes, no_bytes, no_numbers)

    def hand_wired(self) -> "Brain":
        """A copy whose only connections lead from each sensor to its motor. Evolution never sees it."""
        bare = self.with_connections(np.zeros(self.connections, np.bool_))
        pairs = zip(model.SENSORS, model.MOTORS, strict=True)
        return bare.with_neurons(
            {sensor: bare.neuron(sensor)._replace(targets=(motor,)) for sensor, motor in pairs}
        )

    @property
    def names(self) -> model.Names:
        """The names of its sensors and motors, by number."""
        return self.body.names if self.body else model.NAMES

    @property
    def motors(self) -> range:
        """Neurons 0 to 3, or fewer if its task has fewer actions. The rest are then ordinary neurons."""
        return self.body.motors if self.body else model.MOTORS

    @property
    def connections(self) -> int:
        return len(self.targets)

    @cached_property
    def sources(self) -> Numbers:
        """The neuron that each entry of `targets` starts from."""
        return _frozen(np.repeat(self.numbers, self.degrees))

    @cached_property
    def wired_pairs(self) -> list[int]:
        """Which pairs of sensors have a connection: 0 is the pair of the first sense, and 1 of the second."""
        sources = set(self.sources[: self.sources.searchsorted(model.MIN_NODES)].tolist())
        return [pair for pair, sensors in enumerate(PAIRS) if not sources.isdisjoint(sensors)]

    @cached_property
    def connected(self) -> Numbers:
        """The neurons with any connection, in or out, in rising order."""
        return _frozen(distinct(self.numbers[self.degrees > 0], self.targets))

    def neuron(self, number: int) -> Neuron:
        number = whole_in_range("a neuron's number", number, 0, self.nodes - 1)
        return next(self.neurons(np.array([number])))[1]

    def neurons(self, numbers: Numbers) -> Iterator[tuple[int, Neuron]]:
        """The neurons with these numbers."""
        kinds, voltages, degrees, targets = (column.tolist() for column in self.columns(numbers))
        start = 0
        for number, kind, voltage, degree in zip(numbers.tolist(), kinds, voltages, degrees, strict=True):
            yield number, Neuron(model.KINDS[kind], voltage, tuple(targets[start : start + degree]))
            start += degree

    def columns(self, numbers: Numbers) -> tuple[Bytes, Bytes, Bytes, Numbers]:
        """The kinds, voltages, degrees and targets of any neurons, listed or not."""
        random_words = split_mix(np.uint64(self.kind_seed), numbers.astype(np.uint64))
        kinds = (random_words % len(model.KINDS)).astype(np.uint8)
        voltages = np.full(len(numbers), model.BLANK_VOLTAGE, np.uint8)
        degrees = np.zeros(len(numbers), np.uint8)
        rows = self.numbers.searchsorted(numbers)
        listed = rows < len(self.numbers)
        listed[listed] = self.numbers[rows[listed]] == numbers[listed]
        rows = rows[listed]
        kinds[listed], voltages[listed] = self.kinds[rows], self.voltages[rows]
        degrees[listed] = self.degrees[rows]
        return kinds, voltages, degrees, self.targets[_spans(self._offsets[rows], self.degrees[rows])]

    def with_neurons(self, changes: Mapping[int, Neuron]) -> "Brain":
        """A copy in which these neurons are replaced."""
        if not isinstance(changes, Mapping):
            raise FastbrainError(f"the changes must map numbers to neurons, unlike {shown(changes)}")
        numbers = sorted(whole_in_range("a neuron's number", key, 0, self.nodes - 1) for key in changes)
        neurons = [changes[number] for number in numbers]
        for neuron in neurons:
            _require_valid(neuron)
        new_numbers = np.array(numbers, np.int64)
        new_degrees = np.array([len(neuron.targets) for neuron in neurons], np.uint8)
        new_targets = np.array([target for neuron in neurons for target in neuron.targets], np.int64)

        kept = ~np.isin(self.numbers, new_numbers, assume_unique=True)
        order = np.concatenate([self.numbers[kept], new_numbers]).argsort(kind="stable")

        def merged(old: NDArray[np.integer], new: ArrayLike) -> NDArray[Any]:
            return np.concatenate([old[kept], np.asarray(new, old.dtype)])[order]

        degrees = merged(self.degrees, new_degrees)
        starts = merged(self._offsets[:-1], self.connections + _starts(new_degrees))
        return Brain(
            self.nodes,
            self.kind_seed,
            merged(self.numbers, new_numbers),
            merged(self.kinds, [model.KINDS.index(neuron.kind) for neuron in neurons]),
            merged(self.voltages, [neuron.voltage for neuron in neurons]),
            degrees,
            np.concatenate([self.targets, new_targets])[_spans(starts, degrees)],
            self.body,
        )

    def with_arrays(self, *arrays: NDArray[Any]) -> "Brain":
        """A copy with other `arrays`. As in `unchecked`, they must be valid."""
        return Brain.unchecked(self.nodes, self.kind_seed, *arrays, body=self.body)

    def with_body(self, body: Body | None) -> "Brain":
        if body == self.body:
            return self
        return Brain.unchecked(self.nodes, self.kind_seed, *self.arrays, body=body)

    def with_connections(self, kept: NDArray[np.bool_]) -> "Brain":
        """A copy with only the entries of `targets` that are marked."""
        degrees = np.diff(np.concatenate([[0], kept.cumsum()])[self._offsets]).astype(np.uint8)
        return self.with_arrays(self.numbers, self.kinds, self.voltages, degrees, self.targets[kept])

    def to_networkx(self) -> "nx.MultiDiGraph[int]":
        """The sensors, motors and connected neurons. An edge's `order` is its place in its neuron's list."""
        import networkx as nx

        graph: nx.MultiDiGraph[int] = nx.MultiDiGraph(neurons=self.nodes)
        graph.graph.update(self.body.formulas if self.body else {})
        neurons = dict(self.neurons(distinct(np.array(list(self.names)), self.connected)))
        for number, (kind, voltage, _) in neurons.items():
            label, role = model.describe(number, self.names), model.role(number, self.names)
            graph.add_node(number, label=label, role=role, kind=kind, voltage=voltage)
        keys = count()
        for number, neuron in neurons.items():
            for order, target in enumerate(neuron.targets):
                graph.add_edge(number, target, key=next(keys), order=order)
        return graph

    def _repr_svg_(self) -> str:
        """Jupyter shows a brain as its diagram."""
        from fastbrain.api.pictures import draw

        return draw(self).svg()

    def __repr__(self) -> str:
        return f"<Brain of {self.nodes:,} neurons and {self.connections:,} connections>"

    def __eq__(self, other: object) -> bool:
        """Equal brains have equal neurons, whichever of them are listed."""
        if not isinstance(other, Brain) or (self.nodes, self.body) != (other.nodes, other.body):
            return False
        numbers = distinct(self.numbers, other.numbers)
        if self.kind_seed != other.kind_seed:
            # Over 64 unlisted neurons, with kinds from different seeds, will not all agree by chance.
            if self.nodes > 2 * len(numbers) + 64:
                return False
            numbers = np.arange(self.nodes)
        ours, theirs = self.columns(numbers), other.columns(numbers)
        return all(np.array_equal(ours[column], theirs[column]) for column in range(len(ours)))

    def __hash__(self) -> int:
        return hash((self.nodes, self.targets.tobytes()))

    def __reduce__(self) -> tuple[type["Brain"], tuple[object, ...]]:
        """A pickled or copied brain goes through the constructor, so it too is checked and read-only."""
        return Brain, (self.nodes, self.kind_seed, *self.arrays, self.body)

    @property
    def arrays(self) -> tuple[Numbers, Bytes, Bytes, Bytes, Numbers]:
        return self.numbers, self.kinds, self.voltages, self.degrees, self.targets

    @cached_property
    def _offsets(self) -> Numbers:
        """Where each listed neuron's connections start in `targets`, and then where the last end."""
        return np.concatenate([[0], self.degrees.cumsum(dtype=np.int64)])


def distinct(*groups: Numbers) -> Numbers:
    """The numbers in any of the groups, in rising order. On millions, much quicker than `np.unique`."""
    numbers = np.sort(np.concatenate(groups))
    return numbers.compress(np.diff(numbers, prepend=-1) != 0)


_GOLDEN, _MIX_1, _MIX_2 = map(np.uint64, (0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB))


def split_mix(seed: Any, index: Any) -> Any:
    """Output `index` of SplitMix64, counted from 0. It works on uint64, in numpy or numba."""
    mixed = seed + (index + np.uint64(1)) * _GOLDEN
    mixed = (mixed ^ (mixed >> np.uint64(30))) * _MIX_1
    mixed = (mixed ^ (mixed >> np.uint64(27))) * _MIX_2
    return mixed ^ (mixed >> np.uint64(31))


def _starts(lengths: Bytes) -> Numbers:
    starts: Numbers = lengths.cumsum(dtype=np.int64) - lengths
    return starts


def _spans(starts: Numbers, lengths: Bytes) -> Numbers:
    """The indices start … start + length − 1 of each span, end to end."""
    shifts = np.repeat(starts - _starts(lengths), lengths)
    return shifts + np.arange(len(shifts))


def _checked(name: str, values: ArrayLike, highest: int, dtype: type[np.integer]) -> NDArray[Any]:
    """A read-only copy, so that the caller's array cannot change the brain."""
    array = np.asarray(values)
    if array.ndim != 1 or (len(array) and array.dtype.kind not in "iu"):
        raise FastbrainError(f"{name} must be a whole number, in a flat array")
    if len(array):
        require_range(name, int(array.min()), 0, highest)
        require_range(name, int(array.max()), 0, highest)
    return _frozen(array.astype(dtype))


def _frozen(array: NDArray[Any]) -> NDArray[Any]:
    array.setflags(write=False)
    return array


def _require_valid(neuron: Neuron) -> None:
    if not isinstance(neuron, Neuron) or not isinstance(neuron.targets, Collection):
        raise FastbrainError(f"a neuron must be like Neuron('A', 1, (0, 17)), not {shown(neuron)}")
    if neuron.kind not in tuple(model.KINDS):
        raise FastbrainError(f"a kind must be A, B or C, not {shown(neuron.kind)}")
    whole_in_range("a voltage", neuron.voltage, 0, model.MAX_VOLTAGE)
    require_range("a neuron's count of connections", len(neuron.targets), 0, model.MAX_CONNECTIONS)
    for target in neuron.targets:
        whole_in_range("a target", target, 0, model.MAX_NODES)
