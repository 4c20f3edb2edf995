"""The part of a brain that a picture shows, and how much each of its connections matters."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from fastbrain import model
from fastbrain.body import PAIRS
from fastbrain.brain import Brain, Numbers
from fastbrain.paths import Paths, steps_from

if TYPE_CHECKING:
    from fastbrain.simulation.exam import Score

Connection = tuple[int, int]

MOST_NEURONS_SHOWN = 500
_SMALL = 64  # The most neurons, and the most connections, of a small circuit.


class MinimalPart(NamedTuple):
    """The connections that pruning kept."""

    copies: Counter[Connection]  # Of a repeated connection, it may keep only some.
    costs: Mapping[Connection, float]  # The points, out of 100, that the minimal brain loses without each.
    alone: "Score"  # How the minimal brain does on fresh mazes.

    @property
    def neurons(self) -> set[int]:
        return {end for connection in self.copies for end in connection}


class Spikes(NamedTuple):
    """How many spikes each connection carried."""

    counts: Mapping[Connection, int]
    mazes: int  # How many were played.
    noun: str  # "maze" or "episode".


@dataclass(frozen=True)
class Selection:
    nodes: int  # The size of the whole brain.
    kinds: dict[int, str]  # For each neuron shown. The sensors and motors always are.
    connections: Counter[Connection]  # With the number of times that each is repeated.
    flow: dict[int, int]  # Low for a neuron near the sensors, high for one near the motors.
    circuit_size: int
    hidden_size: int
    is_small: bool
    off_path: int  # Connected neurons left out for lying on no path from a sensor to a motor.
    too_far: int  # Neurons left out to keep the picture legible.
    minimal: MinimalPart | None = None
    spikes: Spikes | None = None  # Counted only for a brain that is too slow to prune.
    names: model.Names = field(default_factory=model.NAMES.copy)
    senses: Sequence[Sequence[str]] = ()  # The terms of each of a task's senses.

    @property
    def weights(self) -> dict[Connection, float]:
        """Each connection's importance, from 0 to 1."""
        values = self.minimal.costs if self.minimal else self.spikes.counts if self.spikes else {}
        highest = max(values.values(), default=0) or 1
        return {connection: values.get(connection, 0) / highest for connection in self.connections}

    @property
    def dark(self) -> list[Connection]:
        """The connections shown that belong to the minimal brain."""
        return [each for each in self.connections if self.minimal and each in self.minimal.copies]

    @property
    def hidden(self) -> list[int]:
        return [number for number in self.kinds if number not in self.names]

    @property
    def motors(self) -> list[int]:
        return [number for number in self.names if number in model.MOTORS]

    @classmethod
    def of(
        cls,
        brain: Brain,
        minimal: MinimalPart | None = None,
        *,
        everything: bool = False,
        most: int = MOST_NEURONS_SHOWN,
    ) -> "Selection":
        """The circuit or, with `everything`, all that is connected.

        If that is over `most` neurons, it keeps the sensors and motors, then the `minimal` part, and then the
        neurons nearest to a sensor or motor.
        """
        paths = Paths.of(brain)
        # The first few neurons have rows even if they have no connection.
        connected = np.zeros(len(paths.numbers), np.bool_)
        connected[paths.sources] = connected[paths.targets] = True
        # Noise can drive a motor, so the minimal brain may keep a neuron that no sensor reaches.
        is_minimal = np.isin(paths.numbers, list(minimal.neurons) if minimal else [])
        wanted = connected if everything else paths.on_a_path | is_minimal
        shown = wanted.copy()
        shown[list(brain.names)] = True
        off_path = int((connected & ~shown).sum())
        too_far = max(int(shown.sum()) - most, 0)
        if too_far:
            rows = np.flatnonzero(shown)
            is_fixed = np.isin(rows, list(brain.names))
            nearest_first = rows[
                np.lexsort((_distances(paths, everything)[rows], ~is_minimal[rows], ~is_fixed))
            ]
            shown[nearest_first[most:]] = False

        neurons = dict(brain.neurons(paths.numbers[shown]))
        drawn = set(paths.numbers[shown & wanted].tolist())
        arrows = ((number, target) for number, neuron in neurons.items() for target in neuron.targets)
        flow = (paths.from_sensors - paths.to_motors)[shown]
        return cls(
            nodes=brain.nodes,
            kinds={number: neuron.kind for number, neuron in neurons.items()},
            connections=Counter(arrow for arrow in arrows if drawn.issuperset(arrow)),
            flow=dict(zip(paths.numbers[shown].tolist(), flow.tolist(), strict=True)),
            circuit_size=paths.circuit_size,
            hidden_size=paths.hidden_size,
            is_small=paths.circuit_size <= _SMALL and int(paths.connections_on_a_path.sum()) <= _SMALL,
            off_path=off_path,
            too_far=too_far,
            minimal=minimal,
            names=brain.names,
            senses=[body.terms(pair) for pair in range(len(PAIRS))] if (body := brain.body) else (),
        )


def _distances(paths: Paths, either_way: bool) -> Numbers:
    """How many connections lie between each neuron and the nearest sensor or motor."""
    if not either_way:
        return np.minimum(paths.from_sensors, paths.to_motors)
    sources = np.concatenate([paths.sources, paths.targets])
    targets = np.concatenate([paths.targets, paths.sources])
    return steps_from([*paths.motors, *model.SENSORS], len(paths.numbers), sources, targets)
