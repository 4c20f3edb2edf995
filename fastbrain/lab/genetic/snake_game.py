"""The rules of Snake, played by networks.

Cells are numbered row by row on a board that includes its walls. A game's only randomness is its
`apple_draws`: a number from [0, 1) for each apple, which chooses the free cell where it appears.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from fastbrain.base.jit import inlined, jit
from fastbrain.lab.arrays import Flags, Floats, Integers
from fastbrain.lab.genetic import LEAK, Layers

SIDE = 10
STARVATION = 101  # A snake dies after this many moves without an apple.
SENSES, HIDDEN, CHOICES = 16, 10, 4
_CELLS = SIDE * SIDE
_ROW = SIDE + 2
_START = (5 + 1) * _ROW + 5 + 1
_MOVES = (-_ROW, 1, _ROW, -1)  # Up, right, down, left.
_RAYS = (-_ROW, 1 - _ROW, 1, 1 + _ROW, _ROW, _ROW - 1, -1, -1 - _ROW)  # Clockwise from north.
_LONGEST_GAME = STARVATION * _CELLS
_NO_APPLE = -1

Point = tuple[int, int]


class Scene(NamedTuple):
    moves: int
    body: list[Point]  # From tail to head.
    apple: Point | None


def random_apple_draws(rng: Generator, networks: int, games: int) -> Floats:
    return rng.random((networks, games, _CELLS))


def final_lengths(layers: Layers, apple_draws: Floats) -> Integers:
    """By [network, game]."""
    return _play(layers, apple_draws)[0]


def scenes(layers: Layers, apple_draws: Floats) -> Iterator[Scene]:
    """The first network's first game: at the start, and after each move that it survives."""
    _, trace = _play(layers, apple_draws[:1, :1].copy())
    heads = [_point(head) for head in trace[:, 0].tolist()]
    for moves, (_, length, apple) in enumerate(trace.tolist()):
        body = heads[moves + 1 - length : moves + 1]
        yield Scene(moves, body, None if apple == _NO_APPLE else _point(apple))


def _point(cell: int) -> Point:
    return cell % _ROW - 1, cell // _ROW - 1


def _play(layers: Layers, apple_draws: Floats) -> tuple[Integers, Integers]:
    """The final lengths, and a trace of the last game: head, length and apple after each move."""
    walls = np.pad(np.zeros((SIDE, SIDE), bool), 1, constant_values=True).ravel()
    lengths = np.empty(apple_draws.shape[:2], np.int64)
    trace = np.empty((_LONGEST_GAME + 1, 3), np.int64)
    moves = _play_all(layers, apple_draws, walls, lengths, trace)
    return lengths, trace[: moves + 1]


@inlined
def _new_apple(blocked: Flags, length: int, draw: float) -> int:
    to_skip = int(draw * (_CELLS - length))
    for cell in range(len(blocked)):
        if not blocked[cell]:
            if to_skip == 0:
                return cell
            to_skip -= 1
    return _NO_APPLE


@inlined
def _look(blocked: Flags, head: int, apple: int, senses: Floats) -> None:
    for ray in range(len(_RAYS)):
        cell = head + _RAYS[ray]
        distance = 1
        sees_apple = False
        while not blocked[cell]:
            sees_apple |= cell == apple
            cell += _RAYS[ray]
            distance += 1
        senses[2 * ray] = 1 / distance**2
        senses[2 * ray + 1] = sees_apple


@inlined
def _feed(weights: Floats, sources: Floats, source_count: int, targets: Floats, target_count: int) -> None:
    """The counts are constants where this is inlined, so its loops unroll."""
    for target in range(target_count):
        total = weights[source_count, target]
        for source in range(source_count):
            total += sources[source] * weights[source, target]
        targets[target] = total


@inlined
def _choose(layers: Layers, network: int, senses: Floats, hidden: Floats, outputs: Floats) -> int:
    _feed(layers.hidden[network], senses, SENSES, hidden, HIDDEN)
    for unit in range(HIDDEN):
        hidden[unit] = max(hidden[unit], LEAK * hidden[unit])
    _feed(layers.output[network], hidden, HIDDEN, outputs, CHOICES)
    winner = 0
    for choice in range(1, CHOICES):
        if outputs[choice] > outputs[winner]:
            winner = choice
    return winner


@jit
def _play_all(layers: Layers, apple_draws: Floats, walls: Flags, lengths: Integers, trace: Integers) -> int:
    senses, hidden, outputs = np.empty(SENSES), np.empty(HIDDEN), np.empty(CHOICES)
    moves = 0
    for network, game in np.ndindex(lengths.shape):
        blocked = walls.copy()
        head = _START
        length = 1
        step = hunger = moves = 0
        blocked[head] = True
        apple = _new_apple(blocked, length, apple_draws[network, game, 0])
        while True:
            trace[moves, 0], trace[moves, 1], trace[moves, 2] = head, length, apple
            if hunger == STARVATION or apple == _NO_APPLE:
                break
            _look(blocked, head, apple, senses)
            chosen = _MOVES[_choose(layers, network, senses, hidden, outputs)]
            if chosen != -step:  # A snake cannot reverse.
                step = chosen
            head += step
            if head != apple:
                blocked[trace[moves + 1 - length, 0]] = False  # The tail leaves before the head arrives.
            if blocked[head]:
                break
            blocked[head] = True
            moves += 1
            hunger += 1
            if head == apple:
                apple = _new_apple(blocked, length + 1, apple_draws[network, game, length])
                length += 1
                hunger = 0
        lengths[network, game] = length
    return moves
