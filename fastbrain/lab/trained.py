"""What every trained system can do, and the random streams that it draws on."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from enum import IntEnum
from typing import ClassVar, NamedTuple, Self

from numpy.random import Generator

from fastbrain.base.streams import Stream
from fastbrain.lab.fields import SavedFields


class Stage(IntEnum):
    """Each has a stream of its own, so a test never repeats the draws that training saw."""

    TRAINING = 0
    TESTING = 1
    SHOWING = 2

    def generator(self, seed: int) -> Generator:
        return Stream(seed).branch(self.value).generator()


class Findings(NamedTuple):
    """The same findings for a person and for a script."""

    text: str
    facts: Mapping[str, object]


class Trained(ABC):
    SYSTEM: ClassVar[str]  # The words after `fastbrain lab`.

    @classmethod
    @abstractmethod
    def restored(cls, saved: SavedFields) -> Self:
        """The inverse of `fields`."""

    @classmethod
    def lacking_in_format_1(cls, saved: SavedFields) -> dict[str, object]:
        """The fields that format 2 added, worked out from those of a result in format 1."""
        return {}

    @abstractmethod
    def fields(self) -> dict[str, object]:
        """What is saved: JSON values and arrays."""

    @abstractmethod
    def findings(self, rng: Generator) -> Findings:
        """Test it, without changing it."""

    @abstractmethod
    def files(self, rng: Generator) -> dict[str, bytes]:
        """Its pictures and tables, by file name."""

    def diagram(self) -> str | None:
        """Graphviz source, for a system that has a diagram."""
        return None
