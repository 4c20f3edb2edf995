"""A sweep's summary as two plots."""

import math
from collections import defaultdict
from itertools import cycle
from statistics import median

from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter, NullLocator, PercentFormatter

from fastbrain.sweeps.summary import Group, Summary
from fastbrain.views.charts import COLOURS, figure_bytes, styled_figure

FINISHED = "finished.png"
OUTCOME = "outcome.png"

_LINE_STYLES = ("-", "--", ":", "-.")
_EARLIEST = 1e-3  # A logarithmic axis has no zero.
_MOST_IN_A_LEGEND = 20
_MOST_TICKS = 10


def figures(summary: Summary) -> dict[str, bytes]:
    return {FINISHED: _finished(summary)} | _outcome(summary)


def _finished(summary: Summary) -> bytes:
    """The share of runs finished. A line's style shows its rule set, and its colour its other settings."""
    groups = summary.groups
    others = [name for name in summary.varied if name != "rules"]
    colours = dict(zip(dict.fromkeys(group.label(others) for group in groups), cycle(COLOURS)))
    styles = dict(zip(dict.fromkeys(group.axes["rules"] for group in groups), cycle(_LINE_STYLES)))
    with styled_figure(10.5, 4.4) as figure:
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
        by_generation.yaxis.set_major_formatter(PercentFormatter(1))
        by_time.set(xlabel="Seconds, on one core")
        names = list(dict.fromkeys(["rules", "nodes", *others]))
        labels = [f"{group.label(names)} ({group.finished} of {len(group.rows)})" for group in groups]
        if len(labels) <= _MOST_IN_A_LEGEND:
            figure.legend(by_generation.lines, labels, loc="outside right center")
        return figure_bytes(figure)


def _staircase(values: list[float], start: float, end: float) -> tuple[list[float], list[float]]:
    """The corners of a curve of the share of runs finished. It stops at `end`, with the longest run."""
    finishes = sorted(max(value, start) for value in values if math.isfinite(value))
    shares = [count / len(values) for count in range(len(finishes) + 1)]
    return [start, *finishes, max(end, start)], [*shares, shares[-1]]


def _outcome(summary: Summary) -> dict[str, bytes]:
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

    with styled_figure(10.5, 4.4) as figure:
        generations, found = figure.subplots(1, 2, sharex=True)
        span = (places[-1] - places[0]) or 1
        for index, ((name, points), colour) in enumerate(zip(series.items(), cycle(COLOURS))):
            shift = span * 0.05 * ((index + 0.5) / len(series) - 0.5)  # So that no series hides another.
            shifted = [(place + shift, group) for place, group in points]
            _draw_series(generations, found, shifted, name, colour)
        generations.set(
            yscale="log", ylabel="Generations", title="To finish (\N{WHITE UP-POINTING TRIANGLE} unfinished)"
        )
        fewest, most = generations.get_ylim()
        generations.set_ylim(min(fewest, most / 10), most * 1.1)
        _plain_ticks(generations.yaxis)
        found.set(ylabel="Fresh mazes won", ylim=(-0.04, 1.04), title="The final brain")
        found.yaxis.set_major_formatter(PercentFormatter(1))
        step = math.ceil(len(places) / _MOST_TICKS)
        for panel in (generations, found):
            panel.set_xlabel("Neurons" if axis == "nodes" else axis)
            panel.set_xlim(places[0] - span / 12, places[-1] + span / 12)
            panel.set_xticks(places[::step], list(names.values())[::step])
            panel.xaxis.set_minor_locator(NullLocator())
        if len(series) <= _MOST_IN_A_LEGEND:
            figure.legend(loc="outside right center", title="Median, and each run")
        return {OUTCOME: figure_bytes(figure), OUTCOME.replace(".png", ".svg"): figure_bytes(figure, "svg")}


def _draw_series(
    generations: Axes, found: Axes, points: list[tuple[float, Group]], name: str, colour: str
) -> None:
    places, groups = zip(*points, strict=True)
    medians = [median(group.to_finish("generations")) for group in groups]
    generations.plot(places, medians, "-_", color=colour, ms=14)
    found.plot(places, [group.median("found") for group in groups], "-_", color=colour, ms=14, label=name)
    runs = [(place, row) for place, group in points for row in group.rows if not row["error"]]
    for complete, style in ((True, {"marker": "o", "ms": 4}), (False, {"marker": "^", "fillstyle": "none"})):
        chosen = [(place, row) for place, row in runs if row["complete"] == complete]
        for panel, column in ((generations, "generations"), (found, "found")):
            across = [place for place, _ in chosen]
            up = [row[column] for _, row in chosen]
            panel.plot(across, up, linestyle="", color=colour, alpha=0.55, **style)


def _plain_ticks(axis: Axis) -> None:
    """Write 1,000 rather than 10³, and give a short axis more ticks in each power of ten."""
    low, high = axis.get_view_interval()
    if high < 40 * low:
        axis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    else:
        axis.set_major_locator(LogLocator(subs=(1, 3) if high < 300 * low else (1,)))
    axis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:,g}"))
    axis.set_minor_formatter(NullFormatter())
