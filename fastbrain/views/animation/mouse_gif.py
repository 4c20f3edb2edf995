"""Episodes as a GIF: the maze or task, and beside it the circuit, lit as it fires, or another mouse."""

from __future__ import annotations

import io
import math
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING
from xml.etree import ElementTree

import numpy as np
from PIL import Image, ImageColor, ImageDraw

from fastbrain.analysis.selection import Selection
from fastbrain.base.words import amount, counted
from fastbrain.views import animation, theme
from fastbrain.views.animation import Board, Tile
from fastbrain.views.animation.gif import font, gif_bytes, main_colours
from fastbrain.views.diagram import part_shown, source_of, style
from fastbrain.views.diagram.layout import Layout
from fastbrain.views.diagram.render import render_each

if TYPE_CHECKING:
    from fastbrain.simulation.recording import Episode, Frame
    from fastbrain.tasks.recording import Film

    Painter = Callable[[Image.Image, int, str, Frame, Board], None]

# In pixels.
_SIDE = 372
_MARGIN = 14
_HEADER = 40
_FOOTER = 22
_CIRCUIT_WIDTH = 600
_CIRCUIT_LEFT = _SIDE + 2 * _MARGIN

_MOST_CELLS = 62
_COLOURS = [*theme.TILES, theme.PAPER, theme.INK, theme.YELLOW, theme.ORANGE, theme.PINK]


def animate(episodes: Sequence[Episode], selection: Selection) -> bytes:
    circuit = _Circuit(selection)

    def paint(picture: Image.Image, _: int, words: str, frame: Frame, board: Board) -> None:
        _paste_centred(picture, (_MARGIN, _HEADER), _maze_picture(board, frame))
        circuit.paint(picture, words, frame.fired)

    pictures = _pictures([episodes], circuit.backdrop(), paint)
    return gif_bytes(pictures, animation.FRAME_MILLISECONDS, _COLOURS + _lit_colours())


def animate_task(film: Film, selection: Selection) -> bytes:
    circuit = _Circuit(selection)
    backdrop = circuit.backdrop()
    milliseconds = 10 * round(100 * film.seconds_each)  # A GIF counts in hundredths of a second.
    rest = animation.REST_FRAMES * animation.FRAME_MILLISECONDS

    def pictures() -> Iterator[Image.Image]:
        for still in film.stills:
            picture = backdrop.copy()
            _paste_centred(picture, (_MARGIN, _HEADER), still.picture)
            words = f"Episode {still.episode:,}: {counted(still.steps, 'step')}"
            if still.total is None:
                circuit.paint(picture, words, still.fired)
                yield picture
            else:
                circuit.paint(picture, f"{words}, with a return of {amount(still.total)}", still.fired)
                yield from [picture] * math.ceil(rest / milliseconds)

    ours = [theme.PAPER, theme.INK, style.SENSE_FILL, *_lit_colours()]
    colours = main_colours((still.picture for still in film.stills), ours)
    return gif_bytes(pictures(), milliseconds, colours)


def animate_side_by_side(mice: Sequence[tuple[str, Sequence[Episode]]]) -> bytes:
    """Each mouse's name, and its episodes in the same mazes."""
    width = _SIDE + 3 * _MARGIN
    top = _HEADER + _FOOTER
    backdrop = Image.new("RGB", (len(mice) * width, top + _SIDE + _MARGIN), theme.PAPER)
    for index, (name, _) in enumerate(mice):
        middle = (index + 0.5) * width
        ImageDraw.Draw(backdrop).text((middle, _MARGIN), name, theme.INK, font(16, bold=True), anchor="ma")

    def paint(picture: Image.Image, index: int, words: str, frame: Frame, board: Board) -> None:
        _paste_centred(picture, (index * width + (width - _SIDE) // 2, top), _maze_picture(board, frame))
        middle = (index + 0.5) * width
        ImageDraw.Draw(picture).text((middle, _HEADER), words, theme.INK, font(11), anchor="ma")

    pictures = _pictures([episodes for _, episodes in mice], backdrop, paint)
    return gif_bytes(pictures, animation.FRAME_MILLISECONDS, _COLOURS)


class _Circuit:
    """The diagram, drawn once at rest and once all lit. Graphviz's image map says where each neuron is."""

    def __init__(self, selection: Selection) -> None:
        self._note = part_shown(selection)
        layout = Layout.of(selection)
        sources = [source_of(selection, layout, lit=lit) for lit in (False, True)]
        rendered = render_each(sources, ["png", "cmapx"])
        full = [Image.open(io.BytesIO(each["png"])).convert("RGB") for each in rendered]
        scale = min(_CIRCUIT_WIDTH / full[0].width, (_SIDE - _FOOTER) / full[0].height)
        size = round(full[0].width * scale), round(full[0].height * scale)
        self._at_rest, self._lit = (each.resize(size, Image.Resampling.LANCZOS) for each in full)
        self._boxes = {
            int(area.attrib["id"].removeprefix("neuron")): _box(area, scale)
            for area in ElementTree.fromstring(rendered[0]["cmapx"])
            if area.get("id", "").startswith("neuron")
        }

    def backdrop(self) -> Image.Image:
        """A blank frame with room for the maze or task and the circuit, and with the circuit's key."""
        size = _SIDE + self._at_rest.width + 3 * _MARGIN, _HEADER + _SIDE + _MARGIN
        backdrop = Image.new("RGB", size, theme.PAPER)
        pen = ImageDraw.Draw(backdrop)
        pen.text((size[0] - _MARGIN, _MARGIN), self._note, theme.MUTED, font(11), anchor="ra")
        x = float(_CIRCUIT_LEFT + _MARGIN)
        for glyph, colour, meaning in style.FIRING_KEY:
            for words, ink in ((f"{glyph} ", colour), (f"{meaning}     ", theme.MUTED)):
                pen.text((x, size[1] - _MARGIN), words, ink, font(12), anchor="ls")
                x += pen.textlength(words, font(12))
        return backdrop

    def paint(self, picture: Image.Image, heading: str, fired: frozenset[int]) -> None:
        """Add the heading and the circuit, with these neurons lit, to a copy of the backdrop."""
        circuit = self._at_rest.copy()
        for number in fired.intersection(self._boxes):
            box = self._boxes[number]
            circuit.paste(self._lit.crop(box), box)
        picture.paste(circuit, (_CIRCUIT_LEFT, _HEADER + (_SIDE - _FOOTER - circuit.height) // 2))
        ImageDraw.Draw(picture).text((_MARGIN, _MARGIN), heading, theme.INK, font(14, bold=True))


def _lit_colours() -> list[str]:
    """Shades from the firing colour to white, for the edges of a lit neuron's lettering."""
    lit = ImageColor.getrgb(style.FIRING)
    return [f"rgb{tuple(part + (255 - part) * sixths // 6 for part in lit)}" for sixths in range(6)]


def _box(area: ElementTree.Element, scale: float) -> tuple[int, int, int, int]:
    """The pixels round a neuron, from its area in the image map."""
    numbers = scale * np.array(area.attrib["coords"].split(","), float)
    if area.get("shape") == "circle":
        centre, radius = numbers[:2], numbers[2]
        points = np.array([centre - radius, centre + radius])
    else:
        points = numbers.reshape(-1, 2)
    left, top = points.min(axis=0) - 2
    right, bottom = points.max(axis=0) + 3
    return int(left), int(top), int(right), int(bottom)


def _pictures(mice: list[Sequence[Episode]], backdrop: Image.Image, paint: Painter) -> Iterator[Image.Image]:
    for episodes, ticks in animation.scenes(mice):
        for moment in zip(*(animation.boards_at(episode, ticks) for episode in episodes), strict=True):
            picture = backdrop.copy()
            for index, (frame, board) in enumerate(moment):
                paint(picture, index, animation.headline(episodes[index], frame), frame, board)
            yield picture
        yield from [picture] * animation.REST_FRAMES


def _paste_centred(picture: Image.Image, corner: tuple[int, int], scene: Image.Image) -> None:
    picture.paste(scene, (corner[0] + (_SIDE - scene.width) // 2, corner[1] + (_SIDE - scene.height) // 2))


def _maze_picture(whole: Board, frame: Frame) -> Image.Image:
    board = animation.around_the_mouse(whole, frame, _MOST_CELLS, _MOST_CELLS)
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
