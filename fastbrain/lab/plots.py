"""Learning curves, and the panels that the Hebbian systems' plots are made of."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.ticker import LogLocator, MaxNLocator

from fastbrain.lab.arrays import Flags, Floats
from fastbrain.views import theme
from fastbrain.views.charts import figure_bytes, styled_figure

SHADES = LinearSegmentedColormap.from_list("shades", [theme.PAPER, theme.BLUE])
SIGNED_SHADES = LinearSegmentedColormap.from_list("signed", [theme.RED, "#e4e4e4", theme.BLUE])


def curve_png(
    title: str, step: str, measure: str, lines: Mapping[str, Floats], *, log: bool = False, parts: int = 1
) -> bytes:
    """Each line has a value for step 1, step 2 and so on.

    Training that restarted has several equal `parts`, and its lines are broken between them.
    """
    length = len(next(iter(lines.values())))
    restarts = [length // parts * part for part in range(1, parts)]
    steps = np.insert(np.arange(length) + 1.0, restarts, np.nan)
    marker = "o" if length == parts else ""  # A single point would draw no line.
    with styled_figure() as figure:
        axes = figure.subplots()
        for name, values in lines.items():
            axes.plot(steps, np.insert(values, restarts, np.nan), label=name, marker=marker)
        for restart in restarts:
            label = "Fresh population" if restart == restarts[0] else ""
            axes.axvline(restart + 0.5, color=theme.MUTED, linestyle=":", label=label)
        axes.set(title=title, xlabel=step, ylabel=measure, yscale="log" if log else "linear")
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
        if log:  # The usual labels are mathtext, which the project's style turns off.
            axes.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
            axes.yaxis.set_major_formatter("{x:g}")
            axes.minorticks_off()
        if len(lines) > 1:
            axes.legend(loc="lower right")
        return figure_bytes(figure)


def fitness_png(title: str, step: str, measure: str, history: Floats, parts: int = 1) -> bytes:
    """`history` has a row for each step: the best fitness, and the average."""
    return curve_png(title, step, measure, {"Best": history[:, 0], "Average": history[:, 1]}, parts=parts)


def draw_raster(axes: Axes, title: str, fired: Flags, names: Sequence[str] = (), first_tick: int = 0) -> None:
    """`fired` is indexed [tick, neuron]."""
    ticks, neurons = fired.shape
    extent = (first_tick, first_tick + ticks, neurons - 0.5, -0.5)
    axes.imshow(fired.T, SHADES, vmin=0, vmax=1, aspect="auto", extent=extent)
    axes.set(title=title, xlabel="Tick")
    axes.grid(False)
    if names:
        axes.set_yticks(range(neurons), names)
        axes.hlines([row + 0.5 for row in range(neurons)], *extent[:2], theme.PAPER, linewidth=5)
    else:
        axes.set_ylabel("Neuron")
        axes.locator_params(axis="y", integer=True)


def draw_weights(axes: Axes, step: str, history: Floats, names: Sequence[str]) -> None:
    """`history` holds mean weights, by [step, synapse]."""
    for weights, name in zip(history.T, names, strict=True):
        axes.plot(weights, label=name)
    axes.set(title="Synapses", xlabel=step, ylabel="Mean weight", ylim=(-1.05, 1.05))
    axes.legend(loc="center left", bbox_to_anchor=(1, 0.5))


def draw_matrix(axes: Axes, title: str, values: Floats, meaning: str, *, signed: bool) -> None:
    shades, lowest = (SIGNED_SHADES, -1) if signed else (SHADES, 0)
    image = axes.imshow(values, shades, vmin=lowest, vmax=1, interpolation="nearest")
    axes.figure.colorbar(image, ax=axes, label=meaning, shrink=0.8)
    axes.set_title(title)
    axes.grid(False)
