"""A task as the user describes it."""

import ast
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, cast

import numpy as np

from fastbrain.base.errors import FastbrainError, require_listener, require_range, shown, whole_in_range
from fastbrain.base.limits import MAX_EPISODE_STEPS, MAX_RETURN, MAX_TICKS_PER_STEP
from fastbrain.base.notices import notices

Senses = Callable[[Any], Sequence[float]]


@dataclass(frozen=True)
class Task:
    """A Gymnasium environment for a brain to control. Pass it as `task`.

    Its actions must be `Discrete` with two to four values, or a `Box` of one or two bounded numbers.

    Args:
        environment: Its id, or a class or function that makes one.
        args: Keyword arguments for `gymnasium.make`, or for that class or function.
        observe: The places of the numbers that the senses may use, counted from 0. By default, all.
        senses: In place of senses that evolve, a function from an observation to four smells from 0 to 27.
        goal: The mean return that finishes a run. By default, the environment's `reward_threshold`.
        max_steps: Where to cut an episode. By default 10,000, if the environment has no `TimeLimit`.
        ticks: How many ticks the brain lives in each step. By default 16, or what the brain has already.
    """

    environment: str | Callable[..., Any]
    _: KW_ONLY
    args: Mapping[str, Any] | None = field(default=None, hash=False)
    observe: int | Sequence[int] | None = None
    senses: Senses | None = None
    goal: float | None = None
    max_steps: int | None = None
    ticks: int | None = None
    _said: set[str] = field(default_factory=set, init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        if not (isinstance(self.environment, str) or callable(self.environment)):
            raise FastbrainError(
                f"a task needs an id, or a function that makes an environment, not {shown(self.environment)}"
            )
        require_listener("senses", self.senses)
        if self.senses is not None and self.observe is not None:
            raise FastbrainError("a task takes observe or senses, not both")
        args = {} if self.args is None else self.args
        if not (
            isinstance(args, Mapping) and all(isinstance(key, str) and key.isidentifier() for key in args)
        ):
            raise FastbrainError(f"a task's args must map names to values, unlike {shown(args)}")
        store = vars(self).update
        store(args=dict(sorted(args.items())))
        if self.observe is not None:
            given: Any = self.observe if np.iterable(self.observe) else [self.observe]
            places = [whole_in_range("a place to observe", place, 0, 2**31) for place in given]
            if not places:
                raise FastbrainError("observe must name at least one number")
            store(observe=tuple(dict.fromkeys(places)))
        if self.goal is not None:
            require_range("the goal", self.goal, -MAX_RETURN, MAX_RETURN)
        if self.max_steps is not None:
            store(max_steps=whole_in_range("the limit of steps", self.max_steps, 1, MAX_EPISODE_STEPS))
        if self.ticks is not None:
            store(ticks=whole_in_range("the ticks in a step", self.ticks, 1, MAX_TICKS_PER_STEP))

    @property
    def name(self) -> str:
        """Its id, or the name of its class or function, by which a saved run knows it."""
        maker = getattr(self.environment, "func", self.environment)  # A partial has no name of its own.
        name = maker if isinstance(maker, str) else getattr(maker, "__name__", type(maker).__name__)
        return "your_task" if name == "<lambda>" else name

    @property
    def places(self) -> tuple[int, ...]:
        """Those to observe, or none for all."""
        return cast(tuple[int, ...], self.observe or ())

    def say_once(self, notice: str) -> None:
        if notice not in self._said:
            self._said.add(notice)
            notices.warning(notice)


def as_literal(value: object) -> str | None:
    """The value as Python would write it, if that can be read back without running any code."""
    value = value.item() if isinstance(value, np.generic) else value
    with suppress(ValueError, SyntaxError, TypeError):
        ast.literal_eval(text := repr(value))
        return text
    return None
