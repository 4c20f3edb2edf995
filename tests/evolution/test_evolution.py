import re
import statistics
from collections import Counter
from dataclasses import replace
from functools import partial
from itertools import pairwise

import numpy as np
import pytest

import fastbrain
from fastbrain import CLASSIC, STANDARD, Brain, FastbrainError, Generation, Neuron, Record, Rounds
from fastbrain.base.streams import Stream
from fastbrain.evolution import trial as trial_module
from fastbrain.evolution.judging import judge
from fastbrain.evolution.mutation import LAWS, draw_sites
from fastbrain.simulation import exam as exam_module
from fastbrain.simulation.exam import ExamGames
from fastbrain.simulation.maze_player import MazePlayer
from fastbrain.simulation.structs import OUTCOME
from fastbrain.simulation.wiring import Wiring
from fastbrain.simulation.workers import Workers
from fastbrain.views.text import status
from fastbrain.worlds.open_field import OpenField
from support import (
    LARGE_PUBLISHED,
    QUICK_RUN,
    SMALL_PUBLISHED,
    needs_published,
    random_brain,
    records_of,
    trial_from,
)


def mutate(brain, count, rules, dice):
    return LAWS[rules.mutation].breeder(rules, brain)(count, dice).brain


def single_mutations(rules, degree, count=3000):
    """What one mutation does to a neuron that has `degree` connections."""
    before = Neuron("A", 1, tuple(range(degree)))
    brain, dice = Brain.blank(9).with_neurons(dict.fromkeys(range(9), before)), np.random.default_rng(0)
    for _ in range(count):
        mutant = mutate(brain, 1, rules, dice)
        changed = [neuron for _, neuron in mutant.neurons(mutant.numbers) if neuron != before]
        assert len(changed) <= 1
        yield changed[0] if changed else before


def test_standard_sites_favour_low_numbers_but_reach_all():
    sites = draw_sites(np.random.default_rng(0).random(400_000), 10**6, STANDARD.site_exponent)
    assert (sites <= 8).mean() == pytest.approx(0.27, abs=0.005)
    assert draw_sites(np.array([0, 1 - 2**-53]), 10**12, 1.25).tolist() == [0, pytest.approx(10**12, abs=9)]


def test_classic_sites_are_uniform():
    sites = draw_sites(np.random.default_rng(0).random(250_000), 25, CLASSIC.site_exponent)
    assert np.bincount(sites) == pytest.approx([10_000] * 25, rel=0.04)


@pytest.mark.parametrize(("degree", "removal"), [(0, 0), (2, 2 / 3), (5, 1)])
def test_a_standard_mutation(degree, removal):
    neurons = list(single_mutations(STANDARD, degree))
    changes = Counter(len(neuron.targets) - degree for neuron in neurons)
    shares = [changes[change] / len(neurons) for change in (-1, 0, 1)]
    assert shares == pytest.approx([0.75 * removal, 0.25, 0.75 * (1 - removal)], abs=0.03)
    assert sum(neuron.kind != "A" for neuron in neurons) / len(neurons) == pytest.approx(1 / 6, abs=0.03)
    assert all(list(neuron.targets[:degree]) == sorted(neuron.targets[:degree]) for neuron in neurons)


@pytest.mark.parametrize(("degree", "after"), [(0, 1), (4, 5), (5, 3)])
def test_a_classic_mutation(degree, after):
    assert {(neuron.kind, len(neuron.targets)) for neuron in single_mutations(CLASSIC, degree, 50)} == {
        ("A", after)
    }


def test_mutation_does_not_know_which_motor_matches():
    dice, blank, wires = np.random.default_rng(0), Brain.blank(9), np.zeros((9, 9))
    for _ in range(3000):
        mutant = mutate(blank, 4, STANDARD, dice)
        np.add.at(wires, (mutant.sources, mutant.targets), 1)
    independent = np.outer(wires.sum(axis=1), wires.sum(axis=0)) / wires.sum()
    assert np.trace(wires[5:, :4]) == pytest.approx(np.trace(independent[5:, :4]), rel=0.15)


def trial_of(scores, spread=0.0, ticks=(400, 400, 400, 400)):
    outcomes, wobble = np.zeros((4, 100), OUTCOME), np.tile([-1, 1], 50)
    outcomes["score"] = np.array(scores)[:, None] + spread * wobble
    outcomes["ticks"] = np.array(ticks)[:, None] + 100 * wobble
    return trial_from(outcomes)


@pytest.mark.parametrize(
    ("trial", "standard", "classic"),
    [
        (trial_of([50, 50.5, 51.4, 20]), None, None),
        (trial_of([50, 50.5, 51.6, 20]), (2, "score"), (2, "score")),
        (trial_of([50, 50, 60, 70]), (3, "score"), (3, "score")),
        # A spread of 20 gives a standard error of 2.46, and 100 ticks one of 12.3.
        (trial_of([50, 50, 57.3, 20], spread=20), None, (2, "score")),
        (trial_of([50, 50, 57.5, 20], spread=20), (2, "score"), (2, "score")),
        (trial_of([100] * 4, ticks=[400, 400, 364, 400]), None, None),
        (trial_of([100] * 4, ticks=[400, 400, 362, 400]), (2, "speed"), None),
        (trial_of([100] * 4, ticks=[400, 400, 300, 200]), (3, "speed"), None),
        (trial_of([100, 100, 100, 99.9], ticks=[400, 400, 300, 200]), (2, "speed"), None),
        (trial_of([50, 50, 48.9, 20], ticks=[400, 400, 200, 200]), None, None),
    ],
)
def test_verdict(trial, standard, classic):
    assert [judge(trial, rules, None) for rules in (STANDARD, CLASSIC)] == [standard, classic]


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


def test_the_status_line_to_the_character():
    scores, means = np.array([[100, -10, 7.25, 0]]).T, np.array([[63.5, 61, 2.125, 70]]).T
    assert status.lines_of(Rounds(scores, means, np.array([[7, 8, 1234, 45]]).T)).decode() == (
        "Won:  62.2% m=007 m1=1234 m2=045 Δ= 2.50000 CM1:  63.5000 100.0% CM2:  61.0000 -10.0% "
        "EM1:   2.1250   7.2% EM2:  70.0000   0.0% 1Δ=-60.12500 2Δ= 7.75000 \n"
    )


def test_verdicts_and_closing_lines_to_the_character():
    win = Record(16, 17, "mutant1", "score", 50, 63.0, 0.2, 240.2, 37.5, 312.4, 25.14428, 62, 9, 4)
    verdict = partial(status.ending_lines, words=OpenField().words)
    saving = "  Saving New Version 17\n  Mutate: 62\n"
    assert verdict(win) == f"\nWinner: Experimental Mouse #1\n  Score: 63.0%\n  Δ=+25.14428\n{saving}\n"
    assert verdict(replace(win, winner="mutant2", outcome="speed", lead=-0.5)) == (
        f"\nWinner: Experimental Mouse #2\n  Score: 63.0%\n  Δ=-0.50000\n{saving}  Ticks: 312 -> 240\n\n"
    )
    assert verdict(replace(win, winner="control", outcome="died_out", exam_failed_at=1200)) == (
        f"\nWinner: Control Group\n  Score: 63.0%\n{saving}"
        "  Exam failed at maze 1200\n  The line died out\n\n"
    )
    assert verdict(replace(win, outcome="complete", exam_found=256_035, exam_mazes=256_036)) == (
        "\n  Experiment complete.  Mouse has found the cheese 99.9% of the time.\n  Saving New Version 17\n"
    )


def test_the_exam_equals_its_blocks_played_one_by_one():
    circuit, arena = Wiring.of(fastbrain.design(25, seed=2)), OpenField()
    exam = arena.exam(circuit, Stream(1), 1300)
    with Workers(3) as workers:
        list(exam.sit(workers))
    games = ExamGames(arena, Stream(1), 1300)
    blocks = [
        MazePlayer(circuit, games.noise_seeds[block]).play(mazes)
        for block in games.blocks
        for _, mazes in games.batches(block)
    ]
    outcomes, score = np.concatenate(blocks), exam.score()
    assert 0 < score.found == (outcomes["score"] == 100).sum() < score.mazes == 1300
    assert score.first_miss == np.argmax(outcomes["score"] < 100) + 1
    assert [score.mean_score, score.mean_moves, score.mean_ticks, score.score_variance] == pytest.approx(
        [*(outcomes[field].mean() for field in ("score", "moves", "ticks")), outcomes["score"].var()]
    )


def test_a_sample_longer_than_one_draw_is_the_same_on_any_thread_count(monkeypatch):
    monkeypatch.setattr(exam_module, "_BLOCKS_PER_DRAW", 2)
    brain = fastbrain.design(25, seed=2)
    one, many = (fastbrain.test(brain, mazes=5000, seed=1, threads=threads) for threads in (1, 4))
    assert one == many
    assert one.mazes == 5000


def test_a_failing_exam_stops_early_at_the_same_first_miss():
    circuit = Wiring.of(fastbrain.design(42, seed=2))
    whole = OpenField().exam(circuit, Stream(1), 50_000).sit_alone(lambda: False)
    assert whole.first_miss > 506
    for threads in (1, 4):
        exam = OpenField().exam(circuit, Stream(1), 50_000, until=1)
        with Workers(threads) as workers:
            list(exam.sit(workers))
        assert exam.score().first_miss == whole.first_miss
        assert not exam.finished


def test_a_hopeless_sitting_ends_early_and_a_narrow_pass_does_not():
    wiring = Wiring.of(fastbrain.design(10**6, seed=1))
    arena = OpenField(numb="left")
    whole = arena.exam(wiring, Stream(1), 20_000).sit_alone(lambda: False)
    misses, ends = whole.mazes - whole.found, []
    for allowed, threads in ((misses, 3), (misses - 1, 3), (misses // 2, 1), (misses // 2, 4)):
        exam = arena.exam(wiring, Stream(1), 20_000, until=1 - allowed / 20_000)
        with Workers(threads) as workers:
            list(exam.sit(workers))
        ends.append(exam.failed_at)
    assert ends[0] is None and ends[1] > 19_900 and ends[2] == ends[3] < 1000


@needs_published
@pytest.mark.parametrize(
    ("path", "mazes", "found", "score", "moves", "ticks"),
    [(SMALL_PUBLISHED, 40_000, 0.96, 99.66, 80, 415), (LARGE_PUBLISHED, 6000, 0.83, 98.5, 151, 590)],
)
@pytest.mark.slow
def test_the_published_brains_score_as_in_the_original(path, mazes, found, score, moves, ticks):
    result = fastbrain.test(path, mazes=mazes, seed=1)
    measured = [result.share_found, result.mean_score, result.mean_moves, result.mean_ticks]
    assert measured == pytest.approx([found, score, moves, ticks], rel=0.02)


@pytest.mark.parametrize(("nodes", "maze"), [(500, "open"), (10**11, "open"), (10**6, "walls")])
@pytest.mark.slow
def test_a_blank_brain_learns_to_find_the_cheese(nodes, maze):
    result = fastbrain.evolve(nodes, seed=1, maze=maze)
    assert result.complete
    assert result.history[-1].exam_found == {"open": 256_036, "walls": 20_000}[maze]
    assert result.brain.connections < 2000
    assert fastbrain.test(result.brain, mazes=2000, seed=99, maze=maze).found >= 1995


@pytest.mark.slow
def test_neither_threads_nor_batches_change_a_run(tmp_path, finished_run, monkeypatch):
    monkeypatch.setattr(trial_module, "_CONNECTIONS_TIMES_ROUNDS_PER_BATCH", 500)
    for threads in (1, 5):
        result = fastbrain.evolve(**QUICK_RUN, threads=threads, out=tmp_path / str(threads))
        assert records_of(result.folder) == records_of(finished_run)


def test_each_version_is_its_generations_winner(finished_run):
    history = fastbrain.resume(finished_run).history
    versions = [
        fastbrain.load(finished_run / f"mouse.brain.v{number + 1}") for number in range(len(history) + 1)
    ]
    assert versions[0] == Brain.blank(10**6, 1)
    assert [before != after for before, after in pairwise(versions)] == [row.mutant_won for row in history]
    assert versions[-1] == fastbrain.load(finished_run)


@pytest.mark.parametrize("sittings", [1, 3, None])
def test_one_brain_sits_the_exam_only_so_often(sittings):
    changes = {"sittings": sittings, "margin": 200, "speed_wins": False, "patience": 12}
    run = fastbrain.evolve(start=fastbrain.design(42, seed=2), seed=1, set=changes, generations=24)
    sat = [
        sum(record.exam_failed_at is not None for record in line)
        for line in (run.history[:12], run.history[12:])
    ]
    assert sat == [sittings] * 2 if sittings else min(sat) > 3


def test_a_line_dies_out_and_its_last_brain_stays_champion(tmp_path):
    rules, brains = replace(STANDARD, patience=6), {}
    for event in fastbrain.evolve_events(10**6, seed=1, rules=rules, out=tmp_path):
        if isinstance(event, Generation):
            brains[event.record.version] = event.brain
            if event.record.outcome == "died_out" and event.record.score > 5:
                break
    died = event.record
    assert (event.brain, died.mutations) == (Brain.blank(10**6, 1), 1)
    assert brains[died.version - 1] == brains[died.version - 6] != brains[died.version - 7]
    assert fastbrain.load(tmp_path) == brains[died.version - 1]
    assert fastbrain.resume(tmp_path, generations=died.generation + 1).brain == brains[died.version - 1]


def test_classic_stops_on_a_streak_and_reports_the_true_figure(tmp_path):
    result = fastbrain.evolve(start=fastbrain.design(60, seed=2), rules="classic", seed=1, out=tmp_path)
    last = result.history[-1]
    assert result.complete
    assert last.control_score > 99.9
    assert last.exam_found < last.exam_mazes == 256_036
    printed = float(re.search(r"cheese ([\d.]+)% of", (tmp_path / "status.log").read_text("utf-8"))[1])
    assert 0 <= 100 * last.exam_found / last.exam_mazes - printed < 0.1
    assert printed == pytest.approx(100 * fastbrain.test(tmp_path, mazes=20_000, seed=5).share_found, abs=0.5)


def test_playing_never_changes_the_brain():
    brain = random_brain(1, 30)
    assert fastbrain.test(brain, mazes=50, seed=1) == fastbrain.test(brain, mazes=50, seed=1)
    assert brain == random_brain(1, 30)


@pytest.mark.parametrize(
    "change", [{"tolerance": -1}, {"min_rounds": 1}, {"max_rounds": 60.5}, {"patience": 0}, {"mutation": "x"}]
)
def test_impossible_rules_are_refused(change):
    with pytest.raises(FastbrainError):
        replace(STANDARD, **change)
