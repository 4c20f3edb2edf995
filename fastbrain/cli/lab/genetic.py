"""lab phrase, lab sum and lab snake."""

from __future__ import annotations

import sys
from collections.abc import Callable
from typing import TYPE_CHECKING

import click

from fastbrain.base.errors import FastbrainError, require_range
from fastbrain.cli.lab.run import ROUNDS, Command, Kind, Run, setting, with_run
from fastbrain.cli.options import Number
from fastbrain.cli.output import notice

if TYPE_CHECKING:
    from numpy.random import Generator

    from fastbrain.lab.genetic.algorithm import Generation, Observer
    from fastbrain.lab.genetic.sums import SumJudge

_GENERATIONS_A_SHOW, _SHOW_MOVES = 30, 24
_SHOW_SECONDS, _REPLAY_SECONDS = 0.8, 12

_quiet = click.option("--quiet", is_flag=True, help="Print only the outcome.")


def _generations(default: int, meaning: str = "How many to breed.") -> Callable[[Command], Command]:
    return setting("--generations", type=ROUNDS, default=default, metavar="N", help=meaning)


def _evolved(
    run: Run,
    evolution: Callable[[Generator, Observer], Kind],
    generations: int,
    quiet: bool,
    show: Callable[[Generation], None] = lambda generation: None,
) -> Kind:
    """Narrate each generation as the original does or, where that is unwanted, show a progress bar."""
    if quiet or run.as_json:
        return run.train(
            "Generations",
            lambda rng, advance: evolution(
                rng, lambda now, _: advance(now.number, max(generations, now.number + 1))
            ),
        )

    def narrate(generation: Generation, is_last: bool) -> None:
        print(f"Best fitness value: {generation.fitness.max():.5g}")
        print(f"Average fitness value: {generation.fitness.mean():.5g}")
        show(generation)
        if not is_last:
            print(f"Moving to generation {generation.number + 1}!")

    return evolution(run.start_training(), narrate)


@click.command()
@click.argument("text", required=False)
@_generations(100, "It goes on past them until the first match.")
@_quiet
@with_run
def phrase(run: Run, text: str | None, generations: int, quiet: bool) -> None:
    """Evolve random characters into TEXT.

    \b
    Example:
      fastbrain lab phrase "To be, or not to be?"
    """
    from fastbrain.lab.genetic.phrase import Phrase, PhraseTask, best_text, evolve_phrase, visible

    def show(generation: Generation) -> None:
        print(f"Best phrase: {visible(best_text(generation))}")

    run.require_unless_loading("a phrase", text)
    if not (result := run.saved(Phrase)):
        task = PhraseTask(text or "")
        result = _evolved(
            run, lambda rng, observe: evolve_phrase(task, rng, observe, generations), generations, quiet, show
        )
    run.finish(result)


@click.command("sum", context_settings={"ignore_unknown_options": True})  # So -3 is a number.
@click.argument("triple", nargs=-1, type=Number(0, 100), metavar="[A B C]")
@_generations(100)
@_quiet
@with_run
def sum_(run: Run, triple: tuple[float, ...], generations: int, quiet: bool) -> None:
    """Evolve a network that judges whether A + B + C > 150.

    The numbers run from 0 to 100. Given none, it asks for some on a terminal.

    \b
    Example:
      fastbrain lab sum 70 45 40
    """
    from fastbrain.lab.genetic.sums import SumJudge, evolve_judge

    if len(triple) not in (0, 3):
        raise click.UsageError(f"give three numbers or none, not {len(triple)}")
    judge = run.saved(SumJudge) or _evolved(
        run, lambda rng, observe: evolve_judge(rng, observe, generations), generations, quiet
    )
    run.finish(judge, *([judge.judge(triple)] if triple else []))
    if not (triple or quiet or run.as_json) and sys.stdin.isatty() and sys.stdout.isatty():
        _take_questions(judge)


def _take_questions(judge: SumJudge) -> None:
    from fastbrain.lab.gates.rows import parse_row
    from fastbrain.lab.genetic.sums import LARGEST

    while True:
        print(f"Three numbers from 0 to {LARGEST}, or Enter to stop: ", end="", flush=True)
        if not (line := sys.stdin.readline().strip()):
            return
        try:
            triple = parse_row(line, "that line")
            if len(triple) != 3:
                raise FastbrainError(f"give three numbers, not {len(triple)}")
            for number in triple:
                require_range("each number", number, 0, LARGEST)
            print(judge.judge(triple).text)
        except FastbrainError as error:
            notice(f"Error: {error}")


@click.command()
@_generations(150)
@click.option(
    "--delay",
    type=Number(0, 10),
    metavar="SECONDS",
    help="Show whole games, with this pause after each move.",
)
@_quiet
@with_run
def snake(run: Run, generations: int, delay: float | None, quiet: bool) -> None:
    """Evolve a network that plays Snake.

    On a terminal the best plays every 30 generations, and a loaded one plays a game.

    \b
    Example:
      fastbrain lab snake --out my-snake
      fastbrain lab snake --load my-snake --seed 2
    """
    from fastbrain.lab.genetic.snake import Snake, evolve_snake, one_game
    from fastbrain.lab.genetic.snake_views import play_live

    live = sys.stdout.isatty() and not (quiet or run.as_json)

    def show(generation: Generation) -> None:
        if live and generation.number % _GENERATIONS_A_SHOW == 0:
            game = one_game(generation.fittest(1)[0], run.showing())
            shown = game[-_SHOW_MOVES:] if delay is None else game
            play_live(shown, f"The best of generation {generation.number}", _SHOW_SECONDS, delay)

    player = run.saved(Snake) or _evolved(
        run, lambda rng, observe: evolve_snake(rng, observe, generations), generations, quiet, show
    )
    if live and run.load:
        play_live(one_game(player.genome, run.showing()), "The champion", _REPLAY_SECONDS, delay)
    run.finish(player)
