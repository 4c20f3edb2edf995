"""The options that change rules. The rules are imported only when one is typed, to keep --help light."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import click

from fastbrain.base.errors import FastbrainError
from fastbrain.cli.options import Command, ListOf

until = click.option(
    "--until",
    metavar="SHARE",
    callback=lambda _context, _parameter, typed: (
        None if typed is None else _parsed("until", _as_share(typed))
    ),
    help="Finish on winning this much of the exam, such as 95%.",
)


def rule_changes(*, lists: bool) -> Callable[[Command], Command]:
    """--set, whose values reach the command as the dict `set`."""

    def parse(_context: click.Context, _parameter: click.Parameter, assignments: tuple[str, ...]) -> Any:
        changes: dict[str, Any] = {}
        for assignment in assignments:
            typed, equals, value = assignment.partition("=")
            if not equals:
                raise click.BadParameter(
                    f"{assignment!r} is not NAME=VALUE; `fastbrain rules` lists the names"
                )
            name = _parsed_name(typed)
            if lists:
                changes.setdefault(name, []).extend(
                    _parsed(name, item) for item in ListOf(click.STRING).convert(value, None, None)
                )
            else:
                changes[name] = _parsed(name, value)
        return changes

    return click.option(
        "--set",
        multiple=True,
        callback=parse,
        metavar="NAME=VALUE" + ",..." * lists,
        help=f"{'Sweep' if lists else 'Change'} a rule; `fastbrain rules` lists them. May be repeated.",
    )


def _as_share(typed: str) -> str:
    """95 can only mean 95%."""
    return f"{typed}%" if re.fullmatch(r"\s*([2-9]|[1-9][0-9]+)(\.[0-9]*)?\s*", typed) else typed


def _parsed_name(typed: str) -> str:
    from fastbrain.evolution.rules import rule_name

    with _as_bad_parameter():
        return rule_name(typed)


def _parsed(name: str, typed: str) -> Any:
    from fastbrain.evolution.rules import RULES

    with _as_bad_parameter():
        return RULES[name].parsed(name, typed)


@contextmanager
def _as_bad_parameter() -> Iterator[None]:
    try:
        yield
    except FastbrainError as error:
        raise click.BadParameter(str(error)) from None
