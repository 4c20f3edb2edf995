"""What the terminal view costs, against bare lines on the same terminal and in a pipe, taking turns."""

import os
import subprocess
import tempfile
import termios
import time
from contextlib import suppress

from benchmarks.tools import COMMAND, header, processor_seconds, row, spread

TURNS = 7
RUNS = {
    "`standard`, 1M neurons": ("--nodes", "1M", "--rules", "standard"),
    "`growth`, 1M neurons, 2,000 generations": (
        "--nodes",
        "1M",
        "--rules",
        "growth",
        "--generations",
        "2000",
    ),
}


def cost(arguments: tuple[str, ...], seed: int, columns: int | None, term: str) -> tuple[float, float]:
    """Seconds on the clock and of the processor, with a reader that keeps up. No columns means a pipe."""
    ours, theirs = os.openpty() if columns else os.pipe()
    if columns:
        termios.tcsetwinsize(theirs, (40, columns))
    with tempfile.TemporaryDirectory() as folder:
        command = [*COMMAND, "evolve", *arguments, "--seed", str(seed), "--out", folder]
        clock, processor = time.perf_counter(), processor_seconds()
        process = subprocess.Popen(command, stdout=theirs, stderr=theirs, env=os.environ | {"TERM": term})
        os.close(theirs)
        with suppress(OSError):  # A terminal's end of file.
            while os.read(ours, 1 << 16):
                pass
        os.close(ours)
        if process.wait() not in (0, 3):
            raise RuntimeError(f"{command} failed")
        return time.perf_counter() - clock, processor_seconds() - processor


def main() -> None:
    header("Run", "Columns", "Against", "Clock", "Processor")
    for name, arguments in RUNS.items():
        cost(arguments, 0, None, "dumb")  # Fills the compile cache.
        ways = {80: (80, "xterm"), 160: (160, "xterm"), "bare lines": (160, "dumb"), "a pipe": (None, "dumb")}
        turns = [
            {key: cost(arguments, seed, *way) for key, way in ways.items()} for seed in range(1, TURNS + 1)
        ]
        for columns in (80, 160):
            for other in ("bare lines", "a pipe"):
                ratios = ([turn[columns][kind] / turn[other][kind] for turn in turns] for kind in (0, 1))
                row(name, columns, other, *(f"{spread(each)} ×" for each in ratios))


if __name__ == "__main__":
    main()
