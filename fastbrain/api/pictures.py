"""Drawing a brain, watching it, and comparing it with another."""

import sys
from collections.abc import Collection, Iterable

from fastbrain import model
from fastbrain.analysis.difference import Difference
from fastbrain.analysis.importance import measured_selection
from fastbrain.analysis.pruning import Pruning
from fastbrain.analysis.selection import Selection
from fastbrain.base.atomic import require_writable, write_atomically
from fastbrain.base.errors import FastbrainError, flag, whole_in_range
from fastbrain.base.limits import MAX_GIF_MAZES, MAX_MAZES, MAX_WATCH_MAZES, MAX_WATCH_SPEED
from fastbrain.base.notices import notices
from fastbrain.base.own_files import digest_at, remember
from fastbrain.base.streams import seed_or_fresh
from fastbrain.base.words import counted, printable
from fastbrain.brain import Brain
from fastbrain.runs.brain_source import BrainLike, BrainSource, MazeLike, Numb, TaskLike
from fastbrain.runs.drawing import measured_diagram
from fastbrain.runs.folder import DIAGRAMS
from fastbrain.simulation.arena import Arena
from fastbrain.simulation.exam import exam_stream
from fastbrain.simulation.maze_arena import MazeArena
from fastbrain.simulation.player import after_seconds
from fastbrain.simulation.recording import Episode, Recorder
from fastbrain.simulation.wiring import Wiring
from fastbrain.simulation.workers import Workers
from fastbrain.storage.user_paths import PathLike
from fastbrain.tasks.arena import TaskArena
from fastbrain.views.diagram import Diagram
from fastbrain.views.diagram.changes import difference_diagram
from fastbrain.views.diagram.layout import MOST_IN_FOREGROUND
from fastbrain.views.diagram.render import require_picture_suffix
from fastbrain.views.text.captions import hand_wired_caveat

HAND_WIRED = "hand-wired"
DEFAULT_WATCH_MAZES = 3
_LONGEST_TITLE = 34
_RECORDING_SECONDS = 3.0


def draw(brain: BrainLike, path: PathLike | None = None, *, everything: bool = False) -> Diagram:
    """The diagram of the neurons on a path from a sensor to a motor or, with `everything`, of all.

    It is also saved, if given a path that ends in .png, .svg or .gv.
    """
    source, everything = BrainSource(brain), flag("everything", everything)
    is_runs_own = False
    if path is not None:
        path = source.beside(path)
        require_picture_suffix(path)
        if source.run and path.name in DIAGRAMS and path.parent.resolve() == source.run.path.resolve():
            is_runs_own = True
            require_writable(path)  # A run's own diagram may be drawn again.
        else:
            source.output(path)
    brain = source.brain
    with source.arena as arena:
        diagram = measured_diagram(brain, source.notes(), arena, source.sample, everything)
    if path is not None:
        diagram.save(path)
        if is_runs_own:
            remember(path, digest_at(path))
    return diagram


def watch(
    brain: BrainLike,
    gif: PathLike | None = None,
    *,
    mazes: int | None = None,
    speed: int = 60,
    seed: int | None = None,
    maze: MazeLike | None = None,
    task: TaskLike | None = None,
    smell: str | None = None,
    numb: Numb = None,
    missed: bool = False,
    beside: BrainLike | None = None,
) -> None:
    """Record `mazes`, by default three, into a GIF or, without one, play them on standard output.

    A terminal shows them live, at `speed` ticks a second. Anything else gets a map of each path.
    With `missed`, it plays only the first maze that `test` misses, given the same `seed` and `mazes`.
    A GIF can show another brain `beside` this one, in the same mazes. For the hand-wired brain of this
    one's size and kinds, pass "hand-wired".
    """
    most = MAX_MAZES if flag("missed", missed) else MAX_WATCH_MAZES if gif is None else MAX_GIF_MAZES
    mazes = None if mazes is None else whole_in_range("the number of mazes", mazes, 1, most)
    speed = whole_in_range("the speed", speed, 1, MAX_WATCH_SPEED)
    source, seed = BrainSource(brain, maze, smell, numb, task), seed_or_fresh(seed)
    out = None if gif is None else source.output_ending_in([".gif"], "a GIF", gif)
    brain, arena = source.brain, source.arena
    if not isinstance(arena, MazeArena):  # It has no map to draw, so it is filmed in its own frames.
        if out is None or missed or beside is not None:
            raise FastbrainError("a task can be watched only with --gif, and without --missed or --beside")
        arena.require_playable()
        notices.info(f"Watching with seed {seed}")
        with arena:
            circuit = circuit_to_animate(brain, arena)
            write_atomically(out, task_gif(brain, arena, circuit, seed, mazes or DEFAULT_WATCH_MAZES))
        return
    if beside is not None and out is None:
        raise FastbrainError("two brains can be shown side by side only in a GIF; name one")
    pair = [] if beside is None or gif is None else _pair(source, beside, gif)
    notices.info(f"Watching with seed {seed}")
    miss = _first_miss(source, seed, mazes) if missed else None

    def episodes(brain: Brain, watched: Collection[int] = model.NAMES) -> Iterable[Episode]:
        recorder = Recorder(brain, arena, seed, watched)
        if miss:
            return [recorder.episode_of_test(miss, mazes)]
        count = mazes or DEFAULT_WATCH_MAZES
        return episodes_to_animate(recorder, count) if out else recorder.episodes(count)

    if out is None:
        _play(episodes(brain), speed)
        return
    from fastbrain.views.animation.mouse_gif import animate, animate_side_by_side

    if pair:
        write_atomically(out, animate_side_by_side([(title, list(episodes(each))) for title, each in pair]))
    else:
        circuit = circuit_to_animate(brain, arena)
        write_atomically(out, animate(list(episodes(brain, circuit.kinds)), circuit))


def task_gif(brain: Brain, arena: Arena, circuit: Selection, seed: int, episodes: int) -> bytes:
    from fastbrain.tasks.recording import film_of
    from fastbrain.views.animation.mouse_gif import animate_task

    assert isinstance(arena, TaskArena)
    return animate_task(film_of(brain, arena, seed, episodes), circuit)


def episodes_to_animate(recorder: Recorder, mazes: int) -> list[Episode]:
    """A slow brain plays fewer mazes."""
    return list(recorder.episodes(mazes, after_seconds(_RECORDING_SECONDS)))


def circuit_to_animate(brain: Brain, arena: Arena, pruning: Pruning | None = None) -> Selection:
    return measured_selection(brain, arena, pruning, most=MOST_IN_FOREGROUND)


def _pair(source: BrainSource, beside: BrainLike, gif: PathLike) -> list[tuple[str, Brain]]:
    """The other brain and then this one, each with its title."""
    ours = _title(source, "This brain"), source.brain
    if beside == HAND_WIRED:
        title = "Hand-wired, with noisy sensors" if hand_wired_caveat(source.brain.nodes) else "Hand-wired"
        return [(title, source.brain.hand_wired()), ours]
    other = BrainSource(beside)
    other.output(gif)
    return [(_title(other, "The other brain"), source.arena.fitted(other.stored)), ours]


def _title(source: BrainSource, otherwise: str) -> str:
    name = printable(source.path.absolute().name) if source.path else otherwise
    return name if len(name) <= _LONGEST_TITLE else f"…{name[1 - _LONGEST_TITLE :]}"


def _first_miss(source: BrainSource, seed: int, mazes: int | None) -> int:
    exam = source.arena.exam(Wiring.of(source.brain), exam_stream(seed), mazes, until=1)
    with Workers(None) as workers:
        for _ in exam.sit(workers):
            pass
    if exam.failed_at is None:
        played = counted(exam.score().mazes, "maze")
        raise FastbrainError(
            f"there is no miss to watch: with seed {seed}, this brain wins its test of {played}"
        )
    return exam.failed_at


def _play(episodes: Iterable[Episode], speed: int) -> None:
    from rich.console import Console

    from fastbrain.views.terminal import maze_map

    console = Console()
    if sys.stdout.isatty() and not console.is_dumb_terminal:
        maze_map.play_live(episodes, speed, console)
        return
    notices.info(maze_map.MAP_KEY)
    for episode in episodes:
        print(maze_map.path_map(episode), end="\n\n")


def diff(before: BrainLike, after: BrainLike, out: PathLike | None = None) -> Difference:
    """The connections that `after` has gained and lost, and the kinds changed, starting with the circuit.

    They are also drawn, if given a path that ends in .png, .svg or .gv.
    """
    old, new = BrainSource(before), BrainSource(after)
    if out is not None:
        old.output(out)
        require_picture_suffix(out := new.output(out))
    difference = Difference.between(old.stored, new.stored)
    if out is not None:
        difference_diagram(old.stored, new.stored, difference).save(out)
    return difference
