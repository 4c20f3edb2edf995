"""runs/latest.log is the log of whichever run started last."""

import errno
import os
import shutil
from pathlib import Path

import pytest

import fastbrain
from support import wait_until

LATEST = Path("runs/latest.log")


@pytest.fixture(autouse=True)
def _in_a_fresh_clone_without_drawing(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("runs").mkdir()
    monkeypatch.setattr(
        "fastbrain.views.diagram.render.render", lambda _, formats: dict.fromkeys(formats, b"")
    )


def new_log(seed, out=True):
    return fastbrain.evolve(9, seed=seed, generations=1, out=out).folder / "status.log"


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("tail"), reason="needs tail")
@pytest.mark.parametrize("touched", [True, False])
def test_tail_follows_each_run_that_starts_after_it(start, touched):
    if touched:
        LATEST.touch()
    with Path("seen").open("w") as seen:
        start("-F", LATEST, program=["tail"], stdout=seen)
    expected = b""
    for seed in (1, 2, 3) if touched else (1,):  # Without the name, tail takes 5 s to notice each next run.
        log = new_log(seed)
        expected += log.read_bytes()
        wait_until(lambda: Path("seen").read_bytes() == expected)  # noqa: B023
        if seed == 2:
            fastbrain.thin(log.parent)


def test_it_moves_to_a_resumed_run_but_not_to_one_outside_runs():
    first, second = new_log(1), new_log(2)
    new_log(3, out="elsewhere")
    assert LATEST.samefile(second)
    for generations in (2, 3):
        fastbrain.resume(first.parent, generations=generations)
        assert LATEST.samefile(first)
    assert {path.name for path in Path("runs").iterdir() if path.is_file()} == {LATEST.name}


def test_thin_empties_it_only_for_its_own_run():
    first, second = new_log(1), new_log(2)
    fastbrain.thin(first.parent)
    assert LATEST.samefile(second)
    fastbrain.thin(second.parent)
    assert LATEST.read_bytes() == b""


def test_a_users_file_of_that_name_is_kept():
    LATEST.write_text("mine")
    assert new_log(1).samefile(LATEST)
    assert Path("runs/kept-latest.log").read_text() == "mine"


def test_without_hard_links_the_run_goes_on(monkeypatch):
    def unsupported(*_):
        raise OSError(errno.EPERM, "Operation not permitted")

    monkeypatch.setattr(os, "link", unsupported)
    assert new_log(1).read_bytes()
    assert not LATEST.exists()
