"""What is said before a run's lines, and after them."""

import sys
import textwrap
from pathlib import Path

from fastbrain.base.words import command_line, counted, mazes_won, printable, short_count
from fastbrain.evolution.settings import Settings
from fastbrain.runs.events import Result, Started
from fastbrain.runs.folder import LOG
from fastbrain.views.terminal.progress_table import ProgressTable
from fastbrain.views.text import captions, status

_LARGE_NODES = 10_000
_MARGIN = 14


def start_notice(started: Started, folder: Path, *, with_key: bool) -> str:
    if started.complete:
        return f"{folder} is already complete."
    settings = started.settings
    doing = f"Resuming after generation {started.generations:,}:" if started.generations else "Evolving"
    lines = [
        f"{doing} {_experiment(settings)}",
        *captions.outlook(settings),
        f"Log to tail: {folder / LOG}",
    ]
    return "\n".join(lines + [status.key(settings.rules)] * with_key)


def following_notice(started: Started, *, with_key: bool) -> str:
    lines = [f"Following {started.folder}", _experiment(started.settings)]
    return "\n".join(lines + [status.key(started.settings.rules)] * with_key)


def _experiment(settings: Settings) -> str:
    bias = f"; {captions.BIAS}" if settings.rules.favours_low_numbers else ""
    return (
        f"{counted(settings.nodes, 'neuron')} {settings.arena.description}, "
        f"{captions.rules_phrase(settings.rules)}, seed {settings.seed}{bias}"
    )


def followed_summary(started: Started, table: ProgressTable, width: int, height: int) -> str:
    lineage = table.lineage
    exam = captions.exam_result(started.settings, lineage)
    stopped = (
        f"it stopped after generation {lineage.generations:,}; the champion is version {lineage.champion}"
    )
    lines = _wrapped("Exam" if exam else "Unfinished", exam or stopped, width)
    lines += _unbroken("Run", [str(started.folder)], width)
    return "\n".join(["", table.text(width, height - len(lines) - 3), "", *lines])


def summary(result: Result, folder: Path, table: ProgressTable, width: int, height: int) -> str:
    """The climb and the files come last, so that they are what stays on the screen."""
    settings, generations = result.settings, counted(result.generations, "generation")
    picture = folder / ("brain.gv" if result.drawing_error else "brain.png")
    outcome = [
        *_outcome(result),
        ("Run", f"{generations} under {captions.rules_phrase(settings.rules)}, seed {result.seed}"),
        ("Time", f"{result.seconds:.1f} s"),
        *captions.search_facts(result.lineage, result.brain).items(),
    ]
    files = [
        *_unbroken("Brain", [str(result.brain_path)], width),
        *(_unbroken("Diagram", [str(picture)], width) if picture.exists() else []),
        *_unbroken("Try next", _suggestions(result, folder), width),
    ]
    lines = [line for name, value in outcome for line in _wrapped(name, value, width)]
    return "\n".join(["", *lines, "", table.text(width, height - len(files) - 2), "", *files])


def _wrapped(name: str, value: str, width: int) -> list[str]:
    if not sys.stdout.isatty():  # A script finds each fact on one line.
        return _beside(name, [value])
    room = max(width - _MARGIN, 20)
    return _beside(
        name, textwrap.wrap(printable(value), room, break_long_words=False, break_on_hyphens=False)
    )


def _unbroken(name: str, values: list[str], width: int) -> list[str]:
    """Paths and commands must stay whole, so long ones go beneath their name."""
    if width - _MARGIN < max(map(len, values)) <= width - 4:
        return [f"  {name}", *(f"    {value}" for value in values)]
    return _beside(name, values)


def _beside(name: str, lines: list[str]) -> list[str]:
    return [f"  {'' if index else name}".ljust(_MARGIN) + line for index, line in enumerate(lines)]


def _outcome(result: Result) -> list[tuple[str, str]]:
    settings = result.settings
    if result.sample is None:
        return [("Exam", captions.exam_result(settings, result.lineage) or "")]
    limit = "generation" if result.generations >= settings.generations else "time"
    rows = [
        ("Unfinished", f"the {limit} limit was reached; the champion is version {result.lineage.champion}")
    ]
    for name, score in zip(("Champion", "Hand-wired"), result.sample, strict=True):
        rows += [(name, mazes_won(score.found, score.mazes, score.maze))] if score.mazes else []
    return rows


def _suggestions(result: Result, folder: Path) -> list[str]:
    settings = result.settings
    growth = command_line("evolve", "--nodes", short_count(settings.nodes), "--rules", "growth")
    if result.complete:
        commands = [command_line(name, folder) for name in ("follow", "watch", "explain", "report")]
        commands.append(command_line("draw", folder, "--all"))
        return commands + [growth] * (settings.rules.favours_low_numbers and settings.nodes >= _LARGE_NODES)
    if captions.cannot_learn(settings):
        return [growth]
    more = (
        ("--generations", 2 * max(result.generations, 50))
        if result.generations >= settings.generations
        else ()
    )
    return [command_line("resume", folder, *more)]


def facts(result: Result) -> dict[str, object]:
    last, sample = result.lineage.last, result.sample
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
        "found": sample.brain.share_found if sample and sample.brain.mazes else None,
        "hand_wired_found": sample.hand_wired.share_found if sample and sample.hand_wired.mazes else None,
    }
