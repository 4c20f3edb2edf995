"""Spreading contests over the cores. No choice made here changes a result.

Most generations leave the brain as it was. So the next few are played side by side on that assumption, and
thrown away when it fails. Otherwise a contest has only its four mice to share out.
"""

import threading
from collections.abc import Generator
from concurrent.futures import Future

from fastbrain.evolution.contest import Contest, Control
from fastbrain.evolution.trial import Rounds
from fastbrain.simulation.workers import Workers, in_turn

Played = tuple[Rounds, Contest]

# In the kernel's units of work. A lighter contest is not worth handing to a thread, and a heavier one
# would keep its status lines back for long enough to notice.
_LIGHT, _HEAVY = 20_000, 10_000_000
_AHEAD_PER_THREAD = 8


class Lookahead:
    def __init__(self, workers: Workers, last_generation: int) -> None:
        self._workers = workers
        self._last_generation = last_generation
        self._queue: _Queue | None = None
        self._usual_work = float(_HEAVY)
        self._held_before = 0  # For how many generations the last queue was good.

    def contest(self, control: Control, generation: int, mutations: int) -> Generator[Rounds, None, Contest]:
        workers, queue = self._workers, self._queue
        if queue is None or (queue.control, queue.mutations) != (control, mutations):
            self.throw_away()
            self._held_before = generation - queue.first - 1 if queue else 0
            queue = self._queue = _Queue(control, mutations, generation, workers)
        held = generation - queue.first
        is_worth_threads = workers.count > 1 and self._usual_work > _LIGHT
        likely_to_hold = max(held, self._held_before)
        if is_worth_threads and likely_to_hold and self._usual_work < _HEAVY:
            reach = workers.count * min(likely_to_hold, _AHEAD_PER_THREAD)
            queue.extend(min(generation + reach, self._last_generation + 1))

        if played := queue.take(generation):
            rounds, contest = played
            yield rounds
        else:
            map_mice = workers.map if is_worth_threads else in_turn
            mutants = control.mutants(generation, mutations)
            trial = yield from control.trial(generation, mutants, map_mice, workers.stopped)
            contest = Contest(mutants, trial)
        self._usual_work += (contest.trial.work - self._usual_work) * (0.25 if held else 1)
        return contest

    def throw_away(self) -> None:
        if self._queue:
            self._queue.is_over = True


class _Queue:
    """Generations with the same control and count of mutations, which any thread may claim in turn."""

    def __init__(self, control: Control, mutations: int, first: int, workers: Workers) -> None:
        self.control = control
        self.mutations = mutations
        self.first = first
        self.is_over = False
        self._workers = workers
        self._lock = threading.Lock()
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
            if self._next >= self._end or self.is_over:
                return False
            number, self._next = self._next, self._next + 1
            self._claimed[number] = future = Future[Played]()
        try:
            future.set_result(self.control.played(number, self.mutations, lambda: self.is_over))
        except Exception as error:  # It is raised only if that generation comes.
            future.set_exception(error)
        except BaseException as error:  # Such as a world's sys.exit(). Nobody must be left waiting.
            future.set_exception(error)
            raise
        return True
