"""Turning a `Task` into an arena, by playing it without a brain. The same task always measures the same."""

import hashlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import count, cycle, islice, repeat
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastbrain.base.errors import FastbrainError, WorldError
from fastbrain.base.limits import DEFAULT_TICKS_PER_STEP, MAX_OBSERVED_NUMBERS
from fastbrain.body import Body, Input
from fastbrain.simulation.arena import Arena
from fastbrain.tasks.arena import TaskArena
from fastbrain.tasks.environment import Environment
from fastbrain.tasks.observations import names_in, reading_of
from fastbrain.tasks.plain import action_within
from fastbrain.tasks.task import Task, as_literal

Floats = NDArray[np.float64]
Actor = Callable[[Environment, int], Iterator[Any]]  # The actions to take in the episode of a seed.

_REPEAT_CHANCE = 0.9  # Of the last action, in wandering. So it gets further than a fresh draw would.
_LEAST_SCALE = 1e-6  # As a share of the centre. A number that varies less is taken to be constant.


class _Length(NamedTuple):
    """Episodes are played until there are enough of them, and enough steps."""

    steps: int
    fewest_episodes: int
    most_episodes: int


_BRIEF, _THOROUGH = _Length(1000, 2, 200), _Length(3000, 5, 3000)


class _Episode(NamedTuple):
    total: float
    steps: int
    magnitudes: list[float]  # For each number of the observation, the sum of its absolute values.


def arena_of(task: Task, saved: Arena | None = None) -> TaskArena:
    """If `saved` is a task of the same name, it supplies whatever `task` leaves unsaid."""
    saved = saved if isinstance(saved, TaskArena) and saved.title == task.name else None
    asked_steps = task.max_steps
    if saved:
        task = saved.completing(task)
    # One instance is open at a time, since closing a game may shut down a library that another is using.
    with Environment(task) as environment:
        environment.require_new_results()
        goal = _goal_of(environment)
        if asked_steps and (limit := environment.time_limit) and asked_steps > limit:
            raise FastbrainError(
                f"{environment.title} ends its episodes at {limit:,} steps, so --max-steps cannot lengthen "
                f"them; use --task-arg max_episode_steps={asked_steps}"
            )
        at_random = _play(environment, _at_random, _BRIEF)
    with Environment(task) as environment:
        fingerprint = _fingerprint(at_random) if _plays_alike(environment, at_random) else None
        if saved and (saved.fingerprint, saved.observe) == (fingerprint, task.places):
            # Measured afresh, they could differ in their last digits, or more if a seed does not repeat.
            body, floor = saved.body, saved.floor
        else:
            body = _blank_body(environment, len(at_random[0].magnitudes))
            floor = float(f"{np.mean([each.total for each in _play(environment, _as_if_blank, _BRIEF)]):.6g}")
        arena = TaskArena(
            title=task.name,
            has_id=isinstance(task.environment, str),
            args=[(name, as_literal(value)) for name, value in (task.args or {}).items()],
            made_as=None if isinstance(task.environment, str) else environment.title,
            draws=environment.draws or environment.can_be_asked_to_draw,
            observe=task.places,
            max_steps=task.max_steps,
            ticks=task.ticks,
            body=replace(
                body, actions=environment.actions, ranges=environment.ranges, shape=environment.shape
            ),
            floor=floor,
            goal=goal,
            fingerprint=fingerprint,
            numb=saved.numb if saved else (),
            task=task,
        )
    if fingerprint is None:
        arena.seed_watch.give_notice()
    return arena


def _goal_of(environment: Environment) -> float:
    goal = environment.task.goal
    if goal is None:
        goal = getattr(getattr(environment.env, "spec", None), "reward_threshold", None)
    if goal is None:
        raise FastbrainError(
            f"{environment.title} has no reward_threshold; give the return to reach as --goal"
        )
    return goal


# The senses' inputs.


def _blank_body(environment: Environment, size: int) -> Body:
    reading, inputs = reading_of(environment), []
    if reading != "smells":
        places = list(environment.task.places or range(size))
        rows: list[Floats] = []
        _play(environment, _wandering, _THOROUGH, lambda numbers: rows.append(numbers[places]))
        centres, scales = _centres_and_scales(np.array(rows))
        names = [f"obs[{place}]" for place in places]
        if reading == "flattened":
            every_name = list(islice(names_in(environment.observation_space), max(places) + 1))
            names = [every_name[place] for place in places]
        inputs = list(map(Input, places, centres.tolist(), scales.tolist(), names))
    return Body(
        reading=reading,
        size=size,
        inputs=inputs,
        actions=environment.actions,
        ranges=environment.ranges,
        shape=environment.shape,
        ticks=DEFAULT_TICKS_PER_STEP,
    )


def _centres_and_scales(rows: Floats) -> tuple[Floats, Floats]:
    """A number that takes both signs is taken to mean something by 0, so only the others are centred."""
    is_flag = np.isin(rows, (0, 1)).all(axis=0)
    has_one_sign = (rows >= 0).all(axis=0) | (rows <= 0).all(axis=0)
    centres = np.where(has_one_sign & ~is_flag, rows.mean(axis=0), 0.0)
    scales = np.sqrt(np.square(rows - centres).mean(axis=0))
    return centres, np.where(is_flag | (scales <= _LEAST_SCALE * abs(centres)), 1.0, scales)


# Knowing a task again.


def _fingerprint(episodes: list[_Episode]) -> str:
    """To four figures, since the last ones may differ from one machine to another."""
    steps = sum(episode.steps for episode in episodes)
    means = np.sum([episode.magnitudes for episode in episodes], axis=0) / steps
    figures = [*means, *(episode.total for episode in episodes), steps]
    return hashlib.sha256(" ".join(f"{figure:.4g}" for figure in figures).encode()).hexdigest()[:16]


def _plays_alike(other_instance: Environment, episodes: list[_Episode]) -> bool:
    """Whether the seeds alone decide these episodes.

    Another instance shows a layout that is drawn in the constructor. It plays the first episode twice, which
    shows scenarios that are taken in turn.
    """
    seeds = [0, *range(len(episodes))]
    return list(_episodes(other_instance, _at_random, seeds)) == [episodes[seed] for seed in seeds]


# Ways to act without a brain.


def _at_random(environment: Environment, seed: int) -> Iterator[Any]:
    random = np.random.default_rng([seed, 1])  # Not the stream that the environment makes of this seed.
    space = environment.action_space
    while True:
        if environment.actions:
            yield environment.actions[int(random.integers(len(environment.actions)))]
        else:
            yield np.asarray(random.uniform(space.low, space.high), space.dtype)


def _wandering(environment: Environment, seed: int) -> Iterator[Any]:
    random = np.random.default_rng([seed, 2])
    for action in _at_random(environment, seed):
        yield from map(
            np.copy if environment.ranges else int, repeat(action, random.geometric(1 - _REPEAT_CHANCE))
        )


def _as_if_blank(environment: Environment, _seed: int) -> Iterator[Any]:
    """No motor fires, so the actions take turns, or each number stays in the middle of its range."""
    if environment.actions:
        return cycle(environment.actions)
    space, middle = environment.action_space, action_within(environment.ranges, [0, 0], 1)
    return (np.array(middle, space.dtype).reshape(space.shape) for _ in count())


# Playing.


def _play(
    environment: Environment, actor: Actor, length: _Length, on_step: Callable[[Floats], object] | None = None
) -> list[_Episode]:
    episodes, steps = [], 0
    for episode in _episodes(environment, actor, range(length.most_episodes), on_step):
        episodes.append(episode)
        steps += episode.steps
        if steps >= length.steps and len(episodes) >= length.fewest_episodes:
            break
    return episodes


def _episodes(
    environment: Environment,
    actor: Actor,
    seeds: Iterable[int],
    on_step: Callable[[Floats], object] | None = None,
) -> Iterator[_Episode]:
    read = environment.reader(reading_of(environment))
    magnitudes: Floats | None = None

    def act(observation: Any) -> Any:
        nonlocal magnitudes
        numbers = environment.as_array(read(observation) if read else observation).ravel()
        if magnitudes is None:
            _require_observable(environment, len(numbers))
            magnitudes = np.zeros_like(numbers)
        if len(numbers) != len(magnitudes):
            raise WorldError(f"{environment.title} gives observations of several sizes")
        if not np.isfinite(numbers).all():
            raise environment.not_finite(observation)
        magnitudes += abs(numbers)
        if on_step:
            on_step(numbers)
        return next(actions)

    for seed in seeds:
        actions = actor(environment, seed)
        total, steps = environment.episode(seed, lambda _: act)
        assert magnitudes is not None
        yield _Episode(total, steps, magnitudes.tolist())
        magnitudes[:] = 0


def _require_observable(environment: Environment, size: int) -> None:
    title, observe = environment.title, environment.task.places
    if size == 0:
        raise WorldError(f"{title} gives an observation with no numbers in it")
    if observe and max(observe) >= size:
        raise WorldError(
            f"{title} has no number {max(observe):,} to observe; its numbers are 0 to {size - 1:,}"
        )
    if (wanted := len(observe or range(size))) > MAX_OBSERVED_NUMBERS:
        raise WorldError(
            f"a brain can observe {MAX_OBSERVED_NUMBERS:,} numbers, not the {wanted:,} of {title}; "
            "name fewer with --observe"
        )
