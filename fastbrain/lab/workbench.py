"""What every lab function does around its own system: train or load, test, save and draw."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from numpy.random import Generator

from fastbrain.base.notices import Advance
from fastbrain.base.streams import seed_or_fresh
from fastbrain.lab import saving
from fastbrain.lab.arguments import Common
from fastbrain.lab.saving import Kind
from fastbrain.lab.trained import Findings, Stage


@dataclass(frozen=True)
class LabResult:
    trained: Any = field(repr=False)
    text: str = field(repr=False)  # What the command prints.
    facts: dict[str, object]  # What it prints with --json.
    notices: tuple[str, ...]
    seed: int
    folder: Path | None  # Where it has just been saved.


class Workbench:
    def __init__(self, common: Common) -> None:
        load, out = common.get("load"), common.get("out", False)
        self.load, self.advance = Path(load) if load else None, common.get("on_progress", lambda *_: None)
        self._saves, self._out = bool(out), None if isinstance(out, bool) else Path(out)
        self._on_notice, self._notices = common.get("on_notice", lambda _: None), list[str]()
        self._seed = self._training_seed = seed_or_fresh(common.get("seed"))
        self._seed_was_given = "seed" in common
        if self._saves:
            saving.require_room(self._out)

    def run(self, kind: type[Kind], training: Callable[[Generator, Advance], Kind]) -> LabResult:
        return self.finish(self.obtain(kind, training))

    def obtain(self, kind: type[Kind], training: Callable[[Generator, Advance], Kind]) -> Kind:
        """Without a seed of its own, a loaded one repeats its first tests and pictures."""
        if not self.load:
            self._on_notice(f"Training with seed {self._seed}")
            return training(Stage.TRAINING.generator(self._seed), self.advance)
        trained, self._training_seed = saving.load(kind, self.load)
        self._seed = self._seed if self._seed_was_given else self._training_seed
        self._on_notice(f"Testing with seed {self._seed}")
        return trained

    def finish(self, trained: Kind, *answers: Findings) -> LabResult:
        folder = None
        if self._saves:
            folder = saving.save(trained, self._training_seed, self._out, self.showing(), self.notice)
        findings = [trained.findings(Stage.TESTING.generator(self._seed)), *answers]
        facts = {key: value for each in findings for key, value in each.facts.items()}
        facts |= {"seed": self._seed, "run": str(place) if (place := folder or self.load) else None}
        lines = [each.text for each in findings] + ([f"Saved in {folder}"] if folder else [])
        return LabResult(trained, "\n".join(lines), facts, tuple(self._notices), self._seed, folder)

    def showing(self) -> Generator:
        return Stage.SHOWING.generator(self._seed)

    def notice(self, text: str) -> None:
        self._notices.append(text)
        self._on_notice(text)
