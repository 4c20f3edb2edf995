"""Every command on every kind of run: through the command line, and then through the API. It needs box2d."""

import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import fastbrain
from benchmarks.tools import header, row, timed

RUNS = {
    "500": {"nodes": 500},
    "1M": {"nodes": 10**6},
    "10¹²": {"nodes": 10**12},
    "1M, walls": {"nodes": 10**6, "maze": "walls"},
    "CartPole": {"task": "CartPole-v1"},
    "LunarLander": {"task": "LunarLander-v3"},
    "Hairball": {"nodes": 500, "rules": "classic", "generations": 200},
}


def works(run: Path, out: Path) -> dict[str, tuple[tuple[object, ...], Callable[[], object]]]:
    """For each name, what is typed and the same call in Python."""
    first = run / "mouse.brain.v1"
    png, gif, script = (out.with_suffix(suffix) for suffix in (".png", ".gif", ".py"))
    mazes = 100 if "task" in RUNS.get(run.name, ()) else 20_000
    return {
        "test": (
            ("test", run, "--seed", 1, "--mazes", mazes),
            lambda: fastbrain.test(run, seed=1, mazes=mazes),
        ),
        "explain": (("explain", run), lambda: fastbrain.explain(run)),
        "report": (("report", run), lambda: fastbrain.report(run)),
        "draw": (("draw", run, "--out", png), lambda: fastbrain.draw(run, png)),
        "watch --gif": (("watch", run, "--seed", 1, "--gif", gif), lambda: fastbrain.watch(run, gif, seed=1)),
        "diff": (("diff", first, run, "--out", png), lambda: fastbrain.diff(first, run, png)),
        "export": (
            ("export", run, "--format", "python", "--out", script),
            lambda: fastbrain.save(run, script),
        ),
    }


def seconds_of(call: Callable[[], object]) -> float:
    started = time.perf_counter()
    call()
    return time.perf_counter() - started


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        out = folder / "out"
        header("Run", *(f"`{work}`" for work in works(folder, out)))
        for title, settings in RUNS.items():
            run = fastbrain.evolve(**settings, seed=1, out=folder / title).folder
            fastbrain.watch(run, out.with_suffix(".gif"), mazes=1)  # Compiles, and imports what draws.
            cells = (
                f"{timed(*typed)[0]:.1f} ({seconds_of(call):.1f})" for typed, call in works(run, out).values()
            )
            row(title, *cells)


if __name__ == "__main__":
    main()
