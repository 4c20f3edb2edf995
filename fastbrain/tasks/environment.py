"""The one place where an environment is made and stepped, and where its faults become messages."""

import math
import threading
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

import numpy as np

from fastbrain.base.errors import FastbrainError, WorldError, shown
from fastbrain.base.limits import MAX_EPISODE_STEPS
from fastbrain.model import MOTORS
from fastbrain.simulation.plain import SMELLS

Maker = str | Callable[[], Any]  # An id, or a function that makes an environment.
Senses = Callable[[Any], Sequence[int]]
Policy = Callable[[Any], int]  # From an observation to a motor's number.

_MOST_LISTED = 12
# A step holds the GIL, so threads that took turns within an episode would only slow each other.
_ONE_AT_A_TIME = threading.RLock()


def gymnasium() -> Any:
    try:
        import gymnasium
    except ImportError:
        raise FastbrainError("a task needs Gymnasium: in the checkout, run pip install '.[tasks]'") from None
    return gymnasium


@contextmanager
def reporting_faults(title: str) -> Iterator[None]:
    """Any error in the user's code becomes one line, and stays attached as its cause."""
    try:
        yield
    except WorldError:
        raise
    except (Exception, SystemExit) as error:
        words = " ".join(str(error).split())
        cause = f"{type(error).__name__}: {words}" if words else type(error).__name__
        raise WorldError(f"{title} failed with {cause}") from error


class Environment:
    """With `draws`, one that is made from an id can give its frames."""

    def __init__(self, maker: Maker, title: str, *, draws: bool = False) -> None:
        self.title = title
        spaces = gymnasium().spaces
        with reporting_faults(title):
            self._env = _registered(maker, draws) if isinstance(maker, str) else maker()
            if not all(hasattr(self._env, name) for name in ("reset", "step", "action_space")):
                raise WorldError(f"{title} gave {shown(self._env)}, which is not a Gymnasium environment")
            space = self._env.action_space
        if not isinstance(space, spaces.Discrete) or not 2 <= space.n <= len(MOTORS):
            raise WorldError(
                f"a brain has four motors, so a task's actions must be Discrete with 2 to 4 values; "
                f"{title} has {shown(space)}"
            )
        self.actions = range(int(space.start), int(space.start + space.n))

    @property
    def goal(self) -> float | None:
        return getattr(getattr(self._env, "spec", None), "reward_threshold", None)

    def episode(self, seed: int, policy: Policy) -> float:
        """Play one, and give its return: the sum of its rewards."""
        step, actions = self._env.step, self.actions
        total = 0.0
        with _ONE_AT_A_TIME, reporting_faults(self.title):
            observation, _ = self._env.reset(seed=seed)
            for _ in range(MAX_EPISODE_STEPS):
                observation, reward, terminated, truncated, _ = step(actions[policy(observation)])
                total += float(reward)
                if not math.isfinite(total):
                    raise WorldError(f"{self.title} gave a reward that is not finite: {shown(reward)}")
                if terminated or truncated:
                    return total
        raise WorldError(
            f"an episode of {self.title} passed the limit of {MAX_EPISODE_STEPS:,} steps; "
            "end it sooner, as Gymnasium's TimeLimit does"
        )

    def numbers_in(self, observation: Any) -> list[float]:
        """An observation as one flat list."""
        try:
            numbers: list[float] = np.asarray(observation, np.float64).ravel().tolist()
        except (TypeError, ValueError):
            raise WorldError(
                f"{self.title} gave an observation that is not an array of numbers, {shown(observation)}; "
                "from Python, give the Task senses="
            ) from None
        if not math.isfinite(sum(numbers)):
            raise self._not_finite(numbers)
        return numbers

    def checked(self, senses: Senses) -> Senses:
        """A user's senses, with checks on what they are given and what they give."""

        def smells_in(observation: Any) -> Sequence[int]:
            if not _is_finite(observation):  # A comparison in the user's senses would hide a NaN.
                raise self._not_finite(observation)
            smells = senses(observation)
            with suppress(KeyError, TypeError, ValueError):
                front, rear, left, right = smells
                return SMELLS[front], SMELLS[rear], SMELLS[left], SMELLS[right]
            raise WorldError(f"senses must give four whole numbers from 0 to 27, not {shown(smells)}")

        return smells_in

    def _not_finite(self, observation: Any) -> WorldError:
        return WorldError(f"{self.title} gave an observation that is not finite: {shown(observation)}")

    def frame(self) -> Any:
        """What it looks like now, as rows of red, green and blue."""
        frame = self._env.render() if getattr(self._env, "render_mode", None) == "rgb_array" else None
        if frame is None or np.ndim(frame) != 3:
            raise WorldError(f'{self.title} gives no frames; it needs render_mode="rgb_array"')
        return frame


def _is_finite(observation: Any) -> bool:
    if isinstance(observation, dict | list | tuple):
        return all(map(_is_finite, observation.values() if isinstance(observation, dict) else observation))
    array = np.asarray(observation)
    return array.dtype.kind != "f" or bool(np.isfinite(array).all())


def listed(observations: list[Sequence[float]]) -> str:
    """Each number's place, and the range in which it was seen."""
    columns = np.array(observations).T
    shown_columns = enumerate(columns[:_MOST_LISTED])
    parts = [f"{place} ({column.min():.2g} to {column.max():.2g})" for place, column in shown_columns]
    if len(columns) > _MOST_LISTED:
        parts.append(f"and so on to {len(columns) - 1:,}")
    return ", ".join(parts)


def _registered(name: str, draws: bool) -> Any:
    gym = gymnasium()
    options = {"render_mode": "rgb_array"} if draws else {}
    try:
        with warnings.catch_warnings(action="ignore"):  # Gymnasium's advice is in colour, and on many lines.
            env = gym.make(name, disable_env_checker=True, **options)
    except gym.error.Error as error:
        raise WorldError(f"cannot make the task {name}: {' '.join(str(error).split())}") from None
    if not name.endswith(env.spec.id):  # A run must find the same one again, after any upgrade.
        raise WorldError(f"name the task with its version, as {env.spec.id}")
    return env
