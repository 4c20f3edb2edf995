"""Whole numbers as people type them."""

import re
from decimal import Decimal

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
