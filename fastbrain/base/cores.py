"""How many cores this process may keep busy.

loky knows about quotas too, but importing it would slow every start.
"""

import math
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from fastbrain.base.limits import MAX_THREADS

_MEMBERSHIPS, _GROUPS = Path("/proc/self/cgroup"), Path("/sys/fs/cgroup")


def usable_cores() -> int:
    """The least of the cores allowed to it, its container's CPU quota, and NUMBA_NUM_THREADS."""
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
    """Those that share out this process's CPU time: its own, and all above it."""
    with suppress(OSError):
        for line in os.fsdecode(_MEMBERSHIPS.read_bytes()).splitlines():
            _, controllers, name = line.split(":", 2)
            if not controllers or "cpu" in controllers.split(","):
                own = Path(name.lstrip("/"))
                yield from (_GROUPS / controllers / group for group in (own, *own.parents))
