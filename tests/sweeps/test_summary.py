"""A sweep's medians, its comparison of settings, and its column of seconds."""

import csv
import math
import time

import fastbrain
from fastbrain.sweeps.jobs import Job, run_job
from fastbrain.sweeps.summary import Group, Summary, estimate

UNFINISHED = None


def group(margin, generations_by_seed):
    figures = {"seconds": 1.0, "found": 1.0, "score": 100.0, "error": None}
    rows = [
        {"seed": seed, "generations": generations or 1000, "complete": bool(generations)} | figures
        for seed, generations in generations_by_seed.items()
    ]
    axes = {"nodes": 25, "rules": "growth", "maze": "open", "smell": "path", "numb": "", "margin": margin}
    return Group(axes, rows)


def compared(*groups):
    summary = Summary(list(groups), ["margin"])
    columns = "paired_seeds", "sooner", "ratio_median", "ratio_low", "ratio_high"
    rows = [[row[name] for name in columns] for row in csv.DictReader(summary.csv_lines())]
    return " ".join(str(summary).split()), rows


def test_each_setting_is_compared_with_the_first_on_the_seeds_that_they_share():
    first = group(1, {seed: 100 * seed for seed in range(1, 8)})
    second = group(2, {9: 1, 6: 720, 5: 450, 4: 320, 3: 210, 2: 120, 1: 50})
    text, rows = compared(first, second)
    assert rows == [[""] * 5, ["6", "5", "0.75", "0.5", "1.2"]]
    assert "against margin=1:" in text and text.endswith("2 on 5 of 6 0.75 (0.50 to 1.20)")


def test_an_unfinished_run_takes_for_ever_and_a_tie_is_not_sooner():
    first = group(1, {1: 100, 2: UNFINISHED, 3: 100, 4: UNFINISHED})
    second = group(2, {1: 100, 2: 900, 3: UNFINISHED, 4: UNFINISHED})
    text, rows = compared(first, second, group(3, {4: UNFINISHED}))
    assert rows[1:] == [["4", "1", "1.0", "", ""], ["1", "0", "", "", ""]]
    assert text.endswith("on 0 of 1 neither finished")


def test_seconds_leave_out_the_time_spent_waiting(monkeypatch):
    hours = iter(range(0, 10**9, 3600))
    monkeypatch.setattr(time, "perf_counter", lambda: next(hours))
    job = Job("run", fastbrain.Settings(25, 1, generations=2).to_dict())
    assert 0 <= run_job(job).result["seconds"] < 3600


def test_a_median_interval_is_the_textbooks():
    assert estimate(range(1, 21)) == (10.5, 6, 15)
    assert estimate(range(1, 7)) == (3.5, 1, 6)
    assert estimate(range(1, 6)) == (3, None, None)
    assert estimate(range(1, 101)) == (50.5, 40, 61)


def test_unfinished_and_failed_runs_stay_in_the_median():
    rows = [
        {"complete": complete, "generations": took}
        for complete, took in ((True, 10), (False, 99), (False, 0))
    ]
    assert estimate(Group({}, rows).to_finish("generations")).median == math.inf
