"""Following runs of every kind, on a clock that costs no time."""

import shutil
import signal
from contextlib import closing
from itertools import islice
from types import SimpleNamespace

import pytest

import fastbrain
from fastbrain import Ended, FastbrainError, Lines, Verdict
from fastbrain.runs import follow, live, writer
from fastbrain.runs.folder import RunFolder
from support import DATA, QUICK_RUN, posix_only, records_of, snapshot
from terminals import Terminal


@pytest.fixture
def clock(monkeypatch):
    """Sleeping moves it on, and lets `meanwhile` happen. No log counts as fresh, so the lock decides."""
    clock = SimpleNamespace(now=0.0, meanwhile=lambda: None, process_time=lambda: 0)

    def sleep(seconds):
        clock.now += seconds
        assert clock.now < 10_000
        clock.meanwhile()

    clock.sleep, clock.monotonic = sleep, lambda: clock.now
    monkeypatch.setattr(follow, "time", clock)
    monkeypatch.setattr(live, "SILENT_SECONDS", 0)
    monkeypatch.setattr(writer, "COMMIT_SECONDS", 0)
    return clock


def changes(run):
    events = fastbrain.follow(run, seconds=0)
    return [event.change for event in events if isinstance(event, Verdict) and event.change]


def status_lines(run):
    lines = (run / "status.log").read_text("utf-8").splitlines(keepends=True)
    return "".join(line for line in lines if line.startswith("Won"))


@pytest.mark.parametrize("seconds", [60, 10])
def test_a_finished_run_takes_its_time_mostly_over_the_wins(clock, finished_run, seconds):
    before, log, text, verdicts = snapshot(finished_run), status_lines(finished_run), "", []
    began = None
    started, *timed, ended = ((clock.now, event) for event in fastbrain.follow(finished_run, seconds=seconds))
    for now, event in timed:
        if isinstance(event, Lines):
            began, text = began if text else now, text + event.text
            continue
        verdicts.append(event.record)
        assert text in log
        if event.record.mutant_won:
            assert 50 <= text.count("\n") <= event.record.rounds
            assert now - began > seconds / 50
        text = ""
    assert verdicts == list(RunFolder(finished_run).records())
    assert (started[1].folder, ended) == (finished_run, (pytest.approx(seconds, abs=0.01), Ended(True)))
    assert snapshot(finished_run) == before


@pytest.mark.parametrize(("wins", "held"), [(1, 0), (5, 300), (4000, 6000), (8, 10**6)])
def test_any_run_with_a_win_takes_the_minute(wins, held):
    win_seconds, held_seconds = follow.seconds_per_trial(wins, held, 60, True)
    assert wins * win_seconds + held * held_seconds == pytest.approx(60)
    assert win_seconds > held_seconds


@pytest.mark.slow
def test_a_live_run_is_followed_to_its_end_undisturbed(tmp_path, clock, finished_run):
    with closing(fastbrain.evolve_events(**QUICK_RUN, out=tmp_path)) as run:
        next(run)
        clock.meanwhile = lambda: list(islice(run, 5))
        *events, ended = fastbrain.follow(tmp_path)
    verdicts = [event for event in events if isinstance(event, Verdict)]
    assert [verdict.record for verdict in verdicts] == list(RunFolder(finished_run).records())
    assert [verdict.change for verdict in verdicts if verdict.change] == changes(finished_run)
    assert (ended, records_of(tmp_path)) == (Ended(True), records_of(finished_run))


def test_a_slow_trial_shows_as_it_goes_and_no_line_twice_after_a_resume(tmp_path, clock):
    run = fastbrain.evolve_events(**QUICK_RUN, generations=1, out=tmp_path)
    list(islice(run, 2))
    events = fastbrain.follow(tmp_path)
    _, early = islice(events, 2)
    assert early.text == status_lines(tmp_path)
    run.close()
    fastbrain.resume(tmp_path, generations=2)
    *later, ended = events
    assert early.text + "".join(event.text for event in later if isinstance(event, Lines)) == status_lines(
        tmp_path
    )
    assert ended == Ended(False)


def test_with_no_run_it_waits_for_one_and_then_the_next(tmp_path, monkeypatch, clock):
    monkeypatch.chdir(tmp_path)
    events = fastbrain.follow(seconds=0)
    for seed in (1, 2):
        clock.meanwhile = lambda seed=seed: fastbrain.evolve(25, seed=seed, generations=1, out=True)
        started, verdict, ended = islice(events, 3)
        assert (started.settings.seed, verdict.record.generation, ended) == (seed, 1, Ended(False))


def test_a_run_that_is_thinned_before_or_meanwhile(tmp_path, clock, finished_run):
    run = shutil.copytree(finished_run, tmp_path / "run")
    whole, events = list(fastbrain.follow(run)), fastbrain.follow(run)
    shown = list(islice(events, 2))
    fastbrain.thin(run)
    shown += events
    assert shown == whole
    assert [event.change for event in shown if getattr(event, "change", None)] == changes(finished_run)
    assert not any(isinstance(event, Lines) for event in fastbrain.follow(run))
    assert len(changes(run)) == len(changes(finished_run))
    assert "now reached; the circuit has" in changes(run)[0]


def test_changed_files_are_not_taken_for_the_runs_own(tmp_path, clock, finished_run, caplog):
    run = shutil.copytree(finished_run, tmp_path / "run")
    (run / "status.log").write_bytes((run / "status.log").read_bytes().replace(b"\n", b"\r\n"))
    win = next(record for record in RunFolder(run).records() if record.mutant_won)
    (run / f"mouse.brain.v{win.version}").write_bytes((run / "mouse.brain.v1").read_bytes())
    with caplog.at_level("INFO", "fastbrain.notices"):
        assert not any(isinstance(event, Lines) for event in fastbrain.follow(run))
    assert caplog.messages == [f"{run / 'status.log'} is missing or changed, so only the wins are shown"]
    assert "the circuit has" in changes(run)[0]


def test_a_run_of_format_1(clock):
    run = DATA / "format-1" / "run"
    assert "".join(event.text for event in fastbrain.follow(run) if isinstance(event, Lines)) == status_lines(
        run
    )
    assert "sensor now reaches" in changes(run)[0]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"run": 3}, "a run must be text or a Path"),
        ({"run": DATA}, "not a run folder"),
        ({"seconds": -1}, "seconds must be from 0"),
        ({"seconds": "60"}, "seconds must be a number"),
    ],
)
def test_bad_arguments_are_refused_at_the_call(arguments, cause):
    with pytest.raises(FastbrainError, match=cause):
        fastbrain.follow(**arguments)


def test_off_a_terminal_it_prints_the_climb(cli, finished_run):
    printed = cli("follow", finished_run).stdout
    assert changes(finished_run)[0].split(",")[0] in printed
    assert "256,036 of 256,036" in printed
    assert "Won: " not in printed
    assert len(printed.splitlines()) <= 32


@posix_only
def test_on_a_terminal_it_can_be_started_first(tmp_path, monkeypatch, start):
    monkeypatch.chdir(tmp_path)
    with Terminal(start, "follow", "--seconds", 2) as terminal:
        terminal.read_until("Waiting for a run in runs/")
        shutil.copytree(DATA / "format-1" / "run", "copy")
        (tmp_path / "runs").mkdir()
        (tmp_path / "copy").rename("runs/20260101-000000-seed1")
        terminal.read_until("Waiting for the next run")
        terminal.process.send_signal(signal.SIGINT)
        assert terminal.process.wait(30) == 130
    text = terminal.screen.text()
    assert all(
        words in text for words in ("EM1  18.2", "Winner: Experimental Mouse #1", "sensor now reaches")
    )
    assert "Cheese found" in terminal.screen.written
    assert "Cheese found" not in text
    assert terminal.screen.is_as_usual()
