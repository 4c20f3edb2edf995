"""Recording a brain at a task, in the environment's own frames."""

import math
from collections.abc import Collection, Iterator
from itertools import count
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageOps

from fastbrain.base.streams import Purpose, Stream
from fastbrain.brain import Brain
from fastbrain.simulation.structs import Structs
from fastbrain.simulation.wiring import Wiring
from fastbrain.tasks.arena import TaskArena
from fastbrain.tasks.environment import Environment, reporting_faults

_MOST_FRAMES = 240
_SIZE = 372, 372


class Still(NamedTuple):
    """The environment after some `steps`, and the neurons that fire on smelling it."""

    episode: int
    steps: int
    picture: Image.Image
    fired: frozenset[int]
    total: float | None = None  # The return, in an episode's last still.


def stills(
    brain: Brain, arena: TaskArena, seed: int, episodes: int, neurons: Collection[int]
) -> Iterator[Still]:
    """A long episode is shown faster, not for longer, so each is first played unseen for its length."""
    environment = arena.new_environment(draws=True)
    wiring = Wiring.of(brain, every_firing=True)
    starts = arena.games(arena.draw_seeds(Stream(seed).branch(Purpose.MAZES), episodes))
    lengths = arena.player(wiring, 0).play(starts)["moves"].tolist()
    for number, (start, length) in enumerate(zip(starts.tolist(), lengths, strict=True), 1):
        stride = math.ceil(length * episodes / _MOST_FRAMES)
        for still in _episode(number, start, stride, wiring, arena, environment):
            yield still._replace(fired=still.fired.intersection(neurons))


def _episode(
    number: int, start: int, stride: int, wiring: Wiring, arena: TaskArena, environment: Environment
) -> list[Still]:
    taken = []
    steps = count()

    def picture() -> Image.Image:
        with reporting_faults(arena.title):
            whole = Image.fromarray(np.asarray(environment.frame(), np.uint8)).convert("RGB")
        return ImageOps.contain(whole, _SIZE)

    def on_step(firings: Structs) -> None:
        if (step := next(steps)) % stride == 0:
            fired = frozenset(wiring.numbers_of(firings["slot"]).tolist())
            taken.append(Still(number, step, picture(), fired))

    senses, voter = arena.senses(), arena.player(wiring, 0).watched_voter(start, on_step)
    total = environment.episode(start, lambda observation: voter(*senses(observation)))
    return [*taken, Still(number, next(steps), picture(), frozenset(), total)]
