"""A run can be stopped anywhere, and ends byte for byte like an unbroken one."""

import errno
import gc
import json
import os
import shutil
import tracemalloc
from dataclasses import replace
from functools import cache
from pathlib import Path

import pytest

import fastbrain
from fastbrain import STANDARD, FastbrainError, Generation
from fastbrain.analysis import importance, sample
from fastbrain.runs import writer
from fastbrain.storage import user_paths
from support import QUICK_RUN, records_of, snapshot

# Short, yet with a mutant win, an unchanged winner and a line that dies out.
SHORT = {
    "nodes": 9,
    "seed": 3,
    "generations": 5,
    "rules": replace(STANDARD, patience=2, max_rounds=60),
    "threads": 1,
}


def names_in(folder):
    return {path.name for path in folder.iterdir()}


class Killed(BaseException):
    pass


MEASURE, PRUNE = cache(sample.measure), cache(importance.prune)


@pytest.fixture
def quick_drawing(quick_drawing, monkeypatch):
    """These tests end the same run many times, and its champion need be measured and pruned only once."""
    monkeypatch.setattr(sample, "measure", MEASURE)
    monkeypatch.setattr(importance, "prune", PRUNE)


def fail_nth_operation(patch, nth, error):
    """Fail one append, rename, link or sync. An append gets halfway first. A kill leaves litter behind."""
    operations = []

    def failing(name, original):
        def operation(*arguments, **options):
            operations.append(name)
            if len(operations) != nth:
                return original(*arguments, **options)
            if name == "append":
                original(arguments[0][: len(arguments[0]) // 2])
            if isinstance(error, Killed):
                patch.setattr("pathlib.Path.unlink", lambda *_, **__: None)
                patch.setattr(writer.RunWriter, "commit", lambda _: None)
            raise error

        return operation

    def open_file(path, mode="r", *arguments, real=Path.open, **options):
        file = real(path, mode, *arguments, **options)
        if "a" in mode:
            file.write = failing("append", file.write)
        return file

    for name in ("fsync", "replace", "link"):
        patch.setattr(os, name, failing(name, getattr(os, name)))
    patch.setattr(Path, "open", open_file)
    return operations


@pytest.mark.parametrize(
    "error", [Killed(), OSError(errno.ENOSPC, "No space left on device")], ids=["kill", "full"]
)
@pytest.mark.parametrize("commit_seconds", [0, 1000])
@pytest.mark.slow
def test_each_write_can_fail(tmp_path, error, quick_drawing, monkeypatch, commit_seconds):
    monkeypatch.setattr(writer, "COMMIT_SECONDS", commit_seconds)
    with pytest.MonkeyPatch.context() as patch:
        operations = fail_nth_operation(patch, 0, error)
        unbroken = fastbrain.evolve(**SHORT, out=tmp_path / "unbroken")
    assert {record.outcome for record in unbroken.history} > {"held", "died_out"}
    assert {"append", "fsync", "replace"} <= {*operations}

    for nth in range(1, len(operations) + 1):
        run = tmp_path / str(nth)
        with pytest.MonkeyPatch.context() as patch:
            fail_nth_operation(patch, nth, error)
            try:
                fastbrain.evolve(**SHORT, out=run)
            except Killed:
                pass
            except FastbrainError as refusal:
                assert str(refusal).endswith("No space left on device")
        result = fastbrain.resume(run) if (run / "run.json").exists() else fastbrain.evolve(**SHORT, out=run)
        assert records_of(run) == records_of(unbroken.folder)
        assert result.brain == unbroken.brain
        assert (run / "run.json").read_text() == (unbroken.folder / "run.json").read_text()
        assert names_in(run) == names_in(unbroken.folder)


@pytest.mark.slow
def test_resuming_after_limits_and_a_move(tmp_path, finished_run):
    fastbrain.evolve(**QUICK_RUN, generations=7, out=tmp_path / "here", threads=1)
    assert not fastbrain.resume(tmp_path / "here", generations=20, threads=3).complete
    assert "20 generations" in (tmp_path / "here" / "brain.gv").read_text("utf-8")
    shutil.copytree(tmp_path / "here", tmp_path / "là bas")
    shutil.rmtree(tmp_path / "here")
    assert fastbrain.resume(tmp_path / "là bas", generations=10_000).complete
    assert records_of(tmp_path / "là bas") == records_of(finished_run)
    assert (tmp_path / "là bas" / "brain.gv").read_bytes() == (finished_run / "brain.gv").read_bytes()


def test_a_finished_run_says_so_and_redraws(tmp_path, finished_run, cli):
    shutil.copytree(finished_run, tmp_path / "run")
    (tmp_path / "run" / "brain.png").unlink()
    assert "already complete" in cli("resume", "run").stderr
    assert (tmp_path / "run" / "brain.png").read_bytes() == (finished_run / "brain.png").read_bytes()
    assert records_of(tmp_path / "run") == records_of(finished_run)


def test_a_second_writer_is_refused(tmp_path, refused):
    events = fastbrain.evolve_events(**SHORT, out=tmp_path / "run")
    next(events)
    assert "another process" in refused("resume", "run")
    events.close()
    assert fastbrain.resume(tmp_path / "run").generations == 5


def test_a_file_system_without_links(tmp_path, monkeypatch, quick_drawing):
    def unsupported(*_, **__):
        raise OSError(errno.EPERM, "Operation not permitted")

    with_links = fastbrain.evolve(**SHORT, out=tmp_path / "with")
    for name in ("os.link", "os.symlink"):
        monkeypatch.setattr(name, unsupported)
    without = fastbrain.evolve(**SHORT, out=tmp_path / "without")
    user_paths.point_latest_at(without.folder)
    assert records_of(without.folder) == records_of(with_links.folder)
    assert names_in(tmp_path) == {"with", "without"}


def test_a_read_only_folder_gets_one_line(tmp_path, monkeypatch, quick_drawing):
    def read_only(*_, **__):
        raise OSError(errno.EROFS, "Read-only file system")

    fastbrain.evolve(**SHORT, out=tmp_path)
    with monkeypatch.context() as patch, pytest.raises(FastbrainError, match=r"cannot write.*Read-only"):
        patch.setattr(os, "open", read_only)
        fastbrain.resume(tmp_path, generations=6)
    assert fastbrain.resume(tmp_path, generations=6).generations == 6


@pytest.mark.parametrize(
    ("name", "damage", "message"),
    [
        ("run.json", lambda text: text[:50], "damaged JSON"),
        ("run.json", lambda text: text.replace('"format_version": 4', '"format_version": 5'), "newer"),
        ("run.json", lambda text: text.replace('"seed": 3', '"seed": "x"'), "seed must be a whole number"),
        ("run.json", lambda text: text.replace('"site_exponent": 1.25,', ""), "'site_exponent' is missing"),
        ("run.json", lambda text: text.replace('"withering": false,', ""), "'withering' is missing"),
        ("run.json", lambda text: text.replace('"maze": "open"', '"maze": "os.system"'), "must be one of"),
        ("run.json", lambda text: "[]", "not a run of fastbrain"),
        ("history.csv", lambda text: text.replace("\n2,", "\nx,"), "line 3: damaged"),
        ("mouse.brain.v6", lambda text: text.replace("end", "# mine\nend"), "edited since"),
        ("status.log", lambda text: text[:100], "cut short"),
        ("mouse.brain.v6", lambda text: text[:-1], "cut short"),
    ],
)
def test_a_damaged_run_is_refused_and_left_alone(tmp_path, name, damage, message, quick_drawing):
    fastbrain.evolve(**SHORT, out=tmp_path)
    (tmp_path / name).write_text(damage((tmp_path / name).read_text("utf-8")), "utf-8")
    before = snapshot(tmp_path)
    with pytest.raises(FastbrainError, match=message):
        fastbrain.resume(tmp_path, generations=9)
    assert snapshot(tmp_path) == before


@pytest.mark.parametrize("kept_bytes", [0, 700, -30])
@pytest.mark.slow
def test_lost_history_never_passes_for_an_earlier_brain(tmp_path, finished_run, kept_bytes):
    run = shutil.copytree(finished_run, tmp_path / "run")
    (run / "history.csv").write_bytes((run / "history.csv").read_bytes()[:kept_bytes])
    before = records_of(run)
    assert fastbrain.load(run) == fastbrain.load(finished_run)
    for use in (fastbrain.thin, fastbrain.report):
        with pytest.raises(FastbrainError, match=r"lacks rows.*fastbrain resume"):
            use(run)
    assert records_of(run) == before
    assert fastbrain.resume(run).complete
    assert records_of(run) == records_of(finished_run)


def test_a_thinned_run_keeps_its_result(tmp_path, finished_run, cli):
    shutil.copytree(finished_run, tmp_path / "run")
    cli("thin", "run")
    final = json.loads((finished_run / "run.json").read_text())["outcome"]["brain"]
    kept = {"run.json", "history.csv", "brain.gv", "brain.png", "brain.svg", final}
    assert names_in(tmp_path / "run") - {".lock", ".fastbrain-written", "report.html"} == kept
    assert fastbrain.resume(tmp_path / "run").brain == fastbrain.load(finished_run)


@pytest.mark.slow
def test_memory_stays_flat(tmp_path, monkeypatch):
    # A long queue of contests played ahead varies with timing, by more than the growth looked for here.
    monkeypatch.setattr("fastbrain.evolution.lookahead.CONTESTS_AHEAD", 2)
    rules, held = replace(STANDARD, min_rounds=2, max_rounds=2, patience=20), {}
    tracemalloc.start()
    try:
        for event in fastbrain.evolve_events(10**6, seed=1, rules=replace(rules, margin=200), out=tmp_path):
            if isinstance(event, Generation) and event.record.generation in (100, 400):
                gc.collect()
                held[event.record.generation] = tracemalloc.get_traced_memory()[0]
                if len(held) == 2:
                    break
    finally:
        tracemalloc.stop()
    assert held[400] - held[100] < 300 * 200


def test_the_way_on_from_a_thinned_run_keeps_its_rules(tmp_path):
    fastbrain.evolve(25, seed=1, rules="growth", set={"patience": None}, generations=1, out=tmp_path)
    fastbrain.thin(tmp_path)
    with pytest.raises(FastbrainError, match=r"evolve --from .* --rules growth --set patience=none`"):
        fastbrain.resume(tmp_path, generations=2)
