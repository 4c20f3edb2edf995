"""The mutants of the `growth` rules: blind, exact, and as their plain description says."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

import fastbrain
from fastbrain import (
    CLASSIC,
    GROWTH,
    STANDARD,
    Brain,
    FastbrainError,
    Settings,
    model,
)
from fastbrain.evolution import sprouting
from fastbrain.evolution.contest import Control
from fastbrain.evolution.shuffle import Shuffle
from fastbrain.evolution.withering import lasting_ends, withered
from fastbrain.paths import shortest_routes
from fastbrain.simulation.player import never
from fastbrain.worlds.open_field import OpenField
from support import assert_uniform, live_in, random_brain, wired

SPROUTS, REWIRES = (replace(GROWTH, sprout_chance=chance) for chance in (1, 0))
BUILT_WHOLE = replace(GROWTH, wither_first=False)


def plain_sprout(brain, sprout):
    """Every connection in turn, as docs/rule-sets.md describes it."""
    live, roots = live_in(brain), sprout.roots.tolist()
    targets = sprout.order.numbers_at(np.arange(sprout.size)).tolist()
    neurons, is_new = dict(brain.neurons(np.unique([*targets, *model.SENSORS]))), set()
    for index, target in enumerate(targets):
        source = roots[index] if index < len(roots) else targets[(index - len(roots)) // 5]
        if (index < len(roots) or source in is_new) and len(neurons[source].targets) < 5:
            neurons[source] = neurons[source]._replace(targets=(*neurons[source].targets, target))
            if target not in live:
                is_new.add(target)
                neurons[target] = (
                    neurons[target]._replace(kind="A") if sprout.makes_kind_a else neurons[target]
                )
    return brain.with_neurons(neurons)


def random_sprout(brain, size, seed):
    dice = np.random.default_rng(seed)
    room = {
        sensor: max(5 - len(brain.neuron(sensor).targets), 0) for sensor in dice.permutation(model.SENSORS)
    }
    roots = np.repeat(list(room), list(room.values()))
    return sprouting.Sprout(size, Shuffle(brain.nodes, int(dice.integers(2**63))), roots, bool(seed % 2))


def sorted_live(brain):
    return np.array(sorted(live_in(brain)))


@pytest.mark.parametrize("seed", range(20))
def test_a_whole_sprout_equals_its_plain_twin(seed):
    nodes = [14, 60, 10**12][seed % 3]
    brain = random_brain(seed, nodes, wired=2, degrees=(0, [2, 2, 7, 7][seed % 4]))
    sprout = random_sprout(brain, min(nodes, 90), seed)
    mutant = sprout.grown(brain, sorted_live(brain), np.arange(sprout.size))
    assert mutant.brain == plain_sprout(brain, sprout)
    assert mutant.tried == mutant.brain.connections - brain.connections


@pytest.mark.parametrize(
    ("nodes", "size", "seeds"),
    [(9, 9, 40), (60, 50, 60), (2000, 600, 40), (25_000, 500, 40), (10**6, 20_000, 8)],
)
def test_building_only_what_survives_equals_the_whole_sprout_withered(nodes, size, seeds):
    changed = 0
    for seed in range(seeds):
        hidden = min(nodes - 12, [3, 60][seed % 4 > 0]) if nodes > 12 else None
        control = withered(random_brain(seed, nodes, hidden, degrees=[(0, 2), (1, 4), (0, 6)][seed % 3]))
        sprout, live = random_sprout(control, size, seed), sorted_live(control)
        mutant = withered(sprout.grown(control, live, sprout.branches_to(lasting_ends(control, live))).brain)
        assert mutant == withered(plain_sprout(control, sprout))
        changed += mutant != control
    assert changed >= seeds // 4


@pytest.mark.parametrize("nodes", [25, 25_000])
def test_a_generations_mutants_are_the_same_whichever_way_they_are_built(nodes):
    brain = fastbrain.evolve(nodes, seed=1, generations=60).brain
    first, after = (Control(brain, Settings(nodes, 1, rules)) for rules in (GROWTH, BUILT_WHOLE))
    size, sprouts = sprouting.sprout_size(GROWTH, nodes), 0
    for generation in range(1, 100):
        for row, mutant in first.mutants(generation, size).items():
            assert mutant.brain == withered(after.mutants(generation, size)[row].brain)
            sprouts += not {*mutant.brain.connected.tolist()} <= live_in(brain)
    assert sprouts or nodes == 25


def test_a_sprouts_size_and_the_patience():
    sizes = (9, 149, 25_000, 10**12)
    assert [sprouting.sprout_size(GROWTH, nodes) for nodes in sizes] == [1, 2, 500, 2 * 10**10]
    assert sprouting.sprout_size(replace(GROWTH, max_sprout=4000), 10**12) == 4000
    assert {GROWTH.patience_at(nodes) for nodes in sizes} == {500}
    assert replace(GROWTH, patience=300, neurons_per_patience=300).patience_at(10**6) == 3633
    assert replace(GROWTH, patience=None).patience_at(10**6) is None


def test_a_sprout_too_large_to_build_whole_is_refused():
    assert Settings(50_000_049, 1, BUILT_WHOLE) and Settings(10**12, 1, replace(BUILT_WHOLE, max_sprout=10))
    for rules in (BUILT_WHOLE, replace(GROWTH, withering=False)):
        with pytest.raises(FastbrainError, match="may have 1,000,000 connections, not 1,000,001"):
            Settings(50_000_050, 1, rules)


def test_every_neuron_is_reached_equally_often_and_at_equal_depths():
    """A whole sprout of 100 has 20 connections at depth 1, and 80 at depth 2."""
    breed, dice = (
        sprouting.breeder(replace(SPROUTS, wither_first=False), Brain.blank(200)),
        np.random.default_rng(0),
    )
    reached = np.zeros((2, 200))
    for _ in range(3000):
        mutant = breed(100, dice).brain
        np.add.at(reached, (~np.isin(mutant.sources, model.SENSORS) * 1, mutant.targets), 1)
    for counts in reached:
        assert_uniform(counts, chance=counts.mean() / 3000)
        assert abs(counts[model.MOTORS].mean() - counts.mean()) < 2 * np.sqrt(counts.mean())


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
    breeders = [sprouting.breeder(BUILT_WHOLE, brain) for brain in (with_motor, swapped(with_motor))]
    for seed in range(150):
        one, other = (breed(60, np.random.default_rng(seed)).brain for breed in breeders)
        assert swapped(one) == other


@pytest.mark.parametrize("rules", [GROWTH, BUILT_WHOLE, STANDARD, CLASSIC])
def test_reversing_the_world_changes_no_mutant(monkeypatch, rules):
    """Only the trial can tell that each smell now points away from the cheese."""

    def contests():
        control = Control(wired(2000, {5: (0,), 7: (70,), 70: (2,)}), Settings(2000, 1, rules))
        return [control.played(generation, 400, never)[1] for generation in range(1, 13)]

    def reversed_games(arena, seeds, real=OpenField.games):
        mazes = real(arena, seeds)
        return replace(mazes, smells=mazes.smells[:, [1, 0, 3, 2]].copy())

    usual = contests()
    monkeypatch.setattr(OpenField, "games", reversed_games)
    for one, other in zip(usual, contests(), strict=True):
        assert one.mutants == other.mutants
        assert one.trial.means[0] > 0 > other.trial.means[0]


def test_a_sprout_joins_each_sensor_to_each_motor_equally_often():
    control, joined = Control(Brain.blank(10**9), Settings(10**9, 1, SPROUTS)), np.zeros((4, 4))
    reached = 0
    for generation in range(1, 1500):
        for mutant in control.mutants(generation, 10**9 // 5).values():
            routes = shortest_routes(mutant.brain)
            for sensor, motor in routes:
                joined[sensor - 5, motor] += 1
            reached += len({motor for _, motor in routes})
    assert reached == pytest.approx(2 * 1499 * 4 / 5, rel=0.1)
    assert_uniform(joined.ravel())
