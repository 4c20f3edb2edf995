"""The options that change rules. The rules are imported only when one is typed, to keep --help quick."""

import re
from collections.abc import Callable
from typing import Any

import click

from fastbrain.cli.options import Command, ListOf, as_bad_parameter


def _parse_until(_context: click.Context, _parameter: click.Parameter, typed: str | None) -> Any:
    if typed is None:
        return None
    from fastbrain.evolution.rules import RULES

    # A share is at most 1, so a bare number from 2 up, such as 95, is a percentage.
    if re.fullmatch(r"\s*([2-9]|[1-9][0-9]+)(\.[0-9]*)?\s*", typed):
        typed += "%"
    with as_bad_parameter():
        return RULES["until"].parsed("until", typed)


until = click.option(
    "--until",
    metavar="SHARE",
    callback=_parse_until,
    help="Finish on winning this much of the exam, such as 95%.",
)


def rule_changes(*, lists: bool) -> Callable[[Command], Command]:
    """--set, which reaches the command as the dict `set`. With `lists`, each rule has a list of values."""

    def parse(_context: click.Context, _parameter: click.Parameter, assignments: tuple[str, ...]) -> Any:
        changes: dict[str, Any] = {}
        for assignment in assignments:
            with as_bad_parameter():
                _add_change(changes, assignment, lists)
        return changes

    return click.option(
        "--set",
        multiple=True,
        callback=parse,
        metavar="NAME=VALUE,..." if lists else "NAME=VALUE",
        help=f"{'Sweep' if lists else 'Change'} a rule; `fastbrain rules` lists them. May be repeated.",
    )


def _add_change(changes: dict[str, Any], assignment: str, lists: bool) -> None:
    from fastbrain.evolution.rules import RULES, rule_name

    typed_name, equals, value = assignment.partition("=")
    if not equals:
        raise click.BadParameter(f"{assignment!r} is not NAME=VALUE; `fastbrain rules` lists the names")
    name = rule_name(typed_name)
    if lists:
        items = ListOf(click.STRING).convert(value, None, None)
        changes.setdefault(name, []).extend(RULES[name].parsed(name, item) for item in items)
    else:
        changes[name] = RULES[name].parsed(name, value)
