"""A run, told on the terminal as it happens."""

import sys
import time
from contextlib import ExitStack, closing
from pathlib import Path

from fastbrain.api.runs import Events, Result, Started
from fastbrain.base.progress import progress_bar
from fastbrain.base.words import command_line, counted, mazes_won
from fastbrain.cli.output import advise_resuming, answer, notice
from fastbrain.cli.process import EXIT_UNFINISHED
from fastbrain.evolution.experiment import Generation
from fastbrain.paths import Paths
from fastbrain.simulation.exam import ExamProgress
from fastbrain.storage.run_folder import LOG
from fastbrain.views import status

# An exam that ends sooner than about this many of its progress events needs no bar.
_EVENTS_BEFORE_A_BAR = 5


def narrate(events: Events, folder: Path, *, quiet: bool, delay: float, as_json: bool) -> int:
    """Follow the run to its end, and return the exit code."""
    exam_events = 0
    with closing(events), ExitStack() as bar:
        for event in events:
            if isinstance(event, ExamProgress):
                exam_events += 1
                if exam_events == _EVENTS_BEFORE_A_BAR:
                    advance = bar.enter_context(progress_bar("Exam"))
                if exam_events >= _EVENTS_BEFORE_A_BAR:
                    advance(event.done, event.total)
                continue
            exam_events = 0
            bar.close()
            if isinstance(event, Started):
                folder = event.folder or folder
                advise_resuming(folder)
                notice(_start_notice(event, folder, with_key=not (quiet or as_json)))
            elif isinstance(event, Result):
                result = event
            elif not as_json and (isinstance(event, Generation) or not quiet):
                _show(status.text_of(event), delay)

    answer(_summary(result, folder), _facts(result), as_json)
    if result.drawing_error:
        notice(f"No picture was drawn: {result.drawing_error}. Then run: {command_line('resume', folder)}")
    return 0 if result.complete else EXIT_UNFINISHED


def _show(text: str, delay: float) -> None:
    for piece in text.splitlines(keepends=True) if delay else [text]:
        sys.stdout.write(piece)
        if delay:
            time.sleep(delay)


def _start_notice(started: Started, folder: Path, *, with_key: bool) -> str:
    if started.complete:
        return f"{folder} is already complete."
    settings = started.settings
    doing = f"Resuming after generation {started.generations:,}:" if started.generations else "Evolving"
    lines = [
        f"{doing} {counted(settings.nodes, 'neuron')} {settings.arena.description}, "
        f"{settings.rules.label} rules, seed {settings.seed}",
        f"Log to tail: {folder / LOG}",
    ]
    return "\n".join(
        [*lines, "Each line is a round, in which four mice play a maze each:", status.KEY, ""]
        if with_key
        else lines
    )


def _summary(result: Result, folder: Path) -> str:
    settings, last = result.settings, result.lineage.last
    if last and last.exam_found is not None and last.exam_mazes:
        exam = mazes_won(last.exam_found, last.exam_mazes, settings.arena.description, last.exam_starts)
        outcome = ("Exam", exam)
        suggestions = [command_line(name, folder) for name in ("watch", "explain", "report")]
    else:
        outcome = (
            "Unfinished",
            f"the generation limit was reached; the champion is version {result.lineage.champion}",
        )
        suggestions = [command_line("resume", folder, "--generations", 2 * max(result.generations, 50))]
    generations = counted(result.generations, "generation")
    circuit = Paths.of(result.brain).circuit_size
    picture = folder / ("brain.gv" if result.drawing_error else "brain.png")
    rows = [
        outcome,
        ("Run", f"{generations} under {settings.rules.label} rules, seed {result.seed}"),
        ("Time", f"{result.seconds:.1f} s"),
        ("Circuit", f"{circuit:,} of the {settings.nodes:,} neurons lie on a path from a sensor to a motor"),
        ("Brain", str(result.brain_path)),
        *([("Diagram", str(picture))] if picture.exists() else []),
        *(("" if index else "Try next", suggestion) for index, suggestion in enumerate(suggestions)),
    ]
    return "\n" + "\n".join(f"  {name:<12}{value}" for name, value in rows)


def _facts(result: Result) -> dict[str, object]:
    last = result.lineage.last
    return {
        "run": str(result.folder),
        "complete": result.complete,
        "generations": result.generations,
        "seed": result.seed,
        "seconds": round(result.seconds, 3),
        "nodes": result.settings.nodes,
        "rules": result.settings.rules.label,
        "brain": str(result.brain_path),
        "exam_found": last.exam_found if last else None,
        "exam_mazes": last.exam_mazes if last else None,
    }
