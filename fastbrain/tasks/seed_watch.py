"""Noticing that an environment draws outside its seed, in a place that only a good brain reaches."""

import math
from collections.abc import Callable

from fastbrain.base.notices import notices


class SeedWatch:
    """Plays an episode again whenever it beats every earlier one. Records are rare, so that costs little."""

    def __init__(self, title: str, seeds_repeat: bool) -> None:
        self.seeds_repeat = seeds_repeat
        self._title = title
        self._best = -math.inf

    def check(self, total: float, play_again: Callable[[], tuple[float, int]]) -> None:
        if self.seeds_repeat and total > self._best:
            self._best = total
            if play_again()[0] != total:
                self.give_notice()

    def give_notice(self) -> None:
        self.seeds_repeat = False
        notices.warning(f"{self._title} does not honour its seed, so this result cannot be repeated")
