"""Neurons, arrows and a caption as Graphviz source."""

import html
import textwrap
from collections.abc import Collection, Mapping, Sequence
from itertools import pairwise

import graphviz
import numpy as np

from fastbrain import model
from fastbrain.analysis.selection import Connection, Selection
from fastbrain.body import PAIRS, SENSE_NAMES
from fastbrain.views import theme
from fastbrain.views.diagram import style
from fastbrain.views.diagram.edge_routing import along, label_centre, trimmed
from fastbrain.views.diagram.layout import Layout
from fastbrain.views.diagram.style import Attributes, KeyEntry, Stroke

_FONT = f"{theme.FONT},Verdana,sans-serif"
_DPI = 110
_MOST_PIXELS_ACROSS = 1800
_MARGIN = complex(54, 28)  # Round each neuron's centre: enough for the largest.
_SENSE_WIDTH, _SENSE_GAP = 170, 8  # In points.
_MOST_TERMS = 9
_CAPTION_COLUMNS = 110
_CAPTION_WIDTH = 800  # In points, at its usual size.


def source(
    selection: Selection,
    layout: Layout | None,
    strokes: Mapping[Connection, Stroke],
    *,
    caption: str = "",
    ringed: Collection[int] = (),
    gone: Collection[int] = (),
    lit: bool = False,
) -> str:
    """Without a layout, Graphviz finds one."""
    graph = graphviz.Digraph(
        "brain",
        graph_attr={"fontname": _FONT, "bgcolor": theme.PAPER, "outputorder": "edgesfirst", "pad": "0.05"},
        node_attr={"fontname": _FONT, "fontcolor": theme.INK, "style": "filled", "fixedsize": "true"},
        edge_attr={"fontname": _FONT, "fontcolor": theme.MUTED, "fontsize": "12"},
    )
    if caption:
        graph.graph_attr.update(label=caption, labelloc="b", pad="0.35")
    has_senses = any(selection.senses)
    if layout:
        _fix_size(graph, layout, _SENSE_WIDTH + _SENSE_GAP if has_senses else 0)
    else:
        _fix_columns(graph, selection)
    _add_senses(graph, selection, layout)
    is_hairball = layout is not None and layout.is_hairball
    if is_hairball and selection.dark:  # Behind the grid, a dark arrow would seem to stop at each neuron.
        graph.attr(outputorder="nodesfirst")
    connected = {end for arrow in strokes for end in arrow}
    # Fading would say nothing if no neuron were left in full colour.
    faded = connected - selection.minimal.neurons if selection.minimal and selection.dark else set()
    for number, kind in selection.kinds.items():
        attributes = style.neuron(
            number, kind, selection.names, small=is_hairball, idle=number not in connected, lit=lit
        )
        if number in faded and not lit:
            attributes |= style.faded(attributes)
        if number in ringed:
            attributes.update(color=style.NEW_KIND, penwidth="6")
        if number in gone:
            attributes.update(color=style.LOST, fillcolor=theme.PAPER, style="filled,dashed")
        if layout:
            attributes["pos"] = _point(layout.places[number])
        graph.node(str(number), **attributes)
    for arrow, stroke in strokes.items():
        graph.edge(*map(str, arrow), **_arrow(arrow, stroke, selection, layout))
    return str(graph.source)


def caption(title: str, notes: Sequence[str], keys: Sequence[Sequence[KeyEntry]], width: float = 0) -> str:
    """The words under a diagram, as an HTML label with a row for each key. A wide diagram's are larger."""
    scale = max(1, width / _CAPTION_WIDTH)

    def text(words: str, size: int = 12, colour: str = theme.MUTED) -> str:
        return _text(words, size * scale, colour)

    def key(entries: Sequence[KeyEntry]) -> str:
        return text(" " * 6).join(
            text(f"{glyph} ", 12, colour) + text(words) for glyph, colour, words in entries
        )

    lines = [
        line for note in notes for line in textwrap.wrap(note, _CAPTION_COLUMNS, replace_whitespace=False)
    ]
    rows = [
        text(" ", 10),
        f"<b>{text(title, 19, theme.INK)}</b>",
        *(text(line, 13) for line in lines),
        text(" ", 8),
        *(key(entries) for entries in keys if entries),
    ]
    cells = "".join(f"<tr><td>{row}</td></tr>" for row in rows)
    return f'<<table border="0" cellspacing="2">{cells}</table>>'


def _text(words: str, size: float, colour: str) -> str:
    """Words for an HTML label. They are escaped, since a user may have written them."""
    printable = "".join(character if character.isprintable() else "?" for character in words)
    safe = graphviz.escape(html.escape(printable))  # A backslash is an escape even in an HTML label.
    return f'<font point-size="{size:.0f}" color="{colour}">{safe}</font>'


def _add_senses(graph: graphviz.Digraph, selection: Selection, layout: Layout | None) -> None:
    """A box on the left of each pair of sensors, with the formula of the sense that they smell."""
    colour = style.ROLE_COLOURS["sensor"]
    for name, pair, terms in zip(SENSE_NAMES, PAIRS, selection.senses, strict=False):
        if not terms:
            continue
        if len(terms) > _MOST_TERMS:
            terms = [*terms[: _MOST_TERMS - 1], f"+ {len(terms) - _MOST_TERMS + 1:,} more"]
        size = min(13, _SENSE_WIDTH * 1.5 / max(map(len, terms)))  # A letter is about 0.6 of its size wide.
        lines = [
            f"<b>{_text(f'{name} =', 13, colour)}</b>",
            *(_text(term, size, theme.INK) for term in terms),
        ]
        height, place = 2.5 * style.SENSOR_OR_MOTOR.height, {}
        if layout:
            upper, lower = (layout.places[sensor] for sensor in pair)
            height = abs(upper - lower) + style.SENSOR_OR_MOTOR.height
            left = (style.SENSOR_OR_MOTOR.width + _SENSE_WIDTH) / 2 + _SENSE_GAP
            place = {"pos": _point((upper + lower) / 2 - left)}
        graph.node(
            name, f"<{'<br/>'.join(lines)}>", shape="box", style="filled,rounded", color=colour,
            fillcolor=style.SENSE_FILL, width=f"{_SENSE_WIDTH / 72:.3f}", height=f"{height / 72:.3f}",
            **place,
        )  # fmt: skip
        if not layout:
            graph.edge(name, str(pair[0]), style="invis", constraint="false")


def _fix_size(graph: graphviz.Digraph, layout: Layout, room_on_the_left: float) -> None:
    """Add two invisible corners, so that every picture of one layout has the same size."""
    centres = np.array(list(layout.places.values()))
    points = np.concatenate([centres - _MARGIN, centres + _MARGIN, *map(along, layout.curves.values())])
    low = complex(points.real.min() - room_on_the_left, points.imag.min())
    high = complex(points.real.max(), points.imag.max())
    dpi = min(_DPI, int(72 * _MOST_PIXELS_ACROSS / (high - low).real))
    graph.attr(layout="nop2", splines="line", dpi=str(dpi))  # This engine moves nothing.
    graph.node("low", pos=_point(low - 4 - 4j), shape="point", style="invis")
    graph.node("high", pos=_point(high + 4 + 4j), shape="point", style="invis")


def _fix_columns(graph: graphviz.Digraph, selection: Selection) -> None:
    """Add invisible arrows that keep the sensors in order on the left, and the motors on the right."""
    graph.attr(layout="dot", rankdir="LR", pack="14", nodesep="0.12", dpi="80")
    # Graphviz packs unconnected parts separately, so the two columns must be joined.
    graph.edge(str(model.SENSORS[0]), str(model.MOTORS[0]), style="invis")
    for rank, numbers in (("source", model.SENSORS), ("sink", selection.motors)):
        with graph.subgraph(graph_attr={"rank": rank}, edge_attr={"style": "invis"}) as column:
            column.edges(pairwise(map(str, numbers)))


def _arrow(arrow: Connection, stroke: Stroke, selection: Selection, layout: Layout | None) -> Attributes:
    attributes = {"color": stroke.colour, "penwidth": f"{stroke.width:.2f}"}
    if stroke.dashed:
        attributes["style"] = "dashed"
    is_dark = stroke.colour == theme.INK
    if layout and layout.is_hairball and not is_dark:
        return attributes | {"arrowsize": "0.35"}
    head_size = 0.65 + 0.07 * stroke.width
    attributes["arrowsize"] = f"{head_size:.2f}"
    ends = (model.describe(end, selection.names) for end in arrow)
    attributes["tooltip"] = " to ".join(ends) + (stroke.note and f": {stroke.note}")
    repeats = selection.connections[arrow]
    if repeats > 1:
        attributes["label"] = stroke.label or f"×{repeats}"
        if selection.minimal and not is_dark:
            attributes["fontcolor"] = theme.FAINT
    if layout is None:
        if is_dark:
            attributes["weight"] = "20"  # The heavier an arrow, the straighter `dot` keeps it.
        source_role, target_role = (model.role(end, selection.names) for end in arrow)
        if source_role == target_role and source_role != "hidden":
            attributes["constraint"] = "false"  # Otherwise it could reorder the sensors, or the motors.
    elif (curve := layout.curves.get(arrow)) is not None:
        tail, head = (style.outline(end, selection.kinds[end], selection.names) for end in arrow)
        shaft, tip = trimmed(curve, tail, head, 10 * head_size + 0.2 * stroke.width)
        attributes["pos"] = f"e,{_point(tip)} " + " ".join(map(_point, shaft))
        if repeats > 1:
            dark = (layout.curves[other] for other in selection.dark if other != arrow)
            attributes["lp"] = _point(label_centre(curve, len(attributes["label"]), dark))
    return attributes


def _point(point: complex) -> str:
    return f"{point.real:z.1f},{point.imag:z.1f}"
