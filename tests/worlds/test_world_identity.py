"""Two worlds are never taken for one, in a resumed run or in a sweep's table."""

import json

import numpy as np
import pytest

import fastbrain
from fastbrain import FastbrainError, Maze, World
from fastbrain.runs.brain_source import open_arena

pytestmark = pytest.mark.slow


class Trap(World):
    exam_size = 200

    def __init__(self, p, size=9):
        self.p = p
        self.size = size
        self.calls = 0

    def maze(self, random):
        self.calls += 1
        walls = np.zeros((self.size, self.size))
        walls[4, :8] = random.random() < self.p
        return Maze(walls, (0, 0), (8, 0))


def hidden_trap(p):
    """Nothing but its mazes shows `p`."""

    class Hidden(World):
        def maze(self, random):
            return Trap(p).maze(random)

    return Hidden()


def test_a_world_is_named_by_its_parameters():
    assert open_arena(Trap(np.float64(0.05), size=9)).label == "Trap(p=0.05)"
    assert open_arena(Trap(1, 10)) == open_arena(Trap(1.0, np.int64(10)))
    assert open_arena(Trap(1, 10)).label == "Trap(p=1, size=10)"


@pytest.mark.parametrize(("make", "other"), [(Trap, 1e-9), (hidden_trap, 0.05)])
def test_resume_refuses_a_world_whose_first_mazes_agree(tmp_path, make, other):
    world = make(0)
    assert open_arena(world).fingerprint == open_arena(make(other)).fingerprint
    fastbrain.evolve(25, seed=1, maze=world, generations=1, out=tmp_path)
    with pytest.raises(FastbrainError, match="other mazes or parameters"):
        fastbrain.resume(tmp_path, maze=make(other), generations=2)
    assert fastbrain.resume(tmp_path, maze=world, generations=2).generations == 2


def test_a_run_resumes_with_the_fingerprint_that_0_2_0_saved(tmp_path):
    fastbrain.evolve(25, seed=1, maze=Trap(0.5), numb="left", generations=1, out=tmp_path)
    header = json.loads((tmp_path / "run.json").read_text())
    header["settings"]["maze_options"] = {
        "smell": "path",
        "numb": ["left"],
        "title": "Trap",
        "fingerprint": "3e613ce932ea02b8",
        "exam_mazes": 200,
    }
    (tmp_path / "run.json").write_text(json.dumps(header))
    with pytest.raises(FastbrainError, match="other mazes"):
        fastbrain.resume(tmp_path, maze=Trap(0), generations=2)
    for generations in (2, 3):
        assert fastbrain.resume(tmp_path, maze=Trap(0.5), generations=generations).generations == generations
    assert "numb left" in fastbrain.test(tmp_path, maze=Trap(0.5), mazes=1).maze


def test_a_sweep_has_a_setting_for_each_world():
    shares = (0, 0.05, 0.1, 0.2, 0.5)
    worlds = [*(Trap(p) for p in shares), hidden_trap(0), hidden_trap(0.05)]
    rows = fastbrain.sweep(25, 1, maze=worlds, generations=1, workers=1)
    labels = [*(f"Trap(p={p})" for p in shares), "Hidden", "Hidden (2)"]
    assert [(row["maze"], row["error"]) for row in rows] == [(label, None) for label in labels]
    assert all(label in str(rows.summary) for label in labels)


def test_a_sweep_refuses_worlds_that_it_cannot_tell_apart():
    with pytest.raises(FastbrainError, match="two worlds called Hidden cannot be told apart"):
        fastbrain.sweep(25, 1, maze=[hidden_trap(0), hidden_trap(1e-9)])


def test_maze_files_of_one_name_are_numbered(tmp_path):
    files = [tmp_path / "maze.txt", tmp_path / "other" / "maze.txt"]
    files[1].parent.mkdir()
    texts = ["M...C\n", "M....C\n", "M.....C\n"]
    files[0].write_text(texts[0])
    files[1].write_text(texts[1])
    settings = {"generations": 1, "workers": 1, "out": tmp_path / "sweep"}
    fastbrain.sweep(25, 1, maze=files, **settings)
    files[0].write_text(texts[2])
    rows = fastbrain.sweep(25, 1, maze=files[0], **settings)
    assert [row["maze"] for row in rows] == ["maze.txt", "maze.txt (2)", "maze.txt (3)"]
    assert [(rows.folder / row["run"] / "maze.txt").read_text() for row in rows] == texts
