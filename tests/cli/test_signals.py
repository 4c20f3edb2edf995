"""Real signals to a real process. How quickly they are answered is measured in benchmarks/."""

import io
import os
import select
import signal

import pytest

import fastbrain
from support import QUICK_EVOLVE, dense_brain, next_line, posix_only, records_of, wait_until, without_module

pytestmark = posix_only


def read_until(stream, words):
    assert any(words in line for line in iter(lambda: next_line(stream), ""))


def test_stopped_again_and_again_it_ends_like_an_unbroken_run(tmp_path, start, cli, finished_run):
    command = [*QUICK_EVOLVE, "--out", "my run"]
    for turn, number in enumerate([signal.SIGKILL, signal.SIGINT, signal.SIGTERM, signal.SIGKILL]):
        process = start(*command, "--threads", turn + 1)
        for _ in range(3):
            read_until(process.stdout, "Saving New Version")
        if number == signal.SIGKILL:
            assert process.interrupt(number) == -signal.SIGKILL
        else:
            assert process.interrupt(number) == 130
            assert process.notices.endswith("fastbrain resume 'my run'\n")
        command = ["resume", "my run"]
    cli(*command)
    assert records_of(tmp_path / "my run") == records_of(finished_run)


def test_ctrl_c_in_the_exam(tmp_path, start):
    """A long corridor makes the exam long, and its progress bar shows that it began."""
    winding = ("." * 499 + "\n" + "#" * 499 + ".\n" + "." * 500 + "\n.\n.") * 8
    (tmp_path / "long.maze").write_text("M" + winding + "C")
    fastbrain.save(fastbrain.design(10**6, seed=1), tmp_path / "designed")
    ours, theirs = os.openpty()
    arguments = ("--from", "designed", "--maze", "long.maze", "--out", "run", "--threads", 1, "--json")
    process = start("evolve", *arguments, stderr=theirs, env={"TERM": "xterm"})
    with io.FileIO(ours) as terminal, io.FileIO(theirs):
        read_terminal_until(terminal, b"Exam")
        process.send_signal(signal.SIGINT)
        read_terminal_until(terminal, b"fastbrain resume run")
        assert process.wait(30) == 130
    assert (tmp_path / "run" / "history.csv").read_text().count("\n") == 1


def read_terminal_until(terminal, words):
    screen = b""
    while words not in screen:
        assert select.select([terminal], [], [], 60)[0], screen
        screen += terminal.read(65536)


def test_ctrl_c_in_the_drawing(tmp_path, start, cli):
    hang = "import os, time; open('drawing', 'w').write(str(os.getpid())); time.sleep(600)"
    process = start(
        "evolve",
        "--generations",
        1,
        "--out",
        "run",
        "--json",
        env=without_module(tmp_path, "pygraphviz", hang),
    )
    wait_until(lambda: (tmp_path / "drawing").exists() and (tmp_path / "drawing").read_text())
    process.send_signal(signal.SIGTERM)  # To the parent alone, which must end its child.
    assert process.wait(30) == 130
    with pytest.raises(ProcessLookupError):
        os.kill(int((tmp_path / "drawing").read_text()), 0)
    cli("resume", "run", code=3)
    assert (tmp_path / "run" / "brain.png").exists()


def test_ctrl_c_while_compiling(tmp_path, start):
    process = start("evolve", "--out", "run", env={"NUMBA_CACHE_DIR": str(tmp_path / "cache")})
    read_until(process.stderr, "Compiling")
    assert process.interrupt() == 130
    assert not (tmp_path / "run").exists()


def test_ctrl_c_in_a_dense_brain(tmp_path, start):
    fastbrain.save(dense_brain(100_000, 10), tmp_path / "dense")
    process = start("evolve", "--from", "dense", "--out", "run")
    read_until(process.stderr, "1Δ")
    assert process.interrupt() == 130
    assert fastbrain.load(tmp_path / "run").connections == 10**6
