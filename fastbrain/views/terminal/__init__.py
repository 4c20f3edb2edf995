"""What a terminal shows while a run goes on. Every display of a run is a `Reporter`."""

from __future__ import annotations

import sys
import time
from contextlib import ExitStack
from typing import TYPE_CHECKING

from fastbrain.base.notices import OnProgress, progress_bar
from fastbrain.evolution.trial import Rounds
from fastbrain.views.text import status

if TYPE_CHECKING:
    from fastbrain.runs.verdicts import Verdict

# An exam that ends within this many reports of its progress needs no bar.
_REPORTS_BEFORE_A_BAR = 5


class Reporter:
    """Has a method for each thing that happens in a run. This one shows only a long exam's progress bar."""

    def __init__(self) -> None:
        self._exam_reports = 0
        self._exam_bar = ExitStack()
        self._advance: OnProgress = lambda done, total: None

    def rounds(self, rounds: Rounds) -> None:
        """Some rounds of a trial have been played."""

    def logged_lines(self, text: str) -> None:
        """Some status lines have been read back from a run's log."""

    def exam(self, done: int, total: int) -> None:
        """The exam has got this far."""
        self._exam_reports += 1
        if self._exam_reports == _REPORTS_BEFORE_A_BAR:
            self._advance = self._exam_bar.enter_context(progress_bar("Exam"))
        if self._exam_reports >= _REPORTS_BEFORE_A_BAR:
            self._advance(done, total)

    def verdict(self, verdict: Verdict) -> None:
        """A generation has ended."""
        self._exam_reports = 0
        self._exam_bar.close()

    def close(self) -> None:
        """The run is over, for whatever reason."""
        self._exam_bar.close()


class PlainReporter(Reporter):
    """Prints the original's lines, as for a pipe or a file."""

    def __init__(self, *, quiet: bool, delay: float) -> None:
        super().__init__()
        self._quiet = quiet
        self._delay = delay

    def rounds(self, rounds: Rounds) -> None:
        if not self._quiet:
            self._print(status.lines_of(rounds).decode())

    def verdict(self, verdict: Verdict) -> None:
        super().verdict(verdict)
        self._print(status.ending_lines(verdict.record, verdict.arena.words))

    def _print(self, text: str) -> None:
        if not self._delay:
            sys.stdout.write(text)
            return
        for line in text.splitlines(keepends=True):
            sys.stdout.write(line)
            time.sleep(self._delay)
