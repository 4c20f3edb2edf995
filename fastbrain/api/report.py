"""Reading, measuring and replaying a run for its report."""

from itertools import takewhile
from pathlib import Path

from fastbrain import model
from fastbrain.analysis.explanation import explanation_of
from fastbrain.analysis.importance import measured_selection
from fastbrain.analysis.pruning import Pruning, prune
from fastbrain.analysis.selection import Selection
from fastbrain.api.pictures import circuit_to_animate, episodes_to_animate, task_gif
from fastbrain.base.atomic import require_writable_folder
from fastbrain.base.errors import FastbrainError, WorldError
from fastbrain.base.own_files import write_own
from fastbrain.base.words import counted, percent_down
from fastbrain.brain import Brain
from fastbrain.evolution.lineage import Record
from fastbrain.evolution.trial import STREAK_ROUNDS, STREAK_SCORE
from fastbrain.runs.brain_source import BrainSource, MazeLike, TaskLike, maze_or_task, own_arena
from fastbrain.runs.folder import REPORT, RunFolder
from fastbrain.runs.recipe import needs, recipe
from fastbrain.simulation.arena import Arena
from fastbrain.simulation.maze_arena import MazeArena
from fastbrain.simulation.recording import Episode, Recorder
from fastbrain.simulation.workers import Workers
from fastbrain.storage.brains import read_brain
from fastbrain.storage.result_folder import RUN
from fastbrain.storage.user_paths import PathLike, resolved
from fastbrain.tasks.environment import NoFramesError
from fastbrain.views import html
from fastbrain.views.diagram.changes import Growth, Step
from fastbrain.views.diagram.layout import MOST_HIDDEN_IN_FOREGROUND
from fastbrain.views.text.captions import search_facts
from fastbrain.views.text.explanation import findings

_ANIMATED_MAZES = 3
_MAZES_TO_FIND_A_WIN = 100


def report(run: PathLike, *, maze: MazeLike | None = None, task: TaskLike | None = None) -> Path:
    """Write report.html in a run folder, finished or not, and return its path.

    For a run in a world or task of your own, pass that as `maze` or `task`. Without it the brain cannot be
    played, so the report has no animation and no sample.
    """
    RUN.read_header(path := resolved(run, "a run"))
    source = BrainSource(path)
    assert source.run is not None
    source.run.require_history()
    source.arena = own_arena(path, source.run.manifest.settings.arena, maze_or_task(maze, task))
    require_writable_folder(path, page := path / REPORT)
    with source.arena:
        write_own(page, _page(source.run, source))
    return page


def _page(run: RunFolder, source: BrainSource) -> str:
    champion, arena = source.brain, source.arena
    history = [record for record in run.records() if record.generation <= run.lineage.generations]
    parts: dict[str, object] = {
        "name": run.path.resolve().name,
        "notes": source.notes(),
        "search": search_facts(run.lineage, champion),
        "rules": run.manifest.settings.rules,
        "arena": arena,
        "senses": champion.body.formulas if champion.body else {},
        "streak": {"rounds": STREAK_ROUNDS, "score": STREAK_SCORE},
        "exam_share": _exam_share(run.lineage.last),
        "thinned": run.manifest.thinned,
        "edited": source.is_edited,
        "recipe": recipe(run),
        "needs": needs(run),
        "version": " and then ".join(dict.fromkeys(each["fastbrain"] for each in run.manifest.stretches)),
    }
    line = [] if source.is_edited else _champions_line(run, history)
    pruning = prune(champion, arena) if arena.is_playable and champion.connections else None
    try:
        circuit = measured_selection(champion, arena, pruning)
        parts |= html.diagram_parts(circuit) | {"has_dark_part": circuit.minimal and circuit.minimal.copies}
        growth = Growth.of(
            Step(win, Selection.of(arena.fitted(read_brain(_file_after(run, win))))) for win in reversed(line)
        )
        parts |= {"slides": html.slides(growth.steps, arena), "lacks_room": growth.lacks_room}
        if arena.is_playable:
            if len(circuit.hidden) > MOST_HIDDEN_IN_FOREGROUND:
                circuit = circuit_to_animate(champion, arena, pruning)
            parts |= _animation(arena, run, line, champion, circuit)
    except NoFramesError as error:
        parts["why_no_film"] = str(error)
    except WorldError:
        raise
    except FastbrainError as error:
        parts["drawing_error"] = str(error)
    if pruning:
        parts |= _findings(pruning)
    return html.report_html(run.manifest.settings, run.lineage, history, source.sample, **parts)


def _animation(
    arena: Arena, run: RunFolder, line: list[Record | None], champion: Brain, circuit: Selection
) -> dict[str, object]:
    """The page draws mazes itself, while a task is shown in its own frames."""
    seed = run.manifest.settings.seed
    if not isinstance(arena, MazeArena):
        return {"film": html.image_uri(task_gif(champion, arena, circuit, seed, episodes=1), "gif")}
    episodes = _mazes_to_show(Recorder(champion, arena, seed, circuit.kinds))
    title = "The final brain" if run.lineage.complete else "The champion so far"
    mice = _early_ancestor(run, line, arena, episodes) | {title: episodes}
    skips_to_a_win = episodes[-1].number > len(episodes)
    return html.animation_parts(mice, circuit) | {
        "skips_to_a_win": skips_to_a_win,
        "has_ancestors": len(line) > 1,
    }


def _exam_share(last: Record | None) -> str | None:
    """The share of its exam that a complete run's brain won, unless that was all of it."""
    if last is None or last.exam_found is None or not last.exam_mazes or last.exam_found == last.exam_mazes:
        return None
    return percent_down(last.exam_found, last.exam_mazes)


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


def _mazes_to_show(champion: Recorder) -> list[Episode]:
    """The champion's first few mazes. If it wins none, the last is replaced by the first that it does win."""
    episodes = episodes_to_animate(champion, _ANIMATED_MAZES)
    if len(episodes) < _ANIMATED_MAZES or any(map(_is_won, episodes)):
        return episodes
    wins = filter(_is_won, episodes_to_animate(champion, _MAZES_TO_FIND_A_WIN))
    return [*episodes[:-1], next(wins, episodes[-1])]


def _early_ancestor(
    run: RunFolder, line: list[Record | None], arena: MazeArena, champions: list[Episode]
) -> dict[str, list[Episode]]:
    """{title: mazes} for the earliest ancestor that moves in most of the champion's mazes, or else {}."""
    numbers = [episode.number for episode in champions]
    for win in line[:-1]:
        recorder = Recorder(read_brain(_file_after(run, win)), arena, run.manifest.settings.seed, model.NAMES)
        episodes = [each for each in episodes_to_animate(recorder, numbers[-1]) if each.number in numbers]
        if sum(map(_leaves_its_start, episodes)) > len(episodes) / 2:
            title = f"An ancestor, from generation {win.generation:,}" if win else "The first brain"
            return {title: episodes}
    return {}


def _is_won(episode: Episode) -> bool:
    return episode.score == model.FULL_SCORE


def _leaves_its_start(episode: Episode) -> bool:
    """A move into a wall is counted, but nobody would see it."""
    (frame,) = episode.frames_at([episode.ticks])
    return any(step != episode.start for step in frame.steps)


def _findings(pruning: Pruning) -> dict[str, object]:
    if not pruning.finished:
        return {"not_studied": counted(pruning.brain.connections, "connection")}
    with Workers(None) as workers:
        return {"findings": findings(explanation_of(pruning, workers))}
