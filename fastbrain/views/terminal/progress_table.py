"""The generations that mattered, and what each changed, in words."""

import re
import textwrap
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from fastbrain import model
from fastbrain.analysis.difference import Difference
from fastbrain.base.words import counted, joined
from fastbrain.brain import Brain
from fastbrain.evolution.lineage import Lineage, Record
from fastbrain.paths import Paths, Route, shortest_routes

HEADING = "  Generation  Score   Won  What changed"
_INDENT = HEADING.index("What")


@dataclass(frozen=True)
class Verdict:
    """How a generation ended."""

    record: Record
    _describe: Callable[[], str] | None = field(repr=False, compare=False)

    @cached_property
    def change(self) -> str | None:
        """What became of the brain, in words, or None if it stayed as it was. Worked out when first read."""
        return self._describe() if self._describe else None


def change_in_records(before: Record | None, after: Record) -> str:
    """What can be said without the brains."""
    size = f"the circuit has {counted(after.circuit, 'neuron')}" if after.circuit else "there is no circuit"
    had = (before.motors or "").split() if before else []
    if motors := [name for name in (after.motors or "").split() if name not in had]:
        return f"the {joined(motors, 'and')} motor{'s are' if motors[1:] else ' is'} now reached; {size}"
    return f"{size}, and the brain {counted(after.connections, 'connection')}"


def change_in_words(before: Brain, after: Brain) -> str:
    """The change that says most, and a count of the circuit's others."""
    difference = Difference.between(before, after)
    added, removed, kinds = difference.added, difference.removed, difference.kinds
    inside = sum(int(part.in_circuit.sum()) for part in (added, removed, kinds))
    if not inside:
        outside = len(added) + len(removed) + len(kinds)
        return f"the same circuit; {counted(outside, 'change')} outside it" if outside else "the same circuit"
    if words := _change_of_routes(_routes(before), _routes(after)):
        return words
    if added.in_circuit.any() or removed.in_circuit.any():
        part, verb = (added, "gained a") if added.in_circuit.any() else (removed, "lost a")
        source, target = next(iter(part))
        words = f"{_named(source)} {verb} connection to {'itself' if source == target else _named(target)}"
    else:
        kind = kinds.after[0]
        words = f"{_named(int(kinds.numbers[0]))} is now kind {model.KINDS[kind]}"
        words += f", which {model.KIND_EFFECTS[kind]}"
    return words + _more(inside - 1, "change")


def _routes(brain: Brain) -> dict[tuple[int, int], Route]:
    paths = Paths.of(brain)
    ends = (
        paths.numbers[rows[paths.connections_on_a_path]].tolist() for rows in (paths.sources, paths.targets)
    )
    return shortest_routes(zip(*ends, strict=True))


def _change_of_routes(old: dict[tuple[int, int], Route], new: dict[tuple[int, int], Route]) -> str | None:
    gained = [route for ends, route in new.items() if ends not in old]
    lost = [route for ends, route in old.items() if ends not in new]
    shorter = [route for ends, route in new.items() if len(route) < len(old.get(ends, ()))]
    for routes, verb in (
        (gained, "now reaches"),
        (lost, "no longer reaches"),
        (shorter, "has a shortcut to"),
    ):
        if routes:
            route = min(routes, key=_most_telling)
            words = f"{_named(route[0])} {verb} {_named(route[-1])}"
            words += "" if routes is lost else f", {_way(route[1:-1])}"
            return words + _more(len(gained) + len(lost) + len(shorter) - 1, "changed route")
    return None


def _most_telling(route: Route) -> tuple[bool, int]:
    """A sensor's route to the motor on its own side, and then the shortest."""
    return model.SENSORS.index(route[0]) != route[-1], len(route)


def _way(between: Route) -> str:
    if len(between) > 2:
        return f"through {counted(len(between), 'neuron')}"
    return f"through {joined([_named(number) for number in between], 'and')}" if between else "directly"


def _named(number: int) -> str:
    return "the " * (number in model.NAMES) + model.describe(number)


def _more(count: int, noun: str) -> str:
    return f"; {counted(count, f'other {noun}')}" if count else ""


def fitted(words: str, width: int) -> str:
    """As many of its clauses as fit."""
    ends = [match.start() for match in re.finditer(r"[,;] |$", words) if match.start() <= width]
    return words[: ends[-1]] if ends else textwrap.shorten(words, max(width, 4), placeholder="...")


class ProgressTable:
    """A run so far: its steps, which are the verdicts that changed the brain, and its scores."""

    def __init__(self, verdicts: Iterable[Verdict] = ()) -> None:
        self.lineage, self.steps, self.wins = Lineage(), list[Verdict](), 0
        self._scores, self._stride = list[float](), 1
        for verdict in verdicts:
            self.add(verdict)

    def add(self, verdict: Verdict) -> None:
        record = verdict.record
        self.lineage = self.lineage.after(record)
        if record.changes_brain:
            self.steps.append(verdict)
            self.wins += record.mutant_won
        if (record.generation - 1) % self._stride == 0:
            self._scores.append(record.score)
            if len(self._scores) == 512:  # So that memory stays flat.
                self._scores, self._stride = self._scores[::2], 2 * self._stride

    def scores(self, most: int) -> list[float]:
        """Evenly spaced, from the first generation to the latest."""
        if self.lineage.last is None:
            return []
        places = np.linspace(0, len(self._scores) - 1, min(most, len(self._scores))).astype(int).tolist()
        return [*(self._scores[place] for place in places[:-1]), self.lineage.last.score]

    def text(self, width: int = 80, height: int = 24) -> str:
        """A row for each step. Short of room, the words are cut, and then the smallest steps left out."""
        if not self.steps:
            return f"  No mutant won a trial in {counted(self.lineage.generations, 'generation')}."
        room = max(height - 1, 3)
        if len(self.steps) > room:
            greatest = self._greatest(room - 1)
            rows = [row_of(step, width) for step in greatest]
            wins = self.wins - sum(step.record.mutant_won for step in greatest)
            deaths = len(self.steps) - len(rows) - wins
            left_out = [counted(wins, "lesser win")] * bool(wins)
            left_out += [f"{counted(deaths, 'line')} that died out"] * bool(deaths)
            return "\n".join([HEADING, *rows, f"  Not shown: {joined(left_out, 'and')}"])
        rows, spare = [], room - len(self.steps)
        for step in self.steps:
            rows.append(row_of(step, width, 1 + bool(spare)))
            spare -= rows[-1].count("\n")
        return "\n".join([HEADING, *rows])

    def _greatest(self, count: int) -> list[Verdict]:
        """The wins that gained most, those of the champion's own line first."""
        champion = self.lineage.champion
        deaths = [step.record.version for step in self.steps if not step.record.mutant_won]
        born = max((version for version in deaths if version <= champion), default=1)

        def rank(step: Verdict) -> tuple[bool, bool, float]:
            record = step.record
            return record.mutant_won, born < record.version <= champion, record.score - record.control_score

        return sorted(sorted(self.steps, key=rank)[-count:], key=lambda step: step.record.generation)


def row_of(step: Verdict, width: int, most_lines: int = 1) -> str:
    record, words, room = step.record, step.change or "", max(width - _INDENT, 20)
    lines = textwrap.wrap(words, room)
    if len(lines) > most_lines:
        lines = textwrap.wrap(fitted(words, room * most_lines), room)
        lines = lines if len(lines) <= most_lines else [fitted(words, room)]
    figures = f"{record.generation:>12,}{record.score:>7.1f}{share_won(record):>6}  "
    return figures + ("\n" + " " * _INDENT).join(lines)


def share_won(record: Record) -> str:
    """Rounded down, so that 100% means all."""
    return f"{int(record.found * 100 + 1e-9)}%"
