"""A run on a terminal: its lines, scrolling above a footer that stays put.

It writes escape codes itself, since rich takes far longer to print a line than the mice take to play a round.
"""

from __future__ import annotations

import math
import os
import sys
import time
from itertools import islice
from typing import TYPE_CHECKING

import numpy as np

from fastbrain.evolution.lineage import Record
from fastbrain.evolution.trial import Rounds
from fastbrain.model import FULL_SCORE
from fastbrain.views.terminal import Reporter, progress_table
from fastbrain.views.terminal.progress_table import ProgressTable
from fastbrain.views.text import status

if TYPE_CHECKING:
    from fastbrain.runs.verdicts import Verdict

FRAME_SECONDS = 0.05

_SAVE, _RESTORE = "\x1b7", "\x1b8"  # The cursor's position.
_ERASE_BELOW = "\r\x1b[J"
_NO_WRAPPING = "\x1b[?7l"
_AS_USUAL = f"\x1b[?7h{_SAVE}\x1b[r{_RESTORE}"  # Lines wrap, and the whole screen scrolls.
TIDY = f"{_AS_USUAL}\x1b[m{_ERASE_BELOW}"

_WIN, _DEATH, _BOLD, _CYAN = "1;32", "33", "1", "36"
_BARS = "▁▂▃▄▅▆▇█"
_FOOTER_ROWS = 3
_DELAYS_AFTER_A_WIN = 8


def is_terminal() -> bool:
    return sys.stdout.isatty() and os.environ.get("TERM") != "dumb"


def screen_size() -> tuple[int, int]:
    """Columns and rows. For a pipe or a file, it gives enough rows for a run's whole summary."""
    if not sys.stdout.isatty():
        return 80, 32
    columns, rows = os.get_terminal_size(sys.stdout.fileno())
    return columns or 80, rows or 24


class LiveStatus(Reporter):
    """Gathers lines, and paints them a frame at a time. Between frames the terminal is in its usual state.

    `table` feeds the footer. With `is_paced`, events already come at reading pace, and none is held back.
    """

    def __init__(
        self, table: ProgressTable, *, quiet: bool = False, delay: float = 0, is_paced: bool = False
    ) -> None:
        super().__init__()
        self._table = table
        self._quiet = quiet
        self._delay = delay
        self._is_paced = is_paced
        self._in_colour = not os.environ.get("NO_COLOR")
        self._waiting: list[status.Floats | str] = []  # For the next frame.
        self._trial: list[status.Floats] = []  # With a delay, lines wait to see whether a mutant wins.
        self._has_lines = False  # Whether any of this trial's have been shown.
        self._is_in_table = False
        self._exam = ""
        self._frame_due = 0.0
        self._last_verdict_at = time.monotonic()
        if sys.platform == "win32":
            os.system("")  # As a side effect, this turns on escape codes in an old console.

    def rounds(self, rounds: Rounds) -> None:
        if self._quiet:
            return
        if self._delay:
            self._trial.append(status.figures_of(rounds))
        else:
            self.show_lines(status.figures_of(rounds))

    def logged_lines(self, text: str) -> None:
        self.show_lines(status.figures_in(text))

    def exam(self, done: int, total: int) -> None:
        self._exam = f"Exam: {done:,} of {total:,} {self._table.arena.words.game}s"
        self.pause(0)

    def verdict(self, verdict: Verdict) -> None:
        """After a trial's lines, print its verdict. With no lines, print a row if the brain changed."""
        record = verdict.record
        for figures in self._trial:
            self.show_lines(figures, self._delay if record.mutant_won else 0)
        self._trial.clear()

        if self._has_lines or record.outcome == "complete":
            ending = status.ending_lines(record, verdict.arena.words)
            self._waiting.append(self._styled(ending, _style_of(record)))
        elif record.changes_brain:
            row = progress_table.row_of(verdict, screen_size()[0], most_lines=2)
            heading = "" if self._is_in_table else f"{progress_table.heading_in(verdict.arena)}\n"
            self._waiting.append(heading + self._styled(row, _style_of(record)) + "\n")
            self._is_in_table = True
        self._has_lines = False
        self._exam = ""

        was_slow = time.monotonic() - self._last_verdict_at > FRAME_SECONDS
        if was_slow or record.outcome == "complete":
            self._frame_due = 0  # The next event may be long in coming.
        self._last_verdict_at = time.monotonic()
        if record.mutant_won:
            self.pause(self._delay * _DELAYS_AFTER_A_WIN)
        else:  # The longer it has been since a win, the shorter the pause.
            self.pause(self._delay / math.sqrt(max(self._table.lineage.since_win, 1)))

    def close(self) -> None:
        if sys.exc_info()[1] is None:  # Not while being interrupted.
            self.paint()
        sys.stdout.write(TIDY)
        sys.stdout.flush()

    def show_lines(self, figures: status.Floats, seconds_each: float = 0) -> None:
        self._has_lines = True
        self._is_in_table = False
        for piece in np.hsplit(figures, figures.shape[1]) if seconds_each else [figures]:
            self._waiting.append(piece)
            self.pause(seconds_each)

    def pause(self, seconds: float) -> None:
        """Paint first, if a frame is due before the pause ends."""
        if time.monotonic() + seconds >= self._frame_due or (self._is_paced and self._waiting):
            self.paint()
        if seconds:
            time.sleep(seconds)

    def paint(self) -> None:
        width, height = screen_size()
        opening, top = _ERASE_BELOW + _NO_WRAPPING, height - _FOOTER_ROWS
        if top > 2:
            # Make room, draw the footer, and let only the rows above it scroll.
            opening += "\n" * _FOOTER_ROWS + f"\x1b[{_FOOTER_ROWS}A{_SAVE}\x1b[{top + 1}H"
            opening += "\n".join(self._footer(width)) + f"\x1b[1;{top}r{_RESTORE}"
        sys.stdout.write(opening + self._lines(width) + _AS_USUAL)
        sys.stdout.flush()
        self._frame_due = time.monotonic() + FRAME_SECONDS

    def _lines(self, width: int) -> str:
        """The text that is waiting. For speed, all its status lines are formatted in one call."""
        waiting, self._waiting = self._waiting, []
        batches = [item for item in waiting if not isinstance(item, str)]
        figures = np.concatenate([np.empty((status.FIELDS, 0)), *batches], axis=1)
        lines = iter(status.fitted_lines(figures, width, in_colour=self._in_colour).splitlines(keepends=True))
        return "".join(
            item if isinstance(item, str) else "".join(islice(lines, item.shape[1])) for item in waiting
        )

    def _footer(self, width: int) -> list[str]:
        """Its first row is blank, so that a notice or the echo of Ctrl-C has somewhere to land."""
        table = self._table
        last = table.lineage.last
        figures = "Generation 1"
        latest = "No mutant has won yet"
        if last:
            result = table.arena.words.result_of(last.score, last.found)
            figures = (
                f"Generation {last.generation:,}   Score {last.score:.1f}   "
                f"{table.arena.words.result_in_full} {result}   Wins {table.wins:,}"
            )
        if table.steps:
            latest = f"In {table.steps[-1].record.generation:,}: "
            latest += progress_table.fitted(table.steps[-1].change or "", width - len(latest))
        room = min(width - len(figures) - 3, 60)
        bars = "".join(map(_bar, table.scores(room))) if room > 0 else ""
        sparkline = self._styled(f"   {bars}", _CYAN) if bars else ""
        return ["", self._styled(figures[:width], _BOLD) + sparkline, (self._exam or latest)[:width]]

    def _styled(self, text: str, style: str | None) -> str:
        return f"\x1b[{style}m{text}\x1b[m" if style and self._in_colour else text


def _style_of(record: Record) -> str | None:
    if record.mutant_won or record.outcome == "complete":
        return _WIN
    return _DEATH if record.outcome == "died_out" else None


def _bar(score: float) -> str:
    return _BARS[min(max(int(score * len(_BARS) / FULL_SCORE), 0), len(_BARS) - 1)]
