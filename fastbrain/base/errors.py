"""The one exception that users are meant to read, and the checks on what callers pass."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from numbers import Real
from pathlib import Path


class FastbrainError(Exception):
    """Bad input or a failed operation. The message is one line that names the cause."""


def shown(value: object) -> str:
    """A caller's value, short enough for a one-line message."""
    text = " ".join(repr(value).split()) if not isinstance(value, int) or abs(value) < 10**40 else "that"
    return text if len(text) <= 60 else text[:57] + "..."


def require_range(name: str, value: float, lowest: float, highest: float) -> None:
    """Refuse a value outside lowest … highest, both included."""
    if isinstance(value, bool) or not (type(value) is int or isinstance(value, Real)):
        raise FastbrainError(f"{name} must be a number, not {shown(value)}")
    if not lowest <= value <= highest:
        figure = "that" if abs(value) > 10**40 else f"{value:,}"
        raise FastbrainError(f"{name} must be from {lowest:,} to {highest:,}, not {figure}")


def whole_in_range(name: str, value: float, lowest: int, highest: int) -> int:
    """A count from a caller, who may well have written 1e6 or taken it from numpy."""
    if not (type(value) is int or isinstance(value, Real)) or value % 1 != 0:
        raise FastbrainError(f"{name} must be a whole number, not {shown(value)}")
    require_range(name, value, lowest, highest)
    return int(value)


def flag(name: str, value: object) -> bool:
    """True or False, from Python or numpy. Words are refused, since "false" would be true."""
    if type(value).__name__ != "bool":
        raise FastbrainError(f"{name} must be True or False, not {shown(value)}")
    return bool(value)


def one_of(name: str, value: object, choices: Collection[str]) -> str:
    """The choice, in any case. A slip of the finger is answered with the nearest one."""
    if isinstance(value, str) and value.strip().lower() in choices:
        return value.strip().lower()
    from difflib import get_close_matches

    if isinstance(value, str) and (nearest := get_close_matches(value.lower(), choices, 1, 0.5)):
        raise FastbrainError(f"{name} cannot be {shown(value)}; did you mean {nearest[0]!r}?")
    listed = ", ".join(list(choices)[:8]) + ", ..." * (len(choices) > 8)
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
