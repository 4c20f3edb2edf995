"""What the border of a grid shows: its ways in and out, and whether wall and floor have changed places."""

import numpy as np

from fastbrain.worlds.smell_maps import Walls


def gaps(walls: Walls) -> list[int]:
    """The middle cell of each stretch of floor in the border."""
    if min(walls.shape) < 2:
        return []
    cells = np.arange(walls.size).reshape(walls.shape)
    border = np.concatenate([np.rot90(cells, turns)[0, :-1] for turns in range(4)])
    border = np.roll(border, -walls.flat[border].argmax())  # From a wall, so that no gap is cut in two.
    stretches = np.split(border, np.flatnonzero(np.diff(walls.flat[border])) + 1)
    return [int(gap[len(gap) // 2]) for gap in stretches[1::2]]


def is_inside_out(walls: Walls) -> bool:
    """Whether floor runs round as an outer wall would, with as much wall inside as a maze has floor."""
    inner = walls[1:-1, 1:-1]
    has_open_corners = not walls[np.ix_([0, -1], [0, -1])].any()
    is_ringed = has_open_corners and walls.sum() - inner.sum() <= 2
    return bool(is_ringed and inner.size > 2 and inner.mean() > 0.45)
