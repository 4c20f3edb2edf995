"""A run as one self-contained HTML page."""

import base64
from collections.abc import Sequence
from dataclasses import dataclass

import jinja2
import numpy as np

from fastbrain.base.errors import FastbrainError
from fastbrain.base.words import counted
from fastbrain.brain import Brain
from fastbrain.evolution.lineage import Record
from fastbrain.simulation.arena import Arena
from fastbrain.storage.run_folder import RunFolder
from fastbrain.views import charts
from fastbrain.views.animation import animate
from fastbrain.views.captions import recipe, search_facts
from fastbrain.views.diagram import circuit_graph, diagram_of
from fastbrain.views.render import render_each
from fastbrain.views.selection import Selection

_MOST_SLIDES = 300
_MOST_NEURONS_IN_A_SLIDE = 30
_SVG = "image/svg+xml"


@dataclass(frozen=True)
class Slide:
    caption: str
    picture: str


def report_html(run: RunFolder, champion: Brain, arena: Arena, notes: Sequence[str]) -> str:
    """`notes` say how the run went, as in its diagram's caption."""
    settings = run.manifest.settings
    history = [record for record in run.records() if record.generation <= run.lineage.generations]
    wins = [record for record in history if record.mutant_won]
    pictures: dict[str, object] = {}
    if history:
        pictures["learning_curve"] = _data_uri(_SVG, charts.learning_curve(history))
        pictures["ticks"] = _data_uri(_SVG, charts.ticks_chart(history))
        pictures["circuit_size"] = _data_uri(_SVG, charts.circuit_chart(history))
    saved_wins = (
        [] if run.manifest.thinned else _spread([win for win in wins if run.file_of(win.version).exists()])
    )
    circuits = [Selection.of(run.brain(win.version), most=_MOST_NEURONS_IN_A_SLIDE) for win in saved_wins]
    try:
        pictures["diagram"] = _data_uri(_SVG, diagram_of(champion, notes).svg().encode())
        pictures["slides"] = _slides(saved_wins, circuits)
        pictures["animation"] = _data_uri("image/gif", animate(champion, arena, settings.seed, 3))
    except FastbrainError as error:
        pictures["drawing_error"] = str(error)

    templates = jinja2.Environment(loader=jinja2.PackageLoader("fastbrain.views"), autoescape=True)
    return templates.get_template("report.html").render(
        name=run.path.resolve().name,
        size=counted(settings.nodes, "neuron"),
        complete=run.lineage.complete,
        notes=notes,
        wins=len(wins),
        deaths=sum(record.outcome == "died_out" for record in history),
        thinned=run.manifest.thinned,
        search=search_facts(run.lineage, champion),
        recipe=recipe(run),
        version=" and then ".join(dict.fromkeys(stretch["fastbrain"] for stretch in run.manifest.stretches)),
        **pictures,
    )


def _spread(wins: list[Record]) -> list[Record]:
    return [
        wins[index]
        for index in np.linspace(0, len(wins) - 1, min(len(wins), _MOST_SLIDES)).round().astype(int)
    ]


def _slides(wins: list[Record], circuits: list[Selection]) -> list[Slide]:
    pictures = render_each([circuit_graph(selection).source for selection in circuits], "dot", ["svg"])
    return [
        Slide(
            f"Generation {win.generation:,}: a win on {win.outcome}, with a mean score of {win.score:.1f} "
            f"and a circuit of {win.circuit:,}"
            + (f", of which {len(selection.kinds)} are shown" if selection.too_far else ""),
            _data_uri(_SVG, picture["svg"]),
        )
        for win, selection, picture in zip(wins, circuits, pictures, strict=True)
    ]


def _data_uri(media_type: str, content: bytes) -> str:
    return f"data:{media_type};base64,{base64.b64encode(content).decode()}"
