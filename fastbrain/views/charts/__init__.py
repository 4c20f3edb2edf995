"""matplotlib figures in the project's style. They need no display, and touch no global state."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal

import matplotlib as mpl
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler

from fastbrain.views import theme

COLOURS = (theme.BLUE, theme.ORANGE, theme.GREEN, theme.PINK, theme.RED, "#56b4e9", theme.INK)


@contextmanager
def styled_figure(width: float = 8, height: float = 4.5) -> Iterator[Figure]:
    """Draw and call `figure_bytes` inside the block, where the style applies."""
    with mpl.rc_context(
        {
            "axes.edgecolor": theme.FAINT,
            "axes.grid": True,
            "axes.axisbelow": True,
            "axes.labelcolor": theme.INK,
            "axes.prop_cycle": cycler(color=COLOURS),
            "axes.spines.right": False,
            "axes.spines.top": False,
            "axes.titlelocation": "left",
            "axes.titleweight": "bold",
            "font.family": theme.FONT,
            "grid.color": "#e8ebee",
            "legend.frameon": False,
            "svg.hashsalt": "fastbrain",
            "text.color": theme.INK,
            "text.parse_math": False,  # A user's $ stays a $.
            "xtick.color": theme.MUTED,
            "ytick.color": theme.MUTED,
        }
    ):
        yield Figure(figsize=(width, height), layout="constrained")


def figure_bytes(figure: Figure, format: Literal["png", "svg"] = "png") -> bytes:
    buffer = io.BytesIO()
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from font")  # It shows as a box.
        figure.savefig(buffer, format=format, dpi=130, metadata={"Date": None} if format == "svg" else None)
    return buffer.getvalue()
