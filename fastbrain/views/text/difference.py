"""What one brain has gained and lost against another, in words and as data."""

from functools import partial

import numpy as np

from fastbrain import model
from fastbrain.analysis.difference import Difference, SenseChange
from fastbrain.base.words import counted, joined

_MOST_LISTED = 20
_MOST_NAMED = 4


def difference_text(difference: Difference) -> str:
    if not difference:
        return "The two brains have the same connections and kinds."
    sections = [
        f"{change.sense.capitalize()} {sense_change(change)}\n  - {change.before}\n  + {change.after}"
        for change in difference.senses
    ]
    for in_circuit, title in ((True, "In the circuit"), (False, "On no path from a sensor to a motor")):
        counts = difference.counts(in_circuit)
        lines = [f"{title}: {tally(*counts)}"]
        for count, changes in zip(counts, _listed(difference, in_circuit), strict=True):
            lines += changes
            if count > _MOST_LISTED:
                lines.append(f"    and {count - _MOST_LISTED:,} more; --json lists all")
        sections.append("\n".join(lines))
    return "\n\n".join(sections)


def difference_facts(difference: Difference) -> dict[str, object]:
    kinds = difference.kinds
    changes = zip(kinds.numbers.tolist(), kinds.before.tolist(), kinds.after.tolist(), strict=True)
    senses = {"senses": [change._asdict() for change in difference.senses]} if difference.senses else {}
    return senses | {
        "added": list(difference.added),
        "removed": list(difference.removed),
        "kinds": [[number, model.KINDS[before], model.KINDS[after]] for number, before, after in changes],
        "in_circuit": dict(
            zip(("added", "removed", "kinds"), difference.counts(in_circuit=True), strict=True)
        ),
    }


def sense_change(change: SenseChange) -> str:
    """Which numbers it has come to use, such as "now uses obs[2], and no longer obs[0]"."""
    parts = [f"now uses {_some(change.gained)}"] if change.gained else []
    if change.lost:
        parts.append(f"no longer {'' if parts else 'uses '}{_some(change.lost)}")
    return ", and ".join(parts) or "has other weights"


def _some(names: list[str]) -> str:
    if len(names) > _MOST_NAMED:
        names = [*names[: _MOST_NAMED - 1], f"{len(names) - _MOST_NAMED + 1:,} more"]
    return joined(names, "and")


def tally(added: int, removed: int, kinds: int) -> str:
    counts = {
        f"{counted(added, 'connection')} gained": added,
        f"{counted(removed, 'connection')} lost": removed,
        f"{counted(kinds, 'kind')} changed": kinds,
    }
    return ", ".join(words for words, count in counts.items() if count) or "no change"


def _listed(difference: Difference, in_circuit: bool) -> list[list[str]]:
    """Lines for the first few connections added, connections removed and kinds changed."""
    lists = []
    describe = partial(model.describe, names=difference.names)
    for sign, part in (("+", difference.added), ("-", difference.removed)):
        ends = part.where(part.in_circuit == in_circuit, _MOST_LISTED)
        lists.append([f"  {sign} {describe(source)} -> {describe(target)}" for source, target in ends])
    kinds = difference.kinds
    kind_lines = [
        f"  ~ {describe(int(kinds.numbers[row]))}: "
        f"kind {model.KINDS[kinds.before[row]]} to {model.KINDS[kinds.after[row]]}"
        for row in np.flatnonzero(kinds.in_circuit == in_circuit)[:_MOST_LISTED]
    ]
    return [*lists, kind_lines]
