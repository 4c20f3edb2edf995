"""Reading, measuring and replaying a run for its report."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from fastbrain import model
from fastbrain.analysis.difference import Difference
from fastbrain.analysis.explanation import Study
from fastbrain.api.pictures import circuit_to_animate, episodes_to_animate
from fastbrain.base.atomic import require_writable, write_atomically
from fastbrain.base.errors import FastbrainError, WorldError
from fastbrain.base.limits import DEFAULT_EXPLAIN_SECONDS
from fastbrain.base.signature import free_or_ours
from fastbrain.base.words import command_line
from fastbrain.brain import Brain
from fastbrain.evolution.lineage import Record
from fastbrain.runs.brain_source import BrainSource, MazeLike, own_arena
from fastbrain.runs.drawing import measured_diagram
from fastbrain.runs.folder import RunFolder
from fastbrain.runs.manifest import MAZE
from fastbrain.runs.versions import version_name
from fastbrain.simulation.arena import Arena
from fastbrain.simulation.recording import Recorder
from fastbrain.simulation.workers import Workers
from fastbrain.storage.result_folder import RUN
from fastbrain.storage.user_paths import PathLike, resolved
from fastbrain.views import html
from fastbrain.views.diagram.changes import MarkedCircuit
from fastbrain.views.text.captions import rule_options, search_facts
from fastbrain.views.text.explanation import findings

_MOST_SLIDES = 300
_ANIMATED_MAZES = 3
_EXPLAINING_SECONDS = 4  # For an unfinished brain, whose misses make it slow to play.


def report(run: PathLike, *, maze: MazeLike | None = None) -> Path:
    """Write report.html in a run folder, finished or not, and return its path.

    `maze` is for a run in a world of your own, which otherwise gets no animation and no sample.
    """
    RUN.read_header(path := resolved(run, "a run"))
    source = BrainSource(path)
    assert source.run is not None
    source.run.require_history()
    source.arena = own_arena(path, source.run.manifest.settings.arena, maze)
    require_writable(page := free_or_ours(path / "report.html"))
    write_atomically(page, _page(source.run, source.brain, source.arena, source.notes()))
    return page


def _page(run: RunFolder, champion: Brain, arena: Arena, notes: list[str]) -> str:
    history = [record for record in run.records() if record.generation <= run.lineage.generations]
    wins = [record for record in history if record.mutant_won and _is_saved(run, record)]
    parts: dict[str, object] = {
        "name": run.path.resolve().name,
        "notes": notes,
        "search": search_facts(run.lineage, champion),
        "thinned": run.manifest.thinned,
        "recipe": _recipe(run),
        "version": " and then ".join(
            dict.fromkeys(stretch["fastbrain"] for stretch in run.manifest.stretches)
        ),
    }
    try:
        parts["diagram"] = html.diagram_uri(measured_diagram(champion, notes, arena))
        parts["slides"] = _slides(run, wins)
        parts |= _animation(run, wins, champion, arena)
    except WorldError:
        raise
    except FastbrainError as error:
        parts["drawing_error"] = str(error)
    if arena.is_playable and champion.connections:
        seconds = DEFAULT_EXPLAIN_SECONDS if run.lineage.complete else _EXPLAINING_SECONDS
        with Workers(None) as workers:
            study = Study(champion, arena, run.manifest.settings.seed, seconds, workers, lambda *_: None)
            try:
                parts["findings"] = findings(study.run())
            except WorldError:
                raise
            except FastbrainError:
                parts["too_slow"] = True
    return html.report_html(run.manifest.settings, run.lineage, history, parts)


def _is_saved(run: RunFolder, win: Record) -> bool:
    """Whether the brains from before and after the win are both there."""
    files = (run.file_of(version) for version in (win.version - 1, win.version))
    return not run.manifest.thinned and all(file.exists() for file in files)


def _slides(run: RunFolder, wins: list[Record]) -> list[html.Slide]:
    evenly_spaced = np.linspace(0, len(wins) - 1, min(len(wins), _MOST_SLIDES)).round().astype(int)
    shown = [wins[index] for index in evenly_spaced]
    circuits = []
    for win in shown:
        before, after = run.brain(win.version - 1), run.brain(win.version)
        circuits.append(MarkedCircuit.of(before, after, Difference.between(before, after), off_path=False))
    return html.slides(shown, circuits)


def _animation(run: RunFolder, wins: list[Record], champion: Brain, arena: Arena) -> dict[str, object]:
    """The first mouse that moved, if that is an earlier brain, and the champion with its circuit."""
    seed = run.manifest.settings.seed
    mice = {}
    for win in wins:
        if (brain := run.brain(win.version)) == champion:
            break
        episodes = episodes_to_animate(Recorder(brain, arena, seed, model.NAMES), _ANIMATED_MAZES)
        if any(episode.firings["moves"].any() for episode in episodes):
            mice[f"The first to move, in generation {win.generation:,}"] = episodes
            break
    circuit = circuit_to_animate(champion, arena)
    title = "The final brain" if run.lineage.complete else "The champion so far"
    mice[title] = episodes_to_animate(Recorder(champion, arena, seed, circuit.kinds), _ANIMATED_MAZES)
    return html.animation_parts(mice, circuit)


def _recipe(run: RunFolder) -> str:
    """The command that repeats the run or, for a world of the user's own, the Python."""
    saved = run.manifest.settings
    arena = saved.arena
    settings = replace(saved, generations=max(saved.generations, run.lineage.generations))
    start = run.path / version_name(1) if settings.start else None
    if not (arena.is_built_in or arena.text):
        first = f", start={str(start)!r}" if start else ""
        world = arena.label if arena.label.endswith(")") else f"{arena.label}()"
        return (
            f"from fastbrain import Rules, evolve\nrules = {settings.rules!r}\n"
            f"evolve({settings.nodes}, seed={settings.seed}, rules=rules, "
            f"generations={settings.generations}, maze={world}, "
            f"smell={arena.smell!r}, numb={arena.numb!r}{first})"
        )
    return command_line(
        "evolve",
        *(("--from", start) if start else ("--nodes", settings.nodes)),
        *("--seed", settings.seed, *rule_options(settings.rules)),
        *("--maze", run.path / MAZE if arena.text else arena.name),
        *(("--smell", arena.smell) if arena.smell != arena.usual_smell else ()),
        *(word for sensor in arena.numb for word in ("--numb", sensor)),
        *("--generations", settings.generations),
    )
