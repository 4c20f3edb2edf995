"""A maze that the user drew. A mouse or cheese that it does not mark is placed at random each time."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from fastbrain.base.errors import FastbrainError
from fastbrain.base.jit import lean_jit
from fastbrain.base.limits import MAX_MAZE_SIDE
from fastbrain.base.words import counted
from fastbrain.simulation.arena import Seeds
from fastbrain.simulation.exam import BLOCK
from fastbrain.simulation.maze_arena import MazeArena
from fastbrain.simulation.mazes import Mazes
from fastbrain.worlds.smell_maps import UNREACHED, Cells, SmellMaps, Walls
from fastbrain.worlds.walls import LEAST_STEPS

WALL, FLOOR, MOUSE, CHEESE = "#.MC"
TOO_LARGE = f"a maze has at most {MAX_MAZE_SIDE} x {MAX_MAZE_SIDE} cells"

# The most cells of smell maps to hold: for one batch, and for as long as the arena lives.
_CELLS_PER_BATCH, CELLS_KEPT = 600_000, 2_000_000


class _Plan(NamedTuple):
    mouse: int | None  # Its cell, if it is marked.
    least_steps: int  # From a mouse to a cheese, if either is placed at random.
    only_map: SmellMaps | None  # If the cheese is marked.
    cheese_cells: Cells  # Where the cheese may be, if it is not marked.


@dataclass(frozen=True, kw_only=True)
class DrawnMaze(MazeArena):
    name = "file"

    file: str = field(compare=False)
    rows: Sequence[str] = field(repr=False)  # Equally long, with at most one mouse and any number of cheeses.

    def __post_init__(self) -> None:
        super().__post_init__()
        vars(self).update(rows=tuple(self.rows))
        cells = "".join(self.rows)
        widths = set(map(len, self.rows))
        has_only_marks = set(cells) <= {WALL, FLOOR, MOUSE, CHEESE}
        if not cells or not has_only_marks or cells.count(MOUSE) > 1 or len(widths) > 1:
            raise FastbrainError("a maze's rows must be equally long, of # . and C, with at most one M")
        if max(len(self.rows), *widths) > MAX_MAZE_SIDE:
            raise FastbrainError(TOO_LARGE)

    @property
    def label(self) -> str:
        return self.file

    @property
    def text(self) -> str:
        return "".join(row + "\n" for row in self.rows)

    @property
    def summary(self) -> str:
        """Its size, start, goal and shortest path. Rows and columns are counted from 1."""
        mouse, _, only_map, _ = self.plan
        goals = only_map.cheeses[0].tolist() if only_map else []
        parts = [f"{len(self.rows)} x {len(self.rows[0])} cells"]
        parts.append(f"start at {self._position(mouse)}" if mouse else "start at random")
        if len(goals) > 1:
            parts.append(f"{len(goals):,} goals, the first at {self._position(goals[0])}")
        else:
            parts.append(f"goal at {self._position(goals[0])}" if only_map else "goal at random")
        if mouse and only_map:
            parts.append(f"shortest path {counted(int(only_map.steps[0, mouse]), 'step')}")
        else:
            parts.append(f"shortest path at least {counted(self.plan.least_steps, 'step')}")
        return "; ".join(parts)

    def _position(self, cell: int) -> str:
        row, column = divmod(cell, self._grid.shape[1])
        return f"row {row}, column {column}"

    @property
    def batch_size(self) -> int:
        if self._kept_maps:
            return BLOCK
        return min(BLOCK, max(1, _CELLS_PER_BATCH // self._grid.size))

    @cached_property
    def plan(self) -> _Plan:
        """Where mouse and cheese may start. Refuses a maze in which they cannot meet."""
        mice, cheeses = (np.flatnonzero(self._grid == ord(mark)) for mark in (MOUSE, CHEESE))
        mouse = int(mice[0]) if len(mice) else None
        # Steps are counted from the marked cheeses, or else from the marked mouse. With neither, each cell
        # has the steps to the farthest cell that it can reach.
        marked = cheeses if len(cheeses) else mice
        from_marked = self._smell_maps([marked]) if len(marked) else None
        steps = from_marked.steps[0] if from_marked else _reach(self._walls[0], self._grid.shape[1])
        if mouse and steps[mouse] == UNREACHED:
            raise FastbrainError("no path leads between the mouse and the cheese")
        least_steps = min(int(steps.max()), LEAST_STEPS)
        if least_steps == 0 and from_marked:
            raise FastbrainError(f"the {'cheese' if len(cheeses) else 'mouse'} is walled in")
        if least_steps == 0:
            raise FastbrainError("no two open cells are connected")
        far_enough = np.flatnonzero(steps >= least_steps).astype(np.int32)
        return _Plan(mouse, least_steps, from_marked if len(cheeses) else None, far_enough)

    def distinct_starts(self, mazes: Mazes) -> set[tuple[int, int]]:
        return set(zip(mazes.records["start"].tolist(), mazes.records["cheese"].tolist(), strict=True))

    def _mazes(self, maze_seeds: Seeds) -> Mazes:
        mouse, least_steps, only_map, cheese_cells = self.plan
        maps = np.zeros_like(maze_seeds) if only_map else (maze_seeds & 0xFFFFFFFF) % len(cheese_cells)
        smell_maps = self._kept_maps
        if smell_maps is None:
            cheeses, maps = np.unique(cheese_cells[maps], return_inverse=True)
            smell_maps = self._smell_maps(cheeses[:, None])
        if mouse:
            return smell_maps.mazes(maps, np.full(len(maze_seeds), mouse))
        return smell_maps.mazes(maps, smell_maps.draw_starts(maps, least_steps, self._grid.size, maze_seeds))

    @cached_property
    def _kept_maps(self) -> SmellMaps | None:
        """A smell map for each place that the cheese may be, unless they would take too much memory."""
        if self.plan.only_map:
            return self.plan.only_map
        cells = self.plan.cheese_cells
        return self._smell_maps(cells[:, None]) if len(cells) * self._grid.size <= CELLS_KEPT else None

    @cached_property
    def _grid(self) -> Cells:
        cells = np.frombuffer("".join(self.rows).encode(), np.uint8).reshape(len(self.rows), -1)
        return np.pad(cells, 1, constant_values=ord(WALL)).astype(np.int32)

    @cached_property
    def _walls(self) -> Walls:
        walls: Walls = self._grid.reshape(1, -1) == ord(WALL)
        return walls

    def _smell_maps(self, cheeses: ArrayLike) -> SmellMaps:
        return SmellMaps.spread(self._walls, self._grid.shape, cheeses, self.smell)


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
        # The first search of a region covers all of it. A cell that it finds LEAST_STEPS or more away needs
        # no search of its own. The searches from the few cells left can stop at LEAST_STEPS.
        enough = LEAST_STEPS if seen_from[origin] else len(walls)
        queue[0] = seen_from[origin] = origin
        visited, reached = 0, 1
        while visited < reached and depths[reached - 1] < enough:
            for step in (-stride, stride, -1, 1):
                ahead = queue[visited] + step
                if not walls[ahead] and seen_from[ahead] != origin:
                    seen_from[ahead] = origin
                    queue[reached] = ahead
                    depths[reached] = depths[visited] + 1
                    farthest[ahead] = max(farthest[ahead], depths[reached])
                    reached += 1
            visited += 1
        farthest[origin] = depths[reached - 1]
