"""Whole runs at every size: do they finish, how soon, in how much memory, and is the result true?"""

import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from statistics import median, quantiles

import fastbrain
from benchmarks.tools import as_classic, header, row, timed, yardstick
from fastbrain.runs.folder import RunFolder

SEEDS = range(1, 31)
FEW_SEEDS = range(1, 11)
SETTINGS = [
    *((nodes, "open", SEEDS) for nodes in ("25", "500", "25k", "1M", "25M", "1G", "1T")),
    ("1M", "walls", FEW_SEEDS),
]
JUDGED_MAZES = 20_000


def finishing(folder: Path) -> None:
    """Nothing here is timed, so two runs go at once."""
    header(
        "Nodes", "Maze", "Passed", "Generations: median", "90th percentile", "Hidden: median", "Most", "MB"
    )
    for nodes, maze, seeds in SETTINGS:
        runs = [folder / f"{nodes}-{maze}-{seed}" for seed in seeds]
        evolve = partial(timed, "evolve", "--nodes", nodes, "--maze", maze)
        with ThreadPoolExecutor(2) as pool:
            costs = [pool.submit(evolve, "--seed", seed, "--out", run) for seed, run in enumerate(runs, 1)]
        lasts = [RunFolder(run).lineage.last for run in runs]
        generations = [last.generation for last in lasts]
        hidden = [last.hidden for last in lasts]
        passed = sum(last.outcome == "complete" for last in lasts)
        peak = max(cost.result()[1] for cost in costs)
        figures = median(generations), quantiles(generations, n=10)[-1], median(hidden), max(hidden), peak
        row(nodes, maze, f"{passed} of {len(runs)}", *(f"{figure:,.0f}" for figure in figures))


def judging(folder: Path) -> None:
    header(
        "Seed", "Connections", "Yardstick wins", "Minimal connections", "Yardstick wins", "`explain` seconds"
    )
    for seed in FEW_SEEDS:
        run, minimal = folder / f"1M-open-{seed}", folder / "minimal"
        seconds, _ = timed("explain", run, "--seed", seed, "--out", minimal)
        cells = []
        for brain in map(fastbrain.load, (run, minimal)):
            cells += [brain.connections, f"{yardstick(as_classic(brain, 'judged'), JUDGED_MAZES)['found']:,}"]
        row(seed, *cells, f"{seconds:.1f}")


def repeating(folder: Path) -> None:
    same = 0
    for seed in FEW_SEEDS:
        first, again = folder / f"1M-open-{seed}", folder / f"again-{seed}"
        timed("evolve", "--nodes", "1M", "--seed", seed, "--threads", 1 if seed % 2 else 7, "--out", again)
        names = ["history.csv", "status.log", *(path.name for path in first.glob("mouse.brain.*"))]
        same += all((first / name).read_bytes() == (again / name).read_bytes() for name in names)
    print(f"\n{same} of {len(FEW_SEEDS)} runs were byte for byte the same on another thread count.")


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        for measure in (finishing, judging, repeating):
            measure(Path(name))


if __name__ == "__main__":
    main()
