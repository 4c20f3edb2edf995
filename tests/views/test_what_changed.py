"""diff, watch --missed and --beside, and Jupyter."""

import json
import re

import pytest
from PIL import Image
from test_diagram import HAND_WIRES, assert_sound, drawn

import fastbrain
from fastbrain import FastbrainError, Neuron, model
from fastbrain.base.streams import Purpose, Stream
from fastbrain.runs.brain_source import open_arena
from fastbrain.simulation.exam import BLOCK
from fastbrain.simulation.recording import Recorder
from fastbrain.simulation.wiring import Wiring
from fastbrain.simulation.workers import Workers
from fastbrain.views.diagram import changes, style
from fastbrain.views.text.difference import difference_text
from support import dense_brain, random_brain, wired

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


@pytest.mark.parametrize("name", ["a.png", "changes.txt"])
def test_diff_refuses_a_bad_output(tmp_path, name):
    fastbrain.save(BEFORE, tmp_path / "a")
    (tmp_path / "a").rename(tmp_path / "a.png")
    with pytest.raises(FastbrainError):
        fastbrain.diff(tmp_path / "a.png", AFTER, tmp_path / name)
    assert fastbrain.load(tmp_path / "a.png") == BEFORE


@pytest.mark.parametrize(("maze", "mazes"), [("open", None), ("open", 2000), ("fence", 700)])
def test_a_retake_is_the_tests_own_maze(maze, mazes):
    brain, arena = random_brain(3, 60, degrees=(1, 3)), open_arena(maze)
    with Workers(1) as workers:
        exam, rows = arena.exam(Wiring.of(brain), Stream(7).branch(Purpose.EXAM), mazes), []
        for batch in exam.sit_for_rows(workers, lambda *_: None):
            if len(rows := [*rows, *batch]) > BLOCK + 100:
                break
    for row in (rows[0], rows[BLOCK - 1], rows[BLOCK], rows[BLOCK + 100]):
        take = Recorder(brain, arena, 7, model.NAMES).episode_of_test(int(row["maze"]), mazes)
        (last,) = take.frames_at([take.ticks])
        assert (take.ticks, take.score, last.moves) == (row["ticks"], row["score"], row["moves"])
        assert (*take.start, *last.mouse) == row[
            ["start_row", "start_column", "end_row", "end_column"]
        ].item()


def test_watch_plays_the_first_miss_of_a_test(capsys):
    brain = wired(10**4, {5: (0,), 6: (1,), 7: (2,)})
    miss = fastbrain.test(brain, seed=4, mazes=3000).first_miss
    fastbrain.watch(brain, seed=4, mazes=3000, missed=True)
    assert re.findall(r"Maze (\S+): (\w+)", capsys.readouterr().out) == [(f"{miss:,}", "missed")]
    with pytest.raises(FastbrainError, match="no miss to watch"):
        fastbrain.watch(wired(10**6, HAND_WIRES), seed=4, mazes=100, missed=True)


@pytest.mark.slow
def test_two_mice_run_the_same_mazes_side_by_side(tmp_path):
    def halves(brain):
        fastbrain.watch(brain, tmp_path / "two.gif", seed=1, mazes=1, maze="walls", beside="hand-wired")
        with Image.open(tmp_path / "two.gif") as gif:
            middle = gif.width // 2
            for frame in (0, gif.n_frames - 1):
                gif.seek(frame)
                left, right = (gif.convert("RGB").crop((x, 62, x + middle, gif.height)) for x in (0, middle))
                yield left.tobytes() == right.tobytes()

    assert list(halves(wired(10**4, HAND_WIRES))) == [True, True]
    assert list(halves(wired(10**4, {}))) == [True, False]
    with pytest.raises(FastbrainError, match="only in a GIF"):
        fastbrain.watch(BEFORE, beside=AFTER)


@pytest.mark.slow
def test_jupyter_shows_a_result_and_an_explanation():
    result = fastbrain.evolve(10**6, seed=1, generations=5)
    assert result._repr_html_().count("<img") == 2
    assert "1,000,000 neurons, unfinished: wins 0.0% of mazes" in result._repr_html_()
    study = fastbrain.explain(wired(25, {5: (0,), 6: (1,)}), seed=1, budget=200)
    assert ">front sensor → forward motor</td>" in study._repr_html_()
    assert len(repr(study)) < 100
