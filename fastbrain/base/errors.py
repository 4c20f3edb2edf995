"""The one exception that users are meant to read."""

from collections.abc import Iterator
from contextlib import contextmanager
from numbers import Real
from pathlib import Path


class FastbrainError(Exception):
    """Bad input or a failed operation. The message is one line that names the cause."""


def require_range(name: str, value: float, lowest: float, highest: float) -> None:
    """Refuse a value outside lowest … highest, both included."""
    if not lowest <= value <= highest:
        raise FastbrainError(f"{name} must be from {lowest:,} to {highest:,}, not {value:,}")


def whole_in_range(name: str, value: float, lowest: int, highest: int) -> int:
    """A count from a caller, who may well have written 1e6 or taken it from numpy."""
    if not (type(value) is int or isinstance(value, Real)) or value % 1 != 0:
        raise FastbrainError(f"{name} must be a whole number, not {value!r}")
    require_range(name, value, lowest, highest)
    return int(value)


@contextmanager
def reporting_os_errors(action: str, path: Path) -> Iterator[None]:
    """Turn a failure of the file system into "cannot ACTION PATH: cause"."""
    try:
        yield
    except OSError as error:
        raise FastbrainError(f"cannot {action} {path}: {error.strerror or error}") from error
