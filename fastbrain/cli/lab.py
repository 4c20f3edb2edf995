"""The lab's commands."""

import click


@click.group()
def lab() -> None:
    """Other ways of making a small brain."""
