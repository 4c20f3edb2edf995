"""Whether a graph too large for the stage can be left to Graphviz's own layered layout."""

from fastbrain.views.selection import Selection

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
