from pathlib import Path

import numpy as np
import pytest

from fastbrain import FastbrainError, lab
from fastbrain.lab import experiment
from fastbrain.storage.result_folder import LAB


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_nothing_is_printed_or_written_unasked(capfd):
    heard = []
    result = lab.phrase("HI", generations=np.int64(3), seed=1e3, on_generation=heard.append)
    assert (result.facts["best"], result.seed, result.folder) == ("HI", 1000, None)
    assert [(report.number, report.is_last) for report in heard] == [(1, False), (2, False), (3, True)]
    assert (capfd.readouterr(), list(Path().iterdir())) == (("", ""), [])


def test_the_lab_accepts_values_as_the_rest_of_the_api_does():
    plain = lab.gates("xor", epochs=2, seed=1)
    assert lab.gates(" XOR", epochs=2.0, seed=np.int64(1)).facts == plain.facts
    plain = lab.hebb_free(mean=True, weights="sign", seed=1)
    assert lab.hebb_free(mean=np.True_, weights="Sign", seed=1).facts == plain.facts


def test_every_function_stays_one_once_its_system_is_imported():
    lab.gates("xor", epochs=1), lab.rover(children=1)
    assert all(callable(getattr(lab, name)) for name in lab.__all__)


@pytest.mark.parametrize(
    ("function", "arguments", "cause"),
    [
        (lab.snake, {"generations": "5"}, "`generations` must be a whole number, not '5'"),
        (lab.snake, {"generations": 2.5}, "whole number"),
        (lab.snake, {"generations": True}, "must be a number"),
        (lab.snake, {"generations": np.ones((9, 9))}, "whole number"),
        (lab.snake, {"generation": 5}, "snake takes no `generation`"),
        (lab.snake, {"on_game": 5}, "a function"),
        (lab.snake, {"load": "old", "generations": 5}, "cannot take `generations`"),
        (lab.snake, {"load": "old", "generations": 150}, "cannot take `generations`"),  # The default.
        (lab.hebb_heal, {"load": "old", "no_drop": False}, "cannot take `no_drop`"),
        (lab.gates, {"gate": "xro"}, "did you mean 'xor'"),
        (lab.gates, {"gate": "xor", "momentum": 1}, "`momentum` must be below 1"),
        (lab.snake, {"seed": -1}, "`seed` must be"),
        (lab.rover, {"fitness": ["laps"]}, "one of laps, straight"),
        (lab.phrase, {"text": 5}, "must be text"),
        (lab.phrase, {}, "give a phrase"),
        (lab.sum, {"triple": [1, 2, "3"]}, "each number must be"),
        (lab.sum, {"triple": 5}, "a list"),
        (lab.hebb_heal, {"no_drop": "false"}, "True or False"),
        (lab.hebb_free, {"density": 0}, "`density` must be above 0"),
        (lab.hebb_free, {"noise": float("nan")}, "`noise` must be"),
        (lab.hebb_letters, {"file": 5}, "text or a Path"),
        (lab.gates, {"gate": "xor", "ask": [None]}, "question"),
    ],
)
def test_a_wrong_call_gets_one_line_before_any_work(function, arguments, cause):
    with pytest.raises(FastbrainError, match=cause) as refusal:
        function(**arguments, out="result", on_progress=lambda *_: pytest.fail("it trained"))
    assert "\n" not in str(refusal.value) and not list(Path().iterdir())


def test_the_folder_is_locked_until_its_last_picture_is_drawn(monkeypatch):
    def intrude(*_):
        with LAB.opening(Path("result")):
            pass

    monkeypatch.setattr(experiment, "save_graph", intrude)
    assert "another process is writing" in lab.rover(children=1, out="result").notices[0]


def test_a_folder_that_was_filled_during_training_is_left_alone():
    def fill(*_):
        Path("result").mkdir()
        Path("result", "table.txt").write_text("mine")

    with pytest.raises(FastbrainError, match="would replace"):
        lab.gates("xor", epochs=1, out="result", on_progress=fill)
    assert Path("result", "table.txt").read_text() == "mine"
