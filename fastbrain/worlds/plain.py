"""The open field in plain Python. It needs only the standard library."""

from __future__ import annotations

import math
import random
from collections.abc import Sequence

from fastbrain.simulation.plain import Brain, Mouse


class Field:
    """One maze of the open field: rows and columns 0 to 29, with no walls."""

    def __init__(self, mouse: Sequence[int], cheese: Sequence[int]) -> None:
        self.row, self.column = self.start = tuple(mouse)
        self.cheese = tuple(cheese)
        self.ticks = self.moves = 0

    @classmethod
    def drawn(cls, dice: random.Random) -> Field:
        while True:
            row, column, cheese_row, cheese_column = (dice.randint(2, 27) for _ in range(4))
            if abs(row - cheese_row) >= 4 and abs(column - cheese_column) >= 4:
                return cls((row, column), (cheese_row, cheese_column))

    def smells(self) -> tuple[int, int, int, int]:
        below, right = self.row - self.cheese[0], self.column - self.cheese[1]
        return max(below, 0), max(-below, 0), max(right, 0), max(-right, 0)

    def move(self, motor: int) -> None:
        down, right = ((-1, 0), (1, 0), (0, -1), (0, 1))[motor]
        self.row, self.column = min(max(self.row + down, 0), 29), min(max(self.column + right, 0), 29)
        self.moves += 1

    def play(self, mouse: Mouse) -> bool:
        """Whether the mouse ends a tick on the cheese, within 800."""
        while self.ticks < 800:
            mouse.tick(self.smells, self.move)
            self.ticks += 1
            if (self.row, self.column) == self.cheese:
                return True
        return False

    def score(self) -> float:
        before, after = math.dist(self.start, self.cheese), math.dist((self.row, self.column), self.cheese)
        return max(100 * (before - after) / before, -10)


def main(brain: Brain, mazes: int = 200) -> None:
    mouse, dice = Mouse(brain, seed=0), random.Random(1)
    won = sum(Field.drawn(dice).play(mouse) for _ in range(mazes))
    print(f"{won} of {mazes} mazes won in the open field")
