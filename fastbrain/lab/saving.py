"""A result's folder, and the result.json in it."""

import json
import os
from pathlib import Path
from typing import TypeVar

import numpy as np

from fastbrain.base.atomic import write_atomically
from fastbrain.base.errors import FastbrainError, reporting_os_errors
from fastbrain.base.limits import MAX_SEED
from fastbrain.base.text import quoted, read_chunks
from fastbrain.lab.limits import MAX_RESULT_BYTES
from fastbrain.lab.record import Record
from fastbrain.lab.result import Result
from fastbrain.storage.folders import locked
from fastbrain.storage.places import RUNS, new_folder
from fastbrain.version import __version__

FILE_NAME = "result.json"
FORMAT, VERSION = "fastbrain-lab", 1

Kind = TypeVar("Kind", bound=Result)


def require_room(out: Path | None) -> None:
    """Refuse, before any training, a place where the result could not go or would overwrite something."""
    folder = out or RUNS
    with reporting_os_errors("write to", folder):
        nearest = next(path for path in (folder, *folder.parents) if os.path.lexists(path))
        if not nearest.is_dir():
            raise FastbrainError(f"cannot write to {folder}: {nearest} is not a folder")
        if not os.access(nearest, os.W_OK):
            raise FastbrainError(f"cannot write to {folder}: permission denied")
        if nearest == out and any(not file.name.startswith(".") for file in folder.iterdir()):
            problem = "already holds a result" if (folder / FILE_NAME).exists() else "is not empty"
            raise FastbrainError(f"{out} {problem}; give --out a new folder")


def save(result: Result, seed: int, out: Path | None) -> Path:
    """Write result.json into `out`, or a new folder under runs/, and return the folder."""
    folder = out or new_folder(f"lab-{result.SYSTEM.replace(' ', '-')}")
    with reporting_os_errors("create", folder):
        folder.mkdir(parents=True, exist_ok=True)
    heading = {"format": FORMAT, "version": VERSION, "program": __version__, "system": result.SYSTEM}
    with locked(folder):
        require_room(folder)  # Another run may have finished first.
        write_atomically(folder / FILE_NAME, _laid_out(heading | {"seed": seed} | result.fields()) + "\n")
    return folder


def load(kind: type[Kind], place: Path) -> tuple[Kind, int]:
    """The result in a folder or file, and the seed that it was trained with."""
    path = place / FILE_NAME if place.is_dir() else place
    if path != place and not path.exists():
        raise FastbrainError(f"{place} holds no lab result: it has no {FILE_NAME}")
    try:
        fields = json.loads("".join(read_chunks(path, "lab result", MAX_RESULT_BYTES)))
    except (ValueError, RecursionError):
        raise FastbrainError(f"{path} is damaged, or not a lab result: it is not valid JSON") from None
    if not isinstance(fields, dict) or fields.get("format") != FORMAT:
        raise FastbrainError(f"{path} is not a lab result")
    record = Record(path, fields)
    if (version := record.integer("version", 1, 10**9)) > VERSION:
        raise FastbrainError(f"{path} has format version {version}, which needs a newer fastbrain")
    if (system := record.text("system")) != kind.SYSTEM:
        raise FastbrainError(f"{path} holds a result of {quoted(system)}, not of {quoted(kind.SYSTEM)}")
    return kind.restored(record), record.integer("seed", 0, MAX_SEED)


def _laid_out(value: object, margin: str = "") -> str:
    """JSON with a line for each field and for each row of a table."""
    inner = margin + "  "
    if isinstance(value, np.ndarray):
        value = value.tolist()
    if isinstance(value, dict) and value:
        lines = (f"{inner}{json.dumps(key)}: {_laid_out(item, inner)}" for key, item in value.items())
        return "{\n" + ",\n".join(lines) + f"\n{margin}}}"
    if isinstance(value, list) and value and isinstance(value[0], list):
        return "[\n" + ",\n".join(inner + json.dumps(row) for row in value) + f"\n{margin}]"
    return json.dumps(value)
