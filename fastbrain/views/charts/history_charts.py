"""A run's history as charts."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from fastbrain.evolution.lineage import Record
from fastbrain.views import theme
from fastbrain.views.charts import figure_bytes, styled_figure

if TYPE_CHECKING:
    from fastbrain.simulation.arena import Arena

# Narrow, so that the lettering is still legible when a phone shrinks it.
_WIDTH = 5.6


def learning_curve(history: Sequence[Record], arena: Arena) -> bytes:
    generations = [record.generation for record in history]
    curves = arena.words.curves([record.score for record in history], [record.found for record in history])
    (label, values), (other_label, other_values) = curves.lines.items()
    with styled_figure(_WIDTH, 3.6) as figure:
        axes = _by_generation(figure, history, curves.axis, values)
        axes.lines[0].set(label=label, zorder=3)
        axes.plot(generations, other_values, color=theme.FAINT, linewidth=1.1, label=other_label)
        if curves.limits:
            axes.set_ylim(curves.limits)
        wins = [index for index, record in enumerate(history) if record.mutant_won]
        won_at = [generations[index] for index in wins]
        heights = [values[index] for index in wins]
        axes.plot(won_at, heights, "o", color=theme.ORANGE, markersize=4, label="mutant win", zorder=4)
        if deaths := [record.generation for record in history if record.outcome == "died_out"]:
            axes.vlines(
                deaths, *axes.get_ylim(), colors=theme.RED, linestyles="dashed", label="line died out"
            )
        figure.legend(loc="outside upper center", ncols=2 if deaths else 3)
        return figure_bytes(figure, "svg")


def ticks_chart(history: Sequence[Record], arena: Arena) -> bytes:
    ticks = [record.control_ticks for record in history]
    return _line_chart(history, f"Mean ticks in {arena.words.a_game}", ticks)


def circuit_chart(history: Sequence[Record]) -> bytes:
    """The circuit's hidden neurons or, for a run in format 1, which did not count those, all its neurons."""
    hidden = [record.hidden for record in history if record.hidden is not None]
    if len(hidden) == len(history):
        return _line_chart(history, "Hidden neurons in the circuit", hidden)
    return _line_chart(
        history, "Circuit, with its sensors\nand motors", [record.circuit for record in history]
    )


def _line_chart(history: Sequence[Record], label: str, values: Sequence[float]) -> bytes:
    with styled_figure(_WIDTH, 2.6) as figure:
        axes = _by_generation(figure, history, label, values)
        axes.set_ylim(0, max([*values, 1]) * 1.08)
        axes.yaxis.set_major_locator(MaxNLocator(5, integer=True))
        return figure_bytes(figure, "svg")


def _by_generation(figure: Figure, history: Sequence[Record], label: str, values: Sequence[float]) -> Axes:
    axes = figure.subplots()
    generations = [record.generation for record in history]
    axes.plot(generations, values, linewidth=1.4, marker="." if len(history) < 3 else "")
    axes.set(xlabel="Generation", ylabel=label)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    return axes
