"""evolve, resume, follow, thin and rules."""

from pathlib import Path
from typing import Any

import click

import fastbrain
from fastbrain.base import limits
from fastbrain.cli import options
from fastbrain.cli.output import advise_resuming, answer

_quiet = click.option("--quiet", is_flag=True, help="No status lines: verdicts or, on a terminal, only wins.")
_minutes = click.option(
    "--minutes", type=options.Number(0), metavar="M", help="Stop after this long, with exit code 3."
)
_delay = click.option(
    "--delay",
    type=options.Number(0, 3600),
    metavar="SECONDS",
    default=0,
    help="Pause after each line. A terminal hurries through trials that change nothing.",
)


@click.command()
@click.option(
    "--nodes", type=options.NODES, metavar="N", help="Neurons in the brain, 9 to 1e12.  [default: 500]"
)
@options.seed
@click.option(
    "--out", type=options.PATH, metavar="DIR", help="The run folder.  [default: a new one in runs/]"
)
@click.option(
    "--rules",
    type=options.RULE_SETS,
    help="growth searches every neuron, standard favours low numbers, classic is the original's.  "
    "[default: growth, or task for a task]",
)
@options.rule_changes(lists=False)
@options.until
@options.generation_limit(help="Stop after this many, with exit code 3.")
@_minutes
@click.option(
    "--from", "start", type=options.PATH, metavar="BRAIN", help="Start from this brain, not a blank one."
)
@options.world
@options.task
@options.threads
@_quiet
@_delay
@options.as_json
def evolve(out: Path | None, quiet: bool, delay: float, as_json: bool, **arguments: Any) -> int:
    """Evolve a brain until it finds the cheese, and draw it.

    \b
    Example:
      fastbrain evolve --nodes 1M --seed 7
    """
    from fastbrain.cli.reporting import show_run

    events = fastbrain.evolve_events(**arguments, out=out or True)
    return show_run(events, quiet=quiet, delay=delay, as_json=as_json)


@click.command()
@options.run
@click.option(
    "--generations",
    type=options.GENERATIONS,
    metavar="MAX",
    help="A new limit, counted from the run's start.",
)
@_minutes
@options.own_task
@options.threads
@_quiet
@_delay
@options.as_json
def resume(run: Path, quiet: bool, delay: float, as_json: bool, **arguments: Any) -> int:
    """Continue a run exactly as if it had never stopped.

    \b
    Example:
      fastbrain resume runs/latest --generations 20000
    """
    advise_resuming(run)
    from fastbrain.cli.reporting import show_run

    return show_run(fastbrain.resume_events(run, **arguments), quiet=quiet, delay=delay, as_json=as_json)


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
    from fastbrain.cli.reporting import show_followed
    from fastbrain.views.terminal.live_status import is_terminal

    show_followed(fastbrain.follow(run, seconds=seconds if is_terminal() else 0))


@click.command()
@options.run
def thin(run: Path) -> None:
    """Delete a run's log and every brain but the final one.

    The history, the diagram and a brain given with --from stay.
    An unfinished run keeps its champion, and can no longer be resumed.

    \b
    Example:
      fastbrain thin runs/latest
    """
    fastbrain.thin(run)


@click.command()
@options.as_json
def rules(as_json: bool) -> None:
    """List every rule, with its meaning and its value in each set.

    \b
    Example:
      fastbrain rules --json
    """
    from fastbrain.views.text.rule_table import rule_table

    answer(rule_table(), {"rules": fastbrain.rules()}, as_json)
