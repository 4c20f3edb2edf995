"""What each generation leaves behind, which is all that the next one needs."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from fastbrain.brain import Brain

Winner = Literal["control", "mutant1", "mutant2"]
Outcome = Literal["held", "score", "speed", "died_out", "complete"]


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

    @property
    def mutant_won(self) -> bool:
        return self.winner != "control"

    @property
    def changes_brain(self) -> bool:
        return self.mutant_won or self.outcome == "died_out"


class Standing(NamedTuple):
    """How a version did in its last trial. Better compares greater."""

    found: float
    score: float
    version: int


_UNTRIED = -1.0


@dataclass(frozen=True)
class Lineage:
    """The records so far, boiled down."""

    last: Record | None = None
    since_win: int = 0
    current: Standing = field(default=Standing(_UNTRIED, 0, 1))
    best_dead: Standing | None = None

    @property
    def generations(self) -> int:
        return self.last.generation if self.last else 0

    @property
    def mutations(self) -> int:
        return self.last.mutations if self.last else 1

    @property
    def complete(self) -> bool:
        return self.last is not None and self.last.outcome == "complete"

    @property
    def champion(self) -> int:
        """The version of the final brain or, unfinished, of the best so far."""
        return max(self.current, self.current if self.complete else self.best_dead or self.current).version

    def after(self, record: Record) -> "Lineage":
        if record.outcome != "died_out":
            since_win = 0 if record.mutant_won else self.since_win + 1
            return Lineage(
                record, since_win, Standing(record.found, record.score, record.version), self.best_dead
            )
        dead = Standing(record.found, record.score, record.version - 1)
        return Lineage(record, 0, Standing(_UNTRIED, 0, record.version), max(dead, self.best_dead or dead))


@dataclass(frozen=True)
class Checkpoint:
    """A lineage with the brains that it refers to."""

    lineage: Lineage
    first: Brain
    current: Brain
    best_dead: Brain | None = None

    @classmethod
    def start(cls, brain: Brain) -> "Checkpoint":
        return cls(Lineage(), brain, brain)

    @property
    def champion(self) -> Brain:
        is_current = self.lineage.champion == self.lineage.current.version
        return self.current if is_current or self.best_dead is None else self.best_dead

    def after(self, record: Record, brain: Brain) -> "Checkpoint":
        lineage = self.lineage.after(record)
        best_dead = self.best_dead if lineage.best_dead == self.lineage.best_dead else self.current
        return Checkpoint(lineage, self.first, brain, best_dead)
