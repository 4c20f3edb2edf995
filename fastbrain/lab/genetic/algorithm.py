"""The generational genetic algorithm that the phrase, the sum and Snake share."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import count
from typing import NamedTuple, Protocol

import numpy as np
from numpy.random import Generator

from fastbrain.lab.arrays import Floats, Integers


class Task(Protocol):
    """Genomes are the rows of one array."""

    @property
    def mutation_rate(self) -> float: ...

    def founders(self, rng: Generator) -> Floats: ...

    def fitness(self, genomes: Floats, rng: Generator) -> Floats: ...

    def roulette_weights(self, fitness: Floats) -> Floats: ...

    def mutated(self, genes: Floats, places: Integers, rng: Generator) -> Floats:
        """New values for these genes, which stand at these places in their genomes."""


@dataclass(frozen=True)
class Generation:
    number: int
    genomes: Floats
    fitness: Floats

    def fittest(self, how_many: int) -> Floats:
        return self.genomes[np.argsort(-self.fitness, kind="stable")[:how_many]]


class Evolved(NamedTuple):
    last: Generation
    history: Floats  # A row for each generation: the best fitness, and the average.


Observer = Callable[[Generation, bool], None]  # Also told whether that generation is the last.


def evolve(task: Task, rng: Generator, is_last: Callable[[Generation], bool], observe: Observer) -> Evolved:
    history, lineage = [], _generations(task, rng)
    while True:
        generation = next(lineage)
        history.append((generation.fitness.max(), generation.fitness.mean()))
        finished = is_last(generation)
        observe(generation, finished)
        if finished:
            return Evolved(generation, np.array(history))


def offspring(task: Task, genomes: Floats, fitness: Floats, rng: Generator) -> Floats:
    weights = task.roulette_weights(fitness)
    chances = weights / weights.sum() if weights.any() else None
    mothers, fathers = rng.choice(len(genomes), (2, len(genomes)), p=chances)
    from_mother = rng.integers(2, size=genomes.shape, dtype=bool)
    children: Floats = np.where(from_mother, genomes[mothers], genomes[fathers])
    rows, places = np.nonzero(rng.random(genomes.shape) < task.mutation_rate)
    children[rows, places] = task.mutated(children[rows, places], places, rng)
    return children


def _generations(task: Task, rng: Generator) -> Iterator[Generation]:
    genomes = task.founders(rng)
    for number in count(1):
        fitness = task.fitness(genomes, rng)
        yield Generation(number, genomes, fitness)
        genomes = offspring(task, genomes, fitness, rng)
