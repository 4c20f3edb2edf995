"""The rover's world, tabulated for every position and heading."""

from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from fastbrain.lab.arrays import Flags, Floats, Integers

WIDTH, HEIGHT = 320, 240
OBSTACLES = ((135, 95, 50), (40, 40, 10), (200, 200, 10))  # Left, top, side.
RADIUS, EDGE_GAP, RAY_RANGE = 5, 2, 100
STEPS = ((1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1))  # Clockwise from east.
SENSOR_TURNS = (1, 0, -1)


class Course(NamedTuple):
    steps: Integers  # [heading] → (dx, dy)
    fatal: Flags  # [x, y]
    bearing: Floats  # [x, y]: the direction from the centre, in laps.
    ray_steps: Integers  # [x, y, heading]: how far the ray gets.
    senses: NDArray[np.uint8]  # [x, y, heading]: the three sensor bits.


@cache
def course() -> Course:
    x, y = np.indices((WIDTH + 1, HEIGHT + 1))
    to_edge = np.minimum.reduce([x, y, WIDTH - x, HEIGHT - y])
    to_obstacle = np.minimum.reduce(
        [
            np.hypot(x - x.clip(left, left + side), y - y.clip(top, top + side))
            for left, top, side in OBSTACLES
        ]
    )
    fatal = (to_obstacle <= RADIUS) | (to_edge <= RADIUS + EDGE_GAP)
    # A ray is blocked where the rover would die, so that it also sees a corner that the disc would clip.
    to_fatal = np.stack([_steps_to(fatal, step) for step in STEPS], axis=-1)
    reach = (RAY_RANGE / np.hypot(*np.transpose(STEPS))).astype(np.int64)
    senses = np.zeros(to_fatal.shape, np.uint8)
    for bit, turn in enumerate(SENSOR_TURNS):
        senses[np.roll(to_fatal <= reach, -turn, axis=-1)] |= 1 << bit
    bearing = np.arctan2(y - HEIGHT / 2, x - WIDTH / 2) / (2 * np.pi)
    return Course(np.array(STEPS, np.int64), fatal, bearing, np.minimum(to_fatal, reach), senses)


def random_starts(rng: Generator, count: int, excluded: Integers | None = None) -> Integers:
    """Distinct rows of x, y and heading."""
    unwanted = set() if excluded is None else set(map(tuple, excluded.tolist()))
    starts = [start for start in product(range(140, 180), range(43, 53), range(3)) if start not in unwanted]
    return rng.choice(np.array(starts, np.int64), count, replace=False)


def _steps_to(fatal: Flags, step: tuple[int, int]) -> Integers:
    """Steps to the first fatal point, or RAY_RANGE + 1. The fatal border hides what rolls round."""
    steps = np.full(fatal.shape, RAY_RANGE + 1, np.int64)
    for distance in range(RAY_RANGE, -1, -1):
        steps[np.roll(fatal, (-distance * step[0], -distance * step[1]), axis=(0, 1))] = distance
    return steps
