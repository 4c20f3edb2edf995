"""The options and value types that commands share."""

import math
import re
from decimal import Decimal
from functools import partial
from pathlib import Path
from typing import Any

import click

from fastbrain import model
from fastbrain.base import limits

_COUNT = re.compile(
    r"([-+]?(?:\d+|\d{1,3}(?:,\d{3})+|\d+(?:_\d+)+)(?:\.\d+)?(?:e[-+]?\d{1,3})?)([kmgbt]?)", re.ASCII
)
_MULTIPLES = {"": 1, "k": 10**3, "m": 10**6, "g": 10**9, "b": 10**9, "t": 10**12}


class Count(click.ParamType[int]):
    """A whole number typed as 1000000, 1_000_000, 1,000,000, 1e6 or 1M."""

    name = "count"

    def __init__(self, lowest: int, highest: int) -> None:
        self.lowest, self.highest = lowest, highest

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> int:
        text = str(value).strip()
        match = _COUNT.fullmatch(text.lower())
        number = Decimal(match[1].replace(",", "")) * _MULTIPLES[match[2]] if match else None
        if number is None or number != number.to_integral_value():
            self.fail(f"{text!r} is not a whole number such as 500, 1,000,000, 1e6 or 1M", param, ctx)
        if re.fullmatch(r"\d{1,3}\.000", text):
            self.fail(
                f"{text!r} could mean {int(number)} or {int(number) * 1000}; leave out the dot", param, ctx
            )
        if not self.lowest <= number <= self.highest:
            self.fail(f"must be from {self.lowest:,} to {self.highest:,}, not {text}", param, ctx)
        return int(number)


class ListOf(click.ParamType[tuple[Any, ...]]):
    """Values separated by commas. A repeat counts once."""

    name = "list"

    def __init__(self, item: click.ParamType[Any]) -> None:
        self.item = item

    def convert(
        self, value: Any, param: click.Parameter | None, ctx: click.Context | None
    ) -> tuple[Any, ...]:
        items = str(value).replace(",", " ").split()
        if any(re.fullmatch(r"0\d\d", item) for item in items) or re.search(
            r"(^|,)[1-8],\d{3}(,|$)", str(value)
        ):
            self.fail(f"in a list such as {value!r} commas only separate; write 1M for 1,000,000", param, ctx)
        if not items:
            self.fail("the list is empty", param, ctx)
        return tuple(dict.fromkeys(self.item.convert(item, param, ctx) for item in items))


class Number(click.FloatRange):
    """click's own range lets NaN through."""

    name = "number"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        number = super().convert(value, param, ctx)
        return self.fail("must be a number", param, ctx) if math.isnan(number) else number


NODES = Count(model.MIN_NODES, model.MAX_NODES)
GENERATIONS = Count(1, limits.MAX_GENERATIONS)
PATH = click.Path(path_type=Path, readable=False)
RULE_SETS = click.Choice(["standard", "classic"], case_sensitive=False)

brain = click.argument("brain", type=PATH)
run = click.argument("run", type=PATH)
seed = click.option(
    "--seed",
    type=Count(0, limits.MAX_SEED),
    metavar="S",
    help="Repeats a result exactly.  [default: a fresh one]",
)
threads = click.option(
    "--threads",
    type=Count(1, limits.MAX_THREADS),
    metavar="T",
    help="Never changes a result.  [default: all cores]",
)
maze = click.option(
    "--maze",
    metavar="open|walls|FILE",
    help="Where the mouse runs.  [default: a run folder's own, else open]",
)
generation_limit = partial(
    click.option,
    "--generations",
    type=GENERATIONS,
    default=limits.DEFAULT_GENERATIONS,
    show_default=True,
    metavar="MAX",
)
as_json = click.option("--json", "as_json", is_flag=True, help="Print one JSON object and nothing else.")
