"""lab gates."""

from pathlib import Path

import click

from fastbrain.base.errors import FastbrainError
from fastbrain.cli import options
from fastbrain.cli.lab.run import ROUNDS, Run, setting, with_run
from fastbrain.cli.options import Number
from fastbrain.lab.limits import MAX_HIDDEN


@click.command()
@click.argument("gate", type=click.Choice(["xor", "cswap"], case_sensitive=False), required=False)
@setting("--inputs", type=options.PATH, metavar="FILE", help="Your own rows of numbers, one sample a line.")
@setting("--labels", type=options.PATH, metavar="FILE", help="The outputs wanted for them, from -1 to 1.")
@setting(
    "--hidden",
    type=options.Count(1, MAX_HIDDEN),
    metavar="H",
    help="Hidden units.  [default: twice the inputs, from 4 to 32]",
)
@setting("--epochs", type=ROUNDS, default=30, metavar="N", help="The most passes over the rows.")
@setting("--rate", type=Number(0, 10, min_open=True), default=0.08, help="The learning rate.")
@setting(
    "--momentum", type=Number(0, 1, max_open=True), default=0.1, help="The share of a step that carries on."
)
@click.option("--ask", multiple=True, metavar="ROW", help="Inputs to answer, in quotes. May be repeated.")
@with_run
def gates(
    run: Run,
    gate: str | None,
    inputs: Path | None,
    labels: Path | None,
    hidden: int | None,
    epochs: int,
    rate: float,
    momentum: float,
    ask: tuple[str, ...],
) -> None:
    """Learn XOR, CSWAP or your own rows by backpropagation.

    \b
    Example:
      fastbrain lab gates xor --hidden 2
      fastbrain lab gates --inputs x.csv --labels y.csv --out mine
      fastbrain lab gates --load mine --ask "0.2 1"
    """
    from fastbrain.lab.gates.samples import GATES, generated_lesson, lesson_from, read_samples
    from fastbrain.lab.gates.training import TrainedGate, train_gate, usual_hidden

    if gate and (inputs or labels):
        raise click.UsageError(f"give {gate}, or --inputs and --labels, not both")
    if (inputs is None) != (labels is None):
        raise click.UsageError("--inputs and --labels go together")
    run.require_unless_loading("a gate (xor or cswap) or --inputs and --labels", gate or inputs)
    if result := run.saved(TrainedGate):
        questions = _questions(ask, result.lesson.test.inputs.shape[1])
    else:
        samples = read_samples(inputs, labels) if inputs and labels else GATES[gate or ""]
        width, make_lesson = samples.inputs.shape[1], generated_lesson if gate else lesson_from
        questions = _questions(ask, width)
        result = run.train(
            "Epochs",
            lambda rng, advance: train_gate(
                make_lesson(samples, rng), hidden or usual_hidden(width), rng, advance, epochs, rate, momentum
            ),
        )
    run.finish(result, *([result.answer(questions)] if questions else []))


def _questions(typed: tuple[str, ...], width: int) -> list[list[float]]:
    from fastbrain.lab.gates.rows import parse_row

    rows = [parse_row(" ".join(text.splitlines()), "--ask") for text in typed]
    for row in rows:
        if len(row) != width:
            raise FastbrainError(f"--ask needs a number for each input: {width}, not {len(row)}")
    return rows
