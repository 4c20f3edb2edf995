"""Graphviz source in, pictures out.

A layout holds the GIL and ignores Ctrl-C, so it runs in a child process with a time limit.
"""

import os
import pickle
import signal
import subprocess
import sys
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

from fastbrain.base.atomic import write_atomically
from fastbrain.base.errors import FastbrainError
from fastbrain.views.theme import font_folder

TIME_LIMIT_SECONDS = 20
SUFFIXES = (".png", ".svg", ".gv")

_CHILD = Path(__file__).with_name("render_child.py")
_FONT_CONFIG = Path(__file__).with_name("fonts.conf")


def render(source: str, formats: Sequence[str]) -> dict[str, bytes]:
    """Each format's bytes, from the Graphviz inside pygraphviz or, where that cannot run, from `dot`."""
    return render_each([source], formats)[0]


def render_each(sources: Sequence[str], formats: Sequence[str]) -> list[dict[str, bytes]]:
    """Render several graphs in one child process. A source's `layout` attribute names its engine."""
    with _start_child(formats) as child, ThreadPoolExecutor(1) as reader:
        assert child.stdin and child.stdout and child.stderr
        complaints = reader.submit(child.stderr.read)  # A full pipe would stall the child.
        try:
            pictures = []
            # One at a time: Graphviz reads ahead, and would swallow the start of the next graph.
            for source in sources:
                graph = f"{source.strip()}\n".encode(errors="replace")
                child.stdin.write(b"%d\n%s" % (len(graph), graph))
                child.stdin.flush()
                pictures.append(pickle.load(child.stdout))
            return pictures
        except (OSError, EOFError, pickle.UnpicklingError):
            raise FastbrainError(_cause_of_failure(child.wait(), complaints.result())) from None
        finally:
            child.kill()
            with suppress(OSError):  # Closing flushes, which fails if the child has died.
                child.stdin.close()


def save_graph(
    source: str, *paths: Path, write: Callable[[Path, bytes | str], None] = write_atomically
) -> None:
    """Write each path as its suffix says. A .gv comes first, so it is kept even if Graphviz cannot run."""
    for path in paths:
        require_picture_suffix(path)
    pictures = {path: path.suffix.lower()[1:] for path in paths if path.suffix.lower() != ".gv"}
    for path in set(paths) - set(pictures):
        write(path, source)
    if pictures:
        rendered = render(source, list(pictures.values()))
        for path, extension in pictures.items():
            write(path, rendered[extension])


def require_picture_suffix(path: Path) -> None:
    if path.suffix.lower() not in SUFFIXES:
        raise FastbrainError(f"cannot draw {path}: the name must end in .png, .svg or .gv")


def _start_child(formats: Sequence[str]) -> subprocess.Popen[bytes]:
    font_places = dict.fromkeys(("XDG_DATA_HOME", "XDG_DATA_DIRS"), str(font_folder().parent))
    try:
        return subprocess.Popen(
            [sys.executable, "-P", _CHILD, str(TIME_LIMIT_SECONDS), *formats],
            env=os.environ | {"FONTCONFIG_FILE": str(_FONT_CONFIG)} | font_places,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
        )
    except OSError as error:
        raise FastbrainError(f"cannot start Graphviz: {error.strerror}") from error


def _cause_of_failure(status: int, complaints: bytes) -> str:
    lines = complaints.decode(errors="replace").strip().splitlines()
    if any(line.startswith("Timeout") for line in lines):
        return f"Graphviz did not finish within {TIME_LIMIT_SECONDS} seconds"
    if status < 0:
        return f"Graphviz was ended by a signal: {signal.strsignal(-status)}"
    errors = [line.removeprefix("Error: ") for line in lines if line.startswith("Error: ")]
    return "Graphviz failed: " + "; ".join(errors[-2:] or lines[-1:] or [f"exit status {status}"])
