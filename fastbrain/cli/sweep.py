"""sweep."""

from contextlib import ExitStack, closing
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from fastbrain.base import limits
from fastbrain.base.errors import FastbrainError
from fastbrain.base.progress import progress_bar
from fastbrain.base.words import counted
from fastbrain.cli import options
from fastbrain.cli.output import answer, notice
from fastbrain.cli.process import advise_on_interruption

if TYPE_CHECKING:
    from fastbrain.sweeps.folder import SweepFolder
    from fastbrain.sweeps.grid import Grid, Row
    from fastbrain.sweeps.runner import Backend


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
    default="standard",
    show_default=True,
    help="standard,classic for both.",
)
@options.generation_limit(help="A run that reaches this counts as unfinished.")
@options.maze
@click.option("--out", type=options.PATH, metavar="DIR", help="[default: in runs/, named after the settings]")
@click.option(
    "--workers",
    type=options.Count(1, limits.MAX_THREADS),
    metavar="W",
    help="Local processes.  [default: all cores]",
)
@click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster instead.")
@options.as_json
def sweep(
    nodes: tuple[int, ...], seeds: int, rules: tuple[str, ...], generations: int, maze: str | None,
    out: Path | None, workers: int | None, scheduler: str | None, as_json: bool,
) -> None:  # fmt: skip
    """Evolve over a grid of settings and seeds, for a table and a plot.

    The same command again does only what is missing.

    \b
    Example:
      fastbrain sweep --nodes 25,500,1M --seeds 20 --rules standard,classic --generations 2000
    """
    if workers and scheduler is not None:
        raise click.UsageError("--workers counts local processes, so it does not go with --scheduler")
    if len(nodes) * len(rules) * seeds > limits.MAX_SWEEP_RUNS:
        raise click.UsageError(f"a sweep has at most {limits.MAX_SWEEP_RUNS:,} runs")
    from fastbrain.storage.maze_file import open_arena
    from fastbrain.storage.places import RUNS
    from fastbrain.sweeps import runner
    from fastbrain.sweeps.folder import RESULTS, SweepFolder
    from fastbrain.sweeps.grid import Grid

    grid = Grid(nodes, rules, seeds, generations, open_arena(maze or "open"))
    folder = SweepFolder(out or RUNS / grid.folder_name(), grid)
    folder.require_usable()
    with ExitStack() as stack:
        backend = _local(grid, workers) if scheduler is None else _remote(scheduler, stack)
        stack.enter_context(folder.opened())
        advise_on_interruption("The finished runs are saved, and the same command will do the rest.")
        _follow(folder, backend)
        summary = runner.conclude(folder)
    from fastbrain.sweeps.figures import table_text

    text = f"{table_text(summary)}\n\nRuns  {folder.path / RESULTS}\nPlot  {folder.path / runner.PLOT}"
    answer(
        text, {"out": str(folder.path), "runs": list(map(asdict, folder.rows())) if as_json else []}, as_json
    )
    if failed := sum(setting.failed for setting in summary.values()):
        raise FastbrainError(
            f"{counted(failed, 'run')} failed; {RESULTS} has the cause, and the same command retries"
        )


def _local(grid: "Grid", workers: int | None) -> "Backend":
    from fastbrain.base.cores import usable_cores
    from fastbrain.simulation.exam import warm_up
    from fastbrain.sweeps.local import run_locally

    warm_up(grid.arena)  # One compile here, in place of one in every worker.
    return partial(run_locally, workers=min(workers or usable_cores(), len(grid)))


def _remote(address: str, stack: ExitStack) -> "Backend":
    from fastbrain.sweeps.cluster import connected

    cluster = stack.enter_context(connected(address))
    notice(
        f"The cluster has {counted(cluster.workers, 'worker')}"
        + ("" if cluster.workers else "; waiting for one")
    )
    return cluster.run


def _follow(folder: "SweepFolder", backend: "Backend") -> None:
    from fastbrain.sweeps.runner import run_missing

    total = len(folder.grid)
    done = total - sum(1 for _ in folder.missing())
    notice(
        f"{folder.grid.describe()}\n  into   {folder.path}"
        + (f", which has {done:,} of them" if done else "")
    )
    with progress_bar("Runs") as advance, closing(run_missing(folder, backend)) as rows:
        advance(done, total)
        for row in rows:
            done += 1
            advance(done, total)
            notice(f"[{done}/{total}] {row.rules}, {row.nodes:,} nodes, seed {row.seed}: {_outcome(row)}")


def _outcome(row: "Row") -> str:
    if row.error:
        return f"failed: {row.error}"
    outcome = "finished" if row.complete else "unfinished"
    return f"{outcome} after {counted(row.generations, 'generation')}, {row.seconds:.1f} s"
