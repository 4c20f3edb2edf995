"""What is said before a run's lines, and after them."""

from pathlib import Path

from fastbrain.api.events import Result, Started
from fastbrain.base.words import command_line, counted, mazes_won, short_count
from fastbrain.storage.run_folder import LOG
from fastbrain.views import captions, outlook, status

_LARGE_NODES = 10_000


def start_notice(started: Started, folder: Path, *, with_key: bool) -> str:
    if started.complete:
        return f"{folder} is already complete."
    settings = started.settings
    doing = f"Resuming after generation {started.generations:,}:" if started.generations else "Evolving"
    lines = [
        f"{doing} {counted(settings.nodes, 'neuron')} {settings.arena.description}, "
        f"{captions.rules_phrase(settings.rules)}, seed {settings.seed}",
        *outlook.outlook(settings),
        f"Log to tail: {folder / LOG}",
    ]
    key = ["Each line is a round, in which four mice play a maze each:", status.KEY, ""]
    return "\n".join(lines + key * with_key)


def summary(result: Result, folder: Path) -> str:
    settings, generations = result.settings, counted(result.generations, "generation")
    picture = folder / ("brain.gv" if result.drawing_error else "brain.png")
    rows = [
        *_outcome(result),
        ("Run", f"{generations} under {captions.rules_phrase(settings.rules)}, seed {result.seed}"),
        ("Time", f"{result.seconds:.1f} s"),
        *captions.search_facts(result.lineage, result.brain).items(),
        ("Brain", str(result.brain_path)),
        *([("Diagram", str(picture))] if picture.exists() else []),
        *(("" if index else "Try next", line) for index, line in enumerate(_suggestions(result, folder))),
    ]
    return "\n" + "\n".join(f"  {name:<12}{value}" for name, value in rows)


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
    growth = command_line("evolve", "--nodes", short_count(min(settings.nodes, 10**6)), "--rules", "growth")
    if result.complete:
        is_biased = settings.rules.site_exponent > 0 and settings.rules.mutation != "sprouting"
        commands = [command_line(name, folder) for name in ("watch", "explain", "report")]
        commands.append(command_line("draw", folder, "--all"))
        return commands + [growth] * (is_biased and settings.nodes >= _LARGE_NODES)
    if outlook.cannot_learn(settings):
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
