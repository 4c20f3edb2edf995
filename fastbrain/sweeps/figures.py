"""A sweep's summary as a table and a plot."""

import math
from collections.abc import Iterator
from itertools import cycle

from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter, PercentFormatter

from fastbrain.base.words import short_count
from fastbrain.sweeps.folder import csv_line
from fastbrain.sweeps.summary import Estimate, Summary, estimate
from fastbrain.views.plots import COLOURS, figure_bytes, styled_figure

_LINE_STYLES = {"standard": "-", "classic": "--"}
_EARLIEST = 1e-3  # A logarithmic axis has no zero.


def table_text(summary: Summary) -> str:
    rows = [("Rules", "Nodes", "Finished", "Median generations (95%)", "Median seconds (95%)")]
    for (rules, nodes), setting in summary.items():
        failed = f", {setting.failed} failed" if setting.failed else ""
        finished = f"{setting.finished} of {len(setting.generations)}{failed}"
        generations, seconds = estimate(setting.generations), estimate(setting.seconds)
        rows.append((rules, f"{nodes:,}", finished, _in_words(generations, 0), _in_words(seconds, 1)))
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


def table_csv(summary: Summary) -> Iterator[str]:
    measures = [f"{measure}_{part}" for measure in ("generations", "seconds") for part in Estimate._fields]
    yield csv_line(["rules", "nodes", "runs", "finished", "failed", *measures])
    for (rules, nodes), setting in summary.items():
        counts = len(setting.generations), setting.finished, setting.failed
        estimates = [*estimate(setting.generations), *estimate(setting.seconds)]
        yield csv_line([rules, nodes, *counts, *(value and round(value, 4) for value in estimates)])


def plot(summary: Summary) -> bytes:
    settings = summary.values()
    colours = dict(zip(sorted({nodes for _, nodes in summary}), cycle(COLOURS)))
    with styled_figure(10.5, 4.4) as figure:
        by_generation, by_time = figure.subplots(1, 2, sharey=True)
        for axes, curves in (
            (by_generation, [(setting.generations, setting.most_generations) for setting in settings]),
            (by_time, [(setting.seconds, setting.most_seconds) for setting in settings]),
        ):
            start = min(max(min(*values, end), _EARLIEST) for values, end in curves) / 1.5
            for (rules, nodes), (values, end) in zip(summary, curves, strict=True):
                corners = _staircase(values, start, end)
                axes.step(*corners, where="post", color=colours[nodes], linestyle=_LINE_STYLES[rules])
            _logarithmic(axes)
        by_generation.set(xlabel="Generations", ylabel="Runs finished", ylim=(-0.02, 1.02))
        by_generation.yaxis.set_major_formatter(PercentFormatter(1))
        by_time.set(xlabel="Seconds, on one core")
        labels = [
            f"{rules}, {short_count(nodes)} nodes ({setting.finished} of {len(setting.seconds)})"
            for (rules, nodes), setting in summary.items()
        ]
        figure.legend(by_generation.lines, labels, loc="outside right center")
        return figure_bytes(figure)


def _staircase(values: list[float], start: float, end: float) -> tuple[list[float], list[float]]:
    """The share of all runs finished, up to `end`, beyond which none was followed."""
    finishes = sorted(max(value, start) for value in values if math.isfinite(value))
    shares = [count / len(values) for count in range(len(finishes) + 1)]
    return [start, *finishes, max(end, start)], [*shares, shares[-1]]


def _logarithmic(axes: Axes) -> None:
    axes.set_xscale("log")
    low, high = axes.get_xlim()
    axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5) if high / low < 300 else (1,)))
    axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:,g}"))
    axes.xaxis.set_minor_formatter(NullFormatter())


def _in_words(value: Estimate, decimals: int) -> str:
    def number(amount: float) -> str:
        return f"{amount:,.{decimals}f}" if math.isfinite(amount) else "not reached"

    if value.low is None or value.high is None or math.isinf(value.low):
        return number(value.median)
    return f"{number(value.median)} ({number(value.low)} to {number(value.high)})"
