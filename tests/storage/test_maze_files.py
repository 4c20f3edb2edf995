"""Maze files in every form, as people save them."""

import io
import os
import re
import struct
import textwrap
import zlib
from itertools import count
from pathlib import Path

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from matplotlib.figure import Figure
from PIL import ExifTags, Image, ImageDraw, ImageOps

import fastbrain
from fastbrain import FastbrainError
from fastbrain.runs.brain_source import open_arena
from fastbrain.storage.mazes import read_maze
from fastbrain.worlds.drawn import DrawnMaze
from support import DATA, PUBLISHED, ROOT, posix_only

CLEAN = "#########\n#M..#...#\n###.#.#.#\n#.....#C#\n#########\n"
SPACED = "".join(" ".join(row) + "\n" for row in CLEAN.split())
BITS = SPACED.translate(str.maketrans("#.MC", "10SE"))
NUMBERED = "".join(f"{at},{row}\n" for at, row in enumerate(BITS.replace(" ", ",").split()))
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


def png(picture, **options):
    picture.save(content := io.BytesIO(), "PNG", **options)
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
    ",0,1,2,3,4,5,6,7,8\n" + NUMBERED,
    NUMBERED,
    *(BITS.translate(str.maketrans({"S": "2", "E": "3", " ": between})) for between in ("", " ", ",")),
    "".join("{" + ",".join(row.split()) + "},\n" for row in BITS.splitlines()),
    *(SPACED.replace(" ", between) for between in (",", ", ", ";", "\t")),
    SPACED.replace(" ", ",").replace(".", " "),
    *(CLEAN.translate(str.maketrans("#.MC", symbols)) for symbols in ("XOAB", "X.SE", "x sg")),
    SPACED.translate(str.maketrans("#. ", "XO,")),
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
        ("XOXAX\nXOOOX\nXBXOX", "#.#M# #...# #C#.#"),
        ("0,1,2,0,1\n3,0,0,0,1", ".#M.# C...#"),
        ("121\n101\n131", "#M# #.# #C#"),
        (",0,1\n0,0,0\n1,1,0", ".. #."),
        ("00000\n00100\n00100\n00000", "..... ..#.. ..#.. ....."),
        (MAP, "###. ...#"),
        (MAP.removeprefix("type octile\n"), "###. ...#"),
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
    except FastbrainError as error:
        assert re.search("no path leads|walled in|no two open cells", str(error))
        assume(False)
    assert maze(drawn.text) == drawn


@given(st.lists(st.sampled_from([*"#. \n\n\t,;[0123%PSGMX|o+-", "---", "o---o", "map", MAP]), max_size=12))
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


@pytest.mark.parametrize("rows", ["#.# #.# ###", "#.# ... ###", "... ...", "....", "..... ..... .#.#. ....."])
def test_a_picture_without_just_two_gaps_has_no_marks(maze, rows):
    picture = Image.fromarray(np.array([[cell == "." for cell in row] for row in rows.split()]))
    assert maze(png(picture)).text.split() == rows.split()


WINDING = "#M####### #.#.....# #.#.###.# #...#...# #####.### #.......# #######C#"
WALLS = np.array([[cell == "#" for cell in row] for row in WINDING.split()])


def drawn(wall, room=None, walls=WALLS):
    """Even rows and columns are `wall` pixels wide, and odd ones `room`."""
    heights, widths = (np.resize([wall, room or wall], side) for side in walls.shape)
    return Image.fromarray(np.uint8(255) * ~walls.repeat(heights, axis=0).repeat(widths, axis=1))


def with_margin(picture, colour="white"):
    return ImageOps.expand(picture, (3, 17, 0, 8), colour)


def with_grid_lines(brightness):
    pixels = np.array(drawn(10))
    pixels[::10] = pixels[:, ::10] = brightness
    return Image.fromarray(pixels)


def with_spots(*places):
    picture = drawn(2, 14).convert("RGB")
    for (x, y), colour in zip(places, ("red", "green", "blue"), strict=False):
        ImageDraw.Draw(picture).circle((x, y), 4, colour)
    return picture


def plotted(colours, axes):
    figure = Figure(figsize=(4, 3))
    plot = figure.subplots()
    plot.imshow(WALLS, cmap=colours)
    plot.axis(axes)
    figure.savefig(content := io.BytesIO())
    return Image.open(content)


PICTURES = {
    "wide cells": lambda: drawn(10),
    "wider than 512 pixels": lambda: drawn(64),
    "thin walls": lambda: drawn(2, 14),
    "walls of one pixel": lambda: drawn(1, 5),
    "a margin round single pixels": lambda: ImageOps.expand(drawn(1), 1, "white"),
    "an uneven margin": lambda: with_margin(drawn(3, 11)),
    "oblong cells": lambda: drawn(1).resize((81, 35), Image.Resampling.NEAREST),
    "cells of 4.4 pixels": lambda: drawn(1).resize((40, 31), Image.Resampling.NEAREST),
    "smoothed": lambda: with_margin(drawn(10)).resize((131, 134), Image.Resampling.LANCZOS),
    "smoothed thin walls": lambda: with_margin(drawn(2, 14)).resize((117, 127), Image.Resampling.BILINEAR),
    "blue on yellow": lambda: ImageOps.colorize(drawn(7), "navy", "yellow"),
    "imshow": lambda: plotted("binary", "off"),
}


@pytest.mark.parametrize("name", PICTURES)
def test_a_picture_is_read_by_its_cells(maze, name):
    assert maze(png(PICTURES[name]())).text.split() == WINDING.split()


def test_thin_walls_need_not_show_every_line(maze):
    rows = ["#######", "M.....#", "#.#####", "#.....C", "#.#.###", "#.#...#", "#######"]
    rows = [row[:3] + row[3] * 2 + row[3:] for row in rows]
    walls = np.array([[cell == "#" for cell in row] for row in rows])
    assert maze(png(drawn(2, 9, walls))).text.split() == rows


def test_two_coloured_marks_are_the_start_and_the_goal(maze):
    unmarked = WINDING.replace("M", ".").replace("C", ".")
    expected = unmarked.replace("#.#.....#", "#.#M....#").replace("#.......#", "#C......#")
    assert maze(png(with_margin(with_spots((9, 41), (24, 8))))).text.split() == expected.split()
    pixels = drawn(1).convert("RGB")
    pixels.putpixel((3, 1), (255, 0, 0))
    pixels.putpixel((1, 5), (0, 255, 0))
    assert maze(png(pixels)).text.split() == expected.split()


def test_the_largest_picture_of_cells(maze):
    walls = np.random.default_rng(1).random((512, 512)) < 0.3
    expected = ["".join(row) for row in np.where(walls, "#", ".")]
    assert maze(png(drawn(1, walls=walls))).text.split() == expected
    assert maze(png(drawn(3, walls=walls))).text.split() == expected
    with pytest.raises(FastbrainError, match="at most 512 x 512"):
        maze(png(drawn(3, walls=np.vstack([walls, ~walls[-1:]]))))


@pytest.mark.parametrize("border", [0, 1])
def test_a_field_at_a_pixel_to_a_cell_keeps_every_pixel(maze, border):
    walls = np.zeros((40, 50), bool)
    walls[:28, 16] = walls[11:, 33] = walls[5:9, 3:10] = True
    walls = np.pad(walls, border, constant_values=True)
    rows = maze(png(drawn(1, walls=walls))).rows
    assert [[cell == "#" for cell in row] for row in rows] == walls.tolist()


REFUSED_PICTURES = {
    "light grid lines": (lambda: with_grid_lines(200), "light lines could be grid lines"),
    "dark grid lines": (lambda: with_grid_lines(0), "dark grid lines"),
    "light walls": (lambda: drawn(6, walls=~WALLS), "the dark cells or the light ones"),
    "light walls in a dark border": (lambda: drawn(1, walls=~np.pad(WALLS, 1)), "or the light ones"),
    "light walls in a light margin": (lambda: drawn(5, walls=np.pad(~WALLS, 2)), "or the light ones"),
    "light walls in a dark margin": (lambda: with_margin(drawn(6, walls=~WALLS), "black"), "not a grid"),
    "faint walls": (lambda: ImageOps.colorize(drawn(5), "silver", "white"), "walls must be dark"),
    "one mark": (lambda: with_spots((9, 41)), "just two marks"),
    "three marks": (lambda: with_spots((9, 41), (24, 8), (56, 24)), "just two marks"),
    "a mark outside": (lambda: ImageOps.expand(drawn(9).convert("RGB"), (0, 0, 2, 0), "red"), "outside"),
    "imshow with light walls": (lambda: plotted("gray", "off"), "not a grid"),
    "axes": (lambda: plotted("binary", "on"), "not a grid"),
    "tilted": (lambda: drawn(9).rotate(4, Image.Resampling.BICUBIC, True, fillcolor=255), "not a grid"),
    "noise": (
        lambda: Image.fromarray(np.random.default_rng(1).integers(0, 256, (40, 50), np.uint8)),
        "not a grid",
    ),
}


@pytest.mark.parametrize("name", REFUSED_PICTURES)
def test_a_picture_that_is_no_plain_grid_is_refused(maze, name):
    picture, message = REFUSED_PICTURES[name]
    with pytest.raises(FastbrainError, match=message):
        maze(png(picture()))


@pytest.mark.parametrize("margin", [0, 2])
@pytest.mark.parametrize("scales", [(1.2, 1.2), (1.5, 1.5), (1.8, 1.8), (1.4, 2.6)])
def test_an_unevenly_enlarged_maze_is_refused_with_both_readings(maze, scales, margin):
    small = ImageOps.expand(drawn(1), margin, "white")
    picture = small.resize(
        np.rint(np.multiply(small.size, scales)).astype(int).tolist(), Image.Resampling.NEAREST
    )
    with pytest.raises(
        FastbrainError, match=r"\d+ x \d+ cells of one pixel, or 7 x 9 cells unevenly enlarged"
    ):
        maze(png(picture))


@pytest.mark.parametrize("size", [(22, 17), (24, 18)])
def test_four_rooms_unevenly_enlarged_are_refused_for_their_doubled_wall(maze, size):
    walls = np.zeros((13, 17), bool)
    walls[::6] = walls[:, ::8] = True
    walls[6, [3, 12]] = walls[[3, 9], 8] = False
    with pytest.raises(FastbrainError, match="or 13 x 17 cells unevenly enlarged"):
        maze(png(drawn(1, walls=walls).resize(size, Image.Resampling.NEAREST)))


@pytest.mark.parametrize(("tag", "stored"), [(3, "ROTATE_180"), (6, "ROTATE_90"), (2, "FLIP_LEFT_RIGHT")])
def test_a_picture_is_turned_by_its_exif_tag(maze, tag, stored):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = tag
    assert maze(png(drawn(8).transpose(Image.Transpose[stored]), exif=exif)).text.split() == WINDING.split()


def chunk(body):
    return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))


@pytest.mark.parametrize("body", [b"iCCPname\0", b"gAMA", b"eXIfMM\0*\0\0\0\x08\0\x09", b"eXIfnonsense"])
def test_a_damaged_chunk_gets_one_line(maze, body):
    sound = png(drawn(8))
    with pytest.raises(FastbrainError, match="a damaged PNG"):
        maze(sound[:-12] + chunk(body) + sound[-12:])


def test_no_changed_byte_gives_another_maze(maze):
    sound = png(drawn(1))
    for at in range(8, len(sound) - 12):
        with pytest.raises(FastbrainError, match="a damaged PNG"):
            maze(sound[:at] + bytes([sound[at] ^ 4]) + sound[at + 1 :])


@pytest.mark.parametrize(
    ("bit_depth", "channels", "floor"),
    [(2, 1, 1), (4, 1, 3), (8, 1, 9), (16, 1, 900), (8, 3, 9), (16, 3, 900), (16, 3, 256), (16, 3, 9)],
)
def test_a_dark_colour_that_is_transparent_is_floor(maze, bit_depth, channels, floor):
    """Pillow cannot write most of these. The last two differ from the walls in one byte of each sample."""
    samples = (floor * ~WALLS).repeat(channels, axis=1)
    bits = (samples[..., None] >> np.arange(bit_depth)[::-1] & 1).reshape(len(WALLS), -1)
    chunks = [
        b"IHDR" + struct.pack(">IIBB3x", 9, 7, bit_depth, channels - 1),
        b"tRNS" + struct.pack(">H", floor) * channels,
        b"IDAT" + zlib.compress(b"".join(b"\0" + np.packbits(row).tobytes() for row in bits)),
        b"IEND",
    ]
    assert maze(b"\x89PNG\r\n\x1a\n" + b"".join(map(chunk, chunks))).text.split() == WINDING.split()


@pytest.mark.parametrize(
    ("text", "reading"),
    [
        (CLEAN, "5 x 9 cells; start at row 2, column 2; goal at row 4, column 8; shortest path 12 steps"),
        (
            "C..MC",
            "1 x 5 cells; start at row 1, column 4; 2 goals, the first at row 1, column 1; "
            "shortest path 1 step",
        ),
        ("...C", "1 x 4 cells; start at random; goal at row 1, column 4; shortest path at least 3 steps"),
        ("." * 20, "1 x 20 cells; start at random; goal at random; shortest path at least 8 steps"),
    ],
)
def test_a_command_says_once_how_it_read_the_maze(tmp_path, cli, text, reading):
    (tmp_path / "my.maze").write_text(text)
    fastbrain.save(fastbrain.design(seed=1), tmp_path / "my.brain")
    told = cli("test", "my.brain", "--maze", "my.maze", "--mazes", 1).stderr.splitlines()
    assert told.count(f"Read my.maze as {reading}") == 1


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("\n###\n#Mx#", r"line 3, column 3: 'x' is not part of a grid of characters; docs/mazes.md"),
        ("##x#\n#MC#", "line 1, column 3: 'x'"),
        ("..exit\nM..C", "line 1, column 5: 'i' is not"),
        ("inf,1,1\n0,0,0\n1,1,1", "line 1, column 1: 'inf' is not"),
        ("#X##\n#MC#", "line 1, column 2: 'X'"),
        ("XXXX\nXM?C", r"line 2, column 3: '\?' is not part of a grid of X"),
        ("#,#,#\nM,,C\n#,#,#", "line 2, column 2: '' is not"),
        (",#,#\nM,C,", "line 2: a row of 2 cells, where others have 3"),
        ("A b#\n  B#", "line 1, column 3: b beside B"),
        (BITS.translate(str.maketrans("01", "10")), "a wall could be 1 or 0"),
        ("0,1,0,0\n0,1,1,0\n0,0,1,0\n0,0,1,0", "a wall could be 1 or 0"),
        (f"9 5\n1 1\n7 3\n{BITS}", "line 2: cells given by their coordinates are not read"),
        ('cell,E,W,N,S\n"(1, 1)",1,0,0,0\n"(1, 2)",0,1,0,0', "by their coordinates"),
        (f"1 0\n{BITS}", "line 1: a row of 2 cells, where others have 9"),
        (SPACED.replace("C", "?"), r"line 4, column 15: '\?'"),
        ("Dear Sir,\nthank you", "not a maze file; docs/mazes.md"),
        ("M.\n.m", "line 2, column 2: a second start, m"),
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
        ("1,1,1\n0,2,0", "line 2, column 2: a lone 2 could be start or goal"),
        ("1,1,1\n0,4,0", "line 2, column 2: '4' is not part of a grid of 0 and 1"),
        ("1111\n0000\n111", "line 3: a row of 3 cells, where others have 4"),
        (POSTS.replace("|   |     G", "|  |      G"), r"line 4, column 3: '  \|' is not"),
        (POSTS.replace("|   |     G |\n", ""), "line 4: every other line"),
        (POSTS[:-14], "line 6: a row of posts must follow"),
        (MAP.replace("height 2", "height 3"), "says 3 x 4 cells, but it has 2 x 4"),
        ("." * 513, "line 1, column 513: a maze has at most 512"),
        (".\n" * 513, "line 513, column 1: a maze has at most 512"),
        ("0," * 513, "column 513: a maze has at most 512"),
        ("+--" * 256 + "+", "at most 512"),
        (".\n" * 10**6, "at most 512"),
        (png(Image.new("1", (513, 2))), "at most 512 x 512"),
        (png(Image.new("1", (6001, 2)))[:41], "2 x 6,001 pixels, but the limit is 6,000 a side"),
        (png(Image.new("1", (9, 9)))[:45], "a damaged PNG"),
        (png(Image.new("1", (9, 9))) + bytes(4_000_000), "larger than 4,000,000 bytes"),
    ],
    ids=lambda value: ascii(value[:20]),
)
def test_a_bad_maze_names_its_cause(maze, content, message):
    with pytest.raises(FastbrainError, match=message):
        maze(content)
