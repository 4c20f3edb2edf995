"""Evolving a typed phrase. A gene is a character's place in the alphabet."""

import string
import textwrap
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.random import Generator

from fastbrain.base.errors import FastbrainError
from fastbrain.base.text import visible
from fastbrain.lab.arrays import Floats, Genes, Integers
from fastbrain.lab.curves import fitness_png
from fastbrain.lab.fields import SavedFields
from fastbrain.lab.genetic.algorithm import Cohort, Observer, evolve
from fastbrain.lab.limits import MAX_PHRASE_LENGTH
from fastbrain.lab.trained import Findings, Trained

POPULATION = 1000
MUTATIONS_A_CHILD = 0.1
WEIGHT_A_MATCH = 4.0


class PhraseTask:
    def __init__(self, text: str) -> None:
        if not text:
            raise FastbrainError("the phrase is empty")
        if len(text) > MAX_PHRASE_LENGTH:
            raise FastbrainError(f"the phrase has {len(text):,} characters; the limit is {MAX_PHRASE_LENGTH}")
        self.text = text
        self.alphabet = sorted(set(string.ascii_uppercase + " " + text))
        self.target = np.array([self.alphabet.index(character) for character in text], np.uint16)
        self.mutation_rate = MUTATIONS_A_CHILD / len(text)

    def founders(self, rng: Generator) -> Genes:
        return rng.integers(len(self.alphabet), size=(POPULATION, len(self.text))).astype(np.uint16)

    def fitness(self, genomes: Genes, rng: Generator) -> Floats:
        return np.asarray((genomes == self.target).sum(axis=1, dtype=np.uint16), np.float64)

    def roulette_weights(self, fitness: Floats) -> Floats:
        return np.power(WEIGHT_A_MATCH, fitness - float(fitness.max()))

    def mutated(self, genes: Genes, places: Integers, rng: Generator) -> Genes:
        return rng.integers(len(self.alphabet), size=len(genes))

    def best_text(self, cohort: Cohort) -> str:
        return "".join([self.alphabet[gene] for gene in cohort.genomes[cohort.fitness.argmax()].tolist()])


@dataclass(frozen=True)
class Phrase(Trained):
    SYSTEM = "phrase"

    best: str
    exact_share: float
    history: Floats

    @classmethod
    def restored(cls, saved: SavedFields) -> Self:
        best, history = saved.text("best"), saved.floats("history", None, 2)
        if history[:, 0].max() != len(best):
            raise saved.damaged("history", "does not reach the phrase")
        return cls(best, saved.number("exact_share", (0, 1)), history)

    def fields(self) -> dict[str, object]:
        return {"best": self.best, "exact_share": self.exact_share, "history": self.history}

    def findings(self, rng: Generator) -> Findings:
        first, generations = int(self.history[:, 0].argmax()) + 1, len(self.history)
        return Findings(
            f'Evolved "{visible(self.best)}"\n'
            f"First exact in generation {first:,}; "
            f"{self.exact_share:.1%} of generation {generations:,} is exact",
            {
                "best": self.best,
                "first_exact_generation": first,
                "exact_share": self.exact_share,
                "generations": generations,
            },
        )

    def files(self, rng: Generator) -> dict[str, bytes]:
        title = "\n".join(textwrap.wrap(f'Phrase: "{visible(self.best)}"', 56, max_lines=3))
        return {"curve.png": fitness_png(title, "Generation", "Matching characters", self.history)}


def evolve_phrase(task: PhraseTask, rng: Generator, observe: Observer, generations: int = 100) -> Phrase:
    """Goes on past `generations` until some genome has matched."""
    matches: list[str] = []

    def is_last(generation: Cohort) -> bool:
        if not matches and generation.fitness.max() == len(task.text):
            matches.append(task.best_text(generation))
        return bool(matches) and generation.number >= generations

    last, history = evolve(task, rng, is_last, observe)
    return Phrase(matches[0], float(np.mean(last.fitness == len(task.text))), history)
