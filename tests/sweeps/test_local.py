"""A sweep's worker processes on this machine."""

import sys
from types import SimpleNamespace

import loky
import pytest

from fastbrain.sweeps import local
from support import (
    posix_only,
    rows_of,
    without_module,
)


@pytest.mark.parametrize(("platform", "expected"), [("win32", 61), ("linux", 100)])
def test_only_windows_gets_fewer_workers_than_were_asked_for(monkeypatch, platform, expected):
    """Python's own process pool allows no more than 61 on Windows."""

    def instead_of_starting(pool, max_workers, **_):
        raise RuntimeError(f"a pool of {max_workers} workers")

    monkeypatch.setattr(local, "sys", SimpleNamespace(platform=platform))
    monkeypatch.setattr(loky.ProcessPoolExecutor, "__init__", instead_of_starting)
    with pytest.raises(RuntimeError, match=f"a pool of {expected} workers"):
        list(local.run_locally(iter([]), 100))


@posix_only
@pytest.mark.slow
def test_ctrl_c_does_not_reach_a_worker_that_is_still_starting(tmp_path, cli):
    """A worker's imports take a second, and Ctrl-C in that time would print its traceback."""
    ctrl_c_in_each_worker = (
        "import os, signal, sys\n"
        "if 'loky.backend.popen_loky_posix' in sys.orig_argv:\n"
        "    open('signalled', 'w').close()\n"
        "    os.kill(os.getpid(), signal.SIGINT)"
    )
    env = without_module(tmp_path, "sitecustomize", ctrl_c_in_each_worker)
    cli("sweep", "--nodes", "1M", "--seeds", 1, "--generations", 1, "--out", "out", env=env)
    assert (tmp_path / "signalled").exists()
    assert [row["error"] for row in rows_of(tmp_path / "out")] == [""]


@pytest.mark.parametrize("failure", ["raise RuntimeError('bad luck')", "os._exit(9)"])
@pytest.mark.slow
def test_one_failing_run_does_not_stop_the_rest(tmp_path, cli, quick_sweeps, failure):
    """The first sweep has real workers. Only the second, which repeats the failed run, is a quick one."""
    sabotage = f"""
import os
from fastbrain.sweeps import jobs
def evolve(*arguments, real=jobs.evolve_events, **options):
    if arguments[0].seed == 2:
        {failure}
    return real(*arguments, **options)
jobs.evolve_events = evolve
"""
    arguments = ("sweep", "--nodes", "1M", "--seeds", 4, "--rules", "standard", "--generations", 2)
    result = cli(*arguments, code=1, env=without_module(tmp_path, "sitecustomize", sabotage))
    (folder,) = (tmp_path / "runs").iterdir()
    assert "0 of 4, 1 failed" in result.stdout
    assert [bool(row["error"]) for row in rows_of(folder)] == [False, True, False, False]
    cli(*arguments)
    assert [row["error"] for row in rows_of(folder)] == [""] * 4


def test_a_script_can_sweep_a_world_of_its_own_with_no_guard(tmp_path, start):
    (tmp_path / "study.py").write_text(
        "import fastbrain\n"
        "class Line(fastbrain.World):\n"
        "    def maze(self, random): return [[0] * 9], (0, 4), (0, random.choice([0, 8]))\n"
        "print([row['error'] for row in fastbrain.sweep(25, 2, maze=Line(), generations=1, workers=1)])"
    )
    assert start("study.py", program=[sys.executable]).communicate(timeout=200) == ("[None, None]\n", "")
