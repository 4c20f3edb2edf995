"""The spikes and voltages of a test's mazes, as the kernel played them."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from fastbrain.base.errors import FastbrainError
from fastbrain.base.limits import MAX_RECORDING_BYTES
from fastbrain.brain import Brain, Bytes, Numbers
from fastbrain.simulation.arena import Mazes
from fastbrain.simulation.exam_mazes import ExamMazes, maze_rows, places
from fastbrain.simulation.player import Player
from fastbrain.simulation.structs import TICK_END, Structs
from fastbrain.simulation.wiring import Wiring

SPIKE = np.dtype([("maze", "i4"), ("tick", "i4"), ("neuron", "i8"), ("row", "i4"), ("column", "i4")])
TICK = np.dtype([("maze", "i4"), ("tick", "i4"), ("row", "i4"), ("column", "i4")])


class Reel(NamedTuple):
    """A stretch of whole ticks. Without voltages, the last two are empty."""

    spikes: Structs
    mazes: Structs  # Those that ended in it.
    ticks: Structs
    voltages: Bytes  # A row for each tick, and a column for each recorded neuron.

    @classmethod
    def joined(cls, reels: Iterable["Reel"]) -> "Reel":
        buffers, held = [bytearray() for _ in cls._fields], 0  # These grow in place, unlike arrays.
        for reel in reels:
            for buffer, array in zip(buffers, reel, strict=True):
                buffer += array.tobytes()
                held += array.nbytes
            if held > MAX_RECORDING_BYTES:
                raise FastbrainError(
                    f"the recording would take over {MAX_RECORDING_BYTES // 10**6:,} MB of memory; "
                    "record fewer mazes or neurons, or write a .csv, which has no limit"
                )
        return cls._make(
            np.frombuffer(buffer, array.dtype).reshape(-1, *array.shape[1:])
            for buffer, array in zip(buffers, reel, strict=True)
        )


class Recorder:
    """`neurons` must be simulated ones, in rising order. Every pass over `reels` gives the same."""

    def __init__(self, brain: Brain, paper: ExamMazes, neurons: Numbers, with_voltages: bool) -> None:
        self.paper, self.neurons, self.with_voltages = paper, neurons, with_voltages
        self._wiring = Wiring.of(brain, every_firing=True)
        self._slots = self._wiring.slots_of(neurons)
        self._is_recorded = np.zeros(len(self._wiring.neurons), np.bool_)
        self._is_recorded[self._slots] = True

    def reels(self) -> Iterator[Reel]:
        player = Player(self._wiring, 0)
        for block in self.paper.blocks:
            player.restart(self.paper.noise_seeds[block])
            for position, mazes in self.paper.batches(block):
                yield from self._reels_of(player, position, mazes)

    def _reels_of(self, player: Player, position: int, mazes: Mazes) -> Iterator[Reel]:
        def table(events: Structs, columns: np.dtype[np.void]) -> Structs:
            rows = np.empty(len(events), columns)
            rows["maze"], rows["tick"] = position + 1 + events["maze"], events["tick"]
            rows["row"], rows["column"] = places(mazes, events["cell"])
            return rows

        unprobed = np.empty(0, TICK_END), np.empty((0, len(self._slots)), np.uint8)
        takes = (
            player.probe(mazes, self._slots)
            if self.with_voltages
            else ((firings, outcomes, *unprobed) for firings, outcomes in player.film(mazes))
        )
        told = 0
        for firings, outcomes, ticks, voltages in takes:
            firings = firings.compress(self._is_recorded[firings["slot"]])
            spikes = table(firings, SPIKE)
            spikes["neuron"] = self._wiring.numbers_of(firings["slot"])
            ended, told = maze_rows(position, mazes, outcomes)[told:], len(outcomes)
            yield Reel(spikes, ended, table(ticks, TICK), voltages.copy())
