import json
import signal

import pandas as pd
import psutil
import pytest
from PIL import Image

import fastbrain
from fastbrain import FastbrainError
from support import (
    GRID,
    ROOT,
    assert_equals_evolve,
    posix_only,
    results_in,
    rows_of,
    wait_until,
)


@posix_only
@pytest.mark.parametrize("number", [signal.SIGINT, getattr(signal, "SIGKILL", None)])
def test_a_stopped_sweep_does_only_what_is_missing(tmp_path, start, cli, refused, number):
    process = start(*GRID, "--out", "out")
    wait_until(lambda: len(results_in(tmp_path / "out")) >= 2)
    workers = psutil.Process(process.pid).children()
    process.send_signal(number)
    assert "Traceback" not in process.communicate()[1]
    assert process.returncode == (130 if number == signal.SIGINT else -number)
    wait_until(lambda: not any(each.is_running() and each.status() != "zombie" for each in workers))

    before = results_in(tmp_path / "out")
    result = cli(*GRID, "--out", "out", "--json")
    assert "1,000; 1,000,000" in result.stderr
    assert before.items() < results_in(tmp_path / "out").items()
    assert len(json.loads(result.stdout)["runs"]) == 12
    assert_equals_evolve(tmp_path / "out")
    assert Image.open(tmp_path / "out" / "learning.png").convert("L").getextrema()[0] < 100
    assert "a run of 25 generations, so the limit cannot be 24" in refused(*GRID[:-1], 24, "--out", "out")


@pytest.mark.slow
def test_any_rule_and_the_maze_can_be_swept_and_more_values_run_only_what_is_new(tmp_path, cli):
    (tmp_path / "=my.maze").write_text((ROOT / "examples" / "corridors.maze").read_text())
    mazes = ("--maze", "open", "--maze", "=my.maze")
    sweep = ("sweep", "--nodes", "1k", "--rules", "standard", "--generations", 6, "--out", "out", *mazes)
    cli(*sweep, "--seeds", 1, "--set", "site_exponent=0,1.25")
    before = results_in(tmp_path / "out")
    more = cli(*sweep, "--seeds", 2, "--set", "site_exponent=1.25,2", "--set", "patience=none,200", "--json")
    assert "which has 2 of them" in more.stderr
    assert before.items() < results_in(tmp_path / "out").items()

    rows, table = json.loads(more.stdout)["runs"], rows_of(tmp_path / "out")
    assert len(rows) == len(table) == 2 + 16
    assert {(row["site_exponent"], row["patience"], row["maze"]) for row in table if row["seed"] == "2"} == {
        (exponent, patience, maze)
        for exponent in ("1.25", "2")
        for patience in ("none", "200")
        for maze in ("open", "'=my.maze")
    }
    for row in rows[:4] + rows[-2:]:
        changes = {name: row[name] for name in ("site_exponent", "patience")}
        maze = "open" if row["maze"] == "open" else tmp_path / row["maze"]
        alone = fastbrain.evolve(
            1000, seed=row["seed"], rules="standard", set=changes, generations=6, maze=maze
        )
        assert fastbrain.load(tmp_path / "out" / row["run"]) == alone.brain
        assert not alone.sample or row["found"] == pytest.approx(alone.sample.brain.share_found, abs=1e-6)
    assert "site_exponent" in (tmp_path / "out" / "outcome.svg").read_text("utf-8")
    assert Image.open(tmp_path / "out" / "outcome.png").convert("L").getextrema()[0] < 100

    run = tmp_path / "out" / rows[2]["run"]
    assert fastbrain.test(run, mazes=5).maze == "in =my.maze"
    assert "Edited" not in fastbrain.draw(run).source
    assert "has been thinned" in fastbrain.report(run).read_text("utf-8")


@pytest.mark.slow
def test_a_sweep_from_python_is_a_data_frame_and_writes_nothing_unasked(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    frame = pd.DataFrame(fastbrain.sweep([25, 1e6], 2, set={"margin": [1, 5]}, generations=2, workers=1))
    assert frame.groupby(["nodes", "margin"]).size().tolist() == [2] * 4
    assert frame["score"].between(-10, 100).all() and frame["error"].isna().all()
    assert not list(tmp_path.iterdir())


@pytest.mark.slow
def test_a_swept_rule_takes_a_list_that_looks_like_thousands(tmp_path, cli):
    sweep = ("sweep", "--nodes", 25, "--seeds", 1, "--generations", 1, "--out", "sweep", "--json")
    runs = json.loads(cli(*sweep, "--set", "patience=5,100").stdout)["runs"]
    assert [run["patience"] for run in runs] == [5, 100]
    with pytest.raises(FastbrainError, match="is not a run folder: it holds a sweep"):
        fastbrain.report(tmp_path / "sweep")
