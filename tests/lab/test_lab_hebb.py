from itertools import product

import numpy as np
import pytest

from fastbrain import lab
from fastbrain.lab.hebb import OUTPUTS, WEIGHT_MAPS, Network, Synapses
from fastbrain.lab.hebb.heal import heal
from fastbrain.lab.hebb.letters import ALPHABET, learn_letters, plain_letters
from fastbrain.lab.hebb.logic import FlipFlop, Nand


def ignore(*_):
    pass


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def test_a_sparse_tick_and_the_hebbian_rule_equal_dense_ones(rng):
    connected = rng.random((12, 12)) < 0.5
    a, b = rng.uniform(1, 9, (12, 12)), rng.uniform(1, 3, (12, 12))
    synapses = Synapses(*np.nonzero(connected), a[connected], b[connected])
    network, active = Network(12, synapses, rng, sampled=False), np.zeros(12, bool)
    for _ in range(30):
        poked = int(rng.integers(12))
        active[poked] = True
        fired = active @ (connected * (2 * a / (a + b) - 1)) >= 0.5
        a, b, active = a + np.outer(active, fired), b + np.outer(active, ~fired), fired
        network.clamp({poked: 1})
        network.tick()
        network.learn_hebbian()
        assert network.fired.tolist() == fired.tolist()
    assert np.array_equal(synapses.a, a[connected]) and np.array_equal(synapses.b, b[connected])


@pytest.mark.parametrize(
    ("a", "b", "should_fire", "expected"),
    [
        (9, 1, True, (9.9, 1.1)),
        (9, 1, False, (8, 2)),
        (2, 8, True, (3, 7)),
        (1, 0.75, True, (1.25, 0.5)),
    ],
)
def test_the_corrective_rule_changes_only_active_synapses(rng, a, b, should_fire, expected):
    synapses = Synapses([0, 1], [2, 2], a, b)
    network = Network(3, synapses, rng, sampled=False)
    network.hold({0: 1, 1: 0})
    network.learn_corrective(2, should_fire)
    assert (synapses.a[0], synapses.b[0]) == pytest.approx(expected)
    assert (synapses.a[1], synapses.b[1]) == (a, b)


def test_draws_are_beta_and_noise_is_exponential(rng):
    fan = Synapses([0] * 4000, range(1, 4001), 2, 1)
    drawn, noisy = Network(4001, fan, rng), Network(4001, fan, rng, noise=0.2)
    drawn.hold({0: 1})
    noisy.tick()
    assert drawn.fired.mean() == pytest.approx(1 - 0.75**2, abs=0.02)
    assert noisy.fired.mean() == pytest.approx(np.exp(-0.5 / 0.2), abs=0.015)


def test_weight_maps_and_outputs():
    weights = {
        name: weight_of(np.array([0.1, 0.6])).round(2).tolist() for name, weight_of in WEIGHT_MAPS.items()
    }
    assert weights == {"linear": [-0.8, 0.2], "sign": [-1, 1], "levels": [-1, 0], "logistic": [-0.96, 0.46]}
    outputs = {name: output(np.array([-1, 0, 9.0])).round(2).tolist() for name, output in OUTPUTS.items()}
    assert outputs == {"step": [0, 1, 1], "sigmoid": [0.27, 0.5, 1], "relu": [0, 0, 6]}


@pytest.mark.parametrize("output", OUTPUTS)
def test_a_threshold_can_follow_the_tick(output):
    raster = lab.hebb_free(
        output=output, threshold=100, final_threshold=-100, ticks=20, seed=0
    ).trained.raster
    assert not raster[:8].any() and raster[-1].all()


@pytest.mark.parametrize("circuit", [Nand, FlipFlop])
def test_a_circuit_works_as_designed_and_as_learned(rng, circuit):
    facts = circuit.learn(rng, ignore, 2000, "corrective").summary(rng).facts
    assert facts["built_accuracy"] == 1 and facts["learned_accuracy"] >= 0.995


def test_the_hebbian_rule_cannot_learn_nand(rng):
    assert Nand.learn(rng, ignore, 2000, "hebbian").summary(rng).facts["learned_accuracy"] < 0.9


@pytest.mark.parametrize(("drop", "shrink"), [(True, True), (True, False), (False, True)])
def test_healing_needs_both_mechanisms(rng, drop, shrink):
    facts = heal(rng, ignore, drop=drop, shrink=shrink).summary(rng).facts
    assert facts["y_alone_before"] < 0.05
    assert facts["healed"] == (drop and shrink)


class Speller:
    """The network of the letters, ticked a letter at a time."""

    INPUTS, COPIES, ANDS, OUTPUTS, END = np.cumsum([0, 27, 27, 729, 27]).tolist()

    def __init__(self):
        wires = [(self.INPUTS + letter, self.COPIES + letter, 0.9) for letter in range(27)]
        for neuron, (earlier, later) in enumerate(product(range(27), repeat=2), self.ANDS):
            wires += [(self.COPIES + earlier, neuron, 0.3), (self.INPUTS + later, neuron, 0.3)]
        self.fixed = len(wires)
        wires += product(range(self.ANDS, self.OUTPUTS), range(self.OUTPUTS, self.END), [0])
        self.synapses = Synapses.built(wires, total=2)
        self.a, self.b = (
            counts[self.fixed :].reshape(-1, 27) for counts in (self.synapses.a, self.synapses.b)
        )
        self.network = Network(self.END, self.synapses, None, sampled=False)

    def read(self, letter, learning=False):
        index = ALPHABET.index(letter)
        self.network.clamp({self.INPUTS + index: 1})
        self.network.tick(dict.fromkeys(range(self.OUTPUTS, self.END), 0) | {self.OUTPUTS + index: 1})
        if learning:
            wired = self.synapses.a[: self.fixed].copy(), self.synapses.b[: self.fixed].copy()
            self.network.learn_hebbian()
            self.synapses.a[: self.fixed], self.synapses.b[: self.fixed] = wired

    def chances(self):
        (pair,) = np.flatnonzero(self.network.fired[self.ANDS : self.OUTPUTS])
        means = self.a[pair] / (self.a[pair] + self.b[pair])
        return means / means.sum()


def test_counting_triples_learns_scores_and_writes_as_the_network_does(rng):
    text = " ".join(rng.choice(["the", "mouse", "finds", "cheese", "zoo", "a"], 300))
    letters, speller, split, bits = learn_letters(text), Speller(), int(0.8 * len(text)), []
    for position, letter in enumerate(text):
        if position >= split:
            bits.append(-np.log2(speller.chances()[ALPHABET.index(letter)]))
        speller.read(letter, learning=position < split)
    assert np.array_equal(letters.followed, speller.a - 1)
    assert letters.bits_per_letter == pytest.approx(np.mean(bits))

    written, dice = "th", np.random.default_rng(1)
    speller.read("t")
    for _ in range(300):
        speller.read(written[-1])
        odds = speller.chances() ** 2
        written += ALPHABET[dice.choice(27, p=odds / odds.sum())]
    assert letters.write(300, np.random.default_rng(1), "th") == written


def test_it_writes_on_from_a_prompt(rng):
    letters = learn_letters("a mouse ran " * 400)
    assert letters.write(14, rng, "A MO") == "a mouse ran a mous"
    assert len(letters.write(1, rng)) == 1


def test_text_is_reduced_to_the_alphabet():
    assert plain_letters("Café,\t\n  NAI\u0308VE 42 Stra\u00adße") == "cafe naive strasse"
