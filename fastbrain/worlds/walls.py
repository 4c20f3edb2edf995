"""A new maze of corridors every time.

Saved runs depend on each seed's maze. Its choices are those of `np.random.randint` once seeded with the
seed: a word's low bits, or the next word's if they are out of range, and no word where there is no choice.
A maze takes about 150 words, so the generator's first 624 are plenty.
"""

from dataclasses import dataclass

import numpy as np
from numba import uint64

from fastbrain.base.jit import inlined, lean_jit
from fastbrain.simulation.arena import Arena, Mazes, MazeSeeds
from fastbrain.simulation.intrinsics import choose
from fastbrain.simulation.structs import ONE, ZERO, Struct, Structs
from fastbrain.worlds.mt19937 import LANES, STATE, WORDS, Words, first_words
from fastbrain.worlds.scents import Cells, Scents, Walls

LEAST_STEPS = 8
_MOST_STEPS = 60
_ROOMS, _STRIDE = 15, 33
_MOVES = (-_STRIDE, _STRIDE, -1, 1)
_IS_ROOM = np.zeros(_STRIDE**2, np.uint8)
_IS_ROOM.reshape(_STRIDE, _STRIDE)[2:-2:2, 2:-2:2] = True

# For each set of ways on, as four bits: whether it is a fork, and the move that a word's last two bits pick.
# A move of 0 goes nowhere, and so draws again. Tables stand in for branches, which could not be predicted.
_WAYS = [[move for bit, move in enumerate(_MOVES) if ways >> bit & 1] for ways in range(16)]
_IS_FORK = np.array([len(moves) > 1 for moves in _WAYS], np.uint64)
_PICKS = np.array([[*moves, 0] if len(moves) == 3 else (4 * (moves or [0]))[:4] for moves in _WAYS])

_DIGGER = np.dtype(
    [
        ("next_word", "u8"),
        ("depth", "u8"),
        ("trail", "u2", WORDS),  # The forks that it has passed, and then its room.
        ("unvisited", "u1", _STRIDE**2),
    ],
    align=True,
)


@dataclass(frozen=True)
class GeneratedWalls(Arena):
    """31 × 31 cells: a depth-first perfect maze of 15 × 15 rooms."""

    name = "walls"
    place = "with generated walls"

    def _mazes(self, maze_seeds: MazeSeeds) -> Mazes:
        walls, cheeses = np.ones((len(maze_seeds), _STRIDE**2), np.bool_), np.zeros(len(maze_seeds), np.int32)
        _carve(maze_seeds, walls, cheeses, np.empty(2 * STATE, np.uint32), np.empty(LANES, _DIGGER))
        scents = Scents.spread(walls, (_STRIDE, _STRIDE), cheeses[:, None], self.smell)
        fields = np.arange(len(maze_seeds))
        return scents.mazes(fields, scents.draw_starts(fields, LEAST_STEPS, _MOST_STEPS, maze_seeds))


@lean_jit
def _carve(maze_seeds: MazeSeeds, walls: Walls, cheeses: Cells, words: Words, diggers: Structs) -> None:
    """Carve a maze into each solid grid, and move its cheese to a random open cell.

    Each step in a maze must wait for the last, so several mazes take turns and their steps overlap.
    """
    for first in range(0, len(maze_seeds), LANES):
        lanes = min(LANES, len(maze_seeds) - first)
        for lane in range(lanes):
            words[lane], diggers[lane].next_word = maze_seeds[first + lane] & 0xFFFFFFFF, lane
        first_words(words)
        for lane in range(lanes):
            _begin(diggers[lane], walls[first + lane], words)
        doors = 0
        while doors < lanes * (_ROOMS**2 - 1):
            for lane in range(lanes):
                doors += _dig(diggers[lane], walls[uint64(first + lane)], words)
        for lane in range(lanes):
            while walls[first + lane, cheeses[first + lane]]:
                cheeses[first + lane] = _below(_STRIDE**2, 0x7FF, diggers[lane], words)


@inlined
def _begin(digger: Struct, walls: Walls, words: Words) -> None:
    for cell in range(_STRIDE**2):
        digger.unvisited[cell] = _IS_ROOM[cell]
    row, column = _below(_ROOMS, 0xF, digger, words), _below(_ROOMS, 0xF, digger, words)
    room = (2 + 2 * row) * _STRIDE + 2 + 2 * column
    digger.trail[0], digger.depth = room, 0
    walls[room] = digger.unvisited[room] = False


@inlined
def _dig(digger: Struct, walls: Walls, words: Words) -> bool:
    """Go on to a new room or, if there is none, back to the last fork. Return whether a door was opened."""
    room, depth, ways = uint64(digger.trail[digger.depth]), digger.depth, ZERO
    for bit in range(4):
        ways |= uint64(digger.unvisited[room + uint64(2 * _MOVES[bit])] << bit)
    move, is_fork = uint64(_PICKS[ways, words[digger.next_word] & uint64(3)]), _IS_FORK[ways]
    door, room = room + move, room + move + move
    walls[door] = walls[room] = digger.unvisited[room] = False
    digger.trail[depth + is_fork] = room
    digger.next_word += is_fork * uint64(LANES)
    digger.depth = choose(ways != 0, depth + is_fork, max(depth, ONE) - ONE)
    return bool(move)


@inlined
def _below(count: int, low_bits: int, digger: Struct, words: Words) -> int:
    number = count
    while number >= count:
        number = words[digger.next_word] & low_bits
        digger.next_word += LANES
    return number
