"""A brain's diagram, as Graphviz source."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from html import escape
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import graphviz

from fastbrain import model
from fastbrain.analysis.routes import shortest_routes
from fastbrain.base.words import counted
from fastbrain.brain import Brain
from fastbrain.views import layout, theme
from fastbrain.views.render import render, save_graph
from fastbrain.views.selection import Selection

Weights = Mapping[tuple[int, int], float]


class KindStyle(NamedTuple):
    shape: str
    glyph: str
    line: str
    fill: str


KIND_STYLES = {
    "A": KindStyle("diamond", "◆", theme.ORANGE, "#fdebc3"),
    "B": KindStyle("box", "■", theme.BLUE, "#d4e9f7"),
    "C": KindStyle("ellipse", "●", theme.GREEN, "#cff0e4"),
}
_SIZES = {"diamond": 1.3, "box": 0.85, "ellipse": 1.0}  # So that the shapes look equally large.
_FONT = f"{theme.FONT},Verdana,sans-serif"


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
    brain: Brain, notes: Sequence[str], *, everything: bool = False, importance: Weights | None = None
) -> Diagram:
    """`notes` are further lines of the caption. `importance`, from 0 to 1, sets each arrow's weight."""
    selection = Selection.of(brain, everything=everything)
    graph = circuit_graph(selection, importance)
    graph.attr(label=_caption(brain, selection, notes, importance is not None), labelloc="b")
    return Diagram(graph.source, graph.engine)


def circuit_graph(selection: Selection, importance: Weights | None = None) -> graphviz.Digraph:
    """The neurons and arrows, without a caption."""
    layered = not layout.is_hairball(selection)
    graph = graphviz.Digraph("brain", engine="dot" if layered else "neato")
    graph.attr(fontname=_FONT, bgcolor=theme.PAPER, pad="0.4", outputorder="edgesfirst")
    graph.attr("node", fontname=_FONT, fontcolor=theme.INK, style="filled", fixedsize="true")
    graph.attr("edge", fontname=_FONT, fontcolor=theme.MUTED, fontsize="11", arrowsize="0.8")
    (layout.in_layers if layered else layout.on_a_grid)(graph, selection)
    for number, kind in selection.kinds.items():
        _add_neuron(graph, number, kind, layered)
    _add_connections(graph, selection, importance, layered)
    return graph


def _add_neuron(graph: graphviz.Digraph, number: int, kind: str, layered: bool) -> None:
    style = KIND_STYLES[kind]
    if number in model.NAMES:
        label = (
            f'<<b>{model.NAMES[number]}</b><br/><font point-size="10">{model.role(number)} {number}</font>>'
        )
        width, height, fontsize, penwidth = 1.25, 0.74, 14, 2.2
    else:
        label = str(number)
        height, fontsize, penwidth = (0.46, 11, 1.3) if layered else (0.28, 8, 0.8)
        width = max(height, (len(label) + 1) * fontsize / 90)
    scale = _SIZES[style.shape]
    graph.node(
        str(number),
        label,
        shape=style.shape,
        color=style.line,
        fillcolor=style.fill,
        width=f"{width * scale:.2f}",
        height=f"{height * scale:.2f}",
        fontsize=str(fontsize),
        penwidth=str(penwidth),
        id=f"neuron{number}",
        tooltip=f"{model.describe(number)}, kind {kind}",
    )


def _add_connections(
    graph: graphviz.Digraph, selection: Selection, importance: Weights | None, layered: bool
) -> None:
    routes = shortest_routes(selection.connections)
    towards_cheese = {
        step
        for pair in zip(model.SENSORS, model.MOTORS, strict=True)
        for step in pairwise(routes.get(pair, ()))
    }
    for connection in sorted(selection.connections, key=towards_cheese.__contains__):
        if importance is not None:
            weight = importance.get(connection, 0.0)
            colour, width = theme.INK if weight > 0 else theme.FAINT, 1 + 4 * weight
        elif connection in towards_cheese:
            colour, width = theme.INK, 2.2
        else:
            colour, width = (
                (theme.FAINT, 1.3) if layered else (theme.FAINT, min(0.9, 700 / len(selection.connections)))
            )
        repeats = selection.connections[connection]
        graph.edge(
            *map(str, connection),
            label=f" ×{repeats}" if repeats > 1 and layered else None,
            color=colour,
            penwidth=f"{width:.2f}",
            weight="4" if connection in towards_cheese and layered else None,
            arrowsize=None if layered or connection in towards_cheese else "0.35",
        )


def _caption(brain: Brain, selection: Selection, notes: Sequence[str], weighted: bool) -> str:
    def text(words: str, size: int = 12, colour: str = theme.MUTED) -> str:
        printable = "".join(character if character.isprintable() else "?" for character in words)
        # Graphviz reads a backslash as an escape even in an HTML label.
        safe = escape(printable).replace("\\", "\\\\")
        return f'<font point-size="{size}" color="{colour}">{safe}</font>'

    def legend(*entries: tuple[str, str, str]) -> str:
        gap = text(" " * 6)
        return gap.join(text(glyph + " ", 12, colour) + text(meaning) for glyph, colour, meaning in entries)

    kinds = legend(*(
        (style.glyph, style.line, f"kind {kind} {effect}")
        for (kind, style), effect in zip(KIND_STYLES.items(), model.KIND_EFFECTS, strict=True)
    ))  # fmt: skip
    dark = "thicker: cutting it costs more" if weighted else "shortest route to the matching motor"
    arrows = legend(
        ("➞", theme.INK, dark), ("→", theme.FAINT, "no measured cost" if weighted else "other connection")
    )

    circuit = f"a circuit of {selection.circuit_size:,} ({selection.hidden_size:,} hidden)"
    title = f"{counted(brain.nodes, 'neuron')}, with {circuit}"
    lines = [*notes]
    if selection.off_path:
        lines.append(
            f"Left out: {counted(selection.off_path, 'connected neuron')} on no path from a sensor to a motor"
        )
    if selection.too_far:
        shown = len(selection.kinds)
        lines.append(
            f"Only the {shown} neurons nearest the sensors and motors; {selection.too_far:,} more left out"
        )
    rows = [
        text(" ", 8),
        kinds,
        arrows,
        text(" ", 6),
        f"<b>{text(title, 18, theme.INK)}</b>",
        *map(text, lines),
    ]
    return (
        '<<table border="0" cellspacing="2">'
        + "".join(f"<tr><td>{row}</td></tr>" for row in rows)
        + "</table>>"
    )
