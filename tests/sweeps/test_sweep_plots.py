"""A sweep's plots, from made-up runs."""

import random
import statistics
from xml.etree import ElementTree

import pytest

from fastbrain.sweeps.figures import save_plots
from fastbrain.sweeps.summary import Group, Summary, learning_curves

pytestmark = pytest.mark.slow


def made_up(folder, maze, lengths, complete=False):
    """A group of runs, and the (found, score) of each run's generations."""
    dice = random.Random(1)
    rows, histories = [], []
    for length in lengths:
        run = folder / f"run{len(list(folder.iterdir()))}"
        run.mkdir()
        histories.append([(dice.random(), dice.uniform(-10, 100)) for _ in range(length)])
        lines = [f"{number},{score},{found}\n" for number, (found, score) in enumerate(histories[-1], 1)]
        (run / "history.csv").write_text("generation,score,found\n" + "".join(lines))
        figures = {"generations": length, "seconds": 1.0, "found": 0.5, "score": 50.0}
        rows.append({"run": run.name, "complete": complete, "error": None} | figures)
    return Group({"nodes": 25, "rules": "growth", "maze": maze, "smell": "path", "numb": ""}, rows), histories


def test_a_curve_is_the_quartiles_of_its_runs_and_a_finished_run_keeps_its_last_value(tmp_path, caplog):
    group, histories = made_up(tmp_path, "open", [3, 40, 41, 500, 700, 9, 9])
    group.rows[5]["error"] = "bad luck"
    (tmp_path / "run6" / "history.csv").write_text("generation,score,found\n1,0,0\n")
    (curve,) = learning_curves(tmp_path, [group])
    assert "leave out 1 run" in caplog.text
    assert (curve.generations[0], curve.generations[-1]) == (1, 700)
    for index, generation in enumerate(curve.generations):
        for column, drawn in enumerate((curve.found, curve.score)):
            values = [history[:generation][-1][column] for history in histories[:5]]
            assert drawn[:, index] == pytest.approx(
                statistics.quantiles(values, method="inclusive"), abs=1e-4
            )


@pytest.mark.parametrize("others", [1, 4])
def test_a_name_stays_text(tmp_path, others):
    names = ["_$x^$ \x01<&--\udcff\uffff", *map(str, range(others))]
    save_plots(tmp_path, Summary([made_up(tmp_path, name, [2])[0] for name in names], []))
    for plot in ("learning.svg", "outcome.svg"):
        ElementTree.parse(tmp_path / plot)
        assert "_$x^$ \\x01" in (tmp_path / plot).read_text("utf-8")


def test_what_would_be_empty_is_not_drawn(tmp_path):
    for complete, expected in ((True, ["learning", "outcome", "finished"]), (False, ["learning", "outcome"])):
        plots = save_plots(tmp_path, Summary([made_up(tmp_path, "open", [5, 90], complete)[0]], []))
        assert [plot.stem for plot in plots] == expected
        assert set(tmp_path.glob("*.png")) == set(plots)
        assert set(tmp_path.glob("*.svg")) == {plot.with_suffix(".svg") for plot in plots}
        assert ("Mean score on fresh mazes" in (tmp_path / "outcome.svg").read_text("utf-8")) != complete
