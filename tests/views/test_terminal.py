"""A run on a terminal, read off the screen of an emulator."""

import re
import shutil
import signal
import sys
from dataclasses import replace

import numpy as np
import pytest

import fastbrain
from fastbrain import Verdict
from fastbrain.base.streams import Purpose, Stream
from fastbrain.cli import reporting
from fastbrain.runs.folder import RunFolder
from fastbrain.simulation.player import never
from fastbrain.simulation.wiring import Wiring
from fastbrain.views.terminal.live_status import TIDY, LiveStatus
from fastbrain.views.terminal.progress_table import ProgressTable
from fastbrain.views.text import status
from fastbrain.worlds.open_field import OpenField
from support import QUICK_RUN, first_win, history_of, posix_only
from terminals import Terminal, on_a_screen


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
    assert not any("Cheese found" in line for line in screen.text().splitlines())


@pytest.mark.parametrize("columns", [80, 120, 160])
@pytest.mark.parametrize("no_color", ["", "1"])
def test_colour_and_the_footer(monkeypatch, finished_run, columns, no_color):
    screen, climb = on_a_screen(monkeypatch, columns), ProgressTable(OpenField())
    monkeypatch.setenv("NO_COLOR", no_color)
    live_status, figures = LiveStatus(climb), np.zeros((15, 30))
    figures[5], figures[9], figures[11] = 10, 5, 20
    live_status.show_lines(figures)
    climb.add(
        win := Verdict(replace(first_win(finished_run), score=98.0, found=0.739), OpenField(), "it grew")
    )
    live_status.verdict(win)
    live_status.paint()
    colours = [screen.colour_of(words) for words in ("CM1", "EM1", "EM2", "1Δ", "Winner")]
    if no_color:
        assert not re.search(r"\x1b\[[\d;]*m", screen.written)
    else:
        assert colours == ["default", "default", "green", "default", "green"]
    generation = win.record.generation
    assert screen.text().splitlines()[-2:] == [
        f"Generation {generation}   Score 98.0   Cheese found 73%   Wins 1   █",
        f"In {generation}: it grew",
    ]


@pytest.mark.slow
def test_quiet_shows_the_wins_and_a_resumed_run_its_whole_climb(tmp_path, monkeypatch, finished_run):
    half = first_win(finished_run).generation
    fastbrain.evolve(**QUICK_RUN, generations=half, out=tmp_path)
    screen = narrated(monkeypatch, fastbrain.resume_events(tmp_path, generations=10_000), quiet=True)
    during, _, after = screen.text().partition("Experiment complete")
    steps = [record.generation for record in history_of(finished_run) if record.changes_brain]
    assert "Control Group" not in during
    assert "Won: " not in during
    assert list(map(int, re.findall(r"^ +(\d+) .*%  ", during, re.MULTILINE))) == steps[1:]
    assert re.search(rf"^ +{half} .*%  the \w+ sensor now reaches", after, re.MULTILINE)


def test_the_closing_lines_fit_80_columns(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    events = fastbrain.evolve_events(10**6, seed=123_456_789, generations=2, set={"margin": 1.5}, out=True)
    printed = narrated(monkeypatch, events, quiet=True).written.rpartition(TIDY)[2]
    assert max(map(len, printed.splitlines())) <= 80
    assert re.search(r"fastbrain resume \S+ --generations 100$", printed)


def last_screen(screen):
    assert screen.lines == 24
    return "\n".join(line.rstrip() for line in screen.display)


def climb_in(text):
    """Each row's generation, score and percentage found."""
    rows = re.findall(r"^ +([\d,]+) +(-?[\d.]+) +(\d+)%  ", text.rpartition("What changed")[2], re.MULTILINE)
    return [(int(generation.replace(",", "")), float(score), int(found)) for generation, score, found in rows]


@pytest.mark.parametrize("name", ["run", "long" * 50, "迷路" * 20])
@pytest.mark.parametrize("command", ["evolve", "unfinished", "follow"])
@pytest.mark.slow
def test_the_last_screen_holds_the_verdict_the_climb_and_the_picture(
    tmp_path, monkeypatch, default_run, name, command
):
    monkeypatch.chdir(tmp_path)
    verdicts = ["Experiment complete", "256,036 of 256,036"]
    if command == "unfinished":
        verdicts = ["Unfinished", "Champion", "Hand-wired", "noise can set off its sensors"]
        events = fastbrain.evolve_events(
            25, seed=2, rules="classic", set={"max_rounds": 50}, generations=25, out=name
        )
        screen = narrated(monkeypatch, events, quiet=True)
    else:
        shutil.copytree(default_run, name)
        screen = on_a_screen(monkeypatch, 80)
        if command == "follow":
            reporting.show_followed(fastbrain.follow(name, seconds=0))
        else:
            print(status.ending_lines(history_of(tmp_path / name)[-1], OpenField().words), end="")
            reporting.show_run(fastbrain.resume_events(name), quiet=False, delay=0, as_json=False)
    shown = last_screen(screen)
    assert all(words in shown for words in verdicts)
    assert len(climb_in(shown)) >= (7 if name == "run" else 4)
    assert f"{name}/brain.png" in shown.replace("\n", "")
    assert shown.count("fastbrain ") <= 3


def test_the_climb_is_measured_on_one_set_of_mazes_unless_the_brains_are_gone(tmp_path, cli, default_run):
    run = RunFolder(shutil.copytree(default_run, tmp_path / "run"))
    printed, settings = cli("resume", "run").stdout, run.manifest.settings
    assert "All on the same 200 mazes" in printed
    assert len(climb_in(printed)) > 8
    for generation, score, found in climb_in(printed):
        stream = Stream(settings.seed, (0, Purpose.EXAM))
        whole = settings.arena.exam(Wiring.of(run.brain(generation + 1)), stream, 200).sit_alone(never)
        assert (score, found) == (pytest.approx(whole.mean_score, abs=0.051), whole.found // 2)

    cli("thin", "run")
    printed = cli("follow", "run").stdout
    trials = {record.generation: round(record.score, 1) for record in run.records()}
    assert "Each is from its own trial" in printed
    assert {score == trials[generation] for generation, score, _ in climb_in(printed)} == {True}


def test_a_delay_dwells_on_each_line_of_a_win_and_hurries_the_rest(tmp_path, monkeypatch, finished_run):
    last = [record for record in history_of(finished_run) if record.mutant_won][1].generation
    pauses, pause = [], LiveStatus.pause
    monkeypatch.setattr(
        LiveStatus, "pause", lambda live_status, seconds: pauses.append(seconds) or pause(live_status, 0)
    )
    narrated(monkeypatch, fastbrain.evolve_events(**QUICK_RUN, generations=last, out=tmp_path), delay=1)
    wins = [record for record in history_of(tmp_path) if record.mutant_won]
    won_lines = sum(record.rounds for record in wins)
    assert pauses.count(1) >= won_lines
    assert sum(pauses) <= won_lines + 8 * len(wins) + last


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
