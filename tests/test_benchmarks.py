import json
import subprocess

import numpy as np
import pytest

import fastbrain
from fastbrain.simulation.maze_player import MazePlayer
from fastbrain.simulation.wiring import Wiring
from fastbrain.worlds.open_field import OpenField
from support import ROOT


@pytest.mark.slow
def test_the_yardstick_agrees_with_a_finished_brain(tmp_path, default_run):
    try:
        subprocess.run(
            ["cc", "-O2", ROOT / "benchmarks" / "yardstick.c", "-o", tmp_path / "judge", "-lm"], check=True
        )
    except FileNotFoundError:
        pytest.skip("there is no C compiler")
    brain = fastbrain.load(default_run)
    fastbrain.save(brain, tmp_path / "classic", "classic")
    verdict = json.loads(subprocess.check_output([tmp_path / "judge", tmp_path / "classic", "20000"]))
    assert verdict["found"] >= 19_990

    # `test` resets the voltages between blocks. The yardstick never does, which changes this brain's pace.
    mazes = OpenField().games(np.random.default_rng(1).integers(2**63, size=20_000))
    ours = MazePlayer(Wiring.of(brain), 1).play(mazes)
    assert verdict["mean_ticks"] == pytest.approx(ours["ticks"].mean(), rel=0.02)
