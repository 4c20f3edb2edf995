"""The generations that mattered, and what each changed, in words."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from fastbrain import model
from fastbrain.analysis.difference import Difference
from fastbrain.base.words import amount, counted, joined
from fastbrain.brain import Brain
from fastbrain.evolution.lineage import Lineage, Record
from fastbrain.paths import Route, shortest_routes

if TYPE_CHECKING:
    from fastbrain.simulation.arena import Arena

_HEADING = "  Generation  Score  Found  What changed"
_INDENT = _HEADING.index("What")
FEWEST_CLIMB_LINES = 6  # The heading, a note, and room for a win between two lines that died out.


@dataclass(frozen=True)
class Verdict:
    """How a generation ended."""

    record: Record
    arena: Arena = field(repr=False, compare=False)
    _describe: Callable[[], str] | None = field(repr=False, compare=False)
    # Gives the new brain, or None if its file is large, edited or gone.
    read_brain: Callable[[], Brain | None] = field(default=lambda: None, repr=False, compare=False)

    @cached_property
    def change(self) -> str | None:
        """What became of the brain, in words, or None if it stayed as it was. Worked out when first read."""
        return self._describe() if self._describe else None


class Figures(NamedTuple):
    """A mean score, and the share of mazes in which the cheese was found."""

    score: float
    found: float


class Retest(NamedTuple):
    """How the winners of some generations did on one set of `mazes`."""

    mazes: int
    by_generation: Mapping[int, Figures]


Retester = Callable[[Sequence[Verdict]], Retest | None]


def change_in_records(before: Record | None, after: Record, names: model.Names) -> str:
    """What can be said without the brains."""
    size = f"the circuit has {counted(after.circuit, 'neuron')}" if after.circuit else "there is no circuit"
    had = (before.motors or "").split() if before else []
    new = set((after.motors or "").split()).difference(had)
    if motors := [names[motor] for motor in model.MOTORS if model.NAMES[motor] in new]:
        return f"the {joined(motors, 'and')} motor{'s are' if motors[1:] else ' is'} now reached; {size}"
    return f"{size}, and the brain {counted(after.connections, 'connection')}"


def change_in_words(before: Brain, after: Brain, names: model.Names = model.NAMES) -> str:
    """The change that says most, and a count of the circuit's others."""
    difference = Difference.between(before, after)
    added, removed, kinds = difference.added, difference.removed, difference.kinds
    inside = sum(difference.counts(in_circuit=True))
    if not inside:
        outside = len(added) + len(removed) + len(kinds)
        return f"the same circuit; {counted(outside, 'change')} outside it" if outside else "the same circuit"
    if words := _change_of_routes(shortest_routes(before), shortest_routes(after), names):
        return words
    if added.in_circuit.any() or removed.in_circuit.any():
        part, verb = (added, "gained a") if added.in_circuit.any() else (removed, "lost a")
        source, target = next(iter(part))
        end = "itself" if source == target else _named(target, names)
        words = f"{_named(source, names)} {verb} connection to {end}"
    else:
        kind = kinds.after[0]
        words = f"{_named(int(kinds.numbers[0]), names)} is now kind {model.KINDS[kind]}"
        words += f", which {model.KIND_EFFECTS[kind]}"
    return words + _more(inside - 1, "change")


def _change_of_routes(
    old: dict[tuple[int, int], Route], new: dict[tuple[int, int], Route], names: model.Names
) -> str | None:
    gained = [route for ends, route in new.items() if ends not in old]
    lost = [route for ends, route in old.items() if ends not in new]
    shorter = [route for ends, route in new.items() if len(route) < len(old.get(ends, ()))]
    for routes, verb in (gained, "now reaches"), (lost, "no longer reaches"), (shorter, "has a shortcut to"):
        if routes:
            route = min(routes, key=_most_telling)
            words = f"{_named(route[0], names)} {verb} {_named(route[-1], names)}"
            words += "" if routes is lost else f", {_way(route[1:-1], names)}"
            return words + _more(len(gained) + len(lost) + len(shorter) - 1, "changed route")
    return None


def _most_telling(route: Route) -> tuple[bool, int]:
    """A sensor's route to the motor on its own side, and then the shortest."""
    return model.SENSORS.index(route[0]) != route[-1], len(route)


def _way(between: Route, names: model.Names) -> str:
    if not between:
        return "directly"
    each = joined([_named(number, names) for number in between], "and")
    return f"through {counted(len(between), 'neuron') if len(between) > 2 else each}"


def _named(number: int, names: model.Names) -> str:
    return "the " * (number in model.NAMES) + model.describe(number, names)


def _more(count: int, noun: str) -> str:
    return f"; {counted(count, f'other {noun}')}" if count else ""


def fitted(words: str, width: int) -> str:
    """As many of its clauses as fit."""
    ends = [match.start() for match in re.finditer(r"[,;] |$", words) if match.start() <= width]
    return words[: ends[-1]] if ends else textwrap.shorten(words, max(width, 4), placeholder="...")


class ProgressTable:
    """A run so far: its steps, which are the verdicts that changed the brain, and its scores."""

    def __init__(self, arena: Arena, verdicts: Iterable[Verdict] = ()) -> None:
        self.arena = arena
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

    def text(self, width: int, height: int, retester: Retester) -> str:
        """The climb, in `height` lines at most. Only the wins that it shows are given to `retester`."""
        if not self.steps:
            return f"  No mutant won a trial in {counted(self.lineage.generations, 'generation')}."
        room = max(height, FEWEST_CLIMB_LINES) - 2
        rows = self._rows_within(room)
        wins = [row[0] for row in rows if row[0].record.mutant_won]
        retest = retester(wins) if wins else None

        lines, spare = [heading_in(self.arena)], room - len(rows)
        for row in rows:
            if row[0].record.mutant_won:
                figures = retest.by_generation[row[0].record.generation] if retest else None
                lines.append(row_of(row[0], width, 2 if spare else 1, figures))
                spare -= lines[-1].count("\n")
            else:
                lines.append(_row_of_deaths(row, width))
        if wins:
            note = "Each is from its own trial, and is noisy."
            if retest:
                note = f"All on the same {retest.mazes} mazes."
            if left_out := self.wins - len(wins):
                note += f" Not shown: {counted(left_out, 'lesser win')}."
            lines.append(f"  {note}")
        return "\n".join(lines)

    def _rows_within(self, room: int) -> list[list[Verdict]]:
        """Each row is one win, or all the lines that died out between two of the wins shown."""
        deaths = [step for step in self.steps if not step.record.mutant_won]
        wins = self._greatest_wins(room)
        while True:
            steps = sorted([*wins, *deaths], key=lambda step: step.record.generation)
            groups = groupby(steps, key=lambda step: step.record.version if step.record.mutant_won else None)
            rows = [list(group) for _, group in groups]
            if len(rows) <= room:
                return rows
            wins.pop()

    def _greatest_wins(self, count: int) -> list[Verdict]:
        """First the win that made the champion, then its line's and then the others, by what they gained."""
        champion = self.lineage.champion
        deaths = [step.record.version for step in self.steps if not step.record.mutant_won]
        born = max((version for version in deaths if version <= champion), default=1)
        wins = [step for step in self.steps if step.record.mutant_won]
        its_line = {win.record.version for win in wins if born < win.record.version <= champion}
        its_last = max(its_line, default=None)

        def rank(win: Verdict) -> tuple[bool, bool, float]:
            record = win.record
            return record.version == its_last, record.version in its_line, record.score - record.control_score

        return sorted(wins, key=rank, reverse=True)[:count]


def row_of(step: Verdict, width: int, most_lines: int = 1, figures: Figures | None = None) -> str:
    """With the figures of its own trial, unless others are given."""
    record = step.record
    if not record.mutant_won:
        return _row_of_deaths([step], width)
    words, room = step.change or "", max(width - _INDENT, 20)
    lines = textwrap.wrap(words, room)
    if len(lines) > most_lines:
        lines = textwrap.wrap(fitted(words, room * most_lines), room)
        lines = lines if len(lines) <= most_lines else [fitted(words, room)]
    figures = figures or Figures(record.score, record.found)
    columns = f"{record.generation:>12,}{figures.score:>7.1f} {result_in(step.arena, figures):>6}  "
    return columns + ("\n" + " " * _INDENT).join(lines)


def _row_of_deaths(deaths: Sequence[Verdict], width: int) -> str:
    """A rule across the climb, since the rows beneath it start from the first brain again."""
    words = f"{len(deaths):,} lines died out, the last here" if deaths[1:] else deaths[0].change
    return f"{deaths[-1].record.generation:>12,}  {f' {words} ':-^{max(min(width, 80) - 14, 0)}}"


def heading_in(arena: Arena) -> str:
    return _HEADING.replace(" Found", "Return") if arena.is_task else _HEADING


def result_in(arena: Arena, figures: Figures) -> str:
    """A task's mean return, or else the share found, rounded down so that 100% means all."""
    total = arena.return_of(figures.score)
    return f"{int(figures.found * 100 + 1e-9)}%" if total is None else amount(total)
