"""Where a diagram's neurons and arrows go.

The sensors and motors stand in two columns, with the hidden neurons between them. If those are few, each is
placed so that its arrows can be followed: that layout is the *foreground*. If they are many, as in a
hairball, they fill a grid, and the arrows run straight and faint.
"""

import math
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from statistics import fmean

import numpy as np

from fastbrain import model
from fastbrain.analysis.selection import Connection, Selection
from fastbrain.views.diagram import style
from fastbrain.views.diagram.edge_routing import Company, Outline, route_arrows
from fastbrain.views.diagram.node_placement import Points, place
from fastbrain.views.diagram.straight_routes import routes_between, straightened

MOST_HIDDEN_IN_FOREGROUND = 32
MOST_IN_FOREGROUND = MOST_HIDDEN_IN_FOREGROUND + len(model.NAMES)

# Distances, in points.
_ROW = 50
_GAP = 34  # Between neighbours in a row.
_INSET = 84  # From the sensors or motors to the hidden neurons.
_GRID_ROW = 34
_GRID_GAP = 10

_DARK_WEIGHT = 3.0  # How much more it matters that a dark arrow is short and clear.
_GRID_ASPECT = 1.2
_ORDERING_SWEEPS = 8

# `dot` is quick on shallow trees of any size shown, but takes minutes on many loops or many layers.
MOST_LOOPS = 60
MOST_LAYERS = 30


@dataclass(frozen=True)
class Layout:
    places: dict[int, complex]  # x + iy, in points.
    curves: dict[Connection, Points]  # A hairball has none.
    is_hairball: bool = False

    @property
    def width(self) -> float:
        return (self.places[model.MOTORS[0]] - self.places[model.SENSORS[0]]).real

    @classmethod
    def of(cls, selection: Selection) -> "Layout":
        if _fits_foreground(selection):
            return cls.traceable(selection, {})
        return cls(_grid(selection), {}, is_hairball=True)

    @classmethod
    def traceable(cls, selection: Selection, drawn_with: Company) -> "Layout":
        """No arrow passes behind a neuron that it does not touch."""
        outlines = {
            number: style.outline(number, kind, selection.names) for number, kind in selection.kinds.items()
        }
        foreground = _foreground(selection, outlines)
        tenths = 10
        while True:  # Spread the neurons out until every arrow finds a way between them.
            places = {number: point * tenths / 10 for number, point in foreground.items()}
            curves = route_arrows(selection.connections, places, outlines, drawn_with, selection.dark)
            if curves is not None:
                return cls(places, curves)
            tenths += 1


def _fits_foreground(selection: Selection) -> bool:
    return len(selection.hidden) <= MOST_HIDDEN_IN_FOREGROUND


def _columns(selection: Selection, width: float, rows_apart: float) -> dict[int, complex]:
    """The places of the sensors and the motors. Fewer motors are spread over the same height."""
    return {
        number: complex(x, -((row + 0.5) * len(model.SENSORS) / len(numbers) - 0.5) * rows_apart)
        for x, numbers in ((0, model.SENSORS), (width, selection.motors))
        for row, number in enumerate(numbers)
    }


def _foreground(selection: Selection, outlines: Mapping[int, Outline]) -> dict[int, complex]:
    """The dark routes are laid out first, and the other neurons then find places round them."""
    hidden, dark = selection.hidden, selection.dark
    if any(selection.senses) and len(hidden) <= 2:  # The formulas take room on the left.
        rows_apart, columns = 2, 3  # `rows_apart` is from one sensor to the next.
    elif len(hidden) <= 8:
        rows_apart, columns = 2, 5
    elif len(hidden) <= 18:
        rows_apart, columns = 3, 7
    else:
        rows_apart, columns = 4, 9
    columns = max([columns, *(len(route) - 2 for route in routes_between(selection.names, dark))])
    widest = max((outlines[number].width for number in hidden), default=0)
    pitch = math.ceil(max(widest + _GAP, 84))
    across, down = np.meshgrid(_INSET + (np.arange(columns) + 0.5) * pitch, np.arange(3 * rows_apart + 1))
    fixed = straightened(
        _columns(selection, 2 * _INSET + columns * pitch, rows_apart * _ROW), dark, widest + _GAP / 2
    )
    weights = dict.fromkeys(selection.connections, 0.0) | dict.fromkeys(dark, _DARK_WEIGHT)
    rest = [number for number in hidden if number not in fixed]
    return place(fixed, rest, (across - 1j * _ROW * down).ravel(), weights if dark else selection.weights)


def _grid(selection: Selection) -> dict[int, complex]:
    """Columns follow the flow from sensors to motors, and rows keep neighbours near each other."""
    hidden = sorted(selection.hidden, key=lambda number: (selection.flow[number], number))
    widest = max(
        style.outline(number, selection.kinds[number], selection.names, small=True).width for number in hidden
    )
    cell = widest + _GRID_GAP
    rows = max(math.ceil(math.sqrt(len(hidden) * cell / (_GRID_ASPECT * _GRID_ROW))), 7)
    columns = [hidden[start : start + rows] for start in range(0, len(hidden), rows)]
    places = _columns(selection, 2 * _INSET + (len(columns) + 1) * cell, (rows - 1) * _GRID_ROW / 3)
    neighbours = defaultdict(list)
    for source, target in selection.connections:
        neighbours[source].append(target)
        neighbours[target].append(source)
    depth = dict.fromkeys(hidden, rows / 2)
    depth |= {number: -point.imag / _GRID_ROW for number, point in places.items()}
    for column in columns * _ORDERING_SWEEPS:
        column.sort(key=lambda number: fmean([depth[other] for other in neighbours[number]] or [rows]))
        depth |= {number: row for row, number in enumerate(column)}
    return places | {
        number: complex(_INSET + (index + 1) * cell, -depth[number] * _GRID_ROW)
        for index, column in enumerate(columns)
        for number in column
    }


def suits_layers(selection: Selection) -> bool:
    """Whether to leave the layout to `dot`."""
    arrows = list(selection.connections)
    is_part_of_a_hairball = selection.too_far and not selection.is_small  # A part may look like a tree.
    has_many_loops = len(arrows) - len(selection.kinds) > MOST_LOOPS
    if _fits_foreground(selection) or is_part_of_a_hairball or has_many_loops:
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
