"""The rows of the table of wins: what each win changed, and how the winners do on one set of mazes."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from fastbrain.base.errors import FastbrainError
from fastbrain.base.own_files import digest_at
from fastbrain.brain import Brain
from fastbrain.evolution.lineage import Record
from fastbrain.evolution.settings import Settings
from fastbrain.model import FULL_SCORE, NAMES
from fastbrain.runs.folder import size_of
from fastbrain.runs.versions import version_name
from fastbrain.simulation.arena import Arena
from fastbrain.simulation.exam import ExamGames, unseen_stream
from fastbrain.simulation.player import after_checks
from fastbrain.simulation.wiring import Wiring
from fastbrain.storage.brains import read_brain
from fastbrain.views.text.change import change_in_records, change_in_words

# A larger brain's change is described from the history alone, since reading it would hold up the run.
_MOST_BRAIN_BYTES = 1_000_000
_MOST_MAZES = 200
_FEWEST_MAZES = 20
_MOST_CALLS = 4  # How often each brain may call the kernel.


@dataclass(frozen=True)
class Verdict:
    """How a generation ended."""

    record: Record
    arena: Arena = field(repr=False, compare=False)
    change: str | None = None  # What became of the brain, in words. None if it stayed as it was.
    digest: str | None = field(default=None, repr=False)  # Of the brain's file, where the history gave it.


class Retest(NamedTuple):
    """How the winners of some generations did on one set of `mazes`."""

    mazes: int
    by_generation: Mapping[int, tuple[float, float]]  # The mean score, and the share of mazes won.


class Verdicts:
    """Makes each of a run's records, in their order, into its verdict."""

    def __init__(self, folder: Path, arena: Arena, first_digest: str | None = None) -> None:
        self._folder, self._arena = folder, arena
        self._names = body.names if (body := arena.blank_body) else NAMES
        # As of the last generation that changed the brain.
        self._record: Record | None = None
        self._brain = _brain_as_saved(folder, arena, 1, first_digest)

    def next(self, record: Record, digest: str | None = None) -> Verdict:
        if not record.changes_brain:
            return Verdict(record, self._arena, None, digest)
        brain = _brain_as_saved(self._folder, self._arena, record.version, digest)
        if record.outcome == "died_out":
            words = "the line died out, and began again"
        elif self._brain and brain:
            words = change_in_words(self._brain, brain)
        else:
            words = change_in_records(self._record, record, self._names)
        self._record, self._brain = record, brain
        reason = {"speed": "quicker: ", "size": "smaller: "}.get(record.outcome, "")
        return Verdict(record, self._arena, reason + words, digest)


def _brain_as_saved(folder: Path, arena: Arena, version: int, digest: str | None) -> Brain | None:
    """None if its file is large, edited or gone."""
    path = folder / version_name(version)
    with suppress(FastbrainError, OSError):
        if size_of(path) <= _MOST_BRAIN_BYTES and digest in (None, digest_at(path)):
            return arena.fitted(read_brain(path))
    return None


def retest(folder: Path, settings: Settings, wins: Sequence[Verdict]) -> Retest | None:
    """Play every winner in the same mazes, as many as the slowest of them gets through.

    None if those are too few, or a brain is missing.
    """
    if not (settings.arena.is_compiled and settings.arena.is_playable):  # Games in Python are too slow.
        return None
    exam = ExamGames(settings.arena, unseen_stream(settings.seed), _MOST_MAZES)
    _, mazes = next(exam.batches(0))  # A very large maze comes in smaller batches, and one is enough.

    scores = {}
    for win in reversed(wins):  # The last is often the slowest, which leaves fewer mazes for the rest.
        brain = _brain_as_saved(folder, settings.arena, win.record.version, win.digest)
        if brain is None:
            return None
        player = settings.arena.player(Wiring.of(brain), exam.noise_seeds[0])
        outcomes = player.play(mazes, after_checks(_MOST_CALLS))
        scores[win.record.generation] = outcomes["score"]
        mazes = mazes[: len(outcomes)]
        if len(mazes) < _FEWEST_MAZES:
            return None

    figures = {}
    for generation, played in scores.items():
        shared = played[: len(mazes)]
        figures[generation] = float(shared.mean()), float((shared == FULL_SCORE).mean())
    return Retest(len(mazes), figures)
