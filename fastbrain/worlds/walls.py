"""A new maze of corridors every time.

Saved runs depend on each seed's maze, so its choices must stay those of numpy's `RandomState.randint`.
That takes a random word's low bits, tries the next word if they are out of range, and takes no word where
there is only one choice. A maze needs about 150 words, so the generator's first 624 are plenty.

In one maze, each step of seeding or digging must wait for the one before. So 32 mazes are made side by side,
each in its own *lane*, and the processor overlaps their steps. A lane's random words lie 32 apart in one
array. numba's own `np.random` gives the same mazes, but one at a time, which slows `test --maze walls` by
14%, and a test of 200,000 mazes by 29%.
"""

from dataclasses import dataclass

import numpy as np
from numba import uint32, uint64
from numpy.typing import NDArray

from fastbrain.base.jit import inlined, lean_jit, outlined
from fastbrain.simulation.arena import Seeds
from fastbrain.simulation.intrinsics import choose
from fastbrain.simulation.maze_arena import MazeArena
from fastbrain.simulation.mazes import Mazes
from fastbrain.simulation.structs import ONE, ZERO, Struct, Structs, struct
from fastbrain.worlds.smell_maps import Cells, SmellMaps, Walls

Words = NDArray[np.uint32]

LEAST_STEPS = 8  # From the mouse to the cheese.
_MOST_STEPS = 60
_ROOMS = 15  # On each side.
_STRIDE = 33  # The cells in a row, with the border.
_LANES = 32
_WORDS = 624
_STATE = _WORDS * _LANES
_MOVES = (-_STRIDE, _STRIDE, -1, 1)
_IS_ROOM = np.zeros(_STRIDE**2, np.uint8)
_IS_ROOM.reshape(_STRIDE, _STRIDE)[2:-2:2, 2:-2:2] = True

# Tables stand in for branches, which the processor could not predict. Their index has a bit for each move
# that leads to an unvisited room. `_PICKS` then gives the move that a random word's last two bits choose.
# With three moves to choose from, the fourth entry is 0, which means to stay and draw again.
_WAYS = [[move for bit, move in enumerate(_MOVES) if ways >> bit & 1] for ways in range(16)]
_IS_FORK = np.array([len(moves) > 1 for moves in _WAYS], np.uint64)
_PICKS = np.array([[*moves, 0] if len(moves) == 3 else np.resize(moves or [0], 4) for moves in _WAYS])

_DIGGER = struct(
    next_word="u8",
    depth="u8",  # The index of its room in `trail`.
    trail=("u2", _WORDS),  # The forks that it has passed, and then its room.
    unvisited=("u1", _STRIDE**2),
)


@dataclass(frozen=True)
class GeneratedWalls(MazeArena):
    """31 × 31 cells: a depth-first perfect maze of 15 × 15 rooms."""

    name = "walls"
    place = "with generated walls"
    batch_size = 4 * _LANES  # A maze and its smells take 23 kB.

    def _mazes(self, maze_seeds: Seeds) -> Mazes:
        walls = np.ones((len(maze_seeds), _STRIDE**2), np.bool_)
        cheeses = np.zeros(len(maze_seeds), np.int32)
        _carve(maze_seeds, walls, cheeses, np.empty(2 * _STATE, np.uint32), np.empty(_LANES, _DIGGER))
        smell_maps = SmellMaps.spread(walls, (_STRIDE, _STRIDE), cheeses[:, None], self.smell)
        maps = np.arange(len(maze_seeds))
        return smell_maps.mazes(maps, smell_maps.draw_starts(maps, LEAST_STEPS, _MOST_STEPS, maze_seeds))


@lean_jit
def _carve(maze_seeds: Seeds, walls: Walls, cheeses: Cells, words: Words, diggers: Structs) -> None:
    """Carve a maze into each solid grid, and move its cheese to a random open cell."""
    for first in range(0, len(maze_seeds), _LANES):
        lanes = min(_LANES, len(maze_seeds) - first)
        for lane in range(lanes):
            words[lane] = maze_seeds[first + lane] & 0xFFFFFFFF
            diggers[lane].next_word = lane
        _mersenne_twister(words)
        for lane in range(lanes):
            _begin(diggers[lane], walls[first + lane], words)
        doors = 0
        while doors < lanes * (_ROOMS**2 - 1):
            for lane in range(lanes):
                doors += _dig(diggers[lane], walls[uint64(first + lane)], words)
        for lane in range(lanes):
            while walls[first + lane, cheeses[first + lane]]:
                cheeses[first + lane] = _random_below(_STRIDE**2, 0x7FF, diggers[lane], words)


@inlined
def _begin(digger: Struct, walls: Walls, words: Words) -> None:
    for cell in range(_STRIDE**2):
        digger.unvisited[cell] = _IS_ROOM[cell]
    row = _random_below(_ROOMS, 0xF, digger, words)
    column = _random_below(_ROOMS, 0xF, digger, words)
    room = (2 + 2 * row) * _STRIDE + 2 + 2 * column
    digger.trail[0] = room
    digger.depth = 0
    walls[room] = digger.unvisited[room] = False


@inlined
def _dig(digger: Struct, walls: Walls, words: Words) -> bool:
    """Go on to a new room or, if there is none, back to the last fork. Return whether a door was opened."""
    depth = digger.depth
    room = uint64(digger.trail[depth])
    ways = ZERO
    for bit in range(4):
        ways |= uint64(digger.unvisited[room + uint64(2 * _MOVES[bit])] << bit)
    move = uint64(_PICKS[ways, words[digger.next_word] & uint64(3)])
    is_fork = _IS_FORK[ways]
    door = room + move
    walls[door] = walls[door + move] = digger.unvisited[door + move] = False
    digger.trail[depth + is_fork] = door + move
    digger.next_word += is_fork * uint64(_LANES)
    digger.depth = choose(ways != 0, depth + is_fork, max(depth, ONE) - ONE)
    return bool(move)


@inlined
def _random_below(count: int, low_bits: int, digger: Struct, words: Words) -> int:
    number = count
    while number >= count:
        number = words[digger.next_word] & low_bits
        digger.next_word += _LANES
    return number


@outlined
def _mersenne_twister(words: Words) -> None:
    """`words` begins with a seed for each lane. Fill its first half with the output of MT19937 for each."""
    for row in range(1, _WORDS):
        for lane in range(_LANES):
            last = words[(row - 1) * _LANES + lane]
            words[row * _LANES + lane] = 1812433253 * uint32(last ^ last >> 30) + row
    for index in range(_STATE):
        joined = uint32(words[index] & 0x80000000 | words[index + _LANES] & 0x7FFFFFFF)
        words[index + _STATE] = words[index + 397 * _LANES] ^ joined >> 1 ^ (joined & 1) * 0x9908B0DF
    for index in range(_STATE):
        word = uint32(words[index + _STATE] ^ words[index + _STATE] >> 11)
        word = uint32(word ^ word << 7 & 0x9D2C5680)
        word = uint32(word ^ word << 15 & 0xEFC60000)
        words[index] = word ^ word >> 18
