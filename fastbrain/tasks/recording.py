"""Filming a brain at a task, in the environment's own frames."""

import math
import os
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from typing import NamedTuple

from PIL import Image, ImageOps

from fastbrain.base.streams import Purpose, Stream
from fastbrain.brain import Brain
from fastbrain.simulation.structs import Slots
from fastbrain.simulation.wiring import Wiring
from fastbrain.tasks.arena import TaskArena
from fastbrain.tasks.environment import Environment
from fastbrain.tasks.player import TaskPlayer

_SIZE = 372, 372
_MOST_STILLS = 300  # A longer film leaves out steps, and shows each still for longer.
_LONGEST_SECONDS = 60  # A longer film is sped up.
_SHORTEST_STILL_SECONDS = 0.02  # Browsers slow down a GIF whose frames are shorter.
_USUAL_FPS = 25


class Still(NamedTuple):
    """The environment after some `steps`, and the neurons that fire on smelling it."""

    episode: int
    steps: int
    picture: Image.Image
    fired: frozenset[int]
    total: float | None = None  # The return, in an episode's last still.


class Film(NamedTuple):
    stills: list[Still]
    seconds_each: float


def film_of(brain: Brain, arena: TaskArena, seed: int, episodes: int) -> Film:
    """At the speed of the environment's `render_fps`. Episodes are first played unseen, for their length."""
    player = arena.player(Wiring.of(brain, every_firing=True), 0)
    seeds = arena.games(arena.draw_seeds(Stream(seed).branch(Purpose.MAZES), episodes))
    with arena:  # It is closed first, since closing a game may shut down a library that another is using.
        steps = int(player.play(seeds)["moves"].sum())
        must_ask = arena.environment.can_be_asked_to_draw
    with _without_a_screen(), arena.new_environment(draws=must_ask) as environment:
        fps = environment.metadata.get("render_fps") or _USUAL_FPS
        step_seconds = min(1 / fps, _LONGEST_SECONDS / steps)
        stride = math.ceil(max(steps / _MOST_STILLS, round(_SHORTEST_STILL_SECONDS / step_seconds, 6)))
        stills = [
            still
            for number, start in enumerate(seeds.tolist(), 1)
            for still in _episode(number, start, stride, player, environment)
        ]
    return Film(stills, stride * step_seconds)


def _episode(
    number: int, seed: int, stride: int, player: TaskPlayer, environment: Environment
) -> list[Still]:
    taken = []
    steps = count()

    def picture() -> Image.Image:
        with environment.reporting_faults():
            frame = Image.fromarray(environment.frame()).convert("RGB")
            return ImageOps.contain(frame, _SIZE, Image.Resampling.HAMMING)

    def on_step(slots: Slots) -> None:
        if (step := next(steps)) % stride == 0:
            taken.append(Still(number, step, picture(), frozenset(player.wiring.numbers_of(slots).tolist())))

    total, length = player.episode(seed, environment, on_step)
    return [*taken, Still(number, length, picture(), frozenset(), total)]


@contextmanager
def _without_a_screen() -> Iterator[None]:
    """Or pygame would look for a screen and a sound card, and complain where there are none."""
    unset = [name for name in ("SDL_VIDEODRIVER", "SDL_AUDIODRIVER") if name not in os.environ]
    os.environ.update(dict.fromkeys(unset, "dummy"))
    try:
        yield
    finally:
        for name in unset:
            del os.environ[name]
