"""HTML from the templates: a run's self-contained report, and the fragments that Jupyter shows."""

from __future__ import annotations

import base64
import re
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

import jinja2

from fastbrain.analysis.selection import Selection
from fastbrain.base.errors import FastbrainError
from fastbrain.base.words import counted
from fastbrain.evolution.lineage import Lineage, Record
from fastbrain.evolution.settings import Settings
from fastbrain.views import animation, theme
from fastbrain.views.charts import history_charts
from fastbrain.views.diagram import Diagram, changes, dot, part_shown, strokes_of, style
from fastbrain.views.diagram.layout import Layout
from fastbrain.views.diagram.render import render_each
from fastbrain.views.terminal.progress_table import share_won
from fastbrain.views.text.captions import with_share
from fastbrain.views.text.difference import tally
from fastbrain.views.text.explanation import findings

if TYPE_CHECKING:
    from fastbrain.analysis.explanation import Explanation
    from fastbrain.simulation.exam import Score
    from fastbrain.simulation.recording import Episode

_TEMPLATES = jinja2.Environment(loader=jinja2.PackageLoader(__name__), autoescape=True)


class Slide(NamedTuple):
    caption: str
    picture: str


def explanation_html(study: Explanation) -> str:
    return _page("findings.html", findings=findings(study))


def result_html(
    settings: Settings,
    lineage: Lineage,
    history: Sequence[Record],
    diagram: Diagram,
    notes: list[str],
    sample: Score | None,
) -> str:
    pictures = {"Learning curve": _svg_uri(history_charts.learning_curve(history))} if history else {}
    try:
        pictures["Diagram"] = diagram_uri(diagram)
    except FastbrainError as error:
        notes = [*notes, f"No diagram: {error}"]
    return _page("result.html", title=_title(settings, lineage, sample), notes=notes, pictures=pictures)


def report_html(
    settings: Settings, lineage: Lineage, history: Sequence[Record], parts: Mapping[str, object]
) -> str:
    """`parts` holds the other values that templates/report.html names."""
    charts = {}
    if history:
        charts["learning_curve"] = _svg_uri(history_charts.learning_curve(history))
        charts["ticks"] = _svg_uri(history_charts.ticks_chart(history))
        charts["circuit_size"] = _svg_uri(history_charts.circuit_chart(history))
    return _page(
        "report.html",
        title=_title(settings, lineage, None),
        size=counted(settings.nodes, "neuron"),
        complete=lineage.complete,
        wins=sum(record.mutant_won for record in history),
        deaths=sum(record.outcome == "died_out" for record in history),
        firing_key=style.FIRING_KEY,
        changes_key=changes.KEY,
        **charts,
        **parts,
    )


def diagram_uri(diagram: Diagram) -> str:
    return _svg_uri(diagram.svg().encode())


def slides(wins: Sequence[Record], circuits: Sequence[changes.MarkedCircuit]) -> list[Slide]:
    """The circuit after each win. A neuron has the same place on every slide."""
    if not wins:
        return []
    layout = changes.common_layout(circuits)
    pictures = _inline_svgs([circuit.source(layout) for circuit in circuits])
    return [
        Slide(_slide_caption(win, circuit, layout), picture)
        for win, circuit, picture in zip(wins, circuits, pictures, strict=True)
    ]


def _slide_caption(win: Record, circuit: changes.MarkedCircuit, layout: Layout) -> str:
    selection = circuit.selection
    hidden = counted(selection.hidden_size, "hidden neuron")
    if selection.too_far or not selection.kinds.keys() <= layout.places.keys():
        hidden += ", not all shown"
    won = f"a win on {win.outcome}, finding the cheese in {share_won(win)} of its mazes"
    return f"Generation {win.generation:,}: {won}. The circuit has {hidden}: {tally(*circuit.counts)}."


def animation_parts(mice: Mapping[str, Sequence[Episode]], selection: Selection) -> dict[str, object]:
    """Each named mouse's episodes, and the last one's circuit, for templates/player.js."""
    layout = Layout.of(selection)
    scenes = [
        [_frames(episode, ticks) for episode in episodes]
        for episodes, ticks in animation.scenes(list(mice.values()))
    ]
    return {
        "mice": list(mice),
        "circuit": _inline_svgs([dot.source(selection, layout, strokes_of(selection, layout))])[0],
        "circuit_note": part_shown(selection),
        "animation": {
            "scenes": scenes,
            "milliseconds": animation.FRAME_MILLISECONDS,
            "rest": animation.REST_FRAMES,
            "tiles": theme.TILES,
        },
    }


def _frames(episode: Episode, ticks: Sequence[int]) -> dict[str, object]:
    """A maze and its frames. A frame lists only the cells that the mouse had not been on before."""
    visited = {episode.start}
    frames = []
    for frame in episode.frames_at(ticks):
        steps = sorted(set(frame.steps) - visited)
        visited.update(steps)
        words = animation.headline(episode, frame)
        frames.append({"words": words, "mouse": frame.mouse, "steps": steps, "fired": sorted(frame.fired)})
    walls = ["".join(map(str, row)) for row in episode.walls.astype(int).tolist()]
    return {"walls": walls, "start": episode.start, "cheeses": episode.cheeses, "frames": frames}


def _page(template: str, **values: object) -> str:
    return _TEMPLATES.get_template(template).render(values)


def _title(settings: Settings, lineage: Lineage, sample: Score | None) -> str:
    state = "complete" if lineage.complete else "unfinished"
    return with_share(f"{counted(settings.nodes, 'neuron')}, {state}", sample)


def _svg_uri(svg: bytes) -> str:
    return f"data:image/svg+xml;base64,{base64.b64encode(svg).decode()}"


def _inline_svgs(sources: Sequence[str]) -> list[str]:
    """SVG for the page itself, where CSS can reach it. Pass no caption: it may hold a user's words."""
    pictures = (each["svg"].decode() for each in render_each(sources, dot.PLACED, ["svg"]))
    return [
        re.sub(r"<!--.*?-->\n|\n", "", svg[svg.index("<svg") :]).replace(' id="', ' data-id="')
        for svg in pictures
    ]
