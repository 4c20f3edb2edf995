"""Does limiting how often one brain sits the exam cost anything in how often a finished brain misses?"""

from statistics import median

import fastbrain
from benchmarks.tools import header, row

SEEDS = range(1, 31)
SETTINGS = [
    (25, "open"),
    (500, "open"),
    (10**6, "open"),
    (25 * 10**6, "open"),
    (10**11, "open"),
    (10**6, "walls"),
]


def outcome(run: fastbrain.Result) -> tuple[int, int]:
    """Its generations, and its brain's misses in a fresh exam."""
    exam = fastbrain.test(run.brain, maze=run.settings.arena, seed=run.seed)
    return run.generations, exam.mazes - exam.found


def main() -> None:
    limit = fastbrain.STANDARD.sittings
    header(
        "Nodes",
        "Maze",
        "Runs that differ",
        f"Misses: {limit} sittings",
        "No limit",
        "Median generations",
        "No limit",
    )
    for nodes, maze in SETTINGS:
        limited, unlimited, differing = [], [], 0
        for seed in SEEDS:
            run = fastbrain.evolve(nodes, seed=seed, rules="standard", maze=maze)
            limited.append(outcome(run))
            if reached_the_limit(run.history, limit):
                differing += 1
                unlimited.append(
                    outcome(
                        fastbrain.evolve(
                            nodes, seed=seed, rules="standard", maze=maze, set={"sittings": None}
                        )
                    )
                )
            else:
                unlimited.append(limited[-1])
        misses = (sum(missed for _, missed in runs) for runs in (limited, unlimited))
        row(
            f"{nodes:,}",
            maze,
            differing,
            *misses,
            *(median(took for took, _ in runs) for runs in (limited, unlimited)),
        )


def reached_the_limit(history: tuple[fastbrain.Record, ...], limit: int) -> bool:
    """A run that never did is the same without one."""
    failed = 0
    for record in history:
        failed = 0 if record.changes_brain else failed + (record.exam_failed_at is not None)
        if failed == limit:
            return True
    return False


if __name__ == "__main__":
    main()
