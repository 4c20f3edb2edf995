import numpy as np
import pytest

from fastbrain.evolution.shuffle import Shuffle
from support import assert_uniform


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


@pytest.mark.parametrize("size", [9, 10, 1000, 10**12])
def test_a_shuffle_equals_its_plain_twin_and_can_be_undone(size):
    places = np.unique(np.arange(1000) * size // 1000)
    for key in (0, 7, 2**64 - 1):
        numbers = Shuffle(size, key).numbers_at(places)
        assert numbers.tolist() == list(map(plain_shuffle(size, key), places.tolist()))
        assert Shuffle(size, key).places_of(numbers).tolist() == places.tolist()
        assert size > 1000 or sorted(numbers) == list(range(size))


@pytest.mark.parametrize("nodes", [9, 10**6, 10**12])
def test_every_neuron_is_equally_likely_at_any_place_of_a_sprout(nodes):
    """A connection's place fixes its depth. Nor does one neuron's place tell anything of another's."""
    neurons = np.array([0, 1, 2, 3, 4, nodes - 2, nodes - 1])
    ninths = np.array([Shuffle(nodes, key).places_of(neurons) * 9 // nodes for key in range(8000)])
    for column in ninths.T:
        assert_uniform(np.bincount(column))
    pairs = np.bincount(ninths[:, 0] * 9 + ninths[:, 1], minlength=81).reshape(9, 9)
    assert_uniform(pairs[~np.eye(9, dtype=bool)])
