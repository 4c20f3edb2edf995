"""The process around a command: its streams and what is said on them, its signals and its exit code."""

import codecs
import errno
import gc
import io
import json
import os
import re
import signal
import socket
import sys
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import Any, NoReturn, TextIO

from fastbrain.base.words import command_line, printable

EXIT_FAILURE, EXIT_USAGE, EXIT_UNFINISHED, EXIT_INTERRUPTED, EXIT_PIPE_CLOSED = 1, 2, 3, 130, 141

# How long a command may take to stop after a signal. After that, the process exits without waiting for it.
_GRACE_SECONDS = 0.6
_SHOW_CURSOR = "\x1b[?25h"
_PLAIN = {"Δ": "D", "×": "x", "→": "->", "–": "-", "−": "-", "…": "...", "·": "."}
_PLAIN |= dict(zip("▁▂▃▄▅▆▇█", "_.:-=+*#", strict=True))


class _Interruption:
    """Answers Ctrl-C and SIGTERM at once, even while the main thread is deep in compiled code.

    Python runs a signal's handler only once such code returns, but it writes the signal's number to a socket
    straight away. So a thread reads that socket, and ends the process if the main thread does not stop.
    """

    def __init__(self) -> None:
        self.happened = False
        self.advice = ""
        self.tidying = ""
        self._announcing = threading.Lock()

    def listen(self) -> None:
        self._reader, self._writer = socket.socketpair()
        self._writer.setblocking(False)
        signal.set_wakeup_fd(self._writer.fileno(), warn_on_full_buffer=False)
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, self._unwind)
        threading.Thread(target=self._watch, daemon=True).start()

    def announce(self) -> None:
        if self._announcing.acquire(blocking=False):
            on_terminal = f"{_SHOW_CURSOR}\n" if os.isatty(2) else ""
            message = f"{on_terminal}Interrupted. {self.advice}".rstrip() + "\n"
            with suppress(OSError):  # Not through the streams, which the main thread may be holding.
                if self.tidying:
                    os.write(1, self.tidying.encode())
                os.write(2, message.encode(sys.stderr.encoding, "plain"))

    def _unwind(self, *_: object) -> None:
        if not self.happened:
            self.happened = True
            sys.unraisablehook = lambda _: None  # A callback or a finaliser may swallow the exception.
            raise KeyboardInterrupt

    def _watch(self) -> None:
        while self._reader.recv(1)[0] not in (signal.SIGINT, signal.SIGTERM):
            pass
        time.sleep(_GRACE_SECONDS)
        self.announce()
        os._exit(EXIT_INTERRUPTED)


_interruption = _Interruption()
_answer_stream: ContextVar[TextIO] = ContextVar("answer_stream")  # If not standard output.


def advise_on_interruption(advice: str) -> None:
    """What to tell the user if the command is stopped from now on."""
    _interruption.advice = printable(advice)


def tidy_on_interruption(codes: str) -> None:
    """Escape codes that restore the terminal, in case the command is ended before it can print them."""
    _interruption.tidying = codes


def run_and_exit(command: Callable[[], int]) -> NoReturn:
    _prepare_streams()
    gc.set_threshold(50_000)  # Importing numba makes many objects and no garbage.
    try:
        _interruption.listen()
        code = command()
    except BrokenPipeError:
        code = EXIT_PIPE_CLOSED
    except BaseException:
        if not _interruption.happened:  # Libraries can turn a KeyboardInterrupt into anything.
            raise
    interrupted, _interruption.happened = _interruption.happened, True
    if interrupted:
        _interruption.announce()
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:  # What cannot be written must not fail a second time, noisily, at exit.
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    gc.freeze()  # Collecting numba's objects one by one would add a tenth of a second.
    sys.exit(EXIT_INTERRUPTED if interrupted else code)


def _prepare_streams() -> None:
    codecs.register_error("plain", _in_plain_characters)
    if sys.platform == "win32":
        sys.stdout, sys.stderr = map(_telling_of_a_closed_pipe, (sys.stdout, sys.stderr))
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="plain", line_buffering=True)


def _telling_of_a_closed_pipe(stream: TextIO) -> TextIO:
    if stream is None or stream.isatty():
        return stream
    pipe = _WindowsPipe(stream.fileno(), "w", closefd=False)
    return io.TextIOWrapper(io.BufferedWriter(pipe), stream.encoding)


class _WindowsPipe(io.FileIO):
    """Raises BrokenPipeError for a closed pipe, which Windows reports as an invalid argument."""

    def write(self, data: Any) -> int:
        try:
            return super().write(data)
        except OSError as error:
            if error.errno == errno.EINVAL:
                raise BrokenPipeError(errno.EPIPE, os.strerror(errno.EPIPE)) from error
            raise


def _in_plain_characters(error: UnicodeError) -> tuple[str | bytes, int]:
    """For a terminal that lacks a character, such as the Δ of the status line."""
    assert isinstance(error, UnicodeEncodeError)
    character = error.object[error.start]
    if "\udc80" <= character <= "\udcff":  # A byte of a file name, which goes out as it came in.
        return bytes([ord(character) - 0xDC00]), error.start + 1
    return _PLAIN.get(character, "?"), error.start + 1


def notice(text: str) -> None:
    """Tell the user something, on standard error, so that a script which reads the result does not see it."""
    print(_printable_lines(text), file=sys.stderr, flush=True)


def answer(text: str, facts: Mapping[str, object], as_json: bool) -> None:
    """A command's result: in words, or with --json as one object."""
    print(json.dumps(facts) if as_json else _printable_lines(text), file=_answer_stream.get(None), flush=True)


@contextmanager
def only_the_answer_on_stdout() -> Iterator[None]:
    """Send all else to standard error, even what a user's task prints in one of a sweep's workers."""
    sys.stdout.flush()
    with os.fdopen(os.dup(stdout := sys.stdout.fileno()), "w", encoding="utf-8") as original:
        os.dup2(sys.stderr.fileno(), stdout)
        token = _answer_stream.set(original)
        try:
            yield
        finally:
            _answer_stream.reset(token)
            sys.stdout.flush()
            os.dup2(original.fileno(), stdout)


def advise_resuming(run: Path, *options: str) -> None:
    advise_on_interruption(f"Nothing is lost. Continue with: {command_line('resume', run, *options)}")


def _printable_lines(text: str) -> str:
    """Escape control characters. Newlines are kept, except those inside a name that the user typed."""
    for name in re.split(r"[/=\0]", "\0".join(sys.argv[1:])):
        if "\n" in name and name.strip():
            text = text.replace(name, printable(name))
    return "\n".join(map(printable, text.split("\n")))
