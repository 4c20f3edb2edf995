"""The `task` rules: a race decides as its plain description says, and a mutant is made as described."""

import math
from collections import Counter
from dataclasses import replace
from itertools import chain

import numpy as np
import pytest
from environments import ROOM, WATCHED, Watched, anything, thermostat
from gymnasium import spaces

import fastbrain
from fastbrain import TASK, Generation, Rounds, Settings, Task
from fastbrain.evolution.contest import Control
from fastbrain.paths import Paths
from fastbrain.tasks.measuring import arena_of
from fastbrain.views.text import status
from support import records_of, wired

UNREACHABLE = Task("Grid-v0", goal=1.5)


def races(**arguments):
    batches = []
    for event in fastbrain.evolve_events(**arguments):
        if isinstance(event, Rounds):
            batches.append(event)
        elif isinstance(event, Generation):
            yield Rounds.joined(batches), event
            batches = []


def plain_race(rounds):
    """What became of each mutant, and after how many rounds."""
    ends = {}
    for count in range(1, rounds.scores.shape[1] + 1):
        steps = rounds.moves[0, :count].sum()
        for row in {2, 3} - set(ends):
            d = rounds.scores[row, :count] - rounds.scores[0, :count]
            z = d.sum() / math.sqrt((d**2).sum()) if d.any() else 0
            if z >= 1.5:
                ends[row] = "won", count, d.sum()
            elif not d.any() and count >= 3 and steps >= 600:
                ends[row] = "tied", count, 0
            elif z < -1 + 2.5 * min(count / 30, steps / 3000):
                ends[row] = "out", count, 0
        if len(ends) == 2 or any(end[0] == "won" for end in ends.values()):
            return ends, count
    pytest.fail("the race was ended early")


def size(brain):
    return brain.connections + np.count_nonzero(brain.body.senses)


def test_every_race_ends_as_the_plain_rule_says():
    seen = Counter()
    spare = thermostat()
    before = spare = spare.with_body(spare.body.with_sense(0, [2, 1e-9]))  # It can do without this bias.
    short_episodes = races(task=Task(ROOM, goal=21), start=spare, seed=2, generations=30)
    long_episodes = races(task=Task("Bird-v0", goal=600), seed=2, generations=80)
    for rounds, event in chain(short_episodes, long_episodes):
        record, (ends, count) = event.record, plain_race(rounds)
        assert count == record.rounds == rounds.scores.shape[1]
        for row, (end, after, _) in ends.items():
            assert np.isnan(rounds.scores[row]).tolist() == [False] * after + [True] * (count - after)
            seen[end] += 1
        winners = sorted((lead, row) for row, (end, _, lead) in ends.items() if end == "won")
        if winners:
            assert (record.outcome, record.winner) == ("score", f"mutant{winners[-1][1] - 1}")
        elif record.mutant_won:
            assert (record.outcome, ends[int(record.winner[-1]) + 1][0]) == ("size", "tied")
            assert size(event.brain) < size(before)
        seen[record.outcome] += 1
        before = event.brain
    assert set(seen) == {"won", "tied", "out", "score", "size", "held"}


def test_the_control_replays_no_episode_that_is_remembered_and_tallies_each_once():
    known, tally, last, steps = Counter(), [], None, None
    task = replace(WATCHED, goal=21)
    for rounds, event in races(task=task, start=thermostat(), seed=1, generations=35, set={"memory": 10}):
        record = event.record
        if last is None or last.mutant_won or record.generation % 10 == 0:
            known = Counter()
        reused = min(known.total(), record.rounds)
        assert Counter(rounds.scores[0, :reused].tolist()) <= known
        new = rounds.scores[0, reused:].tolist()
        known.update(new)
        tally = [] if record.mutant_won else tally + new
        assert (record.tally_episodes, record.tally_total) == (len(tally), pytest.approx(sum(tally)))
        if record.generation > 15:  # By now no episode sets a record, and so none is played again as a check.
            assert Watched.steps - steps == 20 * len(new) + rounds.moves[2:].sum()
        last, steps = record, Watched.steps


@pytest.mark.slow
def test_an_unfinished_runs_champion_has_the_highest_bound_ever(tmp_path):
    controls, best, tally, known = {}, (-math.inf, None), [], 0
    control = None
    for rounds, event in races(task=UNREACHABLE, seed=2, generations=120, out=tmp_path):
        record = event.record
        known *= record.generation % 30 != 0
        tally += rounds.scores[0, known:].tolist()
        known = max(known, record.rounds)
        if len(tally) >= 8 and control and control.connections:
            bound = np.mean(tally) - 2 * np.std(tally, ddof=1) / len(tally) ** 0.5
            best = max(best, (bound, control), key=lambda each: each[0])
        if record.mutant_won:
            tally, known = [], 0
        control = controls[record.generation] = event.brain
        if best[1] is not None and best[1] != control:
            overtaken = record.generation, best
    generation, (bound, champion) = overtaken
    result = fastbrain.evolve(task=UNREACHABLE, seed=2, generations=generation, out=tmp_path / "again")
    assert result.brain == fastbrain.load(result.folder) == champion != controls[generation]
    assert result.history[-1].champion_bound == pytest.approx(bound)


@pytest.mark.slow
def test_resuming_is_exact_wherever_the_run_stopped(tmp_path):
    settings = {"task": Task(ROOM, goal=18.4), "seed": 3}
    whole = fastbrain.evolve(**settings, generations=45, out=tmp_path / "whole")
    assert any(record.exam_failed_at for record in whole.history[:-1])
    fastbrain.evolve(**settings, generations=1, out=tmp_path / "broken")
    for generations in range(2, 46):
        events = fastbrain.resume_events(tmp_path / "broken", generations=45)
        next(event for event in events if isinstance(event, Generation) or generations > whole.generations)
        events.close()
    assert fastbrain.resume(tmp_path / "broken").brain == whole.brain
    assert records_of(tmp_path / "broken") == records_of(tmp_path / "whole")


def test_a_blank_brain_is_no_champion_once_a_mutant_has_won():
    for seed in range(1, 7):
        result = fastbrain.evolve(task=UNREACHABLE, seed=seed, generations=4)
        assert bool(result.brain.connections) == any(record.mutant_won for record in result.history)


def test_a_control_sits_the_exam_once():
    history = fastbrain.evolve(task=Task(ROOM, goal=18.4), seed=3, generations=45).history
    sittings = 0
    for record in history:
        sittings += record.exam_failed_at is not None
        assert sittings <= 1
        sittings *= not record.mutant_won


def mutants_of(brain, task, count):
    settings = Settings(brain.nodes, 1, TASK, arena_of(task))
    control = Control(first := settings.first_brain(brain), settings)
    return first, [
        mutant.brain for number in range(count // 2) for mutant in control.mutants(number, 41).values()
    ]


@pytest.mark.parametrize("actions", [spaces.Discrete(3), spaces.Box(-1, 1, (2,))], ids=repr)
def test_mutation_favours_no_number_and_no_motor(actions):
    task = anything(spaces.Box(-1, 1, (5,)), actions)
    blank, mutants = mutants_of(fastbrain.Brain.blank(500, 1), task, 1000)
    weights = np.array([mutant.body.senses for mutant in mutants])[..., :-1]
    for counts in (weights > 0).sum(axis=0), (weights < 0).sum(axis=0):
        assert abs(counts / counts.mean() - 1).max() < 0.25
    wires = Counter(
        wire for each in mutants for wire in zip(each.sources.tolist(), each.targets.tolist(), strict=True)
    )
    counts = np.array([[wires[sensor, motor] for motor in blank.motors] for sensor in range(5, 9)])
    assert abs(counts / counts.mean() - 1).max() < 0.3


def test_every_mutant_is_withered_and_new_and_has_senses_only_where_it_is_wired():
    from_a_maze = wired(500, {5: (0,), 6: (3,), 3: (2,)})  # Neurons 2 and 3 are no motors here.
    control, mutants = mutants_of(from_a_maze, Task("CartPole-v1"), 600)
    assert [np.count_nonzero(sense) for sense in control.body.senses] == [1, 0]
    for mutant in mutants:
        assert mutant != control and mutant.connections and Paths.of(mutant).connections_on_a_path.all()
        assert all(mutant.neuron(idle).targets for idle in {2, 3} & set(mutant.targets.tolist()))
        assert all(pair in mutant.wired_pairs for pair, sense in enumerate(mutant.body.senses) if any(sense))
        assert max(math.hypot(*sense) for sense in mutant.body.senses) <= 32
        assert mutant.body.inputs == control.body.inputs
    assert any(Paths.of(mutant).hidden_size for mutant in mutants)
    assert any(np.count_nonzero(mutant.body.senses[0]) == 5 for mutant in mutants)


def test_a_mutant_that_is_out_shows_as_such_and_no_fields_run_together():
    scores = np.array([[-1234.5, -1234.5, np.nan, 98765.4]]).T
    rounds = Rounds(scores, scores, np.array([[7, 7, 0, 12345]]).T)
    line = status.lines_of(rounds).decode()
    assert "CM2: -1234.5000 -1234.5% EM1:      out   out  EM2: 98765.4000 98765.4% 1Δ=     out" in line
    for width in (80, 130, 200):
        fitted = status.fitted_lines(status.figures_in(line), width, in_colour=False)
        assert len(fitted) <= width + 1 and fitted.split("EM1")[1].split()[:2].count("out")
        assert all(word.count(".") <= 1 for word in fitted.split())
