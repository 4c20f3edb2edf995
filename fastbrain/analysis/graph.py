"""A brain as a NetworkX graph."""

from collections.abc import Iterable

import networkx as nx
import numpy as np

from fastbrain import model
from fastbrain.brain import Brain, distinct

Route = tuple[int, ...]


def to_networkx(brain: Brain) -> "nx.MultiDiGraph[int]":
    """Each connection is an edge, keyed uniquely; `order` is its place in its neuron's list."""
    graph: nx.MultiDiGraph[int] = nx.MultiDiGraph(neurons=brain.nodes)
    neurons = list(brain.neurons(distinct(np.array(list(model.NAMES)), brain.connected)))
    for number, (kind, voltage, _) in neurons:
        graph.add_node(
            number, label=model.describe(number), role=model.role(number), kind=kind, voltage=voltage
        )
    edges = (
        (number, target, order) for number, neuron in neurons for order, target in enumerate(neuron.targets)
    )
    for key, (source, target, order) in enumerate(edges):
        graph.add_edge(source, target, key=key, order=order)
    return graph


def shortest_routes(connections: Iterable[tuple[int, int]]) -> dict[tuple[int, int], Route]:
    """The shortest route for each (sensor, motor) that has one."""
    graph: nx.DiGraph[int] = nx.DiGraph()
    graph.add_nodes_from(model.SENSORS)
    graph.add_edges_from(connections)
    routes = {sensor: nx.single_source_shortest_path(graph, sensor) for sensor in model.SENSORS}
    return {
        (sensor, motor): tuple(routes[sensor][motor])
        for sensor in model.SENSORS
        for motor in model.MOTORS
        if motor in routes[sensor]
    }
