"""A brain's diagram, in which an arrow's weight is its measured importance."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from fastbrain.analysis.importance import Connection, Importance, importance_of
from fastbrain.base.words import counted
from fastbrain.brain import Brain
from fastbrain.simulation.arena import Arena
from fastbrain.views import theme
from fastbrain.views.diagram import dot, legend, style
from fastbrain.views.diagram.layout import MOST_STAGED, Layout, fits_the_stage, suits_layers
from fastbrain.views.diagram.render import render, save_graph
from fastbrain.views.diagram.selection import Selection
from fastbrain.views.diagram.style import Stroke

_CROWD_COLOUR = "#7d8996"


@dataclass(frozen=True)
class Diagram:
    """Graphviz source, and the layout engine that it is meant for."""

    source: str
    engine: str

    def svg(self) -> str:
        return render(self.source, self.engine, ["svg"])["svg"].decode()

    def png(self) -> bytes:
        return render(self.source, self.engine, ["png"])["png"]

    def save(self, *paths: str | os.PathLike[str]) -> None:
        """Each path must end in .png, .svg or .gv."""
        save_graph(self.source, self.engine, *map(Path, paths))

    def _repr_svg_(self) -> str:
        return self.svg()


def diagram_of(
    brain: Brain,
    notes: Sequence[str],
    weigh_by: Arena | Importance | None = None,
    *,
    everything: bool = False,
) -> Diagram:
    """`notes` are lines of the caption. `weigh_by` is a measure of the arrows, or a world to measure in."""
    selection = Selection.of(brain, everything=everything)
    importance = weigh(brain, selection, weigh_by) if isinstance(weigh_by, Arena) else weigh_by
    is_layered = not fits_the_stage(selection) and suits_layers(selection)
    layout = None if is_layered else Layout.of(selection, importance)
    title = f"{counted(brain.nodes, 'neuron')}, with {circuit_phrase(selection)}"
    caption = legend.caption(title, [*notes, *legend.omissions(selection)], _key(importance, layout))
    source = dot.source(selection, layout, strokes_of(selection, layout, importance), caption=caption)
    return Diagram(source, dot.PLACED if layout else dot.LAYERED)


def bare_circuit(brain: Brain, arena: Arena) -> tuple[Selection, Layout, dict[Connection, Stroke]]:
    """What `dot.source` needs for a picture with no caption, of as much as the stage holds."""
    selection = Selection.of(brain, most=MOST_STAGED)
    importance = weigh(brain, selection, arena)
    layout = Layout.of(selection, importance)
    return selection, layout, strokes_of(selection, layout, importance)


def circuit_phrase(selection: Selection) -> str:
    if not selection.circuit_size:
        return "no path from a sensor to a motor"
    return f"{counted(selection.hidden_size, 'hidden neuron')} in the circuit"


def weigh(brain: Brain, selection: Selection, arena: Arena) -> Importance | None:
    if not (arena.is_playable and selection.connections):
        return None
    return importance_of(brain, arena, selection.connections, cut=selection.is_small)


def strokes_of(
    selection: Selection, layout: Layout | None, importance: Importance | None
) -> dict[Connection, Stroke]:
    weights, strokes = importance.weights if importance else {}, {}
    haze = min(1, 500 / max(len(selection.connections), 1))
    for arrow in selection.connections:
        weight = weights.get(arrow, 0)
        if layout and layout.crowd and arrow not in layout.curves:
            strokes[arrow] = Stroke(
                f"{_CROWD_COLOUR}{round(50 + 90 * haze**0.5):02x}", 0.3 + haze**0.5 * weight
            )
        elif importance is None:
            strokes[arrow] = style.PLAIN
        else:
            strokes[arrow] = _weighted(importance, arrow, weight, is_main=bool(layout and layout.crowd))
    return strokes


def _weighted(importance: Importance, arrow: Connection, weight: float, *, is_main: bool) -> Stroke:
    value = importance.values.get(arrow, 0)
    if importance.measure == "cuts":
        stroke = Stroke(theme.INK, 1.6 + 4.4 * weight) if weight else style.IDLE
        return stroke._replace(note=f"cutting it costs {value:.0%}" if weight else "no measured cost")
    colour = theme.INK if is_main else f"{theme.INK}{round(50 + 205 * weight):02x}"
    return Stroke(colour, (1.4 if is_main else 0.7) + 3.3 * weight, note=counted(int(value), "spike"))


def _key(importance: Importance | None, layout: Layout | None) -> list[legend.Entry]:
    routes = [("➞", theme.INK, "dark: shortest route to the matching motor")] * bool(layout and layout.crowd)
    if importance is None:
        return routes
    if importance.measure == "spikes":
        return [*routes, ("➞", theme.INK, "thicker: carries more spikes")]
    cuts = f"thicker: cutting it costs more, over {counted(importance.mazes, 'maze')}"
    return [*routes, ("➞", theme.INK, cuts), ("→", theme.FAINT, "no measured cost if cut alone")]
