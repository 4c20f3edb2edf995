import numpy as np
import pytest

import fastbrain
from fastbrain.worlds import drawn
from fastbrain.worlds.drawn import DrawnMaze
from reference import Ground, starts
from support import ROOT

CLEAN = "#########\n#M..#...#\n###.#.#.#\n#.....#C#\n#########\n"


def maze(text):
    return DrawnMaze(file="my.maze", rows=text.split())


def test_without_walls_the_smell_is_the_open_fields():
    field = [["."] * 30 for _ in range(30)]
    field[2][27] = "C"
    mazes = maze("\n".join(map("".join, field))).games(np.zeros(1, np.int64))
    rows, columns = np.indices((30, 30))
    expected = np.stack([rows - 2, 2 - rows, columns - 27, 27 - columns], axis=-1).clip(0)
    assert np.array_equal(mazes.smells.reshape(32, 32, 4)[1:-1, 1:-1], expected)


@pytest.mark.parametrize("share_of_walls", [0.1, 0.4, 0.55])
def test_an_unmarked_cheese_may_be_wherever_a_mouse_can_be_far_enough(share_of_walls, monkeypatch):
    walls = np.random.default_rng(1).random((9, 11)) < share_of_walls
    text = "\n".join(map("".join, np.where(walls, "#", ".")))
    places = list(map(tuple, np.argwhere(~walls).tolist()))
    reach = {place: min(8, max(Ground(walls.tolist(), place, [place]).steps.values())) for place in places}
    found = list(starts(maze(text), 700))
    assert {cheese for _, cheese, _, _ in found} == {
        place for place in places if reach[place] == max(reach.values())
    }
    monkeypatch.setattr(drawn, "CELLS_KEPT", 0)
    assert list(starts(maze(text), 100)) == found[:100]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("M.........C", {(0, 10)}),
        ("M..........", {(0, 8), (0, 9), (0, 10)}),
        ("..........C", {(0, 10), (1, 10), (2, 10)}),
        ("..........", {(0, 8), (0, 9), (1, 9), (8, 0), (9, 0), (9, 1)}),
        ("....#..", {(0, 3), (3, 0)}),
        (".M..#..........", {(1, 3)}),
    ],
)
def test_what_is_left_out_is_drawn_connected_and_far_apart(text, expected):
    arena = maze(text)
    assert {(mouse[1], cheese[1]) for mouse, cheese, _, _ in starts(arena)} == expected
    assert fastbrain.test(fastbrain.design(seed=1), maze=arena, mazes=600, seed=1).distinct_starts == len(
        expected
    )


@pytest.mark.parametrize("name", ["walls", *map(str, sorted((ROOT / "examples").glob("*.maze")))])
def test_the_hand_wired_brain_solves_it_on_any_thread_count(name):
    brain = fastbrain.design(10**6, seed=1)
    one, two = (fastbrain.test(brain, maze=name, mazes=1500, seed=1, threads=threads) for threads in (1, 2))
    assert one == two
    assert one.found == 1500


def test_the_largest_maze_plays():
    arena = maze("\n".join(["." * 512] * 512))
    assert fastbrain.test(fastbrain.design(10**6, seed=1), maze=arena, mazes=5, seed=1).found == 5


@pytest.mark.slow
def test_a_run_keeps_its_own_maze(tmp_path, cli):
    (tmp_path / "my.maze").write_text(CLEAN)
    cli(
        "evolve",
        "--nodes",
        "1M",
        "--seed",
        1,
        "--maze",
        "my.maze",
        "--out",
        "run",
        "--generations",
        2,
        code=3,
    )
    (tmp_path / "my.maze").unlink()
    closing = cli("resume", "run", "--generations", 5000, "--quiet").stdout
    assert "20,000 of 20,000 mazes won in my.maze (100.0%), from 1 distinct start" in closing
    assert "in my.maze" in cli("test", "run", "--mazes", 10).stdout
    assert "in the open field" in cli("test", "run", "--mazes", 10, "--maze", "open").stdout
