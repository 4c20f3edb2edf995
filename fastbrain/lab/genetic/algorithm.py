"""The generational genetic algorithm that the phrase, the sum and Snake share."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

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
class Cohort:
    number: int
    genomes: Floats
    fitness: Floats

    def fittest(self, how_many: int) -> Floats:
        return self.genomes[np.argsort(-self.fitness, kind="stable")[:how_many]]


Observer = Callable[[Cohort, bool], None]  # Also told whether that generation is the last.


def evolve(
    task: Task, rng: Generator, is_last: Callable[[Cohort], bool], observe: Observer
) -> tuple[Cohort, Floats]:
    """The last generation, and a row for each: the best fitness, and the average."""
    genomes, history = task.founders(rng), list[tuple[float, float]]()
    while True:
        cohort = Cohort(len(history) + 1, genomes, task.fitness(genomes, rng))
        history.append((cohort.fitness.max(), cohort.fitness.mean()))
        observe(cohort, finished := is_last(cohort))
        if finished:
            return cohort, np.array(history)
        genomes = offspring(task, genomes, cohort.fitness, rng)


def offspring(task: Task, genomes: Floats, fitness: Floats, rng: Generator) -> Floats:
    weights = task.roulette_weights(fitness)
    chances = weights / weights.sum() if weights.any() else None
    mothers, fathers = rng.choice(len(genomes), (2, len(genomes)), p=chances)
    from_mother = rng.integers(2, size=genomes.shape, dtype=bool)
    children: Floats = np.where(from_mother, genomes[mothers], genomes[fathers])
    rows, places = np.nonzero(rng.random(genomes.shape) < task.mutation_rate)
    children[rows, places] = task.mutated(children[rows, places], places, rng)
    return children
