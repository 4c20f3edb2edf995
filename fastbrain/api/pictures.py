"""Drawing a brain, watching it, and reporting on its run."""

import sys
from pathlib import Path

from fastbrain import model
from fastbrain.api.subjects import BrainLike, MazeLike, Numb, Subject, own_arena
from fastbrain.base.atomic import require_writable, write_atomically
from fastbrain.base.errors import FastbrainError, flag, whole_in_range
from fastbrain.base.limits import MAX_GIF_MAZES, MAX_WATCH_MAZES, MAX_WATCH_SPEED
from fastbrain.base.notices import notices
from fastbrain.base.streams import seed_or_fresh
from fastbrain.simulation.takes import Camera
from fastbrain.storage.folders import RUN
from fastbrain.storage.places import PathLike, resolved
from fastbrain.storage.run_folder import DIAGRAMS
from fastbrain.views.diagram import Diagram, diagram_of
from fastbrain.views.render import require_picture_suffix


def draw(brain: BrainLike, path: PathLike | None = None, *, everything: bool = False) -> Diagram:
    """The diagram of the neurons on a path from a sensor to a motor or, with `everything`, of all.

    It is also saved, if given a path that ends in .png, .svg or .gv.
    """
    subject, everything = Subject(brain), flag("everything", everything)
    if path is not None:
        path = subject.beside(path)
        require_picture_suffix(path)
        if subject.run and path.name in DIAGRAMS and path.parent.resolve() == subject.run.path.resolve():
            require_writable(path)  # A run's own diagram may be drawn again.
        else:
            subject.output(path)
    diagram = diagram_of(subject.brain, subject.notes(), everything=everything)
    if path is not None:
        diagram.save(path)
    return diagram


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
