"""A new maze of corridors every time.

Saved runs depend on each seed's maze, so its choices must stay those of numpy's `RandomState.randint`.
That takes a random word's low bits, tries the next word if they are out of range, and takes no word where
there is only one choice. A maze needs about 150 words, so the generator's first 624 are plenty.
"""

from dataclasses import dataclass

import numpy as np
from numba import int64, uint32, uint64
from numpy.typing import NDArray

from fastbrain.base.jit import inlined, lean_jit, outlined
from fastbrain.simulation.arena import Arena, Mazes, MazeSeeds
from fastbrain.simulation.intrinsics import choose
from fastbrain.simulation.structs import ONE, ZERO
from fastbrain.worlds.smell_maps import Cells, SmellMaps, Walls

Words = NDArray[np.uint32]

LEAST_STEPS = 8  # From the mouse to the cheese.
_MOST_STEPS = 60
_ROOMS = 15  # On each side.
_STRIDE = 33
_WORDS = 624
_MOVES = (-_STRIDE, _STRIDE, -1, 1)
_IS_ROOM = np.zeros(_STRIDE**2, np.bool_)
_IS_ROOM.reshape(_STRIDE, _STRIDE)[2:-2:2, 2:-2:2] = True

# Tables stand in for branches, which the processor could not predict. Their index has a bit for each move
# that leads to an unvisited room. `_PICKS` then gives the move that a word's last two bits choose, or 0 to
# stay and draw again.
_WAYS = [[move for bit, move in enumerate(_MOVES) if ways >> bit & 1] for ways in range(16)]
_IS_FORK = np.array([len(moves) > 1 for moves in _WAYS], np.uint64)
_PICKS = np.array([[*moves, 0] if len(moves) == 3 else np.resize(moves or [0], 4) for moves in _WAYS])


@dataclass(frozen=True)
class GeneratedWalls(Arena):
    """31 × 31 cells: a depth-first perfect maze of 15 × 15 rooms."""

    name = "walls"
    place = "with generated walls"

    def _mazes(self, maze_seeds: MazeSeeds) -> Mazes:
        walls = np.ones((len(maze_seeds), _STRIDE**2), np.bool_)
        cheeses = np.zeros(len(maze_seeds), np.int32)
        words, trail = np.empty((2, 2 * _WORDS), np.uint32)
        _carve(maze_seeds, walls, cheeses, words, trail, np.empty_like(_IS_ROOM))
        smell_maps = SmellMaps.spread(walls, (_STRIDE, _STRIDE), cheeses[:, None], self.smell)
        maps = np.arange(len(maze_seeds))
        return smell_maps.mazes(maps, smell_maps.draw_starts(maps, LEAST_STEPS, _MOST_STEPS, maze_seeds))


@lean_jit
def _carve(
    maze_seeds: MazeSeeds, walls: Walls, cheeses: Cells, words: Words, trail: Words, unvisited: Walls
) -> None:
    """Carve a maze into each solid grid, and move its cheese to a random open cell. The rest is scratch."""
    for maze in range(len(maze_seeds)):
        _mersenne_twister(maze_seeds[maze], words)
        used = _dig(walls[maze], words, trail, unvisited)
        while walls[maze, cheeses[maze]]:
            cheeses[maze], used = _random_below(_STRIDE**2, 0x7FF, words, used)


@outlined
def _dig(walls: Walls, words: Words, trail: Words, unvisited: Walls) -> int:
    """Walk depth first through every room, opening doors. Return how many words were used.

    `trail` holds the forks passed on the way here, and then the present room.
    """
    for cell in range(_STRIDE**2):
        unvisited[cell] = _IS_ROOM[cell]
    row, used = _random_below(_ROOMS, 0xF, words, int64(0))
    column, used = _random_below(_ROOMS, 0xF, words, used)
    trail[0] = (2 + 2 * row) * _STRIDE + 2 + 2 * column
    depth = ZERO
    doors = 0
    while doors < _ROOMS**2 - 1:
        room = uint64(trail[depth])
        walls[room] = unvisited[room] = False
        ways = ZERO
        for bit in range(4):
            ways |= uint64(unvisited[room + uint64(2 * _MOVES[bit])] << bit)
        move = uint64(_PICKS[ways, words[uint64(used)] & uint64(3)])
        is_fork = _IS_FORK[ways]
        used += int64(is_fork)
        doors += move != 0
        walls[room + move] = walls[room + move + move] = False
        trail[depth + is_fork] = room + move + move
        depth = choose(ways != 0, depth + is_fork, max(depth, ONE) - ONE)  # From a dead end, go back.
    return used


@inlined
def _random_below(count: int, low_bits: int, words: Words, used: int) -> tuple[int, int]:
    """A random number below `count`, and how many words have now been used."""
    while words[used] & low_bits >= count:
        used += 1
    return int64(words[used] & low_bits), used + 1


@outlined
def _mersenne_twister(seed: int, words: Words) -> None:
    """Fill the first half of `words` with the output of MT19937, seeded with the low 32 bits of `seed`."""
    words[0] = word = uint32(seed)
    for index in range(1, _WORDS):
        words[index] = word = uint32(1812433253 * (word ^ word >> 30) + index)
    for index in range(_WORDS):
        joined = uint32(words[index] & 0x80000000 | words[index + 1] & 0x7FFFFFFF)
        words[index + _WORDS] = words[index + 397] ^ joined >> 1 ^ (joined & 1) * 0x9908B0DF
    for index in range(_WORDS):
        word = uint32(words[index + _WORDS] ^ words[index + _WORDS] >> 11)
        word = uint32(word ^ word << 7 & 0x9D2C5680)
        word = uint32(word ^ word << 15 & 0xEFC60000)
        words[index] = word ^ word >> 18
