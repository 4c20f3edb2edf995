"""A brain's diagram, in which the connections that it needs are dark and the rest are faint."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from fastbrain import model
from fastbrain.analysis.selection import Connection, MinimalPart, Selection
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
    """`notes` are lines of the caption. If a `sample` is given, its result goes in the title."""
    layout = layout_of(selection)
    keys = [arrow_key(selection, layout), *_neuron_keys(selection)]
    title, width = _title(selection, sample), layout.width if layout else 0
    caption = dot.caption(title, [*notes, *omissions(selection)], keys, width)
    return Diagram(source_of(selection, layout, caption=caption))


def layout_of(selection: Selection) -> Layout | None:
    """Our own layout, or None if Graphviz should find one."""
    return None if suits_layers(selection) else Layout.of(selection)


def source_of(selection: Selection, layout: Layout | None, *, caption: str = "", lit: bool = False) -> str:
    return dot.source(selection, layout, _strokes(selection, layout), caption=caption, lit=lit)


def _strokes(selection: Selection, layout: Layout | None) -> dict[Connection, Stroke]:
    """How each arrow looks. The dark ones come last, so that they are drawn on top."""
    minimal, spikes = selection.minimal, selection.spikes
    # The more arrows a hairball has, the fainter is each one.
    boldness = min(1, 500 / max(len(selection.connections), 1)) ** 0.5
    others, dark = {}, {}
    for arrow, weight in selection.weights.items():
        if minimal and arrow in minimal.copies:
            note = f"without it, the dark part loses {minimal.costs[arrow]:.0f} points of 100"
            needed, repeats = minimal.copies[arrow], selection.connections[arrow]
            label = f"×{repeats} ({needed} needed)" if needed < repeats else ""
            dark[arrow] = Stroke(theme.INK, 1.8 + 3.2 * weight, note=note, label=label)
        elif layout and layout.is_hairball:
            others[arrow] = Stroke(_translucent(style.HAZE, 50 + 90 * boldness), 0.3 + 2 * boldness * weight)
        elif minimal:
            others[arrow] = style.FAINT._replace(note="the dark part does without it")
        elif spikes:
            note = counted(spikes.counts[arrow], "spike")
            others[arrow] = Stroke(_translucent(theme.INK, 50 + 205 * weight), 0.7 + 3.3 * weight, note=note)
        else:
            others[arrow] = style.PLAIN
    return others | dark


def part_shown(selection: Selection) -> str:
    """How much of the circuit is shown, for a picture with no caption. It is empty if all of it is."""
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


def _neuron_keys(selection: Selection) -> list[list[KeyEntry]]:
    if selection.names == model.NAMES:
        return [style.MOUSE_ROLE_KEY, style.KIND_KEY]
    return [style.TASK_ROLE_KEY if any(selection.senses) else style.ROLE_KEY, style.KIND_KEY]


def arrow_key(selection: Selection, layout: Layout | None) -> list[KeyEntry]:
    if spikes := selection.spikes:
        colour = style.HAZE if layout and layout.is_hairball else theme.INK
        return [("➞", colour, f"thicker: carries more spikes, over {counted(spikes.mazes, spikes.noun)}")]
    minimal = selection.minimal
    if minimal is None or not selection.connections:
        return []
    if not minimal.copies:
        return [("→", theme.FAINT, "faint: it does about as well with no connection at all")]
    key = [("➞", theme.INK, _what_it_does_alone(minimal)), ("➡", theme.INK, "thicker: costs more to cut")]
    if selection.connections.keys() - minimal.copies.keys():
        key.append(("→", theme.FAINT, "faint: not needed"))
    return key


def _what_it_does_alone(minimal: MinimalPart) -> str:
    alone, count = minimal.alone, minimal.copies.total()
    subject = f"the {counted(count, 'dark connection')} alone"
    return f"{subject} {alone.as_done_by(count)}"
