"""Threads for the kernel, which runs without the GIL, and how many this process may keep busy."""

import math
import os
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Self, TypeVar

from fastbrain.base.errors import whole_in_range
from fastbrain.base.limits import MAX_THREADS

Item = TypeVar("Item")
Value = TypeVar("Value")


def in_turn(function: Callable[[Item], Value], items: Iterable[Item]) -> list[Value]:
    """As `Workers.map`, on this thread. Unlike the built-in `map`, it lets a StopIteration out."""
    return [function(item) for item in items]


class Workers:
    """A thread pool. Its jobs should ask `stopped` now and then, and give up once the pool is closing."""

    def __init__(self, threads: int | None = None) -> None:
        self.count = cores_to_use("the number of threads", threads)
        self.pool = ThreadPoolExecutor(self.count)
        self._stop = threading.Event()
        self.stopped = self._stop.is_set

    def map(self, function: Callable[[Item], Value], items: Iterable[Item]) -> list[Value]:
        return list(self.pool.map(function, items)) if self.count > 1 else in_turn(function, items)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stop.set()
        self.pool.shutdown(cancel_futures=True)


CGROUP_LIST = Path("/proc/self/cgroup")  # Names the Linux control groups that this process is in.
CGROUP_ROOT = Path("/sys/fs/cgroup")  # Holds a folder for each control group.


def cores_to_use(name: str, asked_for: int | None) -> int:
    return usable_cores() if asked_for is None else whole_in_range(name, asked_for, 1, MAX_THREADS)


def usable_cores() -> int:
    """The least of the cores allowed to it, its container's CPU quota, and NUMBA_NUM_THREADS.

    loky.cpu_count reads only the top control group's quota, and so misses a limit set on a job or a pod.
    """
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    limits = [cores, MAX_THREADS, *_quotas()]
    with suppress(KeyError, ValueError):
        limits.append(int(os.environ["NUMBA_NUM_THREADS"]))
    return min(limit for limit in limits if limit > 0)


def _quotas() -> Iterator[int]:
    """In whole cores. A group with no quota has no file, or says "max" or -1."""
    for group in _control_groups():
        for files in (["cpu.max"], ["cpu.cfs_quota_us", "cpu.cfs_period_us"]):  # Versions 2 and 1.
            with suppress(OSError, ValueError):
                quota, period = b" ".join((group / name).read_bytes() for name in files).split()
                yield math.ceil(int(quota) / int(period))


def _control_groups() -> Iterator[Path]:
    """The folders of this process's Linux control group for CPU time, and of each group above it."""
    with suppress(OSError):
        for line in os.fsdecode(CGROUP_LIST.read_bytes()).splitlines():
            _, controllers, name = line.split(":", 2)
            if not controllers or "cpu" in controllers.split(","):
                own = Path(name.lstrip("/"))
                yield from (CGROUP_ROOT / controllers / group for group in (own, *own.parents))
