"""Whether a table's first row is a header, judged by how it differs from the rows below."""

from collections import Counter
from itertools import pairwise

from fastbrain.lab.cells import MISSING_NUMBER, are_numbers, looks_numeric, possible_values

_FEWEST_TO_COMPARE_WITH = 4  # Among fewer cells, any cell may stand out by chance.


def starts_with_header(rows: list[list[str]]) -> bool | None:
    """None if it can be read both ways."""
    columns = [(top, below) for top, *below in zip(*rows, strict=False) if top or any(below)]
    words = [(top, below) for top, below in columns if top not in MISSING_NUMBER and not looks_numeric(top)]
    numbers = [(top, below) for top, below in columns if possible_values(top)]
    a_word_recurs = any(top in below for top, below in words)
    if words and not a_word_recurs and not any(looks_numeric(top) for top, _ in columns):
        return True

    has_heading = any(_is_heading(top, below) for top, below in words)
    if a_word_recurs:
        return None if has_heading else False

    has_heading = has_heading or any(_is_index(top, below) for top, below in columns[:1])
    standing_out = sum(_stands_out(top, below) for top, below in numbers)
    are_counted = len(columns) > 1 and _count_up([max(possible_values(top)) for top, _ in numbers])
    has_numbered_headings = are_counted or 2 * standing_out > len(numbers)
    if has_heading and has_numbered_headings:
        return True
    if has_heading or has_numbered_headings:
        return None
    return False


def _is_heading(word: str, below: list[str]) -> bool:
    """Whether a word stands above numbers, or is the only one in its column that never repeats."""
    if are_numbers(below):
        return True
    return len(below) >= _FEWEST_TO_COMPARE_WITH and word not in below and min(Counter(below).values()) > 1


def _is_index(top: str, below: list[str]) -> bool:
    """Whether a column is like pandas' index: whole numbers that never repeat, under an empty heading."""
    return not top and all(map(str.isdigit, below)) and len(set(below)) == len(below)


def _stands_out(number: str, below: list[str]) -> bool:
    """Whether a number is far outside its column's range, or is the only whole one in it."""
    values = [max(readings) for readings in map(possible_values, below) if readings]
    if len(values) < _FEWEST_TO_COMPARE_WITH:
        return False
    if number.isdigit() and not any(value.is_integer() for value in values):
        return True
    spread = max(values) - min(values)
    return spread > 0 and not min(values) - spread <= max(possible_values(number)) <= max(values) + spread


def _count_up(numbers: list[float]) -> bool:
    """Whether they are like pandas' default headings 0, 1, 2, or rise in equal steps as years do."""
    if numbers and numbers == list(range(len(numbers))):
        return True
    steps = {after - before for before, after in pairwise(numbers)}
    return len(numbers) > 2 and len(steps) == 1 and min(steps) >= 1
