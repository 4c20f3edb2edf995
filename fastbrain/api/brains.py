"""Loading, saving and scoring a brain."""

from collections.abc import Callable

from fastbrain.api.subjects import BrainLike, MazeLike, Numb, Subject
from fastbrain.base.atomic import write_atomically
from fastbrain.base.errors import one_of, require_listener, whole_in_range
from fastbrain.base.limits import DEFAULT_NODES, MAX_MAZES
from fastbrain.base.notices import notices
from fastbrain.base.streams import Purpose, Stream, seed_or_fresh
from fastbrain.brain import Brain
from fastbrain.simulation.exam import Exam, Score, warm_up
from fastbrain.simulation.wiring import Wiring
from fastbrain.simulation.workers import Workers
from fastbrain.storage.exports import FORMATS
from fastbrain.storage.places import PathLike

OnProgress = Callable[[float, float], None]


def load(source: BrainLike) -> Brain:
    """Read a brain file in either format, or a run folder's final brain or, unfinished, its champion."""
    return Subject(source).brain


def save(brain: BrainLike, path: PathLike, format: str | None = None) -> None:
    """Write a brain as "fastbrain", "classic", "graphml" or "json": by default the first, or as named."""
    subject = Subject(brain)
    out = subject.output(path)
    by_suffix = {".graphml": "graphml", ".json": "json"}.get(out.suffix.lower(), "fastbrain")
    write = FORMATS[one_of("the format", by_suffix if format is None else format, FORMATS)]
    write_atomically(out, write(subject.brain))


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
    smell: str | None = None,
    numb: Numb = None,
    on_progress: OnProgress | None = None,
) -> Score:
    """Score a brain on the exam, or on `mazes` drawn with replacement.

    `maze`, `smell` and `numb` are as for `evolve`; a brain in a run folder has that run's by default.
    `on_progress` is called now and then with the mazes done and their total.
    """
    mazes = None if mazes is None else whole_in_range("the number of mazes", mazes, 1, MAX_MAZES)
    require_listener("on_progress", on_progress)
    subject, stream = Subject(brain, maze, smell, numb), Stream(seed_or_fresh(seed)).branch(Purpose.EXAM)
    with Workers(threads) as workers:
        brain = subject.brain
        warm_up(subject.arena)
        notices.info(f"Testing with seed {stream.seed}")
        exam = Exam(Wiring.of(brain), subject.arena, stream, mazes)
        for progress in exam.sit(workers):
            if on_progress:
                on_progress(progress.done, progress.total)
        return exam.score()


test.__test__ = False  # type: ignore[attr-defined]  # Or pytest would collect it from users' modules.
