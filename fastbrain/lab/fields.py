"""The fields of a saved result. Each is checked as it is taken, since kernels check nothing."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from fastbrain.base.errors import FastbrainError
from fastbrain.lab.arrays import Floats, Integers
from fastbrain.lab.limits import MAX_MAGNITUDE

Span = tuple[float, float]
ANY_NUMBER = (-MAX_MAGNITUDE, MAX_MAGNITUDE)


@dataclass(frozen=True)
class SavedFields:
    path: Path
    fields: Mapping[str, object]

    def damaged(self, key: str, problem: str) -> FastbrainError:
        return FastbrainError(f"{self.path} is damaged: {key!r} {problem}")

    def section(self, key: str) -> "SavedFields":
        fields = self._field(key)
        if not isinstance(fields, dict):
            raise self.damaged(key, "must be an object")
        return SavedFields(self.path, fields)

    def sections(self, key: str) -> list["SavedFields"]:
        items = self._field(key)
        if not isinstance(items, list | tuple) or not all(isinstance(item, dict) for item in items):
            raise self.damaged(key, "must be a list of objects")
        return [SavedFields(self.path, item) for item in items]

    def values(self, key: str) -> tuple[str | float, ...]:
        """Distinct words, or distinct numbers."""
        items = self._field(key)
        if not (isinstance(items, list) and items and all(isinstance(item, str) for item in items)):
            self.floats(key, None)
        assert isinstance(items, list)
        if len(set(items)) < len(items):
            raise self.damaged(key, "has a repeat")
        return tuple(items)

    def text(self, key: str) -> str:
        text = self._field(key)
        if not isinstance(text, str) or not text:
            raise self.damaged(key, "must be text")
        return text

    def choice(self, key: str, choices: Collection[str]) -> str:
        if (choice := self.text(key)) not in choices:
            raise self.damaged(key, f"must be one of {', '.join(choices)}")
        return choice

    def flag(self, key: str) -> bool:
        flag = self._field(key)
        if not isinstance(flag, bool):
            raise self.damaged(key, "must be true or false")
        return flag

    def integer(self, key: str, lowest: int, highest: int) -> int:
        number = self._field(key)
        if type(number) is not int or not lowest <= number <= highest:
            raise self.damaged(key, f"must be a whole number from {lowest:,} to {highest:,}")
        return number

    def number(self, key: str, span: Span = ANY_NUMBER) -> float:
        return float(self.floats(key, span=span))

    def integers(self, key: str, *shape: int | None, span: Span) -> Integers:
        numbers = self.floats(key, *shape, span=span)
        if (numbers % 1).any():
            raise self.damaged(key, "must hold whole numbers")
        return numbers.astype(np.int64)

    def floats(self, key: str, *shape: int | None, span: Span = ANY_NUMBER) -> Floats:
        """None in the shape stands for any length from 1 up."""
        cells = np.array(self._field(key), dtype=object)
        if cells.ndim != len(shape) or not all(
            length > 0 if wanted is None else length == wanted
            for length, wanted in zip(cells.shape, shape, strict=True)
        ):
            raise self.damaged(key, "has the wrong size")
        lowest, highest = span
        if not all(type(cell) in (int, float) and lowest <= cell <= highest for cell in cells.flat):
            raise self.damaged(key, f"must hold numbers from {lowest:g} to {highest:g}")
        return cells.astype(np.float64)

    def _field(self, key: str) -> object:
        if key not in self.fields:
            raise self.damaged(key, "is missing")
        return self.fields[key]
