"""The rows of the climb: what each win changed, and how the winners do on one set of mazes."""

from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache, partial
from pathlib import Path
from typing import NamedTuple

from fastbrain.base.errors import FastbrainError
from fastbrain.brain import Brain
from fastbrain.evolution.lineage import Record
from fastbrain.evolution.settings import Settings
from fastbrain.model import FULL_SCORE
from fastbrain.runs.folder import size_of
from fastbrain.runs.versions import digest_at, version_name
from fastbrain.simulation.arena import Arena
from fastbrain.simulation.exam import ExamMazes, unseen_stream
from fastbrain.simulation.player import Player, after_checks
from fastbrain.simulation.wiring import Wiring
from fastbrain.storage.brains import read_brain
from fastbrain.views.terminal import progress_table
from fastbrain.views.terminal.progress_table import Figures, Retest, Verdict

# A larger brain is told from its records, since reading it back would hold up the run.
_MOST_BRAIN_BYTES = 1_000_000
_MOST_MAZES = 200
_FEWEST_MAZES = 20
_MOST_CALLS = 4  # How often each brain may call the kernel.


class _Saved(NamedTuple):
    version: int
    digest: str | None
    record: Record | None


class Verdicts:
    """Makes each of a run's records, in their order, into its verdict."""

    def __init__(self, folder: Path, arena: Arena, first_digest: str | None = None) -> None:
        self._arena = arena
        self._last = _Saved(1, first_digest, None)
        self._brain = lru_cache(2)(partial(_brain_as_saved, folder))

    def next(self, record: Record, digest: str | None = None) -> Verdict:
        if not record.changes_brain:
            return Verdict(record, self._arena, None)
        before, self._last = self._last, _Saved(record.version, digest, record)
        describe = partial(self._words, before, self._last, record)
        return Verdict(record, self._arena, describe, partial(self._brain, self._last))

    def _words(self, before: _Saved, after: _Saved, record: Record) -> str:
        if record.outcome == "died_out":
            return "the line died out, and began again"
        names = self._arena.names
        old, new = self._brain(before), self._brain(after)
        if old and new:
            words = progress_table.change_in_words(old, new, names)
        else:
            words = progress_table.change_in_records(before.record, record, names)
        return {"speed": "quicker: ", "size": "smaller: "}.get(record.outcome, "") + words


def _brain_as_saved(folder: Path, saved: _Saved) -> Brain | None:
    path = folder / version_name(saved.version)
    with suppress(FastbrainError, OSError):  # A thinned run has none.
        if size_of(path) <= _MOST_BRAIN_BYTES and saved.digest in (None, digest_at(path)):
            return read_brain(path)
    return None


def retest(settings: Settings, wins: Sequence[Verdict]) -> Retest | None:
    """On as many mazes as the slowest brain finishes. None if those are too few, or a brain is missing."""
    if settings.arena.is_task or not settings.arena.is_playable:  # Episodes are too slow to play again.
        return None
    exam = ExamMazes(settings.arena, unseen_stream(settings.seed), _MOST_MAZES)
    _, mazes = next(exam.batches(0))  # A very large maze comes in smaller batches, and one is enough.

    scores = {}
    for win in reversed(wins):  # The last brain is often the slowest, and so cuts the work of the others.
        brain = win.read_brain()
        if brain is None:
            return None
        outcomes = Player(Wiring.of(brain), exam.noise_seeds[0]).play(mazes, after_checks(_MOST_CALLS))
        scores[win.record.generation] = outcomes["score"]
        mazes = mazes[: len(outcomes)]
        if len(mazes) < _FEWEST_MAZES:
            return None

    figures = {}
    for generation, played in scores.items():
        shared = played[: len(mazes)]
        figures[generation] = Figures(float(shared.mean()), float((shared == FULL_SCORE).mean()))
    return Retest(len(mazes), figures)
