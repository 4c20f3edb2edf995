"""The tournament. Each generation is a pure function of the checkpoint, the settings and its number."""

import math
from collections.abc import Generator
from dataclasses import dataclass

from fastbrain.base.streams import Purpose, Stream
from fastbrain.brain import Brain
from fastbrain.evolution.lineage import Checkpoint, Outcome, Record, Winner
from fastbrain.evolution.mutation import mutate
from fastbrain.evolution.rules import Rules
from fastbrain.evolution.trial import Rounds, Trial, run_trial
from fastbrain.evolution.verdict import CONTROLS, MUTANTS, judge
from fastbrain.paths import Paths
from fastbrain.simulation.arena import Arena
from fastbrain.simulation.exam import FULL_SCORE, Exam, ExamProgress, Score, warm_up
from fastbrain.simulation.wiring import Wiring
from fastbrain.simulation.workers import Workers


@dataclass(frozen=True)
class Settings:
    """All that decides what a run evolves, given its first brain."""

    nodes: int
    seed: int
    rules: Rules
    arena: Arena


@dataclass(frozen=True, eq=False)
class Generation:
    """A generation has ended, and `brain` is the version that it saves."""

    record: Record
    brain: Brain


class Experiment:
    def __init__(self, settings: Settings, checkpoint: Checkpoint, workers: Workers) -> None:
        self.settings, self.checkpoint, self._workers = settings, checkpoint, workers
        self._control_wiring = Wiring.of(checkpoint.current)

    def run(self, generation_limit: int) -> Generator[Rounds | ExamProgress | Generation, None, None]:
        warm_up(self.settings.arena)
        while not self.checkpoint.lineage.complete and self.checkpoint.lineage.generations < generation_limit:
            generation = yield from self._generation()
            self.checkpoint = self.checkpoint.after(generation.record, generation.brain)
            if generation.record.changes_brain:
                self._control_wiring = Wiring.of(generation.brain)
            yield generation

    def _generation(self) -> Generator[Rounds | ExamProgress, None, Generation]:
        rules, arena = self.settings.rules, self.settings.arena
        lineage, control = self.checkpoint.lineage, self.checkpoint.current
        stream = Stream(self.settings.seed).branch(lineage.generations + 1)

        random = stream.branch(Purpose.MUTATION).generator()
        brains = [control, control, *(mutate(control, lineage.mutations, rules, random) for _ in MUTANTS)]
        wirings = [
            self._control_wiring,
            self._control_wiring,
            *(Wiring.of(brains[row]) for row in MUTANTS),
        ]
        trial = yield from run_trial(wirings, arena, rules, stream.branch(Purpose.TRIAL), self._workers)

        exam = None
        must_pass = rules.finish == "exam"
        if trial.on_a_streak or (must_pass and (trial.outcomes["score"][CONTROLS] == FULL_SCORE).all()):
            sitting = Exam(wirings[0], arena, stream.branch(Purpose.EXAM), None, 0 if must_pass else math.inf)
            yield from sitting.sit(self._workers)
            exam = sitting.score()
            if exam.first_miss is None or not must_pass:
                return self._conclude(trial, None, "complete", control, exam)

        if win := judge(trial, rules):
            mutant, how = win
            return self._conclude(trial, mutant, how, brains[mutant], exam)
        if lineage.since_win + 1 == rules.patience:
            return self._conclude(trial, None, "died_out", self.checkpoint.first, exam)
        return self._conclude(trial, None, "held", control, exam)

    def _conclude(
        self, trial: Trial, mutant: int | None, outcome: Outcome, brain: Brain, exam: Score | None
    ) -> Generation:
        rows = CONTROLS if mutant is None else slice(mutant, mutant + 1)
        winner: Winner = "control" if mutant is None else "mutant1" if mutant == MUTANTS[0] else "mutant2"
        score, control_score = float(trial.means[rows].mean()), float(trial.means[CONTROLS].mean())
        final_exam = exam if outcome == "complete" else None
        last, number = self.checkpoint.lineage.last, self.checkpoint.lineage.generations + 1
        record = Record(
            generation=number,
            version=number + 1,
            winner=winner,
            outcome=outcome,
            rounds=trial.rounds,
            score=score,
            found=float((trial.outcomes["score"][rows] == FULL_SCORE).mean()),
            ticks=float(trial.outcomes["ticks"][rows].mean()),
            control_score=control_score,
            control_ticks=float(trial.outcomes["ticks"][CONTROLS].mean()),
            lead=0.0 if mutant is None else score - float(trial.means[CONTROLS].max()),
            mutations=1 if outcome == "died_out" else self.settings.rules.mutations_after(control_score),
            connections=brain.connections,
            circuit=last.circuit
            if last and brain is self.checkpoint.current
            else Paths.of(brain).circuit_size,
            exam_failed_at=exam.first_miss if exam and not final_exam else None,
            exam_found=final_exam.found if final_exam else None,
            exam_mazes=final_exam.mazes if final_exam else None,
            exam_starts=final_exam.distinct_starts if final_exam else None,
        )
        return Generation(record, brain)
