"""Learning curves: for each setting, the quartiles of its runs' histories."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastbrain.base.notices import notices
from fastbrain.base.words import counted
from fastbrain.runs.folder import HISTORY
from fastbrain.sweeps.summary import Group

_COLUMNS = (b"found", b"score")
_POINTS = 100  # Of each spacing, even and logarithmic, so that the curve suits either axis.


class Curve(NamedTuple):
    group: Group
    generations: list[int]
    # Each has three rows: the lower quartile, the median and the upper quartile.
    found: NDArray[np.float32]
    score: NDArray[np.float32]


def learning_curves(folder: Path, groups: list[Group]) -> list[Curve]:
    """A curve ends with its setting's longest run. Failed runs are left out."""
    curves = []
    unreadable = []
    for group in groups:
        rows = [row for row in group.rows if not row["error"]]
        generations = _spread(max((row["generations"] for row in rows), default=1))
        runs = []
        for row in rows:
            path = folder / row["run"] / HISTORY
            try:
                runs.append(_values_at(path, np.minimum(generations, row["generations"]).tolist()))
            except (OSError, ValueError, IndexError):
                unreadable.append(path)
        if runs:
            quartiles = np.quantile(runs, [0.25, 0.5, 0.75], axis=0)
            curves.append(Curve(group, generations, quartiles[..., 0], quartiles[..., 1]))
    if unreadable:
        left_out = counted(len(unreadable), "run")
        notices.warning(f"The learning curves leave out {left_out}: cannot read {unreadable[0]}")
    return curves


def _spread(last: int) -> list[int]:
    points = np.concatenate([np.linspace(1, last, _POINTS), np.geomspace(1, last, _POINTS)])
    return sorted(set(points.round().astype(int).tolist()))


def _values_at(path: Path, generations: list[int]) -> NDArray[np.float32]:
    """A row for each generation. Only those lines are parsed, since a sweep may have many millions."""
    lines = path.read_bytes().splitlines()
    columns = [lines[0].split(b",").index(name) for name in _COLUMNS]
    values = []
    for generation in generations:
        cells = lines[generation].split(b",")
        if int(cells[0]) != generation:
            raise ValueError
        values.append([float(cells[column]) for column in columns])
    return np.array(values, np.float32)
