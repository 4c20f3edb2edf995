"""A recording as a raster: a row for each neuron, and the mazes end to end."""

from __future__ import annotations

import textwrap
from typing import TYPE_CHECKING

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, StrMethodFormatter
from numpy.typing import NDArray

from fastbrain import model
from fastbrain.base.words import counted, printable
from fastbrain.brain import Bytes, Numbers
from fastbrain.views import theme
from fastbrain.views.charts import figure_bytes, styled_figure

if TYPE_CHECKING:
    from fastbrain.simulation.recording import Chunk
    from fastbrain.simulation.structs import Structs

_COLOURS = {"sensor": theme.GREEN, "hidden": theme.BLUE, "motor": theme.ORANGE}
_MOST_NAMED = 24  # More hidden neurons than this share the height of this many.
_MOST_MAZES_MARKED = 50
# A grid finer than the pixels, so that one mark can stand for all the spikes in a cell.
_COLUMNS = 2000
_ROWS = 600


def raster(recording: Chunk, neurons: Numbers, caption: str) -> bytes:
    """A PNG."""
    bounds = np.concatenate([[0], recording.mazes["ticks"].cumsum()])
    times = bounds[recording.spikes["maze"] - 1] + recording.spikes["tick"]
    spike_rows = neurons.searchsorted(recording.spikes["neuron"])
    roles = _rows_by_role(neurons, spike_rows)
    if silent := len(neurons) - sum(members.sum() for members in roles.values()):
        caption += f"\nLeft out: {counted(silent, 'hidden neuron')} that never fired"
    lines = [piece for line in caption.split("\n") for piece in textwrap.wrap(printable(line), 100)]
    row_inches = 0.3 if len(recording.ticks) else 0.18
    inches = [row_inches * min(members.sum(), _MOST_NAMED) for members in roles.values()]

    with styled_figure(9, 0.9 + 0.2 * len(lines) + sum(inches)) as figure:
        panels = figure.subplots(len(roles), sharex=True, squeeze=False, height_ratios=inches)[:, 0]
        for axes, (role, members), height in zip(panels, roles.items(), inches, strict=True):
            if len(recording.ticks):
                _draw_voltages(axes, recording.voltages[:, members])
            count = int(members.sum())
            is_in_panel = members[spike_rows]
            rows = (members.cumsum() - 1)[spike_rows[is_in_panel]]
            marks = _marks(times[is_in_panel], int(bounds[-1]), rows, count)
            size = max(0.8 * 72 * height / count, 1)
            axes.plot(*marks, "|", color=_COLOURS[role], markersize=size, markeredgewidth=1.2, clip_on=False)
            _name_rows(axes, neurons[members])
            if len(recording.mazes) <= _MOST_MAZES_MARKED:
                axes.vlines(bounds[1:-1] + 0.5, -0.5, count - 0.5, colors=theme.MUTED, linewidth=0.7)
        _name_mazes(panels[0], recording.mazes, bounds)
        legend = "Tick" if len(recording.mazes) == 1 else "Tick, with the mazes end to end"
        if len(recording.ticks):
            legend += f". Grey is voltage, from 0 to {model.MAX_VOLTAGE}"
        panels[-1].set(xlim=(0.5, bounds[-1] + 0.5), xlabel=legend)
        panels[-1].xaxis.set_major_locator(MaxNLocator(8, integer=True, min_n_ticks=1))
        panels[-1].xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
        figure.suptitle("\n".join(lines), x=0.01, horizontalalignment="left", fontsize=10)
        return figure_bytes(figure)


def _rows_by_role(neurons: Numbers, spike_rows: Numbers) -> dict[str, NDArray[np.bool_]]:
    """Which neurons each panel shows. If there are many hidden ones, those that never fired are left out."""
    sensors, motors = np.isin(neurons, model.SENSORS), np.isin(neurons, model.MOTORS)
    hidden = ~(sensors | motors)
    if hidden.sum() > _MOST_NAMED and len(spike_rows):
        hidden &= np.bincount(spike_rows, minlength=len(neurons)) > 0
    roles = {"sensor": sensors, "hidden": hidden, "motor": motors}
    return {role: members for role, members in roles.items() if members.any()}


def _marks(times: Numbers, ticks: int, rows: Numbers, count: int) -> tuple[Numbers, Numbers]:
    """The time and row of one spike from each cell of the grid that has any."""
    spike_in_cell = np.full((_ROWS, _COLUMNS), -1)
    spike_in_cell[rows * _ROWS // count, (times - 1) * _COLUMNS // ticks] = np.arange(len(times))
    drawn = spike_in_cell[spike_in_cell >= 0]
    return times[drawn], rows[drawn]


def _draw_voltages(axes: Axes, voltages: Bytes) -> None:
    """A trace in each row or, where rows are too thin for that, a shade."""
    ticks, count = voltages.shape
    if count > _MOST_NAMED:
        shades = voltages[np.ix_(_spread(ticks, _COLUMNS), _spread(count, _ROWS))].T
        extent = 0.5, ticks + 0.5, count - 0.5, -0.5
        axes.imshow(shades, "Greys", aspect="auto", vmin=0, vmax=2 * model.MAX_VOLTAGE, extent=extent)
        return
    starts = _spread(ticks, _COLUMNS)
    lows, highs = (
        0.4 - 0.8 * extreme.reduceat(voltages, starts) / model.MAX_VOLTAGE
        for extreme in (np.minimum, np.maximum)
    )
    for row in range(count):
        low, high = row + lows[:, row], row + highs[:, row]
        axes.fill_between(starts + 1, low, high, step="post", color=theme.FAINT, linewidth=0.6)


def _spread(count: int, most: int) -> NDArray[np.int64]:
    """Up to `most` of the indices below `count`, evenly spaced."""
    return np.arange(min(count, most)) * count // min(count, most)


def _name_rows(axes: Axes, neurons: Numbers) -> None:
    named = _spread(len(neurons), _MOST_NAMED if len(neurons) <= _MOST_NAMED else _MOST_NAMED // 2)
    axes.set_yticks(named, map(model.describe, neurons[named].tolist()), fontsize=9)
    axes.set_ylim(len(neurons) - 0.5, -0.5)
    axes.grid(visible=False)


def _name_mazes(axes: Axes, mazes: Structs, bounds: Numbers) -> None:
    """Write its outcome above each maze that is wide enough."""
    wide = np.flatnonzero(mazes["ticks"] * 8 >= bounds[-1])
    for index in wide.tolist():
        words = f"maze {index + 1}: {'won' if mazes['found'][index] else 'lost'}"
        middle = (bounds[index] + bounds[index + 1] + 1) / 2, 1
        style = {"ha": "center", "color": theme.MUTED, "fontsize": 9}
        axes.annotate(words, middle, (0, 4), axes.get_xaxis_transform(), "offset points", **style)  # type: ignore[arg-type]
