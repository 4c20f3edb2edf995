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

# In the kernel's units of work. A lighter contest is not worth handing to a thread, and a heavier one
# would keep its status lines back for long enough to notice.
_LIGHT, _HEAVY = 20_000, 10_000_000
_AHEAD_PER_THREAD = 4


class Lookahead:
    def __init__(self, workers: Workers, last_generation: int) -> None:
        self._workers, self._last_generation = workers, last_generation
        self._assumed: tuple[Control, int] | None = None
        self._ahead: dict[int, Future[tuple[list[Rounds], Contest]]] = {}
        self._thrown_away = threading.Event()
        self._held = 0  # Generations for which the assumption has.
        self._usual_work = float(_HEAVY)

    def contest(self, control: Control, generation: int, mutations: int) -> Generator[Rounds, None, Contest]:
        self._held += 1
        if self._assumed != (control, mutations):
            self.throw_away()
            self._assumed, self._held = (control, mutations), 0
        workers = self._workers
        is_worth_threads = workers.count > 1 and self._usual_work > _LIGHT
        if is_worth_threads and self._held and self._usual_work < _HEAVY:
            reach = min(
                workers.count * min(self._held, _AHEAD_PER_THREAD), self._last_generation - generation + 1
            )
            for number in range(generation + len(self._ahead), generation + reach):
                self._ahead[number] = workers.pool.submit(
                    control.played, number, mutations, self._thrown_away.is_set
                )

        if generation in self._ahead:
            rounds, contest = self._ahead.pop(generation).result()
            yield from rounds
        else:
            map_mice = workers.map if is_worth_threads else map
            contest = yield from control.contest(generation, mutations, map_mice, workers.stopped)
        self._usual_work += (contest.trial.work - self._usual_work) * (0.25 if self._held else 1)
        return contest

    def throw_away(self) -> None:
        if self._ahead:
            self._thrown_away.set()
            for future in self._ahead.values():
                future.cancel()
            self._ahead, self._thrown_away = {}, threading.Event()
