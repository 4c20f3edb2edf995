"""The main job on awkward terminals and machines."""

import os
import sys
from pathlib import Path

import pytest

from support import posix_only, wait_until

SHORT = ("evolve", "--nodes", "1M", "--seed", 1, "--generations", 2)


@pytest.mark.parametrize("encoding", ["cp1252", "ascii"])
@pytest.mark.slow
def test_a_terminal_without_delta(tmp_path, cli, encoding):
    result = cli(*SHORT, "--out", "мышь", code=3, env={"PYTHONIOENCODING": encoding})
    log = (tmp_path / "мышь" / "status.log").read_text("utf-8")
    assert "Δ" in log
    assert result.stdout.startswith(log.replace("Δ", "D"))


@posix_only
def test_a_closed_pipe_is_a_quiet_stop(tmp_path, start, cli):
    process = start("evolve", "--nodes", "1M", "--out", "run", "--seed", 1)
    assert process.stdout.readline().startswith("Won: ")
    process.stdout.close()
    assert process.stderr.read().rstrip().splitlines()[-1].startswith(("  Mutate:", "Compiling"))
    assert process.wait(60) == 141
    cli("resume", "run", "--generations", 3, code=3)


def test_output_to_a_file_arrives_line_by_line(tmp_path, start):
    with (tmp_path / "output").open("w") as file:
        start(*SHORT, "--out", "run", "--delay", 600, stdout=file, env={"PYTHONUNBUFFERED": ""})
    wait_until((tmp_path / "output").read_bytes)
    (line,) = (tmp_path / "output").read_text("utf-8").splitlines(keepends=True)
    assert (tmp_path / "run" / "status.log").read_text("utf-8").startswith(line)


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_output_to_a_full_disk_gets_one_line(start):
    with Path("/dev/full").open("w") as full:
        process = start(*SHORT, stdout=full)
    assert process.communicate()[1].endswith("No space left on device\n")
    assert process.returncode == 1


@pytest.mark.slow
def test_the_kernel_needs_no_special_instructions(tmp_path, cli, finished_run):
    generic = {"NUMBA_CPU_NAME": "generic", "NUMBA_CACHE_DIR": str(tmp_path / "cache")}
    arguments = ("test", finished_run, "--mazes", 2000, "--seed", 1)
    assert cli(*arguments, env=generic).stdout.splitlines()[:2] == cli(*arguments).stdout.splitlines()[:2]


@pytest.mark.skipif(sys.platform != "linux", reason="an eventfd stands in for the pipe")
def test_on_windows_an_invalid_argument_means_that_the_pipe_closed(start):
    """An eventfd refuses a short write with the error that Windows gives for a closed pipe."""
    script = (
        "import sys; from fastbrain.cli.process import run_and_exit\n"
        "sys.platform = 'win32'; run_and_exit(lambda: print('Won'))"
    )
    with os.fdopen(os.eventfd(0), "w") as closed_pipe:
        process = start("-c", script, program=[sys.executable], stdout=closed_pipe)
    assert (process.communicate(timeout=60)[1], process.returncode) == ("", 141)
