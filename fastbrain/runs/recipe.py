"""How to repeat a run: the command or the Python, and what else that needs."""

from pathlib import Path

from fastbrain.base.words import command_line
from fastbrain.runs.folder import RunFolder
from fastbrain.runs.manifest import MAZE
from fastbrain.runs.versions import version_name
from fastbrain.simulation.arena import Arena
from fastbrain.simulation.maze_arena import MazeArena
from fastbrain.tasks.arena import TaskArena
from fastbrain.tasks.task import USUAL_TICKS
from fastbrain.views.text.captions import rule_options


def recipe(run: RunFolder) -> str:
    """The command that repeats the run or, for a world of the user's own, the Python."""
    settings = run.manifest.settings
    arena = settings.arena
    # The run may have stopped short of its limit, on --minutes or Ctrl-C.
    generations = run.lineage.generations or settings.generations
    start = run.path / version_name(1) if settings.start else None
    options = _world_options(arena, run.path)
    if options is None:
        first = f", start={str(start)!r}" if start else ""
        names = "Rules, Task, evolve" if arena.is_task else "Rules, evolve"
        return (
            f"from fastbrain import {names}\nrules = {settings.rules!r}\n"
            f"evolve({settings.nodes}, seed={settings.seed}, rules=rules, "
            f"generations={generations}, {_world_arguments(arena)}, numb={arena.numb!r}{first})"
        )
    return command_line(
        "evolve",
        *(("--from", start) if start else ("--nodes", settings.nodes)),
        *("--seed", settings.seed, *rule_options(settings.rules)),
        *options,
        *(("--smell", arena.unusual_smell) if arena.unusual_smell else ()),
        *(word for sensor in arena.numb for word in ("--numb", sensor)),
        *("--generations", generations),
    )


def needs(run: RunFolder) -> list[str]:
    """The files or code that someone else would need, to follow the recipe."""
    settings = run.manifest.settings
    needs = []
    if settings.start:
        needs.append(f"the first brain, which is {version_name(1)} in the run's folder")
    if settings.arena.text:
        needs.append(f"the maze file, which is {MAZE} in the run's folder")
    elif not settings.arena.is_plain_data:
        needs.append(f"the Python code of its world, {settings.arena.label}, made with the same arguments")
    return needs


def _world_options(arena: Arena, folder: Path) -> list[object] | None:
    """None if only Python can name it."""
    if not isinstance(arena, TaskArena):
        return ["--maze", folder / MAZE if arena.text else arena.name] if arena.is_plain_data else None
    if not (arena.has_id and arena.observe and arena.ticks == USUAL_TICKS):
        return None
    return ["--task", arena.title, "--observe", ",".join(map(str, arena.observe)), f"--goal={arena.goal}"]


def _world_arguments(arena: Arena) -> str:
    if not isinstance(arena, TaskArena):
        smell = f", smell={arena.smell!r}" if isinstance(arena, MazeArena) else ""
        world = arena.label if arena.label.endswith(")") else f"{arena.label}()"
        return f"maze={world}{smell}"
    maker = repr(arena.title) if arena.has_id else arena.title
    senses = f"observe={arena.observe}" if arena.observe else "senses=your_senses"
    return f"task=Task({maker}, {senses}, goal={arena.goal}, ticks={arena.ticks})"
