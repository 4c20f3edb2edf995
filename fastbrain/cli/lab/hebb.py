"""lab hebb and its demonstrations."""

from pathlib import Path

import click

from fastbrain.cli import options
from fastbrain.cli.lab.run import ROUNDS, Run, setting, with_run
from fastbrain.cli.options import Number
from fastbrain.lab import limits

_NOISE, _THRESHOLD = Number(0, 100), Number(-100, 100)

_examples = setting("--examples", type=ROUNDS, default=2000, metavar="N", help="How many to learn from.")
_rule = setting(
    "--rule",
    type=click.Choice(["corrective", "hebbian"], case_sensitive=False),
    default="corrective",
    help="How the synapses learn.",
)


@click.group()
def hebb() -> None:
    """Beta-distributed synapses that learn locally.

    \b
    Example:
      fastbrain lab hebb heal
    """


@hebb.command()
@setting("--neurons", type=options.Count(2, limits.MAX_NEURONS), default=30, metavar="N", help="How many.")
@setting("--ticks", type=options.Count(1, limits.MAX_TICKS), default=200, metavar="N", help="How long.")
@setting("--density", type=Number(0, 1, min_open=True), default=0.3, help="The chance of each synapse.")
@setting("--noise", type=_NOISE, default=0.2, help="The mean of the exponential noise.")
@setting("--final-noise", type=_NOISE, help="Move the noise steadily to this.")
@setting("--threshold", type=_THRESHOLD, default=0.5, help="The drive at which a neuron fires.")
@setting("--final-threshold", type=_THRESHOLD, help="Move the threshold steadily to this.")
@setting(
    "--weights",
    type=click.Choice(["linear", "sign", "levels", "logistic"], case_sensitive=False),
    default="linear",
    help="How a draw becomes a weight.",
)
@setting(
    "--output",
    type=click.Choice(["step", "sigmoid", "relu"], case_sensitive=False),
    default="step",
    help="How drive becomes activity.",
)
@setting("--mean", is_flag=True, help="Use each synapse's mean in place of a draw.")
@with_run
def free(
    run: Run,
    neurons: int,
    ticks: int,
    density: float,
    noise: float,
    final_noise: float | None,
    threshold: float,
    final_threshold: float | None,
    weights: str,
    output: str,
    mean: bool,
) -> None:
    """Let a random network run on noise, and learn.

    \b
    Example:
      fastbrain lab hebb free --neurons 50 --noise 0.8 --final-noise 0.1
    """
    from fastbrain.lab.hebb.free import FreeRun, Settings, run_free

    thresholds = (threshold, threshold if final_threshold is None else final_threshold)
    noises = (noise, noise if final_noise is None else final_noise)
    settings = Settings(neurons, not mean, weights, output, thresholds, noises)
    run.finish(
        run.saved(FreeRun)
        or run.train("Ticks", lambda rng, advance: run_free(rng, advance, settings, density, ticks))
    )


@hebb.command()
@_examples
@_rule
@with_run
def nand(run: Run, examples: int, rule: str) -> None:
    """Wire a NAND gate, and learn one from examples.

    \b
    Example:
      fastbrain lab hebb nand --rule hebbian
    """
    from fastbrain.lab.hebb.logic import Nand

    run.finish(
        run.saved(Nand)
        or run.train("Examples", lambda rng, advance: Nand.learn(rng, advance, examples, rule))
    )


@hebb.command()
@_examples
@_rule
@with_run
def flipflop(run: Run, examples: int, rule: str) -> None:
    """Wire a one-bit memory, and learn one from examples.

    \b
    Example:
      fastbrain lab hebb flipflop --examples 500
    """
    from fastbrain.lab.hebb.logic import FlipFlop

    run.finish(
        run.saved(FlipFlop)
        or run.train("Examples", lambda rng, advance: FlipFlop.learn(rng, advance, examples, rule))
    )


@hebb.command()
@click.argument("file", type=options.PATH, required=False)
@click.option("--prompt", default="", metavar="TEXT", help="The words to write on from.")
@click.option("--length", type=ROUNDS, default=300, show_default=True, metavar="N", help="Letters to write.")
@with_run
def letters(run: Run, file: Path | None, prompt: str, length: int) -> None:
    """Learn which letter comes next in FILE, then write.

    \b
    Example:
      fastbrain lab hebb letters book.txt --out speller
      fastbrain lab hebb letters --load speller --prompt "once upon"
    """
    from fastbrain.lab.hebb.alphabet import read_letters
    from fastbrain.lab.hebb.letters import Letters, learn_letters
    from fastbrain.lab.result import Report

    run.require_unless_loading("a text file", file)
    text = read_letters(file) if file else ""
    result = run.saved(Letters) or run.train(
        "Letters", lambda rng, advance: learn_letters(text, rng, advance)
    )
    written = result.write(length, run.showing(), prompt)
    run.finish(result, Report(f"It writes: {written}", {"text": written}))


@hebb.command()
@setting("--no-drop", is_flag=True, help="Never drop the threshold.")
@setting("--no-shrink", is_flag=True, help="Never make the synapses unsure again.")
@with_run
def heal(run: Run, no_drop: bool, no_shrink: bool) -> None:
    """Cut one of a neuron's two inputs, and see it recover.

    \b
    Example:
      fastbrain lab hebb heal --no-shrink
    """
    from fastbrain.lab.hebb.heal import Healing, heal

    run.finish(
        run.saved(Healing)
        or run.train("Ticks", lambda rng, advance: heal(rng, advance, drop=not no_drop, shrink=not no_shrink))
    )
