"""The climb: a table of the generations that changed the brain."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Callable, Iterable, Sequence
from itertools import groupby
from typing import TYPE_CHECKING

import numpy as np

from fastbrain.base.words import counted
from fastbrain.evolution.lineage import Lineage

if TYPE_CHECKING:
    from fastbrain.runs.verdicts import Retest, Verdict
    from fastbrain.simulation.arena import Arena

_HEADING = "  Generation  Score  Found  What changed"
_INDENT = _HEADING.index("What")
FEWEST_CLIMB_LINES = 6  # The heading, a note, and room for a win between two lines that died out.


def fitted(words: str, width: int) -> str:
    """Cut the words to this width, at the end of a clause if possible."""
    ends = [match.start() for match in re.finditer(r"[,;] |$", words) if match.start() <= width]
    return words[: ends[-1]] if ends else textwrap.shorten(words, max(width, 4), placeholder="...")


class ProgressTable:
    """A run so far: its steps, which are the verdicts that changed the brain, and its scores."""

    def __init__(self, arena: Arena, verdicts: Iterable[Verdict] = ()) -> None:
        self.arena = arena
        self.lineage = Lineage()
        self.steps: list[Verdict] = []
        self.wins = 0
        self._scores: list[float] = []
        self._stride = 1  # One generation in this many has its score kept.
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
        """Up to `most` scores, evenly spaced from the first generation to the latest."""
        if self.lineage.last is None:
            return []
        places = np.linspace(0, len(self._scores) - 1, min(most, len(self._scores))).astype(int).tolist()
        return [*(self._scores[place] for place in places[:-1]), self.lineage.last.score]

    def text(self, width: int, height: int, retester: Callable[[Sequence[Verdict]], Retest | None]) -> str:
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
        """The champion's own win, then the others of its line, then the rest. Larger gains go first."""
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


def row_of(step: Verdict, width: int, most_lines: int = 1, figures: tuple[float, float] | None = None) -> str:
    """A row of the climb. `figures` are a mean score and a share found, by default those of its trial."""
    record = step.record
    if not record.mutant_won:
        return _row_of_deaths([step], width)
    words, room = step.change or "", max(width - _INDENT, 20)
    lines = textwrap.wrap(words, room)
    if len(lines) > most_lines:
        lines = textwrap.wrap(fitted(words, room * most_lines), room)
        lines = lines if len(lines) <= most_lines else [fitted(words, room)]
    score, found = figures or (record.score, record.found)
    columns = f"{record.generation:>12,}{score:>7.1f} {step.arena.words.result_of(score, found):>6}  "
    return columns + ("\n" + " " * _INDENT).join(lines)


def _row_of_deaths(deaths: Sequence[Verdict], width: int) -> str:
    """A rule across the climb, since the rows beneath it start from the first brain again."""
    words = f"{len(deaths):,} lines died out, the last here" if len(deaths) > 1 else deaths[0].change
    generation = f"{deaths[-1].record.generation:>12,}  "
    room = max(min(width, 80) - len(generation), 0)
    return generation + format(f" {words} ", f"-^{room}")


def heading_in(arena: Arena) -> str:
    return _HEADING.replace(" Found", arena.words.result.rjust(6))
