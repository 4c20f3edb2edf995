"""Noticing that a user's world or task has changed, from how a saved brain plays a few games in it.

A run keeps no code, only a fingerprint of some mazes or of random play. That misses a change which only a
good brain reaches, such as a shorter limit on an episode.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from fastbrain.base.errors import FastbrainError, whole_in_range
from fastbrain.base.limits import MAX_GENERATIONS
from fastbrain.base.own_files import digest_at, digest_of
from fastbrain.base.words import counted
from fastbrain.brain import Brain
from fastbrain.evolution.settings import Settings
from fastbrain.runs.versions import content_of, version_name
from fastbrain.simulation.exam import unseen_stream
from fastbrain.simulation.wiring import Wiring
from fastbrain.storage.brains import read_brain

_SHARE_OF_A_SAMPLE = 0.1  # That is 10 episodes, or 202 mazes.
_MOST_GAMES = 10_000  # A saved run that asks for more is damaged.
_TOLERANCE = 1e-5  # The last digits of a return may differ from one machine to another.


@dataclass(frozen=True)
class SpotCheck:
    """How one of a run's brains played, as run.json records it."""

    version: int
    digest: str
    games: int
    mean_score: float
    mean_ticks: float

    @classmethod
    def of(cls, brain: Brain, version: int, settings: Settings) -> Self | None:
        """None for an arena that needs no check, or cannot be given one."""
        if not settings.arena.repeats_users_code:
            return None
        games = round(settings.arena.sample_size * _SHARE_OF_A_SAMPLE)
        return cls(version, digest_of(content_of(brain)), games, *_play(brain, settings, games))

    @classmethod
    def from_saved(cls, saved: Mapping[str, Any]) -> Self:
        version = whole_in_range("the spot check's version", saved["version"], 1, MAX_GENERATIONS + 1)
        games = whole_in_range("the spot check's games", saved["games"], 1, _MOST_GAMES)
        return cls(version, saved["digest"], games, float(saved["mean_score"]), float(saved["mean_ticks"]))

    def require_same_play(self, folder: Path, settings: Settings, remedy: str) -> None:
        """Refuse an arena in which that brain now plays differently. A brain that was edited is not tried."""
        path, arena = folder / version_name(self.version), settings.arena
        if not (arena.repeats_users_code and path.is_file() and digest_at(path) == self.digest):
            return
        brain = arena.fitted(read_brain(path))
        with arena:
            now = _play(brain, settings, self.games)
            if _are_close(now, (self.mean_score, self.mean_ticks)):
                return
            again = _play(brain, settings, self.games)
        # If two tries differ from each other too, the arena ignores its seed, and may not have changed.
        if _are_close(now, again):
            games = counted(self.games, arena.words.game)
            raise FastbrainError(
                f"{arena.label} has changed since {folder} was evolved: "
                f"its brain no longer plays {games} as it did; {remedy}"
            )


def _play(brain: Brain, settings: Settings, games: int) -> tuple[float, float]:
    score = settings.arena.exam(Wiring.of(brain), unseen_stream(settings.seed), games).sit_alone()
    return score.mean_score, score.mean_ticks


def _are_close(figures: tuple[float, float], others: tuple[float, float]) -> bool:
    pairs = zip(figures, others, strict=True)
    return all(math.isclose(one, other, rel_tol=_TOLERANCE, abs_tol=_TOLERANCE) for one, other in pairs)
