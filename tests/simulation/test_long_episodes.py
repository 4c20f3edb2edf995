"""Watching a maze that lasts for millions of ticks."""

import re
import sys
import time
from pathlib import Path

import pytest

import fastbrain
from fastbrain import model
from fastbrain.runs.brain_source import open_arena
from fastbrain.simulation import recording
from fastbrain.views.animation import boards_at, pace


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
    monkeypatch.setattr(recording, "_THINNING_INTERVAL", 1000)
    monkeypatch.setattr(recording, "_SPANS", 256)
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
