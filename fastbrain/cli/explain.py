"""The explain command."""

from typing import Any

import click

import fastbrain
from fastbrain.base import limits
from fastbrain.base.notices import staged_progress_bar
from fastbrain.cli import options
from fastbrain.cli.output import answer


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
@options.world
@options.threads
@options.as_json
def explain(as_json: bool, **arguments: Any) -> None:
    """Find the connections that matter, by cutting each in turn.

    \b
    Example:
      fastbrain explain runs/latest --out minimal.brain
    """
    from fastbrain.views.text.explanation import explanation_facts, explanation_text

    with staged_progress_bar("Measuring the whole brain") as advance:
        study = fastbrain.explain(**arguments, on_stage=advance)
    answer(explanation_text(study), explanation_facts(study), as_json)
