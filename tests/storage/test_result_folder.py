import errno
import os
import shutil
from pathlib import Path

import pytest

import fastbrain
from fastbrain import FastbrainError
from support import DATA, ROOT, posix_only, snapshot

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("in_tmp_path")]


@pytest.mark.parametrize(
    ("out", "cause"),
    [
        ("my.maze", "the maze being read"),
        ("sweep/results.csv", "belongs to a sweep"),
        ("sweep/standard-25-seed1/mouse.brain", "belongs to a sweep"),
        ("lab/result.json", "belongs to a lab result"),
        ("lab/curve.png", "belongs to a lab result"),
        ("run/History.csv", "belongs to a run"),
        ("run/.lock", "belongs to a run"),
        ("protected", "write-protected"),
        ("my.maze/below", "not a folder"),
    ],
)
def test_an_output_that_would_lose_something_is_refused_before_any_work(out, cause):
    shutil.copytree(DATA / "format-1", ".", dirs_exist_ok=True)
    shutil.copy(ROOT / "examples" / "rooms.maze", "my.maze")
    Path("lab").mkdir()
    shutil.copy(ROOT / "tests" / "lab" / "saved" / "sum.json", "lab/result.json")
    Path("protected").touch(0o444)
    before = snapshot(".")
    with pytest.raises(FastbrainError, match=f"{cause}|should not end in"):
        fastbrain.explain("mouse.brain", maze="my.maze", out=out, on_stage=pytest.fail)
    if out != "my.maze":
        with pytest.raises(FastbrainError, match=cause):
            fastbrain.save("mouse.brain", out)
    assert snapshot(".") == before


def test_a_lock_file_is_no_licence_to_replace_a_brain():
    fastbrain.save(fastbrain.design(), "theirs/mouse.brain.v1")
    Path("theirs/.lock").touch()
    with pytest.raises(FastbrainError, match="which a run would replace"):
        fastbrain.evolve(out="theirs")


@posix_only
@pytest.mark.parametrize("number", [errno.ENOSYS, errno.ENOLCK, errno.EOPNOTSUPP])
def test_a_file_system_without_locks_gets_one_true_line(monkeypatch, number):
    def flock(*_):
        raise OSError(number, os.strerror(number))

    monkeypatch.setattr("fcntl.flock", flock)
    with pytest.raises(FastbrainError, match=f"lock run: {os.strerror(number)}"):
        fastbrain.evolve(9, generations=1, out="run")
