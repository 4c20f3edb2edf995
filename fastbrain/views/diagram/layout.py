"""Where a diagram's neurons and arrows go.

The sensors and motors stand in two columns. Between them is a stage, for the neurons whose arrows are to be
traced. In a hairball the others form a crowd below it, where they can hide none of those arrows.
"""

import math
from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from itertools import count, pairwise
from statistics import fmean

import numpy as np

from fastbrain import model
from fastbrain.analysis.importance import Connection, Importance
from fastbrain.analysis.routes import shortest_routes
from fastbrain.views.diagram import style
from fastbrain.views.diagram.edge_routing import Outline, arcs
from fastbrain.views.diagram.node_placement import Points, place
from fastbrain.views.diagram.selection import Selection

MOST_ON_STAGE = 32  # Hidden neurons.
MOST_STAGED = MOST_ON_STAGE + len(model.NAMES)

_ROW, _GAP, _WING = 50, 34, 84  # Between rows, between neighbours in a row, and beside a column's centre.
_CROWD_ROW, _CROWD_GAP, _CROWD_ASPECT = 34, 10, 1.8
_ORDERING_SWEEPS = 8


@dataclass(frozen=True)
class Layout:
    places: dict[int, complex]  # x + iy, in points.
    crowd: frozenset[int]
    curves: dict[Connection, Points]  # Of the arrows that can be traced.

    @classmethod
    def of(cls, selection: Selection, importance: Importance | None = None) -> "Layout":
        traced = list(selection.connections) if fits_the_stage(selection) else _main_routes(selection)
        on_stage = selection.hidden if fits_the_stage(selection) else _hidden_ends(traced)
        crowd = frozenset(selection.hidden) - set(on_stage)
        outlines = {
            number: style.outline(number, kind, small=number in crowd)
            for number, kind in selection.kinds.items()
        }
        cell = max((outlines[number].width for number in crowd), default=0) + _CROWD_GAP
        least_width = math.sqrt(_CROWD_ASPECT * len(crowd) * cell * _CROWD_ROW)
        weights = importance.weights if importance else {}
        arrows = {arrow: weights.get(arrow, 0.0) for arrow in traced}
        stage = _stage(on_stage, arrows, outlines, least_width)
        for tenths in count(10):  # With enough room there is a way for every arrow.
            places = {number: point * tenths / 10 for number, point in stage.items()}
            places |= _crowd(selection, crowd, places, cell)
            if (curves := arcs(traced, places, outlines)) is not None:
                break
        assert curves is not None
        return cls(places, crowd, curves)


def fits_the_stage(selection: Selection) -> bool:
    return len(selection.hidden) <= MOST_ON_STAGE


def _main_routes(selection: Selection) -> list[Connection]:
    """The shortest from each sensor to its matching motor, as far as the stage has room."""
    routes, arrows = shortest_routes(selection.connections), list[Connection]()
    for pair in zip(model.SENSORS, model.MOTORS, strict=True):
        more = [*arrows, *pairwise(routes.get(pair, ()))]
        arrows = more if len(_hidden_ends(more)) <= MOST_ON_STAGE else arrows
    return arrows


def _hidden_ends(arrows: list[Connection]) -> list[int]:
    return sorted({end for arrow in arrows for end in arrow} - set(model.NAMES))


def _stage(
    hidden: list[int], arrows: Mapping[Connection, float], outlines: Mapping[int, Outline], least_width: float
) -> dict[int, complex]:
    rows_apart = 2 if len(hidden) <= 8 else 3 if len(hidden) <= 18 else 4  # From one sensor to the next.
    columns = 5 if len(hidden) <= 8 else 7 if len(hidden) <= 18 else 9
    widest = max((outlines[number].width for number in hidden), default=0)
    pitch = math.ceil(max(widest + _GAP, 84, (least_width - 2 * _WING) / columns))
    across, down = np.meshgrid(_WING + (np.arange(columns) + 0.5) * pitch, np.arange(3 * rows_apart + 1))
    fixed = {
        number: complex(x, -row * rows_apart * _ROW)
        for x, numbers in ((0, model.SENSORS), (2 * _WING + columns * pitch, model.MOTORS))
        for row, number in enumerate(numbers)
    }
    return place(fixed, hidden, (across - 1j * _ROW * down).ravel(), arrows)


def _crowd(
    selection: Selection, crowd: Collection[int], stage: Mapping[int, complex], cell: float
) -> dict[int, complex]:
    """Columns follow the flow from sensors to motors, and rows keep neighbours near each other."""
    if not crowd:
        return {}
    corner = stage[model.MOTORS[-1]]
    ordered = sorted(crowd, key=lambda number: (selection.flow[number], number))
    rows = math.ceil(len(ordered) / (corner.real // cell - 1))
    columns = [ordered[start : start + rows] for start in range(0, len(ordered), rows)]
    neighbours = defaultdict(list)
    for source, target in selection.connections:
        neighbours[source].append(target)
        neighbours[target].append(source)
    depth = dict.fromkeys(crowd, rows // 2) | dict.fromkeys(stage, -rows)
    for column in columns * _ORDERING_SWEEPS:
        column.sort(key=lambda number: fmean([depth[other] for other in neighbours[number]] or [rows]))
        depth |= {number: row for row, number in enumerate(column)}
    left, top = (corner.real - (len(columns) - 1) * cell) / 2, corner.imag - 2 * _ROW
    return {
        number: complex(left + index * cell, top - depth[number] * _CROWD_ROW)
        for index, column in enumerate(columns)
        for number in column
    }


# `dot` is quick on shallow trees of any size shown, but takes minutes on many loops or many layers.
MOST_LOOPS = 60
MOST_LAYERS = 30


def suits_layers(selection: Selection) -> bool:
    arrows = list(selection.connections)
    is_fringe = selection.too_far and not selection.is_small  # A hairball's, which only looks like a tree.
    if is_fringe or len(arrows) - len(selection.kinds) > MOST_LOOPS:
        return False
    import networkx as nx  # Too slow to import for every run.

    graph = nx.DiGraph(arrows)
    loops = len(arrows) - len(graph) + nx.number_weakly_connected_components(graph)
    # The longest chain of neurons, counting all of each knot that it passes through.
    knots, depths = nx.condensation(graph), dict[int, int]()
    for knot in nx.topological_sort(knots):
        before = max((depths[earlier] for earlier in knots.predecessors(knot)), default=0)
        depths[knot] = before + len(knots.nodes[knot]["members"])
    return loops <= MOST_LOOPS and max(depths.values(), default=0) <= MOST_LAYERS
