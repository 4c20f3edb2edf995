"""Evolving a Markov network that drives laps, and showing it. After pnealgit/mnb_js."""

from dataclasses import asdict, dataclass, replace
from typing import NamedTuple, Self

import graphviz
import numpy as np
from numpy.random import Generator
from PIL import Image, ImageDraw

from fastbrain.base.notices import OnProgress
from fastbrain.lab.plots import fitness_png
from fastbrain.lab.rovers.brain import (
    BITS,
    GATES,
    HIGHEST,
    LOWEST,
    MOTOR_BITS,
    SENSOR_BITS,
    inputs_used,
    random_gates,
    steering_gates,
)
from fastbrain.lab.rovers.driving import (
    HEIGHT,
    OBSTACLES,
    RADIUS,
    SENSOR_TURNS,
    STEPS,
    WIDTH,
    Outcomes,
    course,
    drive,
    random_starts,
    route,
)
from fastbrain.lab.trained import Flags, Floats, Integers, SavedFields, Summary, Trained
from fastbrain.views import theme
from fastbrain.views.animation.gif import font, gif_bytes

BORROWED_GATES = 2
TRAINING_STARTS, TEST_STARTS = 60, 200
CRASH_FACTOR = 0.1
MOST_ATTEMPTS = 3
GOOD_ENOUGH = 0.95  # The share of starts that must lap, or another population is tried.
MEASURES = {"laps": "Straight score × laps × crash factor", "straight": "Straight score"}
_SCALE = 2
_CAPTION_HEIGHT = 30
_TICKS_PER_FRAME = 6
_NAMES = ("right ray", "front ray", "left ray", "turn right", "go straight", "turn left")
# By truth table, with a and b for the bits that the gate reads.
FORMULAS = (
    *("false", "not ({a} or {b})", "{b} and not {a}", "not {a}"),
    *("{a} and not {b}", "not {b}", "{a} xor {b}", "not ({a} and {b})"),
    *("{a} and {b}", "not ({a} xor {b})", "{b}", "{b} or not {a}"),
    *("{a}", "{a} or not {b}", "{a} or {b}", "true"),
)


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


def rover_gif(poses: Integers) -> bytes:
    last = len(poses) - 1
    frames = (_frame(poses[: tick + 1]) for tick in [*range(0, last, _TICKS_PER_FRAME), last])
    return gif_bytes(frames, 50, (theme.PAPER, theme.RED, theme.GREEN, theme.BLUE, theme.FAINT))


def _frame(poses: Integers) -> Image.Image:
    image = Image.new("RGB", (WIDTH * _SCALE, HEIGHT * _SCALE + _CAPTION_HEIGHT), theme.PAPER)
    pen = ImageDraw.Draw(image)
    world = course()
    pen.rectangle((0, 0, WIDTH * _SCALE - 1, HEIGHT * _SCALE), outline=theme.INK, width=2)
    for left, top, side in OBSTACLES:
        pen.rectangle([_SCALE * edge for edge in (left, top, left + side, top + side)], fill=theme.MUTED)
    pen.line((poses[:, :2] * _SCALE).ravel().tolist(), fill=theme.FAINT, width=2)
    x, y, heading = poses[-1].tolist()
    for bit, turn in enumerate(SENSOR_TURNS):
        direction = (heading + turn) % len(STEPS)
        dx, dy = STEPS[direction]
        length = int(world.ray_steps[x, y, direction])
        colour = theme.RED if world.senses[x, y, heading] >> bit & 1 else theme.GREEN
        pen.line([_SCALE * end for end in (x, y, x + dx * length, y + dy * length)], fill=colour, width=2)
    pen.circle((x * _SCALE, y * _SCALE), RADIUS * _SCALE, fill=theme.BLUE)
    baseline = image.height - 10
    caption = f"Tick {len(poses) - 1}{': crashed' if world.fatal[x, y] else ''}"
    pen.text((8, baseline), caption, theme.INK, font(14), "ls")
    pen.text((image.width - 110, baseline), "clear ray", theme.GREEN, font(14), "rs")
    pen.text((image.width - 8, baseline), "blocked ray", theme.RED, font(14), "rs")
    return image


def gate_diagram(gates: Integers) -> str:
    shown = steering_gates(gates)
    bits = {*SENSOR_BITS, *MOTOR_BITS, *(bit for index in shown for bit in inputs_used(gates[index]))}
    caption = (
        f"\\nRover brain: the {len(shown)} of {len(gates)} gates on a path to a motor\\n"
        "Boxes are gates and circles are bits. A bit that no gate writes stays 0."
    )
    graph = graphviz.Digraph(
        graph_attr={"label": caption, "fontname": theme.FONT, "pad": "0.2", "ranksep": "0.35"},
        node_attr={"fontname": theme.FONT, "style": "filled", "fillcolor": theme.PAPER, "color": theme.MUTED},
        edge_attr={"color": theme.MUTED, "arrowsize": "0.7"},
    )
    for bit in sorted(bits):
        if bit < len(_NAMES):
            colour = theme.ORANGE if bit in SENSOR_BITS else theme.GREEN
            graph.node(f"b{bit}", f"b{bit}\\n{_NAMES[bit]}", color=colour, fillcolor=colour + "40")
        else:
            graph.node(f"b{bit}", f"b{bit}", shape="circle", margin="0.02")
    for index in shown:
        first, second, table, *targets = gates[index].tolist()
        formula = FORMULAS[table].format(a=f"b{first}", b=f"b{second}")
        graph.node(f"g{index}", formula, shape="box", color=theme.BLUE, fillcolor=theme.BLUE + "28")
        graph.edges((f"b{bit}", f"g{index}") for bit in inputs_used(gates[index]))
        graph.edges((f"g{index}", f"b{bit}") for bit in sorted(bits.intersection(targets)))
    return str(graph.source)
