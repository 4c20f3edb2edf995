"""Which neurons, arrows and words a diagram shows."""

from xml.etree import ElementTree

import pytest

import fastbrain
from diagrams import diagram_of
from fastbrain import model
from support import LARGE_PUBLISHED, dense_brain, needs_published, wired

SVG = "{http://www.w3.org/2000/svg}"


def contents(diagram):
    """Each neuron's distance from the left, the arrows, and all the words of a rendered diagram."""
    root, places, arrows = ElementTree.fromstring(diagram.svg()), {}, []
    for group in root.iter(SVG + "g"):
        title = group.findtext(SVG + "title")
        if group.get("class") == "node":
            places[int(title)] = float(next(group.iter(SVG + "text")).get("x"))
        elif group.get("class") == "edge" and group.find(f".//{SVG}polygon") is not None:
            arrows.append(tuple(map(int, title.split("->"))))
    return places, sorted(arrows), " ".join(text.text or "" for text in root.iter(SVG + "text"))


def assert_sensors_left_and_motors_right(places):
    hidden = [x for number, x in places.items() if number not in model.NAMES]
    assert max(places[sensor] for sensor in model.SENSORS) < min(hidden)
    assert min(places[motor] for motor in model.MOTORS) > max(hidden)


def test_the_hand_wired_brain_is_four_arrows():
    places, arrows, words = contents(fastbrain.draw(fastbrain.design(10**6, seed=1)))
    assert (len(places), arrows) == (8, [(5, 0), (6, 1), (7, 2), (8, 3)])
    for phrase in (
        "front sensor",
        "forward motor",
        "kind A",
        "1,000,000 neurons",
        "0 hidden neurons in the circuit",
        "A sample",
    ):
        assert phrase in words


def test_only_paths_are_shown_unless_all_is_asked_for():
    brain = wired(100, {5: (20, 30), 20: (0,), 40: (0,), 50: (60,)})
    places, arrows, words = contents(fastbrain.draw(brain))
    assert arrows == [(5, 20), (20, 0)]
    assert "Left out: 4 connected neurons" in words
    assert_sensors_left_and_motors_right(places)
    places, arrows, words = contents(fastbrain.draw(brain, everything=True))
    assert (len(places), len(arrows), "Left out" in words) == (13, 5, False)
    for stray in ({4: (50,)}, {50: (4,)}):
        assert "Left out: 2 connected" in fastbrain.draw(wired(100, stray)).source


def test_a_runs_caption(finished_run):
    words = contents(fastbrain.draw(finished_run))[2]
    generations = fastbrain.resume(finished_run).generations
    assert f"standard rules for {generations} generations" in words
    assert "Exam: 256,036 of 256,036 mazes" in words


@pytest.mark.parametrize("everything", [False, True])
def test_a_huge_hairball_shows_its_nearest_part(everything):
    places, _, words = contents(diagram_of(dense_brain(50_000, 5), [], everything=everything))
    assert len(places) == 500
    assert "Only the 492 hidden neurons nearest the sensors and motors" in words
    assert_sensors_left_and_motors_right(places)


def test_a_long_chain_is_not_left_to_dot():
    chain = wired(400, {5: (10,), **{number: (number + 1,) for number in range(10, 399)}, 399: (0, 10)})
    assert "layout=nop2" in diagram_of(chain, []).source


@needs_published
def test_the_published_hairball_is_drawn_whole():
    assert len(contents(diagram_of(fastbrain.load(LARGE_PUBLISHED), []))[0]) == 491


def test_a_note_stays_text():
    note = r'<b>&amp; "quoted" \N \G \l</b>'
    assert note in contents(diagram_of(fastbrain.design(), [note]))[2]
