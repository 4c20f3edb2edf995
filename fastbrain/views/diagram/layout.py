"""Where a diagram's neurons and arrows go.

The sensors and motors stand in two columns. Between them is the foreground, where each arrow can be followed.
If it cannot hold all the hidden neurons, it holds the main routes, and the rest go in the background below.
"""

import math
from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from itertools import pairwise
from statistics import fmean

import numpy as np

from fastbrain import model
from fastbrain.analysis.selection import Connection, Selection
from fastbrain.paths import shortest_routes
from fastbrain.views.diagram import style
from fastbrain.views.diagram.edge_routing import Outline, route_arrows
from fastbrain.views.diagram.node_placement import Points, place

MOST_HIDDEN_IN_FOREGROUND = 32
MOST_IN_FOREGROUND = MOST_HIDDEN_IN_FOREGROUND + len(model.NAMES)

# Distances, in points.
_ROW = 50
_GAP = 34  # Between neighbours in a row.
_INSET = 84  # From the sensors or motors to the hidden neurons.
_BACKGROUND_ROW = 34
_BACKGROUND_GAP = 10

_BACKGROUND_ASPECT = 1.8
_ORDERING_SWEEPS = 8

# `dot` is quick on shallow trees of any size shown, but takes minutes on many loops or many layers.
MOST_LOOPS = 60
MOST_LAYERS = 30


@dataclass(frozen=True)
class Layout:
    places: dict[int, complex]  # x + iy, in points.
    background: frozenset[int]
    curves: dict[Connection, Points]  # Of the arrows in the foreground.

    def is_in_background(self, arrow: Connection) -> bool:
        return bool(self.background) and arrow not in self.curves

    @classmethod
    def of(cls, selection: Selection) -> "Layout":
        if _fits_foreground(selection):
            arrows, hidden = list(selection.connections), selection.hidden
        else:
            arrows = _main_routes(selection)
            hidden = _hidden_ends(arrows)
        background = frozenset(selection.hidden) - set(hidden)
        outlines = {
            number: style.outline(number, kind, small=number in background)
            for number, kind in selection.kinds.items()
        }
        cell = max((outlines[number].width for number in background), default=0) + _BACKGROUND_GAP
        least_width = math.sqrt(_BACKGROUND_ASPECT * len(background) * cell * _BACKGROUND_ROW)
        weights = selection.weights
        foreground = _foreground(hidden, {arrow: weights[arrow] for arrow in arrows}, outlines, least_width)
        tenths = 10
        while True:  # Spread the neurons out until every arrow finds a way between them.
            places = {number: point * tenths / 10 for number, point in foreground.items()}
            places |= _background(selection, background, places, cell)
            if (curves := route_arrows(arrows, places, outlines)) is not None:
                return cls(places, background, curves)
            tenths += 1


def _fits_foreground(selection: Selection) -> bool:
    return len(selection.hidden) <= MOST_HIDDEN_IN_FOREGROUND


def _main_routes(selection: Selection) -> list[Connection]:
    """The shortest from each sensor to its matching motor, as far as the foreground has room."""
    routes = shortest_routes(selection.connections)
    arrows: list[Connection] = []
    for pair in zip(model.SENSORS, model.MOTORS, strict=True):
        with_route = [*arrows, *pairwise(routes.get(pair, ()))]
        if len(_hidden_ends(with_route)) <= MOST_HIDDEN_IN_FOREGROUND:
            arrows = with_route
    return arrows


def _hidden_ends(arrows: list[Connection]) -> list[int]:
    return sorted({end for arrow in arrows for end in arrow} - set(model.NAMES))


def _foreground(
    hidden: list[int], arrows: Mapping[Connection, float], outlines: Mapping[int, Outline], least_width: float
) -> dict[int, complex]:
    rows_apart = 2 if len(hidden) <= 8 else 3 if len(hidden) <= 18 else 4  # From one sensor to the next.
    columns = 5 if len(hidden) <= 8 else 7 if len(hidden) <= 18 else 9
    widest = max((outlines[number].width for number in hidden), default=0)
    pitch = math.ceil(max(widest + _GAP, 84, (least_width - 2 * _INSET) / columns))
    across, down = np.meshgrid(_INSET + (np.arange(columns) + 0.5) * pitch, np.arange(3 * rows_apart + 1))
    fixed = {
        number: complex(x, -row * rows_apart * _ROW)
        for x, numbers in ((0, model.SENSORS), (2 * _INSET + columns * pitch, model.MOTORS))
        for row, number in enumerate(numbers)
    }
    return place(fixed, hidden, (across - 1j * _ROW * down).ravel(), arrows)


def _background(
    selection: Selection, background: Collection[int], foreground: Mapping[int, complex], cell: float
) -> dict[int, complex]:
    """Columns follow the flow from sensors to motors, and rows keep neighbours near each other."""
    if not background:
        return {}
    corner = foreground[model.MOTORS[-1]]
    ordered = sorted(background, key=lambda number: (selection.flow[number], number))
    rows = math.ceil(len(ordered) / (corner.real // cell - 1))
    columns = [ordered[start : start + rows] for start in range(0, len(ordered), rows)]
    neighbours = defaultdict(list)
    for source, target in selection.connections:
        neighbours[source].append(target)
        neighbours[target].append(source)
    depth = dict.fromkeys(background, rows // 2) | dict.fromkeys(foreground, -rows)
    for column in columns * _ORDERING_SWEEPS:
        column.sort(key=lambda number: fmean([depth[other] for other in neighbours[number]] or [rows]))
        depth |= {number: row for row, number in enumerate(column)}
    left = (corner.real - (len(columns) - 1) * cell) / 2
    top = corner.imag - 2 * _ROW
    return {
        number: complex(left + index * cell, top - depth[number] * _BACKGROUND_ROW)
        for index, column in enumerate(columns)
        for number in column
    }


def suits_layers(selection: Selection) -> bool:
    """Whether to leave the layout to `dot`."""
    arrows = list(selection.connections)
    is_part_of_a_hairball = selection.too_far and not selection.is_small  # Which only looks like a tree.
    if (
        _fits_foreground(selection)
        or is_part_of_a_hairball
        or len(arrows) - len(selection.kinds) > MOST_LOOPS
    ):
        return False
    import networkx as nx  # Too slow to import for every run.

    graph = nx.DiGraph(arrows)
    loops = len(arrows) - len(graph) + nx.number_weakly_connected_components(graph)
    # The longest chain of neurons. A knot, whose neurons all reach each other, counts in full.
    knots = nx.condensation(graph)
    depths: dict[int, int] = {}
    for knot in nx.topological_sort(knots):
        before = max((depths[earlier] for earlier in knots.predecessors(knot)), default=0)
        depths[knot] = before + len(knots.nodes[knot]["members"])
    return loops <= MOST_LOOPS and max(depths.values(), default=0) <= MOST_LAYERS
