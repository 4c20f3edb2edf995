from dataclasses import replace

import numpy as np

import fastbrain
from fastbrain import Verdict
from fastbrain.runs.folder import RunFolder
from fastbrain.runs.verdicts import retest
from fastbrain.simulation.player import WORK_PER_CALL
from fastbrain.worlds.open_field import OpenField
from support import first_win, wired


def test_a_slow_brain_cuts_every_row_to_the_same_few_mazes_or_none(tmp_path, monkeypatch, finished_run):
    settings, win = RunFolder(finished_run).manifest.settings, first_win(finished_run)

    def win_of(generation, brain):
        fastbrain.save(brain, tmp_path / f"mouse.brain.v{generation + 1}")
        return Verdict(replace(win, generation=generation, version=generation + 1), OpenField())

    def hairball(nodes):
        random = np.random.default_rng(1)
        return wired(
            nodes, {number: tuple(random.integers(4, nodes, 5).tolist()) for number in range(4, nodes)}
        )

    quick = wired(10**6, {5: (0,)})
    few = retest(tmp_path, settings, [win_of(1, quick), win_of(2, hairball(60)), win_of(3, quick)])
    assert 20 <= few.mazes < 200
    assert few.by_generation[1] == few.by_generation[3]

    # Giving up takes a few calls' worth of work, however many slow brains there are.
    players, new_player = [], OpenField.player
    monkeypatch.setattr(OpenField, "player", lambda *given: players.append(new_player(*given)) or players[-1])
    slow = [win_of(generation, hairball(2000)) for generation in range(10)]
    assert retest(tmp_path, settings, slow) is None
    assert 0 < sum(player.work for player in players) < 5 * WORK_PER_CALL
