"""Explaining a brain, watching it, and reporting on its run."""

import math
import sys
from pathlib import Path

from fastbrain import model
from fastbrain.analysis.explanation import Explanation, OnStage, Study
from fastbrain.api.subjects import BrainLike, MazeLike, Numb, Subject, own_arena
from fastbrain.base.atomic import require_writable, write_atomically
from fastbrain.base.errors import FastbrainError, require_listener, require_range, whole_in_range
from fastbrain.base.limits import DEFAULT_EXPLAIN_SECONDS, MAX_GIF_MAZES, MAX_WATCH_MAZES, MAX_WATCH_SPEED
from fastbrain.base.notices import notices
from fastbrain.base.streams import seed_or_fresh
from fastbrain.simulation.takes import Camera
from fastbrain.simulation.workers import Workers
from fastbrain.storage import native_format
from fastbrain.storage.folders import RUN
from fastbrain.storage.places import PathLike, resolved
from fastbrain.views.explanation import minimal_diagram
from fastbrain.views.render import SUFFIXES


def explain(
    brain: BrainLike,
    *,
    seed: int | None = None,
    budget: float = DEFAULT_EXPLAIN_SECONDS,
    threads: int | None = None,
    maze: MazeLike | None = None,
    smell: str | None = None,
    numb: Numb = None,
    out: PathLike | None = None,
    on_stage: OnStage | None = None,
) -> Explanation:
    """Cut each connection in turn, then prune. After about `budget` seconds the result is partial.

    The minimal brain is saved in `out`, and drawn in that name plus .png.
    `on_stage` is called now and then with a stage's name, how much of it is done, and its total.
    """
    require_range("the budget", budget, 0, math.inf)
    require_listener("on_stage", on_stage)
    subject, seed = Subject(brain, maze, smell, numb), seed_or_fresh(seed)
    if out is not None:
        if (suffix := resolved(out, "the output").suffix).lower() in SUFFIXES:
            raise FastbrainError(f"the output is a brain file, so it should not end in {suffix}")
        brain_file = subject.output(out)
        picture = subject.output(f"{brain_file}.png")
    with Workers(threads) as workers:
        brain, arena = subject.brain, subject.arena
        notices.info(f"Explaining with seed {seed}")
        study = Study(brain, arena, seed, budget, workers, on_stage or (lambda *_: None)).run()
    if out is not None:
        write_atomically(brain_file, native_format.write(study.minimal))
        try:
            minimal_diagram(study).save(picture)
            notices.info(f"Wrote {brain_file} and {picture}")
        except FastbrainError as error:
            notices.warning(f"Wrote {brain_file}, but no picture: {error}")
    return study


def watch(
    brain: BrainLike,
    gif: PathLike | None = None,
    *,
    mazes: int = 3,
    speed: int = 60,
    seed: int | None = None,
    maze: MazeLike | None = None,
    smell: str | None = None,
    numb: Numb = None,
) -> None:
    """Film `mazes` into a GIF or, without one, play them on standard output.

    A terminal shows them live, at `speed` ticks a second. Anything else gets a map of each path.
    """
    mazes = whole_in_range("the number of mazes", mazes, 1, MAX_WATCH_MAZES if gif is None else MAX_GIF_MAZES)
    speed = whole_in_range("the speed", speed, 1, MAX_WATCH_SPEED)
    subject, seed = Subject(brain, maze, smell, numb), seed_or_fresh(seed)
    out = None if gif is None else subject.output(gif)
    if out and out.suffix.lower() != ".gif":
        raise FastbrainError(f"a GIF's name must end in .gif, unlike {gif}")
    brain, arena = subject.brain, subject.arena
    notices.info(f"Watching with seed {seed}")
    if out:
        from fastbrain.views.animation import animate

        write_atomically(out, animate(brain, arena, seed, mazes))
        return
    from rich.console import Console

    from fastbrain.views import terminal

    takes, console = Camera(brain, arena, seed, model.NAMES).takes(mazes), Console()
    if sys.stdout.isatty() and not console.is_dumb_terminal:
        terminal.play_live(takes, speed, console)
        return
    notices.info(terminal.MAP_KEY)
    for take in takes:
        print(terminal.path_map(take), end="\n\n")


def report(run: PathLike, *, maze: MazeLike | None = None) -> Path:
    """Write report.html in a run folder, finished or not, and return its path.

    `maze` is for a run in a world of your own, which otherwise gets no animation and no sample.
    """
    from fastbrain.views.report import report_html  # matplotlib is too slow to import for every run.

    RUN.read_header(path := resolved(run, "a run"))
    subject = Subject(path)
    assert subject.run is not None
    subject.run.require_history()
    subject.arena = own_arena(path, subject.run.manifest.settings.arena, maze)
    require_writable(page := path / "report.html")
    write_atomically(page, report_html(subject.run, subject.brain, subject.arena, subject.notes()))
    return page
