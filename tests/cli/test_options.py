"""How counts may be typed. An option that is given twice is used twice, or refused."""

import click
import pytest

from fastbrain.cli import options
from fastbrain.cli.group import fastbrain as program


def commands(group, words=()):
    context = click.Context(group)
    for name in group.list_commands(context):
        command = group.get_command(context, name)
        if isinstance(command, click.Group):
            yield from commands(command, (*words, name))
        else:
            yield pytest.param((*words, name), command, id=" ".join((*words, name)))


@pytest.mark.parametrize(("words", "command"), list(commands(program)))
def test_every_option_of_one_value_is_refused_twice(refused, words, command):
    for option in command.params:
        if isinstance(option, click.Option) and not (option.multiple or option.is_flag):
            name = option.opts[0]
            assert f"{name} is given more than once" in refused(*words, name, "1", f"{name}=2", code=2)


def test_a_rule_is_set_only_once(refused):
    line = refused("evolve", "--set", "min_rounds=5", "--set", "min-rounds=6", code=2)
    assert "min_rounds is given more than once" in line


def test_flags_and_lists_may_be_repeated(cli):
    cli("design", "--out", "--seed", "--seed", 1)  # The first is a file's name.
    numb = ("--numb", "left", "--numb", "rear")
    assert "numb rear and left" in cli("test", "./--seed", "--mazes", 1, *numb, "--json", "--json").stdout


@pytest.mark.parametrize(
    "typed", ["1000000", "1_000_000", "1,000,000", "1e6", "1M", "1m", "1000k", " 0.001G"]
)
def test_ways_to_type_a_count(typed):
    assert options.NODES.convert(typed, None, None) == 10**6


@pytest.mark.parametrize(
    "typed", ["8", "-25", "1e13", "1e999", "25.5", "25.000", "1,00", "many", "", "nan", "9" * 5000]
)
def test_ways_not_to(typed):
    with pytest.raises(click.BadParameter):
        options.NODES.convert(typed, None, None)
