"""A name that fastbrain chooses never replaces a file that fastbrain did not write."""

import pytest
from PIL import Image

import fastbrain
from fastbrain import FastbrainError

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


def test_a_report_keeps_a_users_page_and_replaces_its_own(tmp_path):
    page = tmp_path / "report.html"
    page.write_text("<title>My notes on fastbrain</title>")
    fastbrain.evolve(25, seed=1, generations=1, out=tmp_path)
    for _ in range(2):
        assert fastbrain.report(tmp_path) == tmp_path / "report-2.html"
    assert "My notes" in page.read_text()


def test_a_run_keeps_a_users_picture_that_has_its_diagrams_name(tmp_path):
    fastbrain.evolve(25, seed=1, generations=1, out=tmp_path)
    picture = users_picture(tmp_path / "brain.png")
    fastbrain.resume(tmp_path, generations=2)
    names = {path.name for path in tmp_path.glob("brain.*")}
    assert names == {"brain.gv", "brain.svg", "brain.png", "brain.png.kept"}
    assert (tmp_path / "brain.png.kept").read_bytes() == picture


def test_a_sweep_keeps_a_users_pictures_that_have_its_plots_names(tmp_path):
    fastbrain.sweep(25, 1, generations=2, workers=1, out=tmp_path)
    names = ["finished.png", "outcome.png"]  # With no run finished, the first is not drawn.
    pictures = [users_picture(tmp_path / name) for name in names]
    fastbrain.sweep(25, 1, generations=2, workers=1, out=tmp_path)
    kept = {path.name: path.read_bytes() for path in tmp_path.glob("kept-*")}
    assert kept == {f"kept-{name}": picture for name, picture in zip(names, pictures, strict=True)}


@pytest.mark.parametrize("name", ["x.png", "x.JPG", "x.svg", "x.gif", "x.pdf"])
def test_a_brain_is_not_saved_under_a_pictures_name(tmp_path, refused, name):
    fastbrain.save(BRAIN, tmp_path / "a.brain")
    (tmp_path / name).write_text("mine")
    with pytest.raises(FastbrainError, match="should not end in"):
        fastbrain.save(BRAIN, tmp_path / name)
    for command in (["design"], ["export", "a.brain", "--format", "classic"], ["explain", "a.brain"]):
        assert "should not end in" in refused(*command, "--out", name)
    assert (tmp_path / name).read_text() == "mine"
