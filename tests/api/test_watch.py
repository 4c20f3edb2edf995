import io
import os
import re

import pytest
from PIL import Image, ImageSequence

import fastbrain
from fastbrain import FastbrainError
from support import (
    HAND_WIRES,
    ROOT,
    posix_only,
    wired,
)


def test_watch_off_a_terminal_prints_each_path_once(cli, finished_run):
    output = cli("watch", finished_run, "--seed", 1, "--mazes", 2).stdout
    assert len(re.findall(r"Maze \d: found the cheese", output)) == 2
    assert (output.count("\n"), output.count("S"), "\x1b" in output) == (2 * 32, 2, False)


@posix_only
def test_watch_on_a_terminal_lights_the_sensors(start, finished_run):
    ours, theirs = os.openpty()
    process = start(
        "watch", finished_run, "--mazes", 1, "--speed", 400, stdout=theirs, env={"TERM": "xterm-256color"}
    )
    os.close(theirs)
    screen = b""
    with io.FileIO(ours) as terminal:
        while b"found the cheese" not in screen:
            screen += terminal.read(65536)
    assert all(part.encode() in screen for part in ("▀", "Sensors", "(*)", "( )"))
    assert screen.count(b"Maze 1") > 2
    process.kill()


@pytest.mark.parametrize("maze", ["open", "walls", ROOT / "examples" / "rooms.maze"])
@pytest.mark.slow
def test_a_gif_moves_and_pulses(tmp_path, cli, finished_run, maze):
    cli("watch", finished_run, "--gif", "mouse.gif", "--seed", 1, "--maze", maze)
    assert (tmp_path / "mouse.gif").stat().st_size < 2_000_000
    with Image.open(tmp_path / "mouse.gif") as gif:
        arenas, circuits = set(), set()
        for frame in ImageSequence.Iterator(gif):
            arenas.add(hash(frame.convert("RGB").crop((0, 40, 400, gif.height)).tobytes()))
            circuits.add(hash(frame.convert("RGB").crop((400, 40, gif.width, gif.height)).tobytes()))
    assert len(arenas) > 3 < len(circuits)


def test_watch_plays_the_first_miss_of_a_test(capsys):
    brain = wired(10**4, {5: (0,), 6: (1,), 7: (2,)})
    miss = fastbrain.test(brain, seed=4, mazes=3000).first_miss
    fastbrain.watch(brain, seed=4, mazes=3000, missed=True)
    assert re.findall(r"Maze (\S+): (\w+)", capsys.readouterr().out) == [(f"{miss:,}", "missed")]
    with pytest.raises(FastbrainError, match="no miss to watch"):
        fastbrain.watch(wired(10**6, HAND_WIRES), seed=4, mazes=100, missed=True)


@pytest.mark.slow
def test_two_mice_run_the_same_mazes_side_by_side(tmp_path):
    def halves(brain):
        fastbrain.watch(brain, tmp_path / "two.gif", seed=1, mazes=1, maze="walls", beside="hand-wired")
        with Image.open(tmp_path / "two.gif") as gif:
            middle = gif.width // 2
            for frame in (0, gif.n_frames - 1):
                gif.seek(frame)
                left, right = (gif.convert("RGB").crop((x, 62, x + middle, gif.height)) for x in (0, middle))
                yield left.tobytes() == right.tobytes()

    assert list(halves(wired(10**4, HAND_WIRES))) == [True, True]
    assert list(halves(wired(10**4, {}))) == [True, False]
    with pytest.raises(FastbrainError, match="only in a GIF"):
        fastbrain.watch(wired(100, HAND_WIRES), beside=wired(100, {}))
