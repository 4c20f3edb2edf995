"""What each generation leaves behind, which is all that the next one needs."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple

from fastbrain.brain import Brain

Winner = Literal["control", "mutant1", "mutant2"]
Outcome = Literal["held", "score", "speed", "size", "died_out", "complete"]


@dataclass(frozen=True)
class Record:
    """One generation: a row of history.csv. Means are over the rounds of its trial."""

    generation: int
    version: int
    winner: Winner
    outcome: Outcome
    rounds: int
    score: float  # The winner's mean, or the mean of both controls.
    found: float  # The share of its mazes in which the winner found the cheese.
    ticks: float
    control_score: float
    control_ticks: float
    lead: float  # The winner's mean less the better control's.
    mutations: int  # For each of the next mutants.
    connections: int  # Of the brain saved as this version.
    circuit: int  # Its neurons on a path from a sensor to a motor.
    exam_failed_at: int | None = None
    exam_found: int | None = None  # Set when the run is complete.
    exam_mazes: int | None = None
    exam_starts: int | None = None
    # Format 1 did not record these.
    hidden: int | None = None  # The circuit's neurons that are neither sensor nor motor.
    motors: str | None = None  # The names of those that a sensor reaches, with spaces between.
    tried: int | None = None  # The connections that the two mutants added.
    # Only a race records the rest. The first five describe the brain saved as this version.
    tally_episodes: int | None = None  # How many it has played as the control, including in its exam.
    tally_total: float | None = None  # The sum of their scores.
    tally_squares: float | None = None
    remembered_from: int | None = None  # The generation that drew the episodes which the next race reuses.
    remembered: int | None = None  # How many of them there are.
    champion: int | None = None  # The version whose tally has shown the highest `champion_bound`.
    champion_bound: float | None = None  # A mean score less two standard errors.

    @property
    def mutant_won(self) -> bool:
        return self.winner != "control"

    @property
    def changes_brain(self) -> bool:
        return self.mutant_won or self.outcome == "died_out"


class Standing(NamedTuple):
    """How a version did in its last trial. Of two, the better compares as greater."""

    found: float
    score: float
    version: int
    reached: Mapping[str, int]  # The generation in which its line first reached each motor.


_UNTRIED = -1.0  # The `found` of a brain that has had no trial. It is below any real share.


class Lineage(NamedTuple):
    """What the records so far add up to."""

    last: Record | None = None
    since_win: int = 0  # In generations.
    failed_sittings: int = 0  # By the current brain.
    tried: int | None = 0  # The connections that all mutants added. None if some record lacks the figure.
    current: Standing = Standing(_UNTRIED, 0, 1, {})
    best_dead: Standing | None = None  # The last brain of the best line that died out.
    named_champion: Standing | None = None  # The one that a race's records name.

    @property
    def generations(self) -> int:
        return self.last.generation if self.last else 0

    @property
    def complete(self) -> bool:
        return self.last is not None and self.last.outcome == "complete"

    @property
    def best(self) -> Standing:
        """The final brain or, if the run is unfinished, the champion."""
        if self.complete:
            return self.current
        return self.named_champion or max(self.current, self.best_dead or self.current)

    @property
    def rival(self) -> Standing | None:
        """The one brain, other than the current one, that may end up as the champion."""
        return self.named_champion or self.best_dead

    @property
    def champion(self) -> int:
        return self.best.version

    def after(self, record: Record) -> "Lineage":
        tried = None if self.tried is None or record.tried is None else self.tried + record.tried
        reached = self.current.reached
        if record.outcome == "died_out":
            dead = Standing(record.found, record.score, record.version - 1, reached)
            reborn = Standing(_UNTRIED, 0, record.version, {})
            return Lineage(record, 0, 0, tried, reborn, max(dead, self.best_dead or dead))
        if record.motors:
            reached = {**dict.fromkeys(record.motors.split(), record.generation), **reached}
        current = Standing(record.found, record.score, record.version, reached)
        named = self.named_champion
        if record.champion is not None and not (named and named.version == record.champion):
            # A new champion is the version that this generation saved, or else the one before it.
            named = current if record.champion == record.version else self.current
        if record.mutant_won:
            return Lineage(record, 0, 0, tried, current, self.best_dead, named)
        failed_sittings = self.failed_sittings + (record.exam_failed_at is not None)
        return Lineage(record, self.since_win + 1, failed_sittings, tried, current, self.best_dead, named)


class Checkpoint(NamedTuple):
    """A lineage with the brains that it refers to."""

    lineage: Lineage
    first: Brain
    current: Brain
    rival: Brain | None = None

    @classmethod
    def start(cls, brain: Brain) -> "Checkpoint":
        return cls(Lineage(), brain, brain)

    @property
    def champion(self) -> Brain:
        is_current = self.lineage.champion == self.lineage.current.version
        return self.current if is_current or self.rival is None else self.rival

    def after(self, record: Record, brain: Brain) -> "Checkpoint":
        lineage = self.lineage.after(record)
        rival = self.rival
        if lineage.rival is not self.lineage.rival:
            rival = brain if lineage.rival is lineage.current else self.current
        return Checkpoint(lineage, self.first, brain, rival)
