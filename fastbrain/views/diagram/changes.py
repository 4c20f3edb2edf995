"""What one brain has gained and lost against another: in words, as data, and marked on its circuit."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice

import numpy as np

from fastbrain import model
from fastbrain.analysis.difference import Connections, Difference
from fastbrain.analysis.importance import Connection
from fastbrain.base.words import counted
from fastbrain.brain import Brain, Numbers
from fastbrain.views import theme
from fastbrain.views.diagram import Diagram, dot, legend, style
from fastbrain.views.diagram.layout import MOST_ON_STAGE, MOST_STAGED, Layout
from fastbrain.views.diagram.selection import Selection

KEY = [("➞", style.GAINED, "gained"), ("⇢", style.LOST, "lost"), ("◯", style.NEW_KIND, "new kind")]

_MOST_LISTED = 20


def difference_text(difference: Difference) -> str:
    if not difference:
        return "The two brains have the same connections and kinds."
    sections = []
    for in_circuit, title in ((True, "In the circuit"), (False, "On no path from a sensor to a motor")):
        added, removed, kinds = _counts(difference, in_circuit)
        lines = [f"{title}: {tally(added, removed, kinds)}"]
        for count, changes in zip((added, removed, kinds), _lines(difference, in_circuit), strict=True):
            lines += changes
            lines += [f"    and {count - _MOST_LISTED:,} more; --json lists all"] * (count > _MOST_LISTED)
        sections.append("\n".join(lines))
    return "\n\n".join(sections)


def difference_facts(difference: Difference) -> dict[str, object]:
    kinds = difference.kinds
    changes = zip(kinds.numbers.tolist(), kinds.before.tolist(), kinds.after.tolist(), strict=True)
    return {
        "added": list(difference.added),
        "removed": list(difference.removed),
        "kinds": [[number, model.KINDS[before], model.KINDS[after]] for number, before, after in changes],
        "in_circuit": dict(zip(("added", "removed", "kinds"), _counts(difference, True), strict=True)),
    }


def circuit_tally(difference: Difference) -> str:
    return tally(*_counts(difference, True))


def tally(added: int, removed: int, kinds: int) -> str:
    counts = {
        f"{counted(added, 'connection')} gained": added,
        f"{counted(removed, 'connection')} lost": removed,
        f"{counted(kinds, 'kind')} changed": kinds,
    }
    return ", ".join(words for words, count in counts.items() if count) or "no change"


def _counts(difference: Difference, in_circuit: bool) -> list[int]:
    parts = difference.added, difference.removed, difference.kinds
    return [int((part.in_circuit == in_circuit).sum()) for part in parts]


def _lines(difference: Difference, in_circuit: bool) -> Iterator[list[str]]:
    for sign, part in (("+", difference.added), ("-", difference.removed)):
        ends = _ends(part, np.flatnonzero(part.in_circuit == in_circuit)[:_MOST_LISTED])
        yield [f"  {sign} {model.describe(source)} -> {model.describe(target)}" for source, target in ends]
    kinds = difference.kinds
    yield [
        f"  ~ {model.describe(int(kinds.numbers[row]))}: "
        f"kind {model.KINDS[kinds.before[row]]} to {model.KINDS[kinds.after[row]]}"
        for row in np.flatnonzero(kinds.in_circuit == in_circuit)[:_MOST_LISTED]
    ]


def _ends(part: Connections, rows: Numbers) -> Iterator[Connection]:
    return zip(part.sources[rows].tolist(), part.targets[rows].tolist(), strict=True)


@dataclass(frozen=True)
class Marked:
    """As much of the later brain as the stage holds, with what it lost put back."""

    selection: Selection
    gained: Counter[Connection]
    lost: Counter[Connection]
    new_kinds: frozenset[int]

    @classmethod
    def of(cls, before: Brain, after: Brain, difference: Difference, *, off_path: bool) -> "Marked":
        """The circuit's changes come first, then the rest of it; with `off_path`, the others if all fit."""
        circuit = Selection.of(after, most=MOST_STAGED)
        hidden = _hidden(chain(_changed(difference, True), circuit.hidden), MOST_ON_STAGE)
        with_the_rest = _hidden(chain(hidden, _changed(difference, False)), MOST_ON_STAGE + 1)
        hidden = with_the_rest if off_path and len(with_the_rest) <= MOST_ON_STAGE else hidden
        shown = np.array(sorted([*model.NAMES, *hidden]))
        neurons = dict(before.neurons(shown)) | dict(after.neurons(shown[shown < after.nodes]))
        gained, lost = (
            Counter(_ends(part, np.flatnonzero(np.isin(part.sources, shown) & np.isin(part.targets, shown))))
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
        return cls(replace(circuit, kinds=kinds, connections=present + lost), gained, lost, new_kinds)

    def source(self, layout: Layout, caption: str = "") -> str:
        """Of the neurons that have a place in the layout."""
        selection = self.selection.only(layout.places)
        strokes = dict.fromkeys(selection.connections, style.IDLE)
        for arrows, stroke, sign in (
            (self.gained, style.GAINED_STROKE, "+"),
            (self.lost, style.LOST_STROKE, "−"),
        ):
            for arrow in strokes.keys() & arrows.keys():
                is_repeated = selection.connections[arrow] > 1
                strokes[arrow] = stroke._replace(label=f"{sign}{arrows[arrow]}" * is_repeated)
        return dot.source(selection, layout, strokes, caption=caption, ringed=self.new_kinds)


def difference_diagram(before: Brain, after: Brain, difference: Difference) -> Diagram:
    marked = Marked.of(before, after, difference, off_path=True)
    totals = len(difference.added), len(difference.removed), len(difference.kinds)
    unseen = sum(totals) - marked.gained.total() - marked.lost.total() - len(marked.new_kinds)
    notes = [f"In the circuit: {circuit_tally(difference)}"]
    notes += [f"Left out for want of room: {counted(unseen, 'change')}"] * bool(unseen)
    caption = legend.caption(tally(*totals).capitalize(), notes, [*KEY, ("→", theme.FAINT, "kept")])
    return Diagram(marked.source(Layout.of(marked.selection), caption), dot.PLACED)


def common_layout(steps: Sequence[Marked]) -> Layout:
    """A place for the last step's neurons and then, as far as there is room, for those seen most often."""
    seen = Counter(number for step in steps for number in step.selection.hidden)
    cast = [*model.NAMES, *_hidden([*steps[-1].selection.hidden, *dict(seen.most_common())], MOST_ON_STAGE)]
    arrows = Counter(arrow for step in reversed(steps) for arrow in step.selection.connections)
    everyone = replace(steps[-1].selection, kinds=dict.fromkeys(cast, style.WIDEST_KIND), connections=arrows)
    return Layout.of(everyone.only(cast))


def _changed(difference: Difference, in_circuit: bool) -> Iterator[int]:
    for part in (difference.added, difference.removed):
        rows = np.flatnonzero(part.in_circuit == in_circuit)[: model.MAX_CONNECTIONS * MOST_STAGED]
        yield from chain.from_iterable(_ends(part, rows))
    yield from difference.kinds.numbers[difference.kinds.in_circuit == in_circuit][:MOST_STAGED].tolist()


def _hidden(numbers: Iterable[int], most: int) -> Collection[int]:
    return list(islice((number for number in dict.fromkeys(numbers) if number not in model.NAMES), most))
