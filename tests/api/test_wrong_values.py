"""What the Python functions do with an argument that is wrong."""

import pytest

import fastbrain
from fastbrain import FastbrainError, Settings

BRAIN = fastbrain.design(seed=1)


@pytest.mark.parametrize(
    ("function", "arguments"),
    [
        *(
            (fastbrain.evolve_events, {name: value})
            for name, values in {
                "nodes": [25.5, "1M", True, 10**5000, Settings(9, 1, start="another")],
                "seed": [-1, "1"],
                "rules": ["x", {"margin": 1}],
                "set": [
                    {"margn": 1},
                    {"tolerance": "1"},
                    {"speed_wins": "false"},
                    {"mutation": []},
                    "margin=1",
                    {1: 1},
                ],
                "until": [95, "95%"],
                "minutes": ["1", float("nan")],
                "maze": [lambda: 0, fastbrain.World, 3, "", "a\0"],
                "smell": ["curved", 1],
                "numb": ["up", [5], 7],
                "start": [3],
                "threads": [0],
                "out": [3, False],
            }.items()
            for value in values
        ),
        (fastbrain.resume_events, {"run": None}),
        (fastbrain.resume_events, {"run": "missing"}),
        (fastbrain.thin, {"run": 3}),
        (fastbrain.report, {"run": BRAIN}),
        (fastbrain.load, {"source": None}),
        (fastbrain.save, {"brain": BRAIN, "path": None}),
        (fastbrain.save, {"brain": BRAIN, "path": "a", "format": []}),
        (fastbrain.test, {"brain": BRAIN, "mazes": "all"}),
        (fastbrain.test, {"brain": BRAIN, "on_progress": True}),
        (fastbrain.draw, {"brain": BRAIN, "everything": "no"}),
        (fastbrain.explain, {"brain": BRAIN, "budget": "1"}),
        (fastbrain.watch, {"brain": BRAIN, "gif": "a.png"}),
        (fastbrain.design, {"nodes": None}),
        (fastbrain.sweep, {"nodes": [], "seeds": 1}),
        (fastbrain.sweep, {"nodes": "25,500", "seeds": 1}),
        (fastbrain.sweep, {"nodes": 25, "seeds": [1, 2]}),
        (fastbrain.sweep, {"nodes": 25, "seeds": 1, "set": {"margin": ["1"]}}),
        (fastbrain.sweep, {"nodes": 25, "seeds": 1, "rules": {"margin": 1}}),
        (fastbrain.sweep, {"nodes": 25, "seeds": 1, "generations": 0}),
        (Settings.from_dict, {"saved": []}),
        (Settings.from_dict, {"saved": {"nodes": 9}}),
        (fastbrain.Rules, {"tolerance": "1"}),
        (BRAIN.with_neurons, {"changes": {5: ("A", 1, (1.5,))}}),
        (BRAIN.with_neurons, {"changes": {5: fastbrain.Neuron("A", 1, (1.5,))}}),
        (BRAIN.neuron, {"number": 1.5}),
    ],
    ids=lambda value: getattr(value, "__name__", None) or "-".join(value),
)
def test_a_wrong_value_is_refused_at_the_call_in_one_line(tmp_path, monkeypatch, function, arguments):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(FastbrainError) as refusal:
        function(**arguments)
    assert str(refusal.value).isprintable() and len(str(refusal.value)) < 200
    assert not list(tmp_path.iterdir())
