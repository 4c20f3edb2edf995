"""Spreading contests over the cores. No choice made here changes a result.

Most generations leave the brain as it was. So the next few are played side by side on that assumption, and
thrown away when it fails. Otherwise a contest has only its four mice to share out.
"""

import threading
from collections.abc import Generator
from concurrent.futures import Future

from fastbrain.evolution.contest import Contest, Control
from fastbrain.evolution.trial import Rounds
from fastbrain.simulation.workers import Workers

Played = tuple[list[Rounds], Contest]

# In the kernel's units of work. A lighter contest is not worth handing to a thread, and a heavier one
# would keep its status lines back for long enough to notice.
_LIGHT, _HEAVY = 20_000, 10_000_000
_AHEAD_PER_THREAD = 4


class Lookahead:
    def __init__(self, workers: Workers, last_generation: int) -> None:
        self._workers, self._last_generation = workers, last_generation
        self._stretch: _Stretch | None = None
        self._usual_work = float(_HEAVY)

    def contest(self, control: Control, generation: int, mutations: int) -> Generator[Rounds, None, Contest]:
        workers, stretch = self._workers, self._stretch
        if stretch is None or (stretch.control, stretch.mutations) != (control, mutations):
            self.throw_away()
            stretch = self._stretch = _Stretch(control, mutations, generation, workers)
        held = generation - stretch.first
        is_worth_threads = workers.count > 1 and self._usual_work > _LIGHT
        if is_worth_threads and held and self._usual_work < _HEAVY:
            reach = workers.count * min(held, _AHEAD_PER_THREAD)
            stretch.extend(min(generation + reach, self._last_generation + 1))

        if played := stretch.take(generation):
            rounds, contest = played
            yield from rounds
        else:
            map_mice = workers.map if is_worth_threads else map
            contest = yield from control.contest(generation, mutations, map_mice, workers.stopped)
        self._usual_work += (contest.trial.work - self._usual_work) * (0.25 if held else 1)
        return contest

    def throw_away(self) -> None:
        if self._stretch:
            self._stretch.is_void = True


class _Stretch:
    """Generations with the same control and count of mutations, which any thread may claim in turn."""

    def __init__(self, control: Control, mutations: int, first: int, workers: Workers) -> None:
        self.control, self.mutations, self.first, self.is_void = control, mutations, first, False
        self._workers, self._lock = workers, threading.Lock()
        self._next = self._end = first
        self._claimed: dict[int, Future[Played]] = {}
        self._helpers: list[Future[None]] = []

    def extend(self, end: int) -> None:
        self._end = max(self._end, end)
        self._helpers = [helper for helper in self._helpers if not helper.done()]
        for _ in range(self._workers.count - 1 - len(self._helpers)):
            self._helpers.append(self._workers.pool.submit(self._help))

    def take(self, generation: int) -> Played | None:
        """None if it lies beyond the end. The caller plays too, since to sleep and be woken costs more."""
        if generation >= self._end:
            self._next = self._end = generation + 1
            return None
        while not (generation in self._claimed and self._claimed[generation].done()) and self._play_next():
            pass
        return self._claimed.pop(generation).result()

    def _help(self) -> None:
        while self._play_next():
            pass

    def _play_next(self) -> bool:
        with self._lock:
            if self._next >= self._end or self.is_void:
                return False
            number, self._next = self._next, self._next + 1
            self._claimed[number] = future = Future[Played]()
        try:
            future.set_result(self.control.played(number, self.mutations, lambda: self.is_void))
        except Exception as error:  # It is raised only if that generation comes.
            future.set_exception(error)
        return True
