"""What the two brain formats share: the checks on each field, and the arrays that they fill."""

from array import array

import numpy as np

from fastbrain import model
from fastbrain.base.text import quoted
from fastbrain.brain import Brain

_KINDS = {kind.lower(): index for index, kind in enumerate(model.KINDS)}
_VOLTAGES = {str(voltage): voltage for voltage in range(model.MAX_VOLTAGE + 1)}
_MOST_DIGITS = 20


class Damage(Exception):
    """The cause of a refusal. A reader adds the line where it is not given, and the caller the file."""

    def __init__(self, cause: str, line: int | None = None) -> None:
        super().__init__(cause)
        self.line = line


def whole_number(word: str, what: str, lowest: int, highest: int) -> int:
    if word.isdigit() and word.isascii() and len(word) <= _MOST_DIGITS and lowest <= int(word) <= highest:
        return int(word)
    raise Damage(f"{what} must be a whole number from {lowest:,} to {highest:,}, not {quoted(word)}")


def kind_of(word: str) -> int:
    if word not in _KINDS:
        raise Damage(f"unknown kind {quoted(word.upper())}; the kinds are A, B and C")
    return _KINDS[word]


def voltage_of(word: str) -> int:
    return _VOLTAGES[word] if word in _VOLTAGES else whole_number(word, "a voltage", 0, model.MAX_VOLTAGE)


def too_many_connections(number: int) -> Damage:
    return Damage(f"neuron {number} has more than {model.MAX_CONNECTIONS} connections")


class Listing:
    def __init__(self) -> None:
        self.numbers, self.targets = array("q"), array("q")
        self.kinds, self.voltages, self.degrees = bytearray(), bytearray(), bytearray()

    def brain(self, nodes: int, kind_seed: int) -> Brain:
        numbers, targets = (np.frombuffer(column, np.int64) for column in (self.numbers, self.targets))
        kinds, voltages, degrees = (
            np.frombuffer(column, np.uint8) for column in (self.kinds, self.voltages, self.degrees)
        )
        return Brain._unchecked(nodes, kind_seed, numbers, kinds, voltages, degrees, targets)
