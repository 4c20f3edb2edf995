"""Mazes, spikes and voltages as CSV text, a piece at a time."""

from collections.abc import Iterable, Iterator

import numpy as np

from fastbrain.brain import Numbers
from fastbrain.simulation.recording import SPIKE, Chunk
from fastbrain.simulation.structs import Structs

_READING = np.dtype([*SPIKE.descr, ("spikes", "i4"), ("voltage", "u1")])


def csv_text(tables: Iterable[Structs]) -> Iterator[bytes]:
    """Tables of the same columns, one under another. True is written as 1."""
    line = None
    for table in tables:
        names = table.dtype.names or ()
        if line is None:
            line = b",".join(b"%.6f" if table.dtype[name].kind == "f" else b"%d" for name in names) + b"\n"
            yield ",".join(names).encode() + b"\n"
        values = np.stack([table[name] for name in names], axis=1).ravel().tolist()
        yield line * len(table) % tuple(values)


def readings(chunk: Chunk, neurons: Numbers) -> Structs:
    """A row for each neuron on each tick: how often it fired, and the voltage that it was left with."""
    rows = np.zeros(chunk.voltages.shape, _READING)
    for name in "maze", "tick", "row", "column":
        rows[name] = chunk.ticks[name][:, None]
    rows["neuron"] = neurons
    rows["voltage"] = chunk.voltages
    when = _moments(chunk.ticks).searchsorted(_moments(chunk.spikes))
    np.add.at(rows["spikes"], (when, neurons.searchsorted(chunk.spikes["neuron"])), 1)
    return rows.ravel()


def _moments(rows: Structs) -> Numbers:
    """Each row's maze and tick as one number, which rises with time."""
    moments: Numbers = rows["maze"].astype(np.int64) << 32 | rows["tick"]
    return moments
