"""Where a command's words go."""

import json
import re
import sys
from collections.abc import Mapping
from pathlib import Path

from fastbrain.base.words import command_line, printable
from fastbrain.cli.process import advise_on_interruption


def notice(text: str) -> None:
    """Something for the person, which a script reading standard output must not see."""
    print(_printable_lines(text), file=sys.stderr, flush=True)


def answer(text: str, facts: Mapping[str, object], as_json: bool) -> None:
    """A command's result: in words, or with --json as one object."""
    print(json.dumps(facts) if as_json else _printable_lines(text), flush=True)


def advise_resuming(run: Path) -> None:
    advise_on_interruption(f"Nothing is lost. Continue with: {command_line('resume', run)}")


def _printable_lines(text: str) -> str:
    """A newline ends a line, unless it is part of a name that the user typed."""
    for name in re.split(r"[/=\0]", "\0".join(sys.argv[1:])):
        if "\n" in name and name.strip():
            text = text.replace(name, printable(name))
    return "\n".join(map(printable, text.split("\n")))
