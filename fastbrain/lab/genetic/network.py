"""Networks with one hidden layer, each written out as a genome."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from fastbrain.lab.arrays import Floats, Integers
from fastbrain.lab.record import Record

LEAK = 0.1


class Layers(NamedTuple):
    """Each is indexed [network, source, target]. The last source is the bias."""

    hidden: Floats
    output: Floats


@dataclass(frozen=True)
class Shape:
    inputs: int
    hidden: int
    outputs: int

    def spreads(self) -> Floats:
        """Each gene's starting standard deviation."""
        return np.concatenate(
            [
                np.repeat([np.sqrt(2 / sources), 1], [sources * targets, targets])
                for sources, targets in ((self.inputs, self.hidden), (self.hidden, self.outputs))
            ]
        )

    def layers(self, genomes: Floats) -> Layers:
        hidden, output = np.split(genomes, [(self.inputs + 1) * self.hidden], axis=1)
        return Layers(
            hidden.reshape(len(genomes), -1, self.hidden).copy(),
            output.reshape(len(genomes), -1, self.outputs).copy(),
        )

    def choices(self, genomes: Floats, inputs: Floats) -> Integers:
        """The largest output, by [network, row of inputs]."""
        hidden, output = self.layers(genomes)
        sums = inputs @ hidden[:, :-1] + hidden[:, -1:]
        return np.asarray((np.maximum(sums, LEAK * sums) @ output[:, :-1] + output[:, -1:]).argmax(axis=-1))

    def fields(self, genome: Floats) -> dict[str, object]:
        hidden, output = self.layers(genome[None])
        return {"hidden": hidden[0], "output": output[0]}

    def restored(self, record: Record) -> Floats:
        hidden = record.floats("hidden", self.inputs + 1, self.hidden)
        return np.append(hidden, record.floats("output", self.hidden + 1, self.outputs))


@dataclass(frozen=True)
class NetworkBreeding:
    """All of a task but its fitness."""

    shape: Shape
    population: int
    selection_power: int
    mutation_rate: float
    mutation_strength: float

    def founders(self, rng: Generator) -> Floats:
        spreads = self.shape.spreads()
        return rng.normal(0, spreads, (self.population, len(spreads)))

    def roulette_weights(self, fitness: Floats) -> Floats:
        return fitness**self.selection_power

    def mutated(self, genes: Floats, places: Integers, rng: Generator) -> Floats:
        return genes + rng.normal(0, self.mutation_strength * self.shape.spreads()[places])
