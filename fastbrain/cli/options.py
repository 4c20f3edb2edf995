"""The options and value types that commands share."""

import ast
import inspect
import math
import re
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial, wraps
from pathlib import Path
from typing import Any, TypeVar

import click

import fastbrain
from fastbrain import model
from fastbrain.base import limits
from fastbrain.base.errors import FastbrainError, require_range, whole_in_range
from fastbrain.base.words import parse_count
from fastbrain.cli.process import only_the_answer_on_stdout

Command = TypeVar("Command", bound=Callable[..., Any])


class Group(click.Group):
    """Refuses an option that takes one value and is given twice. click would silently keep the last."""

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        name, command, arguments = super().resolve_command(ctx, args)
        if command and not isinstance(command, click.Group):
            # Resilient, so that any other mistake is left for the real parse to report.
            parser = command.make_parser(click.Context(command, ctx, resilient_parsing=True))
            _, _, typed = parser.parse_args(list(arguments))
            for option, times in Counter(typed).items():
                if times > 1 and isinstance(option, click.Option) and not (option.multiple or option.is_flag):
                    raise click.UsageError(f"{option.opts[0]} is given more than once, but takes one value")
        return name, command, arguments


@contextmanager
def as_bad_parameter() -> Iterator[None]:
    """Report a failed check as a usage error, to which click adds the option's name."""
    try:
        yield
    except (FastbrainError, ValueError) as error:
        raise click.BadParameter(str(error)) from None


@dataclass(eq=False)
class Count(click.ParamType[int]):
    """A whole number typed as 1000000, 1_000_000, 1,000,000, 1e6 or 1M."""

    name = "count"

    lowest: int
    highest: int

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> int:
        with as_bad_parameter():
            return whole_in_range("it", parse_count(str(value).strip()), self.lowest, self.highest)


@dataclass(eq=False)
class ListOf(click.ParamType[tuple[Any, ...]]):
    """Values separated by commas. A repeat counts once."""

    name = "list"
    item: click.ParamType[Any]

    def convert(
        self, value: Any, param: click.Parameter | None, ctx: click.Context | None
    ) -> tuple[Any, ...]:
        items = str(value).replace(",", " ").split()
        # Refuse what was surely meant as one number: nobody writes an item 000, and no brain has 2 neurons.
        # So 1,000 and 2,500 are refused, but 25,500 is two sizes.
        has_zero_padded_item = any(re.fullmatch(r"0\d\d", item) for item in items)
        has_thousands_of_nodes = self.item is NODES and re.search(r"(^|,)[1-8],\d{3}(,|$)", str(value))
        if has_zero_padded_item or has_thousands_of_nodes:
            self.fail(f"in a list such as {value!r} commas only separate; write 1M for 1,000,000", param, ctx)
        if not items:
            self.fail("the list is empty", param, ctx)
        return tuple(dict.fromkeys(self.item.convert(item, param, ctx) for item in items))


class Number(click.FloatRange):
    """click shows the range in --help. The check is ours, since click's lets NaN through."""

    name = "number"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        number = click.FLOAT.convert(value, param, ctx)
        lowest = -math.inf if self.min is None else self.min
        highest = math.inf if self.max is None else self.max
        with as_bad_parameter():
            require_range("it", number, lowest, highest)
        return number


def command(example: str) -> Callable[[Callable[..., Any]], click.Command]:
    """A command whose help is its docstring and then an example."""
    return lambda function: click.command(help=with_examples(inspect.getdoc(function), example))(function)


def with_examples(help: str | None, *examples: str) -> str:
    return f"{help}\n\n\b\nExample:" + "".join(f"\n  fastbrain {example}" for example in examples)


def option(names: str, type: Any, help: str, **details: Any) -> Callable[[Command], Command]:
    """`names` is as --help shows it, such as "--out FILE". Any default is shown too."""
    name, _, metavar = names.partition(" ")
    return click.option(name, type=type, metavar=metavar or None, help=help, show_default=True, **details)


def choice(*choices: str) -> click.Choice[str]:
    return click.Choice(choices, case_sensitive=False)


NODES = Count(model.MIN_NODES, model.MAX_NODES)
GENERATIONS = Count(1, limits.MAX_GENERATIONS)
PATH = click.Path(path_type=Path, readable=False)
RULE_SETS = choice("growth", "standard", "classic", "task")
THREADS = Count(1, limits.MAX_THREADS)

brain = click.argument("brain", type=PATH)
run = click.argument("run", type=PATH)
seed = option(
    "--seed S", Count(0, limits.MAX_SEED), "The same seed gives the same result.  [default: random]"
)
threads = option("--threads T", THREADS, "Threads to use. The result is the same.  [default: all cores]")
maze = partial(option, "--maze open|walls|fence|FILE", str)
smell = option(
    "--smell",
    choice("path", "straight"),
    "How the smell travels: along the corridors, or through walls.  [default: the world's own]",
)
numb = option(
    "--numb",
    choice(*(model.NAMES[sensor] for sensor in model.SENSORS)),
    "That sensor smells nothing. May be repeated.",
    multiple=True,
    callback=lambda _context, _parameter, sensors: sensors or None,
)


def world(command: Command) -> Command:
    """--maze, --smell and --numb."""
    return maze("Where the mouse runs.  [default: the run's world, else open]")(smell(numb(command)))


def task(command: Callable[..., Any]) -> Callable[..., Any]:
    """--task and the options that go with it, which reach the command as one `task`."""
    places, steps = ListOf(Count(0, 10**9)), Count(1, limits.MAX_EPISODE_STEPS)
    usual_steps = f"[default: {limits.DEFAULT_EPISODE_STEPS}, if the task has no limit]"

    @_task_id("--task [MODULE:]ID", str, "A Gymnasium environment, in place of a maze.")
    @option(
        "--task-arg NAME=VALUE", str, "An argument for gymnasium.make. May be repeated.", multiple=True,
        callback=_parse_task_args,
    )  # fmt: skip
    @option("--observe I,J,...", places, "Which observed numbers to use, counting from 0.  [default: all]")
    @option("--goal RETURN", float, "The mean return to reach.  [default: the task's own]")
    @option("--max-steps N", steps, f"End each episode after N steps.  {usual_steps}")
    @wraps(command)
    def with_task(task: str | None, task_arg: dict[str, Any] | None, **others: Any) -> Any:
        details = {name: others.pop(name) for name in ("observe", "goal", "max_steps")}
        details["args"] = task_arg
        if task is not None:
            return command(**others, task=fastbrain.Task(task, **details))
        if any(detail is not None for detail in details.values()):
            raise click.UsageError("--task-arg, --observe, --goal and --max-steps need --task")
        return command(**others, task=None)

    return with_task


def _look_in_this_folder(_context: click.Context, _parameter: click.Parameter, task: str | None) -> Any:
    """Let MODULE:ID find its module in the current folder, as `python -m fastbrain` would."""
    if task and ":" in task and str(Path.cwd()) not in sys.path:
        sys.path.insert(0, str(Path.cwd()))
    return task


def _parse_task_args(_context: click.Context, _parameter: click.Parameter, typed: tuple[str, ...]) -> Any:
    """A value is a Python literal, or true, false or none in any case. Anything else is text."""
    args: dict[str, Any] = {}
    for name, equals, text in (assignment.partition("=") for assignment in typed):
        if not (equals and name.isidentifier()):
            raise click.BadParameter(f"{name + equals + text!r} is not NAME=VALUE")
        if name in args:
            raise click.BadParameter(f"{name} is given more than once, but takes one value")
        try:
            args[name] = ast.literal_eval(text.title() if text.lower() in ("true", "false", "none") else text)
        except (ValueError, SyntaxError, TypeError):
            args[name] = text
    return args or None


def generation_limit(help: str) -> Callable[[Command], Command]:
    return option("--generations MAX", GENERATIONS, f"{help}  [default: {limits.DEFAULT_GENERATIONS}]")


def count_of_games(
    help: str, type: Any = str, metavar: str = "M", **details: Any
) -> Callable[[Command], Command]:
    """--mazes, which for a task is called --episodes."""
    return click.option("--mazes", "--episodes", "mazes", type=type, help=help, metavar=metavar, **details)


def _keep_output_for_json(context: click.Context, _parameter: click.Parameter, as_json: bool) -> bool:
    if as_json:
        context.with_resource(only_the_answer_on_stdout())
    return as_json


_task_id = partial(option, callback=_look_in_this_folder)
own_task = _task_id("--task MODULE:ID", str, "Name the run's task, to allow its module to be imported.")
as_json = click.option(
    "--json",
    "as_json",
    is_flag=True,
    callback=_keep_output_for_json,
    help="Print one JSON object and nothing else.",
)


# The rules are imported only when one is typed, to keep --help quick.
def _parse_until(_context: click.Context, _parameter: click.Parameter, typed: str | None) -> Any:
    if typed is None:
        return None
    from fastbrain.evolution.rules import RULES

    # A share is at most 1, so a bare number from 2 up, such as 95, is a percentage.
    if re.fullmatch(r"\s*([2-9]|[1-9][0-9]+)(\.[0-9]*)?\s*", typed):
        typed += "%"
    with as_bad_parameter():
        return RULES["until"].parsed("until", typed)


until = option(
    "--until SHARE", str, "Finish on winning this much of the exam, such as 95%.", callback=_parse_until
)


def rule_changes(*, lists: bool) -> Callable[[Command], Command]:
    """--set, which reaches the command as the dict `set`. With `lists`, each rule has a list of values."""

    def parse(_context: click.Context, _parameter: click.Parameter, assignments: tuple[str, ...]) -> Any:
        changes: dict[str, Any] = {}
        for assignment in assignments:
            with as_bad_parameter():
                _add_change(changes, assignment, lists)
        return changes

    names, verb = ("--set NAME=VALUE,...", "Sweep") if lists else ("--set NAME=VALUE", "Change")
    help = f"{verb} a rule; `fastbrain rules` lists them. May be repeated."
    return option(names, str, help, multiple=True, callback=parse)


def _add_change(changes: dict[str, Any], assignment: str, lists: bool) -> None:
    from fastbrain.evolution.rules import RULES, rule_name

    typed_name, equals, value = assignment.partition("=")
    if not equals:
        raise click.BadParameter(f"{assignment!r} is not NAME=VALUE; `fastbrain rules` lists the names")
    name = rule_name(typed_name)
    if lists:
        items = ListOf(click.STRING).convert(value, None, None)
        changes.setdefault(name, []).extend(RULES[name].parsed(name, item) for item in items)
    elif name in changes:
        raise click.BadParameter(f"{name} is given more than once, but takes one value")
    else:
        changes[name] = RULES[name].parsed(name, value)
