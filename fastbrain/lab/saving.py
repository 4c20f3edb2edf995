"""A lab result's folder, and the result.json in it."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import numpy as np
from numpy.random import Generator

from fastbrain.base.atomic import require_writable_folder, write_atomically
from fastbrain.base.errors import FastbrainError
from fastbrain.base.limits import MAX_SEED
from fastbrain.base.text import quoted
from fastbrain.lab.fields import SavedFields
from fastbrain.lab.trained import Trained
from fastbrain.storage.result_folder import LAB
from fastbrain.storage.user_paths import RUNS, new_folder
from fastbrain.version import __version__
from fastbrain.views.diagram.render import save_graph

Kind = TypeVar("Kind", bound=Trained)


def require_room(out: Path | None) -> None:
    """Refuse, before any training, a place where the result could not go or would replace something."""
    if out:
        LAB.require_room(out)
    else:
        require_writable_folder(RUNS, RUNS)


def save(
    trained: Trained, seed: int, out: Path | None, rng: Generator, notice: Callable[[str], None]
) -> Path:
    """Fill `out`, or a new folder under runs/. The result goes first, so a failed picture cannot cost it."""
    folder = out or new_folder(f"lab-{trained.SYSTEM.replace(' ', '-')}")
    heading = LAB.heading() | {"program": __version__, "system": trained.SYSTEM, "seed": seed}
    with LAB.creating(folder):
        write_atomically(folder / LAB.header, _laid_out(heading | trained.fields()) + "\n")
        for name, content in trained.files(rng).items():
            write_atomically(folder / name, content)
        if source := trained.diagram():
            try:
                save_graph(source, "dot", *(folder / f"brain.{kind}" for kind in ("gv", "png", "svg")))
            except FastbrainError as error:
                notice(f"No diagram was drawn: {error}")
    return folder


def load(kind: type[Kind], place: Path) -> tuple[Kind, int]:
    """What a folder or file holds, and the seed that it was trained with."""
    if place.is_dir():
        saved = SavedFields(place / LAB.header, LAB.read_header(place))
    else:
        saved = SavedFields(place, LAB.read_header_file(place))
    if (system := saved.text("system")) != kind.SYSTEM:
        raise FastbrainError(f"{saved.path} holds a result of {quoted(system)}, not of {quoted(kind.SYSTEM)}")
    if saved.fields[LAB.version_key] == 1:
        saved = SavedFields(saved.path, {**saved.fields, **kind.lacking_in_format_1(saved)})
    return kind.restored(saved), saved.integer("seed", 0, MAX_SEED)


def _laid_out(value: object, margin: str = "") -> str:
    """JSON with a line for each field and for each row of a table."""
    inner = margin + "  "
    if isinstance(value, np.ndarray):
        value = value.tolist()
    if isinstance(value, dict) and value:
        lines = (f"{inner}{json.dumps(key)}: {_laid_out(item, inner)}" for key, item in value.items())
        return "{\n" + ",\n".join(lines) + f"\n{margin}}}"
    if isinstance(value, list | tuple) and value and isinstance(value[0], list | dict):
        return "[\n" + ",\n".join(inner + json.dumps(row) for row in value) + f"\n{margin}]"
    return json.dumps(value)
