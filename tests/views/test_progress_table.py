import re
from dataclasses import replace

from fastbrain import Verdict
from fastbrain.views.terminal.progress_table import ProgressTable
from fastbrain.worlds.open_field import OpenField
from support import first_win


def test_no_line_that_died_out_is_left_out_of_the_climb(finished_run):
    win, steps = first_win(finished_run), []
    for number in range(1, 101):
        step = replace(win, generation=number, version=number + 1, control_score=0, score=1, found=0)
        if number % 10 == 0:
            step = replace(step, winner="control", outcome="died_out", found=float(number == 40))
        steps.append(Verdict(step, OpenField(), "words"))
    climb = ProgressTable(OpenField(), steps)
    _, before, *wins, after, note = climb.text(80, 9, lambda _: None).splitlines()
    assert re.fullmatch(r" +30  -+ 3 lines died out, the last here -+", before)
    assert [int(row.split()[0]) for row in wins] == [31, 32, 33, 34, 39]
    assert re.fullmatch(r" +100  -+ 7 lines died out, the last here -+", after)
    assert note.endswith("Not shown: 85 lesser wins.")


def test_a_long_climb_keeps_its_greatest_steps_within_a_screen(finished_run):
    win = first_win(finished_run)
    steps = [
        replace(win, generation=number, version=number + 1, control_score=0, score=number % 100)
        for number in range(1, 2001)
    ]
    climb = ProgressTable(
        OpenField(), (Verdict(step, OpenField(), "a long, long story; " * 9) for step in steps)
    )
    _, *rows, last = climb.text(80, 22, lambda _: None).splitlines()
    *greatest, champion = (row.split()[:2] for row in rows)
    assert greatest == [[f"{number:,}", "99.0"] for number in range(99, 1900, 100)]
    assert champion == ["2,000", "0.0"]
    assert last.endswith("Not shown: 1,980 lesser wins.")
    assert max(map(len, rows)) <= 80
