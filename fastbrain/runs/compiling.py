"""A first run's compiling, shared with a second process, whose half arrives through the cache."""

import gc
import subprocess
import sys
from contextlib import suppress
from functools import cache

import numpy as np

from fastbrain.base.jit import is_cache_cold
from fastbrain.brain import Brain
from fastbrain.evolution.contest import Control
from fastbrain.evolution.settings import Settings
from fastbrain.evolution.trial import Rounds
from fastbrain.runs.versions import content_of
from fastbrain.simulation.exam import warm_up
from fastbrain.simulation.workers import usable_cores
from fastbrain.storage.brains import native_format
from fastbrain.views.text import status
from fastbrain.worlds.open_field import OpenField


@cache
def compile_side_by_side() -> None:
    """Whatever this fails to compile is compiled when it is first called, as usual."""
    if usable_cores() == 1 or not is_cache_cold():
        return
    command = [sys.executable, "-P", "-m", __name__]
    with suppress(OSError), subprocess.Popen(command, stderr=subprocess.DEVNULL) as other:
        try:
            _compile_all_but_the_kernel()
            other.wait()
        finally:
            other.kill()


def _compile_all_but_the_kernel() -> None:
    """What a wiring needs comes last, since by then the other process has put it in the cache."""
    brain = Brain.blank(9).hand_wired()
    native_format.read([content_of(brain).decode()])
    status.text_of(Rounds(np.zeros((4, 1)), np.zeros((4, 1)), np.zeros((4, 1), np.int64)))
    control = Control(brain, Settings(9, 0))
    for generation in range(1, 5):  # Enough for both a sprout and a rewiring.
        control.mutants(generation, 9)


if __name__ == "__main__":
    gc.disable()  # Compiling makes many objects, and this process is about to end.
    warm_up(OpenField())
