"""The tournament. Each generation is a pure function of the checkpoint, the settings and its number."""

import time
from collections.abc import Generator
from dataclasses import dataclass

from fastbrain import model
from fastbrain.base.streams import Purpose, Stream
from fastbrain.brain import Brain
from fastbrain.evolution.contest import Contest, Control, Start
from fastbrain.evolution.lineage import Checkpoint, Outcome, Record, Winner
from fastbrain.evolution.lookahead import Lookahead
from fastbrain.evolution.mutation import LAWS
from fastbrain.evolution.race import Races
from fastbrain.evolution.settings import Settings
from fastbrain.evolution.trial import Rounds, Trial
from fastbrain.simulation.exam import Exam, ExamProgress
from fastbrain.simulation.workers import Workers

_WINNERS: dict[int | None, Winner] = {None: "control", 2: "mutant1", 3: "mutant2"}


@dataclass(frozen=True, eq=False)
class Generation:
    """A generation has ended, and `brain` is the version that it saves."""

    record: Record
    brain: Brain


class Experiment:
    def __init__(self, settings: Settings, checkpoint: Checkpoint, workers: Workers) -> None:
        self.settings = settings
        self.checkpoint = checkpoint
        self._workers = workers
        self._first_mutations = LAWS[settings.rules.mutation].mutations(settings.rules, settings.nodes, None)
        threads = workers if settings.arena.is_compiled else Workers(1)
        self._lookahead = Lookahead(threads, settings.generations, checkpoint.current.connections)
        self._races = Races(settings, checkpoint.lineage.last) if settings.rules.race else None

    def run(self, deadline: float) -> Generator[Rounds | ExamProgress | Generation, None, None]:
        """Evolve until it is complete, reaches its last generation, or `perf_counter` passes `deadline`."""
        if self._is_over():
            return
        last = self.checkpoint.lineage.last
        mutations = last.mutations if last else self._first_mutations
        self._start = Start(Control(self.checkpoint.current, self.settings), mutations)
        try:
            while not self._is_over():
                number = self.checkpoint.lineage.generations + 1
                contest = yield from (self._races or self._lookahead).contest(self._start, number)
                generation = yield from self._after(contest, number)
                self.checkpoint = self.checkpoint.after(generation.record, generation.brain)
                yield generation
                if time.perf_counter() >= deadline:
                    return
        finally:
            self._lookahead.throw_away()

    def _is_over(self) -> bool:
        lineage = self.checkpoint.lineage
        return lineage.complete or lineage.generations >= self.settings.generations

    def _after(self, contest: Contest, number: int) -> Generator[ExamProgress, None, Generation]:
        """The rest of a generation: any exam, and then what the next one starts from."""
        settings, rules, lineage = self.settings, self.settings.rules, self.checkpoint.lineage
        exam = None
        if self._sits_exam(contest.trial):
            stream = Stream(settings.seed, (number, Purpose.EXAM))
            until = rules.until if rules.finish == "exam" else None  # After a streak, it cannot be failed.
            exam = settings.arena.exam(self._start.control.wiring, stream, until=until)
            self._lookahead.pause()
            yield from exam.sit(self._workers)
            if not exam.failed:
                self._start = self._start._replace(mutations=contest.leads_to.mutations)
                return self._conclude(contest, None, "complete", exam)

        self._start = contest.leads_to
        if contest.win:
            return self._conclude(contest, *contest.win, exam)
        if lineage.since_win + 1 == rules.patience_at(settings.nodes):
            self._start = Start(Control(self.checkpoint.first, settings), self._first_mutations)
            return self._conclude(contest, None, "died_out", exam)
        return self._conclude(contest, None, "held", exam)

    def _sits_exam(self, trial: Trial) -> bool:
        rules = self.settings.rules
        if rules.finish == "streak":
            return trial.on_a_streak
        if rules.sittings is not None and self.checkpoint.lineage.failed_sittings >= rules.sittings:
            return False
        if self._races:
            return self._races.control_would_pass
        games, found = 2 * trial.rounds, trial.found[0] + trial.found[1]
        return self.settings.arena.would_pass(rules.until, games, found, min(trial.means[:2]))

    def _conclude(
        self, contest: Contest, mutant: int | None, outcome: Outcome, exam: Exam | None
    ) -> Generation:
        trial, control = contest.trial, self._start.control
        figures = trial.means, trial.found, trial.ticks
        control_score, control_found, control_ticks = ((each[0] + each[1]) / 2 for each in figures)
        if mutant is None:
            score, found, ticks = control_score, control_found, control_ticks
        else:
            score, found, ticks = (each[mutant] for each in figures)
        result = exam.score() if exam else None
        passed = result if outcome == "complete" else None
        number = self.checkpoint.lineage.generations + 1
        record = Record(
            generation=number,
            version=number + 1,
            winner=_WINNERS[mutant],
            outcome=outcome,
            rounds=trial.rounds,
            score=score,
            found=found / trial.rounds,
            ticks=ticks / trial.rounds,
            control_score=control_score,
            control_ticks=control_ticks / trial.rounds,
            lead=0.0 if mutant is None else score - max(trial.means[:2]),
            mutations=self._start.mutations,
            connections=control.brain.connections,
            circuit=control.paths.circuit_size,
            exam_failed_at=exam.failed_at if exam else None,
            exam_found=passed.found if passed else None,
            exam_mazes=passed.mazes if passed else None,
            exam_starts=passed.distinct_starts if passed else None,
            hidden=control.paths.hidden_size,
            motors=" ".join(model.NAMES[motor] for motor in control.paths.motors_reached),
            tried=sum(each.tried for each in contest.mutants.values()),
            **(self._races.conclude(number, result, mutant is not None) if self._races else {}),
        )
        return Generation(record, control.brain)
