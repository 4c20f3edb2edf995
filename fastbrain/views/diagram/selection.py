"""Which part of a brain a picture shows."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np

from fastbrain import model
from fastbrain.brain import Brain
from fastbrain.paths import Paths, steps_from

MOST_NEURONS_SHOWN = 500
_SMALL = 64  # Neurons, and connections. In a larger circuit another route makes up for nearly any one cut.


@dataclass(frozen=True)
class Selection:
    kinds: dict[int, str]  # For each neuron shown. The sensors and motors always are.
    connections: Counter[tuple[int, int]]  # With the number of times that each is repeated.
    flow: dict[int, int]  # Low for a neuron near the sensors, high for one near the motors.
    circuit_size: int
    hidden_size: int
    is_small: bool  # Of the circuit.
    off_path: int  # Connected neurons left out for lying on no path from a sensor to a motor.
    too_far: int  # Neurons left out to keep the picture legible.

    @property
    def hidden(self) -> list[int]:
        return [number for number in self.kinds if number not in model.NAMES]

    def only(self, numbers: Collection[int]) -> "Selection":
        kinds = {number: kind for number, kind in self.kinds.items() if number in numbers}
        arrows = {arrow: count for arrow, count in self.connections.items() if kinds.keys() >= set(arrow)}
        return replace(self, kinds=kinds, connections=Counter(arrows))

    @classmethod
    def of(cls, brain: Brain, *, everything: bool = False, most: int = MOST_NEURONS_SHOWN) -> "Selection":
        paths = Paths.of(brain)
        connected = np.ones(len(paths.numbers), np.bool_)  # Only one hidden neuron has a row regardless.
        connected[model.FIRST_NOISY] = (
            model.FIRST_NOISY in paths.sources or model.FIRST_NOISY in paths.targets
        )
        wanted = connected if everything else paths.on_a_path
        shown = wanted.copy()
        shown[list(model.NAMES)] = True
        off_path, too_far = int((connected & ~shown).sum()), max(int(shown.sum()) - most, 0)
        if too_far:
            nearness = np.minimum(paths.from_sensors, paths.to_motors)
            if everything:
                ends = (
                    np.concatenate([paths.sources, paths.targets]),
                    np.concatenate([paths.targets, paths.sources]),
                )
                nearness = steps_from(list(model.NAMES), len(shown), *ends)
            candidates = np.flatnonzero(shown)
            shown[candidates[nearness[candidates].argsort(kind="stable")[most:]]] = False

        neurons = dict(brain.neurons(paths.numbers[shown]))
        drawn = set(paths.numbers[shown & wanted].tolist())
        arrows = ((number, target) for number, neuron in neurons.items() for target in neuron.targets)
        return cls(
            {number: neuron.kind for number, neuron in neurons.items()},
            Counter(arrow for arrow in arrows if drawn.issuperset(arrow)),
            dict(
                zip(
                    paths.numbers[shown].tolist(),
                    (paths.from_sensors - paths.to_motors)[shown].tolist(),
                    strict=True,
                )
            ),
            paths.circuit_size,
            paths.hidden_size,
            paths.circuit_size <= _SMALL and int(paths.connections_on_a_path.sum()) <= _SMALL,
            off_path,
            too_far,
        )
