"""Graphviz's process: what it needs, how it fails, and when it ends."""

import os
import shutil
import signal
import sys
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
from PIL import Image

import fastbrain
from fastbrain import FastbrainError
from fastbrain.views.diagram.render import render, render_each
from support import (
    posix_only,
    wait_until,
    without_module,
)

SHORT = ("evolve", "--nodes", "1M", "--seed", 1, "--generations", 2)
ARROW = "digraph { a -> b }"
HANG = "import os, time; open('drawing', 'w').write(str(os.getpid())); time.sleep(600)"


def renderers(parent=None):
    return [child for child in psutil.Process(parent).children() if "render_child" in str(child.cmdline())]


@pytest.fixture
def shadow_pygraphviz(tmp_path, monkeypatch):
    def shadow(body):
        monkeypatch.setenv("PYTHONPATH", without_module(tmp_path, "pygraphviz", body)["PYTHONPATH"])

    return shadow


@pytest.mark.slow
def test_no_dot_and_no_system_fonts(tmp_path, cli):
    (tmp_path / "fonts.conf").write_text("<fontconfig></fontconfig>")
    cli(*SHORT, "--out", "usual", code=3)
    cli(*SHORT, "--out", "bare", code=3, env={"PATH": "", "FONTCONFIG_FILE": str(tmp_path / "fonts.conf")})
    usual, bare = (Image.open(tmp_path / name / "brain.png").tobytes() for name in ("usual", "bare"))
    assert bare == usual


def test_labels_are_letters_and_not_empty_boxes():
    thin, wide = (render(f'graph {{ a [label="{letter * 9}"] }}', ["svg"])["svg"] for letter in "iW")
    thin_width, wide_width = (int(svg.partition(b'width="')[2].partition(b"pt")[0]) for svg in (thin, wide))
    assert wide_width > 2 * thin_width


@pytest.mark.slow
def test_without_graphviz_the_result_is_kept(tmp_path, cli):
    bare = without_module(tmp_path, "pygraphviz") | {"PATH": ""}
    cli("design", "--seed", 1, "--out", "designed")  # It finishes at once, and is quick to explain.
    result = cli("evolve", "--from", "designed", "--seed", 1, "--out", "run", "--quiet", env=bare)
    assert "install the system package 'graphviz'" in result.stderr
    assert [path.name for path in (tmp_path / "run").glob("brain.*")] == ["brain.gv"]
    cli("report", "run", env=bare)
    assert "Some pictures are missing" in (tmp_path / "run" / "report.html").read_text("utf-8")
    cli("resume", "run")
    assert (tmp_path / "run" / "brain.png").exists()


@pytest.mark.skipif(not shutil.which("dot"), reason="there is no dot")
def test_dot_stands_in_for_pygraphviz(tmp_path, monkeypatch, shadow_pygraphviz):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    shadow_pygraphviz("raise ImportError")
    first, second = render_each([ARROW, "graph { Δ }"], ["png", "svg"])
    assert first["png"].startswith(b"\x89PNG")
    assert ">Δ</text>" in second["svg"].decode()
    assert len(list(tmp_path.glob("fontconfig/*.cache-*"))) <= 1  # It searched no other folder for fonts.
    with pytest.raises(FastbrainError, match=r"syntax error in line 1 near '->'$"):
        render("digraph { -> }", ["svg"])


@posix_only
def test_drawing_needs_no_room_on_any_disk(start):
    """No file can grow by a byte, and the source is larger than a pipe."""
    script = f"""
import resource
from fastbrain.views.diagram.render import render
resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))
print(render("/*" + "long\\n" * 100_000 + "*/ {ARROW}", ["png"])["png"][1:4])
"""
    assert start("-c", script, program=[sys.executable]).communicate() == ("b'PNG'\n", "")


@pytest.mark.parametrize(
    ("source", "extension", "cause"),
    [
        ("digraph { -> }", "svg", "syntax error in line 1"),
        ("graph { layout=plough }", "svg", 'Layout type: "plough" not recognized'),
        (ARROW, "oil", 'Format: "oil" not recognized'),
    ],
)
def test_graphvizs_own_complaint_is_passed_on(source, extension, cause):
    with pytest.raises(FastbrainError, match=f"^Graphviz failed: .*{cause}"):
        render(source, [extension])


@posix_only
@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("raise MemoryError", "Graphviz failed: MemoryError"),
        ("import os; os.kill(os.getpid(), 9)", "Graphviz was ended by a signal: Killed"),
        ("raise ImportError('no libexpat')", r"did not load \(no libexpat\); there is no dot program"),
    ],
)
def test_a_failure_names_its_true_cause(shadow_pygraphviz, monkeypatch, body, cause):
    shadow_pygraphviz(body)
    monkeypatch.setenv("PATH", "")
    with pytest.raises(FastbrainError, match=cause):
        render(ARROW, ["svg"])


def test_a_flood_of_warnings_does_not_stall_it():
    nodes = " ".join(f"n{number} [shape={'unknown' * 20}{number}]" for number in range(600))
    assert b"n599" in render(f"graph {{ {nodes} }}", ["svg"])["svg"]


def test_one_process_draws_a_batch_and_ends():
    sources = [ARROW, "graph { c -- d }"]
    assert render_each(sources, ["png"]) == [render(source, ["png"]) for source in sources]
    assert not renderers()


def test_threads_get_their_own_pictures():
    with ThreadPoolExecutor(3) as pool:
        pictures = pool.map(lambda name: render(f"graph {{ node{name}x }}", ["svg"]), range(6))
        assert all(f">node{name}x<" in str(picture) for name, picture in enumerate(pictures))


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere a busy child lasts until its time limit")
@pytest.mark.parametrize("busy", ["pygraphviz", "dot"])
def test_nothing_outlives_a_killed_parent(tmp_path, start, busy):
    (tmp_path / "dot").write_text(f"#!{sys.executable}\n{HANG}")
    (tmp_path / "dot").chmod(0o755)
    env = without_module(tmp_path, "pygraphviz", HANG if busy == "pygraphviz" else "raise ImportError")
    script = f"""
from fastbrain.views.diagram import render
render.TIME_LIMIT_SECONDS = 600
render.render("{ARROW}", ["svg"])
"""
    parent = start("-c", script, program=[sys.executable], env=env | {"PATH": str(tmp_path)})
    wait_until(lambda: (tmp_path / "drawing").exists() and (tmp_path / "drawing").read_text())
    family = psutil.Process(parent.pid).children(recursive=True)
    os.kill(parent.pid, signal.SIGKILL)
    wait_until(lambda: not any(each.is_running() and each.status() != "zombie" for each in family))


def test_a_layout_that_hangs_is_ended(monkeypatch):
    monkeypatch.setattr("fastbrain.views.diagram.render.TIME_LIMIT_SECONDS", 0.001)
    with pytest.raises(FastbrainError, match="did not finish"):
        fastbrain.draw(fastbrain.design()).png()
