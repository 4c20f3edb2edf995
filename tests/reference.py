"""The worlds in plain Python, and the plain model at play in them. Every fast path must equal these."""

import math
from collections import deque
from functools import cache

from fastbrain import Mouse
from fastbrain.base.streams import Stream
from fastbrain.model import MOTORS

STEPS = [(-1, 0), (1, 0), (0, -1), (0, 1)]


class Ground:
    def __init__(self, walls, mouse, cheeses, smell="path", numb=()):
        self.cheeses, self.steps, self.is_straight = cheeses, dict.fromkeys(cheeses, 0), smell == "straight"
        self.numb = [("front", "rear", "left", "right").index(sensor) for sensor in numb]
        frontier = deque(cheeses)
        while frontier:
            place = frontier.popleft()
            for row, column in (moved(place, direction) for direction in range(4)):
                inside = 0 <= row < len(walls) and 0 <= column < len(walls[0])
                if inside and not walls[row][column] and (row, column) not in self.steps:
                    self.steps[row, column] = self.steps[place] + 1
                    frontier.append((row, column))
        self.tick_limit = max(800, 150 * self.steps[mouse])

    def is_open(self, place):
        return place in self.steps

    def nearest(self, place):
        return min(self.cheeses, key=lambda cheese: math.dist(place, cheese))

    def distance(self, place):
        return math.dist(place, self.nearest(place)) if self.is_straight else self.steps[place]

    def smell(self, place, direction):
        if direction in self.numb:
            return 0
        if self.is_straight:
            down, right = (ours - theirs for ours, theirs in zip(place, self.nearest(place), strict=True))
            return min(max([down, -down, right, -right][direction], 0), 27)
        count = 0
        while count < 27 and self.steps.get(moved(place, direction)) == self.steps[place] - 1:
            place, count = moved(place, direction), count + 1
        return count


def open_ground(cheese):
    ground = Ground([[False] * 30] * 30, cheese, [cheese], "straight")
    ground.tick_limit = 800
    return ground


def moved(place, direction):
    return place[0] + STEPS[direction][0], place[1] + STEPS[direction][1]


class DictatedNoise:
    """Stands in for a mouse's `random`, so that noise hits these neurons, one a tick."""

    def __init__(self, numbers):
        self.numbers = iter(numbers)

    def randrange(self, *_):
        return next(self.numbers)


class ReferenceMouse(Mouse):
    """The package's plain model, with its noise dictated, on any `Ground`."""

    def __init__(self, brain, noise):
        super().__init__(brain)
        self.random = DictatedNoise(noise)

    def play(self, ground, start):
        """Returns ticks, moves, the end and the score. `firings` lists each (tick, neuron, place)."""
        self.ground, self.place, self.moves, self.ticks, self.firings = ground, start, 0, 0, []
        self.trace = []  # The place and the voltages after each tick, if there are few.
        smells = cache(lambda place: [ground.smell(place, direction) for direction in range(4)])
        while self.ticks < ground.tick_limit and self.place not in ground.cheeses:
            self.ticks += 1
            self.path = [self.place]  # Where it began this tick, and where each move left it.
            self.tick(lambda: smells(self.place), self.move)
            moves = 0
            for number in self.fired:
                moves += number in MOTORS
                self.firings.append((self.ticks, number, self.path[moves]))
            if len(self.voltages) < 100:
                self.trace.append((self.place, dict(self.voltages)))
        before, after = ground.distance(start), ground.distance(self.place)
        return self.ticks, self.moves, self.place, max(100 * (before - after) / before, -10)

    def move(self, motor):
        self.moves += 1
        if self.ground.is_open(moved(self.place, motor)):
            self.place = moved(self.place, motor)
        self.path.append(self.place)


def starts(arena, count=300):
    """Each drawn maze's mouse, cheese, steps between them, and tick limit."""
    for mazes in arena.batches(arena.draw_seeds(Stream(1), count)):
        for index, record in enumerate(mazes.records):
            mouse, cheese = mazes.positions(record["start"]), mazes.positions(record["cheese"])
            steps = Ground(mazes.walls_of(index).tolist(), mouse, [cheese]).steps[mouse]
            yield mouse, cheese, steps, record["tick_limit"]
