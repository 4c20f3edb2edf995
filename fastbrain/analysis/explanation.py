"""Why a brain works: its minimal brain, a cut of each connection, and a comparison on fresh mazes."""

from collections.abc import Callable
from dataclasses import dataclass

from fastbrain.analysis.knockout import Cut, knock_out
from fastbrain.analysis.pruning import TOLERANCE, Pruning, sizes_in
from fastbrain.analysis.sample import measure
from fastbrain.base.errors import FastbrainError
from fastbrain.brain import Brain
from fastbrain.paths import Route, shortest_routes
from fastbrain.simulation.arena import Arena
from fastbrain.simulation.exam import Score, exam_stream
from fastbrain.simulation.player import StopCheck, never
from fastbrain.simulation.wiring import Wiring
from fastbrain.simulation.workers import Workers

# Called with a stage's name, how much of it is done, and its total.
OnStage = Callable[[str, float, float], None]


@dataclass(frozen=True)
class Explanation:
    brain: Brain
    minimal: Brain
    arena: Arena
    seed: int
    pruning_finished: bool  # If not, `minimal` may have connections to spare.
    pruning_mazes: int
    baseline: Score  # The uncut brain, on the mazes of the cuts.
    cuts: tuple[Cut, ...]  # The costliest first.
    exam: Score | None  # The minimal brain's, unless it would take too long.
    comparison: dict[str, Score]  # "brain", "minimal" and "hand-wired", on mazes that pruning never saw.

    tolerance = TOLERANCE

    @property
    def partial(self) -> bool:
        """Whether the limit on work or time stopped the pruning, or the cuts of what it kept."""
        return len(self.cuts) < self.minimal.connections or not self.pruning_finished

    @property
    def essential(self) -> tuple[Cut, ...]:
        return tuple(cut for cut in self.cuts if cut.essential)

    @property
    def routes(self) -> dict[tuple[int, int], Route]:
        """The minimal brain's shortest route for each (sensor, motor) that has one."""
        return shortest_routes(self.minimal)

    @property
    def minimal_falls_short(self) -> bool:
        """Whether, on fresh mazes, the minimal brain is further behind than pruning allowed on its sample."""
        whole, minimal = self.comparison["brain"], self.comparison["minimal"]
        gaps = 100 * (whole.share_found - minimal.share_found), whole.mean_score - minimal.mean_score
        return max(gaps) > TOLERANCE

    def __repr__(self) -> str:
        counts = f"{len(self.essential):,} essential, {self.minimal.connections:,} kept by pruning"
        if self.partial:
            counts += ", partial"
        return f"<Explanation of {self.brain.connections:,} connections: {counts}>"

    def _repr_html_(self) -> str:
        """Jupyter shows it as tables."""
        from fastbrain.views.html import explanation_html

        return explanation_html(self)


def explanation_of(
    pruning: Pruning,
    workers: Workers,
    out_of_time: StopCheck | None = None,
    on_stage: OnStage = lambda *_: None,
) -> Explanation:
    """If `out_of_time` is given, it takes the place of the limit on the work of the cuts."""
    brain, arena, seed = pruning.brain, pruning.arena, pruning.seed
    sizes = sizes_in(arena)
    baseline = measure(brain, arena, seed, sizes.sample)
    if baseline.mazes == 0:
        raise FastbrainError(f"this brain cannot be explained: a single {arena.words.game} takes it too long")
    work_per_cut = 1 + sizes.sample * pruning.whole_work
    most = brain.connections if out_of_time else int(sizes.work / work_per_cut)
    cuts: list[Cut] = []
    for cut in knock_out(brain, arena, baseline, pruning.kept, most, workers, out_of_time or never):
        cuts.append(cut)
        on_stage("Cutting connections", len(cuts), brain.connections)
    cuts.sort(key=lambda cut: -cut.cost)
    comparison = _comparison(pruning, sizes.fresh)
    exam = None
    if pruning.finished and pruning.minimal_work * arena.exam_size < sizes.exam_work:
        sitting = arena.exam(Wiring.of(pruning.minimal), exam_stream(seed))
        for progress in sitting.sit(workers, out_of_time or never):
            on_stage("Sitting the exam", progress.done, progress.total)
        exam = sitting.score() if sitting.finished else None
    return Explanation(
        brain, pruning.minimal, arena, seed, pruning.finished, sizes.sample, baseline, tuple(cuts), exam,
        comparison,
    )  # fmt: skip


def _comparison(pruning: Pruning, mazes: int) -> dict[str, Score]:
    def score_of(brain: Brain) -> Score:
        return measure(brain, pruning.arena, pruning.seed, mazes)

    minimal = pruning.part.alone if pruning.part else score_of(pruning.minimal)
    scores = {"brain": minimal if pruning.kept.all() else score_of(pruning.brain), "minimal": minimal}
    if baseline := pruning.arena.baseline(pruning.brain):
        scores["hand-wired"] = score_of(baseline)
    return scores
