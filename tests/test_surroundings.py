"""The main job on awkward terminals and machines."""

import shutil
import sys
from pathlib import Path

import pytest
from PIL import Image

import fastbrain
from fastbrain.views.render import render
from support import posix_only, wait_until, without_module

SHORT = ("evolve", "--nodes", "1M", "--seed", 1, "--generations", 2)


@pytest.mark.parametrize("encoding", ["cp1252", "ascii"])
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
    assert process.stderr.read().rstrip().splitlines()[-1].startswith(("  1Δ", "Compiling"))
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


def test_no_dot_and_no_system_fonts(tmp_path, cli):
    (tmp_path / "fonts.conf").write_text("<fontconfig></fontconfig>")
    cli(*SHORT, "--out", "usual", code=3)
    cli(*SHORT, "--out", "bare", code=3, env={"PATH": "", "FONTCONFIG_FILE": str(tmp_path / "fonts.conf")})
    usual, bare = (Image.open(tmp_path / name / "brain.png").tobytes() for name in ("usual", "bare"))
    assert bare == usual


def test_labels_are_letters_and_not_empty_boxes():
    thin, wide = (render(f'graph {{ a [label="{letter * 9}"] }}', "dot", ["svg"])["svg"] for letter in "iW")
    thin_width, wide_width = (int(svg.partition(b'width="')[2].partition(b"pt")[0]) for svg in (thin, wide))
    assert wide_width > 2 * thin_width


def test_without_graphviz_the_result_is_kept(tmp_path, cli):
    bare = without_module(tmp_path, "pygraphviz") | {"PATH": ""}
    result = cli("evolve", "--nodes", "1M", "--seed", 1, "--out", "run", "--quiet", env=bare)
    assert "install the system package 'graphviz'" in result.stderr
    assert [path.name for path in (tmp_path / "run").glob("brain.*")] == ["brain.gv"]
    cli("report", "run", env=bare)
    assert "Some pictures are missing" in (tmp_path / "run" / "report.html").read_text("utf-8")
    cli("resume", "run")
    assert (tmp_path / "run" / "brain.png").exists()


@posix_only
def test_dot_stands_in_for_pygraphviz(tmp_path, cli):
    (tmp_path / "dot").write_text('#!/bin/sh\nfor last; do :; done\necho "$1 $2" > "$last.svg"\n')
    (tmp_path / "dot").chmod(0o755)
    cli("design", "--out", "brain")
    cli(
        "draw",
        "brain",
        "--out",
        "a.svg",
        env=without_module(tmp_path, "pygraphviz") | {"PATH": str(tmp_path)},
    )
    assert (tmp_path / "a.svg").read_text() == "-Kdot -Tsvg\n"


def test_no_writable_place_for_the_cache(tmp_path, cli):
    """A file stands wherever numba would make its folder, which stops root too."""
    shutil.copytree(
        Path(fastbrain.__file__).parent, tmp_path / "fastbrain", ignore=shutil.ignore_patterns("__pycache__")
    )
    for package in list((tmp_path / "fastbrain").rglob("__init__.py")):
        (package.parent / "__pycache__").touch()
    (tmp_path / "file").touch()
    nowhere = dict.fromkeys(("HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"), str(tmp_path / "file"))
    assert "Compiling" in cli(*SHORT, code=3, env=nowhere).stderr
    assert sys.platform != "linux" or not list(tmp_path.rglob("*.nbi"))


def test_two_first_runs_at_once_and_then_a_truncated_cache(tmp_path, start, cli):
    cache = {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
    for process in [start(*SHORT, "--json", env=cache) for _ in range(2)]:
        assert process.communicate()[1].count("Compiling") == 1
        assert process.returncode == 3
    assert len([path for path in (tmp_path / "runs").iterdir() if path.name != "latest"]) == 2
    assert "Compiling" not in cli(*SHORT, code=3, env=cache).stderr

    for file in [*(tmp_path / "cache").rglob("kernel*.nbc"), *(tmp_path / "cache").rglob("paths*.nbi")]:
        file.write_bytes(file.read_bytes()[: file.stat().st_size // 2])
    assert "Compiling" in cli(*SHORT, code=3, env=cache).stderr
    assert "Compiling" not in cli(*SHORT, code=3, env=cache).stderr


def test_the_kernel_needs_no_special_instructions(tmp_path, cli, finished_run):
    generic = {"NUMBA_CPU_NAME": "generic", "NUMBA_CACHE_DIR": str(tmp_path / "cache")}
    arguments = ("test", finished_run, "--mazes", 2000, "--seed", 1)
    assert cli(*arguments, env=generic).stdout.splitlines()[:2] == cli(*arguments).stdout.splitlines()[:2]
