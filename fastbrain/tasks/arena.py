"""A task as an arena. A game is an episode, which is nothing but the seed of its start."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Self

from fastbrain import model
from fastbrain.base.errors import FastbrainError, WorldError, require_range, whole_in_range
from fastbrain.base.limits import MAX_RETURN, MAX_TICKS_PER_STEP
from fastbrain.base.streams import Stream
from fastbrain.simulation.arena import UNSAVED, Arena, Seeds, StudySizes
from fastbrain.simulation.wiring import Wiring
from fastbrain.tasks.environment import Environment, Maker, Senses, gymnasium
from fastbrain.tasks.exam import TaskExam
from fastbrain.tasks.plain import smells_of
from fastbrain.tasks.player import TaskPlayer
from fastbrain.tasks.words import TaskWords


@dataclass(frozen=True, kw_only=True)
class TaskArena(Arena):
    """All that `Task` measured. A saved run keeps the figures, and none of the user's code."""

    name = "task"
    default_rules = "task"
    is_compiled = exam_gives_true_result = False
    exam_size = sample_size = 100
    batch_size = 10
    smell = usual_smell = "path"
    study_sizes = StudySizes(sample=20, batch=1, fresh=30, work=200_000_000, exam_work=0)

    title: str
    has_id: bool  # The title is a Gymnasium id, and not just the name of the user's function.
    actions: Sequence[int]
    observe: Sequence[int]  # Empty if the user gave senses.
    scales: Sequence[float]
    ticks: int
    floor: float
    goal: float
    fingerprint: str | None  # Of some random play. None if that does not repeat.
    maker: Maker | None = field(default=None, compare=False, metadata=UNSAVED)
    own_senses: Senses | None = field(default=None, compare=False, metadata=UNSAVED)

    def __post_init__(self) -> None:
        super().__post_init__()
        vars(self).update(
            title=str(self.title),
            actions=tuple(whole_in_range("an action", each, -(2**63), 2**63) for each in self.actions),
            observe=tuple(whole_in_range("an observed place", each, 0, 2**31) for each in self.observe),
            scales=tuple(self.scales),
            ticks=whole_in_range("the ticks in a step", self.ticks, 1, MAX_TICKS_PER_STEP),
        )
        for scale in self.scales:
            require_range("a scale", scale, math.ulp(0), math.inf)
        require_range("the floor", self.floor, -MAX_RETURN, MAX_RETURN)
        require_range("the goal", self.goal, -MAX_RETURN, MAX_RETURN)
        vars(self).update(goal=float(self.goal))
        if not len(self.observe) == len(self.scales) <= 2:
            raise FastbrainError("a task observes at most two numbers, each with a scale")
        if self.goal <= self.floor:
            raise FastbrainError(
                f"the goal, {self.goal:g}, must be above a blank brain's mean return in {self.title}, "
                f"which is {self.floor:g}"
            )

    def __getstate__(self) -> dict[str, Any]:
        """A sweep's worker makes an environment of its own."""
        return {name: value for name, value in vars(self).items() if name != "environment"}

    @property
    def label(self) -> str:
        return self.title

    @property
    def names(self) -> model.Names:
        names = dict.fromkeys(model.NAMES, model.UNUSED)
        names.update(zip(model.MOTORS, (f"action {action}" for action in self.actions), strict=False))
        smells = [f"obs[{place}]{sign}" for place in self.observe for sign in "+-"]
        names.update(zip(model.SENSORS, smells or [f"smell {place}" for place in range(4)], strict=False))
        return names

    @property
    def repeats_users_code(self) -> bool:
        return self.fingerprint is not None

    @property
    def is_plain_data(self) -> bool:
        return self.has_id and bool(self.observe) and ":" not in self.title

    @property
    def obstacle(self) -> str | None:
        if self.maker is not None:
            return None
        if not (self.has_id and self.observe):
            return f"this run needs its task, {self.title}: from Python, pass it as task="
        # Gymnasium would import the module in "module:Name-v0", which is not for a folder to ask.
        if ":" in self.title:
            return f"this run's task imports a module; if you trust it, name it yourself: --task {self.title}"
        try:
            is_registered = self.title in gymnasium().registry
        except FastbrainError as missing:
            return str(missing)
        return None if is_registered else f"this run's task, {self.title}, is not registered with Gymnasium"

    @property
    def words(self) -> TaskWords:
        return TaskWords(self)

    @classmethod
    def from_options(cls, options: Mapping[str, Any]) -> Self:
        return cls(**{name: value for name, value in options.items() if name != "smell"})

    @cached_property
    def environment(self) -> Environment:
        return self.new_environment()

    def new_environment(self, *, draws: bool = False) -> Environment:
        self.require_playable()
        environment = Environment(self.maker or self.title, self.title, draws=draws)
        if tuple(environment.actions) != self.actions:
            raise WorldError(f"{self.title} no longer has the actions that this run was evolved with")
        return environment

    def player(self, wiring: Wiring, noise_seed: int) -> TaskPlayer:
        return TaskPlayer(wiring, self)

    def senses(self) -> Senses:
        """The function from an observation to four smells."""
        if self.own_senses:
            return self.environment.checked(self.own_senses)
        numbers_in, observe, scales = self.environment.numbers_in, self.observe, self.scales
        return lambda observation: smells_of(numbers_in(observation), observe, scales)

    def score_of(self, total: float) -> float:
        score = model.FULL_SCORE * ((total - self.floor) / (self.goal - self.floor))
        if max(abs(total), abs(score)) > MAX_RETURN:
            raise WorldError(f"{self.title} gave a return of {total:g}, which is too large to score")
        return score

    def return_of(self, score: float) -> float:
        """Rounded to what the sums of an exam can vouch for, so that 500 is not 499.9999999999."""
        span = self.goal - self.floor
        return round(self.floor + score / model.FULL_SCORE * span, 9 - math.ceil(math.log10(span)))

    def games(self, seeds: Seeds) -> Seeds:
        return seeds % 2**31  # Many environments pass their seed on to code that takes no more.

    def exam(
        self, wiring: Wiring, stream: Stream, games: int | None = None, until: float | None = None
    ) -> TaskExam:
        return TaskExam(wiring, self, stream, games, until)

    def would_pass(self, until: float, games: int, found: float, mean_score: float) -> bool:
        return mean_score >= until * model.FULL_SCORE
