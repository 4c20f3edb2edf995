import json
import os
import subprocess
import sys
from dataclasses import replace
from itertools import count, islice

import numpy as np
import pytest

import fastbrain
from fastbrain import Brain, Neuron
from fastbrain.simulation import player as player_module
from fastbrain.simulation import wiring as wiring_module
from fastbrain.simulation.maze_player import MazePlayer
from fastbrain.simulation.structs import LARGE_WIRING, VOLT
from fastbrain.simulation.wiring import Wiring
from fastbrain.worlds.open_field import OpenField, open_records
from fastbrain.worlds.plain import Field
from fastbrain.worlds.walls import GeneratedWalls
from reference import DictatedNoise, Ground, ReferenceMouse, open_ground
from support import (
    DATA,
    PUBLISHED,
    ROOT,
    dense_brain,
    dictate_noise,
    random_brain,
    wired,
)

TRACE_FILES = [DATA / "traces.jsonl", PUBLISHED / "conformance" / "published-traces.jsonl"]
TRACES = [json.loads(line) for path in TRACE_FILES if path.exists() for line in path.read_text().splitlines()]

SHAPES = [
    {"nodes": 9, "degrees": (0, 3)},
    {"nodes": 25, "degrees": (0, 2)},
    {"nodes": 25, "degrees": (3, 10)},
    {"nodes": 70, "degrees": (1, 4), "self_loops": 0.4},
    {"nodes": 120, "degrees": (0, 5)},
    {"nodes": 300, "wired": 30},
    {"nodes": 3000, "wired": 20},
]


@pytest.fixture(params=["every tick", "skipping"])
def stepping(request, monkeypatch):
    """Force each way of stepping through time, whichever the brain would get by itself."""
    share = {"every tick": 0, "skipping": 1}[request.param]
    monkeypatch.setattr(wiring_module, "SKIP_BELOW_NOISE_SHARE", share)


def trace_noise(state, nodes):
    for _ in count():
        state = (state * 1664525 + 1013904223) % 2**32
        yield 4 + (state >> 8) % (nodes - 4)


def trace_brain(trace):
    if "brain_file" in trace:
        return fastbrain.load(PUBLISHED / "original-brains" / trace["brain_file"])
    neurons = {
        number: Neuron(kind, trace["voltages"][number], tuple(trace["connections"].get(str(number), ())))
        for number, kind in enumerate(trace["kinds"])
    }
    return Brain.blank(len(neurons)).with_neurons(neurons)


def open_mazes(mice, cheeses):
    """Open-field mazes from a (row, column) for each mouse and each cheese."""
    return replace(OpenField().games(np.arange(0)), records=open_records(*mice.T, *cheeses.T))


def ground_and_start(arena, mazes, index):
    start, cheese = (mazes.positions(mazes.records[field][index]) for field in ("start", "cheese"))
    is_open = isinstance(arena, OpenField)
    return open_ground(cheese) if is_open else Ground(mazes.walls_of(index).tolist(), start, [cheese]), start


def twins(brain, seed, **layout):
    """The kernel's mouse and the reference's, given the same noise."""
    noise = np.random.default_rng(seed).integers(4, brain.nodes, size=30_000)
    mouse = MazePlayer(Wiring.of(brain, **layout), 0)
    dictate_noise(mouse, noise)
    return mouse, ReferenceMouse(brain, noise.tolist())


def voltages_of(mouse):
    """The present voltage of each simulated neuron, by its number."""
    numbers = mouse.wiring.numbers
    states = mouse.neurons["state"][mouse.wiring.slots_of(numbers)]
    return dict(zip(numbers.tolist(), (states // VOLT).tolist(), strict=True))


def voltages_that_matter(mouse):
    """Every simulated neuron's, but for the sensors that it leaves idle."""
    idle = {5 + sensor for sensor in range(4) if mouse.wiring.idle_sensors >> sensor & 1}
    assert not idle & {*mouse.wiring.edges["target"].tolist()}
    return {number: voltage for number, voltage in voltages_of(mouse).items() if number not in idle}


def assert_plays_like_reference(mouse, reference, arena, mazes, cut_off=()):
    for index, outcome in enumerate(mouse.play(mazes)):
        ticks, moves, end, score = reference.play(*ground_and_start(arena, mazes, index))
        assert (outcome["ticks"], outcome["moves"], mazes.positions(outcome["end"])) == (ticks, moves, end)
        assert outcome["score"] == pytest.approx(score)
    ours = {
        number: voltage for number, voltage in voltages_that_matter(mouse).items() if number not in cut_off
    }
    assert ours.items() <= reference.voltages.items()


def test_all_generated_traces_are_present():
    assert sum("kinds" in trace for trace in TRACES) == 19


@pytest.mark.parametrize("trace", TRACES, ids=lambda trace: trace["name"])
@pytest.mark.parametrize("every_firing", [False, True])
def test_trace_of_the_original(trace, stepping, every_firing):
    brain, expected = trace_brain(trace), trace["mazes"]
    mazes = open_mazes(*(np.array([maze[who] for maze in expected]) for who in ("mouse", "cheese")))
    mouse = MazePlayer(Wiring.of(brain, every_firing=every_firing), 0)
    dictate_noise(mouse, np.array([*islice(trace_noise(trace["noise_seed"], brain.nodes), 800 * len(mazes))]))

    for outcome, maze in zip(mouse.play(mazes), expected, strict=True):
        assert (outcome["ticks"], outcome["moves"]) == (maze["ticks"], maze["moves"])
        assert list(mazes.positions(outcome["end"])) == maze["end"]
        assert outcome["score"] == pytest.approx(maze["score"], abs=0.001)
    assert set(voltages_of(mouse)) >= {*range(9), *brain.connected.tolist()}
    assert voltages_that_matter(mouse).items() <= dict(enumerate(trace["final_voltages"])).items()


@pytest.mark.parametrize("trace", TRACES, ids=lambda trace: trace["name"])
def test_the_plain_model_repeats_a_trace_of_the_original(trace):
    brain = trace_brain(trace)
    mouse = fastbrain.Mouse(brain)
    mouse.random = DictatedNoise(trace_noise(trace["noise_seed"], brain.nodes))
    for maze in trace["mazes"]:
        field = Field(maze["mouse"], maze["cheese"])
        assert field.play(mouse) == (maze["end"] == maze["cheese"])
        assert (field.ticks, field.moves, [field.row, field.column]) == (
            maze["ticks"],
            maze["moves"],
            maze["end"],
        )
        assert field.score() == pytest.approx(maze["score"], abs=0.001)
    assert mouse.voltages == {n: trace["final_voltages"][n] for n in {*range(9), *brain.connected.tolist()}}


@pytest.mark.parametrize("shape", SHAPES, ids=str)
@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("every_firing", [False, True])
def test_equals_the_reference(shape, seed, stepping, every_firing):
    mazes = OpenField().games(np.random.default_rng(seed).integers(2**63, size=3))
    assert_plays_like_reference(
        *twins(random_brain(seed, **shape), seed, every_firing=every_firing), OpenField(), mazes
    )


@pytest.mark.parametrize("seed", range(6))
def test_equals_the_reference_among_walls(seed, stepping):
    brain = random_brain(seed, 400, wired=5, degrees=(0, 2))
    mazes = GeneratedWalls().games(np.random.default_rng(seed).integers(2**63, size=3))
    assert_plays_like_reference(
        *twins(brain.hand_wired() if seed % 2 else brain, seed), GeneratedWalls(), mazes
    )


@pytest.mark.parametrize("shape", SHAPES, ids=str)
def test_a_trace_shows_each_firing_of_the_reference(shape, stepping):
    mouse, reference = twins(random_brain(7, **shape), 7, every_firing=True)
    maze = OpenField().games(np.array([12345]))
    firings = np.concatenate([trace.firings.copy() for trace in mouse.trace(maze)])
    reference.play(*ground_and_start(OpenField(), maze, 0))
    traced = zip(
        firings["tick"],
        mouse.wiring.numbers_of(firings["slot"]),
        map(maze.positions, firings["cell"]),
        strict=True,
    )
    assert list(traced) == reference.firings


@pytest.mark.parametrize("seed", range(3))
def test_cutting_a_circuit_equals_cutting_its_brain(seed, stepping):
    brain = random_brain(seed, 60)
    kept = np.random.default_rng(seed).random(brain.connections) < 0.6
    noise = np.random.default_rng(seed).integers(4, 60, size=2400)
    mouse = MazePlayer(Wiring.of(brain).with_connections(kept), 0)
    dictate_noise(mouse, noise)
    reference = ReferenceMouse(brain.with_connections(kept), noise.tolist())
    mazes = OpenField().games(np.array([1, 5000, 99999]))
    cut_off = {*range(9, 60)} - {*brain.with_connections(kept).connected.tolist()}
    assert_plays_like_reference(mouse, reference, OpenField(), mazes, cut_off)


@pytest.mark.parametrize("shape", SHAPES, ids=str)
def test_neither_budget_nor_batching_changes_a_result(shape, monkeypatch):
    wiring, maze_seeds = Wiring.of(random_brain(3, **shape)), np.arange(12) * 7919
    at_once = MazePlayer(wiring, 5).play(OpenField().games(maze_seeds))
    monkeypatch.setattr(player_module, "WORK_PER_CALL", 3)
    mouse = MazePlayer(wiring, 5)
    in_pieces = [mouse.play(OpenField().games(piece)) for piece in np.split(maze_seeds, [1, 5])]
    assert np.array_equal(np.concatenate(in_pieces), at_once)


def test_a_stamp_from_four_billion_ticks_ago_does_not_pass_for_a_new_one():
    """Each stamp starts at 0, as is the low half of the clock on the tick when this sensor first fires."""
    wiring = Wiring.of(wired(10**12, {7: (2,)}))
    veteran, novice = MazePlayer(wiring, 1), MazePlayer(wiring, 1)
    nothing_to_the_left = open_mazes(np.array([[5, 8]] * 3), np.array([[25, 29]] * 3))
    nothing_to_the_left.records["tick_limit"] = (2**32 - 1) // 3
    assert veteran.play(nothing_to_the_left)["ticks"].sum() == 2**32 - 1
    assert voltages_of(veteran) == voltages_of(novice)

    one_tick = open_mazes(np.array([[5, 29]]), np.array([[25, 8]]))
    one_tick.records["tick_limit"] = 1
    for mouse in (veteran, novice):
        mouse.play(one_tick)
    assert voltages_of(veteran)[2] == voltages_of(novice)[2] > 1


@pytest.mark.parametrize(
    "connections", [{}, {5: (0,)}, {5: (6, 7), 7: (2,)}, {8: (3, 100), 100: (5,)}], ids=str
)
@pytest.mark.parametrize("seed", range(3))
def test_leaving_unconnected_sensors_idle_changes_no_outcome(connections, seed, stepping):
    brain, mazes = wired(200, connections, seed), OpenField().games(np.arange(4) * 54_321)
    mouse, reference = twins(brain, seed)
    assert mouse.wiring.idle_sensors.bit_count() == len({5, 6, 7, 8} - {*brain.connected.tolist()})
    assert_plays_like_reference(mouse, reference, OpenField(), mazes)


@pytest.mark.slow
def test_the_kernel_stays_within_its_arrays(tmp_path):
    """A short pass of these tests, compiled with bounds checks."""
    chosen = "(test_equals_the_reference and True-0) or (idle and 100) or prefetching"
    checked = {"NUMBA_BOUNDSCHECK": "1", "NUMBA_CACHE_DIR": str(tmp_path)}
    command = [sys.executable, "-m", "pytest", "-qx", "-p", "no:cacheprovider", __file__, "-k", chosen]
    result = subprocess.run(command, cwd=ROOT, env=os.environ | checked, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout


@pytest.mark.parametrize(
    "brain", [random_brain(1, 25, degrees=(1, 4)), dense_brain(LARGE_WIRING + 5000, 2)], ids=repr
)
def test_with_its_own_noise_and_prefetching_it_equals_the_reference(brain):
    wiring, mazes = Wiring.of(brain), OpenField().games(np.arange(3) * 7919)
    _, noise, _ = noise_drawn(brain, 10, seed=9)  # Enough for three whole mazes.
    reference = ReferenceMouse(brain, wiring.numbers_of(noise).tolist())
    assert_plays_like_reference(MazePlayer(wiring, 9), reference, OpenField(), mazes)


def noise_drawn(brain, refills, seed=11):
    """The slots of the noise events that the kernel drew for itself, and the gaps between them."""
    mouse, maze = MazePlayer(Wiring.of(brain), seed), OpenField().games(np.zeros(1, np.int64))
    slots, gaps = [], []
    for _ in range(refills):
        mouse.discard_noise()
        maze.records["tick_limit"] = 1
        mouse.play(maze)
        slots.append(mouse.noise_slots.copy())
        gaps.append([] if mouse.noise_ticks is None else np.diff(mouse.noise_ticks.astype(np.int64)))
    return mouse.wiring, np.concatenate(slots), np.concatenate(gaps)


def assert_fits(observed, shares):
    expected = observed.sum() * np.asarray(shares)
    chi_square, freedom = ((observed - expected) ** 2 / expected).sum(), len(observed) - 1
    assert abs(chi_square - freedom) < 4.5 * np.sqrt(2 * freedom)


def test_noise_is_uniform_and_independent_from_tick_to_tick():
    _, slots, _ = noise_drawn(random_brain(0, 25, degrees=(1, 2)), 200)
    hit, index = np.unique(slots, return_inverse=True)
    assert len(hit) == 21
    assert_fits(np.bincount(index), np.full(21, 1 / 21))
    for first in (0, 1):
        assert_fits(np.bincount(index[first:-2:2] * 21 + index[first + 1 : -1 : 2]), np.full(441, 1 / 441))


def test_noise_misses_the_unconnected_in_proportion():
    wiring, slots, _ = noise_drawn(wired(40, {20: (30,)}), 100)
    hit, counts = np.unique(slots, return_counts=True)
    assert hit.tolist() == sorted({*wiring.slots_of(np.arange(4, 40))})
    assert_fits(counts, [29 / 36 if slot == 9 else 1 / 36 for slot in hit])


@pytest.mark.parametrize("nodes", [1000, 10**6, 10**12])
def test_skipped_noise_has_the_same_distribution(nodes):
    wiring, slots, gaps = noise_drawn(wired(nodes, {20: (30, 999)}), 2000)
    numbers, counts = np.unique(wiring.numbers_of(slots), return_counts=True)
    assert numbers.tolist() == [4, 5, 6, 7, 8, 20, 30, 999]
    assert_fits(counts, np.full(8, 1 / 8))

    chance = 8 / (nodes - 4)
    edges = np.ceil(np.array([0, 0.01, 0.1, 0.3, 0.6, 1, 1.5, 2, 3, 5, 1000]) / chance)
    longer_than = np.exp(edges * np.log1p(-chance))
    assert gaps.min() >= 1
    assert_fits(np.histogram(gaps, edges + 0.5)[0], -np.diff(longer_than))


def test_the_kernel_returns_often_within_one_maze_of_a_dense_brain():
    asked = []
    outcomes = MazePlayer(Wiring.of(dense_brain(200_000, 10)), 1).play(
        OpenField().games(np.array([1000])),
        lambda: asked.append(True) or len(asked) > 5,
    )
    assert (len(outcomes), len(asked)) == (0, 6)


def test_no_neuron_straddles_two_cache_lines():
    players = [MazePlayer(Wiring.of(random_brain(1, nodes)), 0) for nodes in range(20, 60)]
    assert {player.neurons.ctypes.data % 64 for player in players} <= {0, 32}
    assert players[0].neurons.itemsize == 32
