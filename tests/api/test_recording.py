"""record, and test's row for each maze."""

import json
import tracemalloc
from collections import Counter

import numpy as np
import pandas as pd
import pytest

import fastbrain
from fastbrain import FastbrainError, Maze, World
from fastbrain.simulation import maze_player, recording
from fastbrain.simulation.maze_player import MazePlayer
from reference import ReferenceMouse, open_ground
from support import DATA, ROOT, dictate_noise, random_brain, wired

# 30 is a dead end, and no sensor reaches 40.
SMALL = wired(10**6, {5: (0, 30), 6: (1,), 7: (700,), 700: (2,), 8: (3,), 40: (3,)})


class TwoCheeses(World):
    exam_size = 40

    def maze(self, random):
        return Maze(
            np.zeros((int(random.integers(3, 9)), 12)), (2, int(random.integers(2, 10))), [(0, 0), (0, 11)]
        )


def table(path):
    return pd.read_csv(path).to_dict("list")


def columns(array):
    return pd.DataFrame(array).to_dict("list")


@pytest.mark.parametrize(
    "world",
    [
        {"mazes": 1100},
        {"mazes": 30, "maze": "walls", "smell": "straight"},
        {"mazes": 30, "maze": "fence", "numb": "left"},
        {"mazes": 10, "maze": ROOT / "examples" / "rooms.maze"},
        {"mazes": None, "maze": TwoCheeses()},
    ],
    ids=["open", "walls", "fence", "file", "own"],
)
@pytest.mark.parametrize("brain", [SMALL, random_brain(1, 40), random_brain(2, 900, wired=40)], ids=repr)
def test_a_recording_is_the_test_row_for_row(tmp_path, brain, world):
    score = fastbrain.test(brain, seed=5, threads=3, out=tmp_path / "mazes.csv", **world)
    assert score == fastbrain.test(brain, seed=5, **world)
    rows = pd.read_csv(tmp_path / "mazes.csv")
    assert (rows.maze.tolist(), rows.found.sum()) == ([*range(1, score.mazes + 1)], score.found)
    means = [score.mean_score, score.mean_moves, score.mean_ticks, score.mean_steps]
    assert rows[["score", "moves", "ticks", "steps"]].mean().tolist() == pytest.approx(means, abs=1e-6)
    on_cheese = (rows.end_row == rows.cheese_row) & (rows.end_column == rows.cheese_column)
    assert on_cheese.tolist() == rows.found.tolist()

    for voltages in False, True:
        seen = fastbrain.record(brain, seed=5, neurons="motors", voltages=voltages, **world)
        assert np.allclose(pd.DataFrame(seen.mazes).astype(float), rows, rtol=0, atol=1e-6)
        assert np.bincount(seen.spikes["maze"], minlength=len(rows) + 1)[1:].tolist() == rows.moves.tolist()
        last = pd.DataFrame(seen.spikes).groupby("maze")[["row", "column"]].last()
        assert np.array_equal(last, rows.set_index("maze").loc[last.index, ["end_row", "end_column"]])
        assert (len(seen.ticks), seen.found) == (rows.ticks.sum() * voltages, score.found)


def test_rows_stay_in_order_over_many_blocks_and_threads(tmp_path):
    for threads in 1, 2:
        fastbrain.test(SMALL, mazes=20_000, seed=1, threads=threads, out=tmp_path / f"{threads}.csv")
    assert (tmp_path / "1.csv").read_bytes() == (tmp_path / "2.csv").read_bytes()
    assert table(tmp_path / "2.csv")["maze"] == [*range(1, 20_001)]


@pytest.mark.parametrize(
    "brain", [random_brain(4, 30, degrees=(1, 3)), random_brain(5, 500, wired=15)], ids=repr
)
def test_spikes_and_voltages_equal_the_plain_model(brain, monkeypatch):
    noise = np.random.default_rng(0).integers(4, brain.nodes, size=2400)
    restart = MazePlayer.restart
    monkeypatch.setattr(
        MazePlayer, "restart", lambda self, seed: (restart(self, seed), dictate_noise(self, noise))
    )
    monkeypatch.setattr(maze_player, "FIRINGS_PER_TRACE", 40)
    monkeypatch.setattr(maze_player, "VOLTAGES_PER_TRACE", 900)
    seen = fastbrain.record(brain, seed=1, voltages=True)
    reference, spikes, ticks, voltages = ReferenceMouse(brain, noise.tolist()), [], [], []
    for maze, row, column, cheese_row, cheese_column, *_ in seen.mazes.tolist():
        reference.play(open_ground((cheese_row, cheese_column)), (row, column))
        spikes += [(maze, tick, who, *place) for tick, who, place in reference.firings if who in seen.neurons]
        ticks += [(maze, tick, *place) for tick, (place, _) in enumerate(reference.trace, 1)]
        voltages += [[held[number] for number in seen.neurons] for _, held in reference.trace]
    assert len(spikes) > 500
    assert (seen.spikes.tolist(), seen.ticks.tolist(), seen.voltages.tolist()) == (spikes, ticks, voltages)
    assert fastbrain.record(brain, seed=1).spikes.tolist() == spikes


def test_the_files_hold_the_arrays(tmp_path):
    options = {"brain": random_brain(3, 12, degrees=(2, 5)), "mazes": 4, "seed": 2}
    seen = fastbrain.record(**options, voltages=True)
    streamed = fastbrain.record(**options, out=tmp_path / "spikes.CSV")
    assert table(tmp_path / "spikes.CSV") == columns(seen.spikes) == columns(streamed.spikes)

    seen.save(tmp_path / "all.npz")
    with np.load(tmp_path / "all.npz") as arrays:
        assert len(arrays) == 7
        assert all(np.array_equal(arrays[name], getattr(seen, name)) for name in arrays)

    seen.save(tmp_path / "voltages.csv")
    rows = pd.read_csv(tmp_path / "voltages.csv")
    assert np.array_equal(
        rows.pivot(index=["maze", "tick"], columns="neuron", values="voltage"), seen.voltages
    )
    assert rows[["maze", "tick", "row", "column"]].drop_duplicates().to_dict("list") == columns(seen.ticks)
    fired = rows.set_index(["maze", "tick", "neuron"]).spikes
    assert fired[fired > 0].to_dict() == Counter(spike[:3] for spike in seen.spikes.tolist())
    assert fired.max() > 1


def test_a_silent_brain_gives_a_header_and_a_picture(tmp_path):
    seen = fastbrain.record(fastbrain.Brain.blank(9), tmp_path / "none.csv", neurons="motors", seed=1)
    assert (tmp_path / "none.csv").read_text() == "maze,tick,neuron,row,column\n"
    assert seen._repr_png_().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("choice", "expected"),
    [
        ("all", [0, 1, 2, 3, 5, 6, 7, 8, 30, 40, 700]),
        ("Hidden", [30, 40, 700]),
        ("circuit", [0, 1, 2, 3, 5, 6, 7, 8, 700]),
        ("700, motors,2", [0, 1, 2, 3, 700]),
        ("8-40", [8, 30, 40]),
        (range(9, 10**12), [30, 40, 700]),
        (np.array([40, 5]), [5, 40]),
        (["sensors", 30], [5, 6, 7, 8, 30]),
        (0, [0]),
    ],
    ids=str,
)
def test_choosing_neurons(choice, expected):
    every, some = (fastbrain.record(SMALL, seed=1, neurons=neurons) for neurons in ("all", choice))
    assert some.neurons.tolist() == expected
    assert np.array_equal(some.spikes, every.spikes[np.isin(every.spikes["neuron"], expected)])


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"neurons": 31}, "neuron 31 has no connection, so it is not simulated"),
        ({"neurons": "1000000"}, "from 0 to 999,999"),
        ({"neurons": "1,000"}, "'000' is none of these"),
        ({"neurons": "motor"}, "did you mean 'motors'"),
        ({"neurons": "40-30"}, "must rise"),
        ({"neurons": "100-200"}, "names no sensor"),
        ({"neurons": []}, "names no sensor"),
        ({"neurons": None}, "whole number"),
        ({"neurons": [True]}, "must be a number"),
        ({"voltages": "no"}, "True or False"),
        ({"mazes": 0}, "number of mazes"),
        ({"out": "spikes.txt"}, r"\.csv, \.npz or \.png"),
    ],
    ids=str,
)
def test_bad_arguments(tmp_path, monkeypatch, options, cause):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(FastbrainError, match=cause):
        fastbrain.record(SMALL, **{"out": "spikes.csv"} | options)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("function", [fastbrain.record, fastbrain.test], ids=["record", "test"])
def test_a_table_never_replaces_what_it_must_not(function):
    run = DATA / "format-1" / "finished-run"
    for name, cause in ("history.csv", "belongs to a run"), ("rows.txt", r"must end in \.csv"):
        with pytest.raises(FastbrainError, match=cause):
            function(run, out=run / name, mazes=1)


@pytest.mark.slow
def test_only_a_csv_may_outgrow_memory(tmp_path, monkeypatch):
    monkeypatch.setattr(recording, "MAX_RECORDING_BYTES", 10**6)
    with pytest.raises(FastbrainError, match=r"over 1 MB of memory.*\.csv"):
        fastbrain.record(SMALL, tmp_path / "long.npz", mazes=10**6, seed=1)
    assert not list(tmp_path.iterdir())
    fastbrain.record(SMALL, tmp_path / "compiled.csv", seed=1)
    tracemalloc.start()
    fastbrain.record(SMALL, tmp_path / "long.csv", mazes=5000, seed=1)
    peak, _ = tracemalloc.get_traced_memory()[1], tracemalloc.stop()
    assert peak < 3e6 < (tmp_path / "long.csv").stat().st_size / 2


def test_the_commands(tmp_path, cli):
    common = (DATA / "format-1" / "finished-run", "--mazes", 4, "--seed", 3)
    result = cli("record", *common, "--out", "a.csv", "--neurons", "0,1", "--neurons", "2-3", "--json")
    assert "Unconnected neurons are not simulated" in result.stderr
    assert "Wrote b.csv" in cli("test", *common, "--out", "b.csv").stdout
    facts, spikes, mazes = json.loads(result.stdout), table(tmp_path / "a.csv"), table(tmp_path / "b.csv")
    assert facts["spikes"] == len(spikes["tick"]) == sum(mazes["moves"]) > 0
    assert (facts["neurons"], facts["found"]) == (4, sum(mazes["found"]))
