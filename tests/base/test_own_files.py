"""A name that fastbrain chooses replaces a file only if that is still what fastbrain wrote."""

import pytest
from PIL import Image

import fastbrain
from fastbrain import FastbrainError
from support import records_of

pytestmark = pytest.mark.slow

BRAIN = fastbrain.design(1000, seed=1)


def users_picture(path):
    Image.new("L", (9, 9), 255).save(path)
    return path.read_bytes()


def test_draw_keeps_a_users_picture_and_replaces_its_own(tmp_path, cli):
    picture = users_picture(tmp_path / "spiral.png")
    fastbrain.save(BRAIN, tmp_path / "spiral")
    for _ in range(2):
        assert cli("draw", "spiral").stdout == "Wrote spiral-2.png\n"
    assert (tmp_path / "spiral.png").read_bytes() == picture
    with Image.open(tmp_path / "spiral-2.png") as diagram:
        diagram.verify()


def test_explain_keeps_a_users_picture(tmp_path):
    picture = users_picture(tmp_path / "small.png")
    fastbrain.explain(BRAIN, seed=1, budget=2, out=tmp_path / "small")
    assert (tmp_path / "small.png").read_bytes() == picture
    assert (tmp_path / "small-2.png").exists()


def kept_in(folder):
    return {path.name.removeprefix("kept-"): path.read_bytes() for path in folder.glob("kept-*")}


def with_a_note(path, note=b"My note"):
    with path.open("ab") as file:
        file.write(note)
    return path.read_bytes()


def test_draw_keeps_its_own_picture_once_that_is_edited(tmp_path, cli):
    fastbrain.save(BRAIN, tmp_path / "spiral")
    cli("draw", "spiral")
    edited = with_a_note(tmp_path / "spiral.png")
    assert "spiral-2.png" in cli("draw", "spiral").stderr
    assert (tmp_path / "spiral.png").read_bytes() == edited


def test_a_run_keeps_each_file_that_was_edited_and_no_other(tmp_path, caplog):
    unbroken = fastbrain.evolve(25, seed=1, generations=3, out=tmp_path / "unbroken").folder
    run = fastbrain.evolve(25, seed=1, generations=1, out=tmp_path / "run").folder
    fastbrain.report(run)
    (run / "brain.svg").chmod(0o444)
    (run / "run.json").write_text((run / "run.json").read_text().replace("{", '{"note": 1,', 1))
    edited = {name: (run / name).read_bytes() for name in ("brain.svg", "run.json")}
    edited |= {
        name: with_a_note(run / name) for name in ("brain.gv", "report.html", "status.log", "history.csv")
    }
    for generations in (2, 3):
        fastbrain.resume(run, generations=generations)
        assert fastbrain.report(run) == run / "report.html"
    assert kept_in(run) == edited
    assert sum("is kept as" in message for message in caplog.messages) == len(edited)
    assert records_of(run) == records_of(unbroken)


def test_thin_leaves_a_log_that_has_a_note(tmp_path):
    fastbrain.evolve(25, seed=1, generations=1, out=tmp_path)
    log = with_a_note(tmp_path / "status.log")
    fastbrain.thin(tmp_path)
    assert (tmp_path / "status.log").read_bytes() == log


def test_a_sweep_keeps_what_has_its_plots_names(tmp_path):
    fastbrain.sweep(25, 1, generations=2, workers=1, out=tmp_path)
    pictures = {
        "finished.png": users_picture(tmp_path / "finished.png")
    }  # It is not drawn, as none finished.
    pictures["learning.svg"] = with_a_note(tmp_path / "learning.svg")
    fastbrain.sweep(25, 2, generations=2, workers=1, out=tmp_path)
    assert kept_in(tmp_path) == pictures


@pytest.mark.parametrize("name", ["x.png", "x.JPG", "x.svg", "x.gif", "x.pdf"])
def test_a_brain_is_not_saved_under_a_pictures_name(tmp_path, refused, name):
    fastbrain.save(BRAIN, tmp_path / "a.brain")
    (tmp_path / name).write_text("mine")
    with pytest.raises(FastbrainError, match="should not end in"):
        fastbrain.save(BRAIN, tmp_path / name)
    for command in (["design"], ["export", "a.brain", "--format", "classic"], ["explain", "a.brain"]):
        assert "should not end in" in refused(*command, "--out", name)
    assert (tmp_path / name).read_text() == "mine"
