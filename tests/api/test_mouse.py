"""The plain model as users meet it: `Mouse`, and the Python export."""

import math
import pickle
import random
import runpy
import subprocess
import sys
from collections import Counter

import numpy as np
import pytest

import fastbrain
from fastbrain import Brain, FastbrainError, Mouse, Neuron
from fastbrain.worlds.open_field import PAIRS
from fastbrain.worlds.plain import Field
from support import random_brain, wired


def lived(mouse, ticks=300):
    return [(mouse.tick([tick % 28, 3, 0, 9]), mouse.fired) for tick in range(ticks)]


def test_a_smell_can_change_in_mid_tick():
    """The front sensor fires the back motor, which stimulates the rear sensor after the move."""
    neurons = {5: Neuron("C", 0, (1,)), 1: Neuron("C", 21, (6,)), 6: Neuron("C", 0, (3,)), 3: Neuron("C", 21)}
    brain, moves = Brain.blank(10**12).with_neurons(neurons), []
    assert Mouse(brain, seed=1).tick([27, 0, 0, 0]) == [1]
    assert Mouse(brain, seed=1).tick(lambda: [27, 27 * len(moves[:1]), 0, 0], moves.append) == moves == [1, 3]


def noise_hits(brain, ticks):
    """With nothing to smell, a neuron of kind B that has no input changes voltage just when noise hits it."""
    numbers = {*range(9), *brain.connected.tolist()}
    brain = brain.with_neurons({number: brain.neuron(number)._replace(kind="B") for number in numbers})
    mouse, hits = Mouse(brain, seed=1), Counter()
    for _ in range(ticks):
        before = dict(mouse.voltages)
        mouse.tick((0, 0, 0, 0))
        hits.update(number for number, voltage in before.items() if mouse.voltages[number] != voltage)
    return hits


def test_on_every_tick_noise_hits_one_neuron_that_is_not_a_motor():
    hits = noise_hits(Brain.blank(9), 1000)
    assert (sorted(hits), hits.total()) == ([4, 5, 6, 7, 8], 1000)


def test_noise_is_uniform_over_all_neurons_though_most_are_not_simulated():
    hits = noise_hits(wired(104, {20: (50,), 103: (50,)}), 50_000)
    del hits[50]  # The other two stimulate it as well.
    assert sorted(hits) == [4, 5, 6, 7, 8, 20, 103]
    assert all(abs(count - 500) < 4 * math.sqrt(500) for count in hits.values())


def test_a_seed_repeats_a_mouse_and_a_pickle_carries_it_on():
    brain = random_brain(1, 30)
    mouse = Mouse(brain)
    assert lived(mouse) == lived(Mouse(brain, seed=mouse.seed))
    assert lived(Mouse(brain, seed=1)) != lived(Mouse(brain, seed=2))
    mouse.tick(lambda: [1, 2, 3, 4], lambda motor: None)
    copy = pickle.loads(pickle.dumps(mouse))
    assert lived(copy) == lived(mouse)


@pytest.mark.parametrize("dtype", [np.uint8, np.float32])
def test_smells_may_come_from_numpy(dtype):
    ours, theirs = (Mouse(random_brain(1, 30), seed=1) for _ in range(2))
    for _ in range(50):
        assert ours.tick([27, 0, 5, 0]) == theirs.tick(np.array([27, 0, 5, 0], dtype))
    assert {type(voltage) for voltage in theirs.voltages.values()} == {int}


@pytest.mark.parametrize(
    "smells", [[1, 2, 3], [0, 0, 0, 28], [-1, 0, 0, 0], [0.5, 0, 0, 0], "1234", None, np.eye(4), lambda: 7]
)
def test_bad_smells(smells):
    with pytest.raises(FastbrainError, match=r"^smells must be four whole numbers from 0 to 27, not .*\Z"):
        Mouse(Brain.blank(9)).tick(smells)


def test_the_plain_field_draws_the_kernels_mazes():
    dice = random.Random(0)
    fields = [Field.drawn(dice) for _ in range(8000)]
    for axis in 0, 1:
        assert {(field.start[axis], field.cheese[axis]) for field in fields} == {*map(tuple, PAIRS.tolist())}


@pytest.mark.parametrize(
    "brain", [Brain.blank(9), random_brain(1, 40), random_brain(2, 10**12, wired=30)], ids=repr
)
def test_an_export_ticks_as_the_mouse_does(tmp_path, brain):
    fastbrain.save(brain, tmp_path / "mouse.py")
    exported = runpy.run_path(str(tmp_path / "mouse.py"))
    theirs, ours = exported["Mouse"](exported["BRAIN"], seed=7), Mouse(brain, seed=7)
    assert (lived(theirs), theirs.voltages, theirs.kinds) == (lived(ours), ours.voltages, ours.kinds)


@pytest.mark.slow
def test_an_export_is_small_and_plays_by_itself(tmp_path, cli):
    fastbrain.save(fastbrain.design(10**6, seed=1), tmp_path / "brain")
    cli("export", "brain", "--format", "python", "--out", "mouse.py")
    assert (tmp_path / "mouse.py").stat().st_size < 10_000
    printed = subprocess.check_output([sys.executable, "-IS", tmp_path / "mouse.py"], text=True)
    assert printed == "200 of 200 mazes won in the open field\n"
