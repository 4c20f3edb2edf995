"""Loading, saving, scoring and drawing a brain."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from fastbrain.base.atomic import write_atomically
from fastbrain.base.errors import FastbrainError, whole_in_range
from fastbrain.base.limits import DEFAULT_NODES, MAX_MAZES
from fastbrain.base.streams import Purpose, Stream, seed_or_fresh
from fastbrain.base.words import counted, mazes_won
from fastbrain.brain import Brain
from fastbrain.evolution.experiment import Settings
from fastbrain.evolution.lineage import Lineage
from fastbrain.simulation.arena import BLOCK, Arena, OpenField
from fastbrain.simulation.exam import Exam, Score, warm_up
from fastbrain.simulation.mouse import after_seconds
from fastbrain.simulation.wiring import Wiring
from fastbrain.simulation.workers import Workers
from fastbrain.storage.brain_file import read_brain
from fastbrain.storage.exports import FORMATS
from fastbrain.storage.maze_file import open_arena
from fastbrain.storage.run_folder import DIAGRAMS, RunFolder, is_run_record
from fastbrain.views.diagram import Diagram, diagram_of
from fastbrain.views.render import require_picture_suffix

PathLike = str | os.PathLike[str]
BrainLike = Brain | PathLike
MazeLike = Arena | PathLike
OnProgress = Callable[[float, float], None]

_SAMPLE_MAZES = 4 * BLOCK
_SAMPLE_SECONDS = 2.0


@dataclass(frozen=True)
class Subject:
    """A brain, the arena to try it in, and the run that it came from, if any."""

    brain: Brain
    arena: Arena
    run: RunFolder | None = None

    @classmethod
    def of(cls, source: BrainLike, maze: MazeLike | None = None) -> "Subject":
        arena = None if maze is None else open_arena(maze)
        if isinstance(source, Brain):
            return cls(source, arena or OpenField())
        if not Path(source).is_dir():
            return cls(read_brain(Path(source)), arena or OpenField())
        run = RunFolder(Path(source))
        return cls(run.champion(), arena or run.manifest.settings.arena, run)


def load(source: BrainLike) -> Brain:
    """Read a brain file in either format, or a run folder's final brain or, unfinished, its champion."""
    return Subject.of(source).brain


def save(brain: BrainLike, path: PathLike, format: str | None = None) -> None:
    """Write a brain as "fastbrain", "classic", "graphml" or "json": by default the first, or as named."""
    format = format or {".graphml": "graphml", ".json": "json"}.get(Path(path).suffix.lower(), "fastbrain")
    if format not in FORMATS:
        raise FastbrainError(f"the formats are {', '.join(FORMATS)}, not {format!r}")
    require_replaceable(Path(path), brain)
    write_atomically(Path(path), FORMATS[format](load(brain)))


def design(nodes: int = DEFAULT_NODES, *, seed: int | None = None) -> Brain:
    """The hand-wired brain: each sensor straight to its motor. The seed draws the kinds."""
    return Brain.blank(nodes, seed_or_fresh(seed)).hand_wired()


def test(
    brain: BrainLike,
    *,
    mazes: int | None = None,
    seed: int | None = None,
    threads: int | None = None,
    maze: MazeLike | None = None,
    on_progress: OnProgress | None = None,
) -> Score:
    """Score a brain on the exam, or on `mazes` drawn with replacement."""
    return score_of(Subject.of(brain, maze), mazes, seed_or_fresh(seed), threads, on_progress)


test.__test__ = False  # type: ignore[attr-defined]  # Or pytest would collect it from users' modules.


def score_of(
    subject: Subject, mazes: int | None, seed: int, threads: int | None, on_progress: OnProgress | None
) -> Score:
    if mazes is not None:
        mazes = whole_in_range("the number of mazes", mazes, 1, MAX_MAZES)
    with Workers(threads) as workers:
        warm_up(subject.arena)
        exam = Exam(Wiring.of(subject.brain), subject.arena, Stream(seed).branch(Purpose.EXAM), mazes)
        for progress in exam.sit(workers):
            if on_progress:
                on_progress(progress.done, progress.total)
        return exam.score()


def draw(brain: BrainLike, path: PathLike | None = None, *, everything: bool = False) -> Diagram:
    """The diagram of the neurons on a path from a sensor to a motor, or of every connected one.

    It is also saved, if given a path that ends in .png, .svg or .gv.
    """
    if path is not None:
        require_picture_suffix(Path(path))
        require_replaceable(Path(path), brain)
    subject = Subject.of(brain)
    if subject.run:
        notes = run_notes(subject.brain, subject.run.manifest.settings, subject.run.lineage)
    else:
        notes = [sample_note(subject.brain, subject.arena)]
    diagram = diagram_of(subject.brain, notes, everything=everything)
    if path is not None:
        diagram.save(path)
    return diagram


def run_notes(champion: Brain, settings: Settings, lineage: Lineage) -> list[str]:
    """What a caption says about a run."""
    generations = counted(lineage.generations, "generation")
    origin = f"Evolved under {settings.rules.label} rules for {generations}, seed {settings.seed}"
    last = lineage.last
    if last and last.exam_found is not None and last.exam_mazes:
        won = mazes_won(last.exam_found, last.exam_mazes, settings.arena.description, last.exam_starts)
        return [origin, f"Exam: {won}"]
    return [
        f"{origin}, unfinished; this is version {lineage.champion}",
        sample_note(champion, settings.arena),
    ]


def sample_note(brain: Brain, arena: Arena) -> str:
    warm_up(arena)
    exam = Exam(Wiring.of(brain), arena, Stream(0), _SAMPLE_MAZES)
    score = exam.sit_alone(after_seconds(_SAMPLE_SECONDS))
    if score.mazes == 0:
        return f"No sample: a single maze takes this brain more than {_SAMPLE_SECONDS:.0f} seconds"
    return f"A sample, not the exam: {mazes_won(score.found, score.mazes, arena.description)}"


def require_replaceable(path: Path, source: BrainLike | None = None) -> None:
    """An output may replace an earlier output, but never its own input or what belongs to a run."""
    source_path = None if source is None or isinstance(source, Brain) else os.path.realpath(source)
    is_own_diagram = path.name in DIAGRAMS and os.path.realpath(path.parent) == source_path
    if is_run_record(path) and not is_own_diagram:
        raise FastbrainError(f"{path} is a name that belongs to a run; choose another")
    if source_path == os.path.realpath(path):
        raise FastbrainError(f"{path} is the brain being read; choose another name")
