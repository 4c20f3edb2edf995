"""Networks with one hidden layer, each written out as a genome."""

from dataclasses import dataclass
from typing import ClassVar, NamedTuple, Self

import numpy as np
from numpy.random import Generator

from fastbrain.lab.arrays import Floats, Integers
from fastbrain.lab.fields import SavedFields
from fastbrain.lab.trained import Trained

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


@dataclass(frozen=True)
class EvolvedNetwork(Trained):
    """A champion, saved layer by layer."""

    SHAPE: ClassVar[Shape]

    genome: Floats
    history: Floats

    @classmethod
    def restored(cls, saved: SavedFields) -> Self:
        hidden = saved.floats("hidden", cls.SHAPE.inputs + 1, cls.SHAPE.hidden)
        output = saved.floats("output", cls.SHAPE.hidden + 1, cls.SHAPE.outputs)
        return cls(np.append(hidden, output), saved.floats("history", None, 2))

    def fields(self) -> dict[str, object]:
        hidden, output = self.SHAPE.layers(self.genome[None])
        return {"hidden": hidden[0], "output": output[0], "history": self.history.round(5)}


@dataclass(frozen=True)
class NetworkBreeding:
    """All of a task but its fitness."""

    SHAPE: ClassVar[Shape]
    SELECTION_POWER: ClassVar[int]
    MUTATION_STRENGTH: ClassVar[float]

    population: int
    mutation_rate: float

    def founders(self, rng: Generator) -> Floats:
        spreads = self.SHAPE.spreads()
        return rng.normal(0, spreads, (self.population, len(spreads)))

    def roulette_weights(self, fitness: Floats) -> Floats:
        return fitness**self.SELECTION_POWER

    def mutated(self, genes: Floats, places: Integers, rng: Generator) -> Floats:
        return genes + rng.normal(0, self.MUTATION_STRENGTH * self.SHAPE.spreads()[places])
