"""Why a brain works: a knock-out study, then pruning, then a comparison on fresh mazes."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from fastbrain.analysis.knockout import Cut, Kept, falls_short, knock_out, likeliest_first, prune
from fastbrain.base.errors import FastbrainError
from fastbrain.base.streams import Stream
from fastbrain.brain import Brain, Numbers
from fastbrain.paths import Paths, Route, shortest_routes
from fastbrain.simulation.arena import BLOCK, Arena
from fastbrain.simulation.exam import Exam, Score, warm_up
from fastbrain.simulation.player import StopCheck, after_seconds, never
from fastbrain.simulation.wiring import Wiring
from fastbrain.simulation.workers import Workers

# Called with a stage's name, how much of it is done, and its total.
OnStage = Callable[[str, float, float], None]

_HAIRBALL_CONNECTIONS = 1000
_EPISODES = 30  # In each sample of a task.
_PRUNING_STANDARD_ERRORS = 1.0
_RARE_MISS_SHARE = 1 / 5000
# Each purpose has its own mazes. A screen is the quick sample that a pruned brain must pass.
_KNOCK_OUT, _SCREEN, _EXAM, _COMPARISON, _SECOND_SCREEN = range(5)


@dataclass(frozen=True)
class Explanation:
    brain: Brain
    minimal: Brain
    arena: Arena
    seed: int
    baseline: Score  # The uncut brain, on the mazes of the cuts.
    cuts: tuple[Cut, ...]  # The costliest first.
    exams: tuple[Score, Score] | None  # Of the brain and the minimal one, if the exam judged the pruning.
    comparison: dict[str, Score]  # "brain", "minimal" and "hand-wired", on mazes that pruning never saw.
    pruning_finished: bool  # If not, time ran out, and `minimal` may have connections to spare.

    @property
    def partial(self) -> bool:
        """Whether time ran out, in the cuts or in the pruning."""
        return len(self.cuts) < self.brain.connections or not self.pruning_finished

    @property
    def essential(self) -> tuple[Cut, ...]:
        return tuple(cut for cut in self.cuts if cut.essential)

    @property
    def routes(self) -> dict[tuple[int, int], Route]:
        """The minimal brain's shortest route for each (sensor, motor) that has one."""
        return shortest_routes(self.minimal)

    @property
    def minimal_falls_short(self) -> bool:
        """Whether the minimal brain does worse on fresh mazes, by more than two standard errors."""
        return falls_short(self.comparison["minimal"], self.comparison["brain"], 2)

    def __repr__(self) -> str:
        counts = f"{len(self.essential):,} essential, {self.minimal.connections:,} kept by pruning"
        if self.partial:
            counts += ", partial"
        return f"<Explanation of {self.brain.connections:,} connections: {counts}>"

    def _repr_html_(self) -> str:
        """Jupyter shows it as tables."""
        from fastbrain.views.html import explanation_html

        return explanation_html(self)


class Study:
    def __init__(
        self, brain: Brain, arena: Arena, seed: int, seconds: float, workers: Workers, on_stage: OnStage
    ) -> None:
        self._brain = brain
        self._wiring = Wiring.of(brain)
        warm_up(arena, self._wiring)
        self._arena = arena
        self._seed = seed
        self._seconds = seconds
        self._workers = workers
        self._on_stage = on_stage
        self._paths = Paths.of(brain)
        self._least_likely_first = likeliest_first(self._paths)[::-1]
        is_hairball = brain.connections > _HAIRBALL_CONNECTIONS
        self._cut_mazes = BLOCK if is_hairball else min(4 * BLOCK, max(arena.exam_size // 20, 100))
        self._screen_mazes = BLOCK if is_hairball else max(arena.exam_size // 12, 100)
        if arena.is_task:
            self._cut_mazes = self._screen_mazes = _EPISODES
        self._timed_out = False
        self._half_time = after_seconds(seconds / 2)
        self._out_of_time = after_seconds(seconds)

    def run(self) -> Explanation:
        baseline = self._play(self._wiring, _KNOCK_OUT, self._cut_mazes, self._out_of_time)
        if baseline is None:
            sample = f"{self._cut_mazes:,} {self._arena.noun}s"
            raise FastbrainError(f"this brain cannot play {sample} in {self._seconds:g} s; raise the budget")
        return self._explain(baseline)

    def run_if_there_is_time(self) -> Explanation | None:
        """None, and at once, if the brain plays so slowly that the budget would not do for every cut."""
        seconds_for_each = self._seconds * min(self._workers.count / self._brain.connections, 1)
        exam = Exam(self._wiring, self._arena, self._stream(_KNOCK_OUT), self._cut_mazes)
        baseline = exam.sit_alone(after_seconds(seconds_for_each))
        return self._explain(baseline) if exam.finished else None

    def _explain(self, baseline: Score) -> Explanation:
        cuts = self._cuts(self._brain, baseline, "Cutting connections", self._half_time)
        kept, exams = self._minimise(cuts)
        minimal = self._brain.with_connections(kept)
        comparison = self._compare(minimal)
        return Explanation(
            self._brain, minimal, self._arena, self._seed, baseline, cuts, exams, comparison,
            pruning_finished=not self._timed_out,
        )  # fmt: skip

    def weigh(self, minimal: Brain) -> tuple[Cut, ...]:
        """Cut each connection of the minimal brain in turn. Only its diagram needs this."""
        baseline = self._score(minimal, _KNOCK_OUT, self._cut_mazes)
        return self._cuts(minimal, baseline, "Weighing what is left", after_seconds(self._seconds / 5))

    def _compare(self, minimal: Brain) -> dict[str, Score]:
        brains = {"brain": self._brain, "minimal": minimal}
        if not self._arena.is_task:
            brains["hand-wired"] = self._brain.hand_wired()
        scores: dict[str, Score] = {}
        for name, brain in brains.items():
            self._on_stage("Comparing", len(scores), len(brains))
            if scores and brain == self._brain:
                scores[name] = scores["brain"]
            else:
                scores[name] = self._score(brain, _COMPARISON, self._screen_mazes)
        return scores

    def _cuts(self, brain: Brain, baseline: Score, stage: str, out_of_time: StopCheck) -> tuple[Cut, ...]:
        cuts: list[Cut] = []
        for cut in knock_out(
            brain, self._arena, self._stream(_KNOCK_OUT), baseline, self._workers, out_of_time
        ):
            cuts.append(cut)
            self._on_stage(stage, len(cuts), brain.connections)
        return tuple(sorted(cuts, key=lambda cut: -cut.cost))

    def _minimise(self, cuts: tuple[Cut, ...]) -> tuple[Kept, tuple[Score, Score] | None]:
        """Prune against samples. A brain that hardly misses must then do as well in the exam too."""
        everything = np.ones(self._brain.connections, np.bool_)
        groups = self._groups(cuts)
        screen = self._play(self._wiring, _SCREEN, self._screen_mazes, self._out_of_time)
        if screen is None:
            return everything, None
        misses = screen.mazes - screen.found
        if self._arena.is_task or misses > _RARE_MISS_SHARE * screen.mazes:
            second = self._play(self._wiring, _SECOND_SCREEN, self._screen_mazes, self._out_of_time)
            if second is None:
                return everything, None
            samples = {_SCREEN: screen, _SECOND_SCREEN: second}
            return self._prune(everything, groups, lambda kept: self._keeps_up(kept, samples)), None

        exam = self._play(self._wiring, _EXAM, None, self._out_of_time)
        if exam is None:
            return everything, None
        passed = {everything.tobytes(): exam}
        pitfalls: set[int] = set()  # Blocks where pruned brains have failed. Similar ones often do too.

        def passes_screen(kept: Kept) -> bool | None:
            score = self._play_pruned(kept, _SCREEN, screen.mazes, misses)
            return None if score is None else score.found >= screen.found

        def passes_exam(kept: Kept) -> bool | None:
            if kept.tobytes() in passed:
                return True
            wiring = self._wiring.with_connections(kept)
            sitting = partial(Exam, wiring, self._arena, self._stream(_EXAM), None, exam.mazes - exam.found)
            if pitfalls and sitting().fails_within(sorted(pitfalls), self._out_of_time):
                return False
            score = self._sit(whole := sitting(), self._out_of_time)
            if score is None:
                return None
            if whole.failed_at:
                pitfalls.update((maze - 1) // BLOCK for maze in (score.first_miss, whole.failed_at) if maze)
                return False
            passed[kept.tobytes()] = score
            return True

        kept = self._prune(everything, groups, passes_screen)
        if not passes_exam(kept):
            groups = [group[~kept[group]] for group in groups] + [np.flatnonzero(kept)]
            kept = self._prune(everything, groups, passes_exam)
        return kept, (exam, passed[kept.tobytes()])

    def _groups(self, cuts: tuple[Cut, ...]) -> list[Numbers]:
        """In the order to try them: the connections on no path, those on one, and the essential ones."""
        rank = self._paths.connections_on_a_path.astype(np.int64)
        rank[[cut.index for cut in cuts if cut.essential]] = 2
        return [self._least_likely_first[rank[self._least_likely_first] == level] for level in range(3)]

    def _prune(self, kept: Kept, groups: list[Numbers], does_as_well: Callable[[Kept], bool | None]) -> Kept:
        self._on_stage("Pruning", 0, len(kept))
        smallest = kept
        for smallest in prune(kept, groups, does_as_well):
            self._on_stage("Pruning", int((~smallest).sum()), len(kept))
        return smallest

    def _keeps_up(self, kept: Kept, samples: dict[int, Score]) -> bool | None:
        """Among many tries, some bad brain would be lucky on one sample. So there are two."""
        for purpose, whole in samples.items():
            score = self._play_pruned(kept, purpose, whole.mazes, math.inf)
            if score is None:
                return None
            if falls_short(score, whole, _PRUNING_STANDARD_ERRORS):
                return False
        return True

    def _play_pruned(self, kept: Kept, purpose: int, mazes: int, misses_allowed: float) -> Score | None:
        return self._play(
            self._wiring.with_connections(kept), purpose, mazes, self._out_of_time, misses_allowed
        )

    def _score(self, brain: Brain, purpose: int, mazes: int) -> Score:
        score = self._play(Wiring.of(brain), purpose, mazes, never)
        assert score is not None
        return score

    def _play(
        self, wiring: Wiring, purpose: int, mazes: int | None, out_of_time: StopCheck,
        misses_allowed: float = math.inf,
    ) -> Score | None:  # fmt: skip
        return self._sit(Exam(wiring, self._arena, self._stream(purpose), mazes, misses_allowed), out_of_time)

    def _sit(self, exam: Exam, out_of_time: StopCheck) -> Score | None:
        """None if time ran out."""
        for _ in exam.sit(self._workers, out_of_time):
            pass
        if exam.finished or exam.failed:
            return exam.score()
        self._timed_out = True
        return None

    def _stream(self, purpose: int) -> Stream:
        return Stream(self._seed).branch(purpose)
