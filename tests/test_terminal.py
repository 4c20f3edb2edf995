"""A run on a terminal, read off the screen of an emulator."""

import re
import signal
import sys
from dataclasses import replace

import numpy as np
import pytest

import fastbrain
from fastbrain.cli import reporting
from fastbrain.runs.folder import RunFolder
from fastbrain.views.terminal.live_status import TIDY, LiveStatus
from fastbrain.views.terminal.progress_table import ProgressTable, Verdict, change_in_words
from fastbrain.views.text import status
from support import QUICK_RUN, posix_only, wired
from terminals import Terminal, on_a_screen


def records(run):
    return list(RunFolder(run).records())


def first_win(run):
    return next(record for record in records(run) if record.mutant_won)


def narrated(monkeypatch, events, columns=80, quiet=False, delay=0):
    screen = on_a_screen(monkeypatch, columns)
    reporting.show_run(events, quiet=quiet, delay=delay, as_json=False)
    return screen


@pytest.mark.parametrize("columns", [40, 80, 120, 160])
def test_every_round_has_a_line_that_never_wraps(tmp_path, monkeypatch, finished_run, columns):
    events = fastbrain.evolve_events(
        **QUICK_RUN, generations=first_win(finished_run).generation, out=tmp_path
    )
    screen = narrated(monkeypatch, events, columns)
    log = (tmp_path / "status.log").read_text("utf-8").splitlines()
    shown = screen.text().splitlines()[: len(log)]
    for line, original in zip(shown, log, strict=True):
        if columns == 160 or not original.startswith("Won"):
            assert line == original.rstrip()
        else:
            figures = status.figures_in(original)[:, 0]
            assert line.startswith(original[:11])
            assert float(re.search(r"EM2 +(\S+)", line)[1]) == pytest.approx(figures[11], abs=0.051)
            assert columns == 40 or float(line.rpartition("=")[2]) == pytest.approx(figures[14], abs=0.051)
    assert not any("Mazes won" in line for line in screen.text().splitlines())


@pytest.mark.parametrize("moves", [999, 123_456])
def test_the_widest_figures_fit_at_any_width(moves):
    figures = np.array([[100, moves, moves, moves, 110, *[100] * 8, -110, -110]], float).T
    for width in range(32, 180):
        assert len(status.fitted_lines(figures, width, in_colour=False).rstrip("\n")) <= width
    assert status.fitted_lines(figures, 180, in_colour=False) == status.STATUS_LINE % tuple(figures[:, 0])


def test_lines_are_read_back_to_the_character(finished_run):
    log = (finished_run / "status.log").read_text("utf-8")
    lines = "".join(line for line in log.splitlines(keepends=True) if line.startswith("Won"))
    assert status.fitted_lines(status.figures_in(log), 160, in_colour=False) == lines


@pytest.mark.parametrize("columns", [80, 120, 160])
@pytest.mark.parametrize("no_color", ["", "1"])
def test_colour_and_the_footer(monkeypatch, finished_run, columns, no_color):
    screen, climb = on_a_screen(monkeypatch, columns), ProgressTable()
    monkeypatch.setenv("NO_COLOR", no_color)
    live_status, figures = LiveStatus(climb), np.zeros((15, 30))
    figures[5], figures[9], figures[11] = 10, 5, 20
    live_status.show_lines(figures)
    climb.add(win := Verdict(replace(first_win(finished_run), score=98.0, found=0.739), lambda: "it grew"))
    live_status.verdict(win)
    live_status.paint()
    colours = [screen.colour_of(words) for words in ("CM1", "EM1", "EM2", "1Δ", "Winner")]
    if no_color:
        assert not re.search(r"\x1b\[[\d;]*m", screen.written)
    else:
        assert colours == ["default", "default", "green", "default", "green"]
    generation = win.record.generation
    assert screen.text().splitlines()[-2:] == [
        f"Generation {generation}   Score 98.0   Mazes won 73%   Wins 1   █",
        f"In {generation}: it grew",
    ]


def test_quiet_shows_the_wins_and_a_resumed_run_its_whole_climb(tmp_path, monkeypatch, finished_run):
    half = first_win(finished_run).generation
    fastbrain.evolve(**QUICK_RUN, generations=half, out=tmp_path)
    screen = narrated(monkeypatch, fastbrain.resume_events(tmp_path, generations=10_000), quiet=True)
    during, _, after = screen.text().partition("Experiment complete")
    steps = [record.generation for record in records(finished_run) if record.changes_brain]
    assert "Control Group" not in during
    assert "Won: " not in during
    assert list(map(int, re.findall(r"^ +(\d+) .*%  ", during, re.MULTILINE))) == steps[1:]
    assert re.search(rf"^ +{half} .*%  the \w+ sensor now reaches", after, re.MULTILINE)
    assert len(after.partition("Generation")[2].splitlines()) <= 24


def test_the_closing_lines_fit_80_columns(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    events = fastbrain.evolve_events(10**6, seed=123_456_789, generations=2, set={"margin": 1.5}, out=True)
    printed = narrated(monkeypatch, events, quiet=True).written.rpartition(TIDY)[2]
    assert max(map(len, printed.splitlines())) <= 80
    assert re.search(r"fastbrain resume \S+ --generations 100$", printed)


def test_a_delay_dwells_on_each_line_of_a_win_and_hurries_the_rest(tmp_path, monkeypatch, finished_run):
    last = [record for record in records(finished_run) if record.mutant_won][1].generation
    pauses, pause = [], LiveStatus.pause
    monkeypatch.setattr(
        LiveStatus, "pause", lambda live_status, seconds: pauses.append(seconds) or pause(live_status, 0)
    )
    narrated(monkeypatch, fastbrain.evolve_events(**QUICK_RUN, generations=last, out=tmp_path), delay=1)
    wins = [record for record in records(tmp_path) if record.mutant_won]
    won_lines = sum(record.rounds for record in wins)
    assert pauses.count(1) >= won_lines
    assert sum(pauses) <= won_lines + 8 * len(wins) + last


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


def test_a_long_climb_keeps_its_greatest_steps_within_a_screen(finished_run):
    win = first_win(finished_run)
    steps = [
        replace(win, generation=number, version=number + 1, control_score=0, score=number % 100)
        for number in range(1, 2001)
    ]
    climb = ProgressTable(Verdict(step, lambda: "a long, long story; " * 9) for step in steps)
    _, *rows, last = climb.text(80, 22).splitlines()
    assert [row.split()[:2] for row in rows] == [[f"{number:,}", "99.0"] for number in range(99, 2000, 100)]
    assert (last, max(map(len, rows)) <= 80) == ("  Not shown: 1,980 lesser wins", True)


@posix_only
@pytest.mark.parametrize("stuck", [False, True])
def test_ctrl_c_leaves_the_terminal_clean(start, stuck):
    """Stuck, it is as if deep in compiled code, and is ended from another thread."""
    deaf = (
        "import signal, time; from fastbrain.views.terminal.live_status import LiveStatus\n"
        "paint = LiveStatus.paint\n"
        + (
            "def stuck(self): signal.pthread_sigmask(signal.SIG_BLOCK, [2]); paint(self); time.sleep(600)\n"
            "LiveStatus.paint = stuck; from fastbrain.cli import main; main()"
        )
    )
    options = {"program": [sys.executable, "-c", deaf]} if stuck else {}
    with Terminal(start, "evolve", "--seed", 1, "--out", "run", "--delay", 0.05, **options) as terminal:
        terminal.read_until("Generation 1")
        terminal.process.send_signal(signal.SIGINT)
        terminal.read_until("fastbrain resume run")
        assert terminal.process.wait(30) == 130
    screen = terminal.screen
    assert screen.text().splitlines()[-1].startswith("Interrupted. Nothing is lost.")
    assert not any(line.startswith(("Generation", "No mutant")) for line in screen.text().splitlines())
    assert screen.is_as_usual()
