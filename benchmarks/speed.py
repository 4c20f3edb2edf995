"""Speed against yardstick.c, the two taking turns. Every figure is a median, with its range."""

import tempfile
from pathlib import Path
from statistics import median

import fastbrain
from benchmarks.tools import EXAM, as_classic, header, published, random_brain, row, spread, timed, yardstick

TURNS = 31
EVOLVED_SEEDS = range(1, 12)
WHOLE_RUN_SEEDS = range(1, 22)


def ratios(path: Path, mazes: int, turns: int = TURNS) -> list[float]:
    """Our mazes a second on one thread, over the yardstick's."""
    brain = fastbrain.load(path)
    return [
        yardstick(path, mazes, turn)["seconds"]
        / fastbrain.test(brain, mazes=mazes, seed=turn, threads=1).seconds
        for turn in range(1, turns + 1)
    ]


def whole_runs() -> tuple[list[float], list[float]]:
    """Seconds for each run, and for the yardstick's unit of time beside every third."""
    seconds, units = [], []
    with tempfile.TemporaryDirectory() as folder:
        for seed in WHOLE_RUN_SEEDS:
            if seed % 3 == 1:
                units.append(yardstick(published(25)[1], EXAM)["seconds"])
            seconds.append(timed("evolve", "--nodes", "1M", "--seed", seed, "--out", f"{folder}/{seed}")[0])
    return seconds, units


def main() -> None:
    header("Work, beside the yardstick", "Measured", "Target", "Aim")
    for nodes, mazes in ((25, 10_120), (500, 253)):
        name, path = published(nodes)
        row(f"{name}, one thread", f"{spread(ratios(path, mazes))} ×", "1.5 ×", "4 ×")

    evolved = [fastbrain.evolve(10**6, seed=seed).brain for seed in EVOLVED_SEEDS]
    gains = [median(ratios(as_classic(brain, "evolved"), 20_000, 3)) for brain in evolved]
    row(f"{len(evolved)} evolved million-node brains, one thread", f"{spread(gains, 1)} ×", "8 ×", "20 ×")

    dense = ratios(as_classic(random_brain(10**6, 0, 5), "dense"), 2024, 7)
    row("A million neurons with 0 to 5 random connections each", f"{spread(dense)} ×", "1 ×", "2 ×")

    exams = [
        [fastbrain.test(brain, seed=1, threads=threads).seconds for threads in (1, 2)] for brain in evolved
    ]
    row(
        "The exam on two threads against one",
        f"{spread([one / two for one, two in exams])} ×",
        "1.5 ×",
        "1.9 ×",
    )

    seconds, units = whole_runs()
    in_units = [each / median(units) for each in seconds]
    row(f"A whole million-node run, {len(seconds)} seeds", f"{spread(in_units)} units", "1 unit", "0.5")
    print(f"\nOne unit was {spread(units)} s, and a whole run {spread(seconds)} s.")


if __name__ == "__main__":
    main()
