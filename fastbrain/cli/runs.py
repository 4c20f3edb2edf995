"""evolve, resume, follow, thin, rules and sweep."""

from pathlib import Path
from typing import Any

import click

import fastbrain
from fastbrain.base import limits
from fastbrain.base.errors import FastbrainError
from fastbrain.base.notices import progress_bar
from fastbrain.base.words import counted
from fastbrain.cli import options
from fastbrain.cli.options import PATH, Count, ListOf, Number, command, option
from fastbrain.cli.process import advise_on_interruption, advise_resuming, answer

_quiet = click.option(
    "--quiet", is_flag=True, help="Leave out the status lines. A terminal then shows only the wins."
)
_minutes = option("--minutes M", Number(0), "Stop after this long, with exit code 3.")
_delay = click.option(
    "--delay",
    type=Number(0, 3600),
    metavar="SECONDS",
    default=0,
    help="Pause after each line. A terminal hurries through trials that change nothing.",
)


@command("evolve --nodes 1M --seed 7")
@option("--nodes N", options.NODES, "Neurons in the brain, 9 to 1e12.  [default: 500]")
@options.seed
@option("--out DIR", PATH, "The run folder.  [default: a new one in runs/]")
@option(
    "--rules",
    options.RULE_SETS,
    "growth looks for the motors among all the neurons. standard favours the low-numbered neurons, "
    "where the motors are. classic is the original program's.  "
    "[default: growth, or task for a task]",
)
@options.rule_changes(lists=False)
@options.until
@options.generation_limit("Stop after this many, with exit code 3.")
@_minutes
@click.option("--from", "start", type=PATH, metavar="BRAIN", help="Start from this brain, not a blank one.")
@options.world
@options.task
@options.threads
@_quiet
@_delay
@options.as_json
def evolve(out: Path | None, quiet: bool, delay: float, as_json: bool, **arguments: Any) -> int:
    """Evolve a brain until it finds the cheese, and draw it."""
    from fastbrain.cli.reporting import show_run

    events = fastbrain.evolve_events(**arguments, out=out or True)
    return show_run(events, quiet=quiet, delay=delay, as_json=as_json)


@command("resume runs/latest --generations 20000")
@options.run
@option("--generations MAX", options.GENERATIONS, "A new limit, counted from the run's start.")
@_minutes
@options.own_task
@options.threads
@_quiet
@_delay
@options.as_json
def resume(run: Path, quiet: bool, delay: float, as_json: bool, **arguments: Any) -> int:
    """Continue a run exactly as if it had never stopped."""
    advise_resuming(run, *(("--task", arguments["task"]) if arguments["task"] else ()))
    from fastbrain.cli.reporting import show_run

    return show_run(fastbrain.resume_events(run, **arguments), quiet=quiet, delay=delay, as_json=as_json)


@command("follow runs/latest --seconds 30")
@click.argument("run", type=PATH, required=False)
@option(
    "--seconds S",
    Number(0, limits.MAX_FOLLOW_SECONDS),
    "How long to spend showing a finished run.",
    default=limits.DEFAULT_FOLLOW_SECONDS,
)
def follow(run: Path | None, seconds: float) -> None:
    """Show a run at reading pace, live or finished.

    With no RUN it takes the newest, and then waits for the next.
    To a pipe or a file, it prints one run's table of wins, once that run has ended.
    """
    from fastbrain.cli.reporting import show_followed
    from fastbrain.views.terminal.live_status import is_terminal

    show_followed(fastbrain.follow(run, seconds=seconds if is_terminal() else 0))


@command("thin runs/latest")
@options.run
def thin(run: Path) -> None:
    """Delete a run's log and every brain but the final one.

    The history, the diagram and a brain given with --from stay.
    An unfinished run keeps its champion, and can no longer be resumed.
    """
    fastbrain.thin(run)


@command("rules --json")
@options.as_json
def rules(as_json: bool) -> None:
    """List every rule, with its meaning and its value in each set."""
    from fastbrain.views.text.captions import rule_table

    answer(rule_table(), {"rules": fastbrain.rules()}, as_json)


@command("sweep --nodes 25k --seeds 10 --set neurons_per_sprout=20,50,200")
@option("--nodes", ListOf(options.NODES), "Brain sizes, such as 25,500,1M.  [default: 500]")
@option("--seeds", Count(1, limits.MAX_SWEEP_RUNS), "Runs seeds 1 to COUNT at each setting.", required=True)
@option(
    "--rules",
    ListOf(options.RULE_SETS),
    "Any of growth, standard, classic and task.  [default: growth, or task for a task]",
)
@options.rule_changes(lists=True)
@options.until
@options.generation_limit("A run that reaches this counts as unfinished.")
@options.maze("Where the mouse runs. May be repeated.  [default: open]", multiple=True)
@options.smell
@options.numb
@options.task
@option("--out DIR", PATH, "The sweep's folder.  [default: in runs/, named after the settings]")
@option("--workers W", options.THREADS, "Local processes.  [default: all cores]")
@option("--scheduler ADDRESS", str, "Run on this Dask cluster instead.")
@options.as_json
def sweep(maze: tuple[str, ...], out: Path | None, as_json: bool, **arguments: Any) -> None:
    """Evolve over a grid of settings and seeds, for a table and a plot.

    If you run it again, even with more seeds or values, it does only the missing runs. A higher
    --generations carries the unfinished ones further.
    """
    if arguments["workers"] and arguments["scheduler"] is not None:
        raise click.UsageError("--workers counts local processes, so it does not go with --scheduler")
    advise_on_interruption("The finished runs are saved, and the same command will do the rest.")
    with progress_bar("Runs") as advance:
        rows = fastbrain.sweep(**arguments, maze=maze or None, out=out or True, on_progress=advance)
    from fastbrain.sweeps.folder import RESULTS

    folder = rows.folder or Path()
    files = f"Runs   {folder / RESULTS}\nPlots  " + "\n       ".join(map(str, rows.plots))
    answer(f"{rows.summary}\n\n{files}", {"out": str(folder), "runs": rows}, as_json)
    if failed := sum(row["error"] is not None for row in rows):
        raise FastbrainError(
            f"{counted(failed, 'run')} failed; {RESULTS} says why, and the same command will try again"
        )
