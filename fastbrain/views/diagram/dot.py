"""Neurons and arrows as Graphviz source. It is written directly: the `graphviz` package is slow to import."""

from collections.abc import Collection, Iterator, Mapping
from itertools import pairwise

import numpy as np

from fastbrain import model
from fastbrain.analysis.importance import Connection
from fastbrain.views import theme
from fastbrain.views.diagram import style
from fastbrain.views.diagram.edge_routing import along, midpoint, trimmed
from fastbrain.views.diagram.layout import Layout
from fastbrain.views.diagram.selection import Selection
from fastbrain.views.diagram.style import Attributes, Stroke

PLACED, LAYERED = "nop2", "dot"  # The engines. The first draws everything where it is told to.

_FONT = f"{theme.FONT},Verdana,sans-serif"
_MOST_PIXELS_ACROSS, _DPI = 1800, 110
_FRAME = complex(54, 28)  # Room for the largest neuron.


def source(
    selection: Selection,
    layout: Layout | None,
    strokes: Mapping[Connection, Stroke],
    *,
    caption: str = "",
    ringed: Collection[int] = (),
    lit: bool = False,
) -> str:
    """Without a layout, Graphviz finds one."""
    graph: Attributes = {"fontname": _FONT, "bgcolor": theme.PAPER, "outputorder": "edgesfirst"}
    graph |= {"label": caption, "labelloc": "b", "pad": 0.35} if caption else {"pad": 0.05}
    lines = [
        _line("graph", graph),
        _line("node", {"fontname": _FONT, "fontcolor": theme.INK, "style": "filled", "fixedsize": "true"}),
        _line("edge", {"fontname": _FONT, "fontcolor": theme.MUTED, "fontsize": 12}),
        *(_frame(layout) if layout else _columns()),
    ]
    busy = {end for arrow in strokes for end in arrow}
    for number, kind in selection.kinds.items():
        small = layout is not None and number in layout.crowd
        attributes = style.neuron(number, kind, small=small, idle=number not in busy, lit=lit)
        attributes |= {"color": style.NEW_KIND, "penwidth": 6} if number in ringed else {}
        lines.append(_line(number, attributes | ({"pos": _point(layout.places[number])} if layout else {})))
    for arrow, stroke in strokes.items():
        lines.append(_line("{} -> {}".format(*arrow), _arrow(arrow, stroke, selection, layout)))
    return "digraph brain {\n" + "".join(lines) + "}\n"


def _frame(layout: Layout) -> Iterator[str]:
    """Two unseen corners, so that every picture of one layout has the same size."""
    centres = np.array(list(layout.places.values()))
    points = np.concatenate([centres - _FRAME, centres + _FRAME, *map(along, layout.curves.values())])
    low, high = complex(points.real.min(), points.imag.min()), complex(points.real.max(), points.imag.max())
    dpi = min(_DPI, int(72 * _MOST_PIXELS_ACROSS / (high - low).real))
    yield _line("graph", {"layout": PLACED, "splines": "line", "dpi": dpi})
    for name, corner in (("low", low - 4 - 4j), ("high", high + 4 + 4j)):
        yield _line(name, {"pos": _point(corner), "shape": "point", "style": "invis"})


def _columns() -> Iterator[str]:
    yield _line("graph", {"layout": LAYERED, "rankdir": "LR", "pack": 14, "nodesep": 0.12, "dpi": 80})
    yield f"  {model.SENSORS[0]} -> {model.MOTORS[0]} [style=invis]\n"  # Packs them as one island.
    for rank, numbers in (("source", model.SENSORS), ("sink", model.MOTORS)):
        chain = "; ".join(f"{upper} -> {lower} [style=invis]" for upper, lower in pairwise(numbers))
        yield f"  {{ rank={rank}; {chain} }}\n"


def _arrow(arrow: Connection, stroke: Stroke, selection: Selection, layout: Layout | None) -> Attributes:
    attributes: Attributes = {"color": stroke.colour, "penwidth": f"{stroke.width:.2f}"}
    attributes |= {"style": "dashed"} if stroke.dashed else {}
    if layout and layout.crowd and arrow not in layout.curves:
        return attributes | {"arrowsize": 0.35}
    size, repeats = 0.65 + 0.07 * stroke.width, selection.connections[arrow]
    attributes["arrowsize"] = f"{size:.2f}"
    attributes["tooltip"] = " to ".join(map(model.describe, arrow)) + (stroke.note and f": {stroke.note}")
    attributes |= {"label": stroke.label or f"×{repeats}"} if repeats > 1 else {}
    if layout is None:
        if model.role(arrow[0]) == model.role(arrow[1]) != "hidden":
            attributes["constraint"] = "false"  # Or it could reorder its column.
    elif (curve := layout.curves.get(arrow)) is not None:
        tail, head = (style.outline(end, selection.kinds[end]) for end in arrow)
        shaft, tip = trimmed(curve, tail, head, 10 * size + 0.2 * stroke.width)
        attributes["pos"] = f"e,{_point(tip)} " + " ".join(map(_point, shaft))
        if repeats > 1:
            step = curve[2] - curve[1]
            attributes["lp"] = _point(midpoint(curve) + 13j * step / abs(step))
    return attributes


def _point(point: complex) -> str:
    return f"{round(point.real, 1) + 0.0},{round(point.imag, 1) + 0.0}"


def _line(subject: object, attributes: Attributes) -> str:
    """Only an HTML label ever holds a user's words."""
    pairs = (
        f"{name}={value}" if str(value).startswith("<") else f'{name}="{value}"'
        for name, value in attributes.items()
    )
    return f"  {subject} [{' '.join(pairs)}]\n"
