"""One brain at play: the typed face of the kernel."""

import time
from collections.abc import Callable, Iterator

import numpy as np

from fastbrain.brain import Numbers
from fastbrain.simulation import kernel, structs
from fastbrain.simulation.arena import Mazes
from fastbrain.simulation.states import fresh_mouse
from fastbrain.simulation.structs import Structs
from fastbrain.simulation.wiring import Wiring

# Stimulations in one call. Tens of milliseconds at most, so that Ctrl-C is heard.
WORK_PER_CALL = 300_000
# Noise events drawn at a time.
_NOISE_EVENTS = 2048
_NOISE_EVENTS_IN_CACHE = 256
_NOISE_EVENTS_WHEN_SKIPPING = 32
_FILM_EVENTS = 4096

StopCheck = Callable[[], bool]


def never() -> bool:
    return False


def after_seconds(seconds: float) -> StopCheck:
    deadline = time.monotonic() + seconds
    return lambda: time.monotonic() > deadline


class Mouse:
    """Plays mazes with voltages carried over from one to the next. The wiring is never changed."""

    def __init__(self, wiring: Wiring, noise_seed: int) -> None:
        self.wiring = wiring
        self._mice = _copy(fresh_mouse())
        self._mouse = self._mice[0]
        self._mouse["gap_scale"] = wiring.gap_scale
        self._mouse["ticks_at_a_time"] = 1 + 4 * WORK_PER_CALL // (len(wiring.edges) + 1)
        self._neurons = _copy(wiring.neurons)
        is_large = len(wiring.neurons) > structs.LARGE_WIRING
        events = _NOISE_EVENTS_IN_CACHE if is_large else _NOISE_EVENTS
        events = _NOISE_EVENTS_WHEN_SKIPPING if wiring.gap_scale else events
        self._noise_slots = np.empty(events, np.uint32)
        self._noise_ticks = np.empty(events, np.uint64)
        self._reseed(noise_seed)

    def restart(self, noise_seed: int) -> None:
        """Go back to the brain's stored voltages, with new noise."""
        self._neurons["state"] = self.wiring.neurons["state"]
        self._reseed(noise_seed)

    def dictate_noise(self, numbers: Numbers) -> None:
        """Stimulate these neurons, one a tick from now on, in place of random ones."""
        slots = self.wiring.slots_of(numbers)
        hits = np.flatnonzero(slots != structs.NOBODY) if self.wiring.gap_scale else np.arange(len(slots))
        never_comes = np.array([2**63, 2**63], np.uint64)
        self._noise_slots = np.concatenate([slots[hits], np.full(2, structs.NOBODY, np.uint32)])
        self._noise_ticks = np.concatenate([hits.astype(np.uint64) + self._mouse["now"] + 1, never_comes])
        self._mouse["next_noise"] = 0

    def play(self, mazes: Mazes, should_stop: StopCheck = never) -> Structs:
        """The outcome of each maze, or of those finished when `should_stop` said so."""
        outcomes = self._begin(mazes)
        done = 0
        while done < len(mazes) and not should_stop():
            done = self._advance(mazes, outcomes, None)
        return outcomes[:done]

    def film(self, maze: Mazes) -> Iterator[tuple[Structs, Structs]]:
        """Play a single maze. Yields its firings a reel at a time; with the last comes its outcome."""
        outcomes = self._begin(maze)
        reel = np.empty(len(self._neurons) + _FILM_EVENTS, structs.FIRING_EVENT)
        done = 0
        while not done:
            self._mouse["filmed"] = 0
            done = self._advance(maze, outcomes, reel)
            yield reel[: self._mouse["filmed"]], outcomes[:done]

    def voltages(self) -> dict[int, int]:
        """The present voltage of each simulated neuron."""
        states = self._neurons["state"][self.wiring.slots_of(self.wiring.numbers)]
        return dict(zip(self.wiring.numbers.tolist(), (states // structs.VOLT).tolist(), strict=True))

    def _reseed(self, noise_seed: int) -> None:
        self._mouse["random_state"], self._mouse["next_noise"] = noise_seed, len(self._noise_slots)

    def _begin(self, mazes: Mazes) -> Structs:
        stride = mazes.shape[1]
        self._mouse["steps"], self._mouse["maze"], self._mouse["deadline"] = (-stride, stride, -1, 1), 0, 0
        return np.empty(len(mazes), structs.OUTCOME)

    def _advance(self, mazes: Mazes, outcomes: Structs, reel: Structs | None) -> int:
        self._mouse["work_left"] = WORK_PER_CALL
        return kernel.play(
            self._mice, self._neurons, self.wiring.edges, self.wiring.noise_pool, self._noise_slots,
            self._noise_ticks, mazes.records, mazes.walls, mazes.smells, mazes.distances, outcomes, reel,
        )  # fmt: skip


def _copy(records: Structs) -> Structs:
    """numpy copies a record array field by field; bytes are many times quicker."""
    return records.view(np.uint8).copy().view(records.dtype)
