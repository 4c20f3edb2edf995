"""Steady-state evolution of rovers."""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np
from numpy.random import Generator

from fastbrain.base.notices import Advance
from fastbrain.lab.arrays import Flags, Floats, Integers
from fastbrain.lab.curves import fitness_png
from fastbrain.lab.fields import SavedFields
from fastbrain.lab.rovers import brain
from fastbrain.lab.rovers.animation import rover_gif
from fastbrain.lab.rovers.course import WIDTH, random_starts
from fastbrain.lab.rovers.diagram import gate_diagram
from fastbrain.lab.rovers.driving import Lives, drive, route
from fastbrain.lab.trained import Findings, Trained

BORROWED_GATES = 2
TRAINING_STARTS, TEST_STARTS = 60, 200
CRASH_FACTOR = 0.1
MOST_ATTEMPTS, GOOD_ENOUGH = 3, 0.95
MEASURES = {"laps": "Straight score × laps × crash factor", "straight": "Straight score"}


class Breeding(NamedTuple):
    children: int
    population: int
    mutation_rate: float  # The share of a child's gates that is redrawn.
    fitness: str


@dataclass(frozen=True)
class Rover(Trained):
    SYSTEM = "rover"

    fitness: str
    gates: Integers
    training_starts: Integers
    history: Floats
    attempts: int = 1  # Populations, which have equal parts of the history.

    @classmethod
    def restored(cls, saved: SavedFields) -> Self:
        gates = saved.integers("gates", brain.GATES, 5, span=(0, brain.BITS - 1))
        if (gates < brain.LOWEST).any() or (gates > brain.HIGHEST).any():
            raise saved.damaged("gates", "has a table above 15, or writes to a sensor")
        starts = saved.integers("training_starts", TRAINING_STARTS, 3, span=(0, WIDTH))
        history, attempts = saved.floats("history", None, 2), saved.integer("attempts", 1, MOST_ATTEMPTS)
        return cls(saved.choice("fitness", MEASURES), gates, starts, history, attempts)

    @classmethod
    def lacking_in_format_1(cls, saved: SavedFields) -> dict[str, object]:
        """Within a population fitness never falls, so each fall is a restart."""
        falls = (
            np.flatnonzero((np.diff(history := saved.floats("history", None, 2), axis=0) < 0).any(axis=1)) + 1
        )
        return {"attempts": min(len(history) // int(np.gcd.reduce([len(history), *falls])), MOST_ATTEMPTS)}

    def fields(self) -> dict[str, object]:
        return {
            "fitness": self.fitness,
            "gates": self.gates,
            "training_starts": self.training_starts,
            "attempts": self.attempts,
            "history": self.history.round(2),
        }

    def findings(self, rng: Generator) -> Findings:
        lives = drive(self.gates, random_starts(rng, TEST_STARTS, self.training_starts))
        successes = int(succeeded(lives).sum())
        straight, laps = lives.straight.mean(), lives.laps.mean()
        return Findings(
            f"{successes} of {TEST_STARTS} fresh starts ended alive with a full lap\n"
            f"Mean straight score {straight:.1f}, {laps:.2f} laps",
            {"success": successes / TEST_STARTS, "straight": straight, "laps": laps},
        )

    def files(self, rng: Generator) -> dict[str, bytes]:
        return {
            "curve.png": fitness_png("Rover", "Child", MEASURES[self.fitness], self.history, self.attempts),
            "rover.gif": rover_gif(route(self.gates, random_starts(rng, 1, self.training_starts)[0])),
        }

    def diagram(self) -> str:
        return gate_diagram(self.gates)


def evolve_rover(breeding: Breeding, rng: Generator, advance: Advance) -> Rover:
    """A population can settle on a route that never laps. Then a fresh one tries, and the fittest wins."""
    starts = random_starts(rng, TRAINING_STARTS)
    attempts: list[Rover] = []
    while len(attempts) < MOST_ATTEMPTS:
        attempts.append(_one_population(breeding, starts, rng, advance))
        if (
            breeding.fitness == "straight"
            or succeeded(drive(attempts[-1].gates, starts)).mean() >= GOOD_ENOUGH
        ):
            break
    fittest = max(attempts, key=lambda rover: rover.history[-1, 0])
    return replace(
        fittest, history=np.concatenate([rover.history for rover in attempts]), attempts=len(attempts)
    )


def _one_population(breeding: Breeding, starts: Integers, rng: Generator, advance: Advance) -> Rover:
    children, size, mutation_rate, fitness = breeding
    population = np.stack([brain.random_gates(rng) for _ in range(size)])
    scores = np.array([score(drive(gates, starts), fitness) for gates in population])
    history = np.empty((children, 2))
    for number in range(children):
        child = child_of(population, int(scores.argmax()), mutation_rate, rng)
        child_score, worst = score(drive(child, starts), fitness), scores.argmin()
        if child_score >= scores[worst]:
            population[worst], scores[worst] = child, child_score
        history[number] = scores.max(), scores.mean()
        advance(number + 1, children)
    return Rover(fitness, population[scores.argmax()], starts, history)


def succeeded(lives: Lives) -> Flags:
    return ~lives.crashed & (lives.laps >= 1)


def score(lives: Lives, fitness: str) -> float:
    if fitness == "straight":
        return float(lives.straight.mean())
    return float(
        np.mean(lives.straight * np.minimum(lives.laps, 1) * np.where(lives.crashed, CRASH_FACTOR, 1))
    )


def child_of(population: Integers, best: int, mutation_rate: float, rng: Generator) -> Integers:
    child: Integers = population[best].copy()
    other = (best + rng.integers(1, len(population))) % len(population)
    borrowed = rng.choice(brain.GATES, BORROWED_GATES, replace=False)
    child[borrowed] = population[other, borrowed]
    redrawn, fraction = divmod(mutation_rate * brain.GATES, 1)
    count = int(redrawn) + (fraction > 0 and rng.random() < fraction)
    child[rng.choice(brain.GATES, count, replace=False)] = brain.random_gates(rng, count)
    return child
