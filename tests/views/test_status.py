from dataclasses import replace
from functools import partial

import numpy as np
import pytest

from fastbrain import Record, Rounds
from fastbrain.views.text import status
from fastbrain.worlds.open_field import OpenField


def test_the_status_line_to_the_character():
    scores, means = np.array([[100, -10, 7.25, 0]]).T, np.array([[63.5, 61, 2.125, 70]]).T
    assert status.lines_of(Rounds(scores, means, np.array([[7, 8, 1234, 45]]).T)).decode() == (
        "Won:  62.2% m=007 m1=1234 m2=045 Δ= 2.50000 CM1:  63.5000 100.0% CM2:  61.0000 -10.0% "
        "EM1:   2.1250   7.2% EM2:  70.0000   0.0% 1Δ=-60.12500 2Δ= 7.75000 \n"
    )


def test_verdicts_and_closing_lines_to_the_character():
    win = Record(16, 17, "mutant1", "score", 50, 63.0, 0.2, 240.2, 37.5, 312.4, 25.14428, 62, 9, 4)
    verdict = partial(status.ending_lines, words=OpenField().words)
    saving = "  Saving New Version 17\n  Mutate: 62\n"
    assert verdict(win) == f"\nWinner: Experimental Mouse #1\n  Score: 63.0%\n  Δ=+25.14428\n{saving}\n"
    assert verdict(replace(win, winner="mutant2", outcome="speed", lead=-0.5)) == (
        f"\nWinner: Experimental Mouse #2\n  Score: 63.0%\n  Δ=-0.50000\n{saving}  Ticks: 312 -> 240\n\n"
    )
    assert verdict(replace(win, winner="control", outcome="died_out", exam_failed_at=1200)) == (
        f"\nWinner: Control Group\n  Score: 63.0%\n{saving}"
        "  Exam failed at maze 1200\n  The line died out\n\n"
    )
    assert verdict(replace(win, outcome="complete", exam_found=256_035, exam_mazes=256_036)) == (
        "\n  Experiment complete.  Mouse has found the cheese 99.9% of the time.\n  Saving New Version 17\n"
    )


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
