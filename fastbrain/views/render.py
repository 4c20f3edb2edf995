"""Graphviz source in, pictures out.

A layout holds the GIL and ignores Ctrl-C, so it runs in a child process with a time limit.
"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from html import escape
from pathlib import Path

from fastbrain.base.atomic import write_atomically
from fastbrain.base.errors import FastbrainError, reporting_os_errors
from fastbrain.views.theme import font_folder

TIME_LIMIT_SECONDS = 20
SUFFIXES = (".png", ".svg", ".gv")

_CHILD = Path(__file__).with_name("render_child.py")


def render(source: str, engine: str, formats: Sequence[str]) -> dict[str, bytes]:
    """Each format's bytes, from the Graphviz inside pygraphviz or, where that cannot run, from `dot`."""
    return render_each([source], engine, formats)[0]


def render_each(sources: Sequence[str], engine: str, formats: Sequence[str]) -> list[dict[str, bytes]]:
    """As `render`, in one process for all. A source's own `layout` attribute overrides the engine."""
    with reporting_os_errors("draw in", Path("the temporary folder")), tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        graphs = [f"graph{index}" for index in range(len(sources))]
        for graph, source in zip(graphs, sources, strict=True):
            (folder / graph).write_text(source, encoding="utf-8", errors="replace")
        fonts = f"<dir>{escape(str(font_folder()))}</dir><cachedir>{escape(name)}</cachedir>"
        (folder / "fonts.conf").write_text(f"<fontconfig>{fonts}</fontconfig>", encoding="utf-8")

        paths = [str(folder / graph) for graph in graphs]
        pictures = [{extension: Path(f"{path}.{extension}") for extension in formats} for path in paths]
        for command in (
            [sys.executable, "-P", str(_CHILD), engine, ",".join(formats), *paths],
            ["dot", f"-K{engine}", *(f"-T{extension}" for extension in formats), "-O", *paths],
        ):
            if _succeeds(command, os.environ | {"FONTCONFIG_FILE": str(folder / "fonts.conf")}):
                return [{key: path.read_bytes() for key, path in picture.items()} for picture in pictures]
    raise FastbrainError("Graphviz cannot run here; install the system package 'graphviz' to get pictures")


def save_graph(source: str, engine: str, *paths: Path) -> None:
    """Write each path as its suffix says. A .gv comes first, so it is kept even if Graphviz cannot run."""
    for path in paths:
        require_picture_suffix(path)
    pictures = {path: path.suffix.lower()[1:] for path in paths if path.suffix.lower() != ".gv"}
    for path in set(paths) - set(pictures):
        write_atomically(path, source)
    if pictures:
        rendered = render(source, engine, list(pictures.values()))
        for path, extension in pictures.items():
            write_atomically(path, rendered[extension])


def require_picture_suffix(path: Path) -> None:
    if path.suffix.lower() not in SUFFIXES:
        raise FastbrainError(f"cannot draw {path}: the name must end in .png, .svg or .gv")


def _succeeds(command: list[str], environment: dict[str, str]) -> bool:
    try:
        child = subprocess.Popen(
            command, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        )
    except OSError:
        return False
    deadline = time.monotonic() + TIME_LIMIT_SECONDS
    try:
        while child.poll() is None:  # `subprocess`'s own waits linger after Ctrl-C, and leave a zombie.
            if time.monotonic() > deadline:
                raise FastbrainError(f"Graphviz did not finish within {TIME_LIMIT_SECONDS} seconds")
            time.sleep(0.002)
    finally:
        child.kill()
        child.wait()
    return child.returncode == 0
