"""Figures in words."""

import os
import shlex
import subprocess


def percent_down(part: int, whole: int) -> str:
    """Rounded down, so that 100.0% means all."""
    return f"{part * 1000 // whole / 10:.1f}%"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def short_count(count: int) -> str:
    """As it could be typed: 500, 25k, 1M."""
    for suffix, size in (("T", 10**12), ("G", 10**9), ("M", 10**6), ("k", 10**3)):
        if count % size == 0:
            return f"{count // size}{suffix}"
    return str(count)


def mazes_won(found: int, mazes: int, where: str, distinct_starts: int | None = None) -> str:
    starts = f", from {counted(distinct_starts, 'distinct start')}" if distinct_starts else ""
    return f"{found:,} of {counted(mazes, 'maze')} won {where} ({percent_down(found, mazes)}){starts}"


def command_line(*arguments: object) -> str:
    """A fastbrain command, quoted so that it can be pasted into this system's shell."""
    words = ["fastbrain", *map(str, arguments)]
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)
