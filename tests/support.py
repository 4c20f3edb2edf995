"""Brains, paths and comparisons that several test files share."""

import csv
import hashlib
import io
import random
import sys
import time
from functools import cache
from pathlib import Path

import networkx as nx
import numpy as np
import pytest

import fastbrain
from fastbrain import (
    Brain,
    Neuron,
    model,
)
from fastbrain.evolution.trial import Trial
from fastbrain.runs.folder import RunFolder
from fastbrain.simulation.structs import NOBODY

COMMAND = [sys.executable, "-m", "fastbrain"]
GRID = ("sweep", "--nodes", "1k,1M", "--seeds", 3, "--rules", "standard,classic", "--generations", 25)
# The run of the `finished_run` fixture, in Python and as typed.
QUICK_RUN = {"nodes": 10**6, "seed": 1, "rules": "standard"}
QUICK_EVOLVE = ("evolve", "--nodes", "1M", "--seed", 1, "--rules", "standard")
ROOT = Path(__file__).parent.parent
DATA = ROOT / "tests" / "data"

# The original's published brains are not ours to ship. Tests use them when they lie beside the checkout.
PUBLISHED = ROOT.parent / "shared"
SMALL_PUBLISHED = PUBLISHED / "original-brains" / "mouse.brain.25neuron.v85"
LARGE_PUBLISHED = PUBLISHED / "original-brains" / "mouse.brain.500neuron.v4174"
needs_published = pytest.mark.skipif(not SMALL_PUBLISHED.exists(), reason="the published brains are absent")
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals or a POSIX shell")

HAND_WIRES = {5: (0,), 6: (1,), 7: (2,), 8: (3,)}


def random_brain(seed, nodes, wired=None, degrees=(0, 4), self_loops=0.1):
    """Random kinds, voltages and connections, among all neurons or the first 12 and `wired` others."""
    dice = random.Random(seed)
    numbers = range(nodes) if wired is None else [*range(12), *dice.sample(range(12, nodes), wired)]

    def targets(number):
        count = dice.randint(*degrees)
        return tuple(number if dice.random() < self_loops else dice.choice(numbers) for _ in range(count))

    neurons = {number: Neuron(dice.choice("ABC"), dice.randint(0, 22), targets(number)) for number in numbers}
    return Brain.blank(nodes, seed).with_neurons(neurons)


def dense_brain(nodes, degree):
    dice = np.random.default_rng(0)
    kinds, voltages = (
        dice.integers(3, size=nodes, dtype=np.uint8),
        dice.integers(23, size=nodes, dtype=np.uint8),
    )
    targets = dice.integers(nodes, size=nodes * degree)
    return Brain(nodes, 0, np.arange(nodes), kinds, voltages, np.full(nodes, degree, np.uint8), targets)


def wired(nodes, connections, seed=1):
    blank = Brain.blank(nodes, seed)
    return blank.with_neurons(
        {number: blank.neuron(number)._replace(targets=targets) for number, targets in connections.items()}
    )


def dictate_noise(player, numbers):
    """Have noise hit these neurons, one a tick from now on, to compare the kernel with another model."""
    slots = player.wiring.slots_of(numbers)
    hits = np.flatnonzero(slots != NOBODY) if player.wiring.gap_scale else np.arange(len(slots))
    # The kernel looks a little ahead, so two more events follow, which hit nobody.
    player.noise_slots = np.concatenate([slots[hits], np.full(2, NOBODY, np.uint32)])
    if player.wiring.gap_scale:
        ticks = hits.astype(np.uint64) + player.mouse["now"] + 1
        player.noise_ticks = np.concatenate([ticks, np.full(2, 2**63, np.uint64)])
    player.mouse["next_noise"] = 0


def trial_from(outcomes):
    scores, ticks = outcomes["score"], outcomes["ticks"]
    return Trial(
        outcomes, *(each.tolist() for each in (scores.mean(1), (scores == 100).sum(1), ticks.sum(1)))
    )


def records_of(run):
    """The files that must be byte for byte the same in equal runs."""
    names = ["history.csv", "status.log", *(path.name for path in Path(run).glob("mouse.brain.v*"))]
    return {name: (Path(run) / name).read_bytes() for name in names}


def digest_of_run(run):
    """Of its log and its last brain."""
    last = (run.folder / f"mouse.brain.v{run.generations + 1}").read_bytes()
    return hashlib.sha256((run.folder / "status.log").read_bytes() + last).hexdigest()[:16]


def snapshot(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def next_line(pipe):
    """Read no further. A buffered read could stop inside a character, which `communicate` cannot decode."""
    return io.FileIO(pipe.fileno(), closefd=False).readline().decode()


def wait_until(condition):
    deadline = time.monotonic() + 120  # Only so that a broken test ends.
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def without_module(folder, name, body="raise ImportError"):
    """Environment variables under which importing `name` runs `body` instead."""
    (folder / "shadow").mkdir()
    (folder / "shadow" / f"{name}.py").write_text(body)
    return {"PYTHONPATH": str(folder / "shadow")}


def rows_of(folder):
    """Without the one column that differs from run to run."""
    with (folder / "results.csv").open(newline="") as file:
        return [row | {"seconds": None} for row in csv.DictReader(file)]


def results_in(folder):
    return {path: path.stat().st_mtime_ns for path in folder.glob("*/result.json")}


@cache
def _evolved_grid():
    """What `evolve` gives for each row of the grid."""
    return {
        (rules, nodes, seed): fastbrain.evolve(nodes, seed=seed, rules=rules, generations=25)
        for seed in (1, 2, 3)
        for rules in ("standard", "classic")
        for nodes in (1000, 10**6)
    }


def assert_equals_evolve(folder):
    rows, expected = rows_of(folder), _evolved_grid()
    assert [(row["rules"], int(row["nodes"]), int(row["seed"])) for row in rows] == list(expected)
    for row, result in zip(rows, expected.values(), strict=True):
        run = folder / f"{row['rules']}-{row['nodes']}-seed{row['seed']}"
        assert (row["complete"], row["error"]) == (str(result.complete).lower(), "")
        assert fastbrain.load(run / "mouse.brain") == result.brain
        assert (
            (run / "history.csv").read_text().count("\n") - 1 == int(row["generations"]) == result.generations
        )


def history_of(run):
    return list(RunFolder(run).records())


def first_win(run):
    return next(record for record in history_of(run) if record.mutant_won)


def live_in(brain):
    graph = brain.to_networkx()
    return {*model.SENSORS, *(number for sensor in model.SENSORS for number in nx.descendants(graph, sensor))}


def assert_uniform(counts, chance=0):
    variance = counts.mean() * (1 - chance)
    chi_square, freedom = ((counts - counts.mean()) ** 2 / variance).sum(), len(counts) - 1
    assert abs(chi_square - freedom) < 4.5 * np.sqrt(2 * freedom)
