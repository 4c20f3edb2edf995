"""data/format-1 was written by release 0.1.0. It must always open, so never remake it."""

import json
import os
import shutil
from dataclasses import replace

import pytest

import fastbrain
from fastbrain import CLASSIC, STANDARD, FastbrainError
from support import DATA, ROOT, digest_of_run, records_of, results_in

pytestmark = pytest.mark.slow

AS_RELEASED = replace(STANDARD, sittings=None)


@pytest.fixture
def old(tmp_path):
    return shutil.copytree(DATA / "format-1", tmp_path / "old")


@pytest.mark.parametrize(
    ("arguments", "digest"),
    [
        ({"nodes": 10**6, "seed": 1, "rules": AS_RELEASED}, "9024dabd983c6d0a"),
        ({"nodes": 500, "seed": 2, "rules": AS_RELEASED, "generations": 80}, "b7294e6aecb5ca45"),
        (
            {"nodes": 10**6, "seed": 2, "rules": AS_RELEASED, "maze": "walls", "generations": 50},
            "edc743d4cc938731",
        ),
        ({"nodes": 25, "seed": 2, "rules": CLASSIC, "generations": 8}, "1c198060fbf57632"),
    ],
)
def test_a_seed_gives_the_log_and_the_brain_that_it_gave_then(tmp_path, arguments, digest):
    assert digest_of_run(fastbrain.evolve(**arguments, out=tmp_path)) == digest


def test_a_run_opens_whole_and_goes_on_under_its_own_rules(old, tmp_path):
    run, before = old / "run", records_of(old / "run")
    (run / "mouse.brain.v2").unlink()
    os.link(run / "mouse.brain.v1", run / "mouse.brain.v2")
    assert fastbrain.load(run) == fastbrain.load(run / "mouse.brain.v4")

    result = fastbrain.resume(run, generations=5)
    assert (result.seed, result.settings.rules, result.settings.rules.label) == (3, AS_RELEASED, "standard")
    assert [record.generation for record in result.history] == [1, 2, 3, 4, 5]
    old_rows = before.pop("history.csv").splitlines()[1:]
    assert records_of(run)["history.csv"].splitlines()[1:4] == [row + b",,,," for row in old_rows]
    assert all(records_of(run)[name].startswith(content) for name, content in before.items())
    assert result.history[-1].tried is not None and result.lineage.tried is None
    unbroken = fastbrain.evolve(result.settings, out=tmp_path / "unbroken").folder
    assert records_of(run) | {"history.csv": 0} == records_of(unbroken) | {"history.csv": 0}
    assert (run / "mouse.brain.v2").stat().st_nlink == 1
    stretches = json.loads((run / "run.json").read_text())["stretches"]
    assert [(each["from_generation"], each["fastbrain"]) for each in stretches] == [
        (1, "0.1.0"),
        (4, fastbrain.__version__),
    ]
    assert stretches[1]["numba"] and stretches[1]["numpy"]


def test_a_finished_run_keeps_its_maze_and_its_exam_until_its_brain_is_edited(old):
    run = old / "finished-run"
    assert fastbrain.resume(run).settings.rules == CLASSIC
    assert "Exam: 20,000 of 20,000 mazes won in corridors.maze" in fastbrain.draw(run).source
    assert "corridors.maze" in fastbrain.report(run).read_text("utf-8")
    final = run / "mouse.brain.v2"
    final.write_text(final.read_text().replace("-> 3", "-> 2"))
    assert "Exam" not in fastbrain.draw(run).source
    with pytest.raises(FastbrainError, match="edited"):
        fastbrain.resume(run)


def test_a_rule_missing_from_a_classic_run_is_not_taken_from_standard(old):
    manifest = old / "finished-run" / "run.json"
    manifest.write_text(manifest.read_text().replace('"site_exponent": 0.0,', ""))
    with pytest.raises(FastbrainError, match="'site_exponent' is missing"):
        fastbrain.resume(manifest.parent)


def test_a_sweep_opens_whole_and_can_be_completed(old):
    sweep, maze = old / "sweep", ROOT / "examples" / "corridors.maze"
    lost = fastbrain.load(sweep / "standard-25-seed2" / "mouse.brain")
    shutil.rmtree(sweep / "standard-25-seed2")
    before = {path.parent.name: json.loads(path.read_text()) for path in results_in(sweep)}

    rows = fastbrain.sweep([25, 10**6], 3, rules="standard", generations=3, maze=maze, out=sweep, workers=1)
    assert [row["version"] == "0.1.0" for row in rows] == [True, True, False, True, False, False]
    assert all(row.items() >= before.get(row["run"], {}).items() and row["score"] is not None for row in rows)
    assert fastbrain.load(sweep / "standard-25-seed2") == lost
    for row in rows:
        assert fastbrain.load(sweep / row["run"]) == fastbrain.load(sweep / row["run"] / "mouse.brain")
        assert fastbrain.test(sweep / row["run"], mazes=1).maze == "in corridors.maze"
    assert fastbrain.report(sweep / "standard-25-seed1").exists()
