"""A run, told on the terminal as it happens."""

import sys
import time
from contextlib import ExitStack, closing
from pathlib import Path

from fastbrain.api.events import Events, Result, Started
from fastbrain.base.progress import progress_bar
from fastbrain.base.words import command_line
from fastbrain.cli.output import advise_resuming, answer, notice
from fastbrain.cli.process import EXIT_UNFINISHED
from fastbrain.cli.summary import facts, start_notice, summary
from fastbrain.evolution.experiment import Generation
from fastbrain.simulation.exam import ExamProgress
from fastbrain.views import status

# An exam that ends sooner than about this many of its progress events needs no bar.
_EVENTS_BEFORE_A_BAR = 5


def narrate(events: Events, *, quiet: bool, delay: float, as_json: bool) -> int:
    """Follow the run to its end, and return the exit code."""
    exam_events = 0
    with closing(events), ExitStack() as bar:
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
            if isinstance(event, Started):
                folder = event.folder or Path()
                advise_resuming(folder)
                notice(start_notice(event, folder, with_key=not (quiet or as_json)))
            elif isinstance(event, Result):
                result = event
            elif not as_json and (isinstance(event, Generation) or not quiet):
                _show(status.text_of(event).decode(), delay)

    answer(summary(result, folder), facts(result), as_json)
    if result.drawing_error:
        notice(f"No picture was drawn: {result.drawing_error}. Then run: {command_line('resume', folder)}")
    return 0 if result.complete else EXIT_UNFINISHED


def _show(text: str, delay: float) -> None:
    for piece in text.splitlines(keepends=True) if delay else [text]:
        sys.stdout.write(piece)
        if delay:
            time.sleep(delay)
