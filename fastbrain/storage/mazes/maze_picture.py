"""A maze as a PNG, with a pixel to a cell."""

from pathlib import Path

import numpy as np
from PIL import Image
from PIL.PngImagePlugin import PngImageFile

from fastbrain.base.limits import MAX_MAZE_FILE_BYTES, MAX_MAZE_SIDE
from fastbrain.storage.mazes.maze_layouts import MazeFileError
from fastbrain.worlds.drawn import CHEESE, FLOOR, MOUSE, TOO_LARGE, WALL
from fastbrain.worlds.smell_maps import Walls


def picture_rows(path: Path) -> list[str]:
    walls = _dark_pixels(path)
    cells, gaps = np.where(walls, WALL, FLOOR), _gaps(walls)
    if len(gaps) == 2:
        cells.flat[sorted(gaps)] = MOUSE, CHEESE
    return list(map("".join, cells.tolist()))


def _dark_pixels(path: Path) -> Walls:
    if path.stat().st_size > MAX_MAZE_FILE_BYTES:
        raise MazeFileError(f"larger than {MAX_MAZE_FILE_BYTES:,} bytes, the limit for a maze file")
    try:
        with PngImageFile(path) as picture:  # This reads only the header.
            if max(picture.size) > MAX_MAZE_SIDE:
                raise MazeFileError(
                    f"{picture.height:,} x {picture.width:,} pixels, each a cell, but {TOO_LARGE}"
                )
            if picture.mode.startswith("I"):  # Pillow would clip 16 bits of grey, not scale them.
                return np.asarray(picture) < 2**15
            on_white = Image.alpha_composite(
                Image.new("RGBA", picture.size, "white"), picture.convert("RGBA")
            )
    except (OSError, SyntaxError, ValueError) as error:
        raise MazeFileError(f"a damaged PNG: {error}") from None
    return np.asarray(on_white.convert("L")) < 2**7


def _gaps(walls: Walls) -> list[int]:
    """The middle cell of each stretch of floor in the border."""
    if min(walls.shape) < 2:
        return []
    cells = np.arange(walls.size).reshape(walls.shape)
    border = np.concatenate([np.rot90(cells, turns)[0, :-1] for turns in range(4)])
    border = np.roll(border, -walls.flat[border].argmax())  # From a wall, so that no gap is cut in two.
    stretches = np.split(border, np.flatnonzero(np.diff(walls.flat[border])) + 1)
    return [int(gap[len(gap) // 2]) for gap in stretches[1::2]]
