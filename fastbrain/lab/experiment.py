"""What every lab function does with its system: load or train it, then save, draw and test it."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from numpy.random import Generator

from fastbrain.base.atomic import require_writable_folder, write_atomically
from fastbrain.base.errors import FastbrainError
from fastbrain.base.notices import OnProgress
from fastbrain.base.streams import seed_or_fresh
from fastbrain.base.text import quoted
from fastbrain.lab.arguments import Common
from fastbrain.lab.saved import SavedFields
from fastbrain.lab.trained import Phase, Summary, Trained
from fastbrain.storage.result_folder import LAB
from fastbrain.storage.user_paths import RUNS, new_folder
from fastbrain.version import __version__
from fastbrain.views.diagram.render import save_graph

Kind = TypeVar("Kind", bound=Trained)


@dataclass(frozen=True)
class LabResult:
    trained: Any = field(repr=False)
    text: str = field(repr=False)  # What the command prints.
    facts: dict[str, object]  # What it prints with --json.
    notices: tuple[str, ...]
    seed: int
    folder: Path | None  # Where it has just been saved.


class Experiment:
    """One call of a lab function. A simple function calls `run`, and the others call its steps one by one."""

    def __init__(self, common: Common) -> None:
        self.on_progress: OnProgress = common.get("on_progress", lambda *_: None)
        self._on_notice = common.get("on_notice", lambda _: None)
        self._notices: list[str] = []
        place = common.get("load")
        self._load = Path(place) if place else None
        self._seed_was_given = "seed" in common
        self._seed = seed_or_fresh(common.get("seed"))
        self._training_seed = self._seed
        out = common.get("out", False)
        self._saves = bool(out)
        self._out = None if isinstance(out, bool) else Path(out)
        # A folder that cannot take the result is refused now, so that no training is lost.
        if self._out:
            LAB.require_room(self._out)
        elif self._saves:
            require_writable_folder(RUNS, RUNS)

    def run(self, kind: type[Kind], train: Callable[[Generator, OnProgress], Kind]) -> LabResult:
        return self.finish(self.loaded(kind) or train(self.start_training(), self.on_progress))

    def loaded(self, kind: type[Kind]) -> Kind | None:
        """The saved result, if `load` was given. It is tested with its own seed, unless `seed` was given."""
        if not self._load:
            return None
        trained, self._training_seed = load(kind, self._load)
        if not self._seed_was_given:
            self._seed = self._training_seed
        self._on_notice(f"Testing with seed {self._seed}")
        return trained

    def start_training(self) -> Generator:
        self._on_notice(f"Training with seed {self._seed}")
        return Phase.TRAINING.generator(self._seed)

    def showing_rng(self) -> Generator:
        return Phase.SHOWING.generator(self._seed)

    def notice(self, text: str) -> None:
        self._notices.append(text)
        self._on_notice(text)

    def finish(self, trained: Trained, answer: Summary | None = None) -> LabResult:
        """`answer` is the trained system's reply to what the caller asked it."""
        folder = None
        if self._saves:
            folder = save(trained, self._training_seed, self._out, self.showing_rng(), self.notice)
        text, facts = trained.summary(Phase.TESTING.generator(self._seed))
        if answer:
            text += f"\n{answer.text}"
            facts = {**facts, **answer.facts}
        if folder:
            text += f"\nSaved in {folder}"
        place = folder or self._load
        facts = {**facts, "seed": self._seed, "run": str(place) if place else None}
        return LabResult(trained, text, facts, tuple(self._notices), self._seed, folder)


def save(
    trained: Trained, seed: int, out: Path | None, rng: Generator, notice: Callable[[str], None]
) -> Path:
    """Fill `out`, or a new folder under runs/. The result goes first, so a failed picture cannot cost it."""
    folder = out or new_folder(f"lab-{trained.SYSTEM.replace(' ', '-')}")
    versions = {"program": __version__, "numpy": np.__version__}
    heading = LAB.heading() | versions | {"system": trained.SYSTEM, "seed": seed}
    with LAB.creating(folder):
        write_atomically(folder / LAB.header, _readable_json(heading | trained.fields()) + "\n")
        for name, content in trained.files(rng).items():
            write_atomically(folder / name, content)
        if source := trained.diagram():
            try:
                save_graph(source, *(folder / f"brain.{kind}" for kind in ("gv", "png", "svg")))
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
        saved = SavedFields(saved.path, {**saved.fields, **kind.fields_missing_from_format_1(saved)})
    return kind.from_saved(saved), saved.argument("seed")


def _readable_json(value: object, margin: str = "") -> str:
    """JSON with a line for each field and for each row of a table."""
    inner = margin + "  "
    if isinstance(value, np.ndarray):
        value = value.tolist()
    if isinstance(value, dict) and value:
        lines = (f"{inner}{json.dumps(key)}: {_readable_json(item, inner)}" for key, item in value.items())
        return "{\n" + ",\n".join(lines) + f"\n{margin}}}"
    if isinstance(value, list | tuple) and value and isinstance(value[0], list | dict):
        return "[\n" + ",\n".join(inner + json.dumps(row) for row in value) + f"\n{margin}]"
    return json.dumps(value)
