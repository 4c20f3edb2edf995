"""follow."""

import sys
from contextlib import closing, nullcontext
from pathlib import Path

import click

import fastbrain
from fastbrain.base import limits
from fastbrain.cli import options
from fastbrain.cli.output import answer, notice


@click.command()
@click.argument("run", type=options.PATH, required=False)
@click.option(
    "--seconds",
    type=options.Number(0, limits.MAX_FOLLOW_SECONDS),
    metavar="S",
    default=limits.DEFAULT_FOLLOW_SECONDS,
    show_default=True,
    help="How long a finished run takes.",
)
def follow(run: Path | None, seconds: float) -> None:
    """Show a run at reading pace, live or finished.

    With no RUN it takes the newest, and then waits for the next.
    Off a terminal it prints one run's climb, once that run has ended.

    \b
    Example:
      fastbrain follow runs/latest --seconds 30
    """
    from fastbrain.cli.narration import ticking
    from fastbrain.cli.summary import followed_summary, following_notice
    from fastbrain.views.terminal.live_status import is_terminal, screen_size
    from fastbrain.views.terminal.progress_table import ProgressTable
    from fastbrain.views.text.status import figures_in

    on_terminal = is_terminal(sys.stdout)
    with closing(fastbrain.follow(run, seconds=seconds if on_terminal else 0)) as events:
        for started in events:
            assert isinstance(started, fastbrain.Started)
            notice(following_notice(started, with_key=on_terminal))
            climb = ProgressTable()
            with ticking(climb) if on_terminal else nullcontext() as live_status:
                while not isinstance(event := next(events), fastbrain.Ended):
                    if isinstance(event, fastbrain.Verdict):
                        climb.add(event)
                        if live_status:
                            live_status.verdict(event)
                    elif live_status and isinstance(event, fastbrain.Lines):
                        live_status.rounds(figures_in(event.text))
                    if live_status:
                        live_status.flush()
            answer(followed_summary(started, climb, *screen_size(sys.stdout)), {}, False)
            if not on_terminal:
                return
