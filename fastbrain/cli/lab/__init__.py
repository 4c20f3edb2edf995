"""The lab's commands."""

import click

from fastbrain.cli.lab import gates, genetic, hebb, rover


@click.group(commands=[rover.rover, genetic.phrase, genetic.sum_, genetic.snake, hebb.hebb, gates.gates])
def lab() -> None:
    """Other ways of making a small brain.

    Each command trains one, tests it, and saves it with its pictures. --load opens it again.

    \b
    Example:
      fastbrain lab snake --out my-snake
      fastbrain lab snake --load my-snake
    """
