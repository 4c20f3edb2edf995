"""The other things that a user waits for: compiling, loading, drawing, sweeping and Ctrl-C."""

import signal
import subprocess
import tempfile
import time
from pathlib import Path

import fastbrain
from benchmarks.tools import COMMAND, as_classic, header, published, random_brain, row, timed


def cost(work: str, *arguments: object, **environment: str) -> float:
    seconds, megabytes = timed(*arguments, **environment)
    row(work, f"{seconds:.1f}", f"{megabytes:.0f}")
    return seconds


def answer_to_ctrl_c(after: float, *arguments: object) -> float:
    process = subprocess.Popen(
        [*COMMAND, *map(str, arguments)], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    time.sleep(after)
    process.send_signal(signal.SIGINT)
    sent = time.perf_counter()
    if process.wait() not in (130, -signal.SIGINT):  # A shell shows both as 130.
        raise RuntimeError(f"fastbrain {arguments} ended by itself")
    return time.perf_counter() - sent


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder, million = Path(name), ("evolve", "--nodes", "1M", "--seed", 1)
        header("Work", "Seconds", "Peak MB")
        cache = {"NUMBA_CACHE_DIR": str(folder / "cache")}
        cost("A million-node run, cold compile cache", *million, "--out", folder / "cold", **cache)
        cost("The same run, warm", *million, "--out", folder / "run", **cache)
        _, hairball = published(500)

        for nodes in (10**6, 10**7):
            classic = as_classic(fastbrain.design(nodes, seed=1), "designed")
            cost(f"`test` one maze from a classic file of {nodes:,} neurons", "test", classic, "--mazes", 1)
        dense = as_classic(random_brain(10**6, 10, 10), "densest")
        cost(
            "`draw` a million neurons with 10 connections each", "draw", dense, "--out", folder / "dense.png"
        )

        other = as_classic(random_brain(10**6, 9, 10), "other")
        cost("`diff` of two such brains", "diff", dense, other)

        for workers in (1, 2):
            sweep = ("sweep", "--nodes", "1M", "--seeds", 10, "--workers", workers)
            cost(f"`sweep` of 10 runs, `--workers {workers}`", *sweep, "--out", folder / f"w{workers}")
        short = ("sweep", "--nodes", "1M", "--generations", 3, "--seeds", 2000)
        cost("`sweep` of 2,000 short runs", *short, "--out", folder / "short")

        moments = [
            *(answer_to_ctrl_c(after, "test", hairball) for after in (0.3, 1, 2)),
            *(
                answer_to_ctrl_c(after, "evolve", "--from", dense, "--out", folder / f"d{after}")
                for after in (1, 2, 3, 5, 8)
            ),
        ]
        print(f"\nCtrl-C was answered within {max(moments):.2f} s at each of {len(moments)} moments.")


if __name__ == "__main__":
    main()
