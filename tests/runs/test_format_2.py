"""data/format-2 was written by release 0.2.0. It must always open, so never remake it."""

import json
import re
import shutil
from dataclasses import replace

import pytest

import fastbrain
from fastbrain import GROWTH, FastbrainError
from fastbrain.evolution.rules import RULES
from support import DATA, ROOT, digest_of_run, records_of, results_in, snapshot

pytestmark = pytest.mark.slow


@pytest.fixture
def old(tmp_path):
    return shutil.copytree(DATA / "format-2", tmp_path / "old")


def test_standard_gives_the_log_and_the_brain_that_it_gave_then(tmp_path):
    run = fastbrain.evolve(500, seed=4, rules="standard", generations=60, out=tmp_path)
    assert digest_of_run(run) == "ad98eae26c144f31"


def test_the_changelogs_options_give_the_rules_that_growth_had_then(old):
    typed = re.findall(r"--set (\w+)=(\w+)", (ROOT / "CHANGELOG.md").read_text("utf-8"))
    changes = {name: RULES[name].parsed(name, value) for name, value in typed if name != "sittings"}
    then = fastbrain.resume(old / "growth-run").settings.rules
    assert replace(GROWTH, **changes) == replace(then, min_rounds=50, site_exponent=0)


@pytest.mark.parametrize(("name", "generations"), [("growth-run", 12), ("standard-run", 3)])
def test_a_run_opens_whole_and_goes_on_under_the_values_that_it_recorded(old, name, generations):
    run, before = old / name, records_of(old / name)
    recorded = json.loads((run / "run.json").read_text())["settings"]["rules"]
    assert fastbrain.load(run) == fastbrain.load(run / f"mouse.brain.v{generations + 1}")

    result = fastbrain.resume(run, generations=60)
    assert result.settings.rules.to_dict().items() >= recorded.items()
    assert all(records_of(run)[name].startswith(content) for name, content in before.items())
    unbroken = fastbrain.evolve(result.settings)
    assert result.history[generations:] == unbroken.history[generations:]


def test_a_sweep_opens_whole_and_can_gain_seeds(old):
    sweep = old / "sweep"
    before = {path.parent.name: json.loads(path.read_text()) for path in results_in(sweep)}
    rows = fastbrain.sweep(25, 2, rules=["growth", "standard"], generations=3, out=sweep, workers=1)
    by_name = {row["run"]: row for row in rows}
    assert len(rows) == 5 and all(by_name[name].items() >= row.items() for name, row in before.items())
    first, added = (
        json.loads((sweep / f"growth-25-seed{seed}" / "run.json").read_text())["settings"]["rules"]
        for seed in (1, 2)
    )
    assert added.items() >= first.items() and not added["own_control"]


def test_a_history_that_only_its_own_release_can_rebuild_is_left_alone(old):
    run = old / "growth-run-with-a-win"
    (run / "history.csv").rename(run / "unreadable.csv")
    before = snapshot(run) | {run / ".lock": b""}
    for limit in (1, 60):
        with pytest.raises(FastbrainError, match=r"nothing was changed; fastbrain 0\.2\.0 evolved it"):
            fastbrain.resume(run, generations=limit)
    assert snapshot(run) | {run / ".lock": b""} == before


def test_a_history_that_this_release_reproduces_is_rebuilt(old):
    run, before = old / "standard-run", records_of(old / "standard-run")
    (run / "history.csv").unlink()
    fastbrain.resume(run)
    assert records_of(run) == before
