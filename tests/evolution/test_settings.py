"""A run's settings, as a value that can be saved and used again."""

import json
from dataclasses import FrozenInstanceError, replace

import numpy as np
import pytest

import fastbrain
from fastbrain import CLASSIC, GROWTH, STANDARD, FastbrainError, Settings
from fastbrain.runs.brain_source import open_arena
from support import ROOT


@pytest.mark.parametrize("rules", [STANDARD, CLASSIC, GROWTH, replace(GROWTH, name="mine", until=0.9)])
@pytest.mark.parametrize("maze", ["open", "walls", "fence", ROOT / "examples" / "spiral.maze"])
def test_settings_turn_into_plain_data_and_back(rules, maze):
    settings = Settings(
        1e6, np.int64(7), rules, open_arena(maze, "straight", ["rear", "front"]), 99, "a brain"
    )
    again = Settings.from_dict(json.loads(json.dumps(settings.to_dict())))
    assert (again, hash(again), again.arena.description) == (
        settings,
        hash(settings),
        settings.arena.description,
    )
    with pytest.raises(FrozenInstanceError):
        again.seed = 8


@pytest.mark.parametrize("given", [{"generations": 10_000}, {"generations": 9}, {"rules": "growth"}])
def test_settings_refuse_a_second_value_even_if_it_is_the_default(given):
    with pytest.raises(FastbrainError, match="Settings hold"):
        fastbrain.evolve(Settings(25, 1, "standard", generations=2), **given)


def test_settings_repeat_their_run(tmp_path):
    rules = replace(STANDARD, tolerance=np.int64(4), min_mutations=np.int64(7), max_mutations=7)
    first = fastbrain.evolve(25, rules=rules, generations=3, maze="fence", numb="left", out=tmp_path)
    saved = Settings.from_dict(json.loads((tmp_path / "run.json").read_text())["settings"])
    assert fastbrain.evolve(saved).history == first.history
    assert [record.mutations for record in first.history] == [7, 7, 7]
    assert "modified standard rules (min_mutations=7, max_mutations=7, tolerance=4)" in (
        tmp_path / "brain.gv"
    ).read_text("utf-8")
