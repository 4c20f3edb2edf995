"""Where a diagram's neurons go: in layers found by `dot` or, for a hairball, on a grid."""

import math
from itertools import pairwise
from statistics import fmean

import graphviz
import networkx as nx

from fastbrain import model
from fastbrain.views.selection import Selection

# `dot` is quick on shallow trees of any size shown, but takes minutes on many loops or many layers.
MOST_LOOPS_IN_LAYERS = 60
MOST_LAYERS = 30
_MANY_NEURONS = 50
_GRID_INCHES = (0.72, 0.5)
_ORDERING_SWEEPS = 8


def is_hairball(selection: Selection) -> bool:
    graph = _undirected(selection)
    loops = len(selection.connections) - len(graph) + nx.number_connected_components(graph)
    return loops > MOST_LOOPS_IN_LAYERS or _most_layers(selection) > MOST_LAYERS


def _most_layers(selection: Selection) -> int:
    """The longest chain of neurons, counting all of each knot that it passes through."""
    knots = nx.condensation(nx.DiGraph(list(selection.connections)))
    depths: dict[int, int] = {}
    for knot in nx.topological_sort(knots):
        before = max((depths[earlier] for earlier in knots.predecessors(knot)), default=0)
        depths[knot] = before + len(knots.nodes[knot]["members"])
    return max(depths.values(), default=0)


def in_layers(graph: graphviz.Digraph, selection: Selection) -> None:
    if len(selection.kinds) > _MANY_NEURONS:
        graph.attr(pack="14", nodesep="0.1", ranksep="0.45", dpi="80")
        graph.edge(str(model.SENSORS[0]), str(model.MOTORS[0]), style="invis")  # Packs them as one island.
    else:
        is_bare = len(selection.kinds) == len(model.NAMES)
        graph.attr(nodesep="0.35", ranksep="3.6" if is_bare else "1.1", dpi="130")
    graph.attr(layout="dot", rankdir="LR")
    for rank, numbers in (("source", model.SENSORS), ("sink", model.MOTORS)):
        with graph.subgraph() as column:
            column.attr(rank=rank)
            for number in numbers:
                column.node(str(number))
            for upper, lower in pairwise(numbers):
                column.edge(str(upper), str(lower), style="invis")


def on_a_grid(graph: graphviz.Digraph, selection: Selection) -> None:
    """Columns follow the flow from sensors to motors, and rows keep neighbours near each other."""
    hidden = sorted(
        set(selection.kinds) - set(model.NAMES), key=lambda number: (selection.flow[number], number)
    )
    rows = max(math.isqrt(len(hidden)), 1)
    columns = [hidden[start : start + rows] for start in range(0, len(hidden), rows)]
    height = {
        number: (row - 1.5) * max(rows / 4, 2.6)
        for ends in (model.SENSORS, model.MOTORS)
        for row, number in enumerate(ends)
    }
    neighbours = _undirected(selection)
    for column in columns * _ORDERING_SWEEPS:
        pull = {
            number: fmean([height[other] for other in neighbours[number] if other in height] or [0])
            for number in column
        }
        for row, number in enumerate(sorted(column, key=pull.__getitem__)):
            height[number] = row - (len(column) - 1) / 2

    graph.attr(layout="neato", splines="line", dpi="96")
    across = {number: float(index) for index, column in enumerate(columns) for number in column}
    across |= dict.fromkeys(model.SENSORS, -3.0) | dict.fromkeys(model.MOTORS, len(columns) + 2.0)
    for number, column_index in across.items():
        x, y = column_index * _GRID_INCHES[0], -height[number] * _GRID_INCHES[1]
        graph.node(str(number), pos=f"{x:.2f},{y:.2f}!")


def _undirected(selection: Selection) -> "nx.Graph[int]":
    graph: nx.Graph[int] = nx.Graph(list(selection.connections))
    graph.add_nodes_from(selection.kinds)
    return graph
