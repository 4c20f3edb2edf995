"""The first and last events of a run."""

from collections.abc import Generator
from dataclasses import dataclass, field
from pathlib import Path

from fastbrain.analysis.sample import Sample
from fastbrain.brain import Brain
from fastbrain.evolution.experiment import Generation
from fastbrain.evolution.lineage import Lineage, Record
from fastbrain.evolution.settings import Settings
from fastbrain.evolution.trial import Rounds
from fastbrain.runs.drawing import measured_diagram
from fastbrain.runs.versions import version_name
from fastbrain.simulation.exam import ExamProgress
from fastbrain.views.text.captions import run_notes, search_facts


@dataclass(frozen=True)
class Started:
    """The first event. A resumed run has done `generations` already, and may even be `complete`."""

    settings: Settings
    folder: Path | None
    generations: int
    complete: bool


@dataclass(frozen=True)
class Result:
    """The last event. `brain` is the final brain or, if a limit ended the run, the champion."""

    brain: Brain
    settings: Settings
    lineage: Lineage = field(repr=False)
    seconds: float
    folder: Path | None = None
    drawing_error: str | None = None
    sample: Sample | None = field(default=None, repr=False)  # Of an unfinished run, or of any task's.
    # Filled in by `evolve` and `resume`. A stream of events leaves it empty, having yielded each record.
    history: tuple[Record, ...] = field(default=(), repr=False)

    @property
    def complete(self) -> bool:
        return self.lineage.complete

    @property
    def generations(self) -> int:
        return self.lineage.generations

    @property
    def seed(self) -> int:
        return self.settings.seed

    @property
    def brain_path(self) -> Path | None:
        return self.folder / version_name(self.lineage.champion) if self.folder else None

    def _repr_html_(self) -> str:
        """Jupyter shows its outcome, its learning curve and its diagram."""
        from fastbrain.views.html import result_html

        notes = run_notes(self.settings, self.lineage, self.sample)
        score = self.sample.brain if self.sample else None
        with self.settings.arena as arena:
            diagram = measured_diagram(self.brain, notes, arena, score)
        facts = search_facts(self.lineage, self.brain)
        notes += [f"{name}: {fact}" for name, fact in facts.items()]
        return result_html(self, diagram, notes)


Event = Started | Rounds | ExamProgress | Generation | Result
Events = Generator[Event, None, None]
