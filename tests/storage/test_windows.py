"""Windows' habits. They are imitated on other systems."""

import errno
import os
import sys
import time
from concurrent.futures.process import _MAX_WINDOWS_WORKERS
from pathlib import Path
from types import SimpleNamespace

import pytest

from fastbrain import FastbrainError
from fastbrain.base import atomic
from fastbrain.base.atomic import write_atomically
from fastbrain.cli import process
from fastbrain.sweeps import local


@pytest.fixture
def reader(tmp_path, monkeypatch):
    """Holds a file open as on Windows, and leaves after `pauses` of the writer."""
    path = tmp_path / "results.csv"
    path.write_text("the old and longer rows")
    monkeypatch.setattr(atomic, "_OPEN_FILES_ARE_LOCKED", True)

    def hold(pauses, *, forbid_writing=False, winerror=32):
        slept = []

        def refusing(method, applies):
            def refuse(*arguments, **options):
                if len(slept) < pauses and applies(*arguments):
                    error = PermissionError(errno.EACCES, "Permission denied")
                    error.winerror = winerror
                    raise error
                return method(*arguments, **options)

            return refuse

        monkeypatch.setattr(time, "sleep", slept.append)
        for name in ("replace", "rename"):
            monkeypatch.setattr(Path, name, refusing(getattr(Path, name), lambda *_: True))
        if forbid_writing:
            monkeypatch.setattr(Path, "open", refusing(Path.open, lambda file, *_: file == path))
        return path

    return hold


def test_a_passing_reader_keeps_the_old_file_whole(reader):
    path = reader(2)
    before = path.stat().st_ino
    write_atomically(path, "new rows")
    assert path.read_bytes() == b"new rows"
    assert path.stat().st_ino != before


@pytest.mark.parametrize("spreadsheet", [False, True])
def test_a_reader_that_stays_does_not_stop_the_writer(reader, caplog, spreadsheet):
    path = reader(100, forbid_writing=spreadsheet)
    write_atomically(path, "new rows")
    assert [file.read_bytes() for file in path.parent.iterdir()] == [b"new rows"]
    assert caplog.messages == [f"Waiting for another program to close {path}"] * spreadsheet


def test_a_lack_of_rights_is_not_waited_for(reader):
    with pytest.raises(FastbrainError, match="Permission denied"):
        write_atomically(reader(100, forbid_writing=True, winerror=5), "new rows")


@pytest.mark.parametrize(("platform", "expected"), [("win32", _MAX_WINDOWS_WORKERS), ("linux", 100)])
def test_only_windows_gets_fewer_workers_than_were_asked_for(monkeypatch, platform, expected):
    sizes = []
    monkeypatch.setattr(local, "sys", SimpleNamespace(platform=platform))
    monkeypatch.setattr(local, "_until_a_crash", lambda _, workers: sizes.append(workers) or [])
    list(local.run_locally(iter([]), 100))
    assert sizes == [expected]


@pytest.mark.skipif(sys.platform != "linux", reason="an eventfd stands in for the pipe")
def test_an_invalid_argument_on_a_pipe_means_that_it_closed():
    with os.fdopen(os.eventfd(0), "w") as refuses_short_writes:
        stream = process._telling_of_a_closed_pipe(refuses_short_writes)
        stream.write("Won")
        with pytest.raises(BrokenPipeError):
            stream.close()
