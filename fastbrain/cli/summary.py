"""What is said before a run's lines, and after them."""

import math
import sys
import textwrap
import unicodedata
from functools import partial
from pathlib import Path

from fastbrain.base.words import command_line, counted, printable, short_count
from fastbrain.evolution.settings import Settings
from fastbrain.runs.events import Result, Started
from fastbrain.runs.folder import LOG
from fastbrain.runs.verdicts import retest
from fastbrain.views.terminal.progress_table import FEWEST_CLIMB_LINES, ProgressTable
from fastbrain.views.text import captions, status

_LARGE_NODES = 10_000
_MARGIN = 14
_ROWS_FOR_SEARCH_FACTS = 32  # On a shorter screen they would crowd out the climb.
_ROWS_OF_EXPERIMENT_COMPLETE = 2  # The original's last lines, which stand just above ours.
_ROWS_OF_DRAWING_ERROR = 3


def start_notice(started: Started, folder: Path, *, with_key: bool) -> str:
    if started.complete:
        return f"{folder} is already complete."
    settings = started.settings
    doing = f"Resuming after generation {started.generations:,}:" if started.generations else "Evolving"
    lines = [f"{doing} {_experiment(settings)}", *captions.outlook(settings), f"Log to tail: {folder / LOG}"]
    return "\n".join([*lines, status.key(settings)] if with_key else lines)


def following_notice(started: Started, *, with_key: bool) -> str:
    lines = [f"Following {started.folder}", _experiment(started.settings)]
    return "\n".join([*lines, status.key(started.settings)] if with_key else lines)


def _experiment(settings: Settings) -> str:
    bias = f"; {captions.BIAS}" if settings.rules.favours_low_numbers else ""
    return (
        f"{counted(settings.nodes, 'neuron')} {settings.arena.description}, "
        f"{captions.rules_phrase(settings.rules)}, seed {settings.seed}{bias}"
    )


def followed_summary(started: Started, table: ProgressTable, width: int, height: int) -> str:
    lineage, folder = table.lineage, started.folder or Path()
    exam = captions.exam_result(started.settings, lineage)
    stopped = (
        f"it stopped after generation {lineage.generations:,}; the champion is version {lineage.champion}"
    )
    outcome = _wrapped("Exam" if exam else "Unfinished", exam or stopped, width)
    files = [*_diagram(folder / "brain.png", width), _unbroken("Run", [str(folder)], width)]
    # One row is kept for the notice that it waits for the next run.
    return _last_screen(folder, started.settings, outcome, table, files, width, height - 1)


def summary(result: Result, folder: Path, table: ProgressTable, width: int, height: int) -> str:
    settings, generations = result.settings, counted(result.generations, "generation")
    run = f"{generations} under {captions.rules_phrase(settings.rules)}, seed {result.seed}"
    facts = [*_outcome(result), ("Run", f"{run}, {result.seconds:.1f} s")]
    if height >= _ROWS_FOR_SEARCH_FACTS:
        facts += captions.search_facts(result.lineage, result.brain).items()
    outcome = [line for name, value in facts for line in _wrapped(name, value, width)]
    files = [
        *_diagram(folder / ("brain.gv" if result.drawing_error else "brain.png"), width),
        _unbroken("Brain", [str(result.brain_path)], width),
        _unbroken("Try next", _suggestions(result, folder), width),
    ]
    if result.drawing_error:
        height -= _ROWS_OF_DRAWING_ERROR
    return _last_screen(folder, settings, outcome, table, files, width, height)


def _last_screen(
    folder: Path,
    settings: Settings,
    outcome: list[str],
    table: ProgressTable,
    files: list[list[str]],
    width: int,
    height: int,
) -> str:
    """The climb gets the rows that are left over. If those are too few, the last of `files` are left out."""
    above = ["", *outcome, ""]
    room = height - _rows(above, width) - 1  # The shell's prompt takes the last row.
    if table.lineage.complete:
        room -= _ROWS_OF_EXPERIMENT_COMPLETE
    below = ["", *files[0]]
    for lines in files[1:]:
        if room - _rows(below + lines, width) < FEWEST_CLIMB_LINES:
            break
        below += lines
    climb = table.text(width, room - _rows(below, width), partial(retest, folder, settings))
    return "\n".join([*above, climb, *below])


def _rows(lines: list[str], width: int) -> int:
    """How many rows these lines take. On a terminal, a long line wraps and takes more than one."""
    if not sys.stdout.isatty():
        return len(lines)
    return sum(max(math.ceil(_columns(line) / width), 1) for line in lines)


def _columns(line: str) -> int:
    return sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in printable(line))


def _diagram(picture: Path, width: int) -> list[list[str]]:
    return [_unbroken("Diagram", [str(picture)], width)] if picture.exists() else []


def _wrapped(name: str, value: str, width: int) -> list[str]:
    if not sys.stdout.isatty():  # A script finds each fact on one line.
        return _beside(name, [value])
    wrapper = textwrap.TextWrapper(max(width - _MARGIN, 20), break_long_words=False, break_on_hyphens=False)
    return _beside(name, wrapper.wrap(printable(value)))


def _unbroken(name: str, values: list[str], width: int) -> list[str]:
    """Paths and commands are never wrapped. One that is too long to fit beside its name goes beneath it."""
    if width - _MARGIN < max(map(len, values)) <= width - 4:
        return [f"  {name}", *(f"    {value}" for value in values)]
    return _beside(name, values)


def _beside(name: str, lines: list[str]) -> list[str]:
    return [f"  {'' if index else name}".ljust(_MARGIN) + line for index, line in enumerate(lines)]


def _outcome(result: Result) -> list[tuple[str, str]]:
    settings, sample = result.settings, result.sample
    if exam := captions.exam_result(settings, result.lineage):
        rows = [("Exam", exam)]
    else:
        limit = "generation" if result.generations >= settings.generations else "time"
        champion = result.lineage.champion
        rows = [("Unfinished", f"the {limit} limit was reached; the champion is version {champion}")]
    if sample and sample.brain.mazes:
        rows.append(("Afresh" if result.complete else "Champion", sample.brain.in_words))
    if landmarks := settings.arena.words.landmarks:
        rows.append(("", landmarks))
    if sample and sample.hand_wired and sample.hand_wired.mazes:
        rows.append(("Hand-wired", sample.hand_wired.in_words))
        if caveat := captions.hand_wired_caveat(settings.nodes):
            rows.append(("", caveat))
    return rows


def _suggestions(result: Result, folder: Path) -> list[str]:
    settings = result.settings
    growth = command_line("evolve", "--nodes", short_count(settings.nodes), "--rules", "growth")
    if result.complete:
        steps = [command_line(name, folder, *options) for name, *options in settings.arena.words.next_steps]
        was_helped = settings.rules.favours_low_numbers and settings.nodes >= _LARGE_NODES
        return [*steps[:-1], growth] if was_helped and settings.arena.default_rules == "growth" else steps
    if captions.cannot_learn(settings):
        return [growth]
    has_reached_limit = result.generations >= settings.generations
    more = ("--generations", 2 * max(result.generations, 50)) if has_reached_limit else ()
    return [command_line("resume", folder, *more, *settings.arena.reminder)]


def facts(result: Result) -> dict[str, object]:
    last = result.lineage.last
    brain, hand_wired = result.sample or (None, None)
    facts: dict[str, object] = {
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
        "found": brain.share_found if brain and brain.mazes else None,
        "hand_wired_found": hand_wired.share_found if hand_wired and hand_wired.mazes else None,
    }
    return facts | {name: getattr(brain, name, None) for name in result.settings.arena.extra_figures}
