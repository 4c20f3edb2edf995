"""Threads for the kernel, which runs without the GIL."""

import threading
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Self, TypeVar

from fastbrain.base.cores import usable_cores
from fastbrain.base.errors import whole_in_range
from fastbrain.base.limits import MAX_THREADS

Item = TypeVar("Item")
Value = TypeVar("Value")


class Workers:
    """A thread pool. Its tasks should ask `stopped` now and then, and give up once the pool is closing."""

    def __init__(self, threads: int | None = None) -> None:
        threads = usable_cores() if threads is None else threads
        self.count = whole_in_range("the number of threads", threads, 1, MAX_THREADS)
        self.pool = ThreadPoolExecutor(self.count)
        self._stop = threading.Event()
        self.stopped = self._stop.is_set

    def map(self, function: Callable[[Item], Value], items: Iterable[Item]) -> list[Value]:
        return list(self.pool.map(function, items) if self.count > 1 else map(function, items))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stop.set()
        self.pool.shutdown(cancel_futures=True)
