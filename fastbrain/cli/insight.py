"""watch, explain and report."""

import sys
from pathlib import Path

import click

from fastbrain import model
from fastbrain.base import limits
from fastbrain.base.errors import FastbrainError
from fastbrain.base.progress import progress_bar, staged_progress_bar
from fastbrain.cli import options
from fastbrain.cli.output import answer, notice

_MOST_MAZES_IN_A_GIF = 10


@click.command()
@options.brain
@click.option(
    "--gif", type=options.PATH, metavar="FILE", help="Write a GIF, with the circuit beside the arena."
)
@click.option(
    "--mazes",
    type=options.Count(1, 10_000),
    default=3,
    show_default=True,
    metavar="M",
    help="How many to play.",
)
@click.option(
    "--speed",
    type=options.Count(1, 100_000),
    default=60,
    show_default=True,
    metavar="TICKS",
    help="Ticks a second, in the terminal.",
)
@options.seed
@options.maze
def watch(brain: Path, gif: Path | None, mazes: int, speed: int, seed: int | None, maze: str | None) -> None:
    """Watch the mouse run, in the terminal or as a GIF.

    Off a terminal, it prints each maze's path once.

    \b
    Example:
      fastbrain watch runs/latest --maze walls --gif mouse.gif
    """
    if gif and gif.suffix.lower() != ".gif":
        raise click.UsageError(f"the name after --gif must end in .gif, unlike {gif}")
    if gif and mazes > _MOST_MAZES_IN_A_GIF:
        raise click.UsageError(f"a GIF holds at most {_MOST_MAZES_IN_A_GIF} mazes, not {mazes:,}")
    from rich.console import Console

    from fastbrain.api.brains import Subject, require_replaceable
    from fastbrain.base.atomic import write_atomically
    from fastbrain.base.streams import seed_or_fresh
    from fastbrain.simulation.takes import Camera
    from fastbrain.views import terminal
    from fastbrain.views.animation import animate

    if gif:
        require_replaceable(gif, brain)
    subject, seed = Subject.of(brain, maze), seed_or_fresh(seed)
    notice(f"Watching with seed {seed}")
    if gif:
        with progress_bar("Filming"):
            write_atomically(gif, animate(subject.brain, subject.arena, seed, mazes))
        print(f"Wrote {gif}")
        return
    takes, console = Camera(subject.brain, subject.arena, seed, model.NAMES).takes(mazes), Console()
    if sys.stdout.isatty() and not console.is_dumb_terminal:
        terminal.play_live(takes, speed, console)
        return
    notice(terminal.MAP_KEY)
    for take in takes:
        print(terminal.path_map(take), end="\n\n")


@click.command()
@options.brain
@click.option(
    "--out", type=options.PATH, metavar="FILE", help="Save the minimal brain, and draw it in FILE.png."
)
@click.option(
    "--budget",
    type=options.Number(0),
    metavar="SECONDS",
    default=limits.DEFAULT_EXPLAIN_SECONDS,
    show_default=True,
    help="Give a partial result after about this long.",
)
@options.seed
@options.maze
@options.threads
@options.as_json
def explain(
    brain: Path, out: Path | None, budget: float, seed: int | None, maze: str | None, threads: int | None,
    as_json: bool,
) -> None:  # fmt: skip
    """Find the connections that matter, by cutting each in turn.

    \b
    Example:
      fastbrain explain runs/latest --out minimal.brain
    """
    if out and out.suffix.lower() in (".png", ".svg", ".gv"):
        raise click.UsageError(f"--out names the brain file, so it should not end in {out.suffix}")
    from fastbrain.api.brains import Subject, require_replaceable, save
    from fastbrain.api.studies import explain
    from fastbrain.base.streams import seed_or_fresh
    from fastbrain.views.explanation import explanation_facts, explanation_text, minimal_diagram

    picture = Path(f"{out}.png")
    if out:
        require_replaceable(out, brain)
        require_replaceable(picture)
    subject, seed = Subject.of(brain, maze), seed_or_fresh(seed)
    notice(f"Explaining with seed {seed}")
    with staged_progress_bar("Measuring the whole brain") as advance:
        study = explain(
            subject.brain, seed=seed, budget=budget, threads=threads, maze=subject.arena, on_stage=advance
        )
    answer(explanation_text(study), explanation_facts(study), as_json)
    if out:
        save(study.minimal, out, "fastbrain")
        try:
            minimal_diagram(study).save(picture)
            notice(f"\nWrote {out} and {picture}")
        except FastbrainError as error:
            notice(f"\nWrote {out}, but no picture: {error}")


@click.command()
@options.run
@options.as_json
def report(run: Path, as_json: bool) -> None:
    """Write RUN/report.html: one page on how the run went.

    \b
    Example:
      fastbrain report runs/latest
    """
    from fastbrain.api.runs import report

    with progress_bar("Drawing"):
        page = report(run)
    answer(f"Wrote {page}", {"run": str(run), "out": str(page)}, as_json)
