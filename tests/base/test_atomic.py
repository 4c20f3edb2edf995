"""Replacing a file. Windows' locks on open files are imitated on other systems."""

import errno
import time
from pathlib import Path

import pytest

import fastbrain
from fastbrain import FastbrainError
from fastbrain.base import atomic
from fastbrain.base.atomic import write_atomically
from support import posix_only


@pytest.fixture
def reader(tmp_path, monkeypatch):
    """Holds a file open as on Windows, and leaves after `pauses` of the writer."""
    path = tmp_path / "results.csv"
    path.write_text("the old and longer rows")
    monkeypatch.setattr(atomic, "OPEN_FILES_ARE_LOCKED", True)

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


@posix_only
def test_a_replaced_file_keeps_its_mode(tmp_path):
    (tmp_path / "private").touch(0o600)
    fastbrain.save(fastbrain.design(), tmp_path / "private")
    assert (tmp_path / "private").stat().st_mode & 0o777 == 0o600
