"""Compiling for a first run, on two cores.

This process compiles the kernel, while a second compiles the rest and leaves it in the compile cache.
"""

import gc
import os
import sys
from contextlib import ExitStack, suppress
from functools import cache
from subprocess import DEVNULL, Popen

import numpy as np

from fastbrain.base.jit import is_cache_cold
from fastbrain.base.streams import Stream
from fastbrain.brain import Brain
from fastbrain.evolution.contest import Control
from fastbrain.evolution.rules import GROWTH
from fastbrain.evolution.settings import Settings
from fastbrain.evolution.trial import run_trial
from fastbrain.model import MIN_NODES
from fastbrain.runs.versions import content_of
from fastbrain.simulation.exam import warm_up
from fastbrain.simulation.player import never
from fastbrain.simulation.structs import EDGE, NEURON, NOBODY
from fastbrain.simulation.wiring import Wiring, skips_quiet_ticks
from fastbrain.simulation.workers import usable_cores
from fastbrain.storage.brains import native_format
from fastbrain.worlds.open_field import OpenField


def compile_for(nodes: int) -> None:
    """Compile or load what a blank brain's run needs. Anything else is compiled when it is first called."""
    _compile_side_by_side(skips=skips_quiet_ticks(MIN_NODES, nodes))


@cache
def _compile_side_by_side(*, skips: bool) -> None:
    # This wiring is made by hand, since the other process is compiling `Wiring.of`.
    neurons, edges, noise_pool = np.zeros(NOBODY + 1, NEURON), np.zeros(0, EDGE), np.zeros(1, np.uint32)
    gap_scale = -1e6 if skips else 0.0  # It picks the kernel: any value but 0 skips quiet ticks.
    wiring = Wiring(np.arange(MIN_NODES), neurons, edges, noise_pool, gap_scale, idle_sensors=0b1111)
    with ExitStack() as ending:
        other = None
        with suppress(OSError):
            if usable_cores() > 1 and is_cache_cold():
                other = ending.enter_context(Popen([sys.executable, "-P", "-m", __name__], stderr=DEVNULL))
                ending.callback(other.kill)
        warm_up(OpenField(), wiring)
        next(run_trial([wiring] * 4, OpenField(), GROWTH, Stream(0), None, never))
        if other:
            other.wait()


def _compile_the_rest() -> None:
    brain = Brain.blank(9).hand_wired()
    native_format.read([content_of(brain).decode()])
    control = Control(brain, Settings(9, 0))
    for generation in range(1, 5):  # Enough for both a sprout and a rewiring.
        control.mutants(generation, 9)


if __name__ == "__main__":
    gc.disable()  # Compiling makes many objects, and this process is about to end.
    _compile_the_rest()
    os._exit(0)  # The run is waiting, and there is nothing to tidy.
