"""Recording a brain's spikes and voltages."""

import io
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

import numpy as np

from fastbrain.analysis.choice import Choice, chosen_neurons
from fastbrain.api.brains import checked_mazes
from fastbrain.base.atomic import write_atomically
from fastbrain.base.errors import FastbrainError, flag, require_listener
from fastbrain.base.limits import DEFAULT_RECORDED_MAZES
from fastbrain.base.notices import OnProgress, notices
from fastbrain.base.streams import seed_or_fresh
from fastbrain.base.words import counted, mazes_won, printable
from fastbrain.brain import Bytes, Numbers
from fastbrain.runs.brain_source import BrainLike, BrainSource, MazeLike, Numb
from fastbrain.simulation.maze_arena import MazeArena
from fastbrain.simulation.recording import Chunk, Recorder
from fastbrain.simulation.structs import Structs
from fastbrain.storage.user_paths import PathLike
from fastbrain.views.text.tables import csv_text, readings


class Recording:
    """What `record` saw. Mazes and ticks count from 1, and pandas takes each table as it is.

    If it was written straight to a CSV, it holds only its totals. Asking for a table plays the mazes again.
    """

    def __init__(
        self, source: BrainSource, neurons: Numbers, mazes: int | None, seed: int, with_voltages: bool,
        on_progress: OnProgress | None,
    ) -> None:  # fmt: skip
        assert isinstance(source.arena, MazeArena)
        self._source = source
        self._recorder = Recorder(source.brain, source.arena, seed, neurons)
        self._exam_mazes = self._recorder.mazes_of_test(mazes)
        self._with_voltages = with_voltages
        self._on_progress = on_progress
        self.seed = seed
        self.maze = source.arena.description
        self.maze_count = self._exam_mazes.total
        self.spike_count = self.found = 0

    @property
    def neurons(self) -> Numbers:
        """Those recorded, in rising order."""
        return self._recorder.neurons.copy()

    @property
    def spikes(self) -> Structs:
        """In order: `maze`, `tick`, `neuron`, and the mouse's `row` and `column` just after."""
        return self._whole.spikes

    @property
    def mazes(self) -> Structs:
        """The rows that `test` writes."""
        return self._whole.mazes

    @property
    def ticks(self) -> Structs:
        """With voltages, each tick's `maze` and `tick`, and the mouse's `row` and `column` at its end."""
        return self._whole.ticks

    @property
    def voltages(self) -> Bytes:
        """A row for each of `ticks`, and a column for each of `neurons`."""
        return self._whole.voltages

    def save(self, path: PathLike) -> None:
        """Write a .csv, an .npz or a .png."""
        self._write(_output(self._source, path))

    def png(self) -> bytes:
        """The raster."""
        from fastbrain.views.charts.raster import raster

        nodes = self._source.brain.nodes
        note = f"Seed {self.seed}. The brain has {nodes:,} neurons; unconnected ones are not simulated"
        return raster(self._whole, self.neurons, f"{printable(str(self))}\n{note}")

    _repr_png_ = png

    def __str__(self) -> str:
        spikes = f"{counted(self.spike_count, 'spike')} of {counted(len(self.neurons), 'neuron')}"
        return f"{spikes}; {mazes_won(self.found, self.maze_count, self.maze)}"

    def __repr__(self) -> str:
        return f"<Recording: {self}>"

    @cached_property
    def _whole(self) -> Chunk:
        return Chunk.joined(self._chunks())

    def _chunks(self) -> Iterator[Chunk]:
        on_progress = self._on_progress
        self._on_progress = None  # Only the first pass over the mazes is reported.
        spikes = found = done = 0
        for chunk in self._recorder.chunks(self._exam_mazes, self._with_voltages):
            spikes += len(chunk.spikes)
            done += len(chunk.mazes)
            found += int(chunk.mazes["found"].sum())
            if on_progress:
                on_progress(done, self.maze_count)
            yield chunk
        self.spike_count, self.found = spikes, found

    def _write(self, path: Path) -> None:
        if path.suffix.lower() == ".csv":
            write_atomically(path, csv_text(map(self._csv_rows, self._chunks())))
        else:
            write_atomically(path, self.png() if path.suffix.lower() == ".png" else self._npz())

    def _csv_rows(self, chunk: Chunk) -> Structs:
        return readings(chunk, self._recorder.neurons) if self._with_voltages else chunk.spikes

    def _npz(self) -> bytes:
        file = io.BytesIO()
        arrays = self._whole._asdict()
        np.savez(file, **arrays, neurons=self.neurons, seed=np.uint64(self.seed), maze=self.maze)
        return file.getvalue()


def record(
    brain: BrainLike,
    out: PathLike | None = None,
    *,
    mazes: int | None = DEFAULT_RECORDED_MAZES,
    seed: int | None = None,
    neurons: Choice = "all",
    voltages: bool = False,
    maze: MazeLike | None = None,
    smell: str | None = None,
    numb: Numb = None,
    on_progress: OnProgress | None = None,
) -> Recording:
    """Record the spikes in the same mazes that `test` plays with the same `mazes`, `seed` and world.

    `neurons` are numbers, ranges and the groups "sensors", "motors", "hidden", "circuit" and "all".
    Unconnected hidden neurons are not simulated. With `voltages`, each neuron's voltage is recorded too, at
    the end of every tick.
    `out` is a .csv, an .npz or a .png to write.
    """
    mazes = checked_mazes(mazes)
    voltages = flag("voltages", voltages)
    seed = seed_or_fresh(seed)
    require_listener("on_progress", on_progress)
    source = BrainSource(brain, maze, smell, numb)
    path = None if out is None else _output(source, out)
    chosen = chosen_neurons(source.brain, neurons)
    if not isinstance(source.arena, MazeArena):
        raise FastbrainError("record works only in a maze; for a task's spikes, export the brain as python")
    source.arena.require_playable()
    notices.info(f"Recording with seed {seed}. Unconnected neurons are not simulated")
    recording = Recording(source, chosen, mazes, seed, voltages, on_progress)
    if path:
        recording._write(path)
    else:
        recording._whole = Chunk.joined(recording._chunks())
    return recording


def _output(source: BrainSource, typed: PathLike) -> Path:
    return source.output_ending_in([".csv", ".npz", ".png"], "a recording", typed)
