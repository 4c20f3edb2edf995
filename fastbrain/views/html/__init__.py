"""HTML from the templates: a run's self-contained report, and the fragments that Jupyter shows."""

from __future__ import annotations

import base64
import math
import re
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

import jinja2

from fastbrain.analysis.selection import Selection
from fastbrain.base.errors import FastbrainError
from fastbrain.base.words import counted
from fastbrain.evolution.lineage import Lineage, Record
from fastbrain.evolution.settings import Settings
from fastbrain.views import animation, diagram, theme
from fastbrain.views.charts import history_charts
from fastbrain.views.diagram import Diagram, changes, style
from fastbrain.views.diagram.layout import Layout
from fastbrain.views.diagram.render import render_each
from fastbrain.views.text.captions import with_share
from fastbrain.views.text.difference import tally
from fastbrain.views.text.explanation import findings

if TYPE_CHECKING:
    from fastbrain.analysis.explanation import Explanation
    from fastbrain.runs.events import Result
    from fastbrain.simulation.arena import Arena
    from fastbrain.simulation.exam import Score
    from fastbrain.simulation.recording import Episode

_TEMPLATES = jinja2.Environment(loader=jinja2.PackageLoader(__name__), autoescape=True)
_LEAST_LETTER_PIXELS = 9
_MAZE_KEY = [
    ("●", theme.INK, "mouse"),
    ("▲", theme.ORANGE, "cheese"),
    ("■", theme.TILES[animation.Tile.START], "start"),
    ("■", theme.TILES[animation.Tile.TRAIL], "trail"),
]


class Picture(NamedTuple):
    """An SVG that is written into the page, not linked as an image, so that CSS can style it."""

    svg: str
    least_width: int  # In pixels. Any narrower, and its smallest lettering could not be read.


class Slide(NamedTuple):
    caption: str
    picture: Picture


def explanation_html(study: Explanation) -> str:
    return _page("findings.html", findings=findings(study))


def result_html(result: Result, drawn: Diagram, notes: list[str]) -> str:
    pictures = {}
    if result.history:
        curve = history_charts.learning_curve(result.history, result.settings.arena)
        pictures["Learning curve"] = _svg_uri(curve)
    try:
        pictures["Diagram"] = _svg_uri(drawn.svg().encode())
    except FastbrainError as error:
        notes = [*notes, f"No diagram: {error}"]
    title = _title(result.settings, result.lineage, result.sample.brain if result.sample else None)
    return _page("result.html", title=title, notes=notes, pictures=pictures)


def report_html(
    settings: Settings, lineage: Lineage, history: list[Record], sample: Score | None, **parts: object
) -> str:
    """`parts` holds the other values that templates/report.html names."""
    if history:
        parts["learning_curve"] = _svg_uri(history_charts.learning_curve(history, settings.arena))
        parts["curve_names"] = " and the ".join(settings.arena.words.curves([], []).lines)
        parts["ticks"] = _svg_uri(history_charts.ticks_chart(history, settings.arena))
        parts["circuit_size"] = _svg_uri(history_charts.circuit_chart(history))
    return _page(
        "report.html",
        title=_title(settings, lineage, sample),
        size=counted(settings.nodes, "neuron"),
        sample=sample,
        complete=lineage.complete,
        wins=sum(record.mutant_won for record in history),
        deaths=sum(record.outcome == "died_out" for record in history),
        firing=style.FIRING,
        neuron_key=style.ROLE_KEY + style.KIND_KEY,
        steps_key=changes.KEY,
        maze_key=_MAZE_KEY,
        **parts,
    )


def diagram_parts(selection: Selection) -> dict[str, object]:
    """The diagram, with its caption and key apart from it, as text that can wrap on a narrow screen."""
    layout = diagram.layout_of(selection)
    return {
        "diagram": _pictures([diagram.source_of(selection, layout)])[0],
        "omissions": diagram.omissions(selection),
        "arrow_key": diagram.arrow_key(selection, layout),
    }


def slides(growth: Sequence[changes.Step], arena: Arena) -> list[Slide]:
    """Each circuit, marked against the one before. A single circuit makes no slides."""
    if len(growth) < 2:
        return []
    circuits = [step.circuit for step in growth]
    marked = [changes.marked(before, after) for before, after in pairwise([circuits[0], *circuits])]
    layout = changes.common_layout(marked)
    shown = [(step, marks) for step, marks in zip(growth, marked, strict=True) if marks.selection.connections]
    pictures = _pictures([marks.source(layout) for _, marks in shown])
    return [
        Slide(f"{_origin(step.win, arena)}. {_changes(marks, step.circuit)}.", picture)
        for (step, marks), picture in zip(shown, pictures, strict=True)
    ]


def _origin(win: Record | None, arena: Arena) -> str:
    if win is None:
        return "The brain that the run started from"
    trial = arena.words.trial(win.score, win.found, win.rounds)
    return f"Generation {win.generation:,}: a mutant won on {win.outcome}, {trial}"


def _changes(marks: changes.MarkedCircuit, circuit: Selection) -> str:
    """Counted from the marks themselves, so that the words cannot disagree with the picture."""
    size = f"The circuit has {counted(circuit.hidden_size, 'hidden neuron')}"
    counts = marks.gained.total(), marks.lost.total(), len(marks.new_kinds)
    return f"{size}: {tally(*counts)}" if any(counts) else size


def animation_parts(mice: Mapping[str, Sequence[Episode]], selection: Selection) -> dict[str, object]:
    """Each named mouse's episodes, and the last one's circuit, for templates/player.js."""
    layout = Layout.of(selection)
    scenes = [
        [_frames(episode, ticks) for episode in episodes]
        for episodes, ticks in animation.scenes(list(mice.values()))
    ]
    return {
        "mice": list(mice),
        "circuit": _pictures([diagram.source_of(selection, layout)])[0],
        "circuit_key": style.FIRING_KEY + diagram.arrow_key(selection, layout),
        "circuit_note": diagram.part_shown(selection),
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
    return image_uri(svg, "svg+xml")


def image_uri(image: bytes, format: str) -> str:
    return f"data:image/{format};base64,{base64.b64encode(image).decode()}"


def _pictures(sources: Sequence[str]) -> list[Picture]:
    """The page takes Graphviz's SVG unescaped, so any user's words must be escaped in `sources`."""
    return [_picture(each["svg"].decode()) for each in render_each(sources, ["svg"])]


def _picture(svg: str) -> Picture:
    svg = re.sub(r"<!--.*?-->\n|\n", "", svg[svg.index("<svg") :]).replace(' id="', ' data-id="')
    width = float(re.findall(r'viewBox="\S+ \S+ (\S+)', svg)[0])
    scale = float(re.findall(r'transform="scale\((\S+)', svg)[0])
    smallest_letters = scale * min(map(float, re.findall(r'font-size="([\d.]+)"', svg)))
    return Picture(svg, math.ceil(width * _LEAST_LETTER_PIXELS / smallest_letters))
