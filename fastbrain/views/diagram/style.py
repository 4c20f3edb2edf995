"""How each neuron and arrow looks, as Graphviz attributes."""

from typing import NamedTuple

from fastbrain import model
from fastbrain.views import theme
from fastbrain.views.diagram.edge_routing import Outline

Attributes = dict[str, object]


class KindStyle(NamedTuple):
    shape: str
    power: int  # Of its outline.
    scale: float  # So that the shapes look equally large.
    glyph: str
    line: str
    fill: str


KIND_STYLES = {
    "A": KindStyle("diamond", 1, 1.3, "◆", theme.ORANGE, "#fdebc3"),
    "B": KindStyle("box", 12, 0.85, "■", theme.BLUE, "#d4e9f7"),
    "C": KindStyle("ellipse", 2, 1.0, "●", theme.GREEN, "#cff0e4"),
}
WIDEST_KIND = "A"
ROLE_COLOURS = {"sensor": "#1d3f5e", "motor": "#6d2a77"}
FIRING, GAINED, LOST, NEW_KIND = "#f0222d", theme.GREEN, theme.RED, theme.PINK

_FIXED = Outline(104, 52, 8)


class Stroke(NamedTuple):
    colour: str
    width: float
    dashed: bool = False
    note: str = ""  # For its tooltip.
    label: str = ""  # In place of its count of repeats.


PLAIN, IDLE = Stroke(theme.MUTED, 1.5), Stroke(f"{theme.INK}52", 1.2)  # Translucent, so never on top.
GAINED_STROKE, LOST_STROKE = Stroke(GAINED, 4), Stroke(LOST, 2.6, dashed=True)


def outline(number: int, kind: str, *, small: bool = False) -> Outline:
    if number in model.NAMES:
        return _FIXED
    style, (height, lettering) = KIND_STYLES[kind], (20, 8) if small else (34, 11)
    words = (len(_label(number, small)) + 1) * lettering * 0.64 * max(style.scale, 1)
    return Outline(max(words, height * style.scale), height * style.scale, style.power)


def neuron(
    number: int, kind: str, *, small: bool = False, idle: bool = False, lit: bool = False
) -> Attributes:
    """Sensors and motors are solid tiles, or hollow if `idle`. A hidden neuron has its kind's shape."""
    style, size = KIND_STYLES[kind], outline(number, kind, small=small)
    attributes: Attributes = {"width": f"{size.width / 72:.3f}", "height": f"{size.height / 72:.3f}"}
    if number in model.NAMES:
        role = model.role(number)
        colour, detail = ROLE_COLOURS[role], f"{role} {number}  {style.glyph}"
        attributes |= {
            "label": f'<<b>{model.NAMES[number]}</b><br/><font point-size="11">{detail}</font>>',
            "shape": "box", "style": "filled,rounded", "fontsize": 17, "color": colour,
            "fillcolor": theme.PAPER if idle else colour, "fontcolor": colour if idle else theme.PAPER,
        }  # fmt: skip
    else:
        attributes |= {
            "label": _label(number, small), "shape": style.shape, "color": style.line,
            "fillcolor": style.fill, "fontsize": 8 if small else 11, "penwidth": 0.8 if small else 1.6,
        }  # fmt: skip
    if lit:
        attributes |= {"fillcolor": FIRING, "color": FIRING, "fontcolor": theme.PAPER}
    return attributes | {"id": f"neuron{number}", "tooltip": f"{model.describe(number)}, kind {kind}"}


def _label(number: int, small: bool) -> str:
    return str(number) if small else f"{number:,}"
