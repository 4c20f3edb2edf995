"""Recording a maze to show it, even one that lasts for millions of ticks."""

import re
import sys
import time
from itertools import pairwise
from pathlib import Path

import pytest

import fastbrain
from fastbrain import model
from fastbrain.base.streams import Purpose, Stream
from fastbrain.runs.brain_source import open_arena
from fastbrain.simulation import recording
from fastbrain.simulation.exam import BLOCK
from fastbrain.simulation.recording import Recorder
from fastbrain.simulation.wiring import Wiring
from fastbrain.simulation.workers import Workers
from fastbrain.views.animation import boards_at, pace
from fastbrain.worlds.open_field import OpenField
from support import (
    random_brain,
)


def winding_maze(folder, side):
    turns = ("." * side, "#" * (side - 1) + ".", "." * side, "." + "#" * (side - 1))
    text = "\n".join(turns * (side // 4))
    (folder / "winding.maze").write_text("M" + text[1:-side] + "C" + text[1 - side :])
    return folder / "winding.maze"


def test_thinning_changes_next_to_nothing_that_is_shown(tmp_path, monkeypatch):
    def record():
        arena = open_arena(winding_maze(tmp_path, 64))
        (episode,) = recording.Recorder(fastbrain.design(seed=1), arena, 1, model.NAMES).episodes(1)
        return episode

    whole = record()
    monkeypatch.setattr(recording, "THINNING_INTERVAL", 1000)
    monkeypatch.setattr(recording, "THINNING_SPANS", 256)
    thin = record()
    assert len(thin.firings) < len(whole.firings) / 2
    for (frame, board), (true_frame, true_board) in zip(
        boards_at(thin, pace([thin], 1, 9)), boards_at(whole, pace([whole], 1, 9)), strict=True
    ):
        assert frame.moves == pytest.approx(true_frame.moves, abs=5)
        assert frame.fired == true_frame.fired
        assert (board != true_board).sum() <= 2
    assert (frame.moves, frame.mouse, board.tolist()) == (
        true_frame.moves,
        whole.cheeses[0],
        true_board.tolist(),
    )


@pytest.mark.skipif(sys.platform != "linux", reason="the peak is read as Linux reports it")
def test_the_largest_maze_is_watched_in_500_megabytes(tmp_path, start, finished_run):
    with (tmp_path / "map").open("w") as output:
        process = start(
            "watch",
            finished_run,
            "--maze",
            winding_maze(tmp_path, 512),
            "--mazes",
            1,
            "--seed",
            1,
            stdout=output,
        )
    peak = 0
    while process.poll() is None:
        if match := re.search(r"VmHWM:\s+(\d+) kB", Path(f"/proc/{process.pid}/status").read_text()):
            peak = int(match[1]) * 1024
        time.sleep(0.02)
    assert re.search(r"\d,\d{3},\d{3} moves", (tmp_path / "map").read_text())
    assert 0 < peak < 500e6


@pytest.mark.parametrize("ticks_per_frame", [1, 7])
def test_frames_add_up_to_the_maze(ticks_per_frame):
    for take in Recorder(random_brain(1, 500, wired=3).hand_wired(), OpenField(), 1, model.NAMES).episodes(3):
        frames = list(take.frames_at([*range(0, take.ticks, ticks_per_frame), take.ticks]))
        path = [take.start, *(step for frame in frames for step in frame.steps)]
        assert (frames[0].mouse, frames[-1].mouse, frames[-1].moves) == (
            take.start,
            *take.cheeses,
            len(path) - 1,
        )
        assert all(abs(a - c) + abs(b - d) <= 1 for (a, b), (c, d) in pairwise(path))
        assert all(bool(frame.steps) == bool(frame.fired & {*model.MOTORS}) for frame in frames)


@pytest.mark.parametrize(("maze", "mazes"), [("open", None), ("open", 2000), ("fence", 700)])
def test_a_retake_is_the_tests_own_maze(maze, mazes):
    brain, arena = random_brain(3, 60, degrees=(1, 3)), open_arena(maze)
    with Workers(1) as workers:
        exam, rows = arena.exam(Wiring.of(brain), Stream(7).branch(Purpose.EXAM), mazes), []
        for batch in exam.sit_for_rows(workers, lambda *_: None):
            if len(rows := [*rows, *batch]) > BLOCK + 100:
                break
    for row in (rows[0], rows[BLOCK - 1], rows[BLOCK], rows[BLOCK + 100]):
        take = Recorder(brain, arena, 7, model.NAMES).episode_of_test(int(row["maze"]), mazes)
        (last,) = take.frames_at([take.ticks])
        assert (take.ticks, take.score, last.moves) == (row["ticks"], row["score"], row["moves"])
        assert (*take.start, *last.mouse) == row[
            ["start_row", "start_column", "end_row", "end_column"]
        ].item()
