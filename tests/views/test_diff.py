"""`diff`: the difference between two brains, in words and as a diagram."""

import json

import pytest

import fastbrain
from diagrams import assert_sound, drawn
from fastbrain import FastbrainError, Neuron
from fastbrain.views.diagram import changes, style
from fastbrain.views.text.difference import difference_text
from support import dense_brain, wired

BEFORE = wired(100, {5: (0,), 6: (20,), 20: (1,), 50: (60,)})
OTHER_KIND = "B" if BEFORE.neuron(5).kind == "A" else "A"
AFTER = wired(100, {6: (1,), 10: (11,), 20: (1,)}).with_neurons({5: Neuron(OTHER_KIND, 1, (0, 0))})


def test_diff_lists_the_circuits_changes_first(tmp_path, cli):
    fastbrain.save(BEFORE, tmp_path / "a")
    fastbrain.save(AFTER, tmp_path / "b")
    facts = json.loads(cli("diff", "a", "b", "--json", "--out", "changes.svg").stdout)
    assert (facts["added"], facts["removed"]) == ([[5, 0], [6, 1], [10, 11]], [[6, 20], [50, 60]])
    assert facts["kinds"] == [[5, BEFORE.neuron(5).kind, OTHER_KIND]]
    colours = {
        ends: arrow.colour for ends, arrow in drawn((tmp_path / "changes.svg").read_text("utf-8"))[1].items()
    }
    for name, colour in (("added", style.GAINED), ("removed", style.LOST)):
        assert sorted(list(ends) for ends in colours if colours[ends] == colour) == facts[name]
    circuit, rest = difference_text(fastbrain.diff(BEFORE, AFTER)).split("\n\n")
    assert circuit.startswith("In the circuit: 2 connections gained, 1 connection lost, 1 kind changed")
    assert "+ rear sensor -> back motor" in circuit and "- neuron 50 -> neuron 60" in rest


def test_equal_brains_do_not_differ():
    assert "the same connections" in difference_text(fastbrain.diff(BEFORE, BEFORE))


def test_hairballs_of_different_sizes_are_drawn_in_part():
    before, after = dense_brain(300, 3), dense_brain(100, 3)
    difference = fastbrain.diff(before, after)
    diagram = changes.difference_diagram(before, after, difference)
    assert_sound(diagram)
    assert "Left out for want of room" in diagram.source
    assert difference_text(difference).count("\n") < 140


@pytest.mark.parametrize(
    ("name", "cause"), [("a.png", "the brain being read"), ("changes.txt", "must end in")]
)
def test_diff_refuses_a_bad_output(tmp_path, name, cause):
    fastbrain.save(BEFORE, tmp_path / "a")
    (tmp_path / "a").rename(tmp_path / "a.png")
    with pytest.raises(FastbrainError, match=cause):
        fastbrain.diff(tmp_path / "a.png", AFTER, tmp_path / name)
    assert fastbrain.load(tmp_path / "a.png") == BEFORE
