"""A maze as a PNG: from its colours to walls, a start and a goal."""

import warnings
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageOps
from PIL.PngImagePlugin import PngImageFile

from fastbrain.base.limits import MAX_MAZE_FILE_BYTES, MAX_MAZE_PICTURE_SIDE
from fastbrain.storage.mazes.maze_forms import gaps, is_inside_out
from fastbrain.storage.mazes.maze_layouts import MazeFileError
from fastbrain.storage.mazes.picture_grid import Grid, Mask, Tones, box_round, grid_of
from fastbrain.worlds.drawn import CHEESE, FLOOR, MOUSE, WALL

_BIT_DEPTH_AT = 24  # The offset of the byte that gives a PNG's bit depth.
_LIGHT = 128  # The least brightness of floor.
_COLOURED = 30  # How far a mark's blueness or redness is from that of walls and floor, at least.
_MOST_FLAT_TONES = 6  # A picture with more has been smoothed, or is a photograph.
_TWO_WAYS = "its walls could be the dark cells or the light ones; draw them dark, with at most two gaps"


def picture_rows(path: Path) -> list[str]:
    whole = _tones(_on_white(path))
    box = _inside_margin(whole)
    tones = Tones(whole.brightness[box], whole.dark[box], whole.grey[box], whole.coloured[box])
    grid = grid_of(tones)
    openings = gaps(grid.walls)
    has_margin = tones.dark.shape != whole.dark.shape
    if (has_margin and len(openings) > 2) or _has_light_walls(grid):
        raise MazeFileError(_TWO_WAYS)
    if np.count_nonzero(whole.coloured) > np.count_nonzero(tones.coloured):
        raise MazeFileError("it has colour outside its walls; put the two marks on cells of the maze")
    ends = _marks(tones.coloured, grid) if tones.coloured.any() else openings
    cells = np.where(grid.walls, WALL, FLOOR)
    if len(ends) == 2:
        cells.flat[sorted(ends)] = MOUSE, CHEESE
    return list(map("".join, cells.tolist()))


def _on_white(path: Path) -> Image.Image:
    if path.stat().st_size > MAX_MAZE_FILE_BYTES:
        raise MazeFileError(f"larger than {MAX_MAZE_FILE_BYTES:,} bytes, the limit for a maze file")
    try:
        with warnings.catch_warnings(action="error", category=UserWarning):  # Such as of a damaged EXIF tag.
            _require_sound(path)
            painted = _with_alpha(path)
    except MazeFileError:
        raise
    except Exception as error:  # A damaged chunk can make Pillow raise almost anything.
        raise MazeFileError(f"a damaged PNG: {error}") from None
    on_white = Image.new("RGB", painted.size, "white")
    on_white.paste(painted, mask=painted)
    return on_white


def _require_sound(path: Path) -> None:
    """Check its size and its checksums, before any pixel is decoded."""
    with PngImageFile(path) as picture:
        if max(picture.size) > MAX_MAZE_PICTURE_SIDE:
            size = f"{picture.height:,} x {picture.width:,}"
            raise MazeFileError(f"{size} pixels, but the limit is {MAX_MAZE_PICTURE_SIDE:,} a side")
        picture.verify()


def _upright(path: Path, raw_mode: str | None = None) -> Image.Image:
    """As a viewer shows it. A `raw_mode` replaces the one with which Pillow would unpack the pixels."""
    with PngImageFile(path) as picture:
        if raw_mode:
            picture.tile = [(*tile[:3], raw_mode) for tile in picture.tile]  # type: ignore[misc]
        return ImageOps.exif_transpose(picture)


def _with_alpha(path: Path) -> Image.Image:
    """The picture as 8-bit RGBA. Pillow scales neither 16-bit grey nor the transparent colour, so we do."""
    picture, bit_depth = _upright(path), path.read_bytes()[_BIT_DEPTH_AT]
    transparent = picture.info.get("transparency")
    if picture.mode.startswith("I"):
        grey = np.asarray(picture)
        return Image.fromarray(np.where(grey == transparent, 255, grey >> 8).astype(np.uint8)).convert("RGBA")
    if transparent and picture.mode == "RGB" and bit_depth == 16:
        # Pillow keeps only each sample's high byte. Read as little-endian, the file gives the low ones.
        samples = np.asarray(picture, np.uint16) << 8 | np.asarray(_upright(path, "RGB;16L"))
        picture.putalpha(Image.fromarray((samples != transparent).any(axis=2)))
        return picture
    if transparent and picture.mode == "L" and transparent < 2**bit_depth:
        picture.info["transparency"] = transparent * 255 // (2**bit_depth - 1)
    return picture.convert("RGBA")


def _tones(picture: Image.Image) -> Tones:
    brightness, *tints = map(np.asarray, picture.convert("YCbCr").split())
    dark = brightness < _LIGHT
    coloured = np.zeros_like(dark)
    if dark.all() or not dark.any():
        if np.ptp(brightness) > _COLOURED:
            raise MazeFileError("its walls must be dark and its floor light, but it has only one of the two")
        return Tones(brightness, dark, grey=coloured, coloured=coloured)
    wall, floor = np.median(brightness[dark]), np.median(brightness[~dark])
    for tint in tints:  # Walls and floor may have colours too, which blend where they meet.
        blend = np.interp(range(256), (wall, floor), (np.median(tint[dark]), np.median(tint[~dark])))
        coloured |= abs(tint - blend.astype(np.int16)[brightness]) > _COLOURED
    grey = ~dark & ~coloured & (brightness < int(floor - (floor - wall) / 3))
    is_smoothed = np.count_nonzero(picture.convert("L").histogram()) > _MOST_FLAT_TONES
    return Tones(brightness, dark & ~coloured, grey & is_smoothed, coloured)


def _inside_margin(tones: Tones) -> tuple[slice, slice]:
    """The box to keep. Light round an outer wall is a margin, but with no outer wall it is floor."""
    box = box_round(tones.dark)
    boxed = tones.dark[box] | tones.grey[box]
    sides = boxed[0], boxed[-1], boxed[:, 0], boxed[:, -1]
    shares = [side.mean() for side in sides]
    is_walled = min(shares) > 0.5 and np.mean(shares) > 0.75
    is_hollow = np.count_nonzero(~boxed[1:-1, 1:-1]) > boxed.size / 5
    return box if is_walled and is_hollow else np.s_[:, :]


def _has_light_walls(grid: Grid) -> bool:
    """Light walls show as a ring of floor: at the edge, inside a dark margin, or as part of a light one."""
    walls = grid.walls
    in_dark, in_light = walls[box_round(~walls)], np.pad(walls[box_round(walls)], 1)
    if is_inside_out(walls) or (is_inside_out(in_dark) and _has_way_through(~in_dark)):
        return True
    if walls.size == grid.rows[-1] * grid.columns[-1]:  # At a pixel to a cell, a wide border is as drawn.
        return False
    has_dark_margin = min(np.subtract(walls.shape, in_dark.shape)) > 2
    has_light_margin = in_light.size < walls.size and not walls[box_round(walls)].all()
    return (has_dark_margin and is_inside_out(in_dark)) or (has_light_margin and is_inside_out(in_light))


def _has_way_through(walls: Mask) -> bool:
    """Whether the border has just two gaps, and floor joins them."""
    if len(ends := gaps(walls)) != 2:
        return False
    first, last = (divmod(end, walls.shape[1])[::-1] for end in ends)
    flooded = Image.fromarray(walls.astype(np.uint8)).copy()
    ImageDraw.floodfill(flooded, first, 2)
    return flooded.getpixel(last) == 2


def _marks(coloured: Mask, grid: Grid) -> list[int]:
    """The cells under two spots of colour that lie apart, and are not much larger than a cell."""
    pixels = np.argwhere(coloured)
    reach = max(np.diff(grid.rows).max(), np.diff(grid.columns).max()) * 5 // 4
    spots: list[NDArray[np.float64]] = []
    while len(pixels) and len(spots) < 3:
        is_near = abs(pixels - pixels[0]).max(axis=1) < reach
        spots.append(pixels[is_near].mean(axis=0))
        pixels = pixels[~is_near]
    cells = [_band(grid.rows, y) * grid.walls.shape[1] + _band(grid.columns, x) for y, x in spots]
    if len(spots) != 2 or abs(spots[0] - spots[1]).max() <= reach or grid.walls.flat[cells].any():
        raise MazeFileError("its colour must be just two marks on the floor, for the start and the goal")
    return cells


def _band(lines: NDArray[np.int64], pixel: float) -> int:
    return int(np.searchsorted(lines, pixel + 0.5)) - 1
