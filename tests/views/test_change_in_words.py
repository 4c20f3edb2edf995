import pytest

import fastbrain
from fastbrain.views.text.change import change_in_words
from support import wired


@pytest.mark.parametrize(
    ("before", "after", "words"),
    [
        (
            {},
            {7: (734112,), 734112: (2,)},
            "the left sensor now reaches the left motor, through neuron 734,112",
        ),
        ({}, {5: (1, 0)}, "the front sensor now reaches the forward motor, directly; 1 other changed route"),
        ({5: (0,), 6: (1,)}, {5: (0,)}, "the rear sensor no longer reaches the back motor"),
        ({5: (9,), 9: (0,)}, {5: (0,)}, "the front sensor has a shortcut to the forward motor, directly"),
        (
            {5: (0,)},
            {5: (0, 0, 0)},
            "the front sensor gained a connection to the forward motor; 1 other change",
        ),
        ({5: (0, 5)}, {5: (0,)}, "the front sensor lost a connection to itself"),
        ({5: (0,)}, {5: (0, 20), 21: (0,)}, "the same circuit; 2 changes outside it"),
        ({5: (0, 1)}, {5: (1, 0)}, "the same circuit"),
    ],
)
def test_the_words_for_a_change(before, after, words):
    assert change_in_words(wired(10**6, before), wired(10**6, after)) == words


def test_the_words_for_a_new_kind():
    old, new = (wired(20, {}).with_neurons({5: fastbrain.Neuron(kind, 1, (0,))}) for kind in "AB")
    assert change_in_words(old, new) == "the front sensor is now kind B, which adds 3"
