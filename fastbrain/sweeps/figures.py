"""A sweep's plots."""

import math
import textwrap
from collections import defaultdict
from itertools import cycle
from pathlib import Path
from statistics import median

import numpy as np
from matplotlib import ticker
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from numpy.typing import NDArray

from fastbrain.base.own_files import remove_own, write_own
from fastbrain.sweeps.jobs import RETURN
from fastbrain.sweeps.summary import Curve, Group, Summary, learning_curves
from fastbrain.views.charts import COLOURS, figure_bytes, styled_figure

_SIZE = 10.5, 4.4
_LINE_STYLES = ("-", "--", ":", "-.")
_EARLIEST = 1e-3  # A logarithmic axis has no zero.
_MOST_IN_A_LEGEND = 20
_MOST_TICKS = 10
_MOST_BANDS = 4  # More shaded bands than this in one panel would hide each other.
_MOST_PANELS = 36
_BAND = "Median, and the middle half of the runs"

Files = dict[str, bytes]


def save_plots(folder: Path, summary: Summary) -> list[Path]:
    """Save the plots, and return the PNGs' paths. An empty plot is not saved, and its old file is removed."""
    files = _outcome(summary)
    if curves := learning_curves(folder, summary.groups):
        files = _learning(summary, curves) | files
    if any(group.finished for group in summary.groups):
        files |= _finished(summary)
    for name, content in files.items():
        write_own(folder / name, content)
    for name in sorted({"learning.png", "learning.svg", "finished.png", "finished.svg"} - files.keys()):
        remove_own(folder / name)
    return [folder / name for name in files if name.endswith(".png")]


def _learning(summary: Summary, curves: list[Curve]) -> Files:
    names = summary.varied or ["rules", "nodes"]
    labels = [curve.group.label(names) for curve in curves]
    lengths = [row["generations"] for curve in curves for row in curve.group.rows if not row["error"]]
    won = "Episodes at the goal" if summary.has_tasks else "Mazes won"
    with styled_figure(*_SIZE) as figure:
        if _MOST_BANDS < len(curves) <= _MOST_PANELS:
            _draw_a_panel_each(figure, curves, labels, won)
        else:
            _draw_together(figure, curves, labels, won)
        for axes in figure.axes:
            if max(lengths) > 10 * min(lengths):  # Or the quick runs would be squeezed against the edge.
                axes.set_xscale("log")
                axes.xaxis.set_major_formatter("{x:,g}")
                axes.xaxis.set_minor_formatter(ticker.NullFormatter())
            else:
                axes.xaxis.set_major_locator(
                    ticker.MaxNLocator(5, steps=[1, 2, 5], integer=True, min_n_ticks=1)
                )
        return _png_and_svg(figure, "learning")


def _draw_together(figure: Figure, curves: list[Curve], labels: list[str], won: str) -> None:
    score, found = figure.subplots(1, 2, sharex=True)
    has_bands = len(curves) <= _MOST_BANDS
    for curve, colour in zip(curves, cycle(COLOURS)):
        for axes, quartiles in ((score, curve.score), (found, curve.found)):
            if has_bands:
                _draw_band(axes, curve.generations, quartiles, colour)
            else:
                axes.plot(curve.generations, quartiles[1], color=colour, linewidth=0.7, alpha=0.6)
    score.set(xlabel="Generation", ylabel="Out of 100", title="Mean score")
    found.set(xlabel="Generation", title=won)
    _percent_axis(found)
    if has_bands:
        _legend(figure, list(score.lines), labels, "Median, and the\nmiddle half of the runs")
    else:
        figure.suptitle(f"The median of each of {len(curves):,} settings")


def _draw_a_panel_each(figure: Figure, curves: list[Curve], labels: list[str], won: str) -> None:
    columns = 3 if len(curves) in (5, 6, 9) else 4
    rows = math.ceil(len(curves) / columns)
    figure.set_figheight(0.8 + 2 * rows)
    first = None
    for index, (curve, label) in enumerate(zip(curves, labels, strict=True)):
        axes = figure.add_subplot(rows, columns, index + 1, sharex=first, sharey=first)
        first = first or axes
        _draw_band(axes, curve.generations, curve.score, COLOURS[1])
        _draw_band(axes, curve.generations, 100 * curve.found, COLOURS[0])
        axes.set_title(textwrap.fill(label, 30), fontsize=9)
    figure.supxlabel("Generation", fontsize=10)
    figure.supylabel("Out of 100", fontsize=10)
    figure.legend(axes.lines, ["Mean score", won], loc="outside upper center", ncols=2, title=_BAND)


def _draw_band(axes: Axes, generations: list[int], quartiles: NDArray[np.float32], colour: str) -> None:
    low, middle, high = quartiles
    axes.fill_between(generations, low, high, color=colour, alpha=0.2, linewidth=0)
    axes.plot(generations, middle, color=colour, linewidth=1.4, marker="." if len(generations) < 3 else "")


def _finished(summary: Summary) -> Files:
    """The share of runs finished. A line's style shows its rule set, and its colour its other settings."""
    groups = summary.groups
    others = [name for name in summary.varied if name != "rules"]
    colours = dict(zip(dict.fromkeys(group.label(others) for group in groups), cycle(COLOURS)))
    styles = dict(zip(dict.fromkeys(group.axes["rules"] for group in groups), cycle(_LINE_STYLES)))
    with styled_figure(*_SIZE) as figure:
        by_generation, by_time = figure.subplots(1, 2, sharey=True)
        for axes, time in ((by_generation, "generations"), (by_time, "seconds")):
            times = [max(row[time], _EARLIEST) for group in groups for row in group.rows]
            start = min(min(times) / 1.5, max(times) / 10)  # A shorter axis might have just one label.
            for group in groups:
                corners = _staircase(group.to_finish(time), start, max(row[time] for row in group.rows))
                style = {"color": colours[group.label(others)], "linestyle": styles[group.axes["rules"]]}
                axes.step(*corners, where="post", **style)
            axes.set_xscale("log")
            _plain_ticks(axes.xaxis)
        by_generation.set(xlabel="Generations", ylabel="Runs finished", ylim=(-0.02, 1.02))
        by_generation.yaxis.set_major_formatter(ticker.PercentFormatter(1))
        by_time.set(xlabel="Seconds, on one core")
        names = list(dict.fromkeys(["rules", "nodes", *others]))
        labels = [f"{group.label(names)} ({group.finished} of {len(group.rows)})" for group in groups]
        _legend(figure, list(by_generation.lines), labels)
        return _png_and_svg(figure, "finished")


def _staircase(values: list[float], start: float, end: float) -> tuple[list[float], list[float]]:
    """The corners of a curve of the share of runs finished. It stops at `end`, with the longest run."""
    finishes = sorted(max(value, start) for value in values if math.isfinite(value))
    shares = [count / len(values) for count in range(len(finishes) + 1)]
    return [start, *finishes, max(end, start)], [*shares, shares[-1]]


def _outcome(summary: Summary) -> Files:
    """Every run against the first axis that was varied. Settings on the other axes get a line each."""
    axis, *others = summary.varied or ["nodes"]
    groups = summary.groups
    is_numeric = all(type(group.axes[axis]) in (int, float) for group in groups)
    if is_numeric:
        groups = sorted(groups, key=lambda group: group.axes[axis])
    names = {group.axes[axis]: group.value(axis) for group in groups}
    if axis == "nodes":
        place_of = {value: math.log10(value) for value in names}
    else:
        place_of = {value: value if is_numeric else index for index, value in enumerate(names)}
    places = list(place_of.values())
    series = defaultdict(list)
    for group in sorted(groups, key=lambda group: place_of[group.axes[axis]]):
        series[group.label(others or ["rules"])].append((place_of[group.axes[axis]], group))

    with styled_figure(*_SIZE) as figure:
        left, found = figure.subplots(1, 2, sharex=True)
        # If no run has finished, all stopped at the same generation, so their scores are shown instead.
        left_column = "generations" if any(group.finished for group in groups) else "score"
        span = (places[-1] - places[0]) or 1
        lines = []
        for index, (points, colour) in enumerate(zip(series.values(), cycle(COLOURS))):
            shift = span * 0.05 * ((index + 0.5) / len(series) - 0.5)  # So that no series hides another.
            shifted = [(place + shift, group) for place, group in points]
            _draw_series(left, left_column, shifted, colour)
            lines.append(_draw_series(found, RETURN if summary.has_tasks else "found", shifted, colour))
        if left_column == "generations":
            title = "To finish (\N{WHITE UP-POINTING TRIANGLE} unfinished)"
            left.set(yscale="log", ylabel="Generations", title=title)
            fewest, most = left.get_ylim()
            left.set_ylim(min(fewest, most / 10), most * 1.1)
            _plain_ticks(left.yaxis)
        else:
            fresh = "episodes" if summary.has_tasks else "mazes"
            left.set(ylabel=f"Mean score on fresh {fresh}", title="The final brain (no run finished)")
        if summary.has_tasks:
            found.set(ylabel="Mean return on fresh episodes", title="The final brain")
        else:
            found.set(ylabel="Fresh mazes won", title="The final brain")
            _percent_axis(found)
        step = math.ceil(len(places) / _MOST_TICKS)
        for panel in (left, found):
            panel.set_xlabel("Neurons" if axis == "nodes" else axis)
            panel.set_xlim(places[0] - span / 12, places[-1] + span / 12)
            panel.set_xticks(places[::step], [textwrap.fill(name, 40) for name in names.values()][::step])
            if not is_numeric:  # Mazes' names may be too long to stand side by side.
                for label in panel.get_xticklabels():
                    label.set(rotation=30, horizontalalignment="right")
            panel.xaxis.set_minor_locator(ticker.NullLocator())
        _legend(figure, lines, list(series), "Median, and each run")
        return _png_and_svg(figure, "outcome")


def _draw_series(axes: Axes, column: str, points: list[tuple[float, Group]], colour: str) -> Line2D:
    """Return the line through the medians."""
    places, groups = zip(*points, strict=True)
    if column == "generations":
        medians = [median(group.to_finish(column)) for group in groups]
    else:
        medians = [group.median(column) for group in groups]
    (line,) = axes.plot(places, medians, "-_", color=colour, ms=14)
    runs = [(place, row) for place, group in points for row in group.rows if not row["error"]]
    for complete, style in ((True, {"marker": "o", "ms": 4}), (False, {"marker": "^", "fillstyle": "none"})):
        across = [place for place, row in runs if row["complete"] == complete]
        up = [row[column] for _, row in runs if row["complete"] == complete]
        axes.plot(across, up, linestyle="", color=colour, alpha=0.55, **style)
    return line


def _percent_axis(axes: Axes) -> None:
    """From 0 to just above the highest share, so that early gains can be seen."""
    top = min(max(axes.get_ylim()[1], 0.05), 1)
    axes.set_ylim(-0.04 * top, 1.04 * top)
    axes.yaxis.set_major_locator(ticker.MaxNLocator(6, steps=[1, 2, 5]))
    axes.yaxis.set_major_formatter(ticker.PercentFormatter(1, decimals=0))


def _legend(figure: Figure, lines: list[Line2D], labels: list[str], title: str | None = None) -> None:
    if len(labels) > _MOST_IN_A_LEGEND:
        return
    # The words are set afterwards, since matplotlib may drop a label that starts with an underscore.
    legend = figure.legend(lines, [""] * len(lines), loc="outside right center", title=title)
    for text, label in zip(legend.get_texts(), labels, strict=True):
        text.set_text(textwrap.fill(label, 50))


def _png_and_svg(figure: Figure, stem: str) -> Files:
    return {f"{stem}.png": figure_bytes(figure), f"{stem}.svg": figure_bytes(figure, "svg")}


def _plain_ticks(axis: Axis) -> None:
    """Write 1,000 rather than 10³, and give a short axis more ticks in each power of ten."""
    low, high = axis.get_view_interval()
    if high < 40 * low:
        axis.set_major_locator(ticker.LogLocator(subs=(1, 2, 5)))
    else:
        axis.set_major_locator(ticker.LogLocator(subs=(1, 3) if high < 300 * low else (1,)))
    axis.set_major_formatter("{x:,g}")
    axis.set_minor_formatter(ticker.NullFormatter())
