"""A task as an arena. A game is an episode, which is nothing but the seed of its start."""

import ast
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from fastbrain import model
from fastbrain.base.errors import FastbrainError, WorldError, require_range, shown
from fastbrain.base.limits import MAX_RETURN
from fastbrain.base.streams import Stream
from fastbrain.base.words import counted
from fastbrain.body import Body, Input
from fastbrain.brain import Brain
from fastbrain.simulation.arena import UNSAVED, Arena, Seeds, StudySizes
from fastbrain.simulation.wiring import Wiring
from fastbrain.tasks.environment import Environment, gymnasium
from fastbrain.tasks.exam import TaskExam
from fastbrain.tasks.player import TaskPlayer
from fastbrain.tasks.seed_watch import SeedWatch
from fastbrain.tasks.task import Task
from fastbrain.tasks.words import TaskWords

_LONGEST_ARGUMENT = 40  # In a title.
_FORMAT_3_TICKS, _FORMAT_3_MAX_STEPS = 8, 100_000


@dataclass(frozen=True, kw_only=True)
class TaskArena(Arena):
    """What a `Task` asked for, and what was measured of it. A saved run keeps none of the user's code."""

    name = default_rules = "task"
    is_compiled = exam_gives_true_result = False
    exam_size = sample_size = 100
    batch_size = 10
    extra_figures = ("mean_return",)
    study_sizes = StudySizes(sample=20, batch=1, fresh=30, work=200_000_000, exam_work=0)

    title: str  # As `Task.name`.
    has_id: bool  # The title is a Gymnasium id, and not just the name of the user's function.
    args: Sequence[tuple[str, str | None]] = ()  # Each value as a Python literal, or None if it has none.
    made_as: str | None = field(default=None, compare=False)  # A better title than a function's name.
    draws: bool = field(default=False, compare=False)  # Whether it was seen to give frames.
    observe: Sequence[int] = ()
    max_steps: int | None = None
    ticks: int | None = None
    body: Body  # That of a blank brain.
    floor: float  # A blank brain's mean return.
    goal: float
    fingerprint: str | None  # Of some random play. None if that does not repeat.
    task: Task | None = field(default=None, compare=False, metadata=UNSAVED)

    def __post_init__(self) -> None:
        super().__post_init__()
        require_range("the floor", self.floor, -MAX_RETURN, MAX_RETURN)
        require_range("the goal", self.goal, -MAX_RETURN, MAX_RETURN)
        vars(self).update(
            title=str(self.title),
            args=tuple((name, literal) for name, literal in self.args),
            observe=tuple(self.observe),
            goal=float(self.goal),
        )
        if self.goal <= self.floor:
            raise FastbrainError(
                f"the goal, {self.goal:g}, must be above a blank brain's mean return in {self.label}, "
                f"which is {self.floor:g}"
            )

    @classmethod
    def unknown(cls, body: Body) -> Self:
        """That of a task's brain which comes without its run. It can be drawn, but not played."""
        return cls(title="", made_as="a task", has_id=False, body=body, floor=0, goal=1, fingerprint=None)

    # Playing.

    def games(self, seeds: Seeds) -> Seeds:
        return seeds % 2**31  # Many environments pass their seed on to code that takes no more.

    def player(self, wiring: Wiring, noise_seed: int) -> TaskPlayer:
        return TaskPlayer(wiring, self)

    @property
    def blank_body(self) -> Body:
        return replace(self.body, ticks=self.ticks or self.body.ticks, numb=tuple(self.numb))

    def fitted(self, brain: Brain) -> Brain:
        """A brain keeps the senses that it has. One with none gets fixed ones, as in release 0.3.0."""
        blank, body = self.blank_body, brain.body
        if body is None:
            needs_no_senses = brain.connections == 0 and len(blank.inputs) > 2
            return brain.with_body(blank if needs_no_senses else blank.with_fixed_senses())
        if not body.acts_within(blank):
            raise FastbrainError(f"this brain has other actions than those of {self.label}")
        if (body.reading == "smells") != (blank.reading == "smells"):
            needs = "the senses= that it was evolved with" if blank.inputs else "no senses=, having its own"
            raise FastbrainError(f"this brain takes {needs}")
        if body.size and blank.size and body.reading == blank.reading and body.size != blank.size:
            raise FastbrainError(
                f"this brain observes {counted(body.size, 'number')}, but {self.label} has {blank.size:,}"
            )
        if self.observe and self.observe != (places := tuple(each.place for each in body.inputs)):
            raise FastbrainError(f"this brain observes the numbers {shown(places)}; leave out --observe")
        numb = tuple(sensor for sensor in model.SENSOR_NAMES if sensor in (*body.numb, *self.numb))
        ticks = self.ticks or body.ticks
        return brain.with_body(replace(body, ticks=ticks, numb=numb))

    @cached_property
    def environment(self) -> Environment:
        return self.new_environment()

    def new_environment(self, *, draws: bool = False) -> Environment:
        self.require_playable()
        environment = Environment(self.task or self.completing(Task(self.title)), draws=draws)
        if (environment.actions, environment.ranges) != (self.body.actions, self.body.ranges):
            environment.close()
            raise WorldError(f"{self.title} no longer has the actions that this run was evolved with")
        return environment

    def __exit__(self, *_: object) -> None:
        if environment := vars(self).pop("environment", None):
            environment.close()

    def __getstate__(self) -> dict[str, Any]:
        """A sweep's worker makes an environment of its own."""
        return {name: value for name, value in vars(self).items() if name != "environment"}

    @cached_property
    def seed_watch(self) -> SeedWatch:
        return SeedWatch(self.label, seeds_repeat=self.fingerprint is not None)

    @property
    def seeds_repeat(self) -> bool:
        return self.seed_watch.seeds_repeat

    @property
    def repeats_users_code(self) -> bool:
        return self.seeds_repeat

    @property
    def obstacle(self) -> str | None:
        if self.task is not None:
            return None
        if not self.title:
            return "this brain is the controller of a task; name that with --task"
        if not self._can_be_named:
            return f"this run needs its task, {self.label}: from Python, pass it as task="
        if self._may_import:
            return f"this run's task may import a module; if you trust {self.label}, add --task {self.title}"
        try:
            is_registered = self.title in gymnasium().registry
        except FastbrainError as missing:
            return str(missing)
        return None if is_registered else f"this run's task, {self.title}, is not registered with Gymnasium"

    @property
    def _can_be_named(self) -> bool:
        """Whether its id is all that a command needs to be told, since the run keeps the rest."""
        return self.has_id and self.body.reading != "smells" and all(literal for _, literal in self.args)

    @property
    def _may_import(self) -> bool:
        """Gymnasium imports the module in "module:Name-v0", which is not for a folder to ask."""
        return ":" in self.title or any(":" in (literal or "") for _, literal in self.args)

    # Judging.

    def exam(
        self, wiring: Wiring, stream: Stream, games: int | None = None, until: float | None = None
    ) -> TaskExam:
        return TaskExam(wiring, self, stream, games, until)

    def would_pass(self, until: float, games: int, found: float, mean_score: float) -> bool:
        return mean_score >= until * model.FULL_SCORE

    def score_of(self, total: float) -> float:
        score = model.FULL_SCORE * ((total - self.floor) / (self.goal - self.floor))
        if max(abs(total), abs(score)) > MAX_RETURN:
            raise WorldError(f"{self.title} gave a return of {total:g}, which is too large to score")
        return score

    def return_of(self, score: float) -> float:
        """Rounded to what the sums of an exam can vouch for, so that 500 is not 499.9999999999."""
        span = self.goal - self.floor
        return round(self.floor + score / model.FULL_SCORE * span, 9 - math.ceil(math.log10(span)))

    # Describing.

    @property
    def words(self) -> TaskWords:
        return TaskWords(self)

    @property
    def label(self) -> str:
        literals = (
            (name, text if text and len(text) <= _LONGEST_ARGUMENT else "...") for name, text in self.args
        )
        arguments = ", ".join(f"{name}={text}" for name, text in literals)
        return (self.made_as or self.title) + (f"({arguments})" if arguments else "")

    @property
    def short_name(self) -> str:
        return self.title

    def as_options(self, maze_file: Path) -> list[object] | None:
        if not self._can_be_named or self.ticks:
            return None
        return [
            *("--task", self.title),
            *(word for name, literal in self.args for word in ("--task-arg", f"{name}={literal}")),
            *(("--observe", ",".join(map(str, self.observe))) if self.observe else ()),
            *(("--max-steps", self.max_steps) if self.max_steps else ()),
            f"--goal={self.goal}",
        ]

    def as_arguments(self) -> str:
        args = ", ".join(f"{name!r}: {literal or '...'}" for name, literal in self.args)
        details = {
            "args": args and f"{{{args}}}",
            "observe": self.observe,
            "senses": self.body.reading == "smells" and "your_senses",
            "max_steps": self.max_steps != _FORMAT_3_MAX_STEPS and self.max_steps,
            "ticks": self.ticks,
        }
        given = "".join(f", {name}={value}" for name, value in details.items() if value)
        return f"task=Task({repr(self.title) if self.has_id else self.title}{given}, goal={self.goal})"

    @property
    def reminder(self) -> list[str]:
        return ["--task", self.title] if self._can_be_named and self._may_import else []

    # Saving.

    def options(self) -> dict[str, Any]:
        return super().options() | {"body": self.body.to_dict()}

    @classmethod
    def from_options(cls, options: Mapping[str, Any]) -> Self:
        if "scales" in options:
            return cls(**_from_format_3(**options))
        return cls(**{**options, "body": Body.from_dict(options.get("body", {}))})

    @property
    def is_plain_data(self) -> bool:
        return self._can_be_named and not self._may_import

    def completing(self, task: Task) -> Task:
        """The task, with whatever it leaves unsaid taken from here."""
        says_no_senses = task.observe is None and task.senses is None
        if says_no_senses and self.body.reading == "smells":
            raise FastbrainError(f"this run had senses of its own for {self.label}; give the Task those too")
        try:
            args = {name: ast.literal_eval(literal) for name, literal in self.args if literal}
        except (ValueError, SyntaxError, TypeError, RecursionError):
            raise FastbrainError(f"the arguments saved for {self.title} are damaged") from None
        return replace(
            task,
            args=args | dict(task.args or {}),
            observe=(self.observe or None) if says_no_senses else task.observe,
            goal=self.goal if task.goal is None else task.goal,
            max_steps=task.max_steps or self.max_steps,
            ticks=task.ticks or self.ticks,
        )

    def as_measured_in(self, saved: Arena) -> Arena:
        if not isinstance(saved, TaskArena):
            return self
        same = replace(self, body=saved.body, floor=saved.floor) if saved.floor < self.goal else self
        as_in_format_3 = replace(  # It spelled out what is now left unsaid.
            same,
            observe=self.observe or [each.place for each in self.body.inputs],
            ticks=self.ticks or _FORMAT_3_TICKS,
            max_steps=self.max_steps or _FORMAT_3_MAX_STEPS,
        )
        if saved in (same, as_in_format_3) and self.task is not None:
            return replace(saved, task=saved.completing(self.task))
        return self


def _from_format_3(
    *, actions: Sequence[int], scales: Sequence[float], smell: str, **options: Any
) -> dict[str, Any]:
    """Runs and sweeps in format 3 had no bodies. Their brains get fixed senses, with these scales."""
    places = zip(options["observe"], scales, strict=True)
    inputs = [Input(place, 0.0, scale, f"obs[{place}]") for place, scale in places]
    reading, size = ("array", None) if inputs else ("smells", len(model.SENSORS))
    body = Body(reading=reading, size=size, inputs=inputs, actions=actions, ticks=options["ticks"])
    return options | {"body": body, "max_steps": _FORMAT_3_MAX_STEPS}
