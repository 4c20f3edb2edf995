"""The checks on the lab's arguments. A name has one check, whichever function or command takes it."""

import inspect
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import wraps
from typing import Any, ParamSpec, TypedDict, TypeVar

from fastbrain.base import errors, limits
from fastbrain.base.errors import FastbrainError, flag, one_of, require_range, shown, whole_in_range
from fastbrain.base.limits import MAX_SEED
from fastbrain.storage.user_paths import PathLike, resolved

Given = ParamSpec("Given")
Returned = TypeVar("Returned")
Check = Callable[[str, Any], Any]  # Takes a name for messages and a value. Returns the value to use.


class Common(TypedDict, total=False):
    """The arguments that every lab function takes."""

    seed: int | None
    out: PathLike | bool  # A new or empty folder, or True for a new one under runs/.
    load: PathLike | None
    on_notice: Callable[[str], None]
    on_progress: Callable[[float, float], None]


class ArgumentError(FastbrainError):
    """A wrong call. Argument names are in `backticks`, which a command replaces with its options."""


@dataclass(frozen=True)
class Range:
    lowest: int
    highest: int
    whole: bool = False
    excluded: int | None = None  # An end of the range that is not allowed.

    def __call__(self, name: str, value: Any) -> float:
        if self.whole:
            return whole_in_range(name, value, self.lowest, self.highest)
        require_range(name, value, self.lowest, self.highest)
        if value == self.excluded:
            side = "above" if value == self.lowest else "below"
            raise ArgumentError(f"{name} must be {side} {self.excluded}")
        return float(value)


class Choices(tuple[str, ...]):
    def __call__(self, name: str, value: object) -> str:
        return one_of(name, value, self)


def text(name: str, value: object) -> str:
    if not isinstance(value, str):
        raise FastbrainError(f"{name} must be text, not {shown(value)}")
    return value


def path(name: str, value: Any) -> PathLike:
    return resolved(value, name)


def three_numbers(name: str, value: object) -> list[float]:
    triple = _list(name, value)
    if len(triple) != 3:
        raise ArgumentError(f"give three numbers, not {len(triple)}")
    return [Range(0, limits.MAX_SUMMAND)("each number", number) for number in triple]


def _list(name: str, value: object) -> list[object]:
    if not isinstance(value, Iterable):
        raise FastbrainError(f"{name} must be a list, not {shown(value)}")
    return list(value)


def _one_or_more(name: str, value: object) -> list[object]:
    return [value] if isinstance(value, str | int) else _list(name, value)


def _listener(name: str, value: object) -> object:
    errors.require_listener(name, value)
    return value


GATE_NAMES = Choices(("xor", "cswap"))
_STEPS = Range(1, limits.MAX_STEPS, whole=True)

# The arguments that only training uses, and which `load` therefore refuses.
_TRAINING_CHECKS: dict[str, Check] = {
    **dict.fromkeys(("children", "epochs", "examples", "generations"), _STEPS),
    **dict.fromkeys(("file", "inputs", "labels", "table"), path),
    **dict.fromkeys(("label", "ignore"), lambda name, value: list(map(str, _one_or_more(name, value)))),
    **dict.fromkeys(("mean", "no_drop", "no_shrink"), flag),
    **dict.fromkeys(("noise", "final_noise"), Range(0, 100)),
    **dict.fromkeys(("threshold", "final_threshold"), Range(-100, 100)),
    "decimal": Choices(("dot", "comma")),
    "density": Range(0, 1, excluded=0),
    "fitness": Choices(("laps", "straight")),
    "gate": GATE_NAMES,
    "header": Choices(("yes", "no")),
    "hidden": Range(1, limits.MAX_HIDDEN, whole=True),
    "labels_are": Choices(("classes", "amounts")),
    "momentum": Range(0, 1, excluded=1),
    "mutation_rate": Range(0, 1),
    "neurons": Range(2, limits.MAX_NEURONS, whole=True),
    "output": Choices(("step", "sigmoid", "relu")),
    "population": Range(2, limits.MAX_POPULATION, whole=True),
    "rate": Range(0, 10, excluded=0),
    "rule": Choices(("corrective", "hebbian")),
    "text": text,
    "ticks": Range(1, limits.MAX_TICKS, whole=True),
    "weights": Choices(("linear", "sign", "levels", "logistic")),
}
CHECKS: dict[str, Check] = {
    **_TRAINING_CHECKS,
    **dict.fromkeys(("on_game", "on_generation", "on_notice", "on_progress"), _listener),
    "ask": _one_or_more,
    "length": _STEPS,
    "load": path,
    "out": lambda name, value: value if isinstance(value, bool) else path(name, value),
    "prompt": text,
    "seed": Range(0, MAX_SEED, whole=True),
    "triple": three_numbers,
}


def checked(function: Callable[Given, Returned]) -> Callable[Given, Returned]:
    """Refuse a wrong call before any work is done. Passing None is the same as leaving an argument out."""
    signature = inspect.signature(function)
    known_names = {*signature.parameters, *Common.__annotations__} - {"common"}

    @wraps(function)
    def call(*positional: Given.args, **named: Given.kwargs) -> Returned:
        try:
            given = signature.bind(*positional, **named).arguments
        except TypeError as error:
            raise ArgumentError(f"{function.__name__}: {error}") from None
        given |= given.pop("common", {})
        values = {}
        for name, value in given.items():
            if name not in known_names:
                raise ArgumentError(f"{function.__name__} takes no `{name}`")
            if value is None:
                continue
            if name in _TRAINING_CHECKS and given.get("load") is not None:
                raise ArgumentError(f"`load` does not train, so it cannot take `{name}`")
            values[name] = CHECKS[name](f"`{name}`", value)
        return function(**values)  # type: ignore[call-arg]

    return call
