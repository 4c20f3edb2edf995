import textwrap

import numpy as np
import pytest

import fastbrain
from fastbrain import FastbrainError
from fastbrain.api.subjects import open_arena
from fastbrain.base.streams import Stream
from fastbrain.worlds.open_field import OpenField
from fastbrain.worlds.walls import GeneratedWalls
from reference import Ground
from support import ROOT

CLEAN = "#########\n#M..#...#\n###.#.#.#\n#.....#C#\n#########\n"


@pytest.fixture
def maze(tmp_path):
    def write(text):
        (tmp_path / "my.maze").write_bytes(text if isinstance(text, bytes) else text.encode())
        return open_arena(tmp_path / "my.maze")

    return write


def starts(arena, count=300):
    """Each drawn maze's mouse, cheese, steps between them, and tick limit."""
    for mazes in arena.batches(arena.draw_tickets(Stream(1), count)):
        for index, record in enumerate(mazes.records):
            mouse, cheese = mazes.position(record["start"]), mazes.position(record["cheese"])
            steps = Ground(mazes.walls_of(index).tolist(), mouse, [cheese]).steps[mouse]
            yield mouse, cheese, steps, record["tick_limit"]


def test_the_open_exam_is_every_maze_once_in_shuffled_order():
    tickets = OpenField().exam_tickets(Stream(1))
    mazes = OpenField().mazes(tickets)
    mouse, cheese = (
        np.array(np.divmod(mazes.records[who], mazes.shape[1])) - 1 for who in ("start", "cheese")
    )
    assert np.unique(np.concatenate([mouse, cheese]), axis=1).shape == (4, 256_036)
    assert (mouse.min(), mouse.max(), cheese.min(), cheese.max(), abs(mouse - cheese).min()) == (
        2,
        27,
        2,
        27,
        4,
    )
    assert not np.array_equal(tickets, OpenField().exam_tickets(Stream(2)))


def test_generated_mazes_are_perfect_and_all_different():
    mazes = GeneratedWalls().mazes(GeneratedWalls().draw_tickets(Stream(1), 40))
    grids = [mazes.walls_of(index) for index in range(40)]
    assert len({grid.tobytes() for grid in grids}) == 40
    for grid in grids:
        assert grid.shape == (31, 31)
        assert not grid[1::2, 1::2].any()
        # 225 rooms joined by 224 doors, all connected, is a tree.
        assert (~grid).sum() == len(Ground(grid.tolist(), (1, 1), [(1, 1)]).steps) == 225 + 224


def test_generated_starts_are_8_to_60_steps_away():
    drawn = list(starts(GeneratedWalls(), 500))
    assert {steps for _, _, steps, _ in drawn} == set(range(8, 61))
    assert all(limit == 150 * steps for _, _, steps, limit in drawn)


def test_without_walls_the_smell_is_the_open_fields(maze):
    field = [["."] * 30 for _ in range(30)]
    field[2][27] = "C"
    mazes = maze("\n".join(map("".join, field))).mazes(np.zeros(1, np.int64))
    rows, columns = np.indices((30, 30))
    expected = np.stack([rows - 2, 2 - rows, columns - 27, 27 - columns], axis=-1).clip(0)
    assert np.array_equal(mazes.smells.reshape(32, 32, 4)[1:-1, 1:-1], expected)


@pytest.mark.parametrize(
    "variant",
    [
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        "\ufeff" + CLEAN,
        CLEAN.lower(),
        CLEAN.replace(".", " "),
        f"\n \n{CLEAN}\n\n",
        CLEAN.replace("\n", " \t\n\n"),
        CLEAN.rstrip(),
        textwrap.indent(CLEAN, "    "),
        textwrap.indent(CLEAN, "\t"),
        CLEAN.replace("#C#", "#C"),
    ],
)
def test_a_maze_as_people_save_it(maze, variant):
    assert maze(variant).text == CLEAN


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\n###\n#Mx#", r"line 3, column 3: 'x' is not"),
        ("M.\n.m", "line 2, column 2: a second M"),
        ("C.C", "line 1, column 3: a second C"),
        ("M.#.C", "line 1, column 5: no path"),
        ("..#M#", "line 1, column 4: the mouse is walled in"),
        (".#.", "no two open cells"),
        ("\n\n", "empty"),
        (b"\x89PNG\r\n\0", "binary"),
        ("." * 513, "line 1, column 513: a maze has at most 512"),
        (".\n" * 513, "line 513, column 1: a maze has at most 512"),
    ],
)
def test_a_bad_maze_names_its_cause(maze, text, message):
    with pytest.raises(FastbrainError, match=message):
        maze(text)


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
def test_what_is_left_out_is_drawn_connected_and_far_apart(maze, text, expected):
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


def test_the_largest_maze_plays(maze):
    arena = maze("\n".join(["." * 512] * 512))
    assert fastbrain.test(fastbrain.design(10**6, seed=1), maze=arena, mazes=5, seed=1).found == 5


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
