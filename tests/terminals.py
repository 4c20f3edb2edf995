"""Emulated terminals: one to stand in for standard output, and one on a real pseudo-terminal."""

import codecs
import os
import select
import sys

import pyte


class Screen(pyte.Screen):
    """It keeps what scrolls off its top, and can be written to as a stream."""

    def __init__(self, columns, rows=24):
        super().__init__(columns, rows)
        self.scrolled, self.written, self._stream = [], "", pyte.Stream(self)

    def index(self):
        if self.cursor.y == (self.margins.bottom if self.margins else self.lines - 1):
            self.scrolled.append(self._row(0))
        super().index()

    def _row(self, y):
        return "".join(self.buffer[y][x].data for x in range(self.columns)).rstrip()

    def text(self):
        return "\n".join([*self.scrolled, *map(self._row, range(self.lines))]).rstrip()

    def colour_of(self, words):
        y = next(y for y in range(self.lines) if words in self._row(y))
        return self.buffer[y][self._row(y).index(words)].fg

    def is_as_usual(self):
        scrolls_whole = self.margins in (None, (0, self.lines - 1))
        return scrolls_whole and pyte.modes.DECAWM in self.mode and self.cursor.attrs == self.default_char

    def write(self, text):
        self.written += text
        self._stream.feed(text.replace("\n", "\r\n"))

    def flush(self):
        pass

    def isatty(self):
        return True

    def fileno(self):
        return -1


def on_a_screen(monkeypatch, columns):
    screen = Screen(columns)
    monkeypatch.setattr(sys, "stdout", screen)
    monkeypatch.setattr(os, "get_terminal_size", lambda _: os.terminal_size((columns, screen.lines)))
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)
    return screen


class Terminal:
    """The real program, begun by the `start` fixture. A new pseudo-terminal has no size, and so 80 by 24."""

    def __init__(self, start, *arguments, **options):
        self._ours, self._theirs = os.openpty()
        self.screen, self._decoder = Screen(80), codecs.getincrementaldecoder("utf-8")()
        streams = {"stdout": self._theirs, "stderr": self._theirs}
        self.process = start(*arguments, env={"TERM": "xterm"}, **streams, **options)

    def read_until(self, words):
        while words not in self.screen.text():
            assert select.select([self._ours], [], [], 60)[0], self.screen.text()
            self.screen.write(self._decoder.decode(os.read(self._ours, 65536)))

    def __enter__(self):
        return self

    def __exit__(self, *_):
        os.close(self._ours)
        os.close(self._theirs)
