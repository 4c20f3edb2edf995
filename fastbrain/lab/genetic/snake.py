"""Evolving a network that plays Snake."""

from numpy.random import Generator

from fastbrain.lab.arrays import Floats, Integers
from fastbrain.lab.curves import fitness_png
from fastbrain.lab.genetic.algorithm import Observer, evolve
from fastbrain.lab.genetic.network import EvolvedNetwork, NetworkBreeding, Shape
from fastbrain.lab.genetic.snake_game import (
    CHOICES,
    HIDDEN,
    SENSES,
    Scene,
    final_lengths,
    random_luck,
    scenes,
)
from fastbrain.lab.genetic.snake_views import snake_gif
from fastbrain.lab.trained import Findings

SHAPE = Shape(SENSES, HIDDEN, CHOICES)
TRAINING_GAMES, TEST_GAMES = 4, 300
FINALISTS, FINAL_GAMES = 20, 30


class SnakeTask(NetworkBreeding):
    SHAPE, SELECTION_POWER, MUTATION_STRENGTH = SHAPE, 4, 1

    def fitness(self, genomes: Floats, rng: Generator) -> Floats:
        """Apples a game."""
        apples: Floats = play(genomes, TRAINING_GAMES, rng).mean(axis=1) - 1
        return apples


class Snake(EvolvedNetwork):
    SYSTEM = "snake"
    SHAPE = SHAPE

    def findings(self, rng: Generator) -> Findings:
        lengths = play(self.genome[None], TEST_GAMES, rng)
        return Findings(
            f"Mean length {lengths.mean():.1f} over {TEST_GAMES} fresh games, and at most {lengths.max()}",
            {"mean_length": lengths.mean(), "longest": int(lengths.max())},
        )

    def files(self, rng: Generator) -> dict[str, bytes]:
        return {
            "curve.png": fitness_png("Snake", "Generation", "Apples a game", self.history),
            "snake.gif": snake_gif(one_game(self.genome, rng)),
        }


def evolve_snake(task: SnakeTask, rng: Generator, observe: Observer, generations: int) -> Snake:
    last, history = evolve(task, rng, lambda generation: generation.number == generations, observe)
    finalists = last.fittest(FINALISTS)
    return Snake(finalists[play(finalists, FINAL_GAMES, rng).mean(axis=1).argmax()], history)


def play(genomes: Floats, games: int, rng: Generator) -> Integers:
    return final_lengths(SHAPE.layers(genomes), random_luck(rng, len(genomes), games))


def one_game(genome: Floats, rng: Generator) -> list[Scene]:
    return list(scenes(SHAPE.layers(genome[None]), random_luck(rng, 1, 1)))
