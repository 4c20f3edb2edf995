"""fastbrain's model in plain Python, a rule to a line. It needs only the standard library.

Neurons 0 to 3 are the motors: forward, back, left and right. Neurons 5 to 8 are the sensors: front, rear,
left and right. All others are hidden. fastbrain's compiled kernel is tested to equal this file.
"""

from __future__ import annotations

import random
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

MOTORS, SENSORS = range(0, 4), range(5, 9)
THRESHOLD = 20
SMELLS = {smell: smell for smell in range(28)}  # A look-up refuses 2.5, and turns numpy's 2 into Python's.


class Brain(NamedTuple):
    """Of its `nodes` neurons it lists 0 to 8 and those with a connection. No other can affect anything."""

    nodes: int
    neurons: dict[int, tuple[str, int, Sequence[int]]]  # Each one's kind, voltage and targets.

    @classmethod
    def from_table(cls, nodes: int, table: str) -> Brain:
        """From lines such as "5 B 1 -> 17 0"."""
        neurons: dict[int, tuple[str, int, Sequence[int]]] = {}
        for line in table.strip().splitlines():
            number, kind, voltage, *targets = line.replace("->", " ").split()
            neurons[int(number)] = kind, int(voltage), tuple(map(int, targets))
        return cls(nodes, neurons)


class Mouse:
    """A brain at work. `voltages` carry over from tick to tick, and `fired` lists the last tick's spikes."""

    error: type[Exception] = ValueError

    def __init__(self, brain: Brain, *, seed: int | None = None) -> None:
        self.nodes, self.random = brain.nodes, random.Random(seed)
        self.kinds = {number: kind for number, (kind, _, _) in brain.neurons.items()}
        self._stored = {number: voltage for number, (_, voltage, _) in brain.neurons.items()}
        self.targets = {number: targets for number, (_, _, targets) in brain.neurons.items()}
        self.reset()

    def reset(self) -> None:
        """Go back to the brain's stored voltages. The noise goes on."""
        self.voltages = dict(self._stored)
        self.fired: list[int] = []

    def tick(
        self,
        smells: Iterable[int] | Callable[[], Iterable[int]],
        on_move: Callable[[int], object] | None = None,
    ) -> list[int]:
        """Live one tick, and return the motors that fired, in order.

        `smells` are front, rear, left and right, each from 0 to 27. A move changes them in mid-tick, so they
        may be a function, which is asked again after each. `on_move` is told of a motor just before that.
        """
        self._source, self._on_move = smells, on_move
        self._queue: dict[int, list[int]] = {}  # The waiting neurons by key, oldest first.
        self._queued: set[int] = set()
        self.fired = []
        self._sniff()

        for sensor in SENSORS:
            self.voltages[sensor] += self._smells[sensor]
            if self.voltages[sensor] > THRESHOLD:
                self._fire(sensor)

        noisy = self._draw_noise()
        if noisy in self.voltages:  # In a large brain, it seldom is.
            self._stimulate(noisy)

        while self._queue:
            key = max(self._queue)
            newest = self._queue[key].pop()
            if not self._queue[key]:
                del self._queue[key]
            self._stimulate(newest)

        self._source, self._on_move = (), None  # So that a mouse can be pickled between ticks.
        return [number for number in self.fired if number in MOTORS]

    def _draw_noise(self) -> int:
        return self.random.randrange(len(MOTORS), self.nodes)

    def _stimulate(self, number: int) -> None:
        if self.kinds[number] == "A":
            self.voltages[number] *= 2
        elif self.kinds[number] == "B":
            self.voltages[number] += 3
        if number in SENSORS:
            self.voltages[number] += self._smells[number]
        if self.voltages[number] > THRESHOLD:
            self._fire(number)
        if number not in SENSORS:
            self.voltages[number] += 2

    def _fire(self, number: int) -> None:
        for target in self.targets[number]:
            # The second test takes a number for a key. It was an accident, but brains evolved around it.
            if target not in self._queued and target not in self._queue:
                self._queue.setdefault(self.voltages[target], []).append(target)
                self._queued.add(target)
        self.voltages[number] //= 4
        self.fired.append(number)
        if number in MOTORS:
            if self._on_move:
                self._on_move(number)
            if callable(self._source):
                self._sniff()

    def _sniff(self) -> None:
        smells = self._source() if callable(self._source) else self._source
        try:
            front, rear, left, right = smells
            self._smells = {5: SMELLS[front], 6: SMELLS[rear], 7: SMELLS[left], 8: SMELLS[right]}
        except (KeyError, TypeError, ValueError):
            given = " ".join(repr(smells).split())
            raise self.error(f"smells must be four whole numbers from 0 to 27, not {given:.60}") from None
