"""lab rover."""

import click

from fastbrain.cli.lab.run import ROUNDS, Run, setting, with_run


@click.command()
@setting("--children", type=ROUNDS, default=2000, metavar="N", help="How many to breed.")
@setting(
    "--fitness",
    type=click.Choice(["laps", "straight"], case_sensitive=False),
    default="laps",
    help="straight is the original's score, which ignores laps and crashes.",
)
@with_run
def rover(run: Run, children: int, fitness: str) -> None:
    """Evolve a brain of logic gates that drives laps.

    \b
    Example:
      fastbrain lab rover --seed 1 --out my-rover
    """
    from fastbrain.lab.rover.evolution import Rover, evolve_rover

    run.finish(
        run.saved(Rover)
        or run.train("Children", lambda rng, advance: evolve_rover(rng, advance, children, fitness))
    )
