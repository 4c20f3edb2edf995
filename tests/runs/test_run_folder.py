"""No command loses or misreports what is in a run's folder."""

import errno
import json
import shutil
from pathlib import Path

import pytest

import fastbrain
from fastbrain import FastbrainError
from fastbrain.runs import versions, writer
from support import ROOT, records_of, snapshot

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("in_tmp_path")]

SHORT = {"nodes": 10**6, "seed": 1, "generations": 12}


@pytest.fixture
def run(finished_run):
    return shutil.copytree(finished_run, Path("run"))


@pytest.fixture(scope="module")
def short_run(tmp_path_factory):
    return fastbrain.evolve(**SHORT, out=tmp_path_factory.mktemp("short") / "run").folder


def final_of(run):
    return run / json.loads((run / "run.json").read_text())["outcome"]["brain"]


def blank_out(brain_file):
    with brain_file.open("r+") as file:
        header = "".join(file.readlines()[:4])
        file.seek(0)
        file.write(header + "end")
        file.truncate()


def test_editing_a_version_changes_no_other_and_loses_its_exam_result(finished_run):
    assert {path.stat().st_nlink for path in finished_run.glob("mouse.brain.*")} == {1}
    run = shutil.copytree(finished_run, Path("run"))
    blank_out(final_of(run))
    caption = fastbrain.draw(run).source
    assert "Edited" in caption and "not the exam: 0 of" in caption and "256,036" not in caption
    assert "256,036 of" not in fastbrain.report(run).read_text("utf-8")
    with pytest.raises(FastbrainError, match=r"edited.*evolve --from"):
        fastbrain.resume(run)


def test_only_large_brains_share_storage_and_they_are_write_protected(monkeypatch):
    monkeypatch.setattr(versions, "SHARED_ABOVE_BYTES", 50)
    run = fastbrain.evolve(10**12, rules="classic", generations=4, out="run").folder
    status = (run / "mouse.brain.v5").stat()
    assert status.st_nlink > 1 and not status.st_mode & 0o222
    fastbrain.thin(run)
    assert [path.name for path in run.glob("mouse.brain.*")] == ["mouse.brain.v5"]


def test_nothing_that_the_run_did_not_write_is_deleted_or_blocks_it(short_run):
    run = fastbrain.evolve(**SHORT | {"generations": 5}, out="run").folder
    mine = {name: f"My {name}" for name in ("mouse.brain.v8", "mouse.brain.v100", "mouse.brain.v003")}
    for name, text in mine.items():
        (run / name).write_text(text)
    assert fastbrain.load(run) == fastbrain.load(run / "mouse.brain.v6")
    fastbrain.resume(run, generations=12)
    assert records_of(run).items() >= records_of(short_run).items()

    (run / "mouse.brain.v4").write_text("My edit")
    fastbrain.thin(run)
    left = {path.read_text() for path in run.glob("*mouse.brain.*") if path != final_of(run)}
    assert left == {*mine.values(), "My edit"}


def test_no_saved_brain_goes_before_it_is_made_again(run, finished_run):
    brains = {path: path.read_bytes() for path in run.glob("mouse.brain.*")}
    (run / "history.csv").unlink()
    assert fastbrain.resume(run, generations=5).generations == 5
    assert snapshot(run).items() >= brains.items()
    fastbrain.resume(run, generations=10_000)
    assert records_of(run) == records_of(finished_run)


def test_copies_emptied_by_a_power_cut_come_back(short_run):
    run = fastbrain.evolve(**SHORT | {"generations": 2}, out="run").folder
    assert not any(record.mutant_won for record in fastbrain.resume(run).history)
    (run / "mouse.brain.v3").write_bytes(b"")
    assert fastbrain.load(run) == fastbrain.load(run / "mouse.brain.v1")
    fastbrain.resume(run, generations=12)
    assert records_of(run) == records_of(short_run)


@pytest.mark.parametrize("last_line_end", [True, False])
def test_line_ends_do_not_matter(short_run, last_line_end):
    run = fastbrain.evolve(**SHORT | {"generations": 7}, out="run").folder
    for path in set(run.iterdir()) - {run / "brain.png"}:
        content = path.read_bytes().replace(b"\n", b"\r\n")
        path.write_bytes(content if last_line_end or path.name == "status.log" else content.rstrip())
    assert "Edited" not in fastbrain.draw(run).source
    fastbrain.resume(run, generations=12)
    assert {name: content.replace(b"\r", b"") for name, content in records_of(run).items()} == records_of(
        short_run
    )
    assert not list(run.glob("kept-*"))
    assert b"\r" not in (run / "status.log").read_bytes() + (run / "history.csv").read_bytes()


def test_a_history_saved_by_a_spreadsheet_leaves_the_brains_usable_and_a_way_out(run, finished_run):
    history = run / "history.csv"
    history.write_text(history.read_text().replace(",", ";").replace(".", ","))
    assert fastbrain.load(run) == fastbrain.load(finished_run)
    assert fastbrain.test(run, mazes=10).found == 10
    assert "history cannot be read" in fastbrain.draw(run).source
    for use in (fastbrain.resume, fastbrain.report, fastbrain.thin):
        with pytest.raises(FastbrainError, match=r"spreadsheet.*another name.*fastbrain resume run"):
            use(run)
    history.rename(run / "mine.csv")
    fastbrain.resume(run)
    assert records_of(run) == records_of(finished_run)


def test_thin_frees_a_full_disk(run, monkeypatch):
    def write_if_there_is_room(*arguments, real=writer.write_own):
        if (run / "status.log").exists():
            raise OSError(errno.ENOSPC, "No space left on device")
        real(*arguments)

    monkeypatch.setattr(writer, "write_own", write_if_there_is_room)
    fastbrain.thin(run)
    assert list(run.glob("mouse.brain.*")) == [final_of(run)]


def test_a_brain_in_a_run_folder_takes_that_runs_world(cli):
    shutil.copy(ROOT / "examples" / "rooms.maze", "my.maze")
    fastbrain.evolve(start=fastbrain.design(), maze="my.maze", numb="left", generations=2, out="run")
    Path("my.maze").write_text("M.C")
    result = cli("test", "run/mouse.brain.v1", "--mazes", 10)
    assert "in my.maze, numb left sensor" in result.stdout and "own copy of my.maze" in result.stderr
    assert fastbrain.test("run/mouse.brain.v1", mazes=1, maze="open").maze == "in the open field"
    caption = fastbrain.draw("run").source
    assert "Started from a brain in memory" in caption and "own copy of my.maze" in caption
