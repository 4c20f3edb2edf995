"""The lab's commands. Each is made from its function in lab/api.py, and has that function's defaults."""

import inspect
import re
import shutil
import sys
from collections.abc import Callable
from contextlib import nullcontext
from typing import Any

import click
from click.core import ParameterSource

from fastbrain import lab as systems
from fastbrain.base.errors import FastbrainError, flag
from fastbrain.base.limits import MAX_SUMMAND
from fastbrain.base.notices import progress_bar
from fastbrain.base.words import printable
from fastbrain.cli import options
from fastbrain.cli.process import answer, notice
from fastbrain.lab.api import GenerationReport
from fastbrain.lab.arguments import CHECKS, GATE_NAMES, ArgumentError, Choices, Range, path

Function = Callable[..., Any]

_GAME_END_MOVES = 24
_GAME_END_SECONDS = 0.8
_WHOLE_GAME_SECONDS = 12


def _run(function: Function, /, as_json: bool, **given: Any) -> Any:
    """Call the function with what was typed, print the result, and return what was trained."""
    context = click.get_current_context()
    source = context.get_parameter_source
    typed = {name: value for name, value in given.items() if source(name) is not ParameterSource.DEFAULT}
    typed.setdefault("out", "load" not in typed)
    has_bar = "load" not in typed and "on_generation" not in typed
    try:
        with progress_bar("Training") if has_bar else nullcontext() as advance:
            result = function(**typed, on_notice=notice, on_progress=advance)
    except ArgumentError as error:
        option_names = {f"`{each.name}`": each.opts[0] for each in context.command.params}
        message = re.sub(r"`\w+`", lambda name: option_names.get(name[0], name[0]), str(error))
        raise click.UsageError(message) from None
    answer(result.text, result.facts, as_json)
    return result.trained


def _run_genetic(function: Function, quiet: bool, **given: Any) -> Any:
    if not (quiet or given["as_json"]):
        given["on_generation"] = _print_generation
    return _run(function, **given)


def _print_generation(report: GenerationReport) -> None:
    """As the original does, except that on a terminal a phrase's generation takes one line."""
    if report.phrase and sys.stdout.isatty():
        from rich.cells import set_cell_size

        figures = f"Generation {report.number:<4} best {report.best:<3.0f} average {report.average:<6.2f}"
        line = f"{figures} {printable(report.phrase)}"
        print(set_cell_size(line, shutil.get_terminal_size().columns - 1).rstrip())
        return
    print(f"Best fitness value: {report.best:.5g}\nAverage fitness value: {report.average:.5g}")
    if report.phrase:
        print(f"Best phrase: {printable(report.phrase)}")
    if not report.is_last:
        print(f"Moving to generation {report.number + 1}!")


def _is_watched(given: dict[str, Any]) -> bool:
    return sys.stdout.isatty() and not (given["quiet"] or given["as_json"])


def _run_sum(function: Function, triple: tuple[float, ...], **given: Any) -> None:
    """On a terminal, if no three numbers were given, keep asking for some and judging them."""
    judge = _run_genetic(function, triple=triple or None, **given)
    while not triple and _is_watched(given) and sys.stdin.isatty():
        print(f"Three numbers from 0 to {MAX_SUMMAND}, or Enter to stop: ", end="", flush=True)
        if not (line := sys.stdin.readline().strip()):
            return
        try:
            print(judge.judge(line).text)
        except FastbrainError as error:
            notice(f"Error: {error}")


def _run_snake(function: Function, delay: float | None, **given: Any) -> None:
    def play(title: str, game: list[Any]) -> None:
        from fastbrain.lab.genetic.snake import play_live

        if given["load"] or delay is not None:
            play_live(game, title, _WHOLE_GAME_SECONDS, delay)
        else:
            play_live(game[-_GAME_END_MOVES:], title, _GAME_END_SECONDS, delay)

    _run_genetic(function, on_game=play if _is_watched(given) else None, **given)


def _command(
    function: Function, examples: list[str], /, *own: click.Parameter, runner: Function = _run, **helps: str
) -> click.Command:
    """A command that calls `function`, through `runner`.

    Each keyword in `helps` is an argument of the function that becomes an option with that help. `own` are
    the command's other parameters.
    """
    words = function.__name__.split("_")
    defaults = inspect.unwrap(function).__kwdefaults__
    parameters = [*(_option(name, defaults[name], help) for name, help in helps.items()), *own, _OUT, _LOAD]

    def callback(**given: Any) -> None:  # Returns nothing, since a result would be taken for the exit code.
        runner(function, **given)

    summary = (function.__doc__ or "").partition("\n")[0]
    help = options.with_examples(summary, *(f"lab {' '.join(words)} {example}" for example in examples))
    command = click.Command(words[-1], callback=callback, params=parameters, help=help)
    return options.as_json(options.seed(command))


def _option(name: str, default: object, help: str) -> click.Option:
    details: dict[str, Any] = {"default": default, "show_default": bool(default), "help": help}
    check = CHECKS[name]
    if isinstance(check, Range) and check.whole:
        details |= {"type": options.Count(check.lowest, check.highest), "metavar": "N"}
    elif isinstance(check, Range):
        min_open = check.excluded == check.lowest
        max_open = check.excluded == check.highest
        details["type"] = options.Number(check.lowest, check.highest, min_open, max_open)
    elif isinstance(check, Choices):
        details["type"] = options.choice(*check)
    elif check is flag:
        details["is_flag"] = True
    elif check is path:
        details |= {"type": options.PATH, "metavar": "FILE"}
    elif default == ():
        details |= {"multiple": True, "metavar": "ROW" if name == "ask" else "COLUMN"}
    return click.Option([f"--{name.replace('_', '-')}"], **details)


_OUT = click.Option(
    ["--out"], type=options.PATH, metavar="DIR", help="A new or empty folder.  [default: a new one in runs/]"
)
_LOAD = click.Option(
    ["--load"], type=options.PATH, metavar="DIR", help="Use a saved result. With --out, draw it again there."
)
_QUIET = click.Option(["--quiet"], is_flag=True, help="Print only the outcome.")
_LEARNING: dict[str, Any] = {"examples": "How many to learn from.", "rule": "How the synapses learn."}
_BREEDING = {
    "generations": "How many generations to breed.",
    "population": "How many in each generation.",
    "mutation_rate": "The chance that each weight mutates.",
}

_rover = _command(
    systems.rover,
    ["--seed 1 --out my-rover"],
    children="How many children to breed.",
    population="How many rovers compete.",
    mutation_rate="The share of a child's 32 gates that is redrawn.",
    fitness="straight is the original's score, which ignores laps and crashes.",
)
_phrase = _command(
    systems.phrase,
    ['"To be, or not to be?"'],
    click.Argument(["text"], required=False),
    _QUIET,
    runner=_run_genetic,
    generations="Breed at least this many, and more if the phrase is not yet matched.",
    population=_BREEDING["population"],
    mutation_rate="The chance that each character mutates.  [default: 0.1 / length]",
)
_sum = _command(
    systems.sum,
    ["70 45 40", "   # asks for numbers from 0 to 100, on a terminal"],
    click.Argument(["triple"], nargs=-1, type=options.Number(0, MAX_SUMMAND), metavar="[A B C]"),
    _QUIET,
    runner=_run_sum,
    **_BREEDING,
)
_sum.ignore_unknown_options = True  # So that -3 is read as a number, and not as an option.
_snake = _command(
    systems.snake,
    ["--out my-snake", "--load my-snake --seed 2   # plays a game, on a terminal"],
    click.Option(
        ["--delay"], type=options.Number(0, 10), help="Show whole games, with this many seconds a move."
    ),
    _QUIET,
    runner=_run_snake,
    **_BREEDING,
)
_gates = _command(
    systems.gates,
    ["xor --hidden 2", "--table iris.csv --out mine", '--load mine --ask "5.1 3.5 1.4 0.2"'],
    click.Argument(["gate"], type=options.choice(*GATE_NAMES), required=False),
    table="Your own inputs and labels, one sample a line.",
    label="The column of labels, by heading or number. May be repeated.  [default: the last]",
    inputs="A file of inputs, in place of --table.",
    labels="A file of the labels for --inputs.",
    ignore="A column to leave out. May be repeated.",
    labels_are="Whether numeric labels are classes or amounts.  [default: classes, if few]",
    header="Whether the first row is a header.  [default: as the rows show]",
    decimal="The decimal mark, for numbers such as 1,050.  [default: as the other numbers show]",
    ask="Inputs to answer, in quotes. May be repeated.",
    hidden="Hidden units.  [default: twice the inputs or classes, from 4 to 32]",
    epochs="The most passes over the rows.",
    rate="The learning rate.",
    momentum="The share of a weight's last change that is added to its next.",
)
_free = _command(
    systems.hebb_free,
    ["--neurons 50 --noise 0.8 --final-noise 0.1"],
    neurons="How many neurons.",
    ticks="How many ticks to run for.",
    density="The chance that one neuron has a synapse to another.",
    noise="The mean of the exponential noise.",
    final_noise="Change the noise steadily, to end at this.",
    threshold="The total input at which a neuron fires.",
    final_threshold="Change the threshold steadily, to end at this.",
    weights="How a synapse's random draw becomes its weight.",
    output="How a neuron's total input becomes its output.",
    mean="Use each synapse's mean in place of a random draw.",
)
_nand = _command(systems.hebb_nand, ["--rule hebbian"], **_LEARNING)
_flipflop = _command(systems.hebb_flipflop, ["--examples 500"], **_LEARNING)
_letters = _command(
    systems.hebb_letters,
    ["book.txt --out speller", '--load speller --prompt "once upon"'],
    click.Argument(["file"], type=options.PATH, required=False),
    prompt="The words to continue from.",
    length="Letters to write.",
)
_heal = _command(
    systems.hebb_heal,
    ["--no-shrink"],
    no_drop="A neuron that falls quiet keeps its threshold.",
    no_shrink="A neuron that falls quiet keeps its synapses' counts.",
)


_hebb = options.Group(
    "hebb",
    [_free, _nand, _flipflop, _letters, _heal],
    help=options.with_examples("Beta-distributed synapses that learn locally.", "lab hebb heal"),
)
_ABOUT = """Other ways of making a small brain.

Each command trains one, tests it, and saves it with its pictures. --load opens it again."""
lab = options.Group(
    "lab",
    [_rover, _phrase, _sum, _snake, _hebb, _gates],
    help=options.with_examples(_ABOUT, "lab snake --out my-snake", "lab snake --load my-snake"),
)
