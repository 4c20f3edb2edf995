"""The worlds by name. A module here joins the table by defining an `Arena` with a `name`."""

import pkgutil
from collections.abc import Mapping
from importlib import import_module
from typing import Any

from fastbrain import worlds
from fastbrain.base.errors import FastbrainError, one_of, shown
from fastbrain.simulation.arena import Arena

WORLDS: dict[str, type[Arena]] = {
    found.name: found
    for module in pkgutil.iter_modules(worlds.__path__, f"{worlds.__name__}.")
    for found in list(vars(import_module(module.name)).values())
    if isinstance(found, type) and issubclass(found, Arena) and hasattr(found, "name")
}
BUILT_IN = [name for name, world in WORLDS.items() if world.is_built_in]


def arena_named(name: str, options: Mapping[str, Any]) -> Arena:
    """The inverse of an arena's `name` and `options`. Nothing is imported for a name."""
    world = WORLDS[one_of("the maze", name, WORLDS)]
    try:
        return world(**options)
    except TypeError:
        raise FastbrainError(f"the maze {name!r} cannot be made from {shown(options)}") from None
