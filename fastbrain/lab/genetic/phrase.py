"""Evolving a typed phrase. A gene is a character's place in the alphabet."""

import string
import textwrap
from dataclasses import asdict, dataclass
from typing import Self

import numpy as np
from numpy.random import Generator

from fastbrain.base.errors import FastbrainError
from fastbrain.base.limits import MAX_PHRASE_LENGTH, MAX_STEPS
from fastbrain.base.words import printable
from fastbrain.lab.arrays import Floats, Genes, Integers
from fastbrain.lab.genetic import Generation, Observer, evolve
from fastbrain.lab.plots import fitness_png
from fastbrain.lab.saved import SavedFields
from fastbrain.lab.trained import Summary, Trained

MUTATIONS_PER_CHILD = 0.1
WEIGHT_PER_MATCH = 4.0
_LEAST_PATIENCE = 200
_PATIENCE_FACTOR = 20  # The patience is this many times the mean wait for one particular mutation.


class PhraseTask:
    def __init__(self, text: str, population: int, mutation_rate: float | None = None) -> None:
        if not text:
            raise FastbrainError("the phrase is empty")
        if len(text) > MAX_PHRASE_LENGTH:
            raise FastbrainError(f"the phrase has {len(text):,} characters; the limit is {MAX_PHRASE_LENGTH}")
        self.text = text
        self.population = population
        self.alphabet = sorted(set(string.ascii_uppercase + " " + text))
        self.target = np.array([self.alphabet.index(character) for character in text], np.uint16)
        self.mutation_rate = MUTATIONS_PER_CHILD / len(text) if mutation_rate is None else mutation_rate

    def first_genomes(self, rng: Generator) -> Genes:
        return rng.integers(len(self.alphabet), size=(self.population, len(self.text))).astype(np.uint16)

    def fitness(self, genomes: Genes, rng: Generator) -> Floats:
        return np.asarray((genomes == self.target).sum(axis=1, dtype=np.uint16), np.float64)

    def roulette_weights(self, fitness: Floats) -> Floats:
        return np.power(WEIGHT_PER_MATCH, fitness - float(fitness.max()))

    def mutated(self, genes: Genes, places: Integers, rng: Generator) -> Genes:
        return rng.integers(len(self.alphabet), size=len(genes))

    def patience(self) -> float:
        """How many generations to wait for a better phrase before giving up."""
        if not self.mutation_rate:
            return _LEAST_PATIENCE
        wait_for_one_letter = len(self.alphabet) / (self.population * self.mutation_rate)
        return max(_LEAST_PATIENCE, _PATIENCE_FACTOR * wait_for_one_letter)

    def best_text(self, generation: Generation) -> str:
        best = generation.genomes[generation.fitness.argmax()]
        return "".join(self.alphabet[gene] for gene in best.tolist())


@dataclass(frozen=True)
class Phrase(Trained):
    SYSTEM = "phrase"

    target: str
    best: str  # The closest phrase that any generation had.
    exact_share: float
    history: Floats

    @classmethod
    def from_saved(cls, saved: SavedFields) -> Self:
        target, best = saved.text("target"), saved.text("best")
        history = saved.floats("history", None, 2)
        if history[:, 0].max() != sum(map(str.__eq__, target, best)):
            raise saved.damaged("history", "does not reach the best phrase")
        return cls(target, best, saved.number("exact_share", (0, 1)), history)

    @classmethod
    def fields_missing_from_format_1(cls, saved: SavedFields) -> dict[str, object]:
        return {"target": saved.text("best")}

    def fields(self) -> dict[str, object]:
        return asdict(self)

    def summary(self, rng: Generator) -> Summary:
        first = int(self.history[:, 0].argmax()) + 1
        generations = len(self.history)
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
        return Summary(f'Evolved "{printable(self.best)}"\n{outcome}', facts)

    def files(self, rng: Generator) -> dict[str, bytes]:
        title = "\n".join(textwrap.wrap(f'Phrase: "{printable(self.target)}"', 56, max_lines=3))
        return {"curve.png": fitness_png(title, "Generation", "Matching characters", self.history)}


def evolve_phrase(task: PhraseTask, rng: Generator, observe: Observer, generations: int) -> Phrase:
    """Goes on past `generations` until a genome matches, or until the task's patience runs out."""
    best = ""
    most_matches = -1.0
    found_in = 0

    def is_last(generation: Generation) -> bool:
        nonlocal best, most_matches, found_in
        if generation.fitness.max() > most_matches:
            best = task.best_text(generation)
            most_matches = generation.fitness.max()
            found_in = generation.number
        gives_up = generation.number >= min(found_in + task.patience(), MAX_STEPS)
        return generation.number >= generations and (best == task.text or gives_up)

    last, history = evolve(task, rng, is_last, observe)
    return Phrase(task.text, best, float(np.mean(last.fitness == len(task.text))), history)
