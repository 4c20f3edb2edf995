"""How a circuit grew, as a series of pictures in which each neuron keeps its place."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from fastbrain.analysis.selection import Connection, Selection
from fastbrain.evolution.lineage import Record
from fastbrain.views.diagram import style
from fastbrain.views.diagram.changes import MarkedCircuit
from fastbrain.views.diagram.layout import Layout

_MOST_STEPS = 100
# In all the steps together, since each has a place of its own.
_MOST_HIDDEN = 56
_MOST_ARROWS = 300


class Step(NamedTuple):
    win: Record | None  # None for the brain that the line began with.
    circuit: Selection


class Growth(NamedTuple):
    """The steps at which the circuit changed, oldest first."""

    steps: list[Step]
    lacks_room: bool  # For earlier steps.

    @classmethod
    def of(cls, newest_first: Iterable[Step]) -> "Growth":
        """Go back as far as one layout has room."""
        steps: list[Step] = []
        hidden: set[int] = set()
        arrows: set[Connection] = set()
        for step in newest_first:
            if steps and _wiring(step.circuit) == _wiring(steps[-1].circuit):
                steps[-1] = step
                continue
            hidden.update(step.circuit.hidden)
            arrows.update(step.circuit.connections)
            if len(steps) == _MOST_STEPS or len(hidden) > _MOST_HIDDEN or len(arrows) > _MOST_ARROWS:
                return cls(steps[::-1], lacks_room=True)
            steps.append(step)
        return cls(steps[::-1], lacks_room=False)


def marked(before: Selection, after: Selection) -> MarkedCircuit:
    """The later circuit with what left it put back. A branch may join or leave through a change elsewhere."""
    left = before.connections - after.connections
    old_kinds, new_kinds = _kinds_in(before), _kinds_in(after)
    return MarkedCircuit(
        replace(after, kinds=before.kinds | after.kinds, connections=after.connections + left),
        gained=after.connections - before.connections,
        lost=left,
        new_kinds=frozenset(
            number for number, kind in new_kinds.items() if old_kinds.get(number, kind) != kind
        ),
        gone=frozenset(before.hidden) - set(after.hidden),
    )


def common_layout(pictures: Sequence[MarkedCircuit]) -> Layout:
    """The last circuit's arrows are laid out first, and so most clearly."""
    kinds: dict[int, str] = {}
    drawn_with: dict[Connection, set[int]] = defaultdict(set)
    for picture in reversed(pictures):
        kinds |= dict.fromkeys(picture.selection.kinds, style.WIDEST_KIND)
        for arrow in picture.selection.connections:
            drawn_with[arrow].update(picture.selection.kinds)
    together = replace(pictures[-1].selection, kinds=kinds, connections=Counter(list(drawn_with)))
    return Layout.traceable(together, drawn_with)


def _kinds_in(circuit: Selection) -> dict[int, str]:
    """Without the sensors and motors that are drawn but lie on no path."""
    return {end: circuit.kinds[end] for arrow in circuit.connections for end in arrow}


def _wiring(circuit: Selection) -> tuple[Counter[Connection], dict[int, str]]:
    return circuit.connections, _kinds_in(circuit)
