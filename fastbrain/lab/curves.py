"""Learning curves."""

from collections.abc import Mapping

from matplotlib.ticker import LogLocator, MaxNLocator

from fastbrain.lab.arrays import Floats
from fastbrain.views.plots import figure_bytes, styled_figure


def curve_png(
    title: str, step: str, measure: str, lines: Mapping[str, Floats], *, log: bool = False
) -> bytes:
    """Each line has a value for step 1, step 2 and so on."""
    with styled_figure() as figure:
        axes = figure.subplots()
        for name, values in lines.items():
            axes.plot(range(1, len(values) + 1), values, label=name, marker="o" if len(values) == 1 else "")
        axes.set(title=title, xlabel=step, ylabel=measure, yscale="log" if log else "linear")
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
        if log:  # The usual labels are mathtext, which the project's style turns off.
            axes.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
            axes.yaxis.set_major_formatter("{x:g}")
            axes.minorticks_off()
        if len(lines) > 1:
            axes.legend(loc="lower right")
        return figure_bytes(figure)


def fitness_png(title: str, step: str, measure: str, history: Floats) -> bytes:
    """`history` has a row for each step: the best fitness, and the average."""
    return curve_png(title, step, measure, {"Best": history[:, 0], "Average": history[:, 1]})
