"""A sweep's worker processes on this machine."""

import sys
from concurrent.futures.process import _MAX_WINDOWS_WORKERS
from types import SimpleNamespace

import pytest

from fastbrain.sweeps import local
from support import (
    posix_only,
    rows_of,
    without_module,
)


@pytest.mark.parametrize(("platform", "expected"), [("win32", _MAX_WINDOWS_WORKERS), ("linux", 100)])
def test_only_windows_gets_fewer_workers_than_were_asked_for(monkeypatch, platform, expected):
    sizes = []
    monkeypatch.setattr(local, "sys", SimpleNamespace(platform=platform))
    monkeypatch.setattr(local, "_until_a_crash", lambda _, workers: sizes.append(workers) or [])
    list(local.run_locally(iter([]), 100))
    assert sizes == [expected]


@posix_only
def test_workers_start_with_ctrl_c_blocked(tmp_path, start):
    """A worker's imports take a second, and Ctrl-C in that time would print its traceback."""
    (tmp_path / "masks.py").write_text(
        "import signal\n"
        "from loky.backend import get_context\n"
        "from fastbrain.sweeps.local import _Pool\n"
        "with _Pool(1, context=get_context('loky')) as pool:\n"
        "    print(signal.SIGINT in pool.submit(signal.pthread_sigmask, signal.SIG_BLOCK, []).result())"
    )
    assert start("masks.py", program=[sys.executable]).communicate(timeout=200) == ("True\n", "")


@pytest.mark.parametrize("failure", ["raise RuntimeError('bad luck')", "os._exit(9)"])
@pytest.mark.slow
def test_one_failing_run_does_not_stop_the_rest(tmp_path, cli, failure):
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
