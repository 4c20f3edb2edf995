"""The fence, kinds of smell, numb sensors, and a world of the user's own."""

import math
import random
from collections import Counter

import numpy as np
import pytest

import fastbrain
from fastbrain import FastbrainError, Maze, World
from fastbrain.base.streams import Stream
from fastbrain.runs.brain_source import open_arena
from fastbrain.simulation.maze_player import MazePlayer
from fastbrain.simulation.wiring import Wiring
from fastbrain.worlds.drawn import DrawnMaze
from fastbrain.worlds.table import WORLDS
from reference import Ground, ReferenceMouse
from support import dictate_noise, random_brain, records_of

THREE_CHEESES = DrawnMaze(
    file="x", rows=["C....#......" + "." * 30, ".###.#.##..." + "#" * 30, "...#...#C.C." + "#" * 30]
)


class Pillars(World):
    exam_size = 300

    def __init__(self, share=0.1):
        self.share = share

    def maze(self, random):
        side = int(random.integers(6, 12))
        walls = np.zeros((side, side + 2), bool)
        walls[1::2, 1::2] = random.random(walls[1::2, 1::2].shape) < self.share
        return Maze(walls, (0, 2 * int(random.integers(3))), [(4, 0), (4, 6)])


def drawn(arena, count):
    for mazes in arena.batches(arena.draw_seeds(Stream(1), count)):
        for index in range(len(mazes)):
            yield mazes, index


@pytest.mark.parametrize(
    "maze",
    ["open", "walls", "fence", THREE_CHEESES, Pillars(0.7)],
    ids=lambda maze: maze if isinstance(maze, str) else type(maze).__name__,
)
@pytest.mark.parametrize(
    ("smell", "numb"), [("path", ()), ("straight", ()), (None, ("left",)), ("path", ("front", "right"))]
)
def test_the_kernel_equals_the_plain_model(maze, smell, numb):
    arena = open_arena(maze, smell, numb)
    for brain in (random_brain(3, 40, degrees=(0, 3)), fastbrain.design(300, seed=1)):
        noise = np.random.default_rng(0).integers(4, brain.nodes, size=60_000)
        mouse, reference = MazePlayer(Wiring.of(brain), 0), ReferenceMouse(brain, noise.tolist())
        dictate_noise(mouse, noise)
        mazes = arena.games(arena.draw_seeds(Stream(2), 4))
        for index, outcome in enumerate(mouse.play(mazes)):
            start = mazes.positions(mazes.records[index]["start"])
            ground = Ground(mazes.walls_of(index).tolist(), start, mazes.cheeses_of(index), arena.smell, numb)
            ground.tick_limit = {"open": 800, "fence": 1600}.get(arena.name, ground.tick_limit)
            ticks, moves, end, score = reference.play(ground, start)
            assert (outcome["ticks"], outcome["moves"], mazes.positions(outcome["end"])) == (
                ticks,
                moves,
                end,
            )
            assert (outcome["score"], mazes.records[index]["steps"]) == (
                pytest.approx(score),
                ground.steps[start],
            )


def test_a_fence_stands_across_the_way_one_step_from_the_cheese():
    axes = Counter()
    for mazes, index in drawn(open_arena("fence"), 600):
        mouse, (cheese,) = mazes.positions(mazes.records[index]["start"]), mazes.cheeses_of(index)
        assert (
            all(2 <= place <= 27 for place in (*mouse, *cheese)) and min(abs(np.subtract(mouse, cheese))) >= 4
        )
        down, right = (
            int(math.copysign(1, ours - theirs)) for ours, theirs in zip(mouse, cheese, strict=True)
        )
        fences = [
            {(cheese[0] + down, cheese[1] + step) for step in range(-2, 3)},
            {(cheese[0] + step, cheese[1] + right) for step in range(-2, 3)},
        ]
        fences = [{cell for cell in fence if min(cell) >= 2 and max(cell) <= 27} for fence in fences]
        axes[fences.index(set(map(tuple, np.argwhere(mazes.walls_of(index)).tolist())))] += 1
    assert 250 < axes[0] < 350


def test_four_wires_do_not_solve_these_worlds():
    def won(**world):
        return np.mean(
            [
                fastbrain.test(fastbrain.design(10**6, seed=seed), mazes=500, seed=1, **world).share_found
                for seed in range(12)
            ]
        )

    assert won(maze="fence") == pytest.approx(0.39, abs=0.06)
    assert won(numb="left") == pytest.approx(0.5, abs=0.03)
    assert won(maze="fence", smell="path") == 1


def test_an_unfinished_run_is_measured_beside_the_hand_wired_brain(tmp_path, cli):
    world = ("--maze", "fence", "--numb", "left", "--numb", "rear", "--smell", "path")
    closing = cli(
        "evolve", *world, "--nodes", "1M", "--generations", 30, "--out", "run", "--quiet", code=3
    ).stdout
    result = fastbrain.resume(tmp_path / "run")
    assert result.settings.arena == open_arena("fence", "path", ["rear", "left"])
    report = fastbrain.report(result.folder).read_text("utf-8")
    for name, score in zip(("Champion    ", "Hand-wired  "), result.sample, strict=True):
        assert (
            f"{name}{score.found:,} of 2,024 mazes won with a fence, path smell, numb rear and left"
            in closing
        )
        assert f"{score.found:,} of 2,024" in report
    assert 0.2 < result.sample.hand_wired.share_found < 0.45


@pytest.mark.parametrize("nodes", [25, 200])
@pytest.mark.slow
def test_the_hand_wired_brain_of_a_small_size_is_said_to_be_noisy(tmp_path, cli, nodes):
    is_noisy = fastbrain.test(fastbrain.design(nodes, seed=1), mazes=2000, seed=1).share_found < 1
    assert is_noisy == (nodes == 25)
    texts = [
        cli("evolve", "--nodes", nodes, "--seed", 1, "--generations", 1, "--out", "run", code=3).stdout,
        (tmp_path / "run" / "brain.gv").read_text("utf-8"),
        cli("design", "--nodes", nodes, "--seed", 1, "--out", "designed").stderr,
        cli("explain", "designed", "--seed", 1).stdout,
    ]
    assert ["noise can set off its sensors" in text for text in texts] == [is_noisy] * 4


@pytest.mark.slow
def test_a_world_of_your_own_evolves_and_resumes_only_when_handed_back(tmp_path):
    whole = fastbrain.evolve(1000, seed=1, maze=Pillars(), generations=4, threads=2, out=tmp_path / "whole")
    run = fastbrain.evolve(
        1000, seed=1, maze=Pillars(), generations=2, threads=1, out=tmp_path / "run"
    ).folder
    before = records_of(run)
    for maze, cause in (
        (None, "needs its world, Pillars"),
        ("open", "other mazes"),
        (Pillars(0.9), "other mazes"),
    ):
        with pytest.raises(FastbrainError, match=cause):
            fastbrain.resume(run, generations=4, maze=maze)
    with pytest.raises(FastbrainError, match="needs its world"):
        fastbrain.test(run)
    assert records_of(run) == before
    assert "unfinished" in fastbrain.draw(run).source and "maze=Pillars()" in fastbrain.report(run).read_text(
        "utf-8"
    )
    fastbrain.resume(run, generations=4, maze=Pillars())
    assert records_of(run) == records_of(whole.folder)


def test_a_world_handed_back_keeps_the_senses_of_its_run(tmp_path):
    brain = fastbrain.design(seed=1)
    fastbrain.evolve(start=brain, seed=1, maze=Pillars(), numb="left", generations=1, out=tmp_path)

    def found(brain, world, **senses):
        return fastbrain.test(brain, mazes=60, seed=1, maze=world, **senses).found

    first = tmp_path / "mouse.brain.v1"
    assert found(first, Pillars()) == found(brain, Pillars(), numb="left") < found(brain, Pillars())
    assert found(first, Pillars(), numb=()) == found(brain, Pillars())
    assert found(first, Pillars(0.9)) == found(brain, Pillars(0.9))


@pytest.mark.slow
def test_a_world_of_your_own_can_be_explained_watched_and_swept(tmp_path):
    brain = fastbrain.design(10**6, seed=1)
    assert {(6, 1)} <= {
        (cut.source, cut.target) for cut in fastbrain.explain(brain, maze=Pillars(), seed=1).essential
    }
    fastbrain.watch(brain, tmp_path / "mouse.gif", maze=Pillars(), mazes=1)
    (row,) = fastbrain.sweep(25, 1, maze=Pillars(), generations=1)
    assert (row["maze"], row["error"]) == ("Pillars", None)


def giving(*maze):
    return type("Mine", (World,), {"maze": lambda *_: maze if len(maze) > 1 else maze[0]})()


def test_a_worlds_own_smell_is_what_the_mouse_smells():
    def found(direction):
        smells = np.zeros((1, 9, 4))
        smells[..., direction] = 27
        world = giving([[0] * 9], (0, 4), (0, 8), smells)
        return fastbrain.test(fastbrain.design(10**6, seed=1), maze=world, mazes=5).found

    assert (found(2), found(3)) == (0, 5)


def test_places_may_come_in_any_collection():
    world = giving([[[0] * 9], [0, 4], {(0, 8), (0, 1)}])
    assert fastbrain.test(fastbrain.design(), maze=world, mazes=1).mean_steps == 3


@pytest.mark.parametrize("count", [1, 2, 40, 300])
def test_straight_smell_is_that_of_the_nearest_cheese_and_of_equals_the_first(count):
    cheeses = np.random.default_rng(count).integers((1, 0), (19, 45), size=(count, 2))
    ((mazes, _),) = drawn(open_arena(giving(np.zeros((19, 45)), (0, 0), cheeses), "straight"), 1)
    ground = Ground([[False] * 45] * 19, (0, 0), mazes.cheeses_of(0), "straight")
    assert set(ground.cheeses) == set(map(tuple, cheeses.tolist()))
    for row, column in np.ndindex(19, 45):
        cell = (row + 1) * 47 + column + 1
        assert mazes.smells[cell].tolist() == [ground.smell((row, column), way) for way in range(4)]
        assert mazes.distances[cell] == pytest.approx(ground.distance((row, column)))


@pytest.mark.parametrize(
    ("maze", "cause"),
    [
        ((None,), "None, not a fastbrain.Maze"),
        ((["#.", ".."], (1, 0), (1, 1)), "not as numbers"),
        (([[0, 0], [0]], (0, 0), (0, 1)), "unequal length"),
        (([0, 0], (0, 0), (0, 1)), "walls of shape"),
        (([[0] * 513], (0, 0), (0, 1)), "up to 512"),
        (([[0, 2]], (0, 0), (0, 1)), "from 0 to 1"),
        (([[0, 0]], (0, -1), (0, 1)), "a mouse with a value"),
        (([[0, 0]], (0, 0.5), (0, 1)), "a mouse with a value"),
        (([[0, 0]], (0, 0), (1, 1)), r"a cheese at \(1, 1\)"),
        (([[1, 0]], (0, 0), (0, 1)), "in a wall"),
        (([[0, 0]], (0, 0), []), "not as numbers"),
        (([[0, 0]], (0, 0, 0), (0, 1)), r"not a \(row, column\)"),
        (([[0, 0]], (0, 0), [(0, 1), (0, 0)]), "starts on a cheese"),
        (([[0, 1, 0]], (0, 0), (0, 2)), "no path"),
        (([[0, 0]], (0, 0), (0, 1), np.full((1, 2, 4), 32)), "from 0 to 27"),
        (([[0, 0]], (0, 0), (0, 1), np.full((1, 2, 4), np.nan)), "from 0 to 27"),
        (([[0, 0]], (0, 0), (0, 1), np.zeros((1, 2))), "smells of shape"),
    ],
)
def test_what_a_world_gives_is_checked(maze, cause):
    with pytest.raises(FastbrainError, match=f"Mine gave .*{cause}"):
        fastbrain.test(fastbrain.design(), maze=giving(*maze), mazes=1)


def test_a_world_that_ignores_its_generator_is_refused():
    class Wayward(World):
        def maze(self, _):
            return Maze([[0] * 500], (0, 0), (0, random.randrange(1, 500)))

    with pytest.raises(FastbrainError, match="only on the generator"):
        fastbrain.evolve(maze=Wayward())


def test_each_world_is_listed_under_the_name_that_a_run_saves():
    assert [arena_type.name for arena_type in WORLDS.values()] == list(WORLDS)
