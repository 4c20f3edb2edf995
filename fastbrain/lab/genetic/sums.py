"""Evolving a network that judges whether three numbers add up to more than 150."""

from collections import deque
from collections.abc import Sequence
from math import fsum

import numpy as np
from numpy.random import Generator

from fastbrain.base.limits import MAX_SUMMAND
from fastbrain.base.words import percent_down
from fastbrain.lab.arguments import three_numbers
from fastbrain.lab.arrays import Flags, Floats
from fastbrain.lab.cells import NumberReader, typed_cells
from fastbrain.lab.genetic import LEAK, EvolvedNetwork, Generation, NetworkTask, Observer, Shape, evolve
from fastbrain.lab.plots import fitness_png
from fastbrain.lab.trained import Summary

SHAPE = Shape(inputs=3, hidden=2, outputs=2)
BOUNDARY = 150
TRAINING_TRIPLES, TEST_TRIPLES = 1000, 100_000
LEADERS = 5  # How many of a generation go to the final.
FINAL_GENERATIONS = 50
FINAL_ROUNDS = 20
_NETWORKS_AT_ONCE = 8  # So that their sums stay in the processor's cache.


class SumTask(NetworkTask):
    SHAPE = SHAPE
    SELECTION_POWER = 32
    MUTATION_STRENGTH = 0.2

    def fitness(self, genomes: Floats, rng: Generator) -> Floats:
        return accuracy(genomes, TRAINING_TRIPLES, rng)


class SumJudge(EvolvedNetwork):
    SYSTEM = "sum"
    SHAPE = SHAPE

    def summary(self, rng: Generator) -> Summary:
        share = accuracy(self.genome[None], TEST_TRIPLES, rng)[0]
        percent = percent_down(round(share * TEST_TRIPLES), TEST_TRIPLES)
        return Summary(f"Right on {percent} of {TEST_TRIPLES:,} fresh triples", {"accuracy": share})

    def files(self, rng: Generator) -> dict[str, bytes]:
        title = f"Is the sum above {BOUNDARY}?"
        return {"curve.png": fitness_png(title, "Generation", "Accuracy", self.history)}

    def judge(self, triple: Sequence[float] | str) -> Summary:
        if isinstance(triple, str):
            cells = typed_cells(triple)
            triple = list(map(NumberReader(cells).read, cells))
        triple = three_numbers("`triple`", triple)
        above = bool(says_above(self.genome[None], np.array([triple])).item())
        right = above == (fsum(triple) > BOUNDARY)
        return Summary(
            f"{' + '.join(f'{number:g}' for number in triple)}: the network says "
            f"{'above' if above else 'not above'} {BOUNDARY}, which is {'right' if right else 'wrong'}",
            {"triple": list(triple), "above": above, "right": right},
        )


def evolve_judge(task: SumTask, rng: Generator, observe: Observer, generations: int) -> SumJudge:
    """A thousand triples cannot tell the best networks apart, so recent leaders meet in a longer final."""
    leaders: deque[Floats] = deque(maxlen=FINAL_GENERATIONS)

    def note_leaders(generation: Generation, is_last: bool) -> None:
        leaders.append(generation.fittest(LEADERS))
        observe(generation, is_last)

    _, history = evolve(task, rng, lambda generation: generation.number == generations, note_leaders)
    finalists = np.concatenate(leaders)
    scores = np.sum([task.fitness(finalists, rng) for _ in range(FINAL_ROUNDS)], axis=0)
    return SumJudge(finalists[scores.argmax()], history)


def accuracy(genomes: Floats, count: int, rng: Generator) -> Floats:
    triples = rng.uniform(0, MAX_SUMMAND, (count, 3))
    return np.asarray((says_above(genomes, triples) == (triples.sum(axis=1) > BOUNDARY)).mean(axis=1))


def says_above(genomes: Floats, triples: Floats) -> Flags:
    """Whether the second output is the larger, by [network, triple]."""
    inputs = (triples / MAX_SUMMAND).T.copy()
    above = np.empty((len(genomes), len(triples)), bool)
    hidden, output = (layer.transpose(0, 2, 1) for layer in SHAPE.layers(genomes))
    for first in range(0, len(genomes), _NETWORKS_AT_ONCE):
        some = slice(first, first + _NETWORKS_AT_ONCE)
        sums = hidden[some, :, :-1] @ inputs + hidden[some, :, -1:]
        outputs = output[some, :, :-1] @ np.maximum(sums, LEAK * sums) + output[some, :, -1:]
        above[some] = outputs[:, 1] > outputs[:, 0]
    return above
