"""A maze that the user drew. A mouse or cheese that it leaves out is drawn anew each time."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from fastbrain.base.errors import FastbrainError
from fastbrain.base.jit import lean_jit
from fastbrain.base.limits import MAX_MAZE_SIDE
from fastbrain.simulation.arena import BLOCK, UNSAVED, Arena, Mazes, MazeSeeds
from fastbrain.worlds.scents import UNREACHED, Cells, Scents, Walls
from fastbrain.worlds.walls import LEAST_STEPS

WALL, FLOOR, MOUSE, CHEESE = "#.MC"
TOO_LARGE = f"a maze has at most {MAX_MAZE_SIDE} x {MAX_MAZE_SIDE} cells"

_CELLS_PER_BATCH, _CELLS_KEPT = 600_000, 2_000_000


class _Plan(NamedTuple):
    mouse: int | None
    least_steps: int
    only_scent: Scents | None  # If the cheese is marked.
    places_for_cheese: Cells  # If not.


@dataclass(frozen=True, kw_only=True)
class DrawnMaze(Arena):
    name = "file"
    is_built_in = False

    file: str = field(compare=False)
    rows: Sequence[str] = field(repr=False)  # Equally long, with at most one mouse and any number of cheeses.
    path: Path | None = field(default=None, compare=False, metadata=UNSAVED)

    def __post_init__(self) -> None:
        super().__post_init__()
        vars(self).update(rows=tuple(self.rows))
        cells, widths = "".join(self.rows), set(map(len, self.rows))
        if (
            not cells
            or set(cells) - {WALL, FLOOR, MOUSE, CHEESE}
            or cells.count(MOUSE) > 1
            or len(widths) > 1
        ):
            raise FastbrainError("a maze's rows must be equally long, of # . and C, with at most one M")
        if max(len(self.rows), *widths) > MAX_MAZE_SIDE:
            raise FastbrainError(TOO_LARGE)

    @property
    def place(self) -> str:
        return f"in {self.file}"

    @property
    def label(self) -> str:
        return self.file

    @property
    def source(self) -> Path | None:
        return self.path

    @property
    def text(self) -> str:
        return "".join(row + "\n" for row in self.rows)

    @property
    def batch_size(self) -> int:
        is_spread = self.plan.only_scent or self._every_scent
        return BLOCK if is_spread else min(BLOCK, max(1, _CELLS_PER_BATCH // self._grid.size))

    @cached_property
    def plan(self) -> _Plan:
        """Where mouse and cheese may start. Refuses a maze in which they cannot meet."""
        mice, cheeses = (np.flatnonzero(self._grid == ord(mark)) for mark in (MOUSE, CHEESE))
        mouse, anchors = int(mice[0]) if len(mice) else None, cheeses if len(cheeses) else mice
        around = self._scents([anchors]) if len(anchors) else None
        reach = around.steps[0] if around else _reach(self._walls[0], self._grid.shape[1])
        if mouse and reach[mouse] == UNREACHED:
            raise FastbrainError("no path leads between the mouse and the cheese")
        if (least_steps := min(int(reach.max()), LEAST_STEPS)) == 0:
            prisoner = "the cheese" if len(cheeses) else "the mouse"
            raise FastbrainError(f"{prisoner} is walled in" if around else "no two open cells are connected")
        far_enough = np.flatnonzero(reach >= least_steps).astype(np.int32)
        return _Plan(mouse, least_steps, around if len(cheeses) else None, far_enough)

    def distinct_starts(self, mazes: Mazes) -> set[tuple[int, int]]:
        return set(zip(mazes.records["start"].tolist(), mazes.records["cheese"].tolist(), strict=True))

    def _mazes(self, maze_seeds: MazeSeeds) -> Mazes:
        mouse, least_steps, scents, places = self.plan
        fields = np.zeros_like(maze_seeds)
        if scents is None:
            fields, scents = (maze_seeds & 0xFFFFFFFF) % len(places), self._every_scent
        if scents is None:
            cheeses, fields = np.unique(places[fields], return_inverse=True)
            scents = self._scents(cheeses[:, None])
        if mouse:
            return scents.mazes(fields, np.full(len(maze_seeds), mouse))
        return scents.mazes(fields, scents.draw_starts(fields, least_steps, self._grid.size, maze_seeds))

    @cached_property
    def _every_scent(self) -> Scents | None:
        """A field for each place that the cheese may be drawn, in a maze small enough to keep them all."""
        places = self.plan.places_for_cheese
        return self._scents(places[:, None]) if len(places) * self._grid.size <= _CELLS_KEPT else None

    @cached_property
    def _grid(self) -> Cells:
        cells = np.frombuffer("".join(self.rows).encode(), np.uint8).reshape(len(self.rows), -1)
        return np.pad(cells, 1, constant_values=ord(WALL)).astype(np.int32)

    @cached_property
    def _walls(self) -> Walls:
        walls: Walls = self._grid.reshape(1, -1) == ord(WALL)
        return walls

    def _scents(self, cheeses: ArrayLike) -> Scents:
        return Scents.spread(self._walls, (len(self._grid), self._grid.shape[1]), cheeses, self.smell)


def _reach(walls: Walls, stride: int) -> Cells:
    """For each cell, the steps to the farthest cell that it is connected to, counted up to `LEAST_STEPS`."""
    farthest, seen_from, queue, depths = np.zeros((4, len(walls)), np.int32)
    _find_reach(walls, stride, farthest, seen_from, queue, depths)
    return np.minimum(farthest, LEAST_STEPS)


@lean_jit
def _find_reach(
    walls: Walls, stride: int, farthest: Cells, seen_from: Cells, queue: Cells, depths: Cells
) -> None:
    for origin in range(len(walls)):
        if walls[origin] or farthest[origin] >= LEAST_STEPS:
            continue
        # One whole search of a region settles all its cells but those near the origin.
        enough = LEAST_STEPS if seen_from[origin] else len(walls)
        queue[0], seen_from[origin] = origin, origin
        visited, reached = 0, 1
        while visited < reached and depths[reached - 1] < enough:
            for step in (-stride, stride, -1, 1):
                ahead, depth = queue[visited] + step, depths[visited] + 1
                if not walls[ahead] and seen_from[ahead] != origin:
                    queue[reached], depths[reached], seen_from[ahead] = ahead, depth, origin
                    farthest[ahead] = max(farthest[ahead], depth)
                    reached += 1
            visited += 1
        farthest[origin] = depths[reached - 1]
