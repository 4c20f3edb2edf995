"""How a task's observation becomes a row of numbers, and what each of those is called."""

from collections.abc import Iterator
from typing import Any

from fastbrain.base.words import printable
from fastbrain.tasks.environment import Environment, gymnasium

_LONGEST_KEY = 30


def reading_of(environment: Environment) -> str:
    """One of `body.READINGS`. Places to observe count the numbers as they come, except in a `Dict`."""
    task, space, spaces = environment.task, environment.observation_space, gymnasium().spaces
    if task.senses:
        return "smells"
    if isinstance(space, spaces.Dict):
        return "flattened"
    is_array = task.observe or isinstance(space, spaces.Box) or not isinstance(space, spaces.Space)
    return "array" if is_array else "flattened"


def names_in(space: Any, name: str = "") -> Iterator[str]:
    """In the order of Gymnasium's `flatten`: obs[2], target[0], or (obs=3) for one value of a Discrete."""
    spaces = gymnasium().spaces
    if isinstance(space, spaces.Dict):
        for key, part in space.items():
            # A name is one line of a brain file, in which # would start a comment.
            word = "_".join(printable(str(key)).replace("#", " ").split())[:_LONGEST_KEY] or "_"
            if word.isidentifier():
                yield from names_in(part, f"{name}.{word}" if name else word)
            else:
                yield from names_in(part, f"{name or 'obs'}[{word}]")
        return
    name = name or "obs"
    if isinstance(space, spaces.Tuple):
        for index, part in enumerate(space):
            yield from names_in(part, f"{name}[{index}]")
    elif isinstance(space, spaces.MultiDiscrete):
        for index, (values, start) in enumerate(zip(space.nvec.flat, space.start.flat, strict=True)):
            yield from names_in(spaces.Discrete(values, start=start), f"{name}[{index}]")
    elif isinstance(space, spaces.Discrete):
        yield from (f"({name}={value})" for value in range(space.start, space.start + space.n))
    elif spaces.flatdim(space) == 1 and name != "obs":
        yield name
    else:
        yield from (f"{name}[{index}]" for index in range(spaces.flatdim(space)))
