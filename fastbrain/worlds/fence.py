"""The detour test: the open field, with a short wall between the mouse and the cheese."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from fastbrain.simulation.arena import Arena, Mazes, MazeSeeds
from fastbrain.worlds.open_field import MARGIN, PAIRS, SIDE
from fastbrain.worlds.scents import Scents

_TICK_LIMIT = 1600
_HALF_LENGTH = 2
_STRIDE = SIDE + 2
# A field for each row and column of the cheese, each axis, and each side that the mouse may come from.
_FIELDS = (SIDE - 2 * MARGIN, SIDE - 2 * MARGIN, 2, 2)


@dataclass(frozen=True)
class Fence(Arena):
    name = "fence"
    usual_smell = "straight"
    place = "with a fence"

    def _mazes(self, maze_seeds: MazeSeeds) -> Mazes:
        choices = (2, len(PAIRS), len(PAIRS))
        axes, *pairs = np.unravel_index(maze_seeds % np.prod(choices), choices)
        mice, cheeses = PAIRS[np.array(pairs)].transpose(2, 0, 1)
        sides = np.choose(axes, mice > cheeses)
        fields = np.ravel_multi_index((*(cheeses - MARGIN), axes, sides), _FIELDS)
        return _scents(self.smell).mazes(fields, (mice[0] + 1) * _STRIDE + mice[1] + 1, _TICK_LIMIT)


@cache
def _scents(smell: str) -> Scents:
    rows, columns, axes, sides = np.indices(_FIELDS).reshape(4, -1)
    cheeses = np.array([rows, columns]) + MARGIN
    walls = np.ones((len(rows), _STRIDE, _STRIDE), np.bool_)
    walls[:, 1:-1, 1:-1] = False
    for along in range(-_HALF_LENGTH, _HALF_LENGTH + 1):
        posts = cheeses + np.where(axes == np.arange(2)[:, None], 2 * sides - 1, along)
        inside = ((posts >= MARGIN) & (posts < SIDE - MARGIN)).all(axis=0)
        walls[inside, *(posts[:, inside] + 1)] = True
    cells = (cheeses[0] + 1) * _STRIDE + cheeses[1] + 1
    return Scents.spread(walls.reshape(len(walls), -1), (_STRIDE, _STRIDE), cells[:, None], smell)
