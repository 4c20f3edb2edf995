"""Removing connections for as long as the brain still does as well."""

from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import NDArray

from fastbrain.brain import Numbers

Kept = NDArray[np.bool_]


def prune(kept: Kept, groups: list[Numbers], does_as_well: Callable[[Kept], bool | None]) -> Iterator[Kept]:
    """Yield each smaller set of connections that was accepted, until no single one can go.

    A group goes whole if it can, and is halved if it cannot: proving a brain good is slow, and
    proving it bad is quick. `does_as_well` answers None when time has run out.
    """
    while True:
        untried, before = [group[kept[group]] for group in reversed(groups)], kept
        while untried:
            group = untried.pop()
            if len(group) == 0:
                continue
            candidate = kept.copy()
            candidate[group] = False
            verdict = does_as_well(candidate)
            if verdict is None:
                return
            if verdict:
                yield (kept := candidate)
            elif len(group) > 1:
                untried += reversed(np.array_split(group, 2))
        if kept is before:  # Otherwise one removal may have made another possible.
            return
