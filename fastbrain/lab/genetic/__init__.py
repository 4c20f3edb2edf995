"""The genetic algorithm that the phrase, the sum and Snake share, and the networks of the last two.

After Cesar-Cardoso/Neural-Network-Testing.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar, NamedTuple, Protocol, Self

import numpy as np
from numpy.random import Generator, RandomState

from fastbrain.lab.arrays import Floats, Genes, Integers
from fastbrain.lab.saved import SavedFields
from fastbrain.lab.trained import Trained

LEAK = 0.1  # The slope of a hidden unit below zero.
_RARE_MUTATION_RATE = 0.001


class Task(Protocol):
    """What is being evolved. A population is one array, with a row for each genome."""

    @property
    def mutation_rate(self) -> float: ...

    def first_genomes(self, rng: Generator) -> Genes: ...

    def fitness(self, genomes: Genes, rng: Generator) -> Floats: ...

    def roulette_weights(self, fitness: Floats) -> Floats: ...

    def mutated(self, genes: Genes, places: Integers, rng: Generator) -> Genes:
        """New values for these genes, given the place of each in its genome."""


@dataclass(frozen=True)
class Generation:
    number: int
    genomes: Genes
    fitness: Floats

    def fittest(self, how_many: int) -> Genes:
        return self.genomes[np.argsort(-self.fitness, kind="stable")[:how_many]]


Observer = Callable[[Generation, bool], None]  # Also told whether that generation is the last.


def evolve(
    task: Task, rng: Generator, is_last: Callable[[Generation], bool], observe: Observer
) -> tuple[Generation, Floats]:
    """Returns the last generation, and a history with each generation's best and average fitness."""
    genomes = task.first_genomes(rng)
    history: list[tuple[float, float]] = []
    while True:
        generation = Generation(len(history) + 1, genomes, task.fitness(genomes, rng))
        history.append((generation.fitness.max(), generation.fitness.mean()))
        finished = is_last(generation)
        observe(generation, finished)
        if finished:
            return generation, np.array(history)
        genomes = offspring(task, genomes, generation.fitness, rng)


def offspring(task: Task, genomes: Genes, fitness: Floats, rng: Generator) -> Genes:
    weights = task.roulette_weights(fitness)
    chances = weights / weights.sum() if weights.any() else None  # If none is fit, all have the same chance.
    mothers, fathers = rng.choice(len(genomes), (2, len(genomes)), p=chances)
    children = _crossover(genomes, mothers, fathers, rng)
    rows, places = np.divmod(_genes_to_mutate(children.size, task.mutation_rate, rng), children.shape[1])
    children[rows, places] = task.mutated(children[rows, places], places, rng)
    return children


def _crossover(genomes: Genes, mothers: Integers, fathers: Integers, rng: Generator) -> Genes:
    """A coin for each gene picks its parent. XOR gives the same as `np.where`, several times as fast."""
    coins = np.unpackbits(np.frombuffer(rng.bytes((genomes.size + 7) // 8), np.uint8), bitorder="little")
    bits = genomes.view(f"u{genomes.itemsize}")
    children = bits.take(fathers, axis=0)
    differences = bits.take(mothers, axis=0)
    differences ^= children
    differences *= coins[: genomes.size].reshape(genomes.shape)
    children ^= differences
    return children.view(genomes.dtype)


def _genes_to_mutate(genes: int, rate: float, rng: Generator) -> Integers:
    """When few mutate, drawing how many and then which is far quicker than a draw for every gene."""
    if rate < _RARE_MUTATION_RATE:
        # numpy 2.5 changed what Generator.binomial draws. RandomState's draws are frozen for good.
        count = RandomState(rng.bit_generator).binomial(genes, rate) if rate else 0
        return rng.choice(genes, count, replace=False)
    return np.flatnonzero(rng.random(genes) < rate)


class Layers(NamedTuple):
    """Each is indexed [network, source, target]. The last source is the bias."""

    hidden: Floats
    output: Floats


@dataclass(frozen=True)
class Shape:
    inputs: int
    hidden: int
    outputs: int

    def deviations(self) -> Floats:
        """Each gene's starting standard deviation."""
        deviations = []
        for sources, targets in ((self.inputs, self.hidden), (self.hidden, self.outputs)):
            weights, biases = np.full(sources * targets, np.sqrt(2 / sources)), np.ones(targets)
            deviations += [weights, biases]
        return np.concatenate(deviations)

    def layers(self, genomes: Floats) -> Layers:
        hidden, output = np.split(genomes, [(self.inputs + 1) * self.hidden], axis=1)
        return Layers(
            hidden.reshape(len(genomes), -1, self.hidden).copy(),
            output.reshape(len(genomes), -1, self.outputs).copy(),
        )


@dataclass(frozen=True)
class EvolvedNetwork(Trained):
    """The best network that was evolved, and the history of its evolution."""

    SHAPE: ClassVar[Shape]

    genome: Floats
    history: Floats

    @classmethod
    def from_saved(cls, saved: SavedFields) -> Self:
        hidden = saved.floats("hidden", cls.SHAPE.inputs + 1, cls.SHAPE.hidden)
        output = saved.floats("output", cls.SHAPE.hidden + 1, cls.SHAPE.outputs)
        return cls(np.append(hidden, output), saved.floats("history", None, 2))

    def fields(self) -> dict[str, object]:
        hidden, output = self.SHAPE.layers(self.genome[None])
        return {"hidden": hidden[0], "output": output[0], "history": self.history.round(5)}


@dataclass(frozen=True)
class NetworkTask:
    """A `Task` whose genomes are networks. A subclass adds `fitness`."""

    SHAPE: ClassVar[Shape]
    SELECTION_POWER: ClassVar[int]
    MUTATION_STRENGTH: ClassVar[float]

    population: int
    mutation_rate: float

    def first_genomes(self, rng: Generator) -> Floats:
        deviations = self.SHAPE.deviations()
        return rng.normal(0, deviations, (self.population, len(deviations)))

    def roulette_weights(self, fitness: Floats) -> Floats:
        return fitness**self.SELECTION_POWER

    def mutated(self, genes: Floats, places: Integers, rng: Generator) -> Floats:
        return genes + rng.normal(0, self.MUTATION_STRENGTH * self.SHAPE.deviations()[places])
