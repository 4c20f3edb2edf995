"""saved/ holds a result of each kind in format version 1. They must always open, so never remake them."""

import json
from pathlib import Path

import numpy as np
import pytest

from fastbrain import lab
from fastbrain.base.errors import FastbrainError
from fastbrain.lab.backprop.training import TrainedGate
from fastbrain.lab.experiment import load, save
from fastbrain.lab.genetic.phrase import Phrase
from fastbrain.lab.genetic.snake import Snake
from fastbrain.lab.genetic.sums import SumJudge
from fastbrain.lab.hebb.free import FreeRun
from fastbrain.lab.hebb.heal import Healing
from fastbrain.lab.hebb.letters import Letters
from fastbrain.lab.hebb.logic import FlipFlop, Nand
from fastbrain.lab.rovers import Rover
from fastbrain.lab.trained import Phase
from fastbrain.storage.result_folder import LAB

pytestmark = pytest.mark.slow

SAVED = Path(__file__).with_name("saved")
# A figure that each result gave when it was saved.
FIGURES = {
    Rover: ("straight", 698.7),
    Phrase: ("exact_share", 0.248),
    SumJudge: ("accuracy", 0.9876),
    Snake: ("mean_length", 2.787),
    FreeRun: ("firing_rate", 0.175),
    Nand: ("learned_accuracy", 0.7555),
    FlipFlop: ("learned_accuracy", 0.9253),
    Letters: ("bits_per_letter", 2.035),
    Healing: ("y_alone_after", 1),
    TrainedGate: ("test_rms", 0.04661),
}


def path_of(kind):
    return SAVED / f"{kind.SYSTEM.split()[-1]}.json"


def spoiled(value):
    """Copies of a JSON value, each damaged in one place."""
    yield from (None, [], [[1], 2])
    if isinstance(value, dict):
        for key in list(value)[:12]:
            if key != "program":
                yield from (value | {key: other} for other in spoiled(value[key]))
    elif isinstance(value, list):
        yield from ([other, *value[1:]] for other in spoiled(value[0]))
    elif not isinstance(value, str):
        yield from ("1", float("nan"), 10**400)


@pytest.mark.parametrize("kind", FIGURES)
def test_an_old_result_opens_and_survives_saving_again(kind, tmp_path):
    result, seed = load(kind, path_of(kind))
    report = result.summary(Phase.TESTING.generator(seed))
    key, figure = FIGURES[kind]
    assert report.facts[key] == pytest.approx(figure, rel=0.02)
    assert (
        load(kind, save(result, seed, tmp_path, Phase.SHOWING.generator(seed), print))[0].summary(
            Phase.TESTING.generator(seed)
        )
        == report
    )
    assert json.loads((tmp_path / "result.json").read_text())["numpy"] == np.__version__
    assert all(LAB.owns(file.name) for file in tmp_path.iterdir())


@pytest.mark.parametrize("kind", FIGURES)
def test_damage_to_any_field_is_refused(kind, tmp_path):
    for fields in spoiled(json.loads(path_of(kind).read_text())):
        (tmp_path / "result.json").write_text(json.dumps(fields))
        with pytest.raises(FastbrainError, match=r"is damaged|not a lab result|needs a newer"):
            load(kind, tmp_path)


@pytest.mark.parametrize(
    ("kind", "change", "cause"),
    [
        (Rover, {"gates": [[64, 0, 0, 3, 3]] * 32}, "from 0 to 63"),
        (Rover, {"gates": [[0, 0, 0, 2, 3]] * 32}, "writes to a sensor"),
        (Snake, {"hidden": [[0] * 9] * 17}, "wrong size"),
        (Nand, {"synapses": {"sources": [5], "targets": [0], "a": [1], "b": [1]}}, "from 0 to 4"),
        (Snake, {"version": 3}, "newer fastbrain"),
        (Snake, {"system": "sum"}, "a result of 'sum'"),
    ],
)
def test_a_result_that_does_not_fit_is_refused(kind, change, cause, tmp_path):
    (tmp_path / "result.json").write_text(json.dumps(json.loads(path_of(kind).read_text()) | change))
    with pytest.raises(FastbrainError, match=cause):
        load(kind, tmp_path)


@pytest.mark.parametrize(
    ("bests", "attempts"), [([1, 2, 2, 3], 1), ([1, 5, 2, 3], 2), ([1, 2, 3, 4, 1, 9], 3)]
)
def test_an_old_rovers_restarts_are_found_from_its_history(tmp_path, bests, attempts):
    fields = json.loads(path_of(Rover).read_text()) | {"history": [[best, best / 2] for best in bests]}
    (tmp_path / "result.json").write_text(json.dumps(fields))
    assert load(Rover, tmp_path)[0].attempts == attempts


def test_damage_to_a_tables_terms_is_refused(tmp_path):
    path = (
        lab.gates(table=SAVED.parents[1] / "data/tables/one-table.csv", out=tmp_path).folder / "result.json"
    )
    fields = json.loads(path.read_text())
    for columns in spoiled(fields["terms"]):
        path.write_text(json.dumps(fields | {"terms": columns}))
        with pytest.raises(FastbrainError, match="is damaged"):
            load(TrainedGate, path)


@pytest.mark.parametrize("text", ["", '{"format": "fastbrain-l', "[" * 100_000], ids=["empty", "cut", "deep"])
def test_broken_json_is_refused(text, tmp_path):
    (tmp_path / "result.json").write_text(text)
    with pytest.raises(FastbrainError, match="damaged JSON"):
        load(Snake, tmp_path)
