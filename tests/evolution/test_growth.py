"""The `growth` rules: fair, exact, and as their plain description says."""

import random
from collections import Counter
from dataclasses import replace
from functools import partial
from itertools import pairwise

import networkx as nx
import numpy as np
import pytest

import fastbrain
from fastbrain import (
    CLASSIC,
    GROWTH,
    STANDARD,
    Brain,
    FastbrainError,
    Generation,
    Neuron,
    Rounds,
    Settings,
    model,
)
from fastbrain.evolution import edits, lookahead, sprouting
from fastbrain.evolution.contest import Control
from fastbrain.evolution.judging import judge
from fastbrain.evolution.shuffle import Shuffle
from fastbrain.evolution.withering import lasting_ends, withered
from fastbrain.paths import shortest_routes
from fastbrain.simulation.maze_player import MazePlayer
from fastbrain.simulation.player import never
from fastbrain.simulation.structs import OUTCOME
from support import random_brain, records_of, trial_from, wired

SPROUTS, REWIRES = (replace(GROWTH, sprout_chance=chance) for chance in (1, 0))
BUILT_WHOLE = replace(GROWTH, wither_first=False)
SAME_SIZE = [9, 9, 9, 9].__getitem__


def live_in(brain):
    graph = brain.to_networkx()
    return {*model.SENSORS, *(number for sensor in model.SENSORS for number in nx.descendants(graph, sensor))}


def plain_shuffle(size, key):
    """Swap-or-not, a number at a time."""

    def word(seed, index):
        mixed = (seed + (index + 1) * 0x9E3779B97F4A7C15) % 2**64
        mixed = (mixed ^ mixed >> 30) * 0xBF58476D1CE4E5B9 % 2**64
        mixed = (mixed ^ mixed >> 27) * 0x94D049BB133111EB % 2**64
        return mixed ^ mixed >> 31

    def at(number):
        for round_key in (word(key, turn) for turn in range(40)):
            partner = (round_key - number) % size
            number = partner if word(round_key, max(number, partner)) % 2 else number
        return number

    return at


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


@pytest.mark.parametrize("size", [9, 10, 1000, 10**12])
def test_a_shuffle_equals_its_plain_twin_and_can_be_undone(size):
    places = np.unique(np.arange(1000) * size // 1000)
    for key in (0, 7, 2**64 - 1):
        numbers = Shuffle(size, key).numbers_at(places)
        assert numbers.tolist() == list(map(plain_shuffle(size, key), places.tolist()))
        assert Shuffle(size, key).places_of(numbers).tolist() == places.tolist()
        assert size > 1000 or sorted(numbers) == list(range(size))


@pytest.mark.parametrize("seed", range(20))
def test_whole_sprouts_and_edits_equal_their_plain_twins(seed):
    dice, nodes = np.random.default_rng(seed), [14, 60, 10**12][seed % 3]
    brain = random_brain(seed, nodes, wired=2, degrees=(0, [2, 2, 7, 7][seed % 4]))
    sprout = random_sprout(brain, min(nodes, 90), seed)
    mutant = sprout.grown(brain, sorted_live(brain), np.arange(sprout.size))
    assert mutant.brain == plain_sprout(brain, sprout)
    assert mutant.tried == mutant.brain.connections - brain.connections

    sites, targets, throws = dice.integers(14, size=90), dice.integers(nodes, size=90), dice.random((90, 3))
    for balanced in (True, False):
        expected = plain_edits(brain, sites.tolist(), targets.tolist(), throws, balanced)
        assert edits.edited(brain, sites, targets, throws, balanced=balanced).brain == expected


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


def assert_uniform(counts, chance=0):
    variance = counts.mean() * (1 - chance)
    chi_square, freedom = ((counts - counts.mean()) ** 2 / variance).sum(), len(counts) - 1
    assert abs(chi_square - freedom) < 4.5 * np.sqrt(2 * freedom)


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


@pytest.mark.parametrize("nodes", [9, 10**6, 10**12])
def test_every_neuron_is_equally_likely_at_any_place_of_a_sprout(nodes):
    """A connection's place fixes its depth. Nor does one neuron's place tell anything of another's."""
    neurons = np.array([0, 1, 2, 3, 4, nodes - 2, nodes - 1])
    ninths = np.array([Shuffle(nodes, key).places_of(neurons) * 9 // nodes for key in range(8000)])
    for column in ninths.T:
        assert_uniform(np.bincount(column))
    pairs = np.bincount(ninths[:, 0] * 9 + ninths[:, 1], minlength=81).reshape(9, 9)
    assert_uniform(pairs[~np.eye(9, dtype=bool)])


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
def test_swapping_the_motors_meanings_changes_no_mutant(monkeypatch, rules):
    """Only the trial can tell that forward now leads back, and left right."""

    def contests():
        control = Control(wired(2000, {5: (0,), 7: (70,), 70: (2,)}), Settings(2000, 1, rules))
        return [control.played(generation, 400, never)[1] for generation in range(1, 13)]

    def begin_mirrored(player, *given):
        arguments = begin(player, *given)
        player.mouse["steps"] *= -1
        return arguments

    usual, begin = contests(), MazePlayer.begin
    monkeypatch.setattr(MazePlayer, "begin", begin_mirrored)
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
    assert judge(trial, GROWTH, SAME_SIZE) == verdict
    assert judge(trial, replace(GROWTH, own_control=False), SAME_SIZE) == verdict
    assert judge(trial, replace(GROWTH, paired=False), SAME_SIZE) is None


def test_each_mutant_is_compared_with_its_own_control():
    outcomes = paired_trial([0, 2]).outcomes
    outcomes["score"][[0, 2]] += 30
    assert judge(trial_from(outcomes), GROWTH, SAME_SIZE) == (3, "score")
    assert judge(trial_from(outcomes), replace(GROWTH, own_control=False), SAME_SIZE) == (2, "score")


@pytest.mark.parametrize(
    ("trial", "sizes", "verdict"),
    [
        (paired_trial([0, 0]), [9, 9, 9, 10], None),
        (paired_trial([0, 0]), [9, 9, 8, 7], (3, "size")),
        (paired_trial([0, -0.01]), [9, 9, 8, 7], (2, "size")),
        (paired_trial([0, 0], savings=[-1, 0]), [9, 9, 8, 9], None),
        (paired_trial([0, 0], savings=[4, 0]), [9, 9, 12, 7], (2, "speed")),
        (paired_trial([0, 0])._replace(found=[5, 5, 4, 5]), [9, 9, 7, 8], (3, "size")),
    ],
)
def test_a_smaller_circuit_wins_if_it_is_no_worse(trial, sizes, verdict):
    assert judge(trial, GROWTH, sizes.__getitem__) == verdict
    assert judge(trial, replace(GROWTH, size_wins=False, speed_wins=False), sizes.__getitem__) is None


@pytest.mark.parametrize(
    ("changes", "mazes"),
    [({}, [0, 1, 0, 1]), ({"shared_mazes": True}, [0, 0, 0, 0]), ({"own_control": False}, [0, 1, 2, 3])],
)
def test_which_mice_play_the_same_maze(changes, mazes):
    rules = replace(SPROUTS, max_sprout=1, **changes)  # Its mutants all wither back to the control.
    events = fastbrain.evolve_events(start=wired(10**12, {5: (0,)}), rules=rules, seed=1, generations=1)
    scores = next(event for event in events if isinstance(event, Rounds)).scores
    assert (np.corrcoef(scores) > 0.9).tolist() == [[one == other for one in mazes] for other in mazes]


@pytest.mark.parametrize("nodes", [25, 25_000])
def test_a_mutant_that_equals_its_control_never_wins(nodes):
    arguments = {"seed": 1, "generations": 60, "set": {"margin": 0, "standard_errors": 0}}
    events = [each for each in fastbrain.evolve_events(nodes, **arguments) if isinstance(each, Generation)]
    assert all((one.brain != other.brain) == other.record.mutant_won for one, other in pairwise(events))


@pytest.mark.slow
def test_it_searches_finishes_and_says_how(tmp_path, cli):
    result = cli("evolve", "--nodes", "25k", "--seed", 1, "--out", "run")
    run = fastbrain.resume(tmp_path / "run")
    assert run.history[-1].exam_found == 256_036 and run.brain == withered(run.brain)
    assert "Mutate:   connections in a sprout" in result.stderr and "  Mutate: 500\n" in result.stdout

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
@pytest.mark.slow
def test_neither_threads_nor_a_stop_change_a_run(tmp_path, monkeypatch, threads):
    arguments = {"nodes": 60_000, "rules": "growth", "seed": 2, "generations": 250}
    alone = fastbrain.evolve(**arguments, threads=1, out=tmp_path / "alone")
    assert sum(record.mutant_won for record in alone.history) > 2
    monkeypatch.setattr(lookahead, "_SECONDS_AHEAD", 1000)
    events = fastbrain.evolve_events(**arguments, threads=threads, out=tmp_path / "ahead")
    next(event for event in events if isinstance(event, Generation) and event.record.generation == 77)
    events.close()
    fastbrain.resume(tmp_path / "ahead", threads=threads)
    assert records_of(tmp_path / "ahead") == records_of(alone.folder)


def test_what_the_other_rule_sets_say_of_themselves(tmp_path, cli):
    short = ("evolve", "--generations", 1, "--nodes", "1M", "--rules")
    hopeless = cli(*short, "classic", code=3)
    for text in (hopeless.stderr, hopeless.stdout):
        assert "--rules growth" in text and "--generations" not in text
    for rules in ("standard", "growth"):
        notices = cli(*short, rules, "--out", rules, code=3).stderr
        first_line = next(line for line in notices.splitlines() if not line.startswith("Compiling"))
        for text in (first_line, (tmp_path / rules / "brain.gv").read_text("utf-8")):
            assert ("mutations favour the low numbers" in text) == (rules == "standard")
        assert ("Mutate:   how many mutations" in notices) == (rules == "standard")


@pytest.mark.parametrize(
    ("arguments", "users"),
    [
        ({"set": {"site_exponent": 0}}, "standard and classic"),
        ({"rules": replace(GROWTH, min_mutations=3)}, "standard and classic"),
        ({"rules": "standard", "set": {"max_sprout": 10}}, "growth and task"),
        ({"rules": replace(CLASSIC, name="mine", kind_a_chance=0.2)}, "growth and task"),
        ({"rules": "classic", "set": {"sittings": 2}}, "growth, standard and task"),
        ({"set": {"withering": False, "wither_first": False}}, "growth"),
    ],
)
@pytest.mark.parametrize("function", [fastbrain.evolve, partial(fastbrain.sweep, seeds=1)])
def test_a_rule_that_could_have_no_effect_is_refused(function, arguments, users):
    with pytest.raises(FastbrainError, match=f"has no effect under .*; it is a rule of {users}$"):
        function(25, **arguments)


def test_a_rule_counts_as_used_once_another_calls_for_it():
    changes = {"mutation": "balanced", "site_exponent": 2}
    assert fastbrain.evolve(25, set=changes, generations=1).settings.rules.changes == changes
    assert fastbrain.evolve(25, rules=replace(GROWTH, name="mine"), generations=1).generations == 1
