"""Sweeps on a real Dask cluster, on loopback."""

import json
import socket
import subprocess
import sys
import warnings

import distributed
import pytest

from support import (
    GRID,
    assert_equals_evolve,
    next_line,
    posix_only,
    results_in,
    rows_of,
    wait_until,
    without_module,
)

DASK = [sys.executable, "-m", "dask"]


@pytest.fixture
def cluster(tmp_path, start):
    """A real scheduler on loopback, and a function that adds a worker with no sight of our folder."""
    address_file = tmp_path / "scheduler.json"
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL, "program": DASK}
    loopback = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
    impatient = {"DASK_DISTRIBUTED__SCHEDULER__ALLOWED_FAILURES": "0"}  # One death, and Dask gives a job up.
    scheduler = start(
        "scheduler", *loopback, "--port", 0, "--scheduler-file", address_file, env=impatient, **quiet
    )
    wait_until(lambda: address_file.exists() and address_file.read_text().endswith("}"))
    address = json.loads(address_file.read_text())["address"]

    def add_workers(count, env=None):
        workers = [
            start("worker", address, *loopback, "--nthreads", 1, "--no-nanny", env=env, **quiet)
            for _ in range(count)
        ]
        with (
            warnings.catch_warnings(action="ignore"),
            distributed.Client(address, set_as_default=False) as client,
        ):
            client.wait_for_workers(count, timeout=60)
        return workers

    return scheduler, address, add_workers


@posix_only
def test_a_cluster_gives_the_same_rows_though_a_worker_dies(tmp_path, cli, start, cluster):
    _, address, add_workers = cluster
    workers = add_workers(2)
    cli(*GRID[:-1], 1, "--out", "out", "--scheduler", address, process=True)  # To be carried further.
    before = results_in(tmp_path / "out")
    process = start(*GRID, "--out", "out", "--scheduler", address)
    wait_until(lambda: results_in(tmp_path / "out") != before)
    workers[0].kill()
    assert "Traceback" not in process.communicate(timeout=200)[1]
    assert process.returncode == 0
    assert_equals_evolve(tmp_path / "out")


@posix_only
def test_a_worker_of_another_version_and_a_lost_scheduler(tmp_path, start, refused, cluster):
    scheduler, address, add_workers = cluster
    waiting = start(*GRID, "--out", "out", "--scheduler", address)
    assert "waiting for one" in next_line(waiting.stderr)
    assert waiting.interrupt() == 130

    (worker,) = add_workers(1, env=without_module(tmp_path, "fastbrain", "__version__ = '0.0.1'"))
    assert "has fastbrain 0.0.1" in refused(*GRID, "--scheduler", address, process=True)
    worker.terminate()
    worker.wait()

    process = start(
        *GRID, "--out", "out", "--scheduler", address, env={"DASK_DISTRIBUTED__COMM__TIMEOUTS__CONNECT": "1s"}
    )
    assert any("into" in line for line in process.stderr)
    scheduler.kill()
    assert process.stderr.read().startswith("Error: lost the scheduler")


@posix_only
@pytest.mark.parametrize(("package", "name"), [("python", "Python"), ("dask", "Dask")])
@pytest.mark.slow
def test_another_python_or_dask_is_named_before_any_code_is_sent(tmp_path, refused, cluster, package, name):
    """The worker claims another version, and crashes on bytecode as another Python would."""
    foreign = f"""
import os, cloudpickle.cloudpickle, distributed.versions as versions
real = versions.get_package_info
versions.get_package_info = lambda packages: real(packages) | {{"{package}": "3.99"}}
cloudpickle.cloudpickle._make_function = lambda *_: os._exit(11)
"""
    _, address, add_workers = cluster
    (worker,) = add_workers(1, env=without_module(tmp_path, "sitecustomize", foreign))
    assert f"has {name} 3.99, but this is {name} " in refused(*GRID, "--scheduler", address, process=True)
    assert worker.poll() is None


@posix_only
@pytest.mark.parametrize(("deaths", "error"), [(1, ""), (2, "its workers kept dying")])
@pytest.mark.slow
def test_a_run_whose_workers_died_is_sent_again(tmp_path, cli, cluster, deaths, error):
    fatal = f"""
import os, pathlib
from fastbrain.sweeps import jobs
def run_job(job, real=jobs.run_job):
    if job.settings["seed"] == 2 and len(list(pathlib.Path().glob("*.died"))) < {deaths}:
        pathlib.Path(f"{{os.getpid()}}.died").touch()
        os._exit(9)
    return real(job)
jobs.run_job = run_job
"""
    _, address, add_workers = cluster
    add_workers(deaths + 1, env=without_module(tmp_path, "sitecustomize", fatal))
    sweep = (
        "sweep",
        "--nodes",
        "1M",
        "--seeds",
        3,
        "--rules",
        "standard",
        "--generations",
        2,
        "--out",
        "out",
    )
    cli(*sweep, "--scheduler", address, code=1 if error else 0)
    assert [row["error"].partition(",")[0] for row in rows_of(tmp_path / "out")] == ["", error, ""]
    assert len(list(tmp_path.glob("*.died"))) == deaths


@pytest.mark.slow
def test_no_scheduler_and_no_extra(tmp_path, refused):
    assert "cannot reach" in refused(*GRID, "--scheduler", "nonsense://127.0.0.1:1", process=True)
    with socket.socket() as ours:  # Bound but not listening, so nobody else can be there.
        ours.bind(("127.0.0.1", 0))
        assert "no answer" in refused(
            *GRID, "--scheduler", f"127.0.0.1:{ours.getsockname()[1]}", process=True
        )
    assert "[cluster]" in refused(*GRID, "--scheduler", "x", env=without_module(tmp_path, "distributed"))
    assert not (tmp_path / "runs").exists()
