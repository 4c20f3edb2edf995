"""How each neuron and arrow looks, as Graphviz attributes."""

from typing import NamedTuple

from fastbrain import model
from fastbrain.views import theme
from fastbrain.views.diagram.edge_routing import Outline

Attributes = dict[str, str]
KeyEntry = tuple[str, str, str]  # A glyph, its colour, and what it means.


class KindStyle(NamedTuple):
    shape: str
    power: int  # As in `Outline`.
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
SENSE_FILL = "#eef3f8"
FIRING = "#f0222d"
HAZE = "#7d8996"
GAINED = theme.GREEN
LOST = theme.RED
NEW_KIND = theme.PINK

ROLE_KEY = [("█", colour, f"{role}s") for role, colour in ROLE_COLOURS.items()]
MOUSE_ROLE_KEY = [
    ("█", ROLE_COLOURS["sensor"], "a sensor smells cheese that lies its way, and sends spikes"),
    ("█", ROLE_COLOURS["motor"], "a motor that fires moves the mouse one step"),
]
TASK_ROLE_KEY = [
    ("█", ROLE_COLOURS["sensor"], "a sensor smells its sense when that is positive (+) or negative (-)"),
    ("█", ROLE_COLOURS["motor"], "the motors' spikes choose the action"),
]
KIND_KEY = [
    (style.glyph, style.line, f"kind {kind} {effect}")
    for (kind, style), effect in zip(KIND_STYLES.items(), model.KIND_EFFECTS, strict=True)
]
FIRING_KEY = [("█", FIRING, "firing"), *KIND_KEY]

SENSOR_OR_MOTOR = Outline(104, 52, 8)
_LONGEST_LARGE_NAME = 8


class Stroke(NamedTuple):
    colour: str
    width: float
    dashed: bool = False
    note: str = ""  # For its tooltip.
    label: str = ""  # For a repeated connection, in place of "×2".


PLAIN = Stroke(theme.MUTED, 1.5)
IDLE = Stroke(f"{theme.INK}52", 1.2)  # Translucent, so that it hides no other arrow.
FAINT = Stroke(f"{theme.INK}44", 1.0)


def outline(number: int, kind: str, names: model.Names, *, small: bool = False) -> Outline:
    if number in names:
        return SENSOR_OR_MOTOR
    scale = KIND_STYLES[kind].scale
    height = (20 if small else 34) * scale
    label_width = (len(_label(number, small)) + 1) * _font_size(small) * 0.64 * max(scale, 1)
    return Outline(max(label_width, height), height, KIND_STYLES[kind].power)


def neuron(
    number: int, kind: str, names: model.Names, *, small: bool = False, idle: bool = False, lit: bool = False
) -> Attributes:
    """Sensors and motors are solid tiles, or hollow if `idle`. A hidden neuron has its kind's shape."""
    style = KIND_STYLES[kind]
    size = outline(number, kind, names, small=small)
    attributes: Attributes = {"width": f"{size.width / 72:.3f}", "height": f"{size.height / 72:.3f}"}
    if number in names:
        role = model.role(number)
        colour = ROLE_COLOURS[role]
        detail = f"{role} {number}  {style.glyph}"
        attributes |= {
            "label": f'<<b>{names[number]}</b><br/><font point-size="11">{detail}</font>>',
            "shape": "box", "style": "filled,rounded", "color": colour,
            "fontsize": "17" if len(names[number]) <= _LONGEST_LARGE_NAME else "14",
            "fillcolor": theme.PAPER if idle else colour, "fontcolor": colour if idle else theme.PAPER,
        }  # fmt: skip
    else:
        attributes |= {
            "label": _label(number, small),
            "shape": style.shape,
            "color": style.line,
            "fillcolor": style.fill,
            "fontsize": str(_font_size(small)),
            "penwidth": "0.8" if small else "1.6",
        }
    if lit:
        attributes |= {"fillcolor": FIRING, "color": FIRING, "fontcolor": theme.PAPER}
    return attributes | {"id": f"neuron{number}", "tooltip": f"{model.describe(number, names)}, kind {kind}"}


def faded(neuron: Attributes) -> Attributes:
    """Paler colours for a neuron that only faint arrows touch."""
    return {
        "color": _mixed_with_paper(neuron["color"], 0.4),
        "fillcolor": _mixed_with_paper(neuron["fillcolor"], 0.22),
        "fontcolor": _mixed_with_paper(neuron["color"] if "fontcolor" in neuron else theme.INK, 0.6),
    }


def _mixed_with_paper(colour: str, share: float) -> str:
    channels = zip(bytes.fromhex(colour[1:]), bytes.fromhex(theme.PAPER[1:]), strict=True)
    return "#" + bytes(round(share * ink + (1 - share) * paper) for ink, paper in channels).hex()


def _font_size(small: bool) -> int:
    return 8 if small else 11


def _label(number: int, small: bool) -> str:
    return str(number) if small else f"{number:,}"
