"""What every trained system can do: be saved, read back, tested and drawn."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from enum import IntEnum
from typing import ClassVar, NamedTuple, Self

from numpy.random import Generator

from fastbrain.base.streams import Stream
from fastbrain.lab.saved import SavedFields


class Phase(IntEnum):
    """Each phase has its own random stream, so that a test never repeats the inputs of training."""

    TRAINING = 0
    TESTING = 1
    SHOWING = 2

    def generator(self, seed: int) -> Generator:
        return Stream(seed).branch(self.value).generator()


class Summary(NamedTuple):
    """A result as the command prints it, and as --json does."""

    text: str
    facts: Mapping[str, object]


class Trained(ABC):
    SYSTEM: ClassVar[str]  # The words after `fastbrain lab`.

    @classmethod
    @abstractmethod
    def from_saved(cls, saved: SavedFields) -> Self:
        """The inverse of `fields`."""

    @classmethod
    def fields_missing_from_format_1(cls, saved: SavedFields) -> dict[str, object]:
        """The fields that format 2 added, worked out from those of a result in format 1."""
        return {}

    @abstractmethod
    def fields(self) -> dict[str, object]:
        """What is saved: JSON values and arrays."""

    @abstractmethod
    def summary(self, rng: Generator) -> Summary:
        """Test it on fresh inputs, without changing it."""

    @abstractmethod
    def files(self, rng: Generator) -> dict[str, bytes]:
        """Its pictures and tables, by file name."""

    def diagram(self) -> str | None:
        """Graphviz source, for a system that has a diagram."""
        return None
