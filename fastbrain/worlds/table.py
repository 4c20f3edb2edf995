"""The worlds by name. To add one, subclass `Arena` and list it here under its `name`."""

from collections.abc import Mapping
from typing import Any

from fastbrain.base.errors import FastbrainError, one_of, shown
from fastbrain.simulation.arena import Arena
from fastbrain.tasks.arena import TaskArena
from fastbrain.worlds.custom import CustomArena
from fastbrain.worlds.drawn import DrawnMaze
from fastbrain.worlds.open_field import Fence, OpenField
from fastbrain.worlds.walls import GeneratedWalls

WORLDS: dict[str, type[Arena]] = {
    "custom": CustomArena,
    "file": DrawnMaze,
    "fence": Fence,
    "open": OpenField,
    "task": TaskArena,
    "walls": GeneratedWalls,
}
BUILT_IN = [name for name, arena_type in WORLDS.items() if arena_type.is_built_in]


def arena_named(name: str, options: Mapping[str, Any]) -> Arena:
    """The arena that a run saved as this `name` and these `options`."""
    arena_type = WORLDS[one_of("the maze", name, WORLDS)]
    try:
        return arena_type.from_options(options)
    except TypeError:
        raise FastbrainError(f"the maze {name!r} cannot be made from {shown(options)}") from None
