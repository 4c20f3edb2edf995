import os

import pytest

from fastbrain.simulation import workers
from fastbrain.simulation.workers import Workers

VERSION_1 = "5:memory:/other\n4:cpu,cpuacct:/docker/1f"


@pytest.fixture(autouse=True)
def sixteen_cores(tmp_path, monkeypatch):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(16), raising=False)
    monkeypatch.setattr(workers, "CGROUP_LIST", tmp_path / "memberships")
    monkeypatch.setattr(workers, "CGROUP_ROOT", tmp_path)
    monkeypatch.delenv("NUMBA_NUM_THREADS", raising=False)


@pytest.mark.parametrize(("setting", "threads"), [("3", 3), ("64", 16), ("0", 16), ("", 16), ("many", 16)])
def test_numbas_setting_limits_the_threads(monkeypatch, setting, threads):
    monkeypatch.setenv("NUMBA_NUM_THREADS", setting)
    with Workers() as workers:
        assert workers.count == threads


@pytest.mark.parametrize(
    ("memberships", "files", "expected"),
    [
        ("0::/", {"cpu.max": "250000 100000"}, 3),
        ("0::/", {"cpu.max": "10000 100000"}, 1),
        ("0::/", {"cpu.max": "max 100000"}, 16),
        ("0::/pod/job", {"pod/cpu.max": "400000 100000", "pod/job/cpu.max": "800000 100000"}, 4),
        ("0::/ours", {"theirs/cpu.max": "100000 100000"}, 16),
        (VERSION_1, {"cpu,cpuacct/cpu.cfs_quota_us": "100", "cpu,cpuacct/cpu.cfs_period_us": "50"}, 2),
        (VERSION_1, {"cpu,cpuacct/cpu.cfs_quota_us": "-1", "cpu,cpuacct/cpu.cfs_period_us": "50"}, 16),
    ],
)
def test_a_containers_quota_limits_the_cores(tmp_path, memberships, files, expected):
    for name, text in (files | {"memberships": memberships}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text + "\n")
    assert workers.usable_cores() == expected


@pytest.mark.parametrize("threads", [1, 2])
def test_a_stop_iteration_does_not_end_a_list_of_tasks(threads):
    with Workers(threads) as workers, pytest.raises((StopIteration, RuntimeError)):
        workers.map(next, [iter([1]), iter([])])
