"""Loading, saving and scoring a brain, and running it in the caller's own loop."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np

from fastbrain.base.atomic import write_atomically
from fastbrain.base.errors import FastbrainError, one_of, require_listener, whole_in_range
from fastbrain.base.limits import DEFAULT_NODES, MAX_MAZES
from fastbrain.base.notices import OnProgress, notices
from fastbrain.base.streams import seed_or_fresh
from fastbrain.brain import Brain
from fastbrain.runs.brain_source import BrainLike, BrainSource, MazeLike, Numb, TaskLike, open_arena
from fastbrain.simulation import plain
from fastbrain.simulation.exam import Score, exam_stream, warm_up
from fastbrain.simulation.wiring import Wiring
from fastbrain.simulation.workers import Workers
from fastbrain.storage.brains import FORMATS
from fastbrain.storage.user_paths import PathLike
from fastbrain.tasks import plain as plain_task
from fastbrain.tasks.controller import plain_network, plain_task_brain

Smells = Iterable[int] | Callable[[], Iterable[int]]

_FORMAT_BY_SUFFIX = {".graphml": "graphml", ".json": "json", ".py": "python"}


def load(source: BrainLike) -> Brain:
    """Read a brain file in either format. A run folder gives its final brain, or its champion so far."""
    return BrainSource(source).stored


def save(brain: BrainLike, path: PathLike, format: str | None = None) -> None:
    """Write a brain as "fastbrain", "classic", "graphml", "json" or "python".

    The default is the first, unless the name ends in .graphml, .json or .py. A task's brain cannot
    be written as "classic".
    """
    source = BrainSource(brain)
    out = source.brain_output(path)
    by_suffix = _FORMAT_BY_SUFFIX.get(out.suffix.lower(), "fastbrain")
    write = FORMATS[one_of("the format", by_suffix if format is None else format, FORMATS)]
    if write is FORMATS["classic"] and source.stored.body:
        raise FastbrainError("the classic format has no place for the senses and actions of a task's brain")
    write_atomically(out, write(source.stored))


def design(nodes: int = DEFAULT_NODES, *, seed: int | None = None) -> Brain:
    """The hand-wired brain: each sensor straight to its motor. The seed draws the kinds."""
    return Brain.blank(nodes, seed_or_fresh(seed)).hand_wired()


def test(
    brain: BrainLike,
    *,
    mazes: int | None = None,
    episodes: int | None = None,
    seed: int | None = None,
    threads: int | None = None,
    maze: MazeLike | None = None,
    task: TaskLike | None = None,
    smell: str | None = None,
    numb: Numb = None,
    on_progress: OnProgress | None = None,
    out: PathLike | None = None,
) -> Score:
    """Score a brain on the exam, or on `mazes` drawn with replacement. A task plays 100 `episodes`.

    `maze`, `task`, `smell` and `numb` are as for `evolve`. For a brain in a run folder, the defaults are
    that run's.
    `on_progress` is called now and then with the mazes done and their total.
    `out` is a .csv to write, with a row for each maze or episode.
    """
    if mazes is not None and episodes is not None:
        raise FastbrainError("episodes is a task's word for mazes; give only one")
    mazes = checked_mazes(episodes if mazes is None else mazes)
    seed = seed_or_fresh(seed)
    require_listener("on_progress", on_progress)
    tell = on_progress or (lambda *_: None)
    source = BrainSource(brain, maze, smell, numb, task)
    path = None if out is None else source.output_ending_in([".csv"], "a table", out)
    wiring = Wiring.of(source.brain)
    with source.arena, Workers(threads) as workers:
        warm_up(source.arena, wiring)
        notices.info(f"Testing with seed {seed}")
        exam = source.arena.exam(wiring, exam_stream(seed), mazes)
        if path:
            from fastbrain.views.text.tables import csv_text

            write_atomically(path, csv_text(exam.sit_for_rows(workers, tell)))
        else:
            for progress in exam.sit(workers):
                tell(progress.done, progress.total)
        return exam.score()


test.__test__ = False  # type: ignore[attr-defined]  # Or pytest would collect it from users' modules.


def scores_in(
    worlds: Sequence[MazeLike],
    on_progress: OnProgress,
    *,
    brain: BrainLike,
    mazes: int | None,
    seed: int | None,
    threads: int | None,
    smell: str | None,
    numb: Numb,
) -> list[Score]:
    """What `test` gives in each world, with one seed. A bad world is refused before any is played."""
    seed = seed_or_fresh(seed)
    arenas = [open_arena(world, smell, numb) for world in worlds]
    wiring = Wiring.of(load(brain))
    notices.info(f"Testing with seed {seed}")
    scores: list[Score] = []
    with Workers(threads) as workers:
        for arena in arenas:
            warm_up(arena, wiring)
            exam = arena.exam(wiring, exam_stream(seed), mazes)
            for progress in exam.sit(workers):
                on_progress(len(scores) + progress.done / progress.total, len(arenas))
            scores.append(exam.score())
    return scores


def checked_mazes(mazes: int | None) -> int | None:
    return None if mazes is None else whole_in_range("the number of mazes or episodes", mazes, 1, MAX_MAZES)


class Mouse(plain.Mouse):
    """A brain that lives a `tick` at a time, in plain Python. `seed` repeats its noise.

    `voltages` maps each simulated neuron to its voltage, and `fired` lists the last tick's spikes.
    """

    error = FastbrainError

    def __init__(self, brain: BrainLike, *, seed: int | None = None) -> None:
        self.seed = seed_or_fresh(seed)
        super().__init__(plain_network(load(brain)), seed=self.seed)

    def tick(self, smells: Smells, on_move: Callable[[int], object] | None = None) -> list[int]:
        require_listener("on_move", on_move)
        return super().tick(smells, on_move)


class Controller(plain_task.Controller):
    """A task's brain in your own loop: call `reset` before each episode, and `act` on each observation.

    `seed` repeats its noise. It runs in plain Python, just as the file that `export` writes does.
    """

    error = FastbrainError

    def __init__(self, brain: BrainLike, *, seed: int | None = None) -> None:
        self.seed = seed_or_fresh(seed)
        brain = load(brain)
        super().__init__(plain_task_brain(brain), seed=self.seed)
        self._shape = brain.body.shape if brain.body and brain.body.shape is not None else -1
        bounds = np.array(self.brain.ranges)
        self._dtype = np.float32 if (bounds.astype(np.float32) == bounds).all() else np.float64

    def act(self, observation: Any) -> Any:
        """The environment's action: a whole number, or an array for a `Box`.

        It takes a `Box` observation as it comes, and any other as `gymnasium.spaces.flatten` gives it. With
        `observe`, only a `Dict` is flattened. A brain that was evolved with `senses=` takes the four smells.
        """
        action = super().act(observation)
        return np.array(action, self._dtype).reshape(self._shape) if self.brain.ranges else action
