import networkx as nx
import pytest

from fastbrain.paths import Paths
from support import random_brain


@pytest.mark.parametrize("seed", range(8))
def test_the_path_search_equals_networkx(seed):
    brain = random_brain(seed, 300, wired=40, degrees=(0, 3))
    graph, paths = brain.to_networkx(), Paths.of(brain)
    downstream = nx.multi_source_dijkstra_path_length(graph, {5, 6, 7, 8})
    upstream = nx.multi_source_dijkstra_path_length(graph.reverse(), {0, 1, 2, 3})
    on_a_path = paths.on_a_path
    found = zip(
        paths.numbers[on_a_path], paths.from_sensors[on_a_path], paths.to_motors[on_a_path], strict=True
    )
    assert set(found) == {
        (number, downstream[number], upstream[number]) for number in downstream.keys() & upstream
    }
