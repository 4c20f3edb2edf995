"""Reading back the fields of a lab result's result.json."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from fastbrain.base.errors import FastbrainError, flag, whole_in_range
from fastbrain.base.limits import MAX_MAGNITUDE
from fastbrain.lab.arguments import CHECKS, text
from fastbrain.lab.arrays import Floats, Integers

Span = tuple[float, float]
ANY_NUMBER = (-MAX_MAGNITUDE, MAX_MAGNITUDE)


@dataclass(frozen=True)
class SavedFields:
    """Each field is checked as it is read, since compiled code checks no bounds."""

    path: Path
    fields: Mapping[str, object]

    def damaged(self, key: str, problem: str) -> FastbrainError:
        return FastbrainError(f"{self._name(key)} {problem}")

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

    def distinct_values(self, key: str) -> tuple[str | float, ...]:
        """All of them words, or all of them numbers."""
        items = self._field(key)
        are_words = isinstance(items, list) and items and all(isinstance(item, str) for item in items)
        if not are_words:
            self.floats(key, None)  # Raises unless they are numbers.
        if len(set(items)) < len(items):
            raise self.damaged(key, "has a repeat")
        return tuple(items)

    def argument(self, key: str) -> Any:
        """A field that holds the lab function's argument of the same name."""
        return CHECKS[key](self._name(key), self._field(key))

    def text(self, key: str) -> str:
        return text(self._name(key), self._field(key))

    def flag(self, key: str) -> bool:
        return flag(self._name(key), self._field(key))

    def integer(self, key: str, lowest: int, highest: int) -> int:
        return whole_in_range(self._name(key), self._field(key), lowest, highest)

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
        expected = tuple(
            length if wanted is None else wanted for wanted, length in zip(shape, cells.shape, strict=False)
        )
        if cells.ndim != len(shape) or cells.shape != expected or cells.size == 0:
            raise self.damaged(key, "has the wrong size")
        lowest, highest = span
        if not all(type(cell) in (int, float) and lowest <= cell <= highest for cell in cells.flat):
            raise self.damaged(key, f"must hold numbers from {lowest:g} to {highest:g}")
        return cells.astype(np.float64)

    def _name(self, key: str) -> str:
        """How a message about this field starts."""
        return f"{self.path} is damaged: {key!r}"

    def _field(self, key: str) -> Any:
        if key not in self.fields:
            raise self.damaged(key, "is missing")
        return self.fields[key]
