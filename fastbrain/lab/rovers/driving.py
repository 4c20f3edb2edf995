"""The course, tabulated for every position and heading, and a rover's lives on it."""

from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from fastbrain.base.jit import inlined, lean_jit
from fastbrain.lab.arrays import Flags, Floats, Integers
from fastbrain.lab.rovers.brain import GateTables, tables_of

WIDTH, HEIGHT = 320, 240
OBSTACLES = ((135, 95, 50), (40, 40, 10), (200, 200, 10))  # Left, top, side.
RADIUS = 5
EDGE_GAP = 2
RAY_RANGE = 100
STEPS = ((1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1))  # Clockwise from east.
SENSOR_TURNS = (1, 0, -1)
LIFETIME = 1000
_SCORING_STREAK = 4
_TURNS = (1, 1, 0, 1, -1, 1, 0, 1)  # By bits 3, 4 and 5 of the state: the first one set decides.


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
    to_obstacles = [
        np.hypot(x - x.clip(left, left + side), y - y.clip(top, top + side)) for left, top, side in OBSTACLES
    ]
    fatal = (np.min(to_obstacles, axis=0) <= RADIUS) | (to_edge <= RADIUS + EDGE_GAP)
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
    """Steps to the first fatal point, or RAY_RANGE + 1. `np.roll` wraps, but a ray meets the edge first."""
    steps = np.full(fatal.shape, RAY_RANGE + 1, np.int64)
    for distance in range(RAY_RANGE, -1, -1):
        steps[np.roll(fatal, (-distance * step[0], -distance * step[1]), axis=(0, 1))] = distance
    return steps


class Outcomes(NamedTuple):
    """An entry for each start."""

    straight: Integers
    laps: Floats
    crashed: Flags
    ticks: Integers


def drive(gates: Integers, starts: Integers) -> Outcomes:
    return _run_lives(gates, starts, np.empty((0, 3), np.int64))


def route(gates: Integers, start: Integers) -> Integers:
    """x, y and heading at the start, and after each tick of one life."""
    poses = np.tile(start, (LIFETIME + 1, 1))
    return poses[: _run_lives(gates, start[None], poses).ticks[0] + 1]


def _run_lives(gates: Integers, starts: Integers, poses: Integers) -> Outcomes:
    count = len(starts)
    outcomes = Outcomes(
        np.zeros(count, np.int64), np.zeros(count), np.zeros(count, bool), np.zeros(count, np.int64)
    )
    _drive(tables_of(gates), course(), starts, outcomes, poses)
    return outcomes


@inlined
def _think(tables: GateTables, state: np.uint64) -> np.uint64:
    inputs = np.uint64(0)
    for byte in range(8):
        inputs |= tables.reads[byte, state >> np.uint64(8 * byte) & np.uint64(255)]
    first, second = inputs, inputs >> np.uint64(32)
    answers = (
        (~first & ~second & tables.answers[0])
        | (~first & second & tables.answers[1])
        | (first & ~second & tables.answers[2])
        | (first & second & tables.answers[3])
    )
    written = np.uint64(0)
    for byte in range(4):
        written |= tables.writes[byte, answers >> np.uint64(8 * byte) & np.uint64(255)]
    return written


@lean_jit
def _drive(tables: GateTables, world: Course, starts: Integers, outcomes: Outcomes, poses: Integers) -> None:
    for life in range(len(starts)):
        x, y, heading = starts[life, 0], starts[life, 1], starts[life, 2]
        state = np.uint64(0)
        streak = straight = tick = 0
        laps = 0.0
        while tick < LIFETIME and not world.fatal[x, y]:
            # No gate writes to a sensor bit, so those three are clear.
            state = _think(tables, state | np.uint64(world.senses[x, y, heading]))
            turn = _TURNS[int(state >> np.uint64(3) & np.uint64(7))]
            streak = streak + 1 if turn == 0 else 0
            straight += streak >= _SCORING_STREAK
            heading = (heading + turn) & 7
            before = world.bearing[x, y]
            x, y = x + world.steps[heading, 0], y + world.steps[heading, 1]
            swept = world.bearing[x, y] - before
            laps += swept - np.rint(swept)  # The bearing jumps by a whole lap due west.
            tick += 1
            if len(poses):
                poses[tick, 0], poses[tick, 1], poses[tick, 2] = x, y, heading
        outcomes.straight[life] = straight
        outcomes.laps[life] = abs(laps)
        outcomes.crashed[life] = world.fatal[x, y]
        outcomes.ticks[life] = tick
