"""The words under a diagram, as a Graphviz HTML label."""

import textwrap
from collections.abc import Sequence
from html import escape

from fastbrain import model
from fastbrain.base.words import counted
from fastbrain.views import theme
from fastbrain.views.diagram import style
from fastbrain.views.diagram.selection import Selection

Entry = tuple[str, str, str]  # A glyph, its colour, and what it means.

ROLES = [("█", colour, f"{role}s") for role, colour in style.ROLE_COLOURS.items()]
KINDS = [
    (look.glyph, look.line, f"kind {kind} {effect}")
    for (kind, look), effect in zip(style.KIND_STYLES.items(), model.KIND_EFFECTS, strict=True)
]
FIRING = ("█", style.FIRING, "firing")


def caption(title: str, notes: Sequence[str], arrows: Sequence[Entry]) -> str:
    rows = [
        _text(" ", 10),
        f"<b>{_text(title, 19, theme.INK)}</b>",
        *(_text(note, 13) for note in _wrapped(notes)),
        _text(" ", 8),
        *(_key(entries) for entries in (ROLES + KINDS, arrows) if entries),
    ]
    cells = "".join(f"<tr><td>{row}</td></tr>" for row in rows)
    return f'<<table border="0" cellspacing="2">{cells}</table>>'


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


def part_shown(selection: Selection) -> str:
    shown = f"{len(selection.hidden)} of the circuit's {selection.hidden_size:,} hidden neurons"
    return shown if selection.too_far else ""


def _wrapped(notes: Sequence[str]) -> list[str]:
    """A long list of changed rules would otherwise make the picture far wider than the brain."""
    return [line for note in notes for line in textwrap.wrap(note, 110, replace_whitespace=False)]


def _key(entries: Sequence[Entry]) -> str:
    return _text(" " * 6).join(
        _text(f"{glyph} ", 12, colour) + _text(words) for glyph, colour, words in entries
    )


def _text(words: str, size: int = 12, colour: str = theme.MUTED) -> str:
    printable = "".join(character if character.isprintable() else "?" for character in words)
    # Graphviz reads a backslash as an escape even in an HTML label.
    safe = escape(printable).replace("\\", "\\\\")
    return f'<font point-size="{size}" color="{colour}">{safe}</font>'
