"""Reading, measuring and replaying a run for its report."""

from dataclasses import replace
from itertools import takewhile
from pathlib import Path

from fastbrain import model
from fastbrain.analysis.explanation import explanation_of
from fastbrain.analysis.importance import measured_selection
from fastbrain.analysis.pruning import Pruning, prune
from fastbrain.analysis.selection import Selection
from fastbrain.api.pictures import circuit_to_animate, episodes_to_animate
from fastbrain.base.atomic import require_writable, write_atomically
from fastbrain.base.errors import FastbrainError, WorldError
from fastbrain.base.signature import free_or_ours
from fastbrain.base.words import command_line, counted
from fastbrain.brain import Brain
from fastbrain.evolution.lineage import Record
from fastbrain.runs.brain_source import BrainSource, MazeLike, TaskLike, maze_or_task, own_arena
from fastbrain.runs.folder import RunFolder
from fastbrain.runs.manifest import MAZE
from fastbrain.runs.versions import version_name
from fastbrain.simulation.arena import Arena
from fastbrain.simulation.recording import Episode, Recorder
from fastbrain.simulation.workers import Workers
from fastbrain.storage.brains import read_brain
from fastbrain.storage.result_folder import RUN
from fastbrain.storage.user_paths import PathLike, resolved
from fastbrain.tasks.arena import TaskArena
from fastbrain.tasks.task import USUAL_TICKS
from fastbrain.views import html
from fastbrain.views.diagram.changes import Growth, Step
from fastbrain.views.diagram.layout import MOST_HIDDEN_IN_FOREGROUND
from fastbrain.views.text.captions import rule_options, search_facts
from fastbrain.views.text.explanation import findings

_ANIMATED_MAZES = 3


def report(run: PathLike, *, maze: MazeLike | None = None, task: TaskLike | None = None) -> Path:
    """Write report.html in a run folder, finished or not, and return its path.

    `maze` is for a run in a world of your own, which otherwise gets no animation and no sample.
    So is `task`, for a task of your own.
    """
    RUN.read_header(path := resolved(run, "a run"))
    source = BrainSource(path)
    assert source.run is not None
    source.run.require_history()
    source.arena = own_arena(path, source.run.manifest.settings.arena, maze_or_task(maze, task))
    require_writable(page := free_or_ours(path / "report.html"))
    write_atomically(page, _page(source.run, source))
    return page


def _page(run: RunFolder, source: BrainSource) -> str:
    champion, arena = source.brain, source.arena
    history = [record for record in run.records() if record.generation <= run.lineage.generations]
    parts: dict[str, object] = {
        "name": run.path.resolve().name,
        "notes": source.notes(),
        "search": search_facts(run.lineage, champion, arena.names),
        "thinned": run.manifest.thinned,
        "recipe": _recipe(run),
        "needs": _needs(run),
        "version": " and then ".join(dict.fromkeys(each["fastbrain"] for each in run.manifest.stretches)),
    }
    line = [] if source.is_edited else _champions_line(run, history)
    pruning = prune(champion, arena) if arena.is_playable and champion.connections else None
    try:
        circuit = measured_selection(champion, arena, pruning)
        parts |= html.diagram_parts(circuit)
        growth = Growth.of(
            Step(win, replace(Selection.of(read_brain(_file_after(run, win))), names=arena.names))
            for win in reversed(line)
        )
        parts |= {"slides": html.slides(growth.steps, arena), "lacks_room": growth.lacks_room}
        if not arena.is_task:
            if len(circuit.hidden) > MOST_HIDDEN_IN_FOREGROUND:
                circuit = circuit_to_animate(champion, arena, pruning)
            parts |= html.animation_parts(_mice(run, line, champion, arena, circuit), circuit)
    except WorldError:
        raise
    except FastbrainError as error:
        parts["drawing_error"] = str(error)
    if pruning:
        parts |= _why_it_works(pruning)
    return html.report_html(run.manifest.settings, run.lineage, history, source.sample, **parts)


def _champions_line(run: RunFolder, history: list[Record]) -> list[Record | None]:
    """The wins that led to the champion, as far back as their brains are saved. None is the first brain."""
    if run.manifest.thinned:
        return []
    line: list[Record | None] = [None]
    for record in history:
        if record.version > run.champion:
            break
        if record.outcome == "died_out":  # The next line starts from the first brain again.
            line = [None]
        elif record.mutant_won:
            line.append(record)
    newest_first = takewhile(lambda win: _file_after(run, win).exists(), reversed(line))
    return list(newest_first)[::-1]


def _file_after(run: RunFolder, win: Record | None) -> Path:
    return run.file_of(win.version if win else 1)


def _mice(
    run: RunFolder, line: list[Record | None], champion: Brain, arena: Arena, circuit: Selection
) -> dict[str, list[Episode]]:
    """The champion's earliest ancestor that moves in every maze shown, if there is one, and the champion."""
    seed = run.manifest.settings.seed
    mice = {}
    for win in line[:-1]:
        recorder = Recorder(read_brain(_file_after(run, win)), arena, seed, model.NAMES)
        episodes = episodes_to_animate(recorder, _ANIMATED_MAZES)
        if all(map(_leaves_its_start, episodes)):
            mice[f"An ancestor, from generation {win.generation:,}" if win else "The first brain"] = episodes
            break
    title = "The final brain" if run.lineage.complete else "The champion so far"
    mice[title] = episodes_to_animate(Recorder(champion, arena, seed, circuit.kinds), _ANIMATED_MAZES)
    return mice


def _leaves_its_start(episode: Episode) -> bool:
    """A move into a wall is counted, but nobody would see it."""
    (frame,) = episode.frames_at([episode.ticks])
    return any(step != episode.start for step in frame.steps)


def _why_it_works(pruning: Pruning) -> dict[str, object]:
    if not pruning.finished:
        return {"not_studied": counted(pruning.brain.connections, "connection")}
    with Workers(None) as workers:
        return {"findings": findings(explanation_of(pruning, workers))}


def _needs(run: RunFolder) -> list[str]:
    """What the recipe names that the page does not hold."""
    settings = run.manifest.settings
    needs = []
    if settings.start:
        needs.append(f"the first brain, which is {version_name(1)} in the run's folder")
    if settings.arena.text:
        needs.append(f"the maze file, which is {MAZE} in the run's folder")
    elif not settings.arena.is_plain_data:
        needs.append(f"the Python code of its world, {settings.arena.label}, made with the same arguments")
    return needs


def _recipe(run: RunFolder) -> str:
    """The command that repeats the run or, for a world of the user's own, the Python."""
    saved = run.manifest.settings
    arena = saved.arena
    settings = replace(saved, generations=max(saved.generations, run.lineage.generations))
    start = run.path / version_name(1) if settings.start else None
    options = _world_options(arena, run.path)
    if options is None:
        first = f", start={str(start)!r}" if start else ""
        names = "Rules, Task, evolve" if arena.is_task else "Rules, evolve"
        return (
            f"from fastbrain import {names}\nrules = {settings.rules!r}\n"
            f"evolve({settings.nodes}, seed={settings.seed}, rules=rules, "
            f"generations={settings.generations}, {_world_arguments(arena)}, numb={arena.numb!r}{first})"
        )
    return command_line(
        "evolve",
        *(("--from", start) if start else ("--nodes", settings.nodes)),
        *("--seed", settings.seed, *rule_options(settings.rules)),
        *options,
        *(("--smell", arena.smell) if arena.smell != arena.usual_smell else ()),
        *(word for sensor in arena.numb for word in ("--numb", sensor)),
        *("--generations", settings.generations),
    )


def _world_options(arena: Arena, folder: Path) -> list[object] | None:
    """None if only Python can name it."""
    if not isinstance(arena, TaskArena):
        return ["--maze", folder / MAZE if arena.text else arena.name] if arena.is_plain_data else None
    if not (arena.has_id and arena.observe and arena.ticks == USUAL_TICKS):
        return None
    return ["--task", arena.title, "--observe", ",".join(map(str, arena.observe)), f"--goal={arena.goal}"]


def _world_arguments(arena: Arena) -> str:
    if not isinstance(arena, TaskArena):
        world = arena.label if arena.label.endswith(")") else f"{arena.label}()"
        return f"maze={world}, smell={arena.smell!r}"
    maker = repr(arena.title) if arena.has_id else arena.title
    senses = f"observe={arena.observe}" if arena.observe else "senses=your_senses"
    return f"task=Task({maker}, {senses}, goal={arena.goal}, ticks={arena.ticks})"
