"""Lives of a rover: sense, think, score, turn, move, check for death."""

from typing import NamedTuple

import numpy as np

from fastbrain.base.jit import inlined, lean_jit
from fastbrain.lab.arrays import Flags, Floats, Integers
from fastbrain.lab.rovers.brain import GateTables, tables_of
from fastbrain.lab.rovers.course import Course, course

LIFETIME = 1000
_SCORING_STREAK = 4
_TURNS = (1, 1, 0, 1, -1, 1, 0, 1)  # By bits 3, 4 and 5 of the state: the first one set decides.


class Lives(NamedTuple):
    """An entry for each start."""

    straight: Integers
    laps: Floats
    crashed: Flags
    ticks: Integers


def drive(gates: Integers, starts: Integers) -> Lives:
    return _driven(gates, starts, np.empty((0, 3), np.int64))


def route(gates: Integers, start: Integers) -> Integers:
    """x, y and heading at the start, and after each tick of one life."""
    poses = np.tile(start, (LIFETIME + 1, 1))
    return poses[: _driven(gates, start[None], poses).ticks[0] + 1]


def _driven(gates: Integers, starts: Integers, poses: Integers) -> Lives:
    count = len(starts)
    lives = Lives(
        np.zeros(count, np.int64), np.zeros(count), np.zeros(count, bool), np.zeros(count, np.int64)
    )
    _drive(tables_of(gates), course(), starts, lives, poses)
    return lives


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
def _drive(tables: GateTables, world: Course, starts: Integers, lives: Lives, poses: Integers) -> None:
    for life in range(len(starts)):
        x, y, heading = starts[life, 0], starts[life, 1], starts[life, 2]
        state, streak, straight, laps, tick = np.uint64(0), 0, 0, 0.0, 0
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
        lives.straight[life], lives.laps[life] = straight, abs(laps)
        lives.crashed[life], lives.ticks[life] = world.fatal[x, y], tick
