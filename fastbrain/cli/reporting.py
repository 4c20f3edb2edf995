"""Showing a run as it happens: its events go to a reporter, between an opening notice and a summary."""

from contextlib import closing
from pathlib import Path

from fastbrain.base.words import command_line
from fastbrain.cli import summary
from fastbrain.cli.process import EXIT_UNFINISHED, advise_resuming, answer, notice, tidy_on_interruption
from fastbrain.evolution.experiment import Generation
from fastbrain.evolution.trial import Rounds
from fastbrain.runs.events import Events, Result, Started
from fastbrain.runs.folder import RunFolder
from fastbrain.runs.follow import Ended, Followed, Lines
from fastbrain.runs.verdicts import Verdict, Verdicts
from fastbrain.simulation.exam import ExamProgress
from fastbrain.views.terminal import PlainReporter, Reporter
from fastbrain.views.terminal.live_status import TIDY, LiveStatus, is_terminal, screen_size
from fastbrain.views.terminal.progress_table import ProgressTable


def show_run(events: Events, *, quiet: bool, delay: float, as_json: bool) -> int:
    """For `evolve` and `resume`. Return the exit code."""
    with closing(events):
        started = next(events)
        assert isinstance(started, Started) and started.folder
        folder = started.folder
        reminder = started.settings.arena.reminder
        advise_resuming(folder, *reminder)
        notice(summary.start_notice(started, folder, with_key=not (quiet or as_json)))

        verdicts = Verdicts(folder, started.settings.arena)
        table = ProgressTable(started.settings.arena)
        if started.generations and not as_json:
            for entry in RunFolder(folder).entries():
                table.add(verdicts.next(entry.record, entry.digest))
        if as_json:
            reporter = Reporter()
        elif is_terminal():
            reporter = LiveStatus(table, quiet=quiet, delay=delay)
        else:
            reporter = PlainReporter(quiet=quiet, delay=delay)
        result = _report(events, reporter, table, verdicts)

    assert isinstance(result, Result)
    words = "" if as_json else summary.summary(result, folder, table, *screen_size())
    answer(words, summary.facts(result), as_json)
    if result.drawing_error:
        resume = command_line("resume", folder, *reminder)
        notice(f"No picture was drawn: {result.drawing_error}. Then run: {resume}")
    return 0 if result.complete else EXIT_UNFINISHED


def show_followed(events: Followed) -> None:
    """For `follow`. A terminal shows one run after another, and a pipe or a file only the first."""
    with closing(events):
        for started in events:
            assert isinstance(started, Started)
            notice(summary.following_notice(started, with_key=is_terminal()))
            table = ProgressTable(started.settings.arena)
            reporter = LiveStatus(table, is_paced=True) if is_terminal() else Reporter()
            _report(events, reporter, table, Verdicts(started.folder or Path(), table.arena))
            answer(summary.followed_summary(started, table, *screen_size()), {}, as_json=False)
            if not is_terminal():
                return


def _report(
    events: Events | Followed, reporter: Reporter, table: ProgressTable, verdicts: Verdicts
) -> Result | Ended:
    """Hand one run's events to the reporter, and return its last."""
    tidy_on_interruption(TIDY if isinstance(reporter, LiveStatus) else "")
    with closing(reporter):
        while not isinstance(event := next(events), Result | Ended):
            if isinstance(event, Rounds):
                reporter.rounds(event)
            elif isinstance(event, Lines):
                reporter.logged_lines(event.text)
            elif isinstance(event, ExamProgress):
                reporter.exam(event.done, event.total)
            elif isinstance(event, Generation | Verdict):
                verdict = event if isinstance(event, Verdict) else verdicts.next(event.record)
                table.add(verdict)
                reporter.verdict(verdict)
    tidy_on_interruption("")
    return event
