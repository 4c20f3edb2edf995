"""lab phrase, lab sum and lab snake."""

import shutil
import sys
from typing import Any

import click

from fastbrain import lab
from fastbrain.base.errors import FastbrainError
from fastbrain.base.words import printable
from fastbrain.cli.lab.run import Function, command, run
from fastbrain.cli.options import Number
from fastbrain.cli.output import notice
from fastbrain.lab.api import CohortNews
from fastbrain.lab.limits import MAX_SUMMAND

_SHOW_MOVES, _SHOW_SECONDS, _REPLAY_SECONDS = 24, 0.8, 12
_BREEDING = {
    "generations": "How many to breed.",
    "population": "How many in each.",
    "mutation_rate": "The chance for each weight.",
}
_QUIET = click.Option(["--quiet"], is_flag=True, help="Print only the outcome.")


def _evolve(function: Function, quiet: bool, **given: Any) -> Any:
    """Narrate each generation as the original does, unless that is unwanted."""
    return run(function, **given if quiet or given["as_json"] else given | {"on_generation": _narrate})


def _narrate(news: CohortNews) -> None:
    if news.phrase and sys.stdout.isatty():
        from rich.cells import set_cell_size

        figures = f"Generation {news.number:<4} best {news.best:<3.0f} average {news.average:<6.2f}"
        line = f"{figures} {printable(news.phrase)}"
        print(set_cell_size(line, shutil.get_terminal_size().columns - 1).rstrip())
        return
    lines = [f"Best fitness value: {news.best:.5g}", f"Average fitness value: {news.average:.5g}"]
    if news.phrase:
        lines.append(f"Best phrase: {printable(news.phrase)}")
    if not news.is_last:
        lines.append(f"Moving to generation {news.number + 1}!")
    print("\n".join(lines))


def _is_watched(given: dict[str, Any]) -> bool:
    return sys.stdout.isatty() and not (given["quiet"] or given["as_json"])


def _evolve_and_take_questions(function: Function, triple: tuple[float, ...], **given: Any) -> None:
    judge = _evolve(function, triple=triple or None, **given)
    while not triple and _is_watched(given) and sys.stdin.isatty():
        print(f"Three numbers from 0 to {MAX_SUMMAND}, or Enter to stop: ", end="", flush=True)
        if not (line := sys.stdin.readline().strip()):
            return
        try:
            print(judge.judge(line).text)
        except FastbrainError as error:
            notice(f"Error: {error}")


def _evolve_and_play(function: Function, delay: float | None, **given: Any) -> None:
    def play(title: str, game: list[Any]) -> None:
        from fastbrain.lab.genetic.snake_views import play_live

        whole = given["load"] or delay is not None
        play_live(
            game if whole else game[-_SHOW_MOVES:], title, _REPLAY_SECONDS if whole else _SHOW_SECONDS, delay
        )

    _evolve(function, on_game=play if _is_watched(given) else None, **given)


phrase = command(
    lab.phrase,
    ['"To be, or not to be?"'],
    click.Argument(["text"], required=False),
    _QUIET,
    runner=_evolve,
    generations="It goes on past them until the first match.",
    population=_BREEDING["population"],
    mutation_rate="The chance for each character.  [default: 0.1 / length]",
)
sum_ = command(
    lab.sum,
    ["70 45 40", "   # asks for numbers from 0 to 100, on a terminal"],
    click.Argument(["triple"], nargs=-1, type=Number(0, MAX_SUMMAND), metavar="[A B C]"),
    _QUIET,
    runner=_evolve_and_take_questions,
    **_BREEDING,
)
sum_.ignore_unknown_options = True  # So -3 is a number.
snake = command(
    lab.snake,
    ["--out my-snake", "--load my-snake --seed 2   # plays a game, on a terminal"],
    click.Option(
        ["--delay"], type=Number(0, 10), help="Show whole games, with these seconds after each move."
    ),
    _QUIET,
    runner=_evolve_and_play,
    **_BREEDING,
)
