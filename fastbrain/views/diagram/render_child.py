"""Run as a script: draw each graph that arrives on standard input, and send its pictures back pickled.

The arguments are SECONDS FORMAT... Each graph follows a line that gives its size in bytes. Any
failure ends the process, with the cause on standard error.
"""

import faulthandler
import io
import pickle
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module

_PR_SET_PDEATHSIG = 1
_SIGKILL = 9


def main(seconds: float, formats: list[str]) -> None:
    _die_with_parent()
    graphs = io.FileIO(0)  # Unbuffered, because Graphviz reads the source from it directly.
    with _time_limit(seconds):
        has_library = _load_library()
    for size in graphs:
        if has_library:
            with _time_limit(seconds):
                pictures = _from_library(graphs, formats)
        else:
            pictures = _from_dot(sys.stdin.buffer.read(int(size)), formats, seconds)
        pickle.dump(pictures, sys.stdout.buffer)
        sys.stdout.flush()


def _load_library() -> bool:
    try:
        import_module("pygraphviz")
    except ImportError as error:
        print(f"Error: pygraphviz did not load ({error})", file=sys.stderr)
        return False
    return True


def _from_library(source: io.FileIO, formats: list[str]) -> dict[str, bytes]:
    # AGraph would pass the source through a temporary file, and lay it out again for each format.
    from pygraphviz import graphviz

    graph, context = graphviz.agread(source, None), graphviz.gvContextWithBuiltins()
    if graphviz.gvLayout(context, graph, b"dot"):
        sys.exit(1)
    pictures = {}
    for name in formats:
        _, pictures[name] = graphviz.gvRenderData(context, graph, name.encode())
    graphviz.gvFreeLayout(context, graph)
    graphviz.agclose(graph)
    graphviz.gvFreeContext(context)
    return pictures


def _from_dot(source: bytes, formats: list[str], seconds: float) -> dict[str, bytes]:
    import subprocess

    try:
        return {
            name: subprocess.run(
                ["dot", f"-T{name}"],
                input=source,
                capture_output=True,
                check=True,
                timeout=seconds,
                preexec_fn=_die_with_parent if sys.platform == "linux" else None,
            ).stdout
            for name in formats
        }
    except FileNotFoundError:
        sys.exit("Error: there is no dot program; install the system package 'graphviz' to get pictures")
    except subprocess.TimeoutExpired:
        sys.exit("Timeout")
    except subprocess.CalledProcessError as error:
        sys.exit(error.stderr.decode(errors="replace") or f"dot ended with status {error.returncode}")


@contextmanager
def _time_limit(seconds: float) -> Iterator[None]:
    """This watchdog needs no GIL. It prints "Timeout" and ends the process."""
    faulthandler.dump_traceback_later(seconds, exit=True)
    yield
    faulthandler.cancel_dump_traceback_later()


def _die_with_parent() -> None:
    """Have Linux kill this process when its parent ends. Elsewhere a layout runs on to its time limit."""
    if sys.platform == "linux":
        import ctypes

        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, _SIGKILL)


if __name__ == "__main__":
    main(float(sys.argv[1]), sys.argv[2:])
