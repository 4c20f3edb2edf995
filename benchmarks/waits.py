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
    if process.wait() != 130:
        raise RuntimeError(f"fastbrain {arguments} ended by itself")
    return time.perf_counter() - sent


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder, million = Path(name), ("evolve", "--nodes", "1M", "--seed", 1)
        header("Work", "Seconds", "Peak MB")
        cache = {"NUMBA_CACHE_DIR": str(folder / "cache")}
        cost("A million-node run, cold compile cache", *million, "--out", folder / "cold", **cache)
        cost("The same run, warm", *million, "--out", folder / "run", **cache)
        cost("10,000 generations of `classic` at 1e12 nodes", "evolve", "--nodes", "1e12", "--seed", 1,
             "--rules", "classic", "--out", folder / "long")  # fmt: skip
        timed("watch", folder / "run", "--gif", folder / "mouse.gif")
        cost("`watch --gif`", "watch", folder / "run", "--seed", 1, "--gif", folder / "mouse.gif")
        cost("`report`", "report", folder / "run")
        cost("`diff` of that run's first and last brains, with a picture", "diff",
             folder / "run" / "mouse.brain.v1", folder / "run", "--out", folder / "diff.png")  # fmt: skip
        cost("`export --format python`", "export", folder / "run", "--format", "python",
             "--out", folder / "mouse.py")  # fmt: skip
        name_of_hairball, hairball = published(500)
        cost(f"`explain`: {name_of_hairball.lower()}, to its budget", "explain", hairball, "--seed", 1)

        for nodes in (10**6, 10**7):
            classic = as_classic(fastbrain.design(nodes, seed=1), "designed")
            cost(f"`test` one maze from a classic file of {nodes:,} neurons", "test", classic, "--mazes", 1)
        dense = as_classic(random_brain(10**6, 10, 10), "densest")
        cost(
            "`draw` a million neurons with 10 connections each", "draw", dense, "--out", folder / "dense.png"
        )

        sweep = ("sweep", "--nodes", "1M", "--seeds", 40)
        for workers in (1, 2):
            cost(
                f"`sweep` of 40 runs, `--workers {workers}`",
                *sweep,
                "--workers",
                workers,
                "--out",
                folder / f"w{workers}",
            )
        for runs in (200, 2000):
            short = ("sweep", "--nodes", "1M", "--generations", 3, "--seeds", runs)
            cost(f"`sweep` of {runs:,} short runs", *short, "--out", folder / f"s{runs}")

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
