import io
import os
import re
from itertools import pairwise
from xml.etree import ElementTree

import pytest
from PIL import Image, ImageSequence
from test_diagram import diagram_of

import fastbrain
from fastbrain import FastbrainError, model
from fastbrain.simulation.recording import Recorder
from fastbrain.views.diagram import render
from fastbrain.worlds.open_field import OpenField
from support import LARGE_PUBLISHED, ROOT, dense_brain, needs_published, posix_only, random_brain, wired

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


def test_a_layout_that_hangs_is_ended(monkeypatch):
    monkeypatch.setattr(render, "TIME_LIMIT_SECONDS", 0.001)
    with pytest.raises(FastbrainError, match="did not finish"):
        fastbrain.draw(fastbrain.design()).png()


@pytest.mark.parametrize("ticks_per_frame", [1, 7])
def test_frames_add_up_to_the_maze(ticks_per_frame):
    for take in Recorder(random_brain(1, 500, wired=3).hand_wired(), OpenField(), 1, model.NAMES).episodes(3):
        frames = list(take.frames_at([*range(0, take.ticks, ticks_per_frame), take.ticks]))
        path = [take.start, *(step for frame in frames for step in frame.steps)]
        assert (frames[0].mouse, frames[-1].mouse, frames[-1].moves) == (
            take.start,
            *take.cheeses,
            len(path) - 1,
        )
        assert all(abs(a - c) + abs(b - d) <= 1 for (a, b), (c, d) in pairwise(path))
        assert all(bool(frame.steps) == bool(frame.fired & {*model.MOTORS}) for frame in frames)


def test_watch_off_a_terminal_prints_each_path_once(cli, finished_run):
    output = cli("watch", finished_run, "--seed", 1, "--mazes", 2).stdout
    assert len(re.findall(r"Maze \d: found the cheese", output)) == 2
    assert (output.count("\n"), output.count("S"), "\x1b" in output) == (2 * 32, 2, False)


@posix_only
def test_watch_on_a_terminal_lights_the_sensors(start, finished_run):
    ours, theirs = os.openpty()
    process = start(
        "watch", finished_run, "--mazes", 1, "--speed", 400, stdout=theirs, env={"TERM": "xterm-256color"}
    )
    os.close(theirs)
    screen = b""
    with io.FileIO(ours) as terminal:
        while b"found the cheese" not in screen:
            screen += terminal.read(65536)
    assert all(part.encode() in screen for part in ("▀", "Sensors", "(*)", "( )"))
    assert screen.count(b"Maze 1") > 2
    process.kill()


@pytest.mark.parametrize("maze", ["open", "walls", ROOT / "examples" / "rooms.maze"])
@pytest.mark.slow
def test_a_gif_moves_and_pulses(tmp_path, cli, finished_run, maze):
    cli("watch", finished_run, "--gif", "mouse.gif", "--seed", 1, "--maze", maze)
    assert (tmp_path / "mouse.gif").stat().st_size < 2_000_000
    with Image.open(tmp_path / "mouse.gif") as gif:
        arenas, circuits = set(), set()
        for frame in ImageSequence.Iterator(gif):
            arenas.add(hash(frame.convert("RGB").crop((0, 40, 400, gif.height)).tobytes()))
            circuits.add(hash(frame.convert("RGB").crop((400, 40, gif.width, gif.height)).tobytes()))
    assert len(arenas) > 3 < len(circuits)
