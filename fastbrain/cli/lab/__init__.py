"""The lab's commands."""

from typing import Any

import click

from fastbrain import lab as systems
from fastbrain.cli import options
from fastbrain.cli.lab import genetic
from fastbrain.cli.lab.run import command

_LEARNING: dict[str, Any] = {"examples": "How many to learn from.", "rule": "How the synapses learn."}

_rover = command(
    systems.rover,
    ["--seed 1 --out my-rover"],
    children="How many to breed.",
    population="How many compete.",
    mutation_rate="The share of a child's 32 gates that is redrawn.",
    fitness="straight is the original's score, which ignores laps and crashes.",
)
_gates = command(
    systems.gates,
    ["xor --hidden 2", "--table iris.csv --out mine", '--load mine --ask "5.1 3.5 1.4 0.2"'],
    click.Argument(["gate"], type=click.Choice(["xor", "cswap"], case_sensitive=False), required=False),
    table="Your own inputs and labels, one sample a line.",
    label="The table's labels, by heading or number. May be repeated.  [default: the last]",
    inputs="In place of a table: the inputs alone.",
    labels="The labels for those inputs.",
    ignore="A column to leave out. May be repeated.",
    labels_are="What labels that are numbers stand for.  [default: classes, if few]",
    ask="Inputs to answer, in quotes. May be repeated.",
    hidden="Hidden units.  [default: twice the inputs or classes, from 4 to 32]",
    epochs="The most passes over the rows.",
    rate="The learning rate.",
    momentum="The share of a step that carries on.",
)
_free = command(
    systems.hebb_free,
    ["--neurons 50 --noise 0.8 --final-noise 0.1"],
    neurons="How many.",
    ticks="How long.",
    density="The chance of each synapse.",
    noise="The mean of the exponential noise.",
    final_noise="Move the noise steadily to this.",
    threshold="The drive at which a neuron fires.",
    final_threshold="Move the threshold steadily to this.",
    weights="How a draw becomes a weight.",
    output="How drive becomes activity.",
    mean="Use each synapse's mean in place of a draw.",
)
_nand = command(systems.hebb_nand, ["--rule hebbian"], **_LEARNING)
_flipflop = command(systems.hebb_flipflop, ["--examples 500"], **_LEARNING)
_letters = command(
    systems.hebb_letters,
    ["book.txt --out speller", '--load speller --prompt "once upon"'],
    click.Argument(["file"], type=options.PATH, required=False),
    prompt="The words to write on from.",
    length="Letters to write.",
)
_heal = command(
    systems.hebb_heal,
    ["--no-shrink"],
    no_drop="Never drop the threshold.",
    no_shrink="Never make the synapses unsure again.",
)


@click.group(commands=[_free, _nand, _flipflop, _letters, _heal])
def hebb() -> None:
    """Beta-distributed synapses that learn locally.

    \b
    Example:
      fastbrain lab hebb heal
    """


@click.group(commands=[_rover, genetic.phrase, genetic.sum_, genetic.snake, hebb, _gates])
def lab() -> None:
    """Other ways of making a small brain.

    Each command trains one, tests it, and saves it with its pictures. --load opens it again.

    \b
    Example:
      fastbrain lab snake --out my-snake
      fastbrain lab snake --load my-snake
    """
