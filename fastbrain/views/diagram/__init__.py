"""A brain's diagram, in which an arrow's thickness is its measured importance."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from fastbrain.analysis.selection import Connection, Selection
from fastbrain.base.words import counted
from fastbrain.views import theme
from fastbrain.views.diagram import dot, render, style
from fastbrain.views.diagram.layout import Layout, suits_layers
from fastbrain.views.diagram.style import KeyEntry, Stroke
from fastbrain.views.text.captions import with_share

if TYPE_CHECKING:
    from fastbrain.simulation.exam import Score


@dataclass(frozen=True)
class Diagram:
    """Graphviz source, which names its own layout engine."""

    source: str

    def svg(self) -> str:
        return render.render(self.source, ["svg"])["svg"].decode()

    def png(self) -> bytes:
        return render.render(self.source, ["png"])["png"]

    def save(self, *paths: str | os.PathLike[str]) -> None:
        """Each path must end in .png, .svg or .gv."""
        render.save_graph(self.source, *map(Path, paths))

    def _repr_svg_(self) -> str:
        return self.svg()


def diagram_of(selection: Selection, notes: Sequence[str], sample: Score | None = None) -> Diagram:
    """`notes` are lines of the caption. The `sample` of a brain that has no exam result is in its title."""
    layout = layout_of(selection)
    caption = dot.caption(
        _title(selection, sample), [*notes, *omissions(selection)], arrow_key(selection, layout)
    )
    return Diagram(source_of(selection, layout, caption=caption))


def layout_of(selection: Selection) -> Layout | None:
    """None leaves it to Graphviz."""
    return None if suits_layers(selection) else Layout.of(selection)


def source_of(selection: Selection, layout: Layout | None, *, caption: str = "", lit: bool = False) -> str:
    return dot.source(selection, layout, _strokes(selection, layout), caption=caption, lit=lit)


def _strokes(selection: Selection, layout: Layout | None) -> dict[Connection, Stroke]:
    importance = selection.importance
    # The more arrows a hairball has, the fainter is each one.
    boldness = min(1, 500 / max(len(selection.connections), 1)) ** 0.5
    strokes = {}
    for arrow, weight in selection.weights.items():
        if layout and layout.is_hairball:
            strokes[arrow] = Stroke(_translucent(style.HAZE, 50 + 90 * boldness), 0.3 + 2 * boldness * weight)
        elif importance is None:
            strokes[arrow] = style.PLAIN
        elif importance.measure == "spikes":
            note = counted(int(importance.values[arrow]), "spike")
            strokes[arrow] = Stroke(_translucent(theme.INK, 50 + 205 * weight), 0.7 + 3.3 * weight, note=note)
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


def _title(selection: Selection, sample: Score | None) -> str:
    circuit = "no path from a sensor to a motor"
    if selection.circuit_size:
        circuit = f"{counted(selection.hidden_size, 'hidden neuron')} in the circuit"
    return with_share(f"{counted(selection.nodes, 'neuron')}, with {circuit}", sample)


def omissions(selection: Selection) -> list[str]:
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


def arrow_key(selection: Selection, layout: Layout | None) -> list[KeyEntry]:
    if selection.importance is None:
        return []
    colour = style.HAZE if layout and layout.is_hairball else theme.INK
    mazes = counted(selection.importance.mazes, selection.importance.noun)
    if selection.importance.measure == "spikes":
        return [("➞", colour, f"thicker: carries more spikes, over {mazes}")]
    return [
        ("➞", colour, f"thicker: cutting it costs more, over {mazes}"),
        ("→", theme.FAINT, "no measured cost if cut alone"),
    ]
