import math
from itertools import product

import numpy as np
import pytest

from fastbrain import lab
from fastbrain.lab import plots, rovers
from fastbrain.lab.rovers.brain import inputs_used, random_gates, steering_gates
from fastbrain.lab.rovers.driving import Outcomes, course, drive, random_starts, route
from fastbrain.lab.rovers.pictures import FORMULAS
from fastbrain.lab.trained import Phase

STEPS = [(round(math.cos(turn * math.pi / 4)), round(math.sin(turn * math.pi / 4))) for turn in range(8)]
TRUE, COPY_FIRST, NOT_FIRST = 0b1111, 0b1100, 0b0011


def brain(*gates):
    return np.array([*gates, *[(0, 0, 0, 63, 63)] * (32 - len(gates))])


def plain_fatal(x, y):
    return min(x, y, 320 - x, 240 - y) <= 7 or any(
        max(left - x, 0, x - left - side) ** 2 + max(top - y, 0, y - top - side) ** 2 <= 25
        for left, top, side in [(135, 95, 50), (40, 40, 10), (200, 200, 10)]
    )


def plain_senses(x, y, heading):
    return [
        any(plain_fatal(x + n * dx, y + n * dy) for n in range(101) if n * math.hypot(dx, dy) <= 100)
        for dx, dy in (STEPS[(heading + turn) % 8] for turn in (1, 0, -1))
    ]


def tabulated_senses(x, y, heading):
    return [bool(course().senses[x, y, heading] >> bit & 1) for bit in range(3)]


def plain_life(gates, x, y, heading):
    state, streak, straight, angle, poses = [0] * 64, 0, 0, 0.0, [[x, y, heading]]
    while len(poses) <= 1000 and not plain_fatal(x, y):
        old, state = tabulated_senses(x, y, heading) + state[3:], [0] * 64
        for first, second, table, *targets in gates:
            for target in targets:
                state[target] |= table >> (2 * old[first] + old[second]) & 1
        turn = 1 if state[3] else 0 if state[4] else -1 if state[5] else 1
        streak = 0 if turn else streak + 1
        straight += streak >= 4
        heading = (heading + turn) % 8
        before = complex(x - 160, y - 120)
        x, y = x + STEPS[heading][0], y + STEPS[heading][1]
        angle += np.angle(complex(x - 160, y - 120) / before)
        poses.append([x, y, heading])
    return straight, abs(angle) / math.tau, plain_fatal(x, y), poses


@pytest.fixture(scope="module")
def champion():
    return lab.rover(seed=0).trained


@pytest.mark.parametrize(
    ("safe", "fatal"),
    [((129, 120), (130, 120)), ((131, 91), (132, 91)), ((8, 120), (7, 120)), ((160, 232), (160, 233))],
)
def test_the_disc_dies_at_a_side_a_corner_and_the_edges(safe, fatal):
    assert not course().fatal[safe] and course().fatal[fatal]


def test_the_tables_equal_plain_geometry():
    for x, y, heading in np.random.default_rng(0).integers((321, 241, 8), size=(400, 3)).tolist():
        assert course().fatal[x, y] == plain_fatal(x, y)
        assert tabulated_senses(x, y, heading) == plain_senses(x, y, heading)


@pytest.mark.parametrize(
    ("motors", "heading"), [((63, 63), 1), ((3, 4), 1), ((4, 5), 0), ((5, 5), 7), ((5, 3), 1)]
)
def test_the_first_set_motor_bit_decides(motors, heading):
    assert route(brain((0, 0, TRUE, *motors)), np.array([150, 50, 0]))[1, 2] == heading


def test_gates_read_the_old_state_and_write_into_a_cleared_one():
    blinker = brain((10, 10, NOT_FIRST, 10, 10), (10, 10, COPY_FIRST, 4, 4))
    assert route(blinker, np.array([150, 50, 0]))[1:6, 2].tolist() == [1, 1, 2, 2, 3]


def test_driving_straight_scores_from_the_fourth_move_until_the_wall():
    outcomes = drive(brain((0, 0, TRUE, 4, 4)), np.array([[150, 50, 0]]))
    assert (outcomes.ticks[0], outcomes.straight[0], outcomes.crashed[0]) == (163, 160, True)


def test_the_kernel_equals_a_plain_rover(champion):
    rng = np.random.default_rng(1)
    for gates in [champion.gates, *(random_gates(rng) for _ in range(12))]:
        starts = random_starts(rng, 2)
        outcomes = drive(gates, starts)
        for life, start in enumerate(starts):
            straight, laps, crashed, poses = plain_life(gates.tolist(), *start.tolist())
            assert (outcomes.straight[life], outcomes.crashed[life]) == (straight, crashed)
            assert outcomes.laps[life] == pytest.approx(laps, abs=1e-9)
            assert route(gates, start).tolist() == poses


def test_the_gates_left_out_of_the_diagram_change_nothing(champion):
    pruned, start = brain(*champion.gates[steering_gates(champion.gates)]), np.array([150, 50, 1])
    assert np.array_equal(route(pruned, start), route(champion.gates, start))


@pytest.mark.parametrize("table", range(16))
def test_a_formula_says_what_its_table_does(table):
    formula = FORMULAS[table].replace("xor", "!=").replace("true", "1").replace("false", "0")
    for a, b in product((0, 1), repeat=2):
        assert eval(formula.format(a=a, b=b)) == table >> (2 * a + b) & 1
    named = [bit for bit, mark in ((7, "{a}"), (8, "{b}")) if mark in formula]
    assert inputs_used(np.array([7, 8, table, 9, 9])) == named


def test_fitness_counts_one_lap_at_most_and_a_tenth_after_a_crash():
    outcomes = Outcomes(
        np.array([100, 100, 100]), np.array([2, 0.5, 1]), np.array([False, False, True]), None
    )
    assert rovers.score(outcomes, "laps") == pytest.approx((100 + 50 + 10) / 3)
    assert rovers.score(outcomes, "straight") == 100


def test_a_child_is_the_best_with_two_borrowed_gates_and_six_new_ones():
    rng, population = np.random.default_rng(2), np.repeat(-np.arange(1, 11), 32 * 5).reshape(10, 32, 5)
    marks = np.array([rovers.child_of(population, 3, 6 / 32, rng)[:, 0] for _ in range(50)])
    assert ((marks >= 0).sum(axis=1) == 6).all()
    assert ((marks < 0) & (marks != -4)).sum(axis=1).max() == 2


@pytest.mark.parametrize("rate", [0, 0.01, 0.3, 1])
def test_any_mutation_rate_is_met_on_average(rate):
    rng, population = np.random.default_rng(2), np.full((2, 32, 5), -1)
    redrawn = [rovers.child_of(population, 0, rate, rng)[:, 0] >= 0 for _ in range(1000)]
    assert np.mean(redrawn) == pytest.approx(rate, abs=0.002)


def test_population_and_mutation_rate_reach_the_breeding(monkeypatch):
    bred = set()
    monkeypatch.setattr(
        rovers, "child_of", lambda rovers, _, rate, rng: bred.add((len(rovers), rate)) or rovers[0]
    )
    lab.rover(children=1, population=3, mutation_rate=0.5, seed=0)
    assert bred == {(3, 0.5)}


def test_a_population_that_never_laps_is_followed_by_fresh_ones_which_the_curve_marks(monkeypatch):
    rover = lab.rover(children=4, seed=0).trained
    monkeypatch.setattr(plots, "figure_bytes", lambda figure: figure.axes[0].lines)
    best, _, *marks = rover.files(np.random.default_rng(0))["curve.png"]
    assert (len(rover.history), [mark.get_xdata()[0] for mark in marks]) == (12, [4.5, 8.5])
    assert np.flatnonzero(np.isnan(best.get_ydata())).tolist() == [4, 9]


def test_the_champion_laps_from_starts_that_it_never_saw(champion):
    fresh = random_starts(Phase.TESTING.generator(0), 200, champion.training_starts)
    assert len({*map(tuple, fresh), *map(tuple, champion.training_starts)}) == 260
    assert champion.summary(Phase.TESTING.generator(0)).facts["success"] >= 0.9
