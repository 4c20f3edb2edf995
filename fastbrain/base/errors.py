"""The one exception that users are meant to read, and the checks on every value that they give.

Each check takes what its message should call the value, such as "the seed", and then the value itself.
"""

import math
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from numbers import Real
from pathlib import Path
from typing import Any

_TOO_LONG_TO_PRINT = 10**40


class FastbrainError(Exception):
    """Bad input or a failed operation. The message is one line that names the cause."""


class WorldError(FastbrainError):
    """A fault in a user's own world. It must reach them, even where other failures only cost a picture."""


def shown(value: object) -> str:
    """A caller's value, short enough for a one-line message."""
    if isinstance(value, int) and abs(value) >= _TOO_LONG_TO_PRINT:
        return "that"  # As in "the seed must be a whole number, not that".
    text = " ".join(repr(value).split())
    return text if len(text) <= 60 else text[:57] + "..."


def require_range(name: str, value: Any, lowest: float, highest: float) -> None:
    """Refuse anything but a number from lowest to highest, both included."""
    is_number = isinstance(value, int | Real) and not isinstance(value, bool)
    if not is_number or value != value:  # Only NaN differs from itself.
        raise FastbrainError(f"{name} must be a number, not {shown(value)}")
    if not lowest <= value <= highest:
        allowed = f"{lowest:,} or more" if highest == math.inf else f"from {lowest:,} to {highest:,}"
        figure = "that" if abs(value) >= _TOO_LONG_TO_PRINT else f"{value:,}"
        raise FastbrainError(f"{name} must be {allowed}, not {figure}")


def whole_in_range(name: str, value: Any, lowest: int, highest: int) -> int:
    """A count from a caller, who may well have written 1e6 or taken it from numpy."""
    is_number = isinstance(value, int | Real)
    if not is_number or value % 1 != 0:
        raise FastbrainError(f"{name} must be a whole number, not {shown(value)}")
    require_range(name, value, lowest, highest)
    return int(value)


def flag(name: str, value: object) -> bool:
    """True or False, from Python or numpy. Text is refused, since bool("false") is True."""
    if type(value).__name__ != "bool":  # numpy's has the same name, so numpy need not be imported.
        raise FastbrainError(f"{name} must be True or False, not {shown(value)}")
    return bool(value)


def one_of(name: str, value: object, choices: Collection[str]) -> str:
    """The choice, in upper or lower case. For a misspelling, the message suggests the nearest choice."""
    if isinstance(value, str) and value.strip().lower() in choices:
        return value.strip().lower()
    from difflib import get_close_matches

    if isinstance(value, str) and (nearest := get_close_matches(value.lower(), choices, 1, 0.5)):
        raise FastbrainError(f"{name} cannot be {shown(value)}; did you mean {nearest[0]!r}?")
    listed = ", ".join(list(choices)[:8])
    if len(choices) > 8:
        listed += ", ..."
    raise FastbrainError(f"{name} must be one of {listed}, not {shown(value)}")


def require_listener(name: str, listener: object) -> None:
    if listener is not None and not callable(listener):
        raise FastbrainError(f"{name} must be a function, not {shown(listener)}")


@contextmanager
def reporting_os_errors(action: str, path: Path | str) -> Iterator[None]:
    """Turn a failure of the file system into "cannot ACTION PATH: cause"."""
    try:
        yield
    except OSError as error:
        raise FastbrainError(f"cannot {action} {path}: {error.strerror or error}") from error
