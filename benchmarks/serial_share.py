"""How much of a `growth` generation cannot run on another core.

That is all but the time in compiled code, which holds no GIL. Each function's quickest call stands for the
cost of calling it, and counts as serial, as does writing the files.
"""

import sys
import tempfile
import time
from collections import defaultdict
from contextlib import ExitStack, closing
from unittest.mock import patch

from numba.extending import is_jitted

import fastbrain


def serial_share(seeds: range = range(1, 6), generations: int = 1000) -> float:
    fastbrain.evolve(10**6, rules="growth", generations=50)
    calls: dict[object, list[float]] = defaultdict(list)

    def clocked(function):
        def call(*arguments):
            started = time.perf_counter()
            result = function(*arguments)
            calls[function].append(time.perf_counter() - started)
            return result

        return call

    total = 0.0
    with ExitStack() as stack:
        for module in [each for name, each in sys.modules.items() if name.startswith("fastbrain.")]:
            is_off_the_main_thread = not module.__name__.startswith(("fastbrain.views", "fastbrain.storage"))
            for name, function in list(vars(module).items()):
                if is_off_the_main_thread and is_jitted(function) and function.signatures:
                    stack.enter_context(patch.object(module, name, clocked(function)))
        for seed in seeds:
            out = stack.enter_context(tempfile.TemporaryDirectory())
            events = fastbrain.evolve_events(10**6, seed=seed, rules="growth", threads=1, out=out)
            with closing(events):
                next(events)
                started = time.perf_counter()
                for event in events:
                    if isinstance(event, fastbrain.Generation):
                        ended = time.perf_counter()
                        if event.record.generation == generations:
                            break
            total += ended - started
    return 1 - sum(sum(times) - len(times) * min(times) for times in calls.values()) / total
