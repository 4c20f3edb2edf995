"""Graphviz source in, pictures out.

A layout holds the GIL and ignores Ctrl-C, so it runs in a child process with a time limit.
"""

import os
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from html import escape
from pathlib import Path

from fastbrain.errors import FastbrainError, reporting_os_errors
from fastbrain.storage.atomic import write_atomically
from fastbrain.views.theme import font_folder

TIME_LIMIT_SECONDS = 20
SUFFIXES = (".png", ".svg", ".gv")

_CHILD = Path(__file__).with_name("render_child.py")


def render(source: str, engine: str, formats: Sequence[str]) -> dict[str, bytes]:
    """Each format's bytes, from the Graphviz inside pygraphviz or, where that cannot run, from `dot`."""
    with reporting_os_errors("draw in", Path("the temporary folder")), tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        graph, fonts = folder / "graph", folder / "fonts.conf"
        graph.write_text(source, encoding="utf-8", errors="replace")
        fonts.write_text(
            f"<fontconfig><dir>{escape(str(font_folder()))}</dir><cachedir>{escape(name)}</cachedir></fontconfig>",
            encoding="utf-8",
        )
        environment = os.environ | {"FONTCONFIG_FILE": str(fonts)}
        pictures = {extension: folder / f"graph.{extension}" for extension in formats}
        for command in (
            [sys.executable, "-P", str(_CHILD), str(graph), engine, *formats],
            ["dot", f"-K{engine}", *(f"-T{extension}" for extension in formats), "-O", str(graph)],
        ):
            if _succeeds(command, environment) and all(path.exists() for path in pictures.values()):
                return {extension: path.read_bytes() for extension, path in pictures.items()}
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
        child = subprocess.run(command, env=environment, capture_output=True, timeout=TIME_LIMIT_SECONDS)
    except OSError:
        return False
    except subprocess.TimeoutExpired:
        raise FastbrainError(f"Graphviz did not finish within {TIME_LIMIT_SECONDS} seconds") from None
    return child.returncode == 0
