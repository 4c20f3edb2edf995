"""Figures, names, commands and tables, as text for a person to read."""

import os
import re
import shlex
import subprocess
from collections.abc import Iterable, Sequence
from decimal import Decimal
from pathlib import PurePath

# Control characters, line separators, overrides of the text's direction, and codes that are not text.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\udc80-\udcff\ufffe\uffff]")


def percent_down(part: int, whole: int) -> str:
    """Rounded down, so that 100.0% means all."""
    return f"{part * 1000 // whole / 10:.1f}%"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def joined(words: Sequence[str], conjunction: str) -> str:
    """As "a, b and c"."""
    return f" {conjunction} ".join(filter(None, [", ".join(words[:-1]), words[-1]]))


def short_count(count: int) -> str:
    """As it could be typed: 500, 25k, 1M."""
    for suffix, size in (("T", 10**12), ("G", 10**9), ("M", 10**6), ("k", 10**3)):
        if count % size == 0:
            return f"{count // size}{suffix}"
    return str(count)


def mazes_won(found: int, mazes: int, where: str, distinct_starts: int | None = None) -> str:
    starts = f", from {counted(distinct_starts, 'distinct start')}" if distinct_starts else ""
    return f"{found:,} of {counted(mazes, 'maze')} won {where} ({percent_down(found, mazes)}){starts}"


def amount(value: float) -> str:
    """A task's return, which may be of any size: 1,234.5 or 0.0123."""
    return f"{value:,.1f}" if abs(value) >= 10 else f"{value:.3g}"


def printable(text: str) -> str:
    r"""Text that stays on one line and cannot control a terminal. Escape, for example, becomes \x1b."""
    return _UNPRINTABLE.sub(
        lambda match: "".join(f"\\x{byte:02x}" for byte in match[0].encode(errors="surrogateescape")), text
    )


def command_line(*arguments: object) -> str:
    """A fastbrain command, quoted so that it can be pasted into this system's shell."""
    words = ["fastbrain", *map(_word, arguments)]
    if os.name == "nt":
        return printable(subprocess.list2cmdline(words))
    return " ".join(map(_shell_quoted, words))


def _word(argument: object) -> str:
    looks_like_an_option = isinstance(argument, PurePath) and str(argument).startswith("-")
    return f".{os.sep}{argument}" if looks_like_an_option else str(argument)


def _shell_quoted(word: str) -> str:
    if printable(word) == word:
        return shlex.quote(word)
    return "$'" + printable(word.replace("\\", "\\\\").replace("'", "\\'")) + "'"


_COUNT = re.compile(
    r"([-+]?(?:\d+|\d{1,3}(?:,\d{3})+|\d+(?:_\d+)+)(?:\.\d+)?(?:e[-+]?\d{1,3})?)([kmgbt]?)", re.ASCII
)
_MULTIPLES = {"": 1, "k": 10**3, "m": 10**6, "g": 10**9, "b": 10**9, "t": 10**12}


def parse_count(text: str) -> int:
    """From 1000000, 1_000_000, 1,000,000, 1e6 or 1M. Anything else is a ValueError that says why."""
    match = _COUNT.fullmatch(text.lower())
    number = Decimal(match[1].replace(",", "")) * _MULTIPLES[match[2]] if match else None
    if number is None or number != number.to_integral_value():
        raise ValueError(f"{text!r} is not a whole number such as 500, 1,000,000, 1e6 or 1M")
    if re.fullmatch(r"\d{1,3}\.000", text):
        raise ValueError(f"{text!r} could mean {int(number)} or {int(number) * 1000}; leave out the dot")
    return int(number)


def aligned(rows: Iterable[Sequence[str]], gap: int = 3, figures_right: bool = False) -> list[str]:
    """A line for each row. With `figures_right`, every column but the first is aligned on the right."""
    columns = []
    for index, cells in enumerate(zip(*rows, strict=True)):
        width = max(map(len, cells))
        pad = str.rjust if figures_right and index > 0 else str.ljust
        columns.append([pad(cell, width) for cell in cells])
    return [(" " * gap).join(row).rstrip() for row in zip(*columns, strict=True)]
