"""A run at reading pace, whether it is live or long finished. Nothing here changes its folder."""

import math
import time
from collections.abc import Generator, Iterator
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from fastbrain.base.errors import require_range
from fastbrain.base.limits import DEFAULT_FOLLOW_SECONDS, MAX_FOLLOW_SECONDS
from fastbrain.base.notices import notices
from fastbrain.runs.events import Started
from fastbrain.runs.folder import HISTORY, LOG, RunFolder, size_of
from fastbrain.runs.history import Entry
from fastbrain.runs.live import is_live, lines_under_way, trial_lines
from fastbrain.runs.verdicts import Verdict, Verdicts
from fastbrain.storage.result_folder import RUN
from fastbrain.storage.user_paths import LATEST, RUNS, PathLike, resolved
from fastbrain.views.terminal.live_status import FRAME_SECONDS

_POLL_SECONDS = 0.2
_MOST_LINES_PER_SECOND = 1000
# Shares of the `seconds` that a whole run takes to show. A trial is "held" if the controls won it.
_ALL_HELD = 1 / 4  # For all the held trials together.
_ONE_HELD = 1 / 120  # The most for any one of them.
_LIVE_WIN = 1 / 12  # The most for one win, while the run is still going.
_VERDICT = 0.3  # The share of a win's time that its verdict stays in view, after its lines.


@dataclass(frozen=True)
class Lines:
    """Some status lines, as they stand in status.log."""

    text: str


@dataclass(frozen=True)
class Ended:
    """The run is complete, or nothing is evolving it any more."""

    complete: bool


Followed = Generator[Started | Lines | Verdict | Ended, None, None]


def follow(run: PathLike | None = None, *, seconds: float = DEFAULT_FOLLOW_SECONDS) -> Followed:
    """A run's events, each when it is time to show it: `Started`, `Lines` and `Verdict`s, and `Ended`.

    Args:
        run: A run folder. By default the newest in runs/, and then each next one, without end.
        seconds: How long a finished run takes. With 0 there are no pauses and no lines, only verdicts.
    """
    require_range("the number of seconds", seconds, 0, MAX_FOLLOW_SECONDS)
    if run is None:
        return _one_after_another(seconds)
    return _Follower(resolved(run, "a run"), seconds).events()


def _one_after_another(seconds: float) -> Followed:
    last = None
    while True:
        if (newest := _newest()) in (None, last):
            notices.info(f"Waiting for {'the next' if last else 'a'} run in {RUNS}/")
        while newest is None or newest == last:
            time.sleep(_POLL_SECONDS)
            newest = _newest()
        yield from _Follower(last := newest, seconds).events()


def _newest() -> Path | None:
    return folder if RUN.is_in(folder := resolved(RUNS / LATEST)) else None


class _Scene(NamedTuple):
    """The status lines to show of one trial, and how long it gets."""

    lines: list[str]
    seconds: float


class _Follower:
    def __init__(self, folder: Path, seconds: float) -> None:
        self._run, self._folder, self._seconds = RunFolder(folder), folder, seconds
        self._run.require_history()
        self._verdicts = Verdicts(folder, self._run.manifest.settings.arena, self._run.manifest.first_digest)
        self._generations, self._complete = 0, False
        # How much of the log has been shown. A resumed run may shorten it, but then writes the same again.
        self._log_bytes = 0
        self._has_log = not self._run.manifest.thinned

    def events(self) -> Followed:
        run, known_size = self._run, -1
        yield Started(run.manifest.settings, self._folder, run.lineage.generations, run.lineage.complete)
        moved_at = time.monotonic()
        while True:
            # In this order, so that a run's last rows are never missed.
            is_going = not run.lineage.complete and is_live(self._folder)
            size, began = size_of(self._folder / HISTORY), time.process_time()
            entries = list(islice(run.entries(), self._generations, None)) if size != known_size else []
            # A long history is read less often, to leave the processor to the run.
            next_look = time.monotonic() + max(10 * (time.process_time() - began), _POLL_SECONDS)
            known_size = size
            if entries:
                yield from _played(self._scenes(entries), self._verdicts_of(entries))
                moved_at = time.monotonic()
            if self._complete or not is_going:
                yield Ended(self._complete)
                return
            is_slow = self._seconds and time.monotonic() - moved_at > 1  # Then a trial is shown as it goes.
            if is_slow and (text := "".join(lines_under_way(self._folder, self._log_bytes))):
                self._log_bytes += len(text.encode())
                yield Lines(text)
            time.sleep(max(next_look - time.monotonic(), 0))

    def _verdicts_of(self, entries: list[Entry]) -> Iterator[Verdict]:
        """Make as many at once as a second allows, since loop.sh may soon delete the brains they describe."""
        verdicts = (self._verdicts.next(entry.record, entry.digest) for entry in entries)
        ready, deadline = [], time.monotonic() + 1
        while time.monotonic() < deadline and (verdict := next(verdicts, None)):
            ready.append(verdict)
        return chain(ready, verdicts)

    def _scenes(self, entries: list[Entry]) -> list[_Scene]:
        """Every line is read before any is shown, since loop.sh may thin the run within seconds."""
        last = entries[-1].record
        self._complete = last.outcome == "complete"
        is_whole = not self._generations and (self._complete or not is_live(self._folder))
        self._generations = last.generation
        wins = sum(entry.record.mutant_won for entry in entries)
        win_seconds, held_seconds = seconds_per_trial(wins, len(entries) - wins, self._seconds, is_whole)

        scenes, unshown = [], 0.0
        for record, log_bytes, _ in entries:
            lines: list[str] = []
            unshown += (seconds := win_seconds if record.mutant_won else held_seconds)
            if unshown >= FRAME_SECONDS and self._has_log:  # Shorter scenes would never be seen.
                most, unshown = int(unshown * _MOST_LINES_PER_SECOND), 0
                found = trial_lines(self._folder, record, self._log_bytes, log_bytes or 0, most)
                lines, self._has_log = found or [], found is not None
                if found is None:
                    notices.info(f"{self._folder / LOG} is missing or changed, so only the wins are shown")
            self._log_bytes = log_bytes or 0
            scenes.append(_Scene(lines, seconds))
        return scenes


def seconds_per_trial(wins: int, held: int, seconds: float, is_whole: bool) -> tuple[float, float]:
    """The seconds to give each win, and each trial that the controls held.

    The new part of a live run is not `is_whole`. It gets less time, so that the display keeps up.
    """
    held_seconds = seconds * min(_ALL_HELD / max(held, 1), _ONE_HELD)
    if not is_whole:
        held_seconds = min(held_seconds, seconds * 2 * _ONE_HELD / max(held, 1))
    win_seconds = (seconds - held * held_seconds) / max(wins, 1)
    return win_seconds if is_whole else min(win_seconds, seconds * _LIVE_WIN), held_seconds


def _played(scenes: list[_Scene], verdicts: Iterator[Verdict]) -> Iterator[Lines | Verdict]:
    """Yield each scene when it is due by the clock, so that time spent in the caller does not slow it."""
    due = time.monotonic()

    def wait(seconds: float) -> None:
        nonlocal due
        due += seconds
        if (early := due - time.monotonic()) > 0.001:
            time.sleep(early)

    for (lines, seconds), verdict in zip(scenes, verdicts, strict=True):
        for_lines = seconds * (1 - _VERDICT) if lines and verdict.record.mutant_won else 0
        pieces = min(len(lines), max(math.floor(for_lines / FRAME_SECONDS), 1))
        for piece in range(pieces):
            yield Lines("".join(lines[len(lines) * piece // pieces : len(lines) * (piece + 1) // pieces]))
            wait(for_lines / pieces)
        yield verdict
        wait(seconds - for_lines)
