"""The one place where an environment is made, stepped and closed, and where its faults become messages."""

import inspect
import math
import sys
import sysconfig
import threading
import traceback
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property, partial
from itertools import count
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from fastbrain.base.errors import FastbrainError, WorldError, shown
from fastbrain.base.limits import DEFAULT_EPISODE_STEPS
from fastbrain.base.words import counted
from fastbrain.body import Body
from fastbrain.model import MOTORS, STRONGEST_SMELL
from fastbrain.tasks.task import Task, as_literal

Policy = Callable[[Any], Any]  # From an observation to an action.

# A step holds the GIL, so threads that took turns within an episode would only slow each other.
_ONE_AT_A_TIME = threading.RLock()


class NoFramesError(WorldError):
    """The environment cannot draw itself."""


def gymnasium() -> Any:
    try:
        import gymnasium
    except ImportError:
        raise FastbrainError("a task needs Gymnasium: in the checkout, run pip install '.[tasks]'") from None
    return gymnasium


class Environment:
    """Use it in `with`, or call `close`. With `draws`, it is asked to give frames."""

    def __init__(self, task: Task, *, draws: bool = False) -> None:
        self.task, self.title = task, task.name
        gymnasium()  # Its absence is not the environment's fault.
        with self.reporting_faults():
            self.env = self._made(draws)
        try:
            with self.reporting_faults():
                self._require_gymnasium_interface()
                self.title = self._title()
                self.action_space = self.env.action_space
                self.observation_space: Any = getattr(self.env, "observation_space", None)
                self.actions, self.ranges = self._actions_and_ranges()
                # That of a Box action, unless it is a plain row of numbers.
                self.shape = (
                    self.action_space.shape if self.ranges and self.action_space.low.ndim != 1 else None
                )
                self._max_steps = task.max_steps or (
                    None if self._has_time_limit() else DEFAULT_EPISODE_STEPS
                )
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        with _ONE_AT_A_TIME, suppress(Exception, SystemExit):  # That must not hide a result, or an error.
            self.env.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @contextmanager
    def reporting_faults(self) -> Iterator[None]:
        """Any error in the user's code becomes one line, and stays attached as its cause."""
        try:
            yield
        except WorldError:
            raise
        except (Exception, SystemExit) as error:
            words = " ".join(str(error).split())
            cause = f"{type(error).__name__}: {words}" if words else type(error).__name__
            raise WorldError(f"{self.title} failed with {cause}{_place_of(error)}") from error

    def episode(self, seed: int, begin: Callable[[Any], Policy]) -> tuple[float, int]:
        """Play one, and give its return and its count of steps. `begin` is shown the first observation."""
        step, total = self.env.step, 0.0
        with _ONE_AT_A_TIME, self.reporting_faults():
            observation, _ = self.env.reset(seed=seed)
            act = begin(observation)
            for steps in count(1):
                observation, reward, terminated, truncated, _ = step(act(observation))
                try:
                    total += float(reward)
                except TypeError:
                    total += self._only_number_in(reward)
                if terminated or truncated:
                    break
                if steps == self._max_steps:
                    self._say_that_episodes_are_cut()
                    break
        if not math.isfinite(total):
            raise WorldError(f"{self.title} gave a reward that is not finite: {total}")
        return total, steps

    def _only_number_in(self, reward: Any) -> float:
        """A reward that is worked out from a Box action is often an array of one number."""
        with suppress(TypeError, ValueError):
            return float(np.asarray(reward).item())
        raise WorldError(f"{self.title} gave a reward that is not one number: {shown(reward)}")

    def _say_that_episodes_are_cut(self) -> None:
        if self.task.max_steps is None:
            self.task.say_once(
                f"{self.title} has no time limit, so its episodes are cut at {DEFAULT_EPISODE_STEPS:,} "
                "steps; --max-steps changes that"
            )

    # Observations.

    def reader(self, reading: str) -> Callable[[Any], Any] | None:
        """What makes an array of an observation, or None if numpy can take it as it is."""
        if reading == "flattened":
            return self._flatten
        return self._smells_in if reading == "smells" else None

    @cached_property
    def _flatten(self) -> Callable[[Any], Any]:
        """Gymnasium's own takes a quarter of a run in a simple grid, so a Dict of Boxes is done here."""
        space, spaces = self.observation_space, gymnasium().spaces
        if not space.is_np_flattenable:
            raise WorldError(f"{self.title} observes {shown(space)}, which is no fixed count of numbers")
        if isinstance(space, spaces.Dict) and all(isinstance(part, spaces.Box) for part in space.values()):
            parts = [(key, part.dtype) for key, part in space.items()]
            return lambda seen: np.concatenate([np.asarray(seen[key], dtype) for key, dtype in parts], None)
        return partial(spaces.flatten, space)

    def _smells_in(self, observation: Any) -> Sequence[float]:
        assert self.task.senses is not None
        if not _is_finite(observation):  # A comparison in the user's senses would hide a NaN.
            raise self.not_finite(observation)
        smells = self.task.senses(observation)
        with suppress(TypeError, ValueError, OverflowError):
            front, rear, left, right = (round(float(smell)) for smell in smells)
            if min(front, rear, left, right) >= 0 and max(front, rear, left, right) <= STRONGEST_SMELL:
                return front, rear, left, right
        raise WorldError(f"senses must give four numbers from 0 to 27, not {shown(smells)}")

    def as_array(self, observation: Any) -> NDArray[np.float64]:
        """A copy, in one piece of memory."""
        try:
            return np.array(observation, np.float64, order="C")
        except (TypeError, ValueError):
            raise WorldError(
                f"{self.title} gave an observation that is not an array of numbers, {shown(observation)}; "
                "to be flattened, it needs an observation_space, and no --observe"
            ) from None

    def require_size(self, size: int, body: Body) -> None:
        needed = body.size or 1 + max(each.place for each in body.inputs)
        if size < needed or body.size not in (None, size):
            raise WorldError(
                f"{self.title} gave {counted(size, 'number')} to observe, but the brain takes {needed:,}"
            )

    def not_finite(self, observation: Any) -> WorldError:
        return WorldError(f"{self.title} gave an observation that is not finite: {shown(observation)}")

    # Frames.

    @property
    def metadata(self) -> Mapping[str, Any]:
        return getattr(self.env, "metadata", None) or {}

    @property
    def draws(self) -> bool:
        return getattr(self.env, "render_mode", None) == "rgb_array"

    @property
    def can_be_asked_to_draw(self) -> bool:
        """Whether another like it should be made with a `render_mode`, which not every maker takes."""
        maker, modes = self.task.environment, self.metadata.get("render_modes") or ()
        if "rgb_array" not in modes or self.draws:
            return False
        if isinstance(maker, str):
            return True
        parameters = inspect.signature(maker).parameters.values()
        return any(each.name == "render_mode" or each.kind is each.VAR_KEYWORD for each in parameters)

    def frame(self) -> NDArray[np.uint8]:
        """What it looks like now, as rows of red, green and blue."""
        frame = self.env.render() if self.draws else None
        if frame is None or np.ndim(frame) != 3:
            raise NoFramesError(f'{self.title} gives no frames; it needs the render mode "rgb_array"')
        return np.asarray(frame, np.uint8)

    # Making it.

    def _made(self, draws: bool) -> Any:
        maker, args, gym = self.task.environment, dict(self.task.args or {}), gymnasium()
        if draws:
            args["render_mode"] = "rgb_array"
        with warnings.catch_warnings(action="ignore"):  # Gymnasium's advice is in colour, and on many lines.
            if not isinstance(maker, str):
                return maker(**args)
            try:
                env = gym.make(maker, **{"disable_env_checker": True} | args)
            except gym.error.Error as error:
                if maker.rpartition(":")[2] in getattr(sys.modules.get("gym.envs"), "registry", ()):
                    raise self._made_for_old_gym() from None
                raise WorldError(f"cannot make the task {maker}: {' '.join(str(error).split())}") from None
        if not maker.endswith(env.spec.id):  # A run must find the same one again, after any upgrade.
            env.close()
            raise WorldError(f"name the task with its version, as {env.spec.id}")
        return env

    def _title(self) -> str:
        """Its id or its class, with a partial's arguments. A function's own name may well be `make`."""
        env, maker = self.env, self.task.environment
        if isinstance(maker, str) or inspect.isclass(maker):
            return self.task.name
        name = (
            getattr(getattr(env, "spec", None), "id", None) or type(getattr(env, "unwrapped", env)).__name__
        )
        arguments = [as_literal(value) or "..." for value in getattr(maker, "args", ())]
        arguments += [
            f"{key}={as_literal(value) or '...'}" for key, value in getattr(maker, "keywords", {}).items()
        ]
        arguments = [argument for argument in arguments if argument != repr(name)]
        return f"{name}({', '.join(arguments)})" if arguments else name

    def _require_gymnasium_interface(self) -> None:
        env = self.env
        if not all(hasattr(env, name) for name in ("reset", "step", "action_space")):
            raise WorldError(f"{self.title} gave {shown(env)}, which is not a Gymnasium environment")
        try:
            inspect.signature(getattr(env, "unwrapped", env).reset).bind(seed=0)
        except TypeError:
            raise self._made_for_old_gym() from None
        if type(env.action_space).__module__.startswith("gym."):
            raise self._made_for_old_gym()

    def require_new_results(self) -> None:
        """Take one step, to see that `reset` and `step` give what Gymnasium's do."""
        with self.reporting_faults():
            start = self.env.reset(seed=0)
            is_pair = (
                isinstance(start, tuple | list) and len(start) == 2 and isinstance(start[1], dict | None)
            )
            action = self.actions[0] if self.actions else self.action_space.low.copy()
            if not is_pair or len(self.env.step(action)) == 4:
                raise self._made_for_old_gym()

    def _made_for_old_gym(self) -> WorldError:
        return WorldError(
            f"{self.title} has the old gym's interface. Gymnasium's reset(seed=...) gives an observation "
            "and info, and its step five values; Shimmy (pip install shimmy) can wrap an old environment"
        )

    def _actions_and_ranges(self) -> tuple[Sequence[int], Sequence[tuple[float, float]]]:
        space, spaces = self.action_space, gymnasium().spaces
        if isinstance(space, spaces.Discrete) and 2 <= space.n <= len(MOTORS):
            return tuple(range(int(space.start), int(space.start + space.n))), ()
        is_box_of_floats = isinstance(space, spaces.Box) and space.dtype.kind == "f"
        if is_box_of_floats and space.is_bounded() and 1 <= space.low.size <= len(MOTORS) // 2:
            return (), tuple(zip(space.low.ravel().tolist(), space.high.ravel().tolist(), strict=True))
        raise WorldError(
            "a brain has four motors, so a task's actions must be Discrete with 2 to 4 values, or a Box of "
            f"one or two floats with finite bounds; {self.title} has {shown(space)}"
        )

    @property
    def time_limit(self) -> int | None:
        """In steps, if Gymnasium's registry gives it one."""
        return getattr(getattr(self.env, "spec", None), "max_episode_steps", None)

    def _has_time_limit(self) -> bool:
        env, gym = self.env, gymnasium()
        while isinstance(env, gym.Wrapper) and not isinstance(env, gym.wrappers.TimeLimit):
            env = env.env
        return isinstance(env, gym.Wrapper)


def _place_of(error: BaseException) -> str:
    """The last line of the user's own code that led to it, such as " (game.py, line 12)"."""
    libraries = str(Path(__file__).parents[1]), sysconfig.get_path("stdlib"), sysconfig.get_path("purelib")
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        if Path(frame.filename).is_file() and not frame.filename.startswith(libraries):
            return f" ({Path(frame.filename).name}, line {frame.lineno})"
    return ""


def _is_finite(observation: Any) -> bool:
    if isinstance(observation, dict | list | tuple):
        return all(map(_is_finite, observation.values() if isinstance(observation, dict) else observation))
    array = np.asarray(observation)
    return array.dtype.kind != "f" or bool(np.isfinite(array).all())
