"""The sweep command."""

from pathlib import Path
from typing import Any

import click

import fastbrain
from fastbrain.base import limits
from fastbrain.base.errors import FastbrainError
from fastbrain.base.notices import progress_bar
from fastbrain.base.words import counted
from fastbrain.cli import options
from fastbrain.cli.output import answer
from fastbrain.cli.process import advise_on_interruption


@click.command()
@click.option(
    "--nodes", type=options.ListOf(options.NODES), required=True, help="Brain sizes, such as 25,500,1M."
)
@click.option(
    "--seeds",
    type=options.Count(1, limits.MAX_SWEEP_RUNS),
    required=True,
    help="Runs seeds 1 to COUNT at each setting.",
)
@click.option(
    "--rules",
    type=options.ListOf(options.RULE_SETS),
    help="Any of growth, standard, classic and task.  [default: growth, or task for a task]",
)
@options.rule_changes(lists=True)
@options.until
@options.generation_limit(help="A run that reaches this counts as unfinished.")
@options.maze(multiple=True, help="May be repeated.  [default: open]")
@options.smell
@options.numb
@options.task
@click.option("--out", type=options.PATH, metavar="DIR", help="[default: in runs/, named after the settings]")
@click.option(
    "--workers",
    type=options.Count(1, limits.MAX_THREADS),
    metavar="W",
    help="Local processes.  [default: all cores]",
)
@click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster instead.")
@options.as_json
def sweep(maze: tuple[str, ...], out: Path | None, as_json: bool, **arguments: Any) -> None:
    """Evolve over a grid of settings and seeds, for a table and a plot.

    If you run it again, even with more seeds or values, it does only the missing runs. A higher
    --generations carries the unfinished ones further.

    \b
    Example:
      fastbrain sweep --nodes 25k --seeds 10 --set neurons_per_sprout=20,50,200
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
