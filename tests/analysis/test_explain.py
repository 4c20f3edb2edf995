import json
from itertools import count

import numpy as np
import pytest

import fastbrain
from fastbrain import model
from fastbrain.analysis.pruning import _Sample, prune, shrink
from fastbrain.views.diagram import Diagram
from fastbrain.views.text.explanation import explanation_text, findings
from fastbrain.worlds.open_field import OpenField
from support import dense_brain, random_brain, wired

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


@pytest.mark.slow
def test_the_hand_wired_brain_is_exactly_its_four_connections(tmp_path, cli):
    cli("design", "--nodes", "1M", "--seed", 1, "--out", "designed")
    facts = json.loads(cli("explain", "designed", "--json", "--out", "least").stdout)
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
    study = fastbrain.explain(brain)
    assert ends(study.essential) == HAND_WIRES - {(5, 0)}
    assert [cut.score for cut in study.cuts if not cut.essential] == [study.baseline] * 5
    assert study.minimal == brain.hand_wired()
    assert set(study.routes) == HAND_WIRES
    assert "rear sensor -> back motor" in words_of(study)
    assert "Each of the whole brain's 8 connections was cut in turn" in words_of(study)
    assert "Pruning kept 1 more, which the whole brain hardly misses" in words_of(study)
    assert "The minimal brain's shortest route" in words_of(study)


def test_a_brain_with_nothing_to_spare_is_not_compared_with_itself():
    words = words_of(fastbrain.explain(wired(10**5, {5: (0,), 6: (1,), 7: (2,), 8: (3,)})))
    assert "Nothing was pruned No connection can be dropped" in words
    assert "The whole brain's shortest route" in words
    assert "Pruned" not in words


def test_of_two_routes_that_stand_in_for_each_other_the_shorter_is_kept():
    brain = wired(10**5, {5: (20, 30), 20: (21,), 21: (0,), 30: (0,), 6: (1,), 7: (2,), 8: (3,)})
    assert prune(brain, OpenField()).part.copies.keys() == HAND_WIRES - {(5, 0)} | {(5, 30), (30, 0)}


def test_pruning_judges_no_candidate_twice(monkeypatch):
    judged, play = [], _Sample.play

    def noted_play(sample, kept, give_up_behind=None):
        if give_up_behind:
            judged.append(kept.tobytes())
        return play(sample, kept, give_up_behind)

    monkeypatch.setattr(_Sample, "play", noted_play)
    brain = wired(10**5, {5: (0,), 6: (1,), 7: (2,), 8: (3,), 100: (200,)})
    assert prune(brain, OpenField()).minimal == brain.hand_wired()
    assert len(set(judged)) == len(judged) > brain.connections


def test_a_route_that_turns_near_misses_into_wins_is_kept():
    one_route = {5: (0,), 6: (1,), 7: (20,), 20: (2,), 8: (3,)}
    slow, quick = (
        wired(10**5, wires, seed=2) for wires in (one_route, one_route | {7: (20, 30), 30: (31,), 31: (2,)})
    )
    slow, quick = (
        brain.with_neurons({number: brain.neuron(number)._replace(kind="A") for number in (20, 30, 31)})
        for brain in (slow, quick)
    )
    near_misses = fastbrain.test(slow, mazes=1000, seed=1)
    assert near_misses.mean_score > 99.5 and near_misses.share_found < 0.97
    assert prune(quick, OpenField()).minimal == quick


@pytest.mark.slow
def test_a_connection_that_only_the_unpruned_brain_needs_is_not_essential():
    """This brain evolved. Its pruned form steers right by the front sensor."""
    targets = {0: (), 1: (6,), 2: (), 3: (7, 5), 5: (3, 0), 6: (8, 2), 7: (2, 0), 8: (1, 3)}
    kinds = dict(zip(targets, "BAAABABB", strict=True))
    neurons = {number: fastbrain.Neuron(kinds[number], 1, targets[number]) for number in targets}
    study = fastbrain.explain(fastbrain.Brain.blank(25).with_neurons(neurons))
    assert (8, 3) in ends(cut for cut in study.cuts if cut.harms) - ends(study.essential)
    assert 3 not in study.minimal.neuron(8).targets
    assert "Pruning dropped 1 that the whole brain does miss" in words_of(study)


def test_a_brain_that_wins_no_maze_keeps_what_raises_its_score():
    minimal = prune(wired(10**5, {5: (0,), 100: (200,)}), OpenField()).part
    assert minimal.copies.keys() == {(5, 0)} and minimal.alone.share_found < 0.05


@pytest.mark.slow
def test_a_finished_brain_shrinks_and_its_exam_is_the_one_that_test_gives(finished_run, tmp_path, pictures):
    study = fastbrain.explain(finished_run, seed=2, out=tmp_path / "least")
    assert study.minimal.connections < study.brain.connections / 4
    assert study.exam == fastbrain.test(tmp_path / "least", seed=2)
    assert study.exam.share_found > 0.95
    assert f"Exam: {study.exam.found:,} of 256,036" in pictures[0]


@pytest.mark.slow
def test_neither_threads_nor_a_generous_budget_change_the_result():
    brain = wired(25, {5: (0,), 6: (1,), 7: (2,), 20: (21,)})
    one = fastbrain.explain(brain, maze="fence", threads=1)
    assert one == fastbrain.explain(brain, maze="fence", threads=2, budget=200)
    assert one.minimal.connections == 3 and not one.partial


def test_pruning_that_runs_out_of_time_keeps_what_it_has_proved():
    brain = wired(10**5, {5: (0, 0), 6: (1,), 7: (2,), 8: (3,), 100: (200,)})
    looks_at_the_clock = count()
    pruning = prune(brain, OpenField(), out_of_time=lambda: next(looks_at_the_clock) > 17)
    assert not pruning.finished and pruning.minimal.connections == 5


def test_running_out_of_time_is_labelled(tmp_path, pictures):
    study = fastbrain.explain(random_brain(1, 30), budget=0, out=tmp_path / "least")
    assert study.partial and study.minimal == study.brain and study.exam is None
    assert explanation_text(study).startswith("Partial result")
    assert "--budget" in explanation_text(study) and "--budget" not in str(findings(study))
    assert "Whole brain" in pictures[0] and "dark" not in pictures[0]


def test_a_hairball_is_given_up_on_after_a_fixed_amount_of_work():
    pruning = prune(dense_brain(150, 4), OpenField())
    assert not pruning.finished and pruning.minimal == pruning.brain


def test_pruning_goes_round_again_when_one_removal_allows_another():
    def keeps_up(kept):
        return kept[3] and (kept[0] or not kept[7])

    *_, smallest = shrink(np.ones(8, np.bool_), [np.arange(8)], keeps_up)
    assert np.flatnonzero(smallest).tolist() == [3]


def test_a_neuron_is_named_as_the_diagram_numbers_it():
    assert [model.describe(number) for number in (5, 168_806)] == ["front sensor", "neuron 168,806"]
