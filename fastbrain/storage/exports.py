"""A brain in each format that can be written."""

import json
from collections.abc import Callable, Iterable

from fastbrain.base.errors import FastbrainError
from fastbrain.base.limits import MAX_CLASSIC_EXPORT_NODES
from fastbrain.brain import Brain
from fastbrain.storage import classic_format, native_format


def _classic(brain: Brain) -> Iterable[bytes]:
    if brain.nodes > MAX_CLASSIC_EXPORT_NODES:
        raise FastbrainError(
            f"the classic format lists every neuron, so its limit is {MAX_CLASSIC_EXPORT_NODES:,}; "
            f"this brain has {brain.nodes:,}"
        )
    return classic_format.write(brain)


def _graphml(brain: Brain) -> Iterable[str]:
    import networkx as nx

    yield '<?xml version="1.0" encoding="UTF-8"?>\n'
    yield from (line + "\n" for line in nx.generate_graphml(brain.to_networkx(), named_key_ids=True))


def _json(brain: Brain) -> Iterable[str]:
    import networkx as nx

    yield from json.JSONEncoder(indent=1).iterencode(nx.node_link_data(brain.to_networkx(), edges="edges"))
    yield "\n"


FORMATS: dict[str, Callable[[Brain], Iterable[str | bytes]]] = {
    "fastbrain": native_format.write,
    "classic": _classic,
    "graphml": _graphml,
    "json": _json,
}
