"""A diagram's geometry, read from what Graphviz drew, and the weights of its arrows."""

import re
import subprocess
import sys
from collections import Counter

import numpy as np
import pytest

import fastbrain
from diagrams import assert_columns_in_order, assert_sound, diagram_of, drawn
from fastbrain.analysis.importance import measured_selection
from fastbrain.analysis.selection import MinimalPart, Selection
from fastbrain.base.words import percent_down
from fastbrain.views import diagram as diagram_view
from fastbrain.views import theme
from fastbrain.worlds.open_field import OpenField
from support import HAND_WIRES, LARGE_PUBLISHED, QUICK_RUN, dense_brain, needs_published, random_brain, wired


@pytest.mark.parametrize(
    ("nodes", "hidden", "degrees"),
    [(10**6, 0, (1, 3)), (10**12, 8, (1, 3)), (25, None, (3, 10)), (40, None, (2, 4))],
)
@pytest.mark.parametrize("seed", [1, 2])
def test_every_arrow_of_a_small_circuit_can_be_traced(seed, nodes, hidden, degrees):
    brain = random_brain(seed, nodes, hidden, degrees)
    traced, _ = assert_sound(diagram_of(brain, [], everything=True))
    assert traced.keys() == set(zip(brain.sources.tolist(), brain.targets.tolist(), strict=True))


@pytest.mark.parametrize("published", [False, pytest.param(True, marks=needs_published)])
@pytest.mark.slow
def test_a_hairballs_arrows_are_only_as_bold_as_their_spikes(published):
    brain = fastbrain.load(LARGE_PUBLISHED) if published else dense_brain(150, 4)
    selection = measured_selection(brain, OpenField())
    diagram = diagram_view.diagram_of(selection, [])
    _, arrows = assert_sound(diagram)
    widths = [arrows[ends].width for ends in sorted(arrows, key=selection.spikes.counts.get)]
    assert widths == sorted(widths) and widths[0] < widths[-1]
    assert len({arrow.colour for arrow in arrows.values()}) == 1
    assert "carries more spikes" in diagram.source


def test_an_unfinished_brains_title_has_its_share_of_mazes(tmp_path):
    run = fastbrain.evolve(start=wired(25, {5: (0,), 6: (1,), 7: (2,)}), seed=1, generations=1, out=tmp_path)
    share = percent_down(run.sample.brain.found, run.sample.brain.mazes)
    assert run.sample.brain.found > 0
    for source in (fastbrain.draw(tmp_path).source, (tmp_path / "brain.gv").read_text("utf-8")):
        assert f"in the circuit: wins {share} of mazes</font></b>" in source


def test_graphvizs_own_layout_keeps_the_columns_in_order():
    upwards = {8: (7, 5), 7: (6, 20), 6: (5,), 3: (2,), 2: (0,), 20: (3,)}
    diagram = diagram_of(wired(200, upwards | {n: (n + 50,) for n in range(30, 60)}), [], everything=True)
    assert "layout=dot" in diagram.source
    assert_columns_in_order(drawn(diagram.svg())[0])


def dark_arrows(svg):
    """A faint arrow has the same ink, but is translucent and thin."""
    return {
        ends: arrow
        for ends, arrow in drawn(svg)[1].items()
        if arrow.colour == theme.INK and arrow.width > 1.5
    }


def test_the_connections_needed_are_dark_though_no_single_cut_would_show_it():
    brain = wired(10**5, HAND_WIRES | {5: (0, 0), 6: (1, 20), 20: (1,), 100: (200,)})
    diagram = fastbrain.draw(brain, everything=True)
    svg = diagram.svg()
    assert (dark_arrows(svg).keys(), len(drawn(svg)[1])) == ({(5, 0), (6, 1), (7, 2), (8, 3)}, 7)
    assert "the 4 dark connections alone win 100.0% of 2,000 fresh mazes" in diagram.source
    assert "×2 (1 needed)" in diagram.source


@pytest.mark.slow
def test_the_dark_arrows_are_the_minimal_brain_that_explain_finds(finished_run):
    study = fastbrain.explain(finished_run)
    svg = (finished_run / "brain.svg").read_text("utf-8")
    dark, minimal = dark_arrows(svg), study.minimal
    assert dark.keys() == set(zip(minimal.sources.tolist(), minimal.targets.tolist(), strict=True))
    assert {(cut.source, cut.target) for cut in study.essential} <= dark.keys()
    fresh = study.comparison["minimal"]
    assert f"alone win {percent_down(fresh.found, fresh.mazes)} of" in svg


def test_dark_routes_run_straight_and_only_the_other_neurons_are_faded():
    long_way = {5: (20,), 20: (21,), 21: (22, 30), 22: (0, 21), 30: (31,), 31: (1,), 7: (40,), 40: (2,)}
    brain = wired(10**6, HAND_WIRES | long_way)
    brain = brain.with_neurons({n: brain.neuron(n)._replace(kind="A") for n in (20, 21, 22, 30, 31, 40)})
    diagram = fastbrain.draw(brain)
    assert_sound(diagram)
    svg = diagram.svg()
    dark = dark_arrows(svg)
    assert dark.keys() == {(5, 20), (20, 21), (21, 22), (22, 0), (6, 1), (7, 40), (40, 2), (8, 3)}
    assert all(np.ptp(arrow.points.imag) < 0.5 for arrow in dark.values())
    in_full_colour = re.findall(rf'^\t(\d+) \[.* color="{theme.ORANGE}"', diagram.source, re.MULTILINE)
    assert in_full_colour == ["20", "21", "22", "40"]


@pytest.mark.parametrize("seed", range(4))
def test_every_arrow_can_be_traced_however_tangled_the_dark_part(seed):
    brain = random_brain(seed, 10**6, 12, (1, 3))
    arrows = list(Selection.of(brain, everything=True).connections)[::2]
    dark = MinimalPart(Counter(arrows), dict.fromkeys(arrows, 50), fastbrain.test(brain, mazes=1))
    assert_sound(diagram_view.diagram_of(Selection.of(brain, dark, everything=True), []))


def test_the_dark_neurons_are_the_last_to_be_left_out():
    detours = dict.fromkeys(range(30, 38), (1,)) | {6: (1, *range(30, 38))}
    brain = wired(10**6, HAND_WIRES | detours | {5: (20,), 20: (21,), 21: (22,), 22: (0,)})
    brain = brain.with_neurons({n: brain.neuron(n)._replace(kind="A") for n in (20, 21, 22)})
    assert measured_selection(brain, OpenField(), most=11).hidden == [20, 21, 22]


def test_a_repeated_connection_of_a_hairball_carries_a_spike_for_each_copy():
    brain = dense_brain(150, 4)
    brain = brain.with_neurons({5: brain.neuron(5)._replace(targets=(0, 20, 20))})
    spikes = measured_selection(brain, OpenField()).spikes.counts
    assert spikes[5, 20] == 2 * spikes[5, 0] > 0


@pytest.mark.slow
def test_graphviz_is_not_imported_before_a_run_starts():
    script = "import sys, fastbrain.cli.group, fastbrain.runs.evolve; print('graphviz' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == ["False"]


@pytest.mark.slow
def test_the_main_job_draws_the_same_bytes_without_slow_imports_or_recording(tmp_path, finished_run):
    script = (
        "import sys, fastbrain; from fastbrain.simulation import kernel\n"
        f"fastbrain.evolve(**{QUICK_RUN}, threads=1, out={str(tmp_path / 'run')!r})\n"
        "print({'networkx', 'PIL', 'jinja2'} & set(sys.modules), len(kernel.play.signatures))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == ["set()", "1"]
    for name in ("brain.gv", "brain.png"):
        assert (tmp_path / "run" / name).read_bytes() == (finished_run / name).read_bytes()
    assert fastbrain.draw(finished_run).source == (finished_run / "brain.gv").read_text("utf-8")
