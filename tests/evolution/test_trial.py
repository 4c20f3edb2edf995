import statistics
from dataclasses import replace

import numpy as np
import pytest

import fastbrain
from fastbrain import CLASSIC, STANDARD, Generation, Rounds
from fastbrain.evolution import trial as trial_module
from support import (
    QUICK_RUN,
    records_of,
)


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
    monkeypatch.setattr(trial_module, "_CONNECTIONS_TIMES_ROUNDS_PER_BATCH", 500)
    for threads in (1, 5):
        result = fastbrain.evolve(**QUICK_RUN, threads=threads, out=tmp_path / str(threads))
        assert records_of(result.folder) == records_of(finished_run)
