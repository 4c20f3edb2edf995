"""Maze files in every form, as people save them."""

import io
import os
import textwrap
from itertools import count
from pathlib import Path

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from PIL import Image

import fastbrain
from fastbrain import FastbrainError
from fastbrain.runs.brain_source import open_arena
from fastbrain.storage.mazes import read_maze
from fastbrain.worlds.drawn import DrawnMaze
from support import DATA, PUBLISHED, ROOT, posix_only

CLEAN = "#########\n#M..#...#\n###.#.#.#\n#.....#C#\n#########\n"
SPACED = "".join(" ".join(row) + "\n" for row in CLEAN.split())
BITS = SPACED.translate(str.maketrans("#.MC", "10SE"))
POSTS = (DATA / "mazes" / "micromouse.txt").read_text()
MAP = "type octile\nheight 2\nwidth 4\nmap\nTWO.\nSG.@\n"


@pytest.fixture(scope="module")
def maze(tmp_path_factory):
    folder, numbers = tmp_path_factory.mktemp("mazes"), count()

    def write(content):
        path = folder / f"{next(numbers)}.maze"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return open_arena(path)

    return write


def steps_in(arena):
    return fastbrain.test(fastbrain.design(seed=1), maze=arena, mazes=1).mean_steps


def png(picture):
    picture.save(content := io.BytesIO(), "PNG")
    return content.getvalue()


@pytest.mark.parametrize(
    ("name", "steps"),
    {
        "spaced.maze": 6, "blank-row.maze": 6, "trailing-floor.maze": 10, "two-goals.maze": 2,
        "micromouse.txt": 10, "start-end.txt": 9, "a-b.txt": 9, "pacman.lay": 6, "zero-one.csv": 4,
        "blocks.txt": 4, "picture.png": 9,
    }.items(),
)  # fmt: skip
def test_a_samples_shortest_path(name, steps):
    assert steps_in(DATA / "mazes" / name) == steps


def test_the_other_samples():
    def text(name):
        return open_arena(DATA / "mazes" / name).text

    assert text("micromouse.txt") == "#######\n#...#C#\n#.#.#.#\n#.#..C#\n#.#####\n#M....#\n#######\n"
    assert text("plus.map") == text("micromouse.txt").replace("M", ".").replace("C", ".")
    assert text("grid.map") == ".#...\n.#.#.\n...#.\n"
    assert text("picture.png") == text("start-end.txt")
    assert text("utf-16.maze") == (ROOT / "examples" / "corridors.maze").read_text()
    with pytest.raises(FastbrainError, match="line 4, column 7: no path"):
        text("spaced-sealed.maze")


@pytest.mark.skipif(not (PUBLISHED / "samples").exists(), reason="needs the public samples")
def test_public_mazes():
    contest, benchmark = (
        open_arena(PUBLISHED / "samples" / "public" / name)
        for name in ("apec2019.txt", "random-32-32-10.map")
    )
    assert ([*map(len, contest.rows)], contest.text.count("C"), steps_in(contest)) == ([33] * 33, 4, 210)
    assert ([*map(len, benchmark.rows)], benchmark.text.count(".")) == ([32] * 32, 922)


FORMS = [
    CLEAN,
    CLEAN.lower(),
    CLEAN.replace(".", " "),
    CLEAN.replace(".", "\N{NO-BREAK SPACE}"),
    CLEAN.replace("#C#", "#C"),
    CLEAN.translate(str.maketrans("#.MC", "█ SG")),
    CLEAN.translate(str.maketrans("#.MC", "% P.")).replace("P  ", "PGo"),
    SPACED,
    SPACED.replace(".", " "),
    *(BITS.replace(" ", between) for between in ("", " ", "  ", ",", ", ", ";", "\t")),
    "".join('"' + '","'.join(row.split()) + '",,\n' for row in BITS.splitlines()) + ",,,,\n",
    BITS.replace("0", "0E+00").replace("1", "1.000000e+00"),
    "0,1,2,3,4,5,6,7,8\n" + BITS.replace(" ", ","),
    "+---+---+---+---+\n| S     |       |\n+---+   +   +   +\n|           | G |\n+---+---+---+---+\n",
    "o--o--o--o--o\n|S    |     |\no--o  o  o  o\n|        | E|\no--o--o--o--o\n",
]


@pytest.mark.parametrize("text", FORMS)
def test_a_maze_as_people_save_it(maze, text):
    for variant in [
        text,
        text.replace("\n", "\r\n").encode("utf-16"),
        text.replace("\n", "\r"),
        "\ufeff" + text.rstrip(),
        f"\n \n{text}\n\n",
        text.replace("\n", "  \n"),
        text.replace("\n", " \t\n\n"),
        text.replace("\n", "\n \n"),
        textwrap.indent(text, "    "),
        textwrap.indent(text, "\t"),
        f"5 9\n{text}",
        f"# Maze 1, 100% hard\n======\n9x5\n\n{text}\nDrawn on 1 May.\n",
    ]:
        assert maze(variant).text == CLEAN, variant


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("M   C", "M...C"),
        ("M . C", "M.C"),
        ("M    \n  #  \n    C", "M.... ..#.. ....C"),
        ("M  #\n \n#  C", "M..# .... #..C"),
        ("M..#\n \n#..C", "M..# #..C"),
        (" M..#\n \n #..C", ".M..# .#..C"),
        ("M.  \n...C", "M.## ...C"),
        ("M      \n#  C", "M... #..C"),
        ("M #  \n C#  ", "M.# .C#"),
        ("CCC\n.M.\nC", "CCC .M. C##"),
        ("10\n" + "0" * 10, "." * 10),
        ("10\n00", "#. .."),
        (MAP, "###. ...#"),
        (f"A title\n{MAP}", "###. ...#"),
        ("+ S +---+\n|        \n+---+---+", "#M### #.... #####"),
        (f"{POSTS}\n16\n(c) 1 o---o", "####### #...#C# #.#.#.# #.#..C# #.##### #M....# #######"),
    ],
)
def test_what_a_file_means(maze, text, rows):
    assert maze(text).text.split() == rows.split()


@given(
    st.integers(1, 7).flatmap(
        lambda width: st.lists(st.text("#..C", min_size=width, max_size=width), min_size=1)
    ),
    st.integers(0, 30),
)
def test_the_copy_that_a_run_keeps_reads_back_as_the_same_maze(maze, rows, mouse):
    cells = [*"\n".join(rows)]
    if cells[mouse : mouse + 1] not in ([], ["\n"]):
        cells[mouse] = "M"
    drawn = DrawnMaze(file="x", rows="".join(cells).split())
    try:
        _ = drawn.plan
    except FastbrainError:
        assume(False)
    assert maze(drawn.text) == drawn


@given(st.lists(st.sampled_from([*"#. \n\n\t,01%PSGM|o+-", "---", "o---o", "map", MAP]), max_size=12))
def test_any_text_gives_a_maze_or_one_line(maze, pieces):
    try:
        assert set(maze("".join(pieces)).text) <= set("#.MC\n")
    except FastbrainError as error:
        assert ".maze" in str(error) and "\n" not in str(error)


@posix_only
def test_a_maze_from_a_pipe():
    reader, writer = os.pipe()
    with os.fdopen(reader), os.fdopen(writer, "w") as pipe:
        pipe.write(CLEAN)
        pipe.close()
        assert read_maze(Path(f"/dev/fd/{reader}")).text == CLEAN


@pytest.mark.parametrize("mode", ["1", "L", "P", "RGB", "RGBA", "I;16"])
def test_a_picture_in_any_mode(maze, mode):
    is_light = np.array([[0, 0, 0, 0, 0], [1, 1, 1, 1, 0], [0, 0, 0, 1, 0], [0, 1, 1, 1, 0]], np.uint8)
    grey = 60 + 140 * is_light
    picture = {
        "1": Image.fromarray(is_light.astype(bool)),
        "RGBA": Image.fromarray(np.dstack([0 * grey] * 3 + [255 - 255 * is_light])),
        "I;16": Image.fromarray(grey * np.uint16(257)),
    }.get(mode) or Image.fromarray(grey).convert(mode)
    assert maze(png(picture)).text == "#####\nM...#\n###.#\n#.C.#\n"


@pytest.mark.parametrize("rows", ["#.# #.# ###", "#.# ... ###", "... ...", "...."])
def test_a_picture_without_just_two_gaps_has_no_marks(maze, rows):
    picture = Image.fromarray(np.array([[cell == "." for cell in row] for row in rows.split()]))
    assert maze(png(picture)).text.split() == rows.split()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("\n###\n#Mx#", r"line 3, column 3: 'x' is not part of a grid of characters; docs/mazes.md"),
        ("##x#\n#MC#", "line 1, column 3: 'x'"),
        ("..exit\nM..C", "line 1, column 4: 'x'"),
        ("inf,1,1\n0,0,0\n1,1,1", "line 1, column 1: 'inf' is not"),
        ("XXXX\nXMCX", "line 1, column 1: 'X'"),
        (SPACED.replace("C", "?"), r"line 4, column 15: '\?'"),
        ("Dear Sir,\nthank you", "not a maze file; docs/mazes.md"),
        ("M.\n.m", "line 2, column 2: a second M"),
        ("M.#.C", "line 1, column 5: no path"),
        ("..#M#", "line 1, column 4: the mouse is walled in"),
        (".#.", "no two open cells"),
        ("\n \n", "empty"),
        (b"\xff\xd8\xff\xe0\0", "binary"),
        ("S..E..G", "column 7: the way could be from S to E or from S to G"),
        ("M..E", "from M to C or from S to E"),
        (CLEAN.replace("M.", "M%"), "a Pac-Man layout or a grid of characters"),
        ("%%%%\n%SG%\n%%%%", "a Pac-Man layout or a grid of characters"),
        ("M # #\n    C", "a space between cells, or floor in every other column"),
        ("1,1,1\n0,,0\n1,1,1", "line 2, column 2: '' is not"),
        ("1,1,1\n0,2,0", "line 2, column 2: '2' is not part of a grid of 0 and 1"),
        ("1111\n0000\n111", "line 3: a row of 3 cells, where the first has 4"),
        (POSTS.replace("|   |     G", "|  |      G"), r"line 4, column 3: '  \|' is not"),
        (POSTS.replace("|   |     G |\n", ""), "line 4: every other line"),
        (POSTS[:-14], "line 6: a row of posts must follow"),
        (MAP.replace("height 2", "height 3"), "says 3 x 4 cells, but it has 2 x 4"),
        ("." * 513, "line 1, column 513: a maze has at most 512"),
        (".\n" * 513, "line 513, column 1: a maze has at most 512"),
        ("0," * 513, "column 513: a maze has at most 512"),
        ("+--" * 256 + "+", "at most 512"),
        (".\n" * 10**6, "at most 512"),
        (png(Image.new("1", (513, 2)))[:41], "2 x 513 pixels, each a cell, but a maze has at most 512"),
        (png(Image.new("1", (9, 9)))[:45], "a damaged PNG"),
        (png(Image.new("1", (9, 9))) + bytes(4_000_000), "larger than 4,000,000 bytes"),
    ],
    ids=lambda value: ascii(value[:20]),
)
def test_a_bad_maze_names_its_cause(maze, content, message):
    with pytest.raises(FastbrainError, match=message):
        maze(content)
