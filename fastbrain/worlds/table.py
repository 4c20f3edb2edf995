"""Every kind of arena, by the `name` that a run saves. A new world is a `MazeArena`, listed in BUILT_IN."""

from collections.abc import Mapping
from typing import Any

from fastbrain.base.errors import FastbrainError, one_of, shown
from fastbrain.simulation.arena import Arena
from fastbrain.tasks.arena import TaskArena
from fastbrain.worlds.custom import CustomArena
from fastbrain.worlds.drawn import DrawnMaze
from fastbrain.worlds.open_field import Fence, OpenField
from fastbrain.worlds.walls import GeneratedWalls

# Those whose name can be typed after --maze.
BUILT_IN: dict[str, type[Arena]] = {"fence": Fence, "open": OpenField, "walls": GeneratedWalls}
WORLDS: dict[str, type[Arena]] = {**BUILT_IN, "custom": CustomArena, "file": DrawnMaze, "task": TaskArena}


def arena_named(name: str, options: Mapping[str, Any]) -> Arena:
    """The arena that a run saved as this `name` and these `options`."""
    arena_type = WORLDS[one_of("the maze", name, WORLDS)]
    try:
        return arena_type.from_options(options)
    except TypeError:
        raise FastbrainError(f"the maze {name!r} cannot be made from {shown(options)}") from None
