"""One brain at play: the arrays that the kernel works on, and the checks that tell it when to stop."""

import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from itertools import count
from typing import Any

import numpy as np

from fastbrain.simulation.structs import MOUSE, NEURON, Slots, Structs, fresh_mouse
from fastbrain.simulation.wiring import Wiring

WORK_PER_CALL = 300_000  # Stimulations in one call of the kernel. It is short, so that Ctrl-C is heard.
# How many noise events to draw at a time. What is prefetched for them must stay in the cache.
_NOISE_EVENTS = {"skipping": 32, "plain": 2048, "prefetching": 256}

Games = Any  # A batch of mazes or episodes, as `Arena.games` gives it. It has a length, and can be sliced.
StopCheck = Callable[[], bool]


def never() -> bool:
    return False


def after_seconds(seconds: float) -> StopCheck:
    deadline = time.monotonic() + seconds
    return lambda: time.monotonic() > deadline


def after_checks(checks: int) -> StopCheck:
    """Stop after this many checks. A player makes one before each call of the kernel, or each episode.

    Unlike a time limit, this stops at the same place on every machine.
    """
    asked = count()
    return lambda: next(asked) >= checks


class Player(ABC):
    """Holds a brain's voltages and noise. Each kind of arena has a subclass that plays its games."""

    def __init__(self, wiring: Wiring, noise_seed: int) -> None:
        self.wiring = wiring
        # Structs are copied as bytes. numpy's own copy goes field by field, and gives up the GIL.
        self._stored_bytes = np.frombuffer(wiring.neurons, np.uint8).data
        self._neuron_bytes = _aligned_memory(wiring.neurons.nbytes)
        self.neurons = np.frombuffer(self._neuron_bytes, NEURON)
        # An array of one, since numba would copy a lone record.
        self._mice = np.frombuffer(bytearray(fresh_mouse().tobytes()), MOUSE)
        self.mouse = self._mice[0]
        self.mouse["gap_scale"] = wiring.gap_scale
        self.mouse["work_per_call"] = WORK_PER_CALL
        # A tick may send a spike down every connection, so a larger brain has its work checked more often.
        self.mouse["ticks_at_a_time"] = 1 + 4 * WORK_PER_CALL // (len(wiring.edges) + 1)
        events = _NOISE_EVENTS[wiring.stepping]
        self.noise_slots = np.empty(events, np.uint32)
        self.noise_ticks = np.empty(events, np.uint64) if wiring.gap_scale else None
        self.restart(noise_seed)

    @abstractmethod
    def play(self, games: Games, should_stop: StopCheck = never, room: Structs | None = None) -> Structs:
        """The OUTCOME of each game that ended before `should_stop`, written into `room` if it is given."""

    @abstractmethod
    def firings(self, games: Games) -> Iterator[Slots]:
        """Play, and yield the slot of each neuron that fires, some at a time."""

    @property
    def work(self) -> int:
        """The work done since the last restart, counted roughly in stimulations."""
        return int(self.mouse["work"])

    @property
    def arrays(self) -> tuple[Any, ...]:
        """The brain's own arguments to the kernel."""
        wiring = self.wiring
        return self._mice, self.neurons, wiring.edges, wiring.noise_pool, self.noise_slots, self.noise_ticks

    def restart(self, noise_seed: int) -> None:
        """Go back to the brain's stored voltages, with new noise."""
        self._neuron_bytes[:] = self._stored_bytes  # In place, since new memory is slow to touch.
        self.mouse["now"] = self.mouse["work"] = 0
        self.mouse["random_state"] = noise_seed
        self.discard_noise()

    def discard_noise(self) -> None:
        """Skip the noise events that have been drawn, so that the kernel draws more before the next tick."""
        self.mouse["next_noise"] = len(self.noise_slots)


def _aligned_memory(size: int) -> memoryview:
    """Bytes in which no neuron straddles two cache lines. That would slow a large brain by a fifth."""
    memory = np.empty(size + NEURON.itemsize, np.uint8)
    start = -memory.ctypes.data % NEURON.itemsize
    return memory.data[start : start + size]
