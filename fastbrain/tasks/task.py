"""A task as the user describes it, and the measuring that turns it into an arena."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from itertools import count
from typing import Any, NamedTuple

import numpy as np

from fastbrain.base.errors import FastbrainError, require_listener, shown
from fastbrain.base.notices import notices
from fastbrain.simulation.arena import Arena
from fastbrain.tasks.arena import TaskArena
from fastbrain.tasks.environment import Environment, Maker, Senses, listed

_Chooser = Callable[[int, int], Callable[[], int]]  # From a seed and a count of motors to a way of acting.

USUAL_TICKS = 8
# A measure plays episodes until it has this many steps, within these counts of episodes.
_STEPS, _FEWEST_EPISODES, _MOST_EPISODES = 1000, 2, 200


@dataclass(frozen=True)
class Task:
    """A Gymnasium environment with two to four `Discrete` actions. Pass it as `task`.

    Args:
        environment: Its id, or a function or class that makes one.
        observe: The places of one or two numbers in the observation, for the brain to smell.
        senses: In place of `observe`, a function from an observation to four whole smells from 0 to 27.
        goal: The mean return that finishes a run. By default, the environment's `reward_threshold`.
        ticks: How many ticks the brain lives in each step. By default, 8.
    """

    environment: Maker
    _: KW_ONLY
    observe: int | Sequence[int] | None = None
    senses: Senses | None = None
    goal: float | None = None
    ticks: int | None = None

    def __post_init__(self) -> None:
        if not (isinstance(self.environment, str) or callable(self.environment)):
            raise FastbrainError(
                f"a task needs an id, or a function that makes an environment, not {shown(self.environment)}"
            )
        require_listener("senses", self.senses)
        if self.senses is not None and self.observe is not None:
            raise FastbrainError("a task takes observe or senses, not both")

    @property
    def title(self) -> str:
        maker = getattr(self.environment, "func", self.environment)  # A partial has no name of its own.
        name = maker if isinstance(maker, str) else getattr(maker, "__name__", type(maker).__name__)
        return "your_task" if name == "<lambda>" else name

    def arena(self) -> TaskArena:
        """Check it, and measure its scales and its floor. The same task always measures the same."""
        environment = Environment(self.environment, self.title)
        read = environment.checked(self.senses) if self.senses else environment.numbers_in
        at_random = _play(environment, read, _at_random)
        observe = () if self.senses else self._places(at_random.seen)
        goal = environment.goal if self.goal is None else self.goal
        if goal is None:
            raise FastbrainError(f"{self.title} has no reward_threshold; give the return to reach as --goal")
        repeats = _play(environment, read, _at_random) == at_random
        if not repeats:
            notices.warning(f"{self.title} does not honour its seed, so this run cannot be repeated")
        roots = np.sqrt(np.mean(np.square(at_random.seen), axis=0))
        return TaskArena(
            title=self.title,
            has_id=isinstance(self.environment, str),
            actions=environment.actions,
            observe=observe,
            scales=[float(f"{roots[place]:.3g}") or 1.0 for place in observe],
            ticks=USUAL_TICKS if self.ticks is None else self.ticks,
            floor=float(f"{np.mean(_play(environment, read, _in_turn).returns):.6g}"),
            goal=goal,
            fingerprint=at_random.fingerprint() if repeats else None,
            maker=self.environment,
            own_senses=self.senses,
        )

    def in_place_of(self, saved: Arena) -> TaskArena:
        """For a brain from a run in `saved`. A task of this name there supplies what is unsaid here."""
        if not isinstance(saved, TaskArena) or saved.title != self.title:
            return self.arena()
        says_no_senses = self.observe is None and self.senses is None
        if says_no_senses and not saved.observe:
            raise FastbrainError(f"this run had senses of its own for {self.title}; give the Task those too")
        arena = replace(
            self,
            observe=saved.observe if says_no_senses else self.observe,
            goal=saved.goal if self.goal is None else self.goal,
            ticks=saved.ticks if self.ticks is None else self.ticks,
        ).arena()
        if arena.fingerprint == saved.fingerprint and arena.observe == saved.observe:
            # They would be measured afresh as other figures, if the environment does not honour its seed.
            arena = replace(arena, floor=saved.floor, scales=saved.scales)
        return replace(arena, numb=saved.numb)

    def _places(self, seen: list[Sequence[float]]) -> Sequence[int]:
        if len(sizes := set(map(len, seen))) > 1:
            raise FastbrainError(f"{self.title} gives observations of several sizes")
        places = range(sizes.pop())
        asked: Any = places if self.observe is None else self.observe
        chosen = list(asked) if np.iterable(asked) else [asked]
        if 1 <= len(chosen) <= 2 and all(place in places for place in chosen):
            return [int(place) for place in chosen]
        fault = "name" if self.observe is None else f"{shown(self.observe)} will not do: name"
        raise FastbrainError(
            f"{fault} one or two of {self.title}'s observations with --observe; "
            f"in random play they were {listed(seen)}"
        )


class _Play(NamedTuple):
    seen: list[Sequence[float]]
    returns: list[float]

    def fingerprint(self) -> str:
        """To four figures, since the last ones may differ from one machine to another."""
        figures = [*np.mean(np.abs(self.seen), axis=0), *self.returns, len(self.seen)]
        return hashlib.sha256(" ".join(f"{figure:.4g}" for figure in figures).encode()).hexdigest()[:16]


def _at_random(seed: int, motors: int) -> Callable[[], int]:
    random = np.random.default_rng([seed, 1])  # Not the stream that the environment makes of this seed.
    return lambda: int(random.integers(motors))


def _in_turn(_seed: int, motors: int) -> Callable[[], int]:
    """As a blank brain acts."""
    steps = count()
    return lambda: next(steps) % motors


def _play(environment: Environment, read: Callable[[Any], Sequence[float]], chooser: _Chooser) -> _Play:
    play = _Play([], [])

    def policy(observation: Any) -> int:
        play.seen.append(read(observation))
        return choose()

    for seed in range(_MOST_EPISODES):
        choose = chooser(seed, len(environment.actions))
        play.returns.append(environment.episode(seed, policy))
        if len(play.seen) >= _STEPS and len(play.returns) >= _FEWEST_EPISODES:
            break
    return play
