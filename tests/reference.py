"""The model in plain Python, a rule to a line. Every fast path must equal it."""

import math
from collections import deque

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


class ReferenceMouse:
    def __init__(self, brain, noise):
        self.neurons = dict(brain.every_neuron())
        self.voltages = {number: neuron.voltage for number, neuron in self.neurons.items()}
        self.noise = iter(noise)

    def play(self, ground, start):
        """Returns ticks, moves, the end and the score. `firings` lists each (tick, neuron, place)."""
        self.ground, self.place, self.moves, self.ticks, self.firings = ground, start, 0, 0, []
        while self.ticks < ground.tick_limit and self.place not in ground.cheeses:
            self.ticks += 1
            self.tick()
        before, after = ground.distance(start), ground.distance(self.place)
        return self.ticks, self.moves, self.place, max(100 * (before - after) / before, -10)

    def tick(self):
        self.queue, self.queued = [], set()
        for sensor in range(5, 9):
            self.voltages[sensor] += self.ground.smell(self.place, sensor - 5)
            if self.voltages[sensor] > 20:
                self.fire(sensor)
        self.stimulate(next(self.noise))
        while self.queue:
            entry = max(self.queue)
            self.queue.remove(entry)
            self.stimulate(entry[2])

    def stimulate(self, number):
        voltage, is_sensor = self.voltages[number], 5 <= number <= 8
        self.voltages[number] = {"A": voltage * 2, "B": voltage + 3, "C": voltage}[self.neurons[number].kind]
        if is_sensor:
            self.voltages[number] += self.ground.smell(self.place, number - 5)
        if self.voltages[number] > 20:
            self.fire(number)
        if not is_sensor:
            self.voltages[number] += 2

    def fire(self, number):
        for target in self.neurons[number].targets:
            if target not in self.queued and all(key != target for key, _, _ in self.queue):
                self.queue.append((self.voltages[target], len(self.queued), target))
                self.queued.add(target)
        self.voltages[number] //= 4
        if number < 4:
            self.moves += 1
            if self.ground.is_open(moved(self.place, number)):
                self.place = moved(self.place, number)
        self.firings.append((self.ticks, number, self.place))
