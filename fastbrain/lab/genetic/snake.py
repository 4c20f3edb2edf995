"""Evolving a network that plays Snake."""

from numpy.random import Generator

from fastbrain.lab.arrays import Floats, Integers
from fastbrain.lab.genetic import EvolvedNetwork, NetworkTask, Observer, Shape, evolve
from fastbrain.lab.genetic.snake_game import (
    CHOICES,
    HIDDEN,
    SENSES,
    Scene,
    final_lengths,
    random_apple_draws,
    scenes,
)
from fastbrain.lab.genetic.snake_views import snake_gif
from fastbrain.lab.plots import fitness_png
from fastbrain.lab.trained import Summary

SHAPE = Shape(SENSES, HIDDEN, CHOICES)
TRAINING_GAMES, TEST_GAMES = 4, 300
FINALISTS, FINAL_GAMES = 20, 30


class SnakeTask(NetworkTask):
    SHAPE = SHAPE
    SELECTION_POWER = 4
    MUTATION_STRENGTH = 1

    def fitness(self, genomes: Floats, rng: Generator) -> Floats:
        """The mean number of apples in a game."""
        apples: Floats = play(genomes, TRAINING_GAMES, rng).mean(axis=1) - 1
        return apples


class Snake(EvolvedNetwork):
    SYSTEM = "snake"
    SHAPE = SHAPE

    def summary(self, rng: Generator) -> Summary:
        lengths = play(self.genome[None], TEST_GAMES, rng)
        return Summary(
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
    return final_lengths(SHAPE.layers(genomes), random_apple_draws(rng, len(genomes), games))


def one_game(genome: Floats, rng: Generator) -> list[Scene]:
    return list(scenes(SHAPE.layers(genome[None]), random_apple_draws(rng, 1, 1)))
