"""A knock-out study in words and as a diagram."""

from collections.abc import Sequence
from typing import NamedTuple

from fastbrain import model
from fastbrain.analysis.explanation import Explanation
from fastbrain.analysis.importance import Importance
from fastbrain.analysis.knockout import falls_short
from fastbrain.base.tables import aligned
from fastbrain.base.words import counted, mazes_won, percent_down
from fastbrain.simulation.exam import Score
from fastbrain.views.diagram import Diagram, diagram_of
from fastbrain.views.text.captions import exam_note, sample_note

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


def minimal_diagram(study: Explanation) -> Diagram:
    # Reversed, so that a repeated connection keeps its highest cost.
    costs = {(cut.source, cut.target): max(cut.cost, 0.0) for cut in reversed(study.minimal_cuts)}
    score = study.exams[1] if study.exams else study.comparison["minimal"]
    title = "Partly pruned brain" if study.partial else "Minimal brain"
    notes = [
        f"{title}: {study.minimal.connections:,} of {counted(study.brain.connections, 'connection')}",
        exam_note(score.found, score.mazes, study.arena) if study.exams else sample_note(score, study.arena),
    ]
    return diagram_of(study.minimal, notes, Importance("cuts", costs, study.baseline.mazes), everything=True)


def _essential(study: Explanation) -> Section:
    essential, baseline = study.essential, study.baseline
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
    kept = f"{study.minimal.connections:,} of {counted(study.brain.connections, 'connection')}"
    if study.exams:
        whole, minimal = study.exams
        won = mazes_won(minimal.found, minimal.mazes, study.arena.description)
        verdict = f"Exam: {won}; the whole brain won {whole.found:,}"
    elif _falls_short(study):
        verdict = "It kept up on the samples that pruned it, but does measurably worse on fresh mazes"
    else:
        verdict = "On fresh mazes it does as well as the whole brain, to within two standard errors"
    return Section(f"{'Partly pruned' if study.partial else 'Minimal'} brain: {kept}", lines=[verdict])


def _routes(study: Explanation) -> Section:
    routes, lines = study.routes, []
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
        "minimal_falls_short": _falls_short(study),
        "comparison": {name: _figures(score) for name, score in study.comparison.items()},
    }


def _figures(score: Score) -> dict[str, object]:
    return {
        name: getattr(score, name) for name in ("mazes", "found", "mean_score", "mean_ticks", "mean_moves")
    }


def _falls_short(study: Explanation) -> bool:
    return falls_short(study.comparison["minimal"], study.comparison["brain"], 2)
