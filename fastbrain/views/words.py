"""Figures in words."""

import os
import shlex
import subprocess


def percent_down(part: int, whole: int) -> str:
    """Rounded down, so that 100.0% means all."""
    return f"{part * 1000 // whole / 10:.1f}%"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def mazes_won(found: int, mazes: int, where: str, distinct_starts: int | None = None) -> str:
    starts = f", from {counted(distinct_starts, 'distinct start')}" if distinct_starts else ""
    return f"{found:,} of {counted(mazes, 'maze')} won {where} ({percent_down(found, mazes)}){starts}"


def command_line(*arguments: object) -> str:
    """A fastbrain command, quoted so that it can be pasted into this system's shell."""
    words = ["fastbrain", *map(str, arguments)]
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)
