"""Playing generations ahead on other threads changes no result."""

import numpy as np
import pytest

import fastbrain
from fastbrain import (
    Generation,
)
from fastbrain.evolution import lookahead
from fastbrain.evolution.contest import Control
from support import records_of


@pytest.mark.parametrize("rules", ["growth", "standard"])
def test_looking_past_wins_and_deaths_changes_no_generation(monkeypatch, rules):
    arguments = {"seed": 3, "rules": rules, "set": {"patience": 12}, "generations": 150, "until": 0.9}
    alone = fastbrain.evolve(500, **arguments, threads=1).history
    assert {"score", "died_out"} <= {record.outcome for record in alone}
    monkeypatch.setattr(lookahead, "SECONDS_AHEAD", 1000)
    ahead, play = [], Control.played
    monkeypatch.setattr(Control, "played", lambda *given: ahead.append(given[1]) or play(*given))
    assert fastbrain.evolve(500, **arguments, threads=3).history == alone
    assert len(ahead) > len(set(ahead)) > 10


def test_the_mutants_of_a_huge_listing_do_not_pile_up(monkeypatch):
    monkeypatch.setattr(lookahead, "SECONDS_AHEAD", 1000)
    nodes = 10**6
    zeros = np.zeros(nodes, np.uint8)
    listed = fastbrain.Brain(nodes, 0, np.arange(nodes), zeros, zeros + 1, zeros, np.zeros(0, np.int64))
    monkeypatch.setattr(Control, "played", lambda *_: pytest.fail("it looked ahead"))
    assert fastbrain.evolve(start=listed, seed=1, rules="classic", generations=3, threads=2).generations == 3


@pytest.mark.parametrize(("seconds_ahead", "generations"), [(1000, 1), (1e-9, 5)], ids=["first", "slow"])
def test_a_contest_that_may_be_slow_is_played_by_itself(monkeypatch, seconds_ahead, generations):
    monkeypatch.setattr(lookahead, "SECONDS_AHEAD", seconds_ahead)
    monkeypatch.setattr(Control, "played", lambda *_: pytest.fail("it looked ahead"))
    assert fastbrain.evolve(10**6, seed=1, generations=generations, threads=2).generations == generations


@pytest.mark.parametrize("threads", [2, 7])
@pytest.mark.slow
def test_neither_threads_nor_a_stop_change_a_run(tmp_path, monkeypatch, threads):
    arguments = {"nodes": 60_000, "rules": "growth", "seed": 2, "generations": 250}
    alone = fastbrain.evolve(**arguments, threads=1, out=tmp_path / "alone")
    assert sum(record.mutant_won for record in alone.history) > 2
    monkeypatch.setattr(lookahead, "SECONDS_AHEAD", 1000)
    events = fastbrain.evolve_events(**arguments, threads=threads, out=tmp_path / "ahead")
    next(event for event in events if isinstance(event, Generation) and event.record.generation == 77)
    events.close()
    fastbrain.resume(tmp_path / "ahead", threads=threads)
    assert records_of(tmp_path / "ahead") == records_of(alone.folder)
