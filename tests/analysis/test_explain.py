import json
import math

import numpy as np
import pytest

import fastbrain
from fastbrain import FastbrainError, model
from fastbrain.analysis import explanation
from fastbrain.analysis.knockout import prune
from fastbrain.base.streams import Stream
from fastbrain.simulation.arena import BLOCK
from fastbrain.simulation.exam import Exam
from fastbrain.simulation.player import never
from fastbrain.simulation.wiring import Wiring
from fastbrain.simulation.workers import Workers
from fastbrain.views.diagram import Diagram
from fastbrain.views.text.explanation import explanation_text
from fastbrain.worlds.open_field import OpenField
from support import random_brain, wired

HAND_WIRES = {(5, 0), (6, 1), (7, 2), (8, 3)}


def ends(cuts):
    return {(cut.source, cut.target) for cut in cuts}


def words_of(study):
    return " ".join(explanation_text(study).split())


@pytest.fixture
def pictures(monkeypatch):
    """The source of each diagram that is saved."""
    sources = []
    monkeypatch.setattr(Diagram, "save", lambda diagram, _: sources.append(diagram.source))
    return sources


def test_the_hand_wired_brain_is_exactly_its_four_connections(tmp_path, cli):
    cli("design", "--nodes", "1M", "--seed", 1, "--out", "designed")
    facts = json.loads(
        cli("explain", "designed", "--seed", 1, "--json", "--out", "least", "--budget", 200).stdout
    )
    assert [facts[key] for key in ("connections", "essential", "minimal_connections", "partial")] == [
        4,
        4,
        4,
        False,
    ]
    assert fastbrain.load(tmp_path / "least") == fastbrain.load(tmp_path / "designed")
    assert (tmp_path / "least.png").exists()
    assert [cut["found"] < facts["baseline"]["found"] for cut in facts["cuts"]] == [True] * 4
    assert facts["exam"]["minimal"]["found"] == 256_036
    assert facts["comparison"].keys() == {"brain", "minimal", "hand-wired"}


def test_idle_and_repeated_connections_cost_nothing_and_go():
    brain = wired(10**5, {5: (0, 0), 6: (1,), 7: (2,), 8: (3,), 100: (200,), 300: (400, 500)})
    study = fastbrain.explain(brain, seed=1, budget=200)
    assert ends(study.essential) == HAND_WIRES - {(5, 0)}
    assert [cut.score for cut in study.cuts if not cut.essential] == [study.baseline] * 5
    assert study.minimal == brain.hand_wired()
    assert set(study.routes) == HAND_WIRES
    assert "rear sensor -> back motor" in words_of(study)
    assert "Each of the brain's 8 connections was cut in turn" in words_of(study)
    assert "It keeps more than the 3 essential because two routes can stand in" in words_of(study)
    assert "The minimal brain's shortest route" in words_of(study)


def test_a_brain_with_nothing_to_spare_is_not_compared_with_itself():
    words = words_of(
        fastbrain.explain(wired(10**5, {5: (0,), 6: (1,), 7: (2,), 8: (3,)}), seed=1, budget=200)
    )
    assert "Nothing was pruned No connection can go" in words
    assert "The whole brain's shortest route" in words
    assert "Pruned" not in words and "the whole brain won" not in words


@pytest.mark.slow
def test_a_finished_brain_shrinks_and_still_passes(finished_run, tmp_path, pictures):
    study = fastbrain.explain(finished_run, seed=2, budget=200, out=tmp_path / "least")
    assert study.minimal.connections < study.brain.connections / 4
    assert study.exams[1].found >= study.exams[0].found
    assert "Exam: 256,03" in pictures[0]
    assert len({line for line in pictures[0].split() if line.startswith("penwidth")}) > 3


@pytest.mark.slow
def test_an_imperfect_brain_is_pruned_against_a_sample_on_any_thread_count():
    brain = wired(25, {5: (0,), 6: (1,), 7: (2,), 20: (21,)})
    one, two = (fastbrain.explain(brain, seed=1, budget=200, threads=threads) for threads in (1, 2))
    assert (one.cuts, one.minimal, one.comparison) == (two.cuts, two.minimal, two.comparison)
    assert one.exams is None
    assert one.minimal.connections == 3


@pytest.mark.slow
def test_running_out_of_time_is_labelled(monkeypatch, tmp_path, pictures):
    looks_at_the_clock = iter(range(10**9))
    monkeypatch.setattr(explanation, "after_seconds", lambda _: lambda: next(looks_at_the_clock) > 150)
    study = fastbrain.explain(random_brain(1, 30), seed=1, threads=1, maze="open", out=tmp_path / "least")
    assert study.partial
    assert 0 < len(study.cuts) < study.brain.connections
    assert explanation_text(study).startswith("PARTIAL")
    assert f"time to cut only {len(study.cuts)} of the brain's" in words_of(study)
    assert "Nothing was pruned Time ran out" in words_of(study)
    assert "as well as" not in words_of(study) and "Pruned" not in words_of(study)
    assert "Whole brain" in pictures[0] and "no measured cost" not in pictures[0]


def test_no_time_at_all_is_refused():
    with pytest.raises(FastbrainError, match="raise the budget"):
        fastbrain.explain(fastbrain.design(), budget=0)


def test_pruning_goes_round_again_when_one_removal_allows_another():
    def does_as_well(kept):
        return kept[3] and (kept[0] or not kept[7])

    *_, smallest = prune(np.ones(8, np.bool_), [np.arange(8)], does_as_well)
    assert np.flatnonzero(smallest).tolist() == [3]


def test_a_neuron_is_named_as_the_diagram_numbers_it():
    assert [model.describe(number) for number in (5, 168_806)] == ["front sensor", "neuron 168,806"]


def test_trying_earlier_pitfalls_first_changes_no_verdict():
    wiring = Wiring.of(wired(10**6, {5: (0,), 6: (1,), 7: (2,)}))  # It misses half its mazes.

    def exam(misses_allowed=math.inf):
        return Exam(wiring, OpenField(), Stream(1), 3 * BLOCK, misses_allowed)

    with Workers(1) as workers:
        rows = np.concatenate(list(exam().sit_for_rows(workers, lambda *_: None)))
    misses = (~rows["found"]).reshape(3, BLOCK)[[0, 2]].sum()
    assert exam(misses - 1).fails_within([0, 2], never)
    assert not exam(misses).fails_within([0, 2], never)
