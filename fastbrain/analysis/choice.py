"""The neurons that a caller names: by number, range or group."""

import re
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from fastbrain import model
from fastbrain.base.errors import FastbrainError, one_of, shown, whole_in_range
from fastbrain.brain import Brain, Numbers, distinct
from fastbrain.paths import Paths

Choice = int | str | Iterable[int | str | range]

_GROUPS = ("all", "sensors", "motors", "hidden", "circuit")
_NUMBER = "(0|[1-9][0-9]{0,17})"  # No leading zeros, so that 1,000 is not read as neurons 1 and 000.


def chosen_neurons(brain: Brain, choice: Choice) -> Numbers:
    """In rising order. Unconnected hidden neurons are left out of a range or group, and refused by number."""
    known = distinct(np.array(list(model.NAMES)), brain.connected)
    is_chosen = np.zeros(len(known), np.bool_)
    for item in _items(choice):
        if isinstance(item, range):
            is_chosen |= [number in item for number in known.tolist()]
        elif not isinstance(item, str):
            is_chosen[_place_of(item, brain, known)] = True
        elif re.fullmatch(_NUMBER, item):
            is_chosen[_place_of(int(item), brain, known)] = True
        elif span := re.fullmatch(f"{_NUMBER}-{_NUMBER}", item):
            if int(span[1]) > int(span[2]):
                raise FastbrainError(f"a range of neurons must rise, unlike {item}")
            is_chosen |= (int(span[1]) <= known) & (known <= int(span[2]))
        elif item[0].isalpha():
            is_chosen |= _in_group(one_of("a group of neurons", item, _GROUPS), brain, known)
        else:
            raise FastbrainError(
                f"neurons are named like motors,17,1000-2000; {shown(item)} is none of these"
            )
    if not is_chosen.any():
        raise FastbrainError(f"{shown(choice)} names no sensor, motor or connected neuron of this brain")
    return known[is_chosen]


def _items(choice: Choice) -> Iterable[int | str | range]:
    is_one = isinstance(choice, str | bytes | range) or not np.iterable(choice)
    for item in [choice] if is_one else choice:  # type: ignore[union-attr]
        yield from item.replace(",", " ").split() if isinstance(item, str) else [item]  # type: ignore[misc]


def _place_of(number: int, brain: Brain, known: Numbers) -> int:
    number = whole_in_range("a neuron's number", number, 0, brain.nodes - 1)
    place = int(known.searchsorted(number))
    if place == len(known) or known[place] != number:
        raise FastbrainError(f"neuron {number} has no connection, so it is not simulated")
    return place


def _in_group(group: str, brain: Brain, known: Numbers) -> NDArray[np.bool_]:
    if group == "circuit":
        paths = Paths.of(brain)
        return np.isin(known, paths.numbers[paths.on_a_path])
    if group in ("sensors", "motors"):
        return np.isin(known, model.SENSORS if group == "sensors" else model.MOTORS)
    if group == "hidden":
        return ~np.isin(known, list(model.NAMES))
    return np.ones(len(known), np.bool_)
