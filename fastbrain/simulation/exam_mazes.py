"""Which mazes and noise a seed stands for, and a table of how each maze went."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from fastbrain.base.streams import Purpose, Stream
from fastbrain.brain import Numbers
from fastbrain.model import FULL_SCORE
from fastbrain.simulation.arena import BLOCK, Arena, Mazes, Tickets
from fastbrain.simulation.structs import Structs

_BLOCKS_PER_SHEET = 512  # Mazes are drawn a sheet at a time, and a whole exam fits on one.

_PLACES = [f"{place}_{axis}" for place in ("start", "cheese", "end") for axis in ("row", "column")]
MAZE_ROW = np.dtype(
    [
        *((name, "i8") for name in ("maze", *_PLACES, "steps", "ticks", "moves")),
        ("score", "f8"),
        ("found", "?"),
    ]
)


class ExamMazes:
    """The arena's whole exam, or `mazes` drawn with replacement, in blocks that each have their own noise."""

    def __init__(self, arena: Arena, stream: Stream, mazes: int | None) -> None:
        self._arena, self._stream = arena, stream
        self.total = arena.exam_size if mazes is None else mazes
        first = arena.exam_tickets(stream.branch(Purpose.MAZES)) if mazes is None else self._draw_sheet(0)
        self._sheet = 0, first
        self.blocks = range(-(-self.total // BLOCK))
        self.noise_seeds = stream.branch(Purpose.NOISE).generator().bit_generator.random_raw(len(self.blocks))

    def batches(self, block: int) -> Iterator[tuple[int, Mazes]]:
        """A block's mazes, each batch with the count of mazes before it."""
        position = block * BLOCK
        for mazes in self._arena.batches(self._tickets_of(block)):
            yield position, mazes
            position += len(mazes)

    def _tickets_of(self, block: int) -> Tickets:
        sheet, place = divmod(block, _BLOCKS_PER_SHEET)
        held, tickets = self._sheet
        if held != sheet:
            self._sheet = _, tickets = sheet, self._draw_sheet(sheet)
        return tickets[place * BLOCK : (place + 1) * BLOCK]

    def _draw_sheet(self, sheet: int) -> Tickets:
        count = min(_BLOCKS_PER_SHEET * BLOCK, self.total - sheet * _BLOCKS_PER_SHEET * BLOCK)
        return self._arena.draw_tickets(self._stream.branch(Purpose.MAZES, sheet), count)


def places(mazes: Mazes, cells: NDArray[np.integer]) -> tuple[Numbers, Numbers]:
    """`Mazes.position` for many cells: their rows, and their columns."""
    rows, columns = np.divmod(cells % (mazes.shape[0] * mazes.shape[1]), mazes.shape[1])
    return rows - 1, columns - 1


def maze_rows(position: int, mazes: Mazes, outcomes: Structs) -> Structs:
    """Numbered from `position` + 1. Of several cheeses a row has the one reached, or else the first."""
    rows, records = np.empty(len(outcomes), MAZE_ROW), mazes.records[: len(outcomes)]
    rows["maze"], rows["steps"] = position + 1 + np.arange(len(rows)), records["steps"]
    rows["ticks"], rows["moves"], rows["score"] = outcomes["ticks"], outcomes["moves"], outcomes["score"]
    rows["found"] = outcomes["score"] == FULL_SCORE
    cheese = np.where(rows["found"], outcomes["end"], records["cheese"])
    for place, cells in ("start", records["start"]), ("cheese", cheese), ("end", outcomes["end"]):
        rows[f"{place}_row"], rows[f"{place}_column"] = places(mazes, cells)
    return rows
