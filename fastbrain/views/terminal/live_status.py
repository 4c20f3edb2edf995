"""A run on a terminal: its lines, scrolling above a footer that stays put.

The escape codes are our own, since rich takes far longer over a line than the mice do over a round.
"""

import os
import sys
import time
from itertools import islice
from typing import TextIO

import numpy as np

from fastbrain.evolution.lineage import Record
from fastbrain.model import FULL_SCORE
from fastbrain.views.terminal.progress_table import HEADING, ProgressTable, Verdict, fitted, row_of, share_won
from fastbrain.views.text import status

FRAME_SECONDS = 0.05

_SAVE, _RESTORE, _ERASE_BELOW = "\x1b7", "\x1b8", "\r\x1b[J"
_NO_WRAPPING, _AS_USUAL = "\x1b[?7l", f"\x1b[?7h{_SAVE}\x1b[r{_RESTORE}"
TIDY = f"{_AS_USUAL}\x1b[m{_ERASE_BELOW}"

_WIN, _DEATH, _BOLD, _CYAN = "1;32", "33", "1", "36"
_BARS = "▁▂▃▄▅▆▇█"
_FOOTER_ROWS = 3


def is_terminal(stream: TextIO) -> bool:
    return stream.isatty() and os.environ.get("TERM") != "dumb"


def screen_size(stream: TextIO) -> tuple[int, int]:
    """Columns and rows. What has no size is given the classic one."""
    columns, rows = os.get_terminal_size(stream.fileno()) if stream.isatty() else (0, 0)
    return columns or 80, rows or 24


class LiveStatus:
    """Gathers lines, and paints them a frame at a time. Between frames the terminal is in its usual state."""

    def __init__(self, stream: TextIO, climb: ProgressTable) -> None:
        self._stream, self._climb, self._in_colour = stream, climb, not os.environ.get("NO_COLOR")
        self._waiting: list[status.Floats | str] = []
        self._has_lines = self._is_in_table = False
        self._exam, self._due, self._judged_at = "", 0.0, time.monotonic()
        if sys.platform == "win32":
            os.system("")  # Leaves an old console understanding escape codes.

    def rounds(self, figures: status.Floats, seconds_each: float = 0) -> None:
        self._has_lines, self._is_in_table = True, False
        for piece in np.hsplit(figures, figures.shape[1]) if seconds_each else [figures]:
            self._waiting.append(piece)
            self.pause(seconds_each)

    def verdict(self, verdict: Verdict) -> None:
        """Of a trial whose lines were not shown, only a change is."""
        record, began, self._judged_at = verdict.record, self._judged_at, time.monotonic()
        if self._has_lines or record.outcome == "complete":
            self._waiting.append(self._styled(status.ending_lines(record), _style_of(record)))
        elif record.changes_brain:
            row = row_of(verdict, screen_size(self._stream)[0], 2)
            heading = "" if self._is_in_table else f"{HEADING}\n"
            self._waiting.append(heading + self._styled(row, _style_of(record)) + "\n")
            self._is_in_table = True
        self._has_lines, self._exam = False, ""
        if record.outcome == "complete" or self._judged_at - began > FRAME_SECONDS:
            self._due = 0  # The next event may be long in coming.
        self.pause(0)

    def exam(self, done: int, total: int) -> None:
        self._exam = f"Exam: {done:,} of {total:,} mazes"
        self.pause(0)

    def pause(self, seconds: float) -> None:
        """Paint first, if a frame is due before it ends."""
        if time.monotonic() + seconds >= self._due:
            self.paint()
        if seconds:
            time.sleep(seconds)

    def flush(self) -> None:
        if self._waiting:
            self.paint()

    def paint(self) -> None:
        width, height = screen_size(self._stream)
        opening, top = _ERASE_BELOW + _NO_WRAPPING, height - _FOOTER_ROWS
        if top > 2:
            # Make room, draw the footer, and let only the rows above it scroll.
            opening += "\n" * _FOOTER_ROWS + f"\x1b[{_FOOTER_ROWS}A{_SAVE}\x1b[{top + 1}H"
            opening += "\n".join(self._footer(width)) + f"\x1b[1;{top}r{_RESTORE}"
        self._stream.write(opening + self._lines(width) + _AS_USUAL)
        self._stream.flush()
        self._due = time.monotonic() + FRAME_SECONDS

    def close(self) -> None:
        self._stream.write(TIDY)
        self._stream.flush()

    def _lines(self, width: int) -> str:
        """The rounds of a whole frame are formatted at once, and then dealt out between the verdicts."""
        waiting, self._waiting = self._waiting, []
        batches = [item for item in waiting if not isinstance(item, str)]
        figures = np.concatenate([np.empty((15, 0)), *batches], axis=1)
        lines = iter(status.fitted_lines(figures, width, in_colour=self._in_colour).splitlines(keepends=True))
        return "".join(
            item if isinstance(item, str) else "".join(islice(lines, item.shape[1])) for item in waiting
        )

    def _footer(self, width: int) -> list[str]:
        """Its first row is blank, so that a notice or the echo of Ctrl-C has somewhere to land."""
        climb, last = self._climb, self._climb.lineage.last
        figures, latest = "Generation 1", "No mutant has won yet"
        if last:
            figures = (
                f"Generation {last.generation:,}   Score {last.score:.1f}   "
                f"Mazes won {share_won(last)}   Wins {climb.wins:,}"
            )
        if climb.steps:
            latest = f"In {climb.steps[-1].record.generation:,}: "
            latest += fitted(climb.steps[-1].change or "", width - len(latest))
        room = min(width - len(figures) - 3, 60)
        bars = "".join(map(_bar, climb.scores(room))) if room > 0 else ""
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
