"""An explanation in words and as data."""

from __future__ import annotations

import textwrap
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from fastbrain import model
from fastbrain.base.words import aligned, amount, counted, percent_down
from fastbrain.views.text.captions import hand_wired_caveat, result_of, sample_note

if TYPE_CHECKING:
    from fastbrain.analysis.explanation import Explanation
    from fastbrain.simulation.exam import Score

_MOST_LISTED = 40
_PROSE_COLUMNS = 76


class Section(NamedTuple):
    """A heading, what was done, and then a table, whose first row names the columns, or lines."""

    heading: str
    prose: str = ""
    table: Sequence[Sequence[str]] = ()
    lines: Sequence[str] = ()


def findings(study: Explanation) -> list[Section]:
    sections = [_essential(study), _minimal(study), _routes(study), _comparison(study)]
    if study.partial:
        sections.insert(0, Section("PARTIAL RESULT: time ran out", "Raise explain's --budget for more."))
    return sections


def explanation_text(study: Explanation) -> str:
    return "\n\n".join(
        "\n  ".join(
            [heading, *textwrap.wrap(prose, _PROSE_COLUMNS), *aligned(table, figures_right=True), *lines]
        )
        for heading, prose, table, lines in findings(study)
    )


def minimal_notes(study: Explanation) -> list[str]:
    """The caption of the minimal brain's diagram."""
    if study.exams:
        return [_pruned_size(study), f"Exam: {result_of(study.exams[1])}"]
    return [_pruned_size(study), sample_note(study.comparison["minimal"], study.arena)]


def _was_pruned(study: Explanation) -> bool:
    return study.minimal.connections < study.brain.connections


def _name_of_minimal(study: Explanation) -> str:
    if not _was_pruned(study):
        return "whole brain"
    return "minimal brain" if study.pruning_finished else "partly pruned brain"


def _pruned_size(study: Explanation) -> str:
    title = _name_of_minimal(study).capitalize()
    return f"{title}: {study.minimal.connections:,} of {counted(study.brain.connections, 'connection')}"


def _essential(study: Explanation) -> Section:
    if not study.cuts:
        return Section("No connection was cut")
    essential = study.essential
    baseline = study.baseline
    connections = counted(study.brain.connections, "connection")
    if len(study.cuts) == study.brain.connections:
        tried = f"Each of the brain's {connections} was cut in turn"
    else:
        tried = f"There was time to cut only {len(study.cuts):,} of the brain's {connections}, each in turn"
    rows = [("nothing", baseline)] + [
        (_route(study, (cut.source, cut.target)), cut.score) for cut in essential[:_MOST_LISTED]
    ]
    table = [
        ("Cut", "Return" if study.arena.is_task else "Found", "Score"),
        *((name, _result(score), f"{score.mean_score:.1f}") for name, score in rows),
    ]
    return Section(
        f"Essential connections: {len(essential):,} of the {len(study.cuts):,} cut",
        f"{tried}, on the same {baseline.mazes:,} {study.arena.noun}s {study.arena.description}. "
        "One is essential if cutting it alone does measurable harm.",
        table if essential else (),
        [f"and {len(essential) - _MOST_LISTED:,} more"] if len(essential) > _MOST_LISTED else [],
    )


def _minimal(study: Explanation) -> Section:
    if not _was_pruned(study):
        if study.pruning_finished:
            return Section("Nothing was pruned", "No connection can go without the brain doing worse.")
        return Section("Nothing was pruned", "Time ran out before a smaller brain had proved as good.")
    until = "none could go without the brain doing worse" if study.pruning_finished else "time ran out"
    sentences = [f"Connections were removed until {until}.", _how_the_minimal_brain_does(study)]
    if not study.partial and study.minimal.connections > len(study.essential):
        sentences.append(
            f"It keeps more than the {len(study.essential):,} essential because two routes can stand in for "
            "each other, so that either can go but not both, and because a connection may save too few "
            f"{study.arena.noun}s for its cut to show."
        )
    return Section(_pruned_size(study), " ".join(sentences))


def _how_the_minimal_brain_does(study: Explanation) -> str:
    if study.exams:
        whole, minimal = study.exams
        return f"Exam: {result_of(minimal)}; the whole brain won {whole.found:,}."
    fresh = f"fresh {study.arena.noun}s"
    if study.minimal_falls_short:
        return f"It kept up on the samples that pruned it, but does measurably worse on {fresh}."
    return f"On {fresh} it does as well as the whole brain, to within two standard errors."


def _routes(study: Explanation) -> Section:
    routes, names = study.routes, study.arena.names
    sensors = [sensor for sensor in model.SENSORS if names[sensor] != model.UNUSED]
    motors = [motor for motor in model.MOTORS if names[motor] != model.UNUSED]
    lines = []
    for sensor in sensors:
        unreached = [names[motor] for motor in motors if (sensor, motor) not in routes]
        lines += [_route(study, routes[sensor, motor]) for motor in motors if (sensor, motor) in routes]
        if len(unreached) == len(motors):
            lines.append(f"{model.describe(sensor, names)} reaches no motor")
        elif unreached:
            lines.append(f"  (none to {', '.join(unreached)})")
    return Section(
        f"The {_name_of_minimal(study)}'s shortest route from each sensor to each motor", lines=lines
    )


def _comparison(study: Explanation) -> Section:
    brains = [("Whole brain", study.brain.connections, study.comparison["brain"])]
    if _was_pruned(study):
        brains.append(("Pruned", study.minimal.connections, study.comparison["minimal"]))
    heading = f"On {study.comparison['brain'].mazes:,} fresh {study.arena.noun}s"
    if study.arena.is_task:
        table = [["", "Connections", "Return", "Steps"]]
        for name, connections, score in brains:
            table.append([name, f"{connections:,}", _result(score), f"{score.mean_moves:.1f}"])
        return Section(heading, table=table)
    brains.append(("Hand-wired", len(model.SENSORS), study.comparison["hand-wired"]))
    rows = [
        (name, f"{connections:,}", _result(score), f"{score.mean_ticks:.1f}", f"{score.mean_moves:.1f}")
        for name, connections, score in brains
    ]
    caveat = hand_wired_caveat(study.brain.nodes)
    lines = [f"Hand-wired: {caveat}"] if caveat else []
    return Section(heading, table=[("", "Connections", "Found", "Ticks", "Moves"), *rows], lines=lines)


def _route(study: Explanation, neurons: Sequence[int]) -> str:
    return " -> ".join(model.describe(number, study.arena.names) for number in neurons)


def _result(score: Score) -> str:
    return percent_down(score.found, score.mazes) if score.mean_return is None else amount(score.mean_return)


def explanation_facts(study: Explanation) -> dict[str, object]:
    return {
        "connections": study.brain.connections,
        "essential": len(study.essential),
        "minimal_connections": study.minimal.connections,
        "connections_cut": len(study.cuts),
        "partial": study.partial,
        "seed": study.seed,
        "essential_connections": [[cut.source, cut.target] for cut in study.essential],
        "routes": list(study.routes.values()),
        "maze": study.arena.description,
        "baseline": _figures(study.baseline),
        "cuts": [
            {"source": cut.source, "target": cut.target, "essential": cut.essential} | _figures(cut.score)
            for cut in study.cuts
        ],
        "exam": study.exams and dict(zip(("brain", "minimal"), map(_figures, study.exams), strict=True)),
        "minimal_falls_short": study.minimal_falls_short,
        "comparison": {name: _figures(score) for name, score in study.comparison.items()},
    }


def _figures(score: Score) -> dict[str, object]:
    names = ["mazes", "found", "mean_score", "mean_ticks", "mean_moves"]
    if score.mean_return is not None:
        names.append("mean_return")
    return {name: getattr(score, name) for name in names}
