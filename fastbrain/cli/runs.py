"""evolve, resume and thin."""

from pathlib import Path

import click

from fastbrain.cli import options
from fastbrain.cli.output import advise_resuming

_quiet = click.option("--quiet", is_flag=True, help="Print verdicts but no status lines.")
_delay = click.option(
    "--delay",
    type=options.Number(0, 3600),
    metavar="SECONDS",
    default=0,
    help="Pause after each line, to read along.",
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
    default="standard",
    show_default=True,
    help="classic is the original's.",
)
@options.generation_limit(help="Stop after this many, with exit code 3.")
@click.option(
    "--from", "start", type=options.PATH, metavar="BRAIN", help="Start from this brain, not a blank one."
)
@options.maze
@options.threads
@_quiet
@_delay
@options.as_json
def evolve(
    nodes: int | None, seed: int | None, out: Path | None, rules: str, generations: int, start: Path | None,
    maze: str | None, threads: int | None, quiet: bool, delay: float, as_json: bool,
) -> int:  # fmt: skip
    """Evolve a brain until it finds the cheese, and draw it.

    \b
    Example:
      fastbrain evolve --nodes 1M --seed 7
    """
    from fastbrain.api.runs import plan_run, run_events
    from fastbrain.cli.narration import narrate
    from fastbrain.storage.places import new_folder, point_latest_at

    manifest, first = plan_run(nodes, seed, rules, generations, maze, start, threads)
    if out is None:
        out = new_folder(f"seed{manifest.settings.seed}")
        point_latest_at(out)
    return narrate(run_events(manifest, first, out), out, quiet=quiet, delay=delay, as_json=as_json)


@click.command()
@options.run
@click.option(
    "--generations",
    type=options.GENERATIONS,
    metavar="MAX",
    help="A new limit, counted from the run's start.",
)
@options.threads
@_quiet
@_delay
@options.as_json
def resume(
    run: Path, generations: int | None, threads: int | None, quiet: bool, delay: float, as_json: bool
) -> int:
    """Continue a run exactly as if it had never stopped.

    \b
    Example:
      fastbrain resume runs/latest --generations 20000
    """
    advise_resuming(run)
    from fastbrain.api.runs import resume_events
    from fastbrain.cli.narration import narrate

    events = resume_events(run, generations=generations, threads=threads)
    return narrate(events, run, quiet=quiet, delay=delay, as_json=as_json)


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
    from fastbrain.api.runs import thin

    thin(run)
