import statistics
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

import fastbrain
from fastbrain import (
    CLASSIC,
    GROWTH,
    STANDARD,
    Generation,
    Rounds,
)
from fastbrain.base.streams import Stream
from fastbrain.evolution import trial as trial_module
from fastbrain.evolution.trial import run_trial
from fastbrain.simulation import player
from fastbrain.simulation.wiring import Wiring
from fastbrain.simulation.workers import in_turn
from fastbrain.worlds.open_field import OpenField
from fastbrain.worlds.walls import GeneratedWalls
from support import (
    QUICK_RUN,
    random_brain,
    records_of,
    wired,
)

CONTROL, MUTANT = wired(10**6, {5: (0,), 7: (70,), 70: (2,)}), wired(10**6, {5: (0,), 6: (1,)})
LINE_UPS = {
    "with a twin": (CONTROL, CONTROL, CONTROL, MUTANT),
    "noisy": (*[random_brain(1, 25)] * 2, random_brain(2, 25), random_brain(3, 25)),
    "of two kernels": (*[wired(100, {5: (0,)})] * 3, random_brain(2, 100)),
}


@pytest.mark.parametrize("rules", [STANDARD, CLASSIC, replace(STANDARD, tolerance=0, max_rounds=70)])
def test_a_trial_ends_when_the_controls_first_agree(rules):
    scores = []
    for event in fastbrain.evolve_events(25, seed=2, rules=rules, generations=12):
        if isinstance(event, Rounds):
            scores += event.scores.T.tolist()
            assert event.means[:, -1] == pytest.approx(np.mean(scores, axis=0))
        elif isinstance(event, Generation):
            gaps = abs(np.cumsum([first - second for first, second, _, _ in scores])) / range(
                1, len(scores) + 1
            )
            assert (gaps[49:-1] >= rules.tolerance).all()
            assert gaps[-1] < rules.tolerance or len(scores) == rules.max_rounds
            assert 50 <= len(scores) == event.record.rounds
            control = statistics.fmean(score for row in scores for score in row[:2])
            assert event.record.mutations == max(rules.min_mutations, int(100 - control))
            scores = []


@pytest.mark.slow
def test_neither_threads_nor_batches_change_a_run(tmp_path, finished_run, monkeypatch):
    monkeypatch.setattr(trial_module, "CONNECTIONS_TIMES_ROUNDS_PER_BATCH", 500)
    for threads in (1, 5):
        result = fastbrain.evolve(**QUICK_RUN, threads=threads, out=tmp_path / str(threads))
        assert records_of(result.folder) == records_of(finished_run)


@pytest.mark.parametrize(
    ("changes", "mazes"),
    [({}, [0, 1, 0, 1]), ({"shared_mazes": True}, [0, 0, 0, 0]), ({"own_control": False}, [0, 1, 2, 3])],
)
def test_which_mice_play_the_same_maze(changes, mazes):
    rules = replace(
        GROWTH, sprout_chance=1, max_sprout=1, **changes
    )  # Its mutants all wither back to the control.
    events = fastbrain.evolve_events(start=wired(10**12, {5: (0,)}), rules=rules, seed=1, generations=1)
    scores = next(event for event in events if isinstance(event, Rounds)).scores
    assert (np.corrcoef(scores) > 0.9).tolist() == [[one == other for one in mazes] for other in mazes]


@pytest.mark.parametrize("nodes", [25, 25_000])
def test_a_mutant_that_equals_its_control_never_wins(nodes):
    arguments = {"seed": 1, "generations": 60, "set": {"margin": 0, "standard_errors": 0}}
    events = [each for each in fastbrain.evolve_events(nodes, **arguments) if isinstance(each, Generation)]
    assert all((one.brain != other.brain) == other.record.mutant_won for one, other in pairwise(events))


def played(wirings, arena, rules, map_mice):
    trial, batches = run_trial(wirings, arena, rules, Stream(4), map_mice, player.never), []
    while True:
        try:
            batches.append(next(trial))
        except StopIteration as end:
            return Rounds.joined(batches), end.value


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
