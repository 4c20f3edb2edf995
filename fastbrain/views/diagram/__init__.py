"""A brain's diagram, in which an arrow's thickness is its measured importance."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from fastbrain.analysis.selection import Connection, Selection
from fastbrain.base.words import counted
from fastbrain.views import theme
from fastbrain.views.diagram import dot, render, style
from fastbrain.views.diagram.layout import Layout, suits_layers
from fastbrain.views.diagram.style import KeyEntry, Stroke


@dataclass(frozen=True)
class Diagram:
    """Graphviz source, and the layout engine that it is meant for."""

    source: str
    engine: str

    def svg(self) -> str:
        return render.render(self.source, self.engine, ["svg"])["svg"].decode()

    def png(self) -> bytes:
        return render.render(self.source, self.engine, ["png"])["png"]

    def save(self, *paths: str | os.PathLike[str]) -> None:
        """Each path must end in .png, .svg or .gv."""
        render.save_graph(self.source, self.engine, *map(Path, paths))

    def _repr_svg_(self) -> str:
        return self.svg()


def diagram_of(selection: Selection, notes: Sequence[str]) -> Diagram:
    """`notes` are lines of the caption."""
    layout = None if suits_layers(selection) else Layout.of(selection)
    caption = dot.caption(_title(selection), [*notes, *_omissions(selection)], _key(selection, layout))
    source = dot.source(selection, layout, strokes_of(selection, layout), caption=caption)
    return Diagram(source, dot.PLACED if layout else dot.LAYERED)


def strokes_of(selection: Selection, layout: Layout | None) -> dict[Connection, Stroke]:
    importance = selection.importance
    # The more arrows there are, the fainter is each one in the background.
    boldness = min(1, 500 / max(len(selection.connections), 1)) ** 0.5
    strokes = {}
    for arrow, weight in selection.weights.items():
        if layout and layout.is_in_background(arrow):
            strokes[arrow] = Stroke(
                _translucent(style.BACKGROUND, 50 + 90 * boldness), 0.3 + boldness * weight
            )
        elif importance is None:
            strokes[arrow] = style.PLAIN
        elif importance.measure == "spikes":
            note = counted(int(importance.values[arrow]), "spike")
            if layout and layout.background:
                strokes[arrow] = Stroke(theme.INK, 1.4 + 3.3 * weight, note=note)
            else:
                strokes[arrow] = Stroke(
                    _translucent(theme.INK, 50 + 205 * weight), 0.7 + 3.3 * weight, note=note
                )
        elif weight:
            note = f"cutting it costs {importance.values[arrow]:.0%}"
            strokes[arrow] = Stroke(theme.INK, 1.6 + 4.4 * weight, note=note)
        else:
            strokes[arrow] = style.IDLE._replace(note="no measured cost")
    return strokes


def part_shown(selection: Selection) -> str:
    """For a picture with no caption. It is empty if the whole circuit is shown."""
    if not selection.too_far:
        return ""
    return f"{len(selection.hidden)} of the circuit's {selection.hidden_size:,} hidden neurons"


def _translucent(colour: str, opacity: float) -> str:
    return f"{colour}{round(opacity):02x}"


def _title(selection: Selection) -> str:
    size = counted(selection.nodes, "neuron")
    if not selection.circuit_size:
        return f"{size}, with no path from a sensor to a motor"
    return f"{size}, with {counted(selection.hidden_size, 'hidden neuron')} in the circuit"


def _omissions(selection: Selection) -> list[str]:
    notes = []
    if selection.off_path:
        left_out = counted(selection.off_path, "connected neuron")
        notes.append(f"Left out: {left_out} on no path from a sensor to a motor")
    if selection.too_far:
        notes.append(
            f"Only the {len(selection.hidden)} hidden neurons nearest the sensors and motors; "
            f"{selection.too_far:,} more left out"
        )
    return notes


def _key(selection: Selection, layout: Layout | None) -> list[KeyEntry]:
    key = []
    if layout and layout.background:
        key.append(("➞", theme.INK, "dark: shortest route to the matching motor"))
    if selection.importance and selection.importance.measure == "spikes":
        key.append(("➞", theme.INK, "thicker: carries more spikes"))
    elif selection.importance:
        mazes = counted(selection.importance.mazes, "maze")
        key.append(("➞", theme.INK, f"thicker: cutting it costs more, over {mazes}"))
        key.append(("→", theme.FAINT, "no measured cost if cut alone"))
    return key
