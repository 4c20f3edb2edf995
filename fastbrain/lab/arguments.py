"""What the lab's functions accept. An argument means the same in each, and to the command line."""

import inspect
import numbers
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import wraps
from reprlib import repr as brief
from typing import Any, ParamSpec, TypedDict, TypeVar

from fastbrain.base.errors import FastbrainError
from fastbrain.base.limits import MAX_SEED
from fastbrain.lab import limits
from fastbrain.storage.user_paths import PathLike, resolved

Given = ParamSpec("Given")
Returned = TypeVar("Returned")


class Common(TypedDict, total=False):
    seed: int | None
    out: PathLike | bool  # A new or empty folder, or True for a new one under runs/.
    load: PathLike | None
    on_notice: Callable[[str], None]
    on_progress: Callable[[float, float], None]


class ArgumentError(FastbrainError):
    """A wrong call. An argument's name stands in `backticks`, so that a command can show it as an option."""


@dataclass(frozen=True)
class Interval:
    lowest: float
    highest: float
    whole: bool = False
    min_open: bool = False
    max_open: bool = False

    def __call__(self, value: Any, name: str) -> float:
        is_number = isinstance(value, numbers.Real) and not isinstance(value, bool)
        ends = [self.lowest] * self.min_open + [self.highest] * self.max_open
        is_inside = is_number and self.lowest <= value <= self.highest and value not in ends
        if is_inside and not (self.whole and value % 1):
            return int(value) if self.whole else float(value)
        wanted = f"a {'whole ' * self.whole}number from {self.lowest:,} to {self.highest:,}"
        raise _wrong(name, wanted + "".join(f", other than {end}" for end in ends), value)


class OneOf(tuple[str, ...]):
    def __call__(self, value: Any, name: str) -> str:
        if not isinstance(value, str) or value not in self:
            raise _wrong(name, f"one of {', '.join(self)}", value)
        return value


def _wrong(name: str, wanted: str, value: object) -> ArgumentError:
    return ArgumentError(f"{name} must be {wanted}, not {' '.join(brief(value).split())}")


def _instance(kind: Any, wanted: str) -> Callable[[Any, str], Any]:
    def check(value: object, name: str) -> object:
        if not isinstance(value, kind):
            raise _wrong(name, wanted, value)
        return value

    return check


def one_or_more(value: Any, name: str) -> list[object]:
    return [value] if isinstance(value, str | int) else list(_LIST(value, name))


def three_numbers(value: Any, name: str) -> list[float]:
    if len(triple := list(_LIST(value, name))) != 3:
        raise ArgumentError(f"give three numbers, not {len(triple)}")
    return [SUMMAND(number, "each number") for number in triple]


FLAG, TEXT = _instance(bool, "True or False"), _instance(str, "text")
SUMMAND = Interval(0, limits.MAX_SUMMAND)
_LIST, _ROUNDS = _instance(Iterable, "a list"), Interval(1, limits.MAX_ROUNDS, whole=True)

# Only training uses these.
SETTINGS: dict[str, Callable[[Any, str], Any]] = {
    **dict.fromkeys(("children", "epochs", "examples", "generations"), _ROUNDS),
    **dict.fromkeys(("file", "inputs", "labels", "table"), resolved),
    **dict.fromkeys(("label", "ignore"), lambda value, name: [*map(str, one_or_more(value, name))]),
    **dict.fromkeys(("mean", "no_drop", "no_shrink"), FLAG),
    **dict.fromkeys(("noise", "final_noise"), Interval(0, 100)),
    **dict.fromkeys(("threshold", "final_threshold"), Interval(-100, 100)),
    "density": Interval(0, 1, min_open=True),
    "fitness": OneOf(("laps", "straight")),
    "gate": OneOf(("xor", "cswap")),
    "hidden": Interval(1, limits.MAX_HIDDEN, whole=True),
    "labels_are": OneOf(("classes", "amounts")),
    "momentum": Interval(0, 1, max_open=True),
    "mutation_rate": Interval(0, 1),
    "neurons": Interval(2, limits.MAX_NEURONS, whole=True),
    "output": OneOf(("step", "sigmoid", "relu")),
    "population": Interval(2, limits.MAX_POPULATION, whole=True),
    "rate": Interval(0, 10, min_open=True),
    "rule": OneOf(("corrective", "hebbian")),
    "text": TEXT,
    "ticks": Interval(1, limits.MAX_TICKS, whole=True),
    "weights": OneOf(("linear", "sign", "levels", "logistic")),
}
CHECKS: dict[str, Callable[[Any, str], Any]] = {
    **SETTINGS,
    **dict.fromkeys(
        ("on_game", "on_generation", "on_notice", "on_progress"), _instance(Callable, "a function")
    ),
    "ask": one_or_more,
    "length": _ROUNDS,
    "load": resolved,
    "out": lambda value, name: value if isinstance(value, bool) else resolved(value, name),
    "prompt": TEXT,
    "seed": Interval(0, MAX_SEED, whole=True),
    "triple": three_numbers,
}


def checked(function: Callable[Given, Returned]) -> Callable[Given, Returned]:
    """Refuse a wrong call before any work is done. None stands for an argument's default."""
    signature = inspect.signature(function)

    @wraps(function)
    def call(*positional: Given.args, **named: Given.kwargs) -> Returned:
        try:
            given = signature.bind(*positional, **named).arguments
        except TypeError as error:
            raise ArgumentError(f"{function.__name__}: {error}") from None
        common = given.pop("common", {})
        for name in common.keys() - Common.__annotations__.keys():
            raise ArgumentError(f"{function.__name__} takes no `{name}`")
        given = {name: value for name, value in (given | common).items() if value is not None}
        for name in given:
            if name in SETTINGS and "load" in given:
                raise ArgumentError(f"`load` does not train, so it cannot take `{name}`")
        return function(**{name: CHECKS[name](value, f"`{name}`") for name, value in given.items()})  # type: ignore[call-arg]

    return call
