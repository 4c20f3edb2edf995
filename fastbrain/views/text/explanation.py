"""An explanation in words and as data."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from fastbrain import model
from fastbrain.base.tables import aligned
from fastbrain.base.words import counted, mazes_won, percent_down
from fastbrain.views.text.captions import exam_note, sample_note

if TYPE_CHECKING:
    from fastbrain.analysis.explanation import Explanation
    from fastbrain.simulation.exam import Score

_MOST_LISTED = 40


class Section(NamedTuple):
    """A heading, and under it either a table, whose first row names the columns, or lines."""

    heading: str
    table: Sequence[Sequence[str]] = ()
    lines: Sequence[str] = ()


def findings(study: Explanation) -> list[Section]:
    sections = [_essential(study), _minimal(study), _routes(study), _comparison(study)]
    if study.partial:
        tried = f"{len(study.cuts):,} of {counted(study.brain.connections, 'connection')}"
        advice = "Raise explain's --budget for more."
        sections.insert(0, Section(f"PARTIAL RESULT: time ran out, with {tried} cut. {advice}"))
    return sections


def explanation_text(study: Explanation) -> str:
    return "\n\n".join(
        "\n  ".join([heading, *aligned(table, figures_right=True), *lines])
        for heading, table, lines in findings(study)
    )


def minimal_notes(study: Explanation) -> list[str]:
    """The caption of the minimal brain's diagram."""
    if study.exams:
        return [_pruned_size(study), exam_note(study.exams[1].found, study.exams[1].mazes, study.arena)]
    return [_pruned_size(study), sample_note(study.comparison["minimal"], study.arena)]


def _pruned_size(study: Explanation) -> str:
    title = "Partly pruned brain" if study.partial else "Minimal brain"
    return f"{title}: {study.minimal.connections:,} of {counted(study.brain.connections, 'connection')}"


def _essential(study: Explanation) -> Section:
    essential = study.essential
    baseline = study.baseline
    rows = [("nothing", baseline)] + [
        (f"{model.describe(cut.source)} -> {model.describe(cut.target)}", cut.score)
        for cut in essential[:_MOST_LISTED]
    ]
    return Section(
        f"Essential connections: {len(essential):,} of the {len(study.cuts):,} cut, "
        f"each on the same {baseline.mazes:,} mazes {study.arena.description}",
        [
            ("Cut", "Found", "Score"),
            *((name, _found(score), f"{score.mean_score:.1f}") for name, score in rows),
        ],
        [f"and {len(essential) - _MOST_LISTED:,} more"] if len(essential) > _MOST_LISTED else [],
    )


def _minimal(study: Explanation) -> Section:
    if study.exams:
        whole, minimal = study.exams
        won = mazes_won(minimal.found, minimal.mazes, study.arena.description)
        outcome = f"Exam: {won}; the whole brain won {whole.found:,}"
    elif study.minimal_falls_short:
        outcome = "It kept up on the samples that pruned it, but does measurably worse on fresh mazes"
    else:
        outcome = "On fresh mazes it does as well as the whole brain, to within two standard errors"
    return Section(_pruned_size(study), lines=[outcome])


def _routes(study: Explanation) -> Section:
    routes = study.routes
    lines = []
    for sensor in model.SENSORS:
        unreached = [model.NAMES[motor] for motor in model.MOTORS if (sensor, motor) not in routes]
        lines += [
            " -> ".join(map(model.describe, routes[sensor, motor]))
            for motor in model.MOTORS
            if (sensor, motor) in routes
        ]
        if len(unreached) == len(model.MOTORS):
            lines.append(f"{model.describe(sensor)} reaches no motor")
        elif unreached:
            lines.append(f"  (none to {', '.join(unreached)})")
    return Section("Its shortest route from each sensor to each motor", lines=lines)


def _comparison(study: Explanation) -> Section:
    brains = (
        ("This brain", study.brain.connections, study.comparison["brain"]),
        ("Pruned", study.minimal.connections, study.comparison["minimal"]),
        ("Hand-wired", len(model.SENSORS), study.comparison["hand-wired"]),
    )
    rows = [
        (name, f"{connections:,}", _found(score), f"{score.mean_ticks:.1f}", f"{score.mean_moves:.1f}")
        for name, connections, score in brains
    ]
    heading = f"On {study.comparison['brain'].mazes:,} fresh mazes"
    return Section(heading, [("", "Connections", "Found", "Ticks", "Moves"), *rows])


def _found(score: Score) -> str:
    return percent_down(score.found, score.mazes)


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
    return {
        name: getattr(score, name) for name in ("mazes", "found", "mean_score", "mean_ticks", "mean_moves")
    }
