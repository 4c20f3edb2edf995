"""record."""

from pathlib import Path
from typing import Any

import click

import fastbrain
from fastbrain.base import limits
from fastbrain.base.notices import progress_bar
from fastbrain.cli import options
from fastbrain.cli.brains import mazes_option
from fastbrain.cli.output import answer


@click.command()
@options.brain
@click.option(
    "--out",
    type=options.PATH,
    required=True,
    metavar="FILE",
    help="A .csv with a row for each spike, an .npz with the mazes too, or a .png raster.",
)
@mazes_option(default=str(limits.DEFAULT_RECORDED_MAZES), show_default=True, help="As for test.")
@click.option(
    "--neurons",
    multiple=True,
    default=["all"],
    show_default=True,
    metavar="LIST",
    help="Numbers, ranges, or sensors, motors, hidden, circuit, all. For example motors,17,100-200.",
)
@click.option("--voltages", is_flag=True, help="Add each neuron's voltage after every tick.")
@options.seed
@options.world
@options.as_json
def record(out: Path, neurons: tuple[str, ...], as_json: bool, **arguments: Any) -> None:
    """Record a brain's spikes, as a table, arrays or a raster.

    The mazes and the noise are those of test with the same seed. Unconnected neurons are not simulated.

    \b
    Example:
      fastbrain record runs/latest --out spikes.png
    """
    with progress_bar("Mazes") as advance:
        recording = fastbrain.record(**arguments, out=out, neurons=",".join(neurons), on_progress=advance)
    facts = {
        "out": str(out),
        "spikes": recording.spike_count,
        "neurons": len(recording.neurons),
        "mazes": recording.maze_count,
        "found": recording.found,
        "seed": recording.seed,
        "maze": recording.maze,
    }
    answer(f"{recording}\nWrote {out}", facts, as_json)
