"""Finding the cells of a picture.

An *edge* lies between two rows of pixels that differ, and a *band* is the rows from one edge to the next.
The same goes for columns. The bands' widths tell how many cells each holds.
"""

import math
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastbrain.base.limits import MAX_MAZE_SIDE
from fastbrain.storage.mazes.maze_layouts import MazeFileError
from fastbrain.worlds.drawn import TOO_LARGE

Mask = NDArray[np.bool_]
Pixels = NDArray[np.int64]

_BLURS = (0, 1, 2, 4)  # How many pixels an edge may stray, in a picture that was smoothed.
_RIPPLE = 16  # A step in brightness that is too small to be an edge.
_FEWEST_BANDS = 5  # Fewer than this cannot show a pattern.
_COINCIDENCE = 1e-4  # A fit that is less likely than this is not put down to chance.
_NO_GRID = "it is not a grid of dark and light cells; draw only the maze, in cells of one size"


class Tones(NamedTuple):
    """A picture as four arrays, each with a value for every pixel."""

    brightness: NDArray[np.uint8]
    dark: Mask
    grey: Mask  # Light, but smoothing has made it too dark to be surely floor. It may be a faded wall.
    coloured: Mask


class Grid(NamedTuple):
    walls: Mask
    rows: Pixels  # Where each row of cells begins, and where the last one ends.
    columns: Pixels


class _Fit(NamedTuple):
    """One side of a picture, divided into equal cells."""

    pixels: int
    cells: int
    bands: int

    @property
    def chance(self) -> float:
        """The probability that so many edges, placed at random, would all fall on lines between cells."""
        return math.comb(self.cells - 1, self.bands - 1) / math.comb(self.pixels - 1, self.bands - 1)


def grid_of(tones: Tones) -> Grid:
    brightness, dark, grey, _ = tones
    for blur in _BLURS if grey.any() else _BLURS[:1]:
        rows = _lines(_edges(dark, blur, _is_steep(brightness) if blur else True))
        columns = _lines(_edges(dark.T, blur, _is_steep(brightness.T) if blur else True))
        if rows is not None and columns is not None:
            grid = _sampled(dark, rows, columns)
            if _is_in_proportion(grid) and _matches(grid, dark, blur):
                _refuse_grid_lines(grid)
                break
    else:
        grid = _in_squares(dark)
        if _has_wider_cells(grid.walls[box_round(grid.walls)]):
            raise MazeFileError(_NO_GRID)
    if max(grid.walls.shape) > MAX_MAZE_SIDE:
        raise MazeFileError(TOO_LARGE)
    if grey[_middles(grid.rows, grid.columns)].any() or _is_magnified(grid.walls[box_round(grid.walls)]):
        raise MazeFileError(_NO_GRID)
    if grid.walls.shape == dark.shape:
        _refuse_uneven_enlargement(dark)
    return grid


def box_round(mask: Mask) -> tuple[slice, slice]:
    """The least rectangle that holds all that is true."""
    rows, columns = np.flatnonzero(mask.any(axis=1)), np.flatnonzero(mask.any(axis=0))
    return np.s_[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1] if len(rows) else np.s_[:, :]


def _edges(dark: Mask, blur: int = 0, is_steep: Mask | bool = True) -> Pixels:
    """Where a row of pixels differs from the one above, and both ends. Edges within `blur` are one."""
    differs = (dark[1:] != dark[:-1]) & is_steep
    lengths = np.pad(np.count_nonzero(differs, axis=1), 1, constant_values=dark.shape[1])
    edges = np.flatnonzero(lengths)
    firsts = np.flatnonzero(np.diff(edges, prepend=-np.inf) > blur)
    middles = np.add.reduceat(edges * lengths[edges], firsts) / np.add.reduceat(lengths[edges], firsts)
    return np.array([0, *np.rint(middles[1:-1]), len(dark)], np.int64)


def _is_steep(brightness: NDArray[np.uint8]) -> Mask:
    steep: Mask = abs(np.diff(brightness.astype(np.int16), axis=0)) > _RIPPLE
    return steep


def _lines(edges: Pixels) -> Pixels | None:
    """The lines between cells, if the bands are regular enough to show them."""
    widths = np.diff(edges)
    if not _FEWEST_BANDS <= len(widths) <= 2 * MAX_MAZE_SIDE or widths.mean() < 2:
        return None

    # Thin walls and wide rooms by turns, so that each band is a cell.
    walls, rooms = widths[2:-1:2], widths[1:-1:2]
    if _are_alike(walls) and _are_alike(rooms) and not _are_alike(widths[1:-1]):
        return edges

    # Thin walls at a regular pitch, where some line has no wall on it and so shows no edge.
    wall = widths[0]
    pitch = wall + widths[widths > wall].min(initial=edges[-1])
    if pitch > 3 * wall and edges[-1] % pitch == wall and np.isin(edges % pitch, (0, wall)).all():
        return np.add.outer(np.arange(0, edges[-1], pitch), (0, wall)).ravel()

    # Cells of one size, so that each band is a whole number of them.
    is_one_cell = widths <= 1.2 * widths.min() + 1.5
    cell = widths[is_one_cell].mean()
    counts = np.rint(widths / cell).astype(np.int64)
    if widths.min() < 2 or is_one_cell.mean() < 0.6 or abs(widths - counts * cell).max() > 1 + cell / 8:
        return None
    return np.rint(np.interp(range(counts.sum() + 1), np.cumsum([0, *counts]), edges)).astype(np.int64)


def _are_alike(widths: Pixels) -> bool:
    """Whether the widths are nearly equal. Resizing makes some a pixel wider than others."""
    return bool(np.ptp(widths) <= 1 + widths.min() / 5)


def _in_squares(dark: Mask) -> Grid:
    """The largest squares that fit every edge exactly, which may be single pixels."""
    rows, columns = _edges(dark), _edges(dark.T)
    side = np.gcd.reduce([*rows, *columns]) if min(len(rows), len(columns)) > 3 else 1
    if max(dark.shape) > side * MAX_MAZE_SIDE:
        raise MazeFileError(f"{_NO_GRID}, at most {MAX_MAZE_SIDE} x {MAX_MAZE_SIDE} of them")
    return _sampled(dark, np.arange(0, rows[-1] + 1, side), np.arange(0, columns[-1] + 1, side))


def _middles(rows: Pixels, columns: Pixels) -> tuple[Pixels, ...]:
    return np.ix_((rows[:-1] + rows[1:]) // 2, (columns[:-1] + columns[1:]) // 2)


def _sampled(dark: Mask, rows: Pixels, columns: Pixels) -> Grid:
    return Grid(dark[_middles(rows, columns)], rows, columns)


def _is_in_proportion(grid: Grid) -> bool:
    """Whether the cells are near enough square. A small grid may be regular by chance, so must be nearer."""
    height, width = np.diff(grid.rows).mean(), np.diff(grid.columns).mean()
    most = 2.5 if min(grid.walls.shape) >= 7 else 1.25
    return bool(max(height / width, width / height) < most)


def _matches(grid: Grid, dark: Mask, blur: int) -> bool:
    """Whether the cells, drawn again, give each pixel back to within `blur` of its place."""
    drawn = grid.walls.repeat(np.diff(grid.rows), axis=0).repeat(np.diff(grid.columns), axis=1)
    drawn = np.pad(drawn, blur)
    found = np.zeros_like(dark)
    for top, left in product({0, blur, 2 * blur}, repeat=2):
        found |= drawn[top:, left:][: dark.shape[0], : dark.shape[1]] == dark
    return bool(found.all())


def _refuse_grid_lines(grid: Grid) -> None:
    """Refuse thin bands that look like grid lines, not walls: all dark, or light wherever they cross."""
    heights, widths = np.diff(grid.rows)[1:-1], np.diff(grid.columns)[1:-1]
    if _are_alike(heights) or _are_alike(widths):
        return
    inner = grid.walls[1:-1, 1:-1]
    thin_rows, thin_columns = heights < heights.mean(), widths < widths.mean()
    if inner[thin_rows].all() and inner[:, thin_columns].all():
        raise MazeFileError("dark grid lines close every cell; draw it without them")
    if not inner[np.ix_(thin_rows, thin_columns)].any():
        raise MazeFileError("its thin light lines could be grid lines, walls or floor; draw only walls, dark")


def _refuse_uneven_enlargement(dark: Mask) -> None:
    """Enlarging by 1.5, say, makes cells of one and two pixels by turns. A maze may also be drawn so.

    A few edges will fit some larger cells by chance. So a fit counts only if some wall is two pixels
    thick, if every line between the larger cells has an edge, as in a maze of corridors, or if it is too good
    for chance.
    """
    rows, columns = fits = _largest_cells(_edges(dark)), _largest_cells(_edges(dark.T))
    could_be_enlarged = all(fit.cells < fit.pixels for fit in fits)
    is_like_corridors = all(_FEWEST_BANDS <= fit.bands == fit.cells for fit in fits)
    is_beyond_chance = rows.chance * columns.chance < _COINCIDENCE
    if is_beyond_chance or (
        could_be_enlarged and (_has_a_doubled_wall(dark) or _has_a_doubled_wall(dark.T) or is_like_corridors)
    ):
        raise MazeFileError(
            f"it could be {rows.pixels} x {columns.pixels} cells of one pixel, "
            f"or {rows.cells} x {columns.cells} cells unevenly enlarged; "
            "draw every cell exactly 2 pixels wide, or write the maze as text"
        )


def _has_a_doubled_wall(dark: Mask) -> bool:
    """Whether a wall that runs across is two pixels thick, with light above it and below."""
    padded = np.pad(dark, ((1, 1), (0, 0)))
    is_two_thick = ~padded[:-3] & padded[1:-2] & padded[2:-1] & ~padded[3:]
    return bool((is_two_thick[:, 1:] & is_two_thick[:, :-1]).any())


def _largest_cells(edges: Pixels) -> _Fit:
    """The largest equal cells whose lines, rounded to whole pixels, include all these edges."""
    pixels, bands = int(edges[-1]), len(edges) - 1
    # Both ends were rounded too, so the side need not be a whole number of cells long.
    for width in pixels / np.arange(bands - 0.875, pixels - 0.5, 0.125):
        offsets = np.sort(edges % width)
        spaces = np.diff(offsets, prepend=offsets[-1] - width)
        if spaces.max() > width - 1 + 1e-9:  # Every edge is less than a pixel past a line.
            lines = (edges - offsets[spaces.argmax()] + 1e-9) // width
            return _Fit(pixels, int(lines[-1] - lines[0]), bands)
    return _Fit(pixels, pixels, bands)


def _has_wider_cells(walls: Mask) -> bool:
    """Whether regular cells show inside a margin that could not be told from the maze."""
    both = _edges(walls), _edges(walls.T)
    is_regular = [_lines(edges) is not None for edges in both]
    has_no_thin_band = all(np.diff(edges).min() > 2 for edges in both)
    return all(is_regular) or (any(is_regular) and has_no_thin_band)


def _is_magnified(walls: Mask) -> bool:
    """Whether the corridors are mostly of one width, over two cells. If so, the cells found are too small."""
    across, down = _stretches_between(walls), _stretches_between(walls.T)
    widths = np.concatenate([across, down])
    thicknesses = _stretches_between(np.pad(~walls, 1, constant_values=True))
    # Thin walls far apart are also how a field is drawn, so there must be many of them.
    fewest_per_line = 1.5 if np.count_nonzero(thicknesses <= 2) > len(thicknesses) / 3 else 0.25
    corridors_per_line = min(len(across) / len(walls), len(down) / len(walls.T))
    if corridors_per_line < fewest_per_line or np.mean(widths <= 2) > 0.01:
        return False
    usual = np.bincount(widths).argmax()
    return bool(usual < max(walls.shape) / 3 and np.mean(abs(widths - usual) <= 1 + usual / 5) > 0.25)


def _stretches_between(mask: Mask) -> Pixels:
    """The length of each stretch of false in a row, with true at both its ends."""
    rows, columns = np.nonzero(mask)
    steps = np.diff(columns)[np.diff(rows) == 0]
    lengths: Pixels = steps[steps > 1] - 1
    return lengths
