"""What the benchmarks share: the yardstick, the brains, and running the real command."""

import compileall
import json
import os
import resource
import subprocess
import sys
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np

import fastbrain
from fastbrain import Brain

ROOT = Path(__file__).parent.parent
BUILD = ROOT / "build" / "benchmarks"
COMMAND = [sys.executable, "-m", "fastbrain"]
EXAM = 256_036

_PUBLISHED = Path(os.environ.get("FASTBRAIN_PUBLISHED", ROOT.parent / "shared" / "original-brains"))
_PUBLISHED_NAMES = {25: "mouse.brain.25neuron.v85", 500: "mouse.brain.500neuron.v4174"}


@cache
def _yardstick_program() -> Path:
    BUILD.mkdir(parents=True, exist_ok=True)
    source, program = ROOT / "benchmarks" / "yardstick.c", BUILD / "yardstick"
    subprocess.run(
        [os.environ.get("CC", "cc"), "-O3", "-march=native", source, "-o", program, "-lm"], check=True
    )
    return program


def yardstick(brain: Path, mazes: int, seed: int = 1) -> Any:
    return json.loads(subprocess.check_output([_yardstick_program(), brain, str(mazes), str(seed)]))


def as_classic(brain: Brain, name: str) -> Path:
    fastbrain.save(brain, BUILD / name, "classic")
    return BUILD / name


@cache
def published(nodes: int) -> tuple[str, Path]:
    """The original's brain of this size or, where that is not at hand, one evolved under its rules."""
    if (path := _PUBLISHED / _PUBLISHED_NAMES[nodes]).exists():
        return f"Published {nodes}-neuron brain", path
    brain = fastbrain.evolve(nodes, seed=1, rules="classic", generations=60).brain
    return f"Evolved {nodes}-neuron brain (classic rules)", as_classic(brain, f"classic-{nodes}")


def random_brain(nodes: int, fewest: int, most: int) -> Brain:
    """Random kinds, voltages and connections, and the four hand wires."""
    dice = np.random.default_rng(1)
    kinds, voltages, degrees = (
        dice.integers(low, high + 1, nodes, np.uint8) for low, high in ((0, 2), (0, 22), (fewest, most))
    )
    targets = dice.integers(nodes, size=int(degrees.sum()))
    brain = Brain(nodes, 0, np.arange(nodes), kinds, voltages, degrees, targets)
    sensors = {sensor: brain.neuron(sensor) for sensor in range(5, 9)}
    return brain.with_neurons(
        {
            number: neuron._replace(targets=(*neuron.targets[:9], number - 5))
            for number, neuron in sensors.items()
        }
    )


@cache
def compile_bytecode() -> None:
    """As installing does. Where Python may not write it, each command would parse the source again."""
    compileall.compile_dir(ROOT / "fastbrain", quiet=1)


def timed(*arguments: object, **environment: str) -> tuple[float, float]:
    """Seconds and peak megabytes of one whole command, whose output is thrown away."""
    compile_bytecode()
    # A child inherits its parent's peak memory, so a small process in between does the measuring.
    meter = (
        "import resource, subprocess, sys, time; started = time.perf_counter();"
        "code = subprocess.call(sys.argv[1:], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL);"
        "print(code, time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    command = [sys.executable, "-c", meter, *COMMAND, *map(str, arguments)]
    code, seconds, peak = subprocess.check_output(command, env=os.environ | environment).split()
    if int(code) not in (0, 3):
        raise RuntimeError(f"fastbrain {arguments} failed")
    return float(seconds), int(peak) * (1 if sys.platform == "darwin" else 1024) / 10**6


def processor_seconds() -> float:
    """Used so far by the commands that have ended."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def spread(values: Sequence[float], digits: int = 2) -> str:
    return f"{median(values):.{digits}f} ({min(values):.{digits}f} to {max(values):.{digits}f})"


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def header(*names: str) -> None:
    print()
    row(*names)
    row(*["---"] * len(names))
