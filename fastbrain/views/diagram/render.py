"""Graphviz source in, pictures out.

A layout holds the GIL and ignores Ctrl-C, so it runs in a child process with a time limit.
"""

import os
import pickle
import signal
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import IO, cast

from fastbrain.base.atomic import write_atomically
from fastbrain.base.errors import FastbrainError
from fastbrain.views.theme import font_folder

TIME_LIMIT_SECONDS = 20
SUFFIXES = (".png", ".svg", ".gv")

_CHILD, _FONTS = (Path(__file__).with_name(name) for name in ("render_child.py", "fonts.conf"))


@contextmanager
def warmed_up() -> Iterator[None]:
    """Start Graphviz now, without waiting for it, so that drawing inside the block begins at once."""
    with ExitStack() as stack:
        with suppress(FastbrainError):  # Drawing will meet the same failure, and report it.
            graphviz = _Graphviz()
            stack.callback(graphviz.close_when_free)
            _warm.append(graphviz)
            stack.callback(_warm.remove, graphviz)
        yield


def render(source: str, engine: str, formats: Sequence[str]) -> dict[str, bytes]:
    """Each format's bytes, from the Graphviz inside pygraphviz or, where that cannot run, from `dot`."""
    return render_each([source], engine, formats)[0]


def render_each(sources: Sequence[str], engine: str, formats: Sequence[str]) -> list[dict[str, bytes]]:
    """As `render`, in one process for all. A source's own `layout` attribute overrides the engine."""
    with _free_graphviz() as graphviz:
        return [graphviz.draw(source, engine, formats) for source in sources]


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


class _Graphviz:
    """The child process, which draws one graph after another until it fails or is closed."""

    def __init__(self) -> None:
        font_places = dict.fromkeys(("XDG_DATA_HOME", "XDG_DATA_DIRS"), str(font_folder().parent))
        try:
            self.process = subprocess.Popen(
                [sys.executable, "-P", _CHILD, str(TIME_LIMIT_SECONDS)],
                env=os.environ | {"FONTCONFIG_FILE": str(_FONTS)} | font_places,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
            )
        except OSError as error:
            raise FastbrainError(f"cannot start Graphviz: {error.strerror}") from error
        pipes = self.process.stdin, self.process.stdout, self.process.stderr
        self._requests, self._replies, self._errors = (cast(IO[bytes], pipe) for pipe in pipes)
        self.in_use = threading.Lock()
        self._complaints: deque[bytes] = deque(maxlen=50)
        self._listener = threading.Thread(target=self._listen, daemon=True)  # A full pipe would stall it.
        self._listener.start()

    def draw(self, source: str, engine: str, formats: Sequence[str]) -> dict[str, bytes]:
        graph = f"{source.strip()}\n".encode(errors="replace")  # Graphviz reads up to the last brace's line.
        try:
            self._requests.write(f"{len(graph)} {engine} {' '.join(formats)}\n".encode() + graph)
            self._requests.flush()
            return cast(dict[str, bytes], pickle.load(self._replies))
        except (OSError, EOFError, pickle.UnpicklingError):
            self._hang_up()
            raise FastbrainError(self._cause_of_death()) from None
        except BaseException:  # Its reply must not reach the next request.
            self.close()
            raise

    def close(self) -> None:
        self.process.kill()
        self._hang_up()

    def close_when_free(self) -> None:
        self.in_use.acquire()  # Another thread may be drawing. None can from now on.
        self.close()

    def _listen(self) -> None:
        with self._errors:
            self._complaints.extend(self._errors)

    def _hang_up(self) -> None:
        self._replies.close()
        with suppress(OSError):
            self._requests.close()
        self.process.wait()
        self._listener.join()

    def _cause_of_death(self) -> str:
        lines = b"".join(self._complaints).decode(errors="replace").strip().splitlines()
        status = self.process.returncode
        if any(line.startswith("Timeout") for line in lines):
            return f"Graphviz did not finish within {TIME_LIMIT_SECONDS} seconds"
        if status < 0:
            return f"Graphviz was ended by a signal: {signal.strsignal(-status)}"
        errors = [line.removeprefix("Error: ") for line in lines if line.startswith("Error: ")]
        return "Graphviz failed: " + "; ".join(errors[-2:] or lines[-1:] or [f"exit status {status}"])


_warm: list[_Graphviz] = []


@contextmanager
def _free_graphviz() -> Iterator[_Graphviz]:
    """One that is warm, if it still lives and no other thread has it, or else a new one."""
    for graphviz in _warm.copy():
        if graphviz.process.poll() is None and graphviz.in_use.acquire(blocking=False):
            try:
                yield graphviz
            finally:
                graphviz.in_use.release()
            return
    with closing(_Graphviz()) as graphviz:
        yield graphviz
