"""A sweep's summary as two plots."""

import math
from collections import defaultdict
from itertools import cycle
from statistics import median

from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter, NullLocator, PercentFormatter

from fastbrain.base.words import short_count
from fastbrain.evolution.rules import as_typed
from fastbrain.sweeps.summary import Group, Summary
from fastbrain.views.charts import COLOURS, figure_bytes, styled_figure

FINISHED, OUTCOME = "finished.png", "outcome.png"

_LINE_STYLES = ("-", "--", ":", "-.")
_EARLIEST = 1e-3  # A logarithmic axis has no zero.
_MOST_IN_A_LEGEND = 20


def figures(summary: Summary) -> dict[str, bytes]:
    return {FINISHED: _finished(summary)} | _outcome(summary)


def _finished(summary: Summary) -> bytes:
    """The share of runs finished. A line's style tells its rule set, and its colour the rest."""
    groups, others = summary.groups, [name for name in summary.varied if name != "rules"]
    colours = dict(zip(dict.fromkeys(group.label(others) for group in groups), cycle(COLOURS)))
    styles = dict(zip(dict.fromkeys(group.axes["rules"] for group in groups), cycle(_LINE_STYLES)))
    with styled_figure(10.5, 4.4) as figure:
        by_generation, by_time = figure.subplots(1, 2, sharey=True)
        for axes, time in ((by_generation, "generations"), (by_time, "seconds")):
            times = [max(row[time], _EARLIEST) for group in groups for row in group.rows]
            start = min(min(times) / 1.5, max(times) / 10)  # A shorter axis might have just one label.
            for group in groups:
                corners = _staircase(group.to_finish(time), start, max(row[time] for row in group.rows))
                look = {"color": colours[group.label(others)], "linestyle": styles[group.axes["rules"]]}
                axes.step(*corners, where="post", **look)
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
    """The share of all runs finished, up to `end`, beyond which none was followed."""
    finishes = sorted(max(value, start) for value in values if math.isfinite(value))
    shares = [count / len(values) for count in range(len(finishes) + 1)]
    return [start, *finishes, max(end, start)], [*shares, shares[-1]]


def _outcome(summary: Summary) -> dict[str, bytes]:
    """Every run against the first thing that was varied, with a line of medians for each of the rest."""
    axis, *others = summary.varied or ["nodes"]
    values = list(dict.fromkeys(group.axes[axis] for group in summary.groups))
    is_scale = all(type(value) in (int, float) for value in values)
    values = sorted(values) if is_scale else values
    places = [
        math.log10(value) if axis == "nodes" else value if is_scale else index
        for index, value in enumerate(values)
    ]
    series = defaultdict(list)
    for group in sorted(summary.groups, key=lambda group: values.index(group.axes[axis])):
        series[group.label(others or ["rules"])].append((places[values.index(group.axes[axis])], group))

    with styled_figure(10.5, 4.4) as figure:
        panels = generations, found = figure.subplots(1, 2, sharex=True)
        span = (places[-1] - places[0]) or 1
        for index, ((name, points), colour) in enumerate(zip(series.items(), cycle(COLOURS))):
            shift = span * 0.05 * ((index + 0.5) / len(series) - 0.5)  # So that no series hides another.
            _draw_series(
                generations, found, [(place + shift, group) for place, group in points], name, colour
            )
        generations.set(
            yscale="log", ylabel="Generations", title="To finish (\N{WHITE UP-POINTING TRIANGLE} unfinished)"
        )
        fewest, most = generations.get_ylim()
        generations.set_ylim(min(fewest, most / 10), most * 1.1)
        _plain_ticks(generations.yaxis)
        found.set(ylabel="Fresh mazes won", ylim=(-0.04, 1.04), title="The final brain")
        found.yaxis.set_major_formatter(PercentFormatter(1))
        names = [
            short_count(value) if axis == "nodes" else value if axis == "maze" else as_typed(value)
            for value in values
        ]
        for panel in panels:
            panel.set(
                xlabel="Neurons" if axis == "nodes" else axis,
                xlim=(places[0] - span / 12, places[-1] + span / 12),
            )
            panel.set_xticks(places[:: -(-len(places) // 10)], names[:: -(-len(places) // 10)])
            panel.xaxis.set_minor_locator(NullLocator())
        if len(series) <= _MOST_IN_A_LEGEND:
            figure.legend(loc="outside right center", title="Median, and each run")
        return {OUTCOME: figure_bytes(figure), OUTCOME.replace(".png", ".svg"): figure_bytes(figure, "svg")}


def _draw_series(
    generations: Axes, found: Axes, points: list[tuple[float, Group]], name: str, colour: str
) -> None:
    places, groups = zip(*points, strict=True)
    generations.plot(
        places, [median(group.to_finish("generations")) for group in groups], "-_", color=colour, ms=14
    )
    found.plot(places, [group.median("found") for group in groups], "-_", color=colour, ms=14, label=name)
    runs = [(place, row) for place, group in points for row in group.rows if not row["error"]]
    for complete, look in ((True, {"marker": "o", "ms": 4}), (False, {"marker": "^", "fillstyle": "none"})):
        chosen = [(place, row) for place, row in runs if row["complete"] == complete]
        for panel, column in ((generations, "generations"), (found, "found")):
            across, up = [place for place, _ in chosen], [row[column] for _, row in chosen]
            panel.plot(across, up, linestyle="", color=colour, alpha=0.55, **look)


def _plain_ticks(axis: Axis) -> None:
    low, high = axis.get_view_interval()
    axis.set_major_locator(
        LogLocator(subs=(1, 2, 5) if high < 40 * low else (1, 3) if high < 300 * low else (1,))
    )
    axis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:,g}"))
    axis.set_minor_formatter(NullFormatter())
