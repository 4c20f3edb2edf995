"""The `growth` rules: fair, exact, and as their plain description says."""

import random
from collections import Counter, deque
from dataclasses import replace
from pathlib import Path

import networkx as nx
import numpy as np
import pytest

import fastbrain
from fastbrain import GROWTH, Brain, Generation, Neuron, Rounds, model
from fastbrain.evolution import edits, lookahead, sprouting
from fastbrain.evolution.verdict import judge
from fastbrain.evolution.withering import withered
from fastbrain.simulation.structs import OUTCOME
from support import random_brain, records_of, trial_from, wired

SPROUTS, REWIRES = (replace(GROWTH, sprout_chance=chance) for chance in (1, 0))


def live_in(brain):
    graph = brain.to_networkx()
    return {*model.SENSORS, *(number for sensor in model.SENSORS for number in nx.descendants(graph, sensor))}


def plain_sprout(brain, sensors, targets):
    live, queue, targets, changes = live_in(brain), deque(sensors), deque(targets), {}
    while queue and targets:
        neuron = brain.neuron(site := queue.popleft())
        while len(neuron.targets) < 5 and targets:
            changes[site] = neuron = neuron._replace(targets=(*neuron.targets, target := targets.popleft()))
            if target not in live:
                live.add(target)
                queue.append(target)
    return brain.with_neurons(changes)


def plain_edits(brain, sites, targets, dice, balanced):
    def without_one(ends, die):
        return ends[: int(die * len(ends))] + ends[int(die * len(ends)) + 1 :]

    for site, target, (first, second, third) in zip(sites, targets, dice, strict=True):
        kind, voltage, ends = brain.neuron(site)
        if balanced and first < 0.25:
            kind = "ABC"[int(second * 3)]
        elif balanced and (len(ends) >= 5 or second < len(ends) / (len(ends) + 1)):
            ends = without_one(ends, third)
        else:
            ends = without_one(without_one(ends, first), second) if len(ends) >= 5 else (*ends, target)
        brain = brain.with_neurons({site: Neuron(kind, voltage, ends)})
    return brain


@pytest.mark.parametrize("seed", range(20))
def test_sprouts_and_edits_equal_their_plain_twins(seed):
    dice, nodes = np.random.default_rng(seed), [14, 60, 10**12][seed % 3]
    brain = random_brain(seed, nodes, wired=2, degrees=(0, [2, 7][seed % 2]))
    sensors, targets = dice.permutation(model.SENSORS), dice.integers(nodes, size=90)
    mutant = sprouting.sprout(brain, np.array(sorted(live_in(brain))), sensors, targets)
    assert mutant.brain == plain_sprout(brain, sensors.tolist(), targets.tolist())
    assert mutant.tried == mutant.brain.connections - brain.connections

    sites, throws = dice.integers(14, size=90), dice.random((90, 3))
    for balanced in (True, False):
        expected = plain_edits(brain, sites.tolist(), targets.tolist(), throws, balanced)
        assert edits.edited(brain, sites, targets, throws, balanced=balanced).brain == expected


def test_the_budget_and_the_patience():
    assert [sprouting.budget(GROWTH, nodes, None) for nodes in (9, 149, 25_000, 10**12)] == [1, 2, 500, 4000]
    assert [GROWTH.patience_at(nodes) for nodes in (299, 10**6)] == [300, 3633]
    assert GROWTH.changed({"patience": None}).patience_at(10**6) is None


def assert_uniform(counts):
    chi_square, freedom = ((counts - counts.mean()) ** 2 / counts.mean()).sum(), len(counts) - 1
    assert abs(chi_square - freedom) < 4.5 * np.sqrt(2 * freedom)


@pytest.mark.parametrize(("nodes", "budget"), [(200, 4), (10**6, 4000), (10**12, 4000)])
def test_a_sprouts_targets_are_uniform_over_all_neurons(nodes, budget):
    breed, dice = sprouting.breeder(SPROUTS, Brain.blank(nodes)), np.random.default_rng(0)
    targets = np.concatenate(
        [breed(budget, dice).brain.targets for _ in range(min(10**7 // budget // 2, 8000))]
    )
    for classes in (targets * 200 // nodes, targets % 200):
        assert_uniform(np.bincount(classes, minlength=200))
    if nodes == 10**6:
        assert 20 < (targets < 9).sum() < 75  # 45 are expected.


def test_a_rewiring_makes_one_to_four_edits_among_the_live_neurons(monkeypatch):
    brain, seen = wired(10**6, {5: (0, 700), 700: (800,), 900: (1,)}), []
    monkeypatch.setattr(sprouting, "edited", lambda _, *drawn, balanced: seen.append((*drawn, balanced)))
    breed, dice = sprouting.breeder(REWIRES, brain), np.random.default_rng(0)
    for _ in range(4000):
        breed(4000, dice)
    sites, targets, _, balanced = zip(*seen, strict=True)
    assert all(balanced)
    for drawn, expected in (
        (map(len, sites), {1, 2, 3, 4}),
        *((np.concatenate(each), live_in(brain)) for each in (sites, targets)),
    ):
        counts = Counter(drawn)
        assert set(counts) == expected
        assert_uniform(np.array(list(counts.values())))


def test_mutation_cannot_tell_a_motor_from_a_hidden_neuron():
    """Hidden neuron 4 sorts among the live ones as motor 3 does, so swapping them swaps the mutants."""

    def swapped(brain):
        other = {3: 4, 4: 3}
        neurons = (
            (other.get(number, number), brain.neuron(number)) for number in {*brain.numbers.tolist(), 3, 4}
        )
        return brain.with_neurons(
            {
                number: each._replace(targets=tuple(other.get(end, end) for end in each.targets))
                for number, each in neurons
            }
        )

    with_motor = wired(10**9, {5: (3, 70), 6: (80,), 80: (3,), 3: (90,)})
    breeders = [sprouting.breeder(GROWTH, brain) for brain in (with_motor, swapped(with_motor))]
    for seed in range(150):
        one, other = (breed(60, np.random.default_rng(seed)).brain for breed in breeders)
        assert swapped(one) == other
    for name in ("sprouting", "edits", "mutation"):
        source = Path(sprouting.__file__).with_name(f"{name}.py").read_text("utf-8")
        assert not any(word in source for word in ("MOTOR", "to_motors", "Paths", "NAMES"))


@pytest.mark.parametrize("seed", range(10))
def test_withering_keeps_just_the_paths(seed):
    brain = random_brain(seed, 10**6, wired=15, degrees=(0, 3))
    reverse = brain.to_networkx().reverse()
    circuit = live_in(brain) & {
        *model.MOTORS,
        *(each for motor in model.MOTORS for each in nx.descendants(reverse, motor)),
    }
    expected = {
        number: neuron._replace(targets=tuple(end for end in neuron.targets if {number, end} <= circuit))
        for number, neuron in brain.neurons(brain.numbers)
        if number in circuit or number in model.NAMES
    }
    assert withered(brain) == Brain.blank(10**6, seed).with_neurons(expected)


def paired_trial(gains, noise=(0, 0), savings=(0, 0)):
    """Mazes that differ hugely, and mutants that differ from the controls by a little."""
    dice, outcomes, wobble = random.Random(0), np.zeros((4, 100), OUTCOME), np.tile([-1, 1], 50)
    outcomes["score"], outcomes["ticks"] = (
        [dice.uniform(0, 60) for _ in wobble],
        [dice.randrange(100, 700) for _ in wobble],
    )
    for row, gain, spread, saving in zip((2, 3), gains, noise, savings, strict=True):
        outcomes["score"][row] += gain + spread * wobble
        outcomes["ticks"][row] += 10 * wobble - saving
    return trial_from(outcomes)


@pytest.mark.parametrize(
    ("trial", "verdict"),
    [
        (paired_trial([0.9, 0]), None),
        (paired_trial([1.1, 0]), (2, "score")),
        (paired_trial([2, 3]), (3, "score")),
        # A spread of 10 gives a standard error of 1.005.
        (paired_trial([3, 0], noise=[10, 0]), None),
        (paired_trial([3.1, 0], noise=[10, 0]), (2, "score")),
        (paired_trial([3, 2], noise=[10, 0]), (3, "score")),
        (paired_trial([0, 0], savings=[3, 0]), None),
        (paired_trial([0, -0.9], savings=[4, 5]), (3, "speed")),
        (paired_trial([0, -1.1], savings=[4, 5]), (2, "speed")),
    ],
)
def test_the_paired_verdict(trial, verdict):
    assert judge(trial, GROWTH) == verdict
    assert judge(trial, replace(GROWTH, paired=False)) is None


@pytest.mark.parametrize("shared", [True, False])
def test_all_four_mice_play_the_same_maze(shared):
    rules = replace(GROWTH, shared_mazes=shared)
    events = fastbrain.evolve_events(start=wired(10**12, {5: (0,)}), rules=rules, seed=1, generations=1)
    scores = next(event for event in events if isinstance(event, Rounds)).scores
    assert (np.corrcoef(scores[:2])[0, 1] > 0.9) == shared


def test_it_searches_finishes_and_says_how(tmp_path, cli):
    result = cli("evolve", "--nodes", "25k", "--rules", "growth", "--seed", 1, "--out", "run")
    run = fastbrain.resume(tmp_path / "run")
    assert run.history[-1].exam_found == 256_036 and run.brain == withered(run.brain)
    assert "Expect about" in result.stderr and "  Mutate: 500\n" in result.stdout

    births = [row.generation for row in run.history if row.outcome == "died_out"]
    line = run.history[births[-1] if births else 0 :]
    report = fastbrain.report(run.folder).read_text("utf-8")
    hidden = len(set(run.brain.connected.tolist()) - set(model.NAMES))
    for text in (result.stdout, report):
        for motor in ("forward", "back", "left", "right"):
            assert f"{motor} {next(row.generation for row in line if motor in row.motors):,}" in text
        assert f"{sum(row.tried for row in run.history):,} new connections" in text
        assert f"{hidden} hidden neuron" in text


@pytest.mark.parametrize("threads", [2, 7])
def test_neither_threads_nor_a_stop_change_a_run(tmp_path, monkeypatch, threads):
    arguments = {"nodes": 60_000, "rules": "growth", "seed": 2, "generations": 250}
    alone = fastbrain.evolve(**arguments, threads=1, out=tmp_path / "alone")
    assert sum(record.mutant_won for record in alone.history) > 2
    monkeypatch.setattr(lookahead, "_LIGHT", -1)
    events = fastbrain.evolve_events(**arguments, threads=threads, out=tmp_path / "ahead")
    next(event for event in events if isinstance(event, Generation) and event.record.generation == 77)
    events.close()
    fastbrain.resume(tmp_path / "ahead", threads=threads)
    assert records_of(tmp_path / "ahead") == records_of(alone.folder)


def test_advice_on_size(cli):
    short = ("evolve", "--generations", 1, "--quiet", "--nodes")
    assert "add --generations " in cli(*short, "25M", "--rules", "growth", code=3).stderr
    hopeless = cli(*short, "1M", "--rules", "classic", code=3)
    for text in (hopeless.stderr, hopeless.stdout):
        assert "--rules growth" in text and "--generations" not in text
