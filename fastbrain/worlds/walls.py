"""A new maze of corridors every time."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from fastbrain.base.jit import jit
from fastbrain.simulation.arena import Arena, Mazes, Tickets
from fastbrain.worlds.scents import Cells, Scents, Walls

LEAST_STEPS = 8
_MOST_STEPS = 60
_STRIDE = 33


@dataclass(frozen=True)
class GeneratedWalls(Arena):
    """31 × 31 cells: a depth-first perfect maze of 15 × 15 rooms."""

    name = "walls"
    place = "with generated walls"

    def _mazes(self, tickets: Tickets) -> Mazes:
        walls = np.ones((len(tickets), _STRIDE * _STRIDE), np.bool_)
        cheeses = _carve(walls, _STRIDE, tickets)
        scents = Scents.spread(walls, (_STRIDE, _STRIDE), cheeses[:, None], self.smell)
        fields = np.arange(len(tickets))
        return scents.mazes(fields, scents.draw_starts(fields, LEAST_STEPS, _MOST_STEPS, tickets))


@jit
def _carve(walls: Walls, stride: int, seeds: NDArray[np.int64]) -> Cells:
    """Carve a depth-first perfect maze into each solid grid. Return a random open cell of each."""
    steps = (-stride, stride, -1, 1)
    rooms = (stride - 3) // 2
    cheeses = np.empty(len(seeds), np.int32)
    trail, choices = np.empty(rooms * rooms, np.int64), np.empty(4, np.int64)
    is_room = np.zeros((stride, stride), np.bool_)
    is_room[2:-2:2, 2:-2:2] = True
    for maze in range(len(seeds)):
        np.random.seed(seeds[maze] & 0xFFFFFFFF)
        grid, unvisited = walls[maze], is_room.ravel().copy()
        trail[0] = (2 + 2 * np.random.randint(rooms)) * stride + 2 + 2 * np.random.randint(rooms)
        grid[trail[0]] = unvisited[trail[0]] = False
        depth = 0
        while depth >= 0:
            room, count = trail[depth], 0
            for step in steps:
                choices[count] = step
                count += unvisited[room + 2 * step]
            if count == 0:
                depth -= 1
                continue
            step = choices[np.random.randint(count)]
            depth += 1
            trail[depth] = room + 2 * step
            grid[room + step] = grid[room + 2 * step] = unvisited[room + 2 * step] = False
        cheeses[maze] = 0
        while grid[cheeses[maze]]:
            cheeses[maze] = np.random.randint(len(grid))
    return cheeses
