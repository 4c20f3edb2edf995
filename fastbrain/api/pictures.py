"""Drawing a brain, watching it, and reporting on its run."""

import sys
from collections.abc import Iterable
from pathlib import Path

from fastbrain import model
from fastbrain.base.atomic import require_writable, write_atomically
from fastbrain.base.errors import FastbrainError, flag, whole_in_range
from fastbrain.base.limits import MAX_GIF_MAZES, MAX_MAZES, MAX_WATCH_MAZES, MAX_WATCH_SPEED
from fastbrain.base.notices import notices
from fastbrain.base.streams import seed_or_fresh
from fastbrain.base.words import counted, printable
from fastbrain.brain import Brain
from fastbrain.runs.brain_source import BrainLike, BrainSource, MazeLike, Numb, own_arena
from fastbrain.runs.folder import DIAGRAMS
from fastbrain.simulation.exam import Exam, exam_stream, warm_up
from fastbrain.simulation.recording import Episode, Recorder
from fastbrain.simulation.wiring import Wiring
from fastbrain.simulation.workers import Workers
from fastbrain.storage.result_folder import RUN
from fastbrain.storage.user_paths import PathLike, resolved
from fastbrain.views.diagram import Diagram, diagram_of
from fastbrain.views.diagram.render import require_picture_suffix

HAND_WIRED = "hand-wired"
DEFAULT_WATCH_MAZES = 3
_LONGEST_TITLE = 34


def draw(brain: BrainLike, path: PathLike | None = None, *, everything: bool = False) -> Diagram:
    """The diagram of the neurons on a path from a sensor to a motor or, with `everything`, of all.

    It is also saved, if given a path that ends in .png, .svg or .gv.
    """
    subject, everything = BrainSource(brain), flag("everything", everything)
    if path is not None:
        path = subject.beside(path)
        require_picture_suffix(path)
        if subject.run and path.name in DIAGRAMS and path.parent.resolve() == subject.run.path.resolve():
            require_writable(path)  # A run's own diagram may be drawn again.
        else:
            subject.output(path)
    diagram = diagram_of(subject.brain, subject.notes(), subject.arena, everything=everything)
    if path is not None:
        diagram.save(path)
    return diagram


def watch(
    brain: BrainLike,
    gif: PathLike | None = None,
    *,
    mazes: int | None = None,
    speed: int = 60,
    seed: int | None = None,
    maze: MazeLike | None = None,
    smell: str | None = None,
    numb: Numb = None,
    missed: bool = False,
    beside: BrainLike | None = None,
) -> None:
    """Film `mazes`, by default three, into a GIF or, without one, play them on standard output.

    A terminal shows them live, at `speed` ticks a second. Anything else gets a map of each path.
    With `missed`, it plays only the first maze that `test` misses, given the same `seed` and `mazes`.
    A GIF can show another brain `beside` this one, in the same mazes; "hand-wired" is this one's twin.
    """
    most = MAX_MAZES if flag("missed", missed) else MAX_WATCH_MAZES if gif is None else MAX_GIF_MAZES
    mazes = None if mazes is None else whole_in_range("the number of mazes", mazes, 1, most)
    speed = whole_in_range("the speed", speed, 1, MAX_WATCH_SPEED)
    subject, seed = BrainSource(brain, maze, smell, numb), seed_or_fresh(seed)
    out = None if gif is None else subject.output_ending_in([".gif"], "a GIF", gif)
    if beside is not None and out is None:
        raise FastbrainError("two brains can be shown side by side only in a GIF; name one")
    pair = [] if beside is None or gif is None else _pair(subject, beside, gif)
    brain, arena = subject.brain, subject.arena
    notices.info(f"Watching with seed {seed}")
    miss = _first_miss(subject, seed, mazes) if missed else None
    from fastbrain.views.animation import playback

    film = (
        playback.maze_of_a_test(arena, seed, miss, mazes)
        if miss
        else playback.fresh_mazes(arena, seed, mazes or DEFAULT_WATCH_MAZES)
    )
    if out:
        from fastbrain.views.animation.mouse_gif import animate, animate_side_by_side

        write_atomically(out, animate_side_by_side(pair, film) if pair else animate(brain, arena, film))
    elif miss:
        _play(film(brain, model.NAMES), speed)
    else:
        _play(Recorder(brain, arena, seed, model.NAMES).episodes(mazes or DEFAULT_WATCH_MAZES), speed)


def _pair(subject: BrainSource, beside: BrainLike, gif: PathLike) -> list[tuple[str, Brain]]:
    """The other brain and then this one, each with its title."""
    ours = _title(subject, "This brain"), subject.brain
    if beside == HAND_WIRED:
        return [("Hand-wired", subject.brain.hand_wired()), ours]
    other = BrainSource(beside)
    other.output(gif)
    return [(_title(other, "The other brain"), other.brain), ours]


def _title(subject: BrainSource, otherwise: str) -> str:
    name = printable(subject.path.absolute().name) if subject.path else otherwise
    return name if len(name) <= _LONGEST_TITLE else f"…{name[1 - _LONGEST_TITLE :]}"


def _first_miss(subject: BrainSource, seed: int, mazes: int | None) -> int:
    warm_up(subject.arena)
    exam = Exam(Wiring.of(subject.brain), subject.arena, exam_stream(seed), mazes, 0)
    with Workers(None) as workers:
        for _ in exam.sit(workers):
            pass
    if exam.failed_at is None:
        played = counted(exam.score().mazes, "maze")
        raise FastbrainError(
            f"there is no miss to watch: with seed {seed}, this brain wins its test of {played}"
        )
    return exam.failed_at


def _play(takes: Iterable[Episode], speed: int) -> None:
    from rich.console import Console

    from fastbrain.views.terminal import maze_map

    console = Console()
    if sys.stdout.isatty() and not console.is_dumb_terminal:
        maze_map.play_live(takes, speed, console)
        return
    notices.info(maze_map.MAP_KEY)
    for take in takes:
        print(maze_map.path_map(take), end="\n\n")


def report(run: PathLike, *, maze: MazeLike | None = None) -> Path:
    """Write report.html in a run folder, finished or not, and return its path.

    `maze` is for a run in a world of your own, which otherwise gets no animation and no sample.
    """
    from fastbrain.views.html.report import report_html  # matplotlib is too slow to import for every run.

    RUN.read_header(path := resolved(run, "a run"))
    subject = BrainSource(path)
    assert subject.run is not None
    subject.run.require_history()
    subject.arena = own_arena(path, subject.run.manifest.settings.arena, maze)
    require_writable(page := path / "report.html")
    write_atomically(page, report_html(subject.run, subject.brain, subject.arena, subject.notes()))
    return page
