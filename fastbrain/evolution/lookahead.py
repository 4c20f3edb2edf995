"""Spreading contests over the cores. No choice made here changes a result.

Most generations leave the control as it was. So the next few are played side by side on that assumption,
and are begun again if a mutant wins. When wins are too frequent for that, or contests too slow, one contest
is played at a time, with its four mice on separate threads.
"""

import threading
import time
from collections.abc import Generator
from concurrent.futures import Future

from fastbrain.evolution.contest import Contest, Start
from fastbrain.evolution.trial import Rounds
from fastbrain.simulation.workers import Workers

Played = tuple[Rounds, Contest, float]  # With the seconds that it took.

# How far each thread may run ahead. A contest that takes longer is played by itself, so that its status
# lines appear as it goes.
SECONDS_AHEAD, CONTESTS_AHEAD = 0.2, 32
_NEURONS_AHEAD = 1_000_000  # For all threads together, since each contest keeps its mutants in memory.
_LEAST_SHARE_HELD = 0.4  # If the controls hold in fewer contests than this, too much would be thrown away.
_SECONDS_PER_CONNECTION = 1e-4  # For guessing how long the first contest will take.
_RECENT = 8  # The running means cover about this many generations.


class Lookahead:
    """A queue of generations, which any thread may claim in turn."""

    def __init__(self, workers: Workers, last_generation: int, connections: int) -> None:
        self._workers = workers
        self._last_generation = last_generation
        self._lock = threading.Lock()
        self._claimed: dict[int, Future[Played]] = {}
        self._next = self._end = 0  # Generations from `_next` up to `_end` are free to claim.
        self._next_start: Start | None = None  # What they will start from, as far as is known.
        self._last_led_to: Start | None = None  # The `leads_to` of the last contest that was returned.
        self._helpers: list[Future[None]] = []
        # Running means.
        self._usual_seconds = connections * _SECONDS_PER_CONNECTION
        self._share_held = 1.0

    def contest(self, start: Start, generation: int) -> Generator[Rounds, None, Contest]:
        workers = self._workers
        ahead = self._how_far_ahead(start)
        with self._lock:
            if start != self._last_led_to or generation not in self._claimed:
                self._begin_again(generation, start)
            self._end = min(generation + ahead, self._last_generation + 1)
            if ahead:
                self._helpers = [helper for helper in self._helpers if not helper.done()]
                for _ in range(workers.count - 1 - len(self._helpers)):
                    self._helpers.append(workers.pool.submit(self._help))
        if generation in self._claimed or generation < self._end:
            # While it waits for its generation, this thread plays too. That costs less than sleeping.
            while not self._is_played(generation) and self._play_next():
                pass
            rounds, contest, seconds = self._claimed[generation].result()
            with self._lock:
                del self._claimed[generation]
            yield rounds
        else:
            began = time.perf_counter()
            map_mice = workers.map if workers.count > 1 else None
            contest = yield from start.control.contest(generation, start.mutations, map_mice, workers.stopped)
            seconds = time.perf_counter() - began
        self._usual_seconds += (seconds - self._usual_seconds) / (_RECENT if self._last_led_to else 1)
        self._last_led_to = contest.leads_to
        self._share_held += ((contest.leads_to == start) - self._share_held) / _RECENT
        return contest

    def pause(self) -> None:
        """Begin no more contests until the next is asked for."""
        self._end = 0

    def throw_away(self) -> None:
        with self._lock:
            self._end, self._claimed = 0, {}

    def _how_far_ahead(self, start: Start) -> int:
        if self._workers.count == 1 or self._last_led_to is None or self._share_held < _LEAST_SHARE_HELD:
            return 0
        for_each_thread = int(SECONDS_AHEAD / max(self._usual_seconds, SECONDS_AHEAD / CONTESTS_AHEAD))
        most_in_memory = _NEURONS_AHEAD // (len(start.control.brain.numbers) + 1)
        return min(for_each_thread * self._workers.count, most_in_memory)

    def _is_played(self, generation: int) -> bool:
        return generation in self._claimed and self._claimed[generation].done()

    def _begin_again(self, generation: int, start: Start) -> None:
        """Forget the contests from this generation on. Any that are under way will notice, and stop."""
        self._claimed = {number: future for number, future in self._claimed.items() if number < generation}
        self._next, self._next_start = generation, start

    def _help(self) -> None:
        while self._play_next():
            pass

    def _play_next(self) -> bool:
        """Claim a generation and play its contest. Return False if none is free."""
        with self._lock:
            number, start = self._next, self._next_start
            if number >= self._end or start is None:
                return False
            self._next += 1
            self._claimed[number] = future = Future[Played]()

        def is_forgotten() -> bool:
            return self._claimed.get(number) is not future

        began = time.perf_counter()
        try:
            rounds, contest = start.control.played(number, start.mutations, is_forgotten)
            with self._lock:
                if contest.leads_to != start and not is_forgotten():
                    self._begin_again(number + 1, contest.leads_to)
            future.set_result((rounds, contest, time.perf_counter() - began))
        except Exception as error:  # It is raised only if the run gets as far as that generation.
            future.set_exception(error)
        except BaseException as error:  # Such as a world's sys.exit(). Nobody must be left waiting.
            future.set_exception(error)
            raise
        return True
