"""A sweep in a folder that holds one already: with a higher limit, or after a user's edits."""

import json
import shutil

import pytest

import fastbrain
from fastbrain import FastbrainError
from fastbrain.sweeps import jobs
from support import DATA, ROOT, rows_of, snapshot

pytestmark = pytest.mark.usefixtures("quick_sweeps")

STUDY = {"nodes": 25, "seeds": 3, "rules": "standard", "maze": "room.maze"}


def contents(folder):
    """All that a seed decides."""
    return [
        (
            row | {"seconds": None},
            (folder / row["run"] / "history.csv").read_text(),
            fastbrain.load(folder / row["run"]),
            fastbrain.load(folder / row["run"] / "mouse.brain"),
        )
        for row in rows_of(folder)
    ]


def copies_in(folder):
    return sorted(folder.rglob("kept-*"))


@pytest.mark.slow
def test_a_higher_limit_gives_the_rows_of_a_sweep_that_always_had_it(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "room.maze").write_text("#######\n#S....#\n#.....#\n#....G#\n#######\n")  # A quick exam.
    fresh = fastbrain.sweep(**STUDY, generations=40, out="fresh")
    first, second, _ = sorted(row["generations"] for row in fresh)
    assert first < second
    low = fastbrain.sweep(**STUDY, generations=first, out=True)
    (finished,) = (low.folder / row["run"] for row in low if row["complete"])
    before = snapshot(finished)

    def stop_after_one_more(done, _total):
        if done == 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        fastbrain.sweep(**STUDY, generations=40, out=True, on_progress=stop_after_one_more)
    assert [row["run"] for row in rows_of(low.folder)] == [row["run"] for row in low]

    # It asks for fewer seeds, but rows with two limits could not be compared.
    high = fastbrain.sweep(**STUDY | {"seeds": 1}, generations=40, out=True)
    assert high.folder == low.folder
    assert contents(high.folder) == contents(fresh.folder)
    assert snapshot(finished) == before
    assert not copies_in(high.folder)

    before = snapshot(high.folder)
    with pytest.raises(FastbrainError, match=f"so the limit cannot be {first}"):
        fastbrain.sweep(**STUDY, generations=first, out=True)
    assert snapshot(high.folder) == before


@pytest.mark.parametrize(
    ("stored", "study"),
    [
        ("format-1", {"nodes": [25, 10**6], "seeds": 2, "maze": ROOT / "examples" / "corridors.maze"}),
        ("format-2", {"nodes": 25, "seeds": 1}),
        ("format-3", {"nodes": 25, "seeds": 2}),
    ],
)
@pytest.mark.slow
def test_a_sweep_of_an_earlier_release_is_carried_further(tmp_path, stored, study):
    folder = shutil.copytree(DATA / stored / "sweep", tmp_path / "sweep")
    histories = {path.parent.name: path.read_bytes() for path in folder.glob("*/history.csv")}
    rules = "growth" if stored == "format-3" else "standard"
    rows = fastbrain.sweep(**study, rules=rules, generations=4, out=folder)
    assert [row["generations"] for row in rows] == [4] * len(histories)
    for row in rows:
        saved = json.loads((folder / row["run"] / "run.json").read_text())["settings"]
        alone = fastbrain.evolve(fastbrain.Settings.from_dict(saved))
        assert fastbrain.load(folder / row["run"]) == alone.brain
        assert (folder / f"kept-{row['run']}" / "history.csv").read_bytes() == histories[row["run"]]
    kept_once = copies_in(folder)
    fastbrain.sweep(**study, rules=rules, generations=5, out=folder)
    assert copies_in(folder) == kept_once


@pytest.mark.slow
def test_rows_that_a_stopped_sweep_added_to_its_table_are_not_taken_for_an_edit(tmp_path):
    def stop_after_two(done, _total):
        if done == 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        fastbrain.sweep(25, 3, generations=1, out=tmp_path, on_progress=stop_after_two)
    assert len(rows_of(tmp_path)) == 2
    fastbrain.sweep(25, 1, generations=1, set={"margin": 3}, out=tmp_path)  # It adds a column.
    assert not copies_in(tmp_path)


@pytest.mark.slow
def test_a_run_that_fails_on_the_way_keeps_what_it_had(tmp_path, monkeypatch):
    (before,) = fastbrain.sweep(25, 1, generations=2, out=tmp_path)
    with monkeypatch.context() as broken:
        broken.setattr(jobs, "run_job", lambda job: job.failure("bad luck"))
        assert fastbrain.sweep(25, 1, generations=3, out=tmp_path) == [before | {"error": "bad luck"}]
    (after,) = fastbrain.sweep(25, 1, generations=3, out=tmp_path)
    assert (after["generations"], after["error"]) == (3, None)


@pytest.mark.slow
def test_a_higher_limit_needs_every_world_of_your_own(tmp_path):
    class Line(fastbrain.World):
        def maze(self, random):
            return [[0] * 9], (0, 4), (0, random.choice([0, 8]))

    fastbrain.sweep(25, 1, maze=Line(), generations=1, out=tmp_path)
    with pytest.raises(FastbrainError, match="ask for their settings too"):
        fastbrain.sweep(25, 1, generations=2, out=tmp_path)


@pytest.mark.parametrize("name", ["mouse.brain", "history.csv", "report.html"])
@pytest.mark.slow
def test_a_run_with_an_edited_file_is_kept_whole(tmp_path, name):
    (row,) = fastbrain.sweep(25, 1, generations=1, out=tmp_path)
    run = tmp_path / row["run"]
    with (run / name).open("a") as file:
        file.write("# mine")
    before = {path.name: content for path, content in snapshot(run).items()}
    fastbrain.sweep(25, 1, generations=2, out=tmp_path)
    (kept,) = copies_in(tmp_path)
    assert {path.name: content for path, content in snapshot(kept).items()} == before
    assert (run / "history.csv").read_text().count("\n") == 3


@pytest.mark.slow
def test_another_run_under_the_name_that_a_sweep_wants_is_kept(tmp_path):
    fastbrain.sweep(25, 1, generations=1, out=tmp_path)
    fastbrain.evolve(25, seed=2, maze="fence", generations=1, out=tmp_path / "growth-25-seed2")
    fastbrain.sweep(25, 2, generations=1, out=tmp_path)
    assert fastbrain.test(tmp_path / "kept-growth-25-seed2", mazes=1).maze == "with a fence"
    assert fastbrain.test(tmp_path / "growth-25-seed2", mazes=1).maze == "in the open field"


@pytest.mark.slow
def test_a_run_that_is_carried_further_loses_the_pictures_of_its_earlier_brain(tmp_path):
    (row,) = fastbrain.sweep(25, 1, generations=1, out=tmp_path)
    run = tmp_path / row["run"]
    fastbrain.draw(run, run / "brain.png")
    fastbrain.report(run)
    (run / "notes.txt").write_text("mine")
    fastbrain.sweep(25, 1, generations=2, out=tmp_path)
    names = {"history.csv", "mouse.brain", "mouse.brain.v3", "notes.txt", "result.json", "run.json"}
    assert {path.name for path in run.glob("[!.]*")} == names
    assert not copies_in(tmp_path)


EDITS = [
    lambda text: text.replace("\n", ",notes\n"),
    lambda text: text + "mean,,,,2\n",
    lambda text: text + "no line end",
    lambda text: text.rstrip() + ",lucky",
    lambda text: text.replace(",,", ",lucky,", 1),
    lambda text: text.replace(",,", ",7,", 1),
    lambda text: text.replace("growth", "growth (odd)", 1),
    lambda text: text.replace(",", ";") + "é",
]


@pytest.mark.parametrize("name", ["results.csv", "summary.csv"])
@pytest.mark.slow
def test_what_a_user_typed_into_a_table_is_never_dropped(tmp_path, caplog, name):
    table = tmp_path / name
    fastbrain.sweep(25, 1, generations=1, out=tmp_path)
    clean = table.read_text()
    typed = [edit(clean).encode("cp1252") for edit in EDITS]
    for content in typed:
        table.write_bytes(content)
        fastbrain.sweep(25, 1, generations=1, out=tmp_path)
        assert table.read_text() == clean
    assert f"kept as kept-{name}" in caplog.text

    # Other line ends lose nothing, and nor does a row whose run was deleted.
    table.write_bytes(clean.rstrip().replace("\n", "\r\n").encode("utf-8-sig"))
    shutil.rmtree(tmp_path / "growth-25-seed1")
    fastbrain.sweep(25, 1, generations=1, out=tmp_path)

    def type_meanwhile(done, _total):
        if done == 2:
            typed.append(table.read_bytes() + b"typed while it ran")
            table.write_bytes(typed[-1])

    fastbrain.sweep(25, 2, generations=1, out=tmp_path, on_progress=type_meanwhile)
    assert sorted(copy.read_bytes() for copy in copies_in(tmp_path)) == sorted(typed)
