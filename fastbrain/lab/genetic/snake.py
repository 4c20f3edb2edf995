"""Evolving a network that plays Snake, and showing its games."""

import time
from collections.abc import Sequence
from itertools import pairwise

from numpy.random import Generator
from PIL import Image, ImageDraw
from rich import box
from rich.console import Group
from rich.live import Live
from rich.panel import Panel
from rich.text import Text

from fastbrain.lab.arrays import Floats, Integers
from fastbrain.lab.genetic import EvolvedNetwork, NetworkTask, Observer, Shape, evolve, snake_game
from fastbrain.lab.genetic.snake_game import SIDE, Point, Scene
from fastbrain.lab.plots import fitness_png
from fastbrain.lab.trained import Summary
from fastbrain.views import theme
from fastbrain.views.animation.gif import font, gif_bytes

SHAPE = Shape(snake_game.SENSES, snake_game.HIDDEN, snake_game.CHOICES)
TRAINING_GAMES, TEST_GAMES = 4, 300
FINALISTS, FINAL_GAMES = 20, 30
_CELL, _INSET, _CAPTION_HEIGHT = 22, 3, 28
_MOST_FRAMES = 1500  # They are all in memory at once.
_SLOWEST_MOVE_SECONDS, _FRAME_SECONDS = 0.08, 1 / 60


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
    apple_draws = snake_game.random_apple_draws(rng, len(genomes), games)
    return snake_game.final_lengths(SHAPE.layers(genomes), apple_draws)


def one_game(genome: Floats, rng: Generator) -> list[Scene]:
    return list(snake_game.scenes(SHAPE.layers(genome[None]), snake_game.random_apple_draws(rng, 1, 1)))


def play_live(game: Sequence[Scene], title: str, most_seconds: float, delay: float | None) -> None:
    """`delay` is the pause after each move. Without it, the game is sped up to fit `most_seconds`."""
    if delay is None:
        delay = min(_SLOWEST_MOVE_SECONDS, most_seconds / len(game))
    moves_per_frame = max(1, round(_FRAME_SECONDS / delay)) if delay else len(game)
    with Live(auto_refresh=False) as screen:
        for scene in [*game[:-1:moves_per_frame], game[-1]]:
            screen.update(Group(Text(title), _board(scene), Text(_caption(scene))), refresh=True)
            time.sleep(delay * moves_per_frame)


def snake_gif(game: Sequence[Scene]) -> bytes:
    moves_per_frame = 1 + len(game) // _MOST_FRAMES
    shown = [*game[:-1:moves_per_frame], game[-1]]
    return gif_bytes(map(_frame, shown), 60, (theme.PAPER, theme.GREEN, theme.BLUE, theme.RED))


def _caption(scene: Scene) -> str:
    return f"Length {len(scene.body)}, move {scene.moves}"


def _board(scene: Scene) -> Panel:
    marks: dict[Point | None, tuple[str, str]] = dict.fromkeys(scene.body, ("[]", "green"))
    marks |= {scene.body[-1]: ("@@", "bold blue"), scene.apple: ("()", "bold red")}
    rows = (Text.assemble(*(marks.get((x, y), "  ") for x in range(SIDE))) for y in range(SIDE))
    return Panel(Group(*rows), box.SQUARE, expand=False, padding=0)


def _frame(scene: Scene) -> Image.Image:
    side = SIDE * _CELL
    image = Image.new("RGB", (side, side + _CAPTION_HEIGHT), theme.PAPER)
    pen = ImageDraw.Draw(image)
    pen.rectangle((0, 0, side - 1, side - 1), outline=theme.INK)
    for segment in pairwise(scene.body):
        pen.rectangle(_bounds(*segment), fill=theme.GREEN)
    pen.rectangle(_bounds(scene.body[-1]), fill=theme.BLUE)
    if scene.apple:
        pen.ellipse(_bounds(scene.apple), fill=theme.RED)
    pen.text((6, side + 6), _caption(scene), theme.INK, font(14))
    return image


def _bounds(*cells: Point) -> list[int]:
    xs, ys = zip(*cells, strict=True)
    near = [min(axis) * _CELL + _INSET for axis in (xs, ys)]
    return near + [(max(axis) + 1) * _CELL - _INSET - 1 for axis in (xs, ys)]
