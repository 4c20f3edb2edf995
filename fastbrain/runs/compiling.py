"""A first run's compiling, shared with a second process, whose half arrives through the cache."""

import gc
import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from functools import cache

import numpy as np

from fastbrain.base.jit import is_cache_cold
from fastbrain.base.streams import Stream
from fastbrain.brain import Brain
from fastbrain.evolution.contest import Control
from fastbrain.evolution.rules import GROWTH
from fastbrain.evolution.settings import Settings
from fastbrain.evolution.trial import Rounds, run_trial
from fastbrain.model import MIN_NODES
from fastbrain.runs.versions import content_of
from fastbrain.simulation.arena import Arena
from fastbrain.simulation.exam import warm_up
from fastbrain.simulation.player import never
from fastbrain.simulation.structs import EDGE, NEURON, NOBODY
from fastbrain.simulation.wiring import SKIP_BELOW_NOISE_SHARE, Wiring
from fastbrain.simulation.workers import usable_cores
from fastbrain.storage.brains import native_format
from fastbrain.views.text import status
from fastbrain.worlds.open_field import OpenField


def compile_for(first: Brain, arena: Arena) -> None:
    """Compile or load what a run needs, before its clock starts. Anything else compiles when first called."""
    _compile_the_trial(skips=first.nodes * SKIP_BELOW_NOISE_SHARE > first.connections + MIN_NODES)
    warm_up(arena, Wiring.of(first))


@cache
def _compile_the_trial(*, skips: bool) -> None:
    """It plays a wiring that is made by hand, since `Wiring.of` is the other process's to compile."""
    neurons, edges, noise_pool = np.zeros(NOBODY + 1, NEURON), np.zeros(0, EDGE), np.zeros(1, np.uint32)
    wiring = Wiring(np.arange(MIN_NODES), neurons, edges, noise_pool, -1e6 if skips else 0.0, 0b1111)
    with _second_process() if usable_cores() > 1 and is_cache_cold() else nullcontext():
        warm_up(OpenField(), wiring)
        next(run_trial([wiring] * 4, OpenField(), GROWTH, Stream(0), None, never))


@contextmanager
def _second_process() -> Iterator[None]:
    with subprocess.Popen([sys.executable, "-P", "-m", __name__], stderr=subprocess.DEVNULL) as other:
        try:
            yield
            other.wait()
        finally:
            other.kill()


def _compile_the_rest() -> None:
    brain = Brain.blank(9).hand_wired()
    native_format.read([content_of(brain).decode()])
    status.text_of(Rounds(np.zeros((4, 1)), np.zeros((4, 1)), np.zeros((4, 1), np.int64)))
    control = Control(brain, Settings(9, 0))
    for generation in range(1, 5):  # Enough for both a sprout and a rewiring.
        control.mutants(generation, 9)


if __name__ == "__main__":
    gc.disable()  # Compiling makes many objects, and this process is about to end.
    _compile_the_rest()
    os._exit(0)  # The run is waiting, and there is nothing to tidy.
