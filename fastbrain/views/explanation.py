"""A knock-out study in words and as a diagram."""

from fastbrain import model
from fastbrain.analysis.explanation import Explanation
from fastbrain.analysis.knockout import falls_short
from fastbrain.base.words import counted, mazes_won, percent_down
from fastbrain.simulation.exam import Score
from fastbrain.views.captions import exam_note, sample_note
from fastbrain.views.diagram import Diagram, diagram_of

_MOST_LISTED = 40


def explanation_text(study: Explanation) -> str:
    sections = [_essential(study), _minimal(study), _routes(study), _comparison(study)]
    if study.partial:
        tried = f"{len(study.cuts):,} of {counted(study.brain.connections, 'connection')}"
        sections.insert(0, [f"PARTIAL RESULT: time ran out, with {tried} cut. Raise --budget for more."])
    return "\n\n".join("\n".join(section) for section in sections)


def minimal_diagram(study: Explanation) -> Diagram:
    highest = max((cut.cost for cut in study.minimal_cuts), default=0.0)
    importance: dict[tuple[int, int], float] = {}
    for cut in reversed(study.minimal_cuts):  # A repeated connection keeps its highest cost.
        importance[cut.source, cut.target] = cut.cost / highest if cut.cost > 0 else 0.0
    score = study.exams[1] if study.exams else study.comparison["minimal"]
    title = "Partly pruned brain" if study.partial else "Minimal brain"
    notes = [
        f"{title}: {study.minimal.connections:,} of {counted(study.brain.connections, 'connection')}",
        exam_note(score.found, score.mazes, study.arena) if study.exams else sample_note(score, study.arena),
    ]
    return diagram_of(study.minimal, notes, everything=True, importance=importance)


def _essential(study: Explanation) -> list[str]:
    essential, baseline = study.essential, study.baseline
    rows = [("nothing", baseline)] + [
        (f"{model.describe(cut.source)} -> {model.describe(cut.target)}", cut.score)
        for cut in essential[:_MOST_LISTED]
    ]
    width = max(len(name) for name, _ in rows)
    return [
        f"Essential connections: {len(essential):,} of the {len(study.cuts):,} cut, "
        f"each on the same {baseline.mazes:,} mazes {study.arena.description}",
        f"  {'Cut':<{width}}   Found   Score",
        *(
            f"  {name:<{width}}  {percent_down(score.found, score.mazes):>6}  {score.mean_score:6.1f}"
            for name, score in rows
        ),
        *([f"  and {len(essential) - _MOST_LISTED:,} more"] if len(essential) > _MOST_LISTED else []),
    ]


def _minimal(study: Explanation) -> list[str]:
    kept = f"{study.minimal.connections:,} of {counted(study.brain.connections, 'connection')}"
    lines = [f"{'Partly pruned' if study.partial else 'Minimal'} brain: {kept}"]
    if study.exams:
        whole, minimal = study.exams
        won = mazes_won(minimal.found, minimal.mazes, study.arena.description)
        return [*lines, f"  Exam: {won}; the whole brain won {whole.found:,}"]
    if _falls_short(study):
        return [
            *lines,
            "  It kept up on the samples that pruned it, but does measurably worse on fresh mazes",
        ]
    return [*lines, "  On fresh mazes it does as well as the whole brain, to within two standard errors"]


def _routes(study: Explanation) -> list[str]:
    routes, lines = study.routes, ["Its shortest route from each sensor to each motor"]
    for sensor in model.SENSORS:
        unreached = [model.NAMES[motor] for motor in model.MOTORS if (sensor, motor) not in routes]
        lines += [
            "  " + " -> ".join(map(model.describe, routes[sensor, motor]))
            for motor in model.MOTORS
            if (sensor, motor) in routes
        ]
        if len(unreached) == len(model.MOTORS):
            lines.append(f"  {model.describe(sensor)} reaches no motor")
        elif unreached:
            lines.append(f"    (none to {', '.join(unreached)})")
    return lines


def _comparison(study: Explanation) -> list[str]:
    rows = (
        ("This brain", study.brain.connections, study.comparison["brain"]),
        ("Pruned", study.minimal.connections, study.comparison["minimal"]),
        ("Hand-wired", len(model.SENSORS), study.comparison["hand-wired"]),
    )
    return [
        f"On {study.comparison['brain'].mazes:,} fresh mazes",
        f"  {'':<10}  Connections   Found    Ticks    Moves",
        *(
            f"  {name:<10}  {connections:>11,}  {percent_down(score.found, score.mazes):>6}"
            f"  {score.mean_ticks:7.1f}  {score.mean_moves:7.1f}"
            for name, connections, score in rows
        ),
    ]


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
