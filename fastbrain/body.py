"""A body joins a task's brain to its environment: it says what the sensors smell and what the motors do.

A body has two *senses*. Each is a weighted sum of the observation's numbers, which a pair of sensors smells:
one sensor when the sum is positive, and the other when it is negative.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

from fastbrain import model
from fastbrain.base.errors import FastbrainError, one_of, require_range, shown, whole_in_range
from fastbrain.base.limits import MAX_OBSERVED_NUMBERS, MAX_TICKS_PER_STEP

# How an observation becomes numbers: as numpy's `ravel` gives them, as Gymnasium's `flatten` does, or as the
# four smells that the user's own function makes of it.
READINGS = ("array", "flattened", "smells")
PAIRS = (tuple(model.SENSORS[:2]), tuple(model.SENSORS[2:]))  # The sensors of each sense.
SENSE_NAMES = ("sense 1", "sense 2")

_FIXED_WEIGHT = 2.0  # With it, a number at its scale gives the strongest smell.
_LARGEST = 1e300

Weights = tuple[float, ...]  # One for each input, and then the bias.


class Input(NamedTuple):
    """One number of the observation. A sense weighs (number − centre) / scale."""

    place: int  # Counted from 0.
    centre: float
    scale: float
    name: str


@dataclass(frozen=True, kw_only=True)
class Body:
    """It has either `actions`, for a `Discrete` action space, or `ranges`, for a `Box`."""

    reading: str  # One of READINGS.
    size: int | None  # How many numbers an observation has. Release 0.3.0 did not record it.
    inputs: Sequence[Input] = ()
    senses: Sequence[Weights] = ()  # By default, two with every weight 0.
    actions: Sequence[int] = ()  # Motor k votes for the k-th.
    ranges: Sequence[tuple[float, float]] = ()  # The lowest and highest of each number in an action.
    shape: Sequence[int] | None = None  # Of such an action, unless it is a plain row of numbers.
    ticks: int  # In each step of the environment.
    numb: Sequence[str] = ()  # The sensors that smell nothing.

    def __post_init__(self) -> None:
        # The compiled step checks no index, so a body with a value out of range must never exist.
        size = None if self.size is None else whole_in_range("an observation's size", self.size, 1, 2**31)
        require_range("the count of inputs", len(self.inputs), 0, MAX_OBSERVED_NUMBERS)
        senses = self.senses or [(0.0,) * (len(self.inputs) + 1)] * len(PAIRS)
        vars(self).update(
            reading=one_of("the kind of observation", self.reading, READINGS),
            size=size,
            inputs=tuple(checked_input(Input(*each), size) for each in self.inputs),
            senses=tuple(tuple(_finite("a weight", weight) for weight in sense) for sense in senses),
            actions=tuple(whole_in_range("an action", each, -(2**63), 2**63) for each in self.actions),
            ranges=tuple((_finite("a bound", low), _finite("a bound", high)) for low, high in self.ranges),
            shape=None if self.shape is None else _checked_shape(self.shape),
            ticks=whole_in_range("the ticks in a step", self.ticks, 1, MAX_TICKS_PER_STEP),
            numb=tuple(one_of("a numb sensor", sensor, model.SENSOR_NAMES) for sensor in self.numb),
        )
        if [len(sense) for sense in self.senses] != [len(self.inputs) + 1] * len(PAIRS):
            raise FastbrainError("a brain has two senses, each with a weight for every input and then a bias")
        if bool(self.inputs) == (self.reading == "smells"):
            raise FastbrainError("a brain needs inputs, unless its observation is four smells")
        if bool(self.actions) == bool(self.ranges) or not 2 <= len(self.motors) <= len(model.MOTORS):
            raise FastbrainError("a brain needs either 2 to 4 actions, or the ranges of one or two numbers")
        if any(low > high for low, high in self.ranges):
            raise FastbrainError(f"an action's range must rise, unlike {shown(self.ranges)}")
        if self.shape is not None and math.prod(self.shape) != len(self.ranges):
            raise FastbrainError(f"an action of shape {self.shape} needs a range for each of its numbers")

    def acts_within(self, other: "Body") -> bool:
        """Whether each of its actions is one that the other could take."""
        if len(self.ranges) != len(other.ranges) or not set(self.actions) <= set(other.actions):
            return False
        pairs = zip(self.ranges, other.ranges, strict=True)
        return all(lowest <= low and high <= highest for (low, high), (lowest, highest) in pairs)

    @property
    def motors(self) -> range:
        """A motor for each action, or two for each number of a `Box`. Any left over is an ordinary neuron."""
        return range(len(self.actions) or 2 * len(self.ranges))

    @cached_property
    def names(self) -> model.Names:
        """The names of its motors and sensors, by number."""
        numbers = ["action"] if len(self.ranges) == 1 else ["action[0]", "action[1]"]
        motors = [f"action {action}" for action in self.actions] or _signed(numbers[: len(self.ranges)])
        sensors = _signed(SENSE_NAMES) if self.inputs else [f"smell {each}" for each in range(4)]
        return dict(enumerate(motors)) | dict(zip(model.SENSORS, sensors, strict=True))

    @property
    def weight_count(self) -> int:
        """How many weights are not 0."""
        return sum(weight != 0 for sense in self.senses for weight in sense)

    def with_sense(self, pair: int, weights: Sequence[float]) -> Self:
        """A copy in which one sense has other weights. For our own mutations, so it skips the checks."""
        senses = list(self.senses)
        senses[pair] = tuple(weights)
        body = object.__new__(type(self))
        vars(body).update(vars(self), senses=tuple(senses))
        return body

    def with_fixed_senses(self) -> Self:
        """A copy in which each sense is just one of the inputs. It is for rules that do not evolve senses."""
        if len(self.inputs) > len(PAIRS):
            raise FastbrainError(
                f"senses that do not evolve take one or two numbers, not {len(self.inputs):,}; "
                "name them with --observe"
            )
        places = range(len(self.inputs))
        senses = [(*(_FIXED_WEIGHT * (place == pair) for place in places), 0) for pair in range(len(PAIRS))]
        return replace(self, senses=senses)

    def used_by(self, pair: int) -> list[tuple[Input, float]]:
        """The inputs that a sense weighs, with their weights. Those that matter most come first."""
        used = [
            (each, weight) for each, weight in zip(self.inputs, self.senses[pair], strict=False) if weight
        ]
        return sorted(used, key=lambda term: -abs(term[1]))

    def terms(self, pair: int) -> list[str]:
        """A sense in the observation's own units, such as ["0.8 obs[2]", "+ 0.3 obs[3]", "− 1.5"]."""
        used = self.used_by(pair)
        terms = [(weight / each.scale, f" {each.name}") for each, weight in used]
        shift = sum(weight * each.centre / each.scale for each, weight in used)
        if constant := self.senses[pair][-1] - shift:
            terms.append((constant, ""))
        written = []
        for index, (factor, name) in enumerate(terms):
            plus, minus = ("+ ", "− ") if index else ("", "−")
            rounded = float(f"{abs(factor):.3g}")
            written.append(f"{minus if factor < 0 else plus}{rounded:g}{name}")
        return written

    @property
    def formulas(self) -> dict[str, str]:
        """The formula of each sense, by its name. One whose weights are all 0 is left out."""
        formulas = {name: " ".join(self.terms(pair)) for pair, name in enumerate(SENSE_NAMES)}
        return {name: formula for name, formula in formulas.items() if formula}

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_dict(cls, saved: Mapping[str, Any]) -> Self:
        return cls(**saved)


def _signed(names: Sequence[str]) -> list[str]:
    return [name + sign for name in names for sign in "+-"]


def _checked_shape(shape: Sequence[int]) -> tuple[int, ...]:
    return tuple(whole_in_range("a shape", side, 1, 2) for side in shape)


def _finite(name: str, value: Any) -> float:
    require_range(name, value, -_LARGEST, _LARGEST)
    return float(value)


def checked_input(given: Input, size: int | None) -> Input:
    place = whole_in_range("an input's place", given.place, 0, (size or 2**31) - 1)
    if _finite("a scale", given.scale) <= 0:
        raise FastbrainError(f"a scale must be above 0, not {given.scale:g}")
    if not (isinstance(given.name, str) and given.name.isprintable() and given.name.strip()):
        raise FastbrainError(f"an input's name must be a line of text, not {shown(given.name)}")
    return Input(place, _finite("a centre", given.centre), float(given.scale), given.name)
