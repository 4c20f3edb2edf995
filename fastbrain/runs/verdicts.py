"""A run's records, each with what it changed."""

from contextlib import suppress
from functools import lru_cache, partial
from pathlib import Path
from typing import NamedTuple

from fastbrain.base.errors import FastbrainError
from fastbrain.brain import Brain
from fastbrain.evolution.lineage import Record
from fastbrain.runs.folder import size_of
from fastbrain.runs.versions import digest_at, version_name
from fastbrain.simulation.arena import Arena
from fastbrain.storage.brains import read_brain
from fastbrain.views.terminal.progress_table import Verdict, change_in_records, change_in_words

# A larger brain is told from its records, since reading it back would hold up the run.
_MOST_BRAIN_BYTES = 1_000_000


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
        words = (
            change_in_words(old, new, names)
            if old and new
            else change_in_records(before.record, record, names)
        )
        return {"speed": "quicker: ", "size": "smaller: "}.get(record.outcome, "") + words


def _brain_as_saved(folder: Path, saved: _Saved) -> Brain | None:
    path = folder / version_name(saved.version)
    with suppress(FastbrainError, OSError):  # A thinned run has none.
        if size_of(path) <= _MOST_BRAIN_BYTES and saved.digest in (None, digest_at(path)):
            return read_brain(path)
    return None
