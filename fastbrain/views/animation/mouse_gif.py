"""Takes as a GIF: the arena, and beside it either the circuit, lighting up as it fires, or another mouse."""

import io
from collections.abc import Callable, Iterator, Sequence
from xml.etree import ElementTree

import numpy as np
from PIL import Image, ImageColor, ImageDraw

from fastbrain import model
from fastbrain.brain import Brain
from fastbrain.simulation.arena import Arena
from fastbrain.simulation.recording import Episode, Frame
from fastbrain.views import theme
from fastbrain.views.animation.gif import font, gif_bytes
from fastbrain.views.animation.playback import (
    MILLISECONDS,
    REST_FRAMES,
    Board,
    Film,
    Tile,
    around_the_mouse,
    boards_at,
    headline,
    scenes,
)  # fmt: skip
from fastbrain.views.diagram import bare_circuit, dot, legend, style
from fastbrain.views.diagram.render import render_each

_SIDE, _MARGIN, _HEADER, _FOOTER, _CIRCUIT_WIDTH = 372, 14, 40, 22, 600
_MOST_CELLS = 62
_COLOURS = [*theme.TILES, theme.PAPER, theme.INK, theme.YELLOW, theme.ORANGE, theme.PINK]


def animate(brain: Brain, arena: Arena, film: Film) -> bytes:
    circuit = _Circuit(brain, arena)
    size = _SIDE + circuit.picture.width + 3 * _MARGIN, _HEADER + _SIDE + _MARGIN
    left = _SIDE + 2 * _MARGIN
    backdrop = Image.new("RGB", size, theme.PAPER)
    pen, x = ImageDraw.Draw(backdrop), float(left + _MARGIN)
    pen.text((size[0] - _MARGIN, _MARGIN), circuit.note, theme.MUTED, font(11), anchor="ra")
    for glyph, colour, meaning in (legend.FIRING, *legend.KINDS):
        for words, ink in ((f"{glyph} ", colour), (f"{meaning}     ", theme.MUTED)):
            pen.text((x, size[1] - _MARGIN), words, ink, font(12), anchor="ls")
            x += pen.textlength(words, font(12))

    def paint(picture: Image.Image, _: int, take: Episode, frame: Frame, board: Board) -> None:
        _paste_arena(picture, (_MARGIN, _HEADER), board, frame)
        picture.paste(
            circuit.firing(frame.fired), (left, _HEADER + (_SIDE - _FOOTER - circuit.picture.height) // 2)
        )
        ImageDraw.Draw(picture).text(
            (_MARGIN, _MARGIN), headline(take, frame), theme.INK, font(14, bold=True)
        )

    pictures = _pictures([film(brain, circuit.neurons)], backdrop, paint)
    return gif_bytes(pictures, MILLISECONDS, _COLOURS + circuit.lit_colours())


def animate_side_by_side(brains: Sequence[tuple[str, Brain]], film: Film) -> bytes:
    """Each named brain in the same mazes."""
    width, top = _SIDE + 3 * _MARGIN, _HEADER + _FOOTER
    backdrop = Image.new("RGB", (len(brains) * width, top + _SIDE + _MARGIN), theme.PAPER)
    for index, (name, _) in enumerate(brains):
        middle = (index + 0.5) * width
        ImageDraw.Draw(backdrop).text((middle, _MARGIN), name, theme.INK, font(16, bold=True), anchor="ma")

    def paint(picture: Image.Image, index: int, take: Episode, frame: Frame, board: Board) -> None:
        _paste_arena(picture, (index * width + (width - _SIDE) // 2, top), board, frame)
        middle = (index + 0.5) * width
        ImageDraw.Draw(picture).text(
            (middle, _HEADER), headline(take, frame), theme.INK, font(11), anchor="ma"
        )

    films = [film(brain, model.NAMES) for _, brain in brains]
    return gif_bytes(_pictures(films, backdrop, paint), MILLISECONDS, _COLOURS)


class _Circuit:
    """The diagram at rest and all lit. Graphviz's image map says where each neuron is."""

    def __init__(self, brain: Brain, arena: Arena) -> None:
        selection, _, _ = circuit = bare_circuit(brain, arena)
        sources = [dot.source(*circuit, lit=lit) for lit in (False, True)]
        rendered = render_each(sources, dot.PLACED, ["png", "cmapx"])
        full = [Image.open(io.BytesIO(each["png"])).convert("RGB") for each in rendered]
        scale = min(_CIRCUIT_WIDTH / full[0].width, (_SIDE - _FOOTER) / full[0].height)
        size = round(full[0].width * scale), round(full[0].height * scale)
        self.picture, self._lit = (each.resize(size, Image.Resampling.LANCZOS) for each in full)
        self._boxes = {
            int(area.attrib["id"].removeprefix("neuron")): _box(area, scale)
            for area in ElementTree.fromstring(rendered[0]["cmapx"])
            if area.get("id", "").startswith("neuron")
        }
        self.neurons, self.note = selection.kinds, legend.part_shown(selection)

    def firing(self, neurons: frozenset[int]) -> Image.Image:
        picture = self.picture.copy()
        for box in map(self._boxes.__getitem__, neurons):
            picture.paste(self._lit.crop(box), box)
        return picture

    @staticmethod
    def lit_colours() -> list[str]:
        """From firing to white, for the lettering."""
        lit = ImageColor.getrgb(style.FIRING)
        return [f"rgb{tuple(part + (255 - part) * sixths // 6 for part in lit)}" for sixths in range(6)]


def _box(area: ElementTree.Element, scale: float) -> tuple[int, int, int, int]:
    numbers = scale * np.array(area.attrib["coords"].split(","), float)
    is_circle = area.get("shape") == "circle"
    points = numbers[:2] + numbers[2] * np.array([[-1], [1]]) if is_circle else numbers.reshape(-1, 2)
    (left, top), (right, bottom) = points.min(axis=0) - 2, points.max(axis=0) + 3
    return int(left), int(top), int(right), int(bottom)


def _pictures(
    films: Sequence[Sequence[Episode]],
    backdrop: Image.Image,
    paint: Callable[[Image.Image, int, Episode, Frame, Board], None],
) -> Iterator[Image.Image]:
    for takes, ticks in scenes(films):
        for moment in zip(*(boards_at(take, ticks) for take in takes), strict=True):
            picture = backdrop.copy()
            for index, (frame, board) in enumerate(moment):
                paint(picture, index, takes[index], frame, board)
            yield picture
        yield from [picture] * REST_FRAMES


def _paste_arena(picture: Image.Image, corner: tuple[int, int], board: Board, frame: Frame) -> None:
    arena = _arena(board, frame)
    picture.paste(arena, (corner[0] + (_SIDE - arena.width) // 2, corner[1] + (_SIDE - arena.height) // 2))


def _arena(whole: Board, frame: Frame) -> Image.Image:
    board = around_the_mouse(whole, frame, _MOST_CELLS, _MOST_CELLS)
    cell = min(_SIDE // max(board.shape), 36)
    colours = np.array([ImageColor.getrgb(colour) for colour in theme.TILES], np.uint8)
    picture = Image.fromarray(colours[board].repeat(cell, axis=0).repeat(cell, axis=1))
    pen = ImageDraw.Draw(picture)
    pen.rectangle((0, 0, picture.width - 1, picture.height - 1), outline=theme.FAINT)
    radius = max(cell * 0.5, 5)
    for tile, draw in ((Tile.CHEESE, _cheese), (Tile.MOUSE, _mouse)):
        for row, column in np.argwhere(board == tile).tolist():
            draw(pen, (column + 0.5) * cell, (row + 0.5) * cell, radius)
    return picture


def _cheese(pen: ImageDraw.ImageDraw, x: float, y: float, radius: float) -> None:
    wedge = [(x - 1.2 * radius, y + radius), (x + 1.2 * radius, y + radius), (x + 0.8 * radius, y - radius)]
    pen.polygon(wedge, theme.YELLOW, theme.ORANGE)
    pen.circle((x + 0.35 * radius, y + 0.3 * radius), radius / 4, theme.ORANGE)


def _mouse(pen: ImageDraw.ImageDraw, x: float, y: float, radius: float) -> None:
    for side in (-1, 1):
        pen.circle((x + side * 0.8 * radius, y - 0.8 * radius), 0.55 * radius, theme.PINK, theme.INK)
    pen.circle((x, y), 0.9 * radius, theme.INK)
