import json
import math
import signal

import psutil
import pytest
from PIL import Image

from fastbrain.sweeps.figures import table_text
from fastbrain.sweeps.grid import Row
from fastbrain.sweeps.summary import estimate, summarise
from support import GRID, assert_equals_evolve, posix_only, results_in, rows_of, wait_until, without_module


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
    assert Image.open(tmp_path / "out" / "finished.png").convert("L").getextrema()[0] < 100
    assert "other settings: generations 25, not 26" in refused(*GRID, "--generations", 26, "--out", "out")


@pytest.mark.parametrize("failure", ["raise RuntimeError('bad luck')", "os._exit(9)"])
def test_one_failing_run_does_not_stop_the_rest(tmp_path, cli, failure):
    sabotage = f"""
import os
from fastbrain.sweeps import grid
def evolve(*arguments, real=grid.evolve, **options):
    if options["seed"] == 2:
        {failure}
    return real(*arguments, **options)
grid.evolve = evolve
"""
    arguments = ("sweep", "--nodes", "1M", "--seeds", 4, "--generations", 2)
    result = cli(*arguments, code=1, env=without_module(tmp_path, "sitecustomize", sabotage))
    (folder,) = (tmp_path / "runs").iterdir()
    assert "0 of 4, 1 failed" in result.stdout
    assert [bool(row["error"]) for row in rows_of(folder)] == [False, True, False, False]
    cli(*arguments)
    assert [row["error"] for row in rows_of(folder)] == [""] * 4


def test_a_median_interval_is_the_textbooks():
    assert estimate(range(1, 21)) == (10.5, 6, 15)
    assert estimate(range(1, 7)) == (3.5, 1, 6)
    assert estimate(range(1, 6)) == (3, None, None)
    assert estimate(range(1, 101)) == (50.5, 40, 61)


def test_unfinished_and_failed_runs_stay_in_the_median():
    rows = [
        Row(25, "classic", 1, True, 10, 1.0),
        Row(25, "classic", 2, False, 99, 9.0),
        Row(25, "classic", 3, error="x"),
    ]
    assert estimate(summarise(rows)["classic", 25].generations).median == math.inf
    assert table_text(summarise(rows)).endswith("1 of 3, 1 failed  not reached               not reached")
