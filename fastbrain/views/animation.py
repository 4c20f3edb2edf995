"""Takes as a GIF: the arena, and beside it the circuit, whose neurons light up as they fire."""

import io
from collections.abc import Iterator, Sequence
from xml.etree import ElementTree

import numpy as np
from PIL import Image, ImageChops, ImageColor, ImageDraw

from fastbrain.brain import Brain
from fastbrain.simulation.arena import Arena
from fastbrain.simulation.player import after_seconds
from fastbrain.simulation.takes import Camera, Frame, Take
from fastbrain.views import theme
from fastbrain.views.diagram import circuit_graph
from fastbrain.views.gif import font, gif_bytes
from fastbrain.views.playback import Board, Tile, around_the_mouse, boards, headline
from fastbrain.views.render import render
from fastbrain.views.selection import Selection

_MOST_NEURONS = 24
_MOST_FRAMES = 210
_TICKS_PER_FRAME, _MILLISECONDS, _REST_FRAMES = 3, 70, 10
_FILMING_SECONDS = 3.0

_SIDE, _MARGIN, _HEADER, _CIRCUIT_WIDTH = 372, 14, 40, 460
_MOST_CELLS = 62
_FLOOR, _TRAIL, _GLOW = "#f3f5f7", "#a8d1ee", "#ffd21f"
_TILE_COLOURS = (_FLOOR, theme.MUTED, _TRAIL, "#8fd6bf", _FLOOR, _TRAIL)


def animate(brain: Brain, arena: Arena, seed: int, mazes: int) -> bytes:
    selection = Selection.of(brain, most=_MOST_NEURONS)
    circuit = _Circuit(selection)
    camera = Camera(brain, arena, seed, selection.kinds)
    takes = list(camera.takes(mazes, after_seconds(_FILMING_SECONDS)))
    colours = [*_TILE_COLOURS, _GLOW, theme.PAPER, theme.INK, theme.YELLOW, theme.ORANGE, theme.PINK]
    return gif_bytes(_pictures(takes, circuit), _MILLISECONDS, colours + circuit.lit_colours())


class _Circuit:
    """The diagram, with a lit patch for each neuron. Graphviz's image map says where they are."""

    def __init__(self, selection: Selection) -> None:
        graph = circuit_graph(selection)
        graph.attr(pad="0.1")
        rendered = render(graph.source, graph.engine, ["png", "cmapx"])
        full = Image.open(io.BytesIO(rendered["png"])).convert("RGB")
        scale = min(_CIRCUIT_WIDTH / full.width, _SIDE / full.height)
        size = round(full.width * scale), round(full.height * scale)
        self.picture = full.resize(size, Image.Resampling.LANCZOS)
        grey = self.picture.convert("L").point(lambda level: min(255, level * 255 // 220)).convert("RGB")
        self._lit = ImageChops.multiply(grey, Image.new("RGB", size, _GLOW))
        self._masks = {
            int(area.attrib["id"].removeprefix("neuron")): _mask(area, scale, size)
            for area in ElementTree.fromstring(rendered["cmapx"])
            if area.get("id", "").startswith("neuron")
        }
        shown = len(selection.kinds)
        self.note = (
            f"{shown} of the circuit's {selection.circuit_size:,} neurons" if selection.too_far else ""
        )

    def firing(self, neurons: frozenset[int]) -> Image.Image:
        picture = self.picture.copy()
        for number in neurons:
            picture.paste(self._lit, mask=self._masks[number])
        return picture

    @staticmethod
    def lit_colours() -> list[str]:
        glow = ImageColor.getrgb(_GLOW)
        return [f"rgb{tuple(channel * eighths // 8 for channel in glow)}" for eighths in range(1, 8)]


def _mask(area: ElementTree.Element, scale: float, size: tuple[int, int]) -> Image.Image:
    mask = Image.new("1", size)
    points = [scale * float(number) for number in area.attrib["coords"].split(",")]
    pen = ImageDraw.Draw(mask)
    if area.get("shape") == "circle":
        pen.circle(points[:2], points[2], fill=1)
    else:
        (pen.rectangle if area.get("shape") == "rect" else pen.polygon)(points, fill=1)
    return mask


def _pictures(takes: Sequence[Take], circuit: _Circuit) -> Iterator[Image.Image]:
    size = _SIDE + circuit.picture.width + 4 * _MARGIN, _HEADER + _SIDE + _MARGIN
    corner = _SIDE + 3 * _MARGIN, _HEADER + (_SIDE - circuit.picture.height) // 2
    for take in takes:
        for frame, board in boards(take, _TICKS_PER_FRAME, max(_MOST_FRAMES // len(takes), 2)):
            picture = Image.new("RGB", size, theme.PAPER)
            arena = _arena(board, frame)
            picture.paste(
                arena, (_MARGIN + (_SIDE - arena.width) // 2, _HEADER + (_SIDE - arena.height) // 2)
            )
            picture.paste(circuit.firing(frame.fired), corner)
            pen = ImageDraw.Draw(picture)
            pen.text((_MARGIN, _MARGIN), headline(take, frame), theme.INK, font(14, bold=True))
            pen.text((size[0] - _MARGIN, size[1] - 2), circuit.note, theme.MUTED, font(11), anchor="rd")
            yield picture
        yield from [picture] * _REST_FRAMES


def _arena(whole: Board, frame: Frame) -> Image.Image:
    board = around_the_mouse(whole, frame, _MOST_CELLS, _MOST_CELLS)
    cell = min(_SIDE // max(board.shape), 36)
    colours = np.array([ImageColor.getrgb(colour) for colour in _TILE_COLOURS], np.uint8)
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
