"""Speed against yardstick.c, the two taking turns. Every figure is a median, with its range."""

import shutil
import tempfile
import time
from pathlib import Path
from statistics import median, quantiles

import fastbrain
from benchmarks.serial_share import generations_seconds, serial_share
from benchmarks.tools import EXAM, as_classic, header, published, random_brain, row, spread, timed, yardstick

TURNS = 31
EVOLVED_SEEDS = range(1, 12)
WHOLE_RUN_SEEDS = range(1, 41)
SEEDS_BETWEEN_UNITS = 10
FEW_SEEDS = range(1, 11)


def ratios(path: Path, mazes: int, turns: int = TURNS) -> list[float]:
    """Our mazes a second on one thread, over the yardstick's."""
    brain = fastbrain.load(path)
    return [
        yardstick(path, mazes, turn)["seconds"]
        / fastbrain.test(brain, mazes=mazes, seed=turn, threads=1).seconds
        for turn in range(1, turns + 1)
    ]


def simulation() -> None:
    header("Mazes a second, on one thread", "Times the yardstick's")
    for nodes, mazes in ((25, 10_120), (500, 253)):
        name, path = published(nodes)
        row(name, spread(ratios(path, mazes)))
    evolved = [fastbrain.evolve(10**6, seed=seed).brain for seed in EVOLVED_SEEDS]
    gains = [median(ratios(as_classic(brain, "evolved"), 20_000, 3)) for brain in evolved]
    row(f"{len(evolved)} evolved million-node brains", spread(gains, 1))
    dense = ratios(as_classic(random_brain(10**6, 0, 5), "dense"), 2024, 7)
    row("A million neurons with 0 to 5 random connections each", spread(dense))

    exams = [[fastbrain.test(brain, seed=1, threads=n).seconds for n in (1, 2)] for brain in evolved]
    print(
        f"\nThe exam was {spread([one / two for one, two in exams])} times as fast on two threads as on one."
    )


def commands(folder: Path) -> None:
    """A unit is measured afresh every few seeds, since the machine's speed drifts."""
    header("Whole command, on two threads", "Seconds: median", "Units: median", "90th percentile")
    all_units = []
    for options in ("--nodes 1M", "--nodes 25M", "--nodes 1e12", "--nodes 1M --rules standard"):
        seconds, units = [], []
        for index, seed in enumerate(WHOLE_RUN_SEEDS):
            if index % SEEDS_BETWEEN_UNITS == 0:
                all_units.append(yardstick(published(25)[1], EXAM)["seconds"])
            run = folder / "run"
            seconds.append(timed("evolve", *options.split(), "--threads", 2, "--seed", seed, "--out", run)[0])
            units.append(seconds[-1] / all_units[-1])
            shutil.rmtree(run)
        figures = median(seconds), median(units), quantiles(units, n=10)[-1]
        row(f"`evolve {options}`", *(f"{figure:.2f}" for figure in figures))
    print(f"\nA unit was {spread(all_units)} s.")


def cores() -> None:
    gains = [generations_seconds(seed, 1) / generations_seconds(seed, 2) for seed in FEW_SEEDS]
    print(f"The generations were {spread(gains)} times as fast on two threads as on one.")
    share = serial_share(FEW_SEEDS)
    on_16 = 1 / (share + (1 - share) / 16)
    print(f"{share:.0%} of a generation is serial, which allows {on_16:.1f} times on 16 cores.")


def loading() -> None:
    path, ours, theirs = as_classic(fastbrain.evolve(10**6, seed=1).brain, "evolved"), [], []
    for _ in range(9):
        started = time.perf_counter()
        yardstick(path, 1)
        theirs.append(time.perf_counter() - started)
        ours.append(timed("test", path, "--mazes", 1)[0])
    times = spread([one / other for one, other in zip(ours, theirs, strict=True)])
    print(f"`test --mazes 1` on a classic file of a million neurons took {median(ours):.2f} s:", end=" ")
    print(f"{times} times as long as the yardstick.")


if __name__ == "__main__":
    simulation()
    with tempfile.TemporaryDirectory() as name:
        commands(Path(name))
    cores()
    loading()
