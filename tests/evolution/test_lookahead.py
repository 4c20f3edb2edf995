"""However a trial or a run is shared out between calls and threads, its outcomes are the same."""

from dataclasses import replace

import numpy as np
import pytest

import fastbrain
from fastbrain import CLASSIC, GROWTH, STANDARD, Rounds
from fastbrain.base.streams import Stream
from fastbrain.evolution import lookahead
from fastbrain.evolution.contest import Control
from fastbrain.evolution.trial import run_trial
from fastbrain.simulation import player
from fastbrain.simulation.wiring import Wiring
from fastbrain.simulation.workers import in_turn
from fastbrain.worlds.open_field import OpenField
from fastbrain.worlds.walls import GeneratedWalls
from support import random_brain, wired


def played(wirings, arena, rules, map_mice):
    trial, batches = run_trial(wirings, arena, rules, Stream(4), map_mice, player.never), []
    while True:
        try:
            batches.append(next(trial))
        except StopIteration as end:
            return Rounds.joined(batches), end.value


CONTROL, MUTANT = wired(10**6, {5: (0,), 7: (70,), 70: (2,)}), wired(10**6, {5: (0,), 6: (1,)})
LINE_UPS = {
    "with a twin": (CONTROL, CONTROL, CONTROL, MUTANT),
    "noisy": (*[random_brain(1, 25)] * 2, random_brain(2, 25), random_brain(3, 25)),
    "of two kernels": (*[wired(100, {5: (0,)})] * 3, random_brain(2, 100)),
}


@pytest.mark.parametrize("work_per_call", [player.WORK_PER_CALL, 150])
@pytest.mark.parametrize("line_up", LINE_UPS)
@pytest.mark.parametrize(
    ("rules", "arena"),
    [
        (replace(GROWTH, tolerance=0, max_rounds=600), OpenField()),
        (STANDARD, OpenField()),
        (replace(CLASSIC, max_rounds=60), GeneratedWalls()),
    ],
    ids=["long", "standard", "walls"],
)
def test_one_compiled_call_equals_a_mouse_at_a_time(monkeypatch, rules, arena, line_up, work_per_call):
    wirings = [Wiring.of(brain) for brain in LINE_UPS[line_up]]
    plain_rounds, plain = played(wirings, arena, rules, in_turn)
    # A mutant that has its control's very wiring is not played, and must come out the same.
    wirings = [wirings[LINE_UPS[line_up].index(brain)] for brain in LINE_UPS[line_up]]
    monkeypatch.setattr(player, "WORK_PER_CALL", work_per_call)
    rounds, trial = played(wirings, arena, rules, None)
    assert np.array_equal(trial.outcomes, plain.outcomes) and trial.means == plain.means
    assert np.array_equal(rounds.means, plain_rounds.means)
    assert np.array_equal(rounds.scores, trial.outcomes["score"])


@pytest.mark.parametrize("rules", ["growth", "standard"])
def test_looking_past_wins_and_deaths_changes_no_generation(monkeypatch, rules):
    arguments = {"seed": 3, "rules": rules, "set": {"patience": 12}, "generations": 150, "until": 0.9}
    alone = fastbrain.evolve(500, **arguments, threads=1).history
    assert {"score", "died_out"} <= {record.outcome for record in alone}
    monkeypatch.setattr(lookahead, "_SECONDS_AHEAD", 1000)
    ahead, play = [], Control.played
    monkeypatch.setattr(Control, "played", lambda *given: ahead.append(given[1]) or play(*given))
    assert fastbrain.evolve(500, **arguments, threads=3).history == alone
    assert len(ahead) > len(set(ahead)) > 10


def test_the_mutants_of_a_huge_listing_do_not_pile_up(monkeypatch):
    monkeypatch.setattr(lookahead, "_SECONDS_AHEAD", 1000)
    nodes = 10**6
    zeros = np.zeros(nodes, np.uint8)
    listed = fastbrain.Brain(nodes, 0, np.arange(nodes), zeros, zeros + 1, zeros, np.zeros(0, np.int64))
    monkeypatch.setattr(Control, "played", lambda *_: pytest.fail("it looked ahead"))
    assert fastbrain.evolve(start=listed, seed=1, rules="classic", generations=3, threads=2).generations == 3


@pytest.mark.parametrize(("seconds_ahead", "generations"), [(1000, 1), (1e-9, 5)], ids=["first", "slow"])
def test_a_contest_that_may_be_slow_is_played_by_itself(monkeypatch, seconds_ahead, generations):
    monkeypatch.setattr(lookahead, "_SECONDS_AHEAD", seconds_ahead)
    monkeypatch.setattr(Control, "played", lambda *_: pytest.fail("it looked ahead"))
    assert fastbrain.evolve(10**6, seed=1, generations=generations, threads=2).generations == generations
