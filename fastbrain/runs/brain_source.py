"""Turning a caller's arguments into a brain, the run that it may come from, and the arena to play in."""

import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from fastbrain.analysis.sample import Sample, measure
from fastbrain.base.errors import FastbrainError, reporting_os_errors, shown
from fastbrain.base.notices import notices
from fastbrain.base.words import joined
from fastbrain.brain import Brain
from fastbrain.evolution.contest import Control
from fastbrain.runs.folder import RunFolder
from fastbrain.runs.manifest import Manifest
from fastbrain.simulation.arena import Arena
from fastbrain.simulation.arena import Numb as Numb
from fastbrain.simulation.exam import Score
from fastbrain.simulation.player import never
from fastbrain.storage.brains import read_brain
from fastbrain.storage.mazes import read_maze
from fastbrain.storage.result_folder import RUN, require_replaceable
from fastbrain.storage.user_paths import LATEST, PathLike, resolved
from fastbrain.tasks.arena import TaskArena
from fastbrain.tasks.measuring import arena_of
from fastbrain.tasks.task import Task
from fastbrain.views.text import captions
from fastbrain.worlds.custom import CustomArena, World
from fastbrain.worlds.table import BUILT_IN, WORLDS

BrainLike = Brain | PathLike
MazeLike = World | Task | Arena | PathLike
TaskLike = Task | str

_PICTURE_SUFFIXES = (
    *(".png", ".svg", ".gv", ".dot", ".gif", ".jpg", ".jpeg", ".bmp", ".tif", ".tiff"),
    *(".webp", ".avif", ".heic", ".ico", ".pdf", ".eps"),
)


def maze_or_task(maze: MazeLike | None, task: TaskLike | None) -> MazeLike | None:
    """Whichever the caller named. From here on, a task goes wherever a maze does."""
    if task is None:
        return maze
    if maze is not None:
        raise FastbrainError("a brain plays a maze or a task; name only one")
    return task if isinstance(task, Task) else Task(task)


def open_arena(maze: MazeLike, smell: str | None = None, numb: Numb = None) -> Arena:
    """From a built-in world's name, a maze file's path, a `World` or a `Task`."""
    arena: Arena
    if isinstance(maze, Task):
        arena = arena_of(maze)
    elif isinstance(maze, Arena | World):
        arena = maze if isinstance(maze, Arena) else CustomArena.of(maze)
    elif not isinstance(maze, str | os.PathLike):
        hint = "; a Gymnasium environment goes in as task=" if hasattr(maze, "action_space") else ""
        raise FastbrainError(f"a maze must be a name, a path or a World instance, not {shown(maze)}{hint}")
    elif maze in BUILT_IN:
        arena = WORLDS[str(maze)]()
    elif os.path.exists(path := resolved(maze, "a maze")):  # noqa: PTH110  # Unlike Path's, it never raises.
        arena = read_maze(path)
    else:
        raise FastbrainError(f"{maze}: no such maze file; the built-in mazes are {', '.join(BUILT_IN)}")
    return arena.altered(smell, numb)


def _arena_for_a_brain_from(saved: Arena, maze: MazeLike) -> Arena:
    """If the caller names the run's own world or task again, it keeps the options that it had in the run."""
    if isinstance(maze, Task):
        return arena_of(maze, saved)
    arena = open_arena(maze)
    as_in_the_run = arena.altered(saved.unusual_smell, saved.numb)
    return as_in_the_run if as_in_the_run.comparable_with(saved) == saved else arena


def own_arena(run: Path | str, saved: Arena, maze: MazeLike | None) -> Arena:
    """A run's arena. A user's own must be passed again as `maze`, since no saved name is imported."""
    if maze is not None:
        arena = _arena_for_a_brain_from(saved, maze).comparable_with(saved)
        if arena != saved:
            given = f"the {arena.words.kind} given has other {arena.words.game}s or parameters"
            raise FastbrainError(f"{run} was evolved {saved.place}, and {given}")
        return saved if saved.is_playable else arena
    if saved.text:
        notices.info(f"Using the run's own copy of {saved.label}")
    return saved


@dataclass(eq=False)
class BrainSource:
    """A brain in memory, a brain file, or a run folder's champion. A link is followed only once, here."""

    source: BrainLike
    maze: MazeLike | None = None
    smell: str | None = None
    numb: Numb = None
    task: TaskLike | None = None

    def __post_init__(self) -> None:
        self.maze = maze_or_task(self.maze, self.task)
        if not isinstance(self.source, Brain | str | os.PathLike):
            raise FastbrainError(f"a brain must be a Brain or a path, not {type(self.source).__name__}")
        self.path = None if isinstance(self.source, Brain) else resolved(self.source, "a brain")
        with reporting_os_errors("read", self.path or ""):
            self.run = RunFolder(self.path) if self.path and self.path.is_dir() else None
        self.file = self.run.file_of(self.run.champion) if self.run else self.path

    @property
    def name(self) -> str:
        return self.path.absolute().name if self.path else "a brain in memory"

    @cached_property
    def stored(self) -> Brain:
        """The brain itself. Release 0.3.0 kept a task's senses in the run, so it gets them from there."""
        brain = self.source if isinstance(self.source, Brain) else read_brain(self.file or Path())
        with suppress(FastbrainError):  # A brain file can be read even if its run cannot.
            if brain.body is None and (saved := self.saved_arena):
                return saved.fitted(brain)
        return brain

    @cached_property
    def brain(self) -> Brain:
        """The brain as it plays in `arena`."""
        stored = self.stored
        fitted = self.arena.fitted(stored)
        if stored.connections and not stored.body and fitted.body and fitted.body.inputs:
            formulas = "; ".join(f"{name} = {formula}" for name, formula in fitted.body.formulas.items())
            notices.warning(f"This brain has no senses of its own, so it is given these: {formulas}")
        return fitted

    @cached_property
    def _folder(self) -> Path | None:
        """The folder of the run that the brain is in, if any."""
        folder = self.file and Path(os.path.realpath(self.file)).parent
        return folder if folder and RUN.is_in(folder) else None

    @cached_property
    def saved_arena(self) -> Arena | None:
        """That run's arena, as it was saved."""
        if self._folder is None:
            return None
        return (self.run.manifest if self.run else Manifest.read(self._folder)).settings.arena

    @cached_property
    def arena(self) -> Arena:
        """The one named, else that of the run whose folder the brain is in, else the open field."""
        maze = self.maze
        if isinstance(maze, World | Task | None) and (saved := self.saved_arena):
            maze = own_arena(self.name, saved, None) if maze is None else _arena_for_a_brain_from(saved, maze)
        elif maze is None:
            maze = TaskArena.unknown(body) if (body := self.stored.body) else "open"
        return open_arena(maze, self.smell, self.numb)

    def beside(self, typed: PathLike) -> Path:
        """Resolve an output's path. If it and the brain's both use `runs/latest`, they get the same run.

        Otherwise a new run that started in between could receive this one's output.
        """
        path = resolved(typed, "the output")
        if self.path and not isinstance(self.source, Brain):
            source = Path(self.source)
            for named, meant in ((source, self.path), (source.parent, self.path.parent)):
                if named.name == LATEST and Path(typed).is_relative_to(named):
                    return meant / Path(typed).relative_to(named)
        return path

    def output(self, typed: PathLike) -> Path:
        """A file to write, refused now if it would replace anything that it must not."""
        path, maze_file = self.beside(typed), None if self.maze is None else self.arena.source
        require_replaceable(path, brain=self.file, maze=maze_file)
        return path

    def brain_output(self, typed: PathLike) -> Path:
        """As `output`, for a brain, which must not take a picture's name."""
        if (path := self.output(typed)).suffix.lower() in _PICTURE_SUFFIXES:
            raise FastbrainError(f"the output is a brain file, so it should not end in {path.suffix}")
        return path

    def output_ending_in(self, suffixes: Sequence[str], what: str, typed: PathLike) -> Path:
        """As `output`, for a file whose name must say what it is."""
        if (path := self.output(typed)).suffix.lower() not in suffixes:
            raise FastbrainError(f"{what}'s name must end in {joined(suffixes, 'or')}, unlike {typed}")
        return path

    @cached_property
    def is_edited(self) -> bool:
        """Whether a run's champion differs from what the run saved."""
        assert self.run is not None
        run, last = self.run, self.run.lineage.last
        if run.digest(run.champion) or not (last and run.lineage.complete and self.arena.is_playable):
            return run.is_edited(run.champion)
        # Format 1 kept no digests. But a final brain was the last trial's control, which can be replayed.
        trial = Control(self.brain, run.manifest.settings).played(last.generation, 0, never)[1].trial
        ticks = (trial.ticks[0] + trial.ticks[1]) / 2 / trial.rounds
        return self.brain.connections != last.connections or abs(ticks - last.control_ticks) > 1e-6

    @property
    def _is_as_its_run_left_it(self) -> bool:
        return self.run is not None and not self.run.lacks_rows and not self.is_edited

    @cached_property
    def _run_sample(self) -> Sample | None:
        assert self.run is not None
        seed = self.run.manifest.settings.seed
        return Sample.of_champion(self.brain, self.arena, seed, self.run.lineage.complete)

    @cached_property
    def sample(self) -> Score | None:
        """How it does on fresh mazes, unless it has an exam result or its world cannot be played."""
        if self._is_as_its_run_left_it:
            return self._run_sample.brain if self._run_sample else None
        return measure(self.brain, self.arena) if self.arena.is_playable else None

    def notes(self) -> list[str]:
        """What a caption says of it."""
        run, notes = self.run, []
        if run:
            settings = run.manifest.settings
            if self._is_as_its_run_left_it:
                return captions.run_notes(settings, run.lineage, self._run_sample)
            doubt = "The run's history cannot be read" if run.lacks_rows else "Edited since the run saved it"
            notes = [*captions.origin_notes(settings, None), doubt]
        return [*notes, captions.sample_note(self.sample, self.arena)] if self.sample else notes
