"""data/format-3 was written by release 0.3.0. It must always open, so never remake it."""

import json
import shutil

import pytest

import fastbrain
from support import DATA, records_of, results_in

pytestmark = pytest.mark.slow


@pytest.fixture
def old(tmp_path):
    return shutil.copytree(DATA / "format-3", tmp_path / "old")


def test_a_run_goes_on_and_keeps_once_what_it_cannot_know_for_its_own(old, tmp_path):
    run = old / "run"
    before = {f"kept-{name}": (run / name).read_bytes() for name in ("brain.gv", "run.json")}
    for generations in (7, 8):
        fastbrain.resume(run, generations=generations)
    unbroken = fastbrain.evolve(25, seed=1, maze="fence", generations=8, out=tmp_path / "unbroken")
    assert records_of(run) == records_of(unbroken.folder)
    assert {path.name: path.read_bytes() for path in run.glob("kept-*")} == before


def test_a_sweep_opens_whole_and_can_gain_seeds(old):
    sweep = old / "sweep"
    before = {path.parent.name: json.loads(path.read_text()) for path in results_in(sweep)}
    rows = fastbrain.sweep(25, 3, generations=3, out=sweep, workers=1)
    assert [row["seed"] for row in rows] == [1, 2, 3]
    assert all(row.items() >= before[row["run"]].items() for row in rows[:2])
    assert {path.name for path in sweep.glob("kept-*")} == {"kept-summary.csv", "kept-sweep.json"}
