"""A lab function as a command: its options, and printing what it returns."""

import inspect
import re
from collections.abc import Callable
from contextlib import nullcontext
from functools import partial
from typing import Any

import click
from click.core import ParameterSource

from fastbrain.base.notices import progress_bar
from fastbrain.cli import options
from fastbrain.cli.output import answer, notice
from fastbrain.lab.arguments import CHECKS, FLAG, TEXT, ArgumentError, Interval, OneOf

Function = Callable[..., Any]


def run(function: Function, /, as_json: bool, **given: Any) -> Any:
    """Call it with what was typed, print the result, and return what was trained."""
    context = click.get_current_context()
    source = context.get_parameter_source
    typed = {name: value for name, value in given.items() if source(name) is not ParameterSource.DEFAULT}
    typed.setdefault("out", "load" not in typed)
    try:
        with (
            nullcontext() if typed.keys() & {"load", "on_generation"} else progress_bar("Training") as advance
        ):
            result = function(**typed, on_notice=notice, on_progress=advance)
    except ArgumentError as error:
        spelled = {f"`{each.name}`": each.opts[0] for each in context.command.params}
        raise click.UsageError(re.sub(r"`\w+`", lambda it: spelled.get(it[0], it[0]), str(error))) from None
    answer(result.text, result.facts, as_json)
    return result.trained


def command(
    function: Function, examples: list[str], /, *own: click.Parameter, runner: Function = run, **helps: str
) -> click.Command:
    """Each argument in `helps` becomes an option, with the function's own range and default."""
    words, defaults = function.__name__.split("_"), inspect.unwrap(function).__kwdefaults__
    typed = "".join(f"\n  fastbrain lab {' '.join(words)} {example}" for example in examples)
    folder = partial(click.Option, type=options.PATH, metavar="DIR")
    parameters = [
        *(_option(name, defaults[name], help) for name, help in helps.items()),
        *own,
        folder(["--out"], help="A new or empty folder.  [default: a new one in runs/]"),
        folder(["--load"], help="Use a saved result. With --out, draw it again there."),
    ]

    def callback(**given: Any) -> None:  # What it returned would be the exit code.
        runner(function, **given)

    help = (function.__doc__ or "").partition("\n")[0] + f"\n\n\b\nExample:{typed}"
    made = click.Command(words[-1], callback=callback, params=parameters, help=help)
    return options.as_json(options.seed(made))


def _option(name: str, default: object, help: str) -> click.Option:
    details: dict[str, Any] = {"default": default, "show_default": bool(default), "help": help}
    match check := CHECKS[name]:
        case Interval(lowest, highest, whole=True):
            details |= {"type": options.Count(int(lowest), int(highest)), "metavar": "N"}
        case Interval(lowest, highest, _, min_open, max_open):
            details["type"] = options.Number(lowest, highest, min_open, max_open)
        case OneOf():
            details["type"] = click.Choice(check, case_sensitive=False)
        case _ if default == ():
            details |= {"multiple": True, "metavar": "ROW" if name == "ask" else "COLUMN"}
        case _ if check is FLAG:
            details["is_flag"] = True
        case _ if check is not TEXT:
            details |= {"type": options.PATH, "metavar": "FILE"}
    return click.Option([f"--{name.replace('_', '-')}"], **details)
