"""The generational genetic algorithm that the phrase, the sum and Snake share."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.random import Generator

from fastbrain.lab.arrays import Floats, Genes, Integers

_RARE = 0.001


class Task(Protocol):
    """Genomes are the rows of one array."""

    @property
    def mutation_rate(self) -> float: ...

    def founders(self, rng: Generator) -> Genes: ...

    def fitness(self, genomes: Genes, rng: Generator) -> Floats: ...

    def roulette_weights(self, fitness: Floats) -> Floats: ...

    def mutated(self, genes: Genes, places: Integers, rng: Generator) -> Genes:
        """New values for these genes, which stand at these places in their genomes."""


@dataclass(frozen=True)
class Cohort:
    number: int
    genomes: Genes
    fitness: Floats

    def fittest(self, how_many: int) -> Genes:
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


def offspring(task: Task, genomes: Genes, fitness: Floats, rng: Generator) -> Genes:
    mothers, fathers = _spun(task.roulette_weights(fitness), 2 * len(genomes), rng).reshape(2, -1)
    children = _crossed(genomes, mothers, fathers, rng)
    rows, places = np.divmod(_mutating(children.size, task.mutation_rate, rng), children.shape[1])
    children[rows, places] = task.mutated(children[rows, places], places, rng)
    return children


def _spun(weights: Floats, spins: int, rng: Generator) -> Integers:
    """The roulette wheel: as `rng.choice`, but quicker for looking its draws up in order."""
    if not weights.any():
        return rng.integers(len(weights), size=spins)
    wheel, draws, winners = weights.cumsum(), rng.random(spins), np.empty(spins, np.int64)
    order = draws.argsort()
    winners[order] = (wheel / wheel[-1]).searchsorted(draws[order], "right")
    return winners


def _crossed(genomes: Genes, mothers: Integers, fathers: Integers, rng: Generator) -> Genes:
    """A coin for each gene picks its parent. Blending bits is quicker than `np.where`, which branches."""
    coins = np.unpackbits(np.frombuffer(rng.bytes(-(-genomes.size // 8)), np.uint8), bitorder="little")
    bits = genomes.view(f"u{genomes.itemsize}")
    children, differences = bits.take(fathers, axis=0), bits.take(mothers, axis=0)
    differences ^= children
    differences *= coins[: genomes.size].reshape(genomes.shape)
    children ^= differences
    return children.view(genomes.dtype)


def _mutating(genes: int, rate: float, rng: Generator) -> Integers:
    """Which genes mutate. Where few do, drawing their number is far quicker than a draw for every gene."""
    if rate < _RARE:
        return rng.choice(genes, rng.binomial(genes, rate), replace=False)
    return np.flatnonzero(rng.random(genes) < rate)
