"""Animated GIFs."""

import io
import math
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from PIL import Image, ImageColor, ImageFont

from fastbrain.views.theme import font_folder

_LAST_FRAME_MILLISECONDS = 1500
_TOO_NEAR = 12  # A distance between two colours in RGB.
_COMMON_COLOURS, _SPREAD_COLOURS = 24, 120  # How many of each `main_colours` picks.


def font(size: int, *, bold: bool = False) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(font_folder() / ("DejaVuSans-Bold.ttf" if bold else "DejaVuSans.ttf"), size)


def gif_bytes(frames: Iterable[Image.Image], milliseconds: int, colours: Sequence[str] = ()) -> bytes:
    """A looping GIF of RGB frames, which rests on the last.

    One palette serves them all, which is quick and keeps the file small. It is made from the first
    frame and `colours`, so list there any colour that appears only later.
    """
    palette = None
    indexed = []
    for frame in frames:
        palette = palette or _palette(frame, colours)
        indexed.append(frame.quantize(palette=palette, dither=Image.Dither.NONE))
    durations = [milliseconds] * (len(indexed) - 1) + [_LAST_FRAME_MILLISECONDS]
    buffer = io.BytesIO()
    indexed[0].save(buffer, "GIF", save_all=True, append_images=indexed[1:], duration=durations, loop=0)
    return buffer.getvalue()


def main_colours(pictures: Iterable[Image.Image], ours: Sequence[str]) -> list[str]:
    """Our own colours, then the pictures' commonest, and then others of theirs that are spread widely."""
    pixels: Counter[Any] = Counter()
    for picture in pictures:
        for count, colour in picture.getcolors(picture.width * picture.height) or ():
            pixels[colour] += count
    swatch = Image.new("RGB", (len(pixels), 1))
    swatch.putdata(list(pixels))
    spread = swatch.quantize(_SPREAD_COLOURS, method=Image.Quantize.MAXCOVERAGE).convert("RGB")
    colours = [colour for colour, _ in pixels.most_common(_COMMON_COLOURS)]
    colours += [colour for _, colour in spread.getcolors() or ()]
    chosen = [ImageColor.getrgb(colour) for colour in ours]
    for colour in colours:
        if _stands_apart(colour, chosen):
            chosen.append(colour)
    return [f"rgb{colour}" for colour in chosen]


def _stands_apart(colour: Sequence[int], others: Iterable[Sequence[int]]) -> bool:
    """Pillow matches colours coarsely, so a near neighbour in the palette would stand in for an exact one."""
    return all(math.dist(colour, other) > _TOO_NEAR for other in others)


def _palette(frame: Image.Image, colours: Sequence[str]) -> Image.Image:
    palette = frame.quantize(96, method=Image.Quantize.MAXCOVERAGE)
    exact = [ImageColor.getrgb(colour) for colour in colours]
    found = palette.getpalette() or []
    # Leave out any colour that is near an exact one. Pillow matches coarsely, and might choose it instead.
    others = [
        colour
        for colour in zip(found[::3], found[1::3], found[2::3], strict=True)
        if _stands_apart(colour, exact)
    ]
    palette.putpalette([channel for colour in (*exact, *others) for channel in colour])
    return palette
