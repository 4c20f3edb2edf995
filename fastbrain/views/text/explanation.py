"""An explanation in words and as data."""

from __future__ import annotations

import textwrap
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from fastbrain import model
from fastbrain.base.words import aligned, counted
from fastbrain.body import SENSE_NAMES
from fastbrain.views.text.captions import hand_wired_caveat, sample_note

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
    sections = [_minimal(study), _routes(study), _essential(study), _comparison(study)]
    if senses := _senses(study):
        sections.insert(1, senses)
    if study.partial:
        warning = Section("Partial result", "This brain is too slow to study fully within the limit.")
        sections.insert(0, warning)
    return sections


def explanation_text(study: Explanation) -> str:
    sections = findings(study)
    if study.partial:  # This advice is not in `findings`, since `report` shows those and has no --budget.
        sections[0] = sections[0]._replace(lines=["Allow it more time with --budget SECONDS."])
    return "\n\n".join(
        "\n  ".join(
            [heading, *textwrap.wrap(prose, _PROSE_COLUMNS), *aligned(table, figures_right=True), *lines]
        )
        for heading, prose, table, lines in sections
    )


def minimal_notes(study: Explanation) -> list[str]:
    """The caption of the minimal brain's diagram."""
    if study.exam:
        return [_pruned_size(study), f"Exam: {study.exam.in_words}"]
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


def _minimal(study: Explanation) -> Section:
    noun = study.arena.words.game
    rule = (
        f"within {counted(study.tolerance, 'point')} of the whole brain, in both the percentage "
        f"{study.arena.words.won} and the "
        f"mean score, on {counted(study.pruning_mazes, noun)} {study.arena.description}"
    )
    if not study.pruning_finished:
        sentences = [f"Pruning stopped early. What is left stays {rule}."] if _was_pruned(study) else []
    elif _was_pruned(study):
        sentences = [f"Connections were dropped for as long as the rest stayed {rule}."]
    else:
        sentences = [f"No connection can be dropped with the rest staying {rule}."]
    if study.minimal_falls_short:
        sentences.append(f"On fresh {noun}s it falls further behind than that.")
    if study.exam:
        sentences.append(f"Its exam: {study.exam.in_words}.")
    return Section(_pruned_size(study) if _was_pruned(study) else "Nothing was pruned", " ".join(sentences))


def _essential(study: Explanation) -> Section:
    if not study.cuts:
        return Section("No connection was tested by cutting it")
    essential, baseline = study.essential, study.baseline
    connections = counted(study.brain.connections, "connection")
    if len(study.cuts) == study.brain.connections:
        tried = f"Each of the whole brain's {connections} was cut in turn"
    else:
        tried = f"The whole brain's {connections} were cut in turn, stopping after {len(study.cuts):,}"
    sentences = [
        f"{tried}, on the same {counted(baseline.mazes, study.arena.words.game)}. "
        "One is essential if pruning kept it, and that one cut does measurable harm."
    ]
    if not study.partial and (spare := study.minimal.connections - len(essential)):
        sentences.append(
            f"Pruning kept {spare:,} more, which the whole brain hardly misses: "
            "another route may stand in, or the harm may be too small to show."
        )
    if offsetting := sum(cut.harms and not cut.kept for cut in study.cuts):
        sentences.append(
            f"Pruning dropped {offsetting:,} that the whole brain does miss, but the smaller brain does not."
        )
    rows = [("nothing", baseline)] + [
        (_route(study, (cut.source, cut.target)), cut.score) for cut in essential[:_MOST_LISTED]
    ]
    table = [
        ("Cut", study.arena.words.result, "Score"),
        *((name, score.result, f"{score.mean_score:.1f}") for name, score in rows),
    ]
    return Section(
        f"Essential connections: {len(essential):,}",
        " ".join(sentences),
        table if essential else (),
        [f"and {len(essential) - _MOST_LISTED:,} more"] if len(essential) > _MOST_LISTED else [],
    )


def _senses(study: Explanation) -> Section | None:
    """The formulas of the senses that the minimal brain still uses. Only a task's brain has any."""
    formulas = study.minimal.body.formulas if study.minimal.body else {}
    wired = [SENSE_NAMES[pair] for pair in study.minimal.wired_pairs]
    lines = [f"{name} = {formulas[name]}" for name in wired if name in formulas]
    prose = "A sense's + sensor smells it when it is positive, and its - sensor when it is negative."
    return Section(f"What the {_name_of_minimal(study)} smells", prose, lines=lines) if lines else None


def _routes(study: Explanation) -> Section:
    routes, names, motors = study.routes, study.brain.names, study.brain.motors
    lines = []
    for sensor in model.SENSORS:
        unreached = [names[motor] for motor in motors if (sensor, motor) not in routes]
        lines += [_route(study, routes[sensor, motor]) for motor in motors if (sensor, motor) in routes]
        if len(unreached) == len(motors):
            lines.append(f"{model.describe(sensor, names)} reaches no motor")
        elif unreached:
            lines.append(f"  (none to {', '.join(unreached)})")
    heading = f"The {_name_of_minimal(study)}'s shortest route from each sensor to each motor"
    return Section(heading, lines=lines)


def _comparison(study: Explanation) -> Section:
    brains = [("Whole brain", study.brain.connections, study.comparison["brain"])]
    if _was_pruned(study):
        brains.append(("Pruned", study.minimal.connections, study.comparison["minimal"]))
    heading = f"On {study.comparison['brain'].mazes:,} fresh {study.arena.words.game}s"
    lines = []
    if hand_wired := study.comparison.get("hand-wired"):
        brains.append(("Hand-wired", len(model.SENSORS), hand_wired))
        if caveat := hand_wired_caveat(study.brain.nodes):
            lines.append(f"Hand-wired: {caveat}")
    table = [["", "Connections", study.arena.words.result, *study.baseline.efforts]]
    for name, connections, score in brains:
        table.append([name, f"{connections:,}", score.result, *(f"{x:.1f}" for x in score.efforts.values())])
    return Section(heading, table=table, lines=lines)


def _route(study: Explanation, neurons: Sequence[int]) -> str:
    return " -> ".join(model.describe(number, study.brain.names) for number in neurons)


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
        **({"senses": study.brain.body.formulas} if study.brain.body else {}),
        "maze": study.arena.description,
        "baseline": _figures(study.baseline),
        "cuts": [
            {"source": cut.source, "target": cut.target, "essential": cut.essential} | _figures(cut.score)
            for cut in study.cuts
        ],
        "exam": study.exam and {"minimal": _figures(study.exam)},
        "minimal_falls_short": study.minimal_falls_short,
        "comparison": {name: _figures(score) for name, score in study.comparison.items()},
    }


def _figures(score: Score) -> dict[str, object]:
    names = ["mazes", "found", "mean_score", "mean_ticks", "mean_moves", "mean_return"]
    return {name: value for name in names if (value := getattr(score, name)) is not None}
