"""Jitted maze work: carving corridors, and spreading the cheese's smell along them.

Grids are flat, with a border of wall, as `arena.Mazes` describes.
"""

import numpy as np
from numpy.typing import NDArray

from fastbrain.base.jit import jit

Cells = NDArray[np.int32]
Walls = NDArray[np.bool_]

STRONGEST_SMELL = 27
UNREACHED = -1


@jit
def carve(walls: Walls, stride: int, seeds: NDArray[np.int64]) -> Cells:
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


@jit
def spread_scent(
    walls: Walls, stride: int, cheeses: Cells, smells: NDArray[np.uint8], distances: NDArray[np.float64],
    nearest_first: Cells,
) -> None:  # fmt: skip
    """Search outwards from each cheese, in its own grid or the only one.

    `distances` and `nearest_first`, which lists the cells in the order reached, come filled with UNREACHED.
    """
    steps = (-stride, stride, -1, 1)
    for maze in range(len(cheeses)):
        grid, smell = walls[maze % len(walls)], smells[maze]
        distance, queue = distances[maze], nearest_first[maze]
        queue[0], distance[cheeses[maze]] = cheeses[maze], 0
        visited, reached = 0, 1
        while visited < reached:
            cell = queue[visited]
            visited += 1
            for direction in range(4):
                ahead = cell + steps[direction]
                if grid[ahead]:
                    continue
                if distance[ahead] == UNREACHED:
                    queue[reached], distance[ahead] = ahead, distance[cell] + 1
                    reached += 1
                elif distance[ahead] < distance[cell]:
                    smell[cell, direction] = min(smell[ahead, direction] + 1, STRONGEST_SMELL)


@jit
def draw_between(
    distances: NDArray[np.float64], nearest_first: Cells, fields: NDArray[np.int64], least: int, most: int,
    draws: NDArray[np.int64],
) -> Cells:  # fmt: skip
    """For each draw, a cell from `least` to `most` steps from the cheese of its field."""
    cells = np.empty(len(draws), np.int32)
    for maze in range(len(draws)):
        distance, order = distances[fields[maze]], nearest_first[fields[maze]]
        bounds = [0, 0]
        for side, steps in enumerate((least, most + 1)):
            low, high = 0, len(order)
            while low < high:
                middle = (low + high) // 2
                if order[middle] != UNREACHED and distance[order[middle]] < steps:
                    low = middle + 1
                else:
                    high = middle
            bounds[side] = low
        cells[maze] = order[bounds[0] + draws[maze] % (bounds[1] - bounds[0])]
    return cells


@jit
def reach(walls: Walls, stride: int, enough: int) -> Cells:
    """For each open cell, the steps to the farthest cell that it is connected to, counted up to `enough`."""
    farthest, seen_from = np.zeros(len(walls), np.int32), np.zeros(len(walls), np.int32)
    queue, depth = np.empty(len(walls), np.int32), np.zeros(len(walls), np.int32)
    for origin in range(len(walls)):
        if walls[origin]:
            continue
        queue[0], seen_from[origin] = origin, origin
        visited, reached = 0, 1
        while visited < reached and depth[reached - 1] < enough:
            for step in (-stride, stride, -1, 1):
                ahead = queue[visited] + step
                if not walls[ahead] and seen_from[ahead] != origin:
                    queue[reached], depth[reached], seen_from[ahead] = ahead, depth[visited] + 1, origin
                    reached += 1
            visited += 1
        farthest[origin] = depth[reached - 1]
    return farthest
