"""A first run's compiling, shared with a second process, whose half arrives through the cache."""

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
from fastbrain.simulation.player import Player
from fastbrain.simulation.structs import EDGE, NEURON, NOBODY
from fastbrain.simulation.wiring import Wiring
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
    control = Control(Brain.blank(9).hand_wired(), Settings(9, 0))
    for generation in range(1, 5):  # Enough for both a sprout and a rewiring.
        control.mutants(generation, 9)
    brain = control.brain
    native_format.read([content_of(brain).decode()])
    status.text_of(Rounds(np.zeros((4, 1)), np.zeros((4, 1)), np.zeros((4, 1), np.int64)))


def _compile_the_kernel() -> None:
    neurons, edges, pool = np.zeros(NOBODY + 1, NEURON), np.zeros(0, EDGE), np.zeros(1, np.uint32)
    Player(Wiring(np.arange(NOBODY), neurons, edges, pool, 0.0, 0), 0).play(OpenField().mazes(np.arange(1)))


if __name__ == "__main__":
    _compile_the_kernel()
