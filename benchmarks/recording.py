"""A million spikes to each format, the memory of a long CSV, and the plain model's pace."""

import tempfile
import time
from pathlib import Path

import fastbrain
from benchmarks.tools import header, processor_seconds, random_brain, row, timed
from fastbrain.simulation.plain import Field


def main() -> None:
    brains = {
        "evolved": fastbrain.evolve(10**6, seed=1, rules="standard").brain,
        "10,000 wired neurons": random_brain(10_000, 0, 4),
    }
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)

        def cost(work: str, out: str, *arguments: object) -> None:
            before = processor_seconds()
            _, megabytes = timed(*arguments, "--seed", 1, "--out", folder / out)
            seconds = processor_seconds() - before
            row(work, f"{seconds:.1f}", f"{megabytes:.0f}", f"{(folder / out).stat().st_size / 1e6:.1f}")

        header("Work", "CPU seconds", "Peak MB", "File MB")
        for label, brain in brains.items():
            fastbrain.save(brain, file := folder / "brain")
            fastbrain.record(brain, folder / "compiled.csv", mazes=1, neurons="motors", voltages=True)
            spikes_a_maze = fastbrain.record(brain, mazes=200, seed=1).spike_count / 200
            for out, millions in ("a.csv", 1), ("a.npz", 1), ("a.png", 1), ("a.csv", 20):
                mazes = 1 + int(millions * 10**6 / spikes_a_maze)
                cost(f"{millions}M spikes to {out[1:]}: {label}", out, "record", file, "--mazes", mazes)
        fastbrain.save(brains["evolved"], file)
        cost("1,000 mazes with voltages to .npz", "a.npz", "record", file, "--mazes", 1000, "--voltages")
        for mazes in "all", "1M":
            cost(f"`test --mazes {mazes} --out`", "a.csv", "test", file, "--mazes", mazes)

    mouse, ticks, started = fastbrain.Mouse(brains["evolved"], seed=1), 0, time.process_time()
    for _ in range(500):
        (field := Field((4, 25), (20, 6))).play(mouse)
        ticks += field.ticks
    print(f"\n`Mouse`: {ticks / (time.process_time() - started):,.0f} ticks a second, with its field.")


if __name__ == "__main__":
    main()
