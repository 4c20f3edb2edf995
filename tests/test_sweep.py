import csv
import json
import math
import signal
import socket
import subprocess
import sys

import distributed
import psutil
import pytest
from PIL import Image

import fastbrain
from fastbrain.sweeps.figures import table_text
from fastbrain.sweeps.grid import Row
from fastbrain.sweeps.summary import estimate, summarise
from support import posix_only, wait_until, without_module

GRID = ("sweep", "--nodes", "1k,1M", "--seeds", 3, "--rules", "standard,classic", "--generations", 25)
DASK = [sys.executable, "-m", "dask"]


def rows_of(folder):
    """Without the one column that differs from run to run."""
    with (folder / "results.csv").open(newline="") as file:
        return [row | {"seconds": None} for row in csv.DictReader(file)]


def results_in(folder):
    return {path: path.stat().st_mtime_ns for path in folder.glob("*/result.json")}


@pytest.fixture(scope="module")
def expected():
    """What `evolve` gives for each row of the grid."""
    return {
        (rules, nodes, seed): fastbrain.evolve(nodes, seed=seed, rules=rules, generations=25)
        for seed in (1, 2, 3)
        for rules in ("standard", "classic")
        for nodes in (1000, 10**6)
    }


def assert_equals_evolve(folder, expected):
    rows = rows_of(folder)
    assert [(row["rules"], int(row["nodes"]), int(row["seed"])) for row in rows] == list(expected)
    for row, result in zip(rows, expected.values(), strict=True):
        run = folder / f"{row['rules']}-{row['nodes']}-seed{row['seed']}"
        assert (row["complete"], row["error"]) == (str(result.complete).lower(), "")
        assert fastbrain.load(run / "mouse.brain") == result.brain
        assert (
            (run / "history.csv").read_text().count("\n") - 1 == int(row["generations"]) == result.generations
        )


@posix_only
@pytest.mark.parametrize("number", [signal.SIGINT, getattr(signal, "SIGKILL", None)])
def test_a_stopped_sweep_does_only_what_is_missing(tmp_path, start, cli, refused, expected, number):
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
    assert_equals_evolve(tmp_path / "out", expected)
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


@pytest.fixture
def cluster(tmp_path, start):
    """A real scheduler on loopback, and a function that adds a worker with no sight of our folder."""
    address_file = tmp_path / "scheduler.json"
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL, "program": DASK}
    loopback = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
    scheduler = start("scheduler", *loopback, "--port", 0, "--scheduler-file", address_file, **quiet)
    wait_until(lambda: address_file.exists() and address_file.read_text().endswith("}"))
    address = json.loads(address_file.read_text())["address"]

    def add_workers(count, env=None):
        workers = [
            start("worker", address, *loopback, "--nthreads", 1, "--no-nanny", env=env, **quiet)
            for _ in range(count)
        ]
        with distributed.Client(address, set_as_default=False) as client:
            client.wait_for_workers(count, timeout=60)
        return workers

    return scheduler, address, add_workers


@posix_only
def test_a_cluster_gives_the_same_rows_though_a_worker_dies(tmp_path, start, cluster, expected):
    _, address, add_workers = cluster
    workers = add_workers(2)
    process = start(*GRID, "--out", "out", "--scheduler", address)
    wait_until(lambda: results_in(tmp_path / "out"))
    workers[0].kill()
    assert "Traceback" not in process.communicate(timeout=200)[1]
    assert process.returncode == 0
    assert_equals_evolve(tmp_path / "out", expected)


@posix_only
def test_a_worker_of_another_version_and_a_lost_scheduler(tmp_path, start, refused, cluster):
    scheduler, address, add_workers = cluster
    waiting = start(*GRID, "--out", "out", "--scheduler", address)
    assert "waiting for one" in waiting.stderr.readline()
    assert waiting.interrupt() == 130

    (worker,) = add_workers(1, env=without_module(tmp_path, "fastbrain", "__version__ = '0.0.1'"))
    assert "has fastbrain 0.0.1" in refused(*GRID, "--scheduler", address)
    worker.terminate()
    worker.wait()

    process = start(
        *GRID, "--out", "out", "--scheduler", address, env={"DASK_DISTRIBUTED__COMM__TIMEOUTS__CONNECT": "1s"}
    )
    assert any("into" in line for line in process.stderr)
    scheduler.kill()
    assert process.stderr.read().startswith("Error: lost the scheduler")


def test_no_scheduler_and_no_extra(tmp_path, refused):
    assert "cannot reach" in refused(*GRID, "--scheduler", "nonsense://127.0.0.1:1")
    with socket.socket() as ours:  # Bound but not listening, so nobody else can be there.
        ours.bind(("127.0.0.1", 0))
        assert "no answer" in refused(*GRID, "--scheduler", f"127.0.0.1:{ours.getsockname()[1]}")
    assert "[cluster]" in refused(*GRID, "--scheduler", "x", env=without_module(tmp_path, "distributed"))
    assert not (tmp_path / "runs").exists()
