"""Evolving a Markov network that drives laps, after pnealgit/mnb_js."""

from dataclasses import asdict, dataclass, replace
from typing import NamedTuple, Self

import numpy as np
from numpy.random import Generator

from fastbrain.base.notices import OnProgress
from fastbrain.lab.arrays import Flags, Floats, Integers
from fastbrain.lab.plots import fitness_png
from fastbrain.lab.rovers.brain import BITS, GATES, HIGHEST, LOWEST, random_gates
from fastbrain.lab.rovers.driving import WIDTH, Outcomes, drive, random_starts, route
from fastbrain.lab.rovers.pictures import gate_diagram, rover_gif
from fastbrain.lab.saved import SavedFields
from fastbrain.lab.trained import Summary, Trained

BORROWED_GATES = 2
TRAINING_STARTS, TEST_STARTS = 60, 200
CRASH_FACTOR = 0.1
MOST_ATTEMPTS = 3
GOOD_ENOUGH = 0.95  # The share of starts that must lap, or another population is tried.
MEASURES = {"laps": "Straight score × laps × crash factor", "straight": "Straight score"}


class RoverSettings(NamedTuple):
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
    attempts: int  # How many populations were evolved. Each has an equal part of the history.
    history: Floats

    @classmethod
    def from_saved(cls, saved: SavedFields) -> Self:
        gates = saved.integers("gates", GATES, 5, span=(0, BITS - 1))
        if (gates < LOWEST).any() or (gates > HIGHEST).any():
            raise saved.damaged("gates", "has a table above 15, or writes to a sensor")
        starts = saved.integers("training_starts", TRAINING_STARTS, 3, span=(0, WIDTH))
        attempts = saved.integer("attempts", 1, MOST_ATTEMPTS)
        return cls(saved.argument("fitness"), gates, starts, attempts, saved.floats("history", None, 2))

    @classmethod
    def fields_missing_from_format_1(cls, saved: SavedFields) -> dict[str, object]:
        """Within a population fitness never falls, so each fall is a restart."""
        history = saved.floats("history", None, 2)
        restarts = np.flatnonzero((np.diff(history, axis=0) < 0).any(axis=1)) + 1
        children = int(np.gcd.reduce([len(history), *restarts]))
        return {"attempts": min(len(history) // children, MOST_ATTEMPTS)}

    def fields(self) -> dict[str, object]:
        return asdict(self) | {"history": self.history.round(2)}

    def summary(self, rng: Generator) -> Summary:
        outcomes = drive(self.gates, random_starts(rng, TEST_STARTS, self.training_starts))
        successes = int(succeeded(outcomes).sum())
        straight, laps = outcomes.straight.mean(), outcomes.laps.mean()
        return Summary(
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


def evolve_rover(settings: RoverSettings, rng: Generator, advance: OnProgress) -> Rover:
    """A population can settle on a route that never laps. Then a fresh one tries, and the fittest wins."""
    starts = random_starts(rng, TRAINING_STARTS)
    attempts: list[Rover] = []
    while len(attempts) < MOST_ATTEMPTS:
        rover = _one_population(settings, starts, rng, advance)
        attempts.append(rover)
        if settings.fitness == "straight" or succeeded(drive(rover.gates, starts)).mean() >= GOOD_ENOUGH:
            break
    fittest = max(attempts, key=lambda rover: rover.history[-1, 0])
    history = np.concatenate([rover.history for rover in attempts])
    return replace(fittest, attempts=len(attempts), history=history)


def _one_population(settings: RoverSettings, starts: Integers, rng: Generator, advance: OnProgress) -> Rover:
    children, size, mutation_rate, fitness = settings
    population = np.stack([random_gates(rng) for _ in range(size)])
    scores = np.array([score(drive(gates, starts), fitness) for gates in population])
    history = np.empty((children, 2))
    for number in range(children):
        child = child_of(population, int(scores.argmax()), mutation_rate, rng)
        child_score = score(drive(child, starts), fitness)
        worst = scores.argmin()
        if child_score >= scores[worst]:
            population[worst] = child
            scores[worst] = child_score
        history[number] = scores.max(), scores.mean()
        advance(number + 1, children)
    return Rover(fitness, population[scores.argmax()], starts, attempts=1, history=history)


def succeeded(outcomes: Outcomes) -> Flags:
    return ~outcomes.crashed & (outcomes.laps >= 1)


def score(outcomes: Outcomes, fitness: str) -> float:
    if fitness == "straight":
        return float(outcomes.straight.mean())
    crash_factors = np.where(outcomes.crashed, CRASH_FACTOR, 1)
    return float(np.mean(outcomes.straight * np.minimum(outcomes.laps, 1) * crash_factors))


def child_of(population: Integers, best: int, mutation_rate: float, rng: Generator) -> Integers:
    child: Integers = population[best].copy()
    other = (best + rng.integers(1, len(population))) % len(population)
    borrowed = rng.choice(GATES, BORROWED_GATES, replace=False)
    child[borrowed] = population[other, borrowed]
    redrawn, fraction = divmod(mutation_rate * GATES, 1)
    count = int(redrawn)
    if fraction > 0 and rng.random() < fraction:  # So that any rate is met on average.
        count += 1
    child[rng.choice(GATES, count, replace=False)] = random_gates(rng, count)
    return child
