"""Learning curves."""

from collections.abc import Mapping

import numpy as np
from matplotlib.ticker import LogLocator, MaxNLocator

from fastbrain.lab.arrays import Floats
from fastbrain.views import theme
from fastbrain.views.charts import figure_bytes, styled_figure


def curve_png(
    title: str, step: str, measure: str, lines: Mapping[str, Floats], *, log: bool = False, parts: int = 1
) -> bytes:
    """Each line has a value for step 1, step 2 and so on. It restarts after each of its equal parts."""
    with styled_figure() as figure:
        axes = figure.subplots()
        for name, values in lines.items():
            restarts = [len(values) // parts * part for part in range(1, parts)]
            steps, broken = (
                np.insert(each, restarts, np.nan) for each in (np.arange(len(values)) + 1.0, values)
            )
            axes.plot(steps, broken, label=name, marker="o" if len(values) == parts else "")
        for number, restart in enumerate(restarts):
            axes.axvline(
                restart + 0.5, color=theme.MUTED, linestyle=":", label="" if number else "Fresh population"
            )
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
