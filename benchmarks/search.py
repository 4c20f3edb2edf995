"""What `growth` owes to withering and to rewiring, and how its mice compare with four wires typed by hand."""

from statistics import fmean

import fastbrain
from benchmarks.tools import header, row, spread
from fastbrain import Brain, Generation
from fastbrain.model import SENSORS
from fastbrain.paths import UNREACHED, Paths

SEEDS = range(1, 11)
GENERATIONS = 500
MAZES = 20_000


def share_of_low_numbers(brain: Brain) -> float:
    """The chance that a rewiring's draw, which is uniform over the live neurons, is one of neurons 0 to 8."""
    paths = Paths.of(brain)
    live = paths.numbers[paths.from_sensors < UNREACHED]
    return float((live <= max(SENSORS)).mean())


def rewiring() -> None:
    header("Nodes", "Rewiring draws on neurons 0 to 8, %", "Ticks: evolved", "Hand-wired", "Its mazes won")
    for nodes in 500, 25_000, 10**6, 10**12:
        shares, evolved, typed = [], [], []
        for seed in SEEDS:
            events = fastbrain.evolve_events(nodes, seed=seed, threads=1)
            brains = [event.brain for event in events if isinstance(event, Generation)]
            shares.append(fmean(map(share_of_low_numbers, brains)) * 100)
            for scores, brain in (evolved, brains[-1]), (typed, brains[-1].hand_wired()):
                scores.append(fastbrain.test(brain, mazes=MAZES, seed=seed, threads=1))
        ticks = (spread([score.mean_ticks for score in scores], 0) for scores in (evolved, typed))
        won = f"{sum(score.found for score in typed):,} of {MAZES * len(SEEDS):,}"
        row(f"{nodes:,}", spread(shares, 0), *ticks, won)


def ablations() -> None:
    header("Rules, at 25,000 neurons", "Finished", "Mazes won, %", "Score")
    for label, changes in (
        ("Default", {}),
        ("`sprout_chance=1`", {"sprout_chance": 1}),
        ("`withering=false`", {"withering": False}),
    ):
        rules = fastbrain.GROWTH.changed(changes)
        runs = [
            fastbrain.evolve(25_000, seed=seed, rules=rules, generations=GENERATIONS, threads=1)
            for seed in SEEDS
        ]
        scores = [fastbrain.test(run.brain, mazes=500, seed=1, threads=1) for run in runs]
        row(
            label,
            f"{sum(run.lineage.complete for run in runs)} of {len(runs)}",
            spread([100 * score.found / score.mazes for score in scores], 0),
            spread([score.mean_score for score in scores], 0),
        )


if __name__ == "__main__":
    rewiring()
    ablations()
