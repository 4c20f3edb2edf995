"""How much of a generation cannot run on another core.

That is all but the time in compiled code, which holds no GIL. Each function's quickest call stands for the
cost of calling it, and counts as serial, as does writing the files.
"""

import sys
import tempfile
import time
from collections import defaultdict
from contextlib import ExitStack, closing
from functools import cache
from unittest.mock import patch

from numba.extending import is_jitted

import fastbrain
from fastbrain import Generation


@cache
def _generations_before_exam(seed: int) -> int:
    history = fastbrain.evolve(10**6, seed=seed).history
    return next(record.generation for record in history if record.exam_failed_at or record.exam_found) - 1


def generations_seconds(seed: int, threads: int) -> float:
    """Of a default million-neuron run, logged and saved, until it first sits the exam."""
    last = _generations_before_exam(seed)
    with (
        tempfile.TemporaryDirectory() as out,
        closing(fastbrain.evolve_events(10**6, seed=seed, threads=threads, out=out)) as events,
    ):
        next(events)
        started = time.perf_counter()
        next(each for each in events if isinstance(each, Generation) and each.record.generation == last)
        return time.perf_counter() - started


def serial_share(seeds: range) -> float:
    for seed in seeds:
        _generations_before_exam(seed)  # Now, so that its calls are not clocked.
    calls: dict[object, list[float]] = defaultdict(list)

    def clocked(function):
        def call(*arguments):
            started = time.perf_counter()
            result = function(*arguments)
            calls[function].append(time.perf_counter() - started)
            return result

        return call

    with ExitStack() as stack:
        for module in [each for name, each in sys.modules.items() if name.startswith("fastbrain.")]:
            is_off_the_main_thread = not module.__name__.startswith(("fastbrain.views", "fastbrain.storage"))
            for name, function in list(vars(module).items()):
                if is_off_the_main_thread and is_jitted(function) and function.signatures:
                    stack.enter_context(patch.object(module, name, clocked(function)))
        total = sum(generations_seconds(seed, 1) for seed in seeds)
    return 1 - sum(sum(times) - len(times) * min(times) for times in calls.values()) / total
