"""The colours and the font that every picture shares. The hues stay distinct for colour-blind readers."""

from importlib.util import find_spec
from pathlib import Path

INK = "#1f2933"
MUTED = "#66727f"
FAINT = "#9aa5b1"
PAPER = "#ffffff"
ORANGE = "#e69f00"
BLUE = "#0072b2"
GREEN = "#009e73"
PINK = "#cc79a7"
YELLOW = "#f5c518"
RED = "#d55e00"

_FLOOR, _TRAIL = "#f3f5f7", "#a8d1ee"
TILES = (_FLOOR, MUTED, _TRAIL, "#8fd6bf", _FLOOR, _TRAIL)  # For each `animation.Tile`.

FONT = "DejaVu Sans"


def font_folder() -> Path:
    """matplotlib ships the font, so it is there on a system with none. Finding it imports nothing."""
    spec = find_spec("matplotlib")
    assert spec is not None and spec.origin is not None
    return Path(spec.origin).parent / "mpl-data" / "fonts" / "ttf"
