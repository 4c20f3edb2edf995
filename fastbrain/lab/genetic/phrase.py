"""Evolving a typed phrase. A gene is a character's place in the alphabet."""

import string
import textwrap
from dataclasses import asdict, dataclass
from typing import Self

import numpy as np
from numpy.random import Generator

from fastbrain.base.errors import FastbrainError
from fastbrain.base.words import printable
from fastbrain.lab.arrays import Floats, Genes, Integers
from fastbrain.lab.curves import fitness_png
from fastbrain.lab.fields import SavedFields
from fastbrain.lab.genetic.algorithm import Cohort, Observer, evolve
from fastbrain.lab.limits import MAX_PHRASE_LENGTH, MAX_ROUNDS
from fastbrain.lab.trained import Findings, Trained

MUTATIONS_A_CHILD = 0.1
WEIGHT_A_MATCH = 4.0
_WAITS_OF_PATIENCE, _LEAST_PATIENCE = 20, 200


class PhraseTask:
    def __init__(self, text: str, population: int, mutation_rate: float | None = None) -> None:
        if not text:
            raise FastbrainError("the phrase is empty")
        if len(text) > MAX_PHRASE_LENGTH:
            raise FastbrainError(f"the phrase has {len(text):,} characters; the limit is {MAX_PHRASE_LENGTH}")
        self.text, self.population = text, population
        self.alphabet = sorted(set(string.ascii_uppercase + " " + text))
        self.target = np.array([self.alphabet.index(character) for character in text], np.uint16)
        self.mutation_rate = MUTATIONS_A_CHILD / len(text) if mutation_rate is None else mutation_rate

    def founders(self, rng: Generator) -> Genes:
        return rng.integers(len(self.alphabet), size=(self.population, len(self.text))).astype(np.uint16)

    def fitness(self, genomes: Genes, rng: Generator) -> Floats:
        return np.asarray((genomes == self.target).sum(axis=1, dtype=np.uint16), np.float64)

    def roulette_weights(self, fitness: Floats) -> Floats:
        return np.power(WEIGHT_A_MATCH, fitness - float(fitness.max()))

    def mutated(self, genes: Genes, places: Integers, rng: Generator) -> Genes:
        return rng.integers(len(self.alphabet), size=len(genes))

    def patience(self) -> float:
        """Generations without a new best after which a match is not to be hoped for."""
        if not self.mutation_rate:
            return _LEAST_PATIENCE
        wait_for_one_letter = len(self.alphabet) / (self.population * self.mutation_rate)
        return max(_LEAST_PATIENCE, _WAITS_OF_PATIENCE * wait_for_one_letter)

    def best_text(self, cohort: Cohort) -> str:
        return "".join([self.alphabet[gene] for gene in cohort.genomes[cohort.fitness.argmax()].tolist()])


@dataclass(frozen=True)
class Phrase(Trained):
    SYSTEM = "phrase"

    target: str
    best: str  # Of any generation.
    exact_share: float
    history: Floats

    @classmethod
    def restored(cls, saved: SavedFields) -> Self:
        target, best, history = saved.text("target"), saved.text("best"), saved.floats("history", None, 2)
        if history[:, 0].max() != sum(map(str.__eq__, target, best)):
            raise saved.damaged("history", "does not reach the best phrase")
        return cls(target, best, saved.number("exact_share", (0, 1)), history)

    @classmethod
    def lacking_in_format_1(cls, saved: SavedFields) -> dict[str, object]:
        return {"target": saved.text("best")}

    def fields(self) -> dict[str, object]:
        return asdict(self)

    def findings(self, rng: Generator) -> Findings:
        first, generations = int(self.history[:, 0].argmax()) + 1, len(self.history)
        if self.best == self.target:
            share = f"{self.exact_share:.1%} of generation {generations:,}"
            outcome = f"First exact in generation {first:,}; {share} is exact"
        else:
            outcome = (
                f"No match in {generations:,} generations: the best, from generation {first:,}, has "
                f"{self.history[:, 0].max():.0f} of {len(self.target)} characters right"
            )
        facts = {
            "best": self.best,
            "first_exact_generation": first if self.best == self.target else None,
            "exact_share": self.exact_share,
            "generations": generations,
        }
        return Findings(f'Evolved "{printable(self.best)}"\n{outcome}', facts)

    def files(self, rng: Generator) -> dict[str, bytes]:
        title = "\n".join(textwrap.wrap(f'Phrase: "{printable(self.target)}"', 56, max_lines=3))
        return {"curve.png": fitness_png(title, "Generation", "Matching characters", self.history)}


def evolve_phrase(task: PhraseTask, rng: Generator, observe: Observer, generations: int) -> Phrase:
    """Goes on past `generations` until some genome has matched, or the best has long been no better."""
    best, most_matches, found_in = "", -1.0, 0

    def is_last(cohort: Cohort) -> bool:
        nonlocal best, most_matches, found_in
        if cohort.fitness.max() > most_matches:
            best, most_matches, found_in = task.best_text(cohort), cohort.fitness.max(), cohort.number
        gives_up = cohort.number >= min(found_in + task.patience(), MAX_ROUNDS)
        return cohort.number >= generations and (best == task.text or gives_up)

    last, history = evolve(task, rng, is_last, observe)
    return Phrase(task.text, best, float(np.mean(last.fitness == len(task.text))), history)
