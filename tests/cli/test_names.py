"""Awkward names, on the terminal and in suggested commands."""

import os
import subprocess
from pathlib import Path

import pytest

from fastbrain.base.words import command_line, printable
from support import next_line, posix_only

pytestmark = posix_only

STEERING = "a\x1b[2Jb\nc\x9bd\u202ee"
SHOWN = r"a\x1b[2Jb\x0ac\xc2\x9bd\xe2\x80\xaee"


def test_ordinary_names_are_left_alone():
    name = "мышь 迷路\u3000\u0645\u200c\u062e Δ\\n"
    assert printable(name) == name


@pytest.mark.parametrize("name", [STEERING, "-run", "--out", "it's \\n\t1", "$HOME *", "caf\udce9"])
@pytest.mark.slow
def test_a_suggested_command_hands_over_the_same_folder(name):
    command = command_line("resume", Path(name))
    assert command.isprintable()
    received = subprocess.check_output(["bash", "-c", f'fastbrain() {{ printf %s "$2"; }}; {command}'])
    assert Path(os.fsdecode(received)) == Path(name)
    assert not received.startswith(b"-")


def test_a_run_shows_its_name_harmlessly(cli):
    result = cli("evolve", "--generations", 1, "--quiet", "--out", STEERING, code=3)
    for stream in (result.stdout, result.stderr):
        assert f"{SHOWN}/" in stream
        assert stream.replace("\n", "").isprintable()


def test_the_advice_after_ctrl_c_works_for_any_name(start):
    process = start("evolve", "--nodes", "1T", "--rules", "classic", f"--out=-{STEERING}")
    next_line(process.stdout)
    assert process.interrupt() == 130
    assert process.notices.endswith(f"fastbrain resume $'./-{SHOWN}'\n")
