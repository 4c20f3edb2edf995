"""draw, watch, diff and report."""

from contextlib import nullcontext
from pathlib import Path
from typing import Any

import click

import fastbrain
from fastbrain.base import limits
from fastbrain.base.notices import progress_bar
from fastbrain.base.own_files import digest_at, free_name, remember
from fastbrain.cli import options
from fastbrain.cli.options import PATH, Count, command, option
from fastbrain.cli.process import answer


@command("draw runs/latest --all --out whole.svg")
@options.brain
@option("--out FILE", PATH, ".png, .svg or .gv.  [default: BRAIN's name + .png]")
@click.option("--all", "everything", is_flag=True, help="Show every connected neuron.")
@options.as_json
def draw(brain: Path, out: Path | None, everything: bool, as_json: bool) -> None:
    """Draw the neurons on a path from a sensor to a motor."""
    picture = out or free_name(Path(f"{brain.absolute().name}.png"))
    fastbrain.draw(brain, picture, everything=everything)
    if out is None:
        remember(picture, digest_at(picture))
    answer(f"Wrote {picture}", {"out": str(picture)}, as_json)


@command("watch runs/latest --maze walls --gif mouse.gif")
@options.brain
@option("--gif FILE", PATH, "Write a GIF, with the circuit beside the maze or the task.")
@options.count_of_games(
    "How many to play, or with --missed to search.  [default: 3, or with --missed the whole exam]",
    Count(1, limits.MAX_MAZES),
)
@click.option("--missed", is_flag=True, help="Play the first maze that a test with this seed misses.")
@option("--beside BRAIN|hand-wired", str, "With --gif: another brain, in the same mazes.")
@option("--speed TICKS", Count(1, limits.MAX_WATCH_SPEED), "Ticks a second, in the terminal.", default=60)
@options.seed
@options.world
@options.task
def watch(**arguments: Any) -> None:
    """Watch the mouse run, in the terminal or as a GIF.

    To a pipe or a file, it prints a map of the mouse's path through each maze.
    """
    gif = arguments["gif"]
    with progress_bar("Recording") if gif else nullcontext():
        fastbrain.watch(**arguments)
    if gif:
        answer(f"Wrote {gif}", {}, as_json=False)


@command("diff runs/latest/mouse.brain.v1 runs/latest --out changes.png")
@click.argument("before", type=PATH)
@click.argument("after", type=PATH)
@option("--out FILE", PATH, "Draw the changes: .png, .svg or .gv.")
@options.as_json
def diff(before: Path, after: Path, out: Path | None, as_json: bool) -> None:
    """List the connections and kinds that one brain has gained and lost against another."""
    from fastbrain.views.text.difference import difference_facts, difference_text

    difference = fastbrain.diff(before, after, out)
    facts = (difference_facts(difference) | {"out": str(out) if out else None}) if as_json else {}
    answer(difference_text(difference) + (f"\n\nWrote {out}" if out else ""), facts, as_json)


@command("report runs/latest")
@options.run
@options.own_task
@options.as_json
def report(run: Path, task: str | None, as_json: bool) -> None:
    """Write RUN/report.html: one page on how the run went."""
    with progress_bar("Drawing"):
        page = fastbrain.report(run, task=task)
    answer(f"Wrote {page}", {"run": str(page.parent), "out": str(page)}, as_json)
