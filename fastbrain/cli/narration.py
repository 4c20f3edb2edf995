"""A run, told as it happens."""

import math
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from fastbrain.base.notices import progress_bar
from fastbrain.base.words import command_line
from fastbrain.cli.output import advise_resuming, answer, notice
from fastbrain.cli.process import EXIT_UNFINISHED, tidy_on_interruption
from fastbrain.cli.summary import facts, start_notice, summary
from fastbrain.evolution.experiment import Generation
from fastbrain.evolution.trial import Rounds
from fastbrain.runs.events import Events, Result, Started
from fastbrain.runs.folder import RunFolder
from fastbrain.runs.verdicts import Verdicts
from fastbrain.simulation.exam import ExamProgress
from fastbrain.views.terminal.live_status import TIDY, LiveStatus, is_terminal, screen_size
from fastbrain.views.terminal.progress_table import ProgressTable
from fastbrain.views.text import status

# An exam that ends sooner than about this many of its progress events needs no bar.
_EVENTS_BEFORE_A_BAR = 5
_LINES_PER_VERDICT = 8


def narrate(events: Events, *, quiet: bool, delay: float, as_json: bool) -> int:
    """Follow the run to its end, and return the exit code."""
    with closing(events):
        started = next(events)
        assert isinstance(started, Started)
        folder = started.folder or Path()
        advise_resuming(folder)
        notice(start_notice(started, folder, with_key=not (quiet or as_json)))
        verdicts, climb = Verdicts(folder), ProgressTable()
        for entry in RunFolder(folder).entries() if started.generations and not as_json else ():
            climb.add(verdicts.next(entry.record, entry.digest))
        if is_terminal(sys.stdout) and not as_json:
            with ticking(climb) as live_status:
                result = _on_a_terminal(events, verdicts, climb, live_status, quiet, delay)
        else:
            result = _plainly(events, verdicts, climb, quiet, delay, as_json)

    answer(summary(result, folder, climb, *screen_size(sys.stdout)), facts(result), as_json)
    if result.drawing_error:
        notice(f"No picture was drawn: {result.drawing_error}. Then run: {command_line('resume', folder)}")
    return 0 if result.complete else EXIT_UNFINISHED


@contextmanager
def ticking(climb: ProgressTable) -> Iterator[LiveStatus]:
    """However it ends, the terminal is left clean."""
    tidy_on_interruption(TIDY)
    with closing(LiveStatus(sys.stdout, climb)) as live_status:
        yield live_status
        live_status.paint()
    tidy_on_interruption("")


def _on_a_terminal(
    events: Events,
    verdicts: Verdicts,
    climb: ProgressTable,
    live_status: LiveStatus,
    quiet: bool,
    delay: float,
) -> Result:
    """With a delay, a trial is held back until it is known whether it deserves the time."""
    trial: list[status.Floats] = []
    for event in events:
        if isinstance(event, Rounds) and not quiet:
            (trial.append if delay else live_status.rounds)(status.figures_of(event))
        elif isinstance(event, ExamProgress):
            live_status.exam(event.done, event.total)
        elif isinstance(event, Generation):
            record = event.record
            for figures in trial:
                live_status.rounds(figures, delay if record.mutant_won else 0)
            trial.clear()
            climb.add(verdict := verdicts.next(record))
            live_status.verdict(verdict)
            if delay:  # A win is dwelt on, and the wait for the next goes by ever faster.
                held = max(climb.lineage.since_win, 1)
                live_status.pause(delay * (_LINES_PER_VERDICT if record.mutant_won else 1 / math.sqrt(held)))
    assert isinstance(event, Result)
    return event


def _plainly(
    events: Events, verdicts: Verdicts, climb: ProgressTable, quiet: bool, delay: float, as_json: bool
) -> Result:
    exam_events = 0
    with ExitStack() as bar:
        for event in events:
            if isinstance(event, ExamProgress):
                exam_events += 1
                if exam_events == _EVENTS_BEFORE_A_BAR:
                    advance = bar.enter_context(progress_bar("Exam"))
                if exam_events >= _EVENTS_BEFORE_A_BAR:
                    advance(event.done, event.total)
                continue
            exam_events = 0
            bar.close()
            if isinstance(event, Generation | Rounds) and not as_json:
                if isinstance(event, Generation):
                    climb.add(verdicts.next(event.record))
                if isinstance(event, Generation) or not quiet:
                    _show(status.text_of(event).decode(), delay)
    assert isinstance(event, Result)
    return event


def _show(text: str, delay: float) -> None:
    for piece in text.splitlines(keepends=True) if delay else [text]:
        sys.stdout.write(piece)
        if delay:
            time.sleep(delay)
