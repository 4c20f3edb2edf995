"""HTML from the templates, and the fragments that Jupyter shows."""

import base64
import re
from collections.abc import Sequence

import jinja2

from fastbrain.analysis.explanation import Explanation
from fastbrain.analysis.sample import Sample
from fastbrain.base.errors import FastbrainError
from fastbrain.base.words import counted
from fastbrain.brain import Brain
from fastbrain.evolution.lineage import Lineage, Record
from fastbrain.evolution.settings import Settings
from fastbrain.views.diagram import diagram_of, dot
from fastbrain.views.diagram.render import render_each
from fastbrain.views.text.captions import run_notes, search_facts
from fastbrain.views.text.explanation import findings

_TEMPLATES = jinja2.Environment(loader=jinja2.PackageLoader(__name__), autoescape=True)


def page(template: str, **values: object) -> str:
    return _TEMPLATES.get_template(template).render(values)


def svg_uri(svg: bytes) -> str:
    return f"data:image/svg+xml;base64,{base64.b64encode(svg).decode()}"


def title(settings: Settings, lineage: Lineage) -> str:
    return f"{counted(settings.nodes, 'neuron')}: {'complete' if lineage.complete else 'unfinished'}"


def explanation_html(study: Explanation) -> str:
    return page("findings.html", findings=findings(study))


def result_html(
    brain: Brain, settings: Settings, lineage: Lineage, sample: Sample | None, history: Sequence[Record]
) -> str:
    from fastbrain.views.charts.history_charts import (
        learning_curve,  # An explanation has no need of matplotlib.
    )

    notes = run_notes(settings, lineage, sample)
    pictures = {"Learning curve": svg_uri(learning_curve(history))} if history else {}
    try:
        pictures["Diagram"] = svg_uri(diagram_of(brain, notes, settings.arena).svg().encode())
    except FastbrainError as error:
        notes.append(f"No diagram: {error}")
    notes += [f"{name}: {fact}" for name, fact in search_facts(lineage, brain).items()]
    return page("result.html", title=title(settings, lineage), notes=notes, pictures=pictures)


def inline_svgs(sources: Sequence[str]) -> list[str]:
    """SVG to stand in the page, where its style can reach. With no caption, it has no user's words."""
    pictures = (each["svg"].decode() for each in render_each(sources, dot.PLACED, ["svg"]))
    return [
        re.sub(r"<!--.*?-->\n|\n", "", svg[svg.index("<svg") :]).replace(' id="', ' data-id="')
        for svg in pictures
    ]
