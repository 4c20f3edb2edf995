"""What a brain has gained and lost, marked on its circuit: against another brain, or step by step."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice
from typing import NamedTuple

import numpy as np

from fastbrain import model
from fastbrain.analysis.difference import Difference
from fastbrain.analysis.selection import Connection, Selection
from fastbrain.base.words import counted
from fastbrain.brain import Brain
from fastbrain.evolution.lineage import Record
from fastbrain.views import theme
from fastbrain.views.diagram import Diagram, dot, style
from fastbrain.views.diagram.layout import MOST_HIDDEN_IN_FOREGROUND, MOST_IN_FOREGROUND, Layout
from fastbrain.views.text.difference import sense_change, tally

KEY = [
    ("➞", style.GAINED, "gained"),
    ("⇢", style.LOST, "lost"),
    ("◯", style.NEW_KIND, "new kind"),
    ("→", theme.FAINT, "kept"),
]
_MOST_STEPS = 100
# The limits for all the steps together, since they share one layout.
_MOST_HIDDEN = 56
_MOST_ARROWS = 300


@dataclass(frozen=True)
class MarkedCircuit:
    """As much of the later brain as can be drawn clearly, together with the connections that it lost."""

    selection: Selection
    gained: Counter[Connection]
    lost: Counter[Connection]
    new_kinds: frozenset[int]
    gone: frozenset[int] = frozenset()  # Neurons that are drawn only to show what was lost.

    @classmethod
    def of(cls, before: Brain, after: Brain, difference: Difference) -> "MarkedCircuit":
        """Show the circuit, its changed neurons first. Add the other changes if all fit."""
        circuit = Selection.of(after, most=MOST_IN_FOREGROUND)
        changed_inside = _changed(difference, in_circuit=True)
        hidden = _hidden(chain(changed_inside, circuit.hidden), after, MOST_HIDDEN_IN_FOREGROUND)
        changed_outside = _changed(difference, in_circuit=False)
        with_the_rest = _hidden(chain(hidden, changed_outside), after, MOST_HIDDEN_IN_FOREGROUND + 1)
        if len(with_the_rest) <= MOST_HIDDEN_IN_FOREGROUND:
            hidden = with_the_rest
        shown = np.array(sorted([*after.names, *hidden]))
        neurons = dict(before.neurons(shown)) | dict(after.neurons(shown[shown < after.nodes]))
        gained, lost = (
            Counter(part.where(np.isin(part.sources, shown) & np.isin(part.targets, shown)))
            for part in (difference.added, difference.removed)
        )
        present = Counter(
            (number, target)
            for number, neuron in neurons.items()
            for target in neuron.targets
            if target in neurons and number < after.nodes
        )
        kinds = {number: neuron.kind for number, neuron in neurons.items()}
        new_kinds = frozenset(shown[np.isin(shown, difference.kinds.numbers)].tolist())
        selection = replace(circuit, kinds=kinds, connections=present + lost)
        return cls(selection, gained, lost, new_kinds)

    def source(self, layout: Layout, caption: str = "") -> str:
        strokes = dict.fromkeys(self.selection.connections, style.IDLE)
        for arrow in strokes:
            if arrow in self.lost:
                strokes[arrow] = style.Stroke(style.LOST, 2.6, dashed=True, label=f"−{self.lost[arrow]}")
            elif arrow in self.gained:
                strokes[arrow] = style.Stroke(style.GAINED, 4, label=f"+{self.gained[arrow]}")
        return dot.source(
            self.selection, layout, strokes, caption=caption, ringed=self.new_kinds, gone=self.gone
        )


def difference_diagram(before: Brain, after: Brain, difference: Difference) -> Diagram:
    marked = MarkedCircuit.of(before, after, difference)
    totals = len(difference.added), len(difference.removed), len(difference.kinds)
    unseen = sum(totals) - marked.gained.total() - marked.lost.total() - len(marked.new_kinds)
    notes = [f"In the circuit: {tally(*difference.counts(in_circuit=True))}"]
    notes += [f"{change.sense.capitalize()} {sense_change(change)}" for change in difference.senses]
    if unseen:
        notes.append(f"Left out for want of room: {counted(unseen, 'change')}")
    title = (
        "Only the senses changed" if difference.senses and not any(totals) else tally(*totals).capitalize()
    )
    caption = dot.caption(title, notes, [style.ROLE_KEY + style.KIND_KEY, KEY])
    return Diagram(marked.source(Layout.of(marked.selection), caption))


def _changed(difference: Difference, in_circuit: bool) -> Iterator[int]:
    """The neurons that the changes touch. It may stop once it has given more than can be drawn."""
    for part in (difference.added, difference.removed):
        for ends in part.where(part.in_circuit == in_circuit, model.MAX_CONNECTIONS * MOST_IN_FOREGROUND):
            yield from ends
    kinds = difference.kinds
    yield from kinds.numbers[kinds.in_circuit == in_circuit][:MOST_IN_FOREGROUND].tolist()


def _hidden(numbers: Iterable[int], brain: Brain, most: int) -> list[int]:
    """The first `most` distinct hidden neurons."""
    return list(islice((number for number in dict.fromkeys(numbers) if number not in brain.names), most))


class Step(NamedTuple):
    win: Record | None  # None for the brain that the line began with.
    circuit: Selection


class Growth(NamedTuple):
    """The steps at which the circuit changed, oldest first."""

    steps: list[Step]
    lacks_room: bool  # Whether earlier steps were left out for want of room.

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
    """The later circuit, together with what has left it. One change may add or cut off a whole branch."""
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
    """The kind of each neuron that an arrow touches. That leaves out unconnected sensors and motors."""
    return {end: circuit.kinds[end] for arrow in circuit.connections for end in arrow}


def _wiring(circuit: Selection) -> tuple[object, ...]:
    return circuit.connections, _kinds_in(circuit), circuit.senses
