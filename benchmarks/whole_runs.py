"""Whole runs at every size: do they finish, how soon, in how much memory, and is the result true?"""

import tempfile
from itertools import product
from pathlib import Path
from statistics import median, quantiles

import fastbrain
from benchmarks.tools import as_classic, header, outcome_of, row, timed, yardstick

SEEDS = range(1, 31)
SETTINGS = [
    *(("growth", nodes, "open") for nodes in ("25", "500", "25k", "1M", "25M", "1G", "1T")),
    ("growth", "1M", "walls"),
    ("standard", "1M", "open"),
]
JUDGED_SEEDS = range(1, 11)
JUDGED_MAZES = 20_000


def finishing(folder: Path) -> None:
    header("Rules", "Nodes", "Maze", "Passed", "Generations: median", "Hidden neurons: median",
           "Seconds: median", "90th percentile", "Longest", "Peak MB")  # fmt: skip
    for rules, nodes, maze in SETTINGS:
        evolve = ("evolve", "--rules", rules, "--nodes", nodes, "--maze", maze)
        runs = {seed: folder / f"{rules}-{nodes}-{maze}-{seed}" for seed in SEEDS}
        costs = [timed(*evolve, "--seed", seed, "--out", run) for seed, run in runs.items()]
        seconds, megabytes = zip(*costs, strict=True)
        outcomes = [outcome_of(run) for run in runs.values()]
        row(
            f"`{rules}`",
            nodes,
            maze,
            f"{sum(outcome['complete'] for outcome in outcomes)} of {len(runs)}",
            f"{median(outcome['generations'] for outcome in outcomes):,.0f}",
            f"{median(fastbrain.resume(run).history[-1].hidden for run in runs.values()):.0f}",
            *(f"{value:.1f}" for value in (median(seconds), quantiles(seconds, n=10)[-1], max(seconds))),
            f"{max(megabytes):.0f}",
        )


def judging(folder: Path) -> None:
    header("Rules", "Seed", "Connections", "Yardstick wins",
           "Minimal connections", "Yardstick wins", "`explain` seconds")  # fmt: skip
    for rules, seed in product(("growth", "standard"), JUDGED_SEEDS):
        run, minimal = folder / f"{rules}-1M-open-{seed}", folder / "minimal"
        seconds, _ = timed("explain", run, "--seed", seed, "--out", minimal)
        cells = []
        for brain in map(fastbrain.load, (run, minimal)):
            cells += [brain.connections, f"{yardstick(as_classic(brain, 'judged'), JUDGED_MAZES)['found']:,}"]
        row(f"`{rules}`", seed, *cells, f"{seconds:.1f}")


def repeating(folder: Path) -> None:
    same = 0
    for seed in JUDGED_SEEDS:
        first, again = folder / f"growth-1M-open-{seed}", folder / f"again-{seed}"
        timed("evolve", "--nodes", "1M", "--seed", seed, "--threads", 1 if seed % 2 else 7, "--out", again)
        names = ["history.csv", "status.log", *(path.name for path in first.glob("mouse.brain.*"))]
        same += all((first / name).read_bytes() == (again / name).read_bytes() for name in names)
    print(f"\n{same} of {len(JUDGED_SEEDS)} runs were byte for byte the same on another thread count.")


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        for measure in (finishing, judging, repeating):
            measure(Path(name))


if __name__ == "__main__":
    main()
