import errno
import os
import shutil
from pathlib import Path

import pytest

import fastbrain
from fastbrain.runs import writer
from fastbrain.storage import user_paths
from fastbrain.views import html
from support import posix_only, snapshot

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("in_tmp_path")]


def new_run():
    return fastbrain.evolve(9, generations=1, out=True).folder


@posix_only
@pytest.mark.parametrize("command", ["report", "thin"])
def test_latest_is_resolved_once(monkeypatch, command):
    first, started = new_run(), []
    module, name = (html, "report_html") if command == "report" else (writer, "thin")

    def meanwhile(*arguments, real=getattr(module, name), **named):  # noqa: B008
        started.append(snapshot(new_run()))
        return real(*arguments, **named)

    monkeypatch.setattr(module, name, meanwhile)
    getattr(fastbrain, command)("runs/latest")
    assert snapshot(Path("runs") / Path("runs/latest").readlink()) == started[0]
    assert (first / "report.html").exists() or not (first / "status.log").exists()


@pytest.mark.parametrize("links", ["copied", "lost", "unsupported"])
def test_latest_is_the_newest_run_everywhere(monkeypatch, links):
    def unsupported(*_, **__):
        raise OSError(errno.EPERM, "Operation not permitted")

    first = new_run()
    if links == "unsupported":
        monkeypatch.setattr(os, "symlink", unsupported)
    else:
        Path("runs/latest").unlink(missing_ok=True)
    if links == "copied":
        shutil.copytree(first, "runs/latest")
    assert fastbrain.resume("runs/latest").folder == first
    second = new_run()
    assert fastbrain.resume("runs/latest").folder == second
    assert fastbrain.load("runs/latest/mouse.brain.v1") == fastbrain.load(second / "mouse.brain.v1")
    assert not Path("runs/latest").exists() or Path("runs/latest").samefile(second)
    assert Path("runs/kept-latest/run.json").exists() == (links == "copied")


def test_runs_of_the_same_second_get_their_own_folders(monkeypatch):
    monkeypatch.setattr(user_paths.time, "strftime", lambda _: "now")
    assert [user_paths.new_folder("x").name for _ in range(3)] == ["now-x", "now-x-2", "now-x-3"]
