"""What the Python functions do with an argument that is wrong."""

import pytest

import fastbrain
from fastbrain import FastbrainError, Settings

BRAIN = fastbrain.design(seed=1)


# For each argument of `evolve_events`, what its refusal must say, and the values that must get it.
WRONG_FOR_A_RUN = [
    ("nodes", "number of nodes", [25.5, "1M", True, 10**5000]),
    ("nodes", "start=", [Settings(9, 1, start="another")]),
    ("seed", "seed must be", [-1, "1"]),
    ("rules", "rule set must be one of", ["x", {"margin": 1}]),
    ("set", "did you mean 'margin'", [{"margn": 1}]),
    ("set", "tolerance must be a number", [{"tolerance": "1"}]),
    ("set", "speed_wins must be True or False", [{"speed_wins": "false"}]),
    ("set", "mutation must be one of", [{"mutation": []}]),
    ("set", "must map names to values", ["margin=1"]),
    ("set", "a rule must be one of", [{1: 1}]),
    ("until", "until must be", [95, "95%"]),
    ("minutes", "minutes must be a number", ["1", float("nan")]),
    ("maze", "a maze must be", [lambda: 0, fastbrain.World, 3]),
    ("maze", "a maze cannot be", ["", "a\0"]),
    ("smell", "smell must be one of", ["curved", 1]),
    ("numb", "numb sensor must be one of", ["up", [5], 7]),
    ("start", "a brain must be", [3]),
    ("threads", "number of threads", [0]),
    ("out", "run folder must be", [3, False]),
]


@pytest.mark.parametrize(
    ("function", "arguments", "cause"),
    [
        *(
            (fastbrain.evolve_events, {name: value}, cause)
            for name, cause, values in WRONG_FOR_A_RUN
            for value in values
        ),
        (fastbrain.resume_events, {"run": None}, "a run must be"),
        (fastbrain.resume_events, {"run": "missing"}, "no such folder"),
        (fastbrain.thin, {"run": 3}, "a run must be"),
        (fastbrain.report, {"run": BRAIN}, "a run must be"),
        (fastbrain.load, {"source": None}, "a brain must be"),
        (fastbrain.save, {"brain": BRAIN, "path": None}, "output must be"),
        (fastbrain.save, {"brain": BRAIN, "path": "a", "format": []}, "format must be"),
        (fastbrain.test, {"brain": BRAIN, "mazes": "all"}, "number of mazes"),
        (fastbrain.test, {"brain": BRAIN, "on_progress": True}, "on_progress must be"),
        (fastbrain.draw, {"brain": BRAIN, "everything": "no"}, "everything must be"),
        (fastbrain.explain, {"brain": BRAIN, "budget": "1"}, "budget must be"),
        (fastbrain.watch, {"brain": BRAIN, "gif": "a.png"}, "must end in .gif"),
        (fastbrain.design, {"nodes": None}, "number of nodes"),
        (fastbrain.sweep, {"nodes": [], "seeds": 1}, "nodes is empty"),
        (fastbrain.sweep, {"nodes": "25,500", "seeds": 1}, "number of nodes"),
        (fastbrain.sweep, {"nodes": 25, "seeds": [1, 2]}, "number of seeds"),
        (fastbrain.sweep, {"nodes": 25, "seeds": 1, "set": {"margin": ["1"]}}, "margin must be"),
        (fastbrain.sweep, {"nodes": 25, "seeds": 1, "rules": {"margin": 1}}, "rule set must be"),
        (fastbrain.sweep, {"nodes": 25, "seeds": 1, "generations": 0}, "generation limit"),
        (Settings.from_dict, {"saved": []}, "are not settings"),
        (Settings.from_dict, {"saved": {"nodes": 9}}, "'rules' is missing"),
        (fastbrain.Rules, {"tolerance": "1"}, "tolerance must be"),
        (BRAIN.with_neurons, {"changes": {5: ("A", 1, (1.5,))}}, "a neuron must be like"),
        (BRAIN.with_neurons, {"changes": {5: fastbrain.Neuron("A", 1, (1.5,))}}, "a target must be"),
        (BRAIN.neuron, {"number": 1.5}, "a neuron's number"),
    ],
    ids=lambda value: "-".join(value) if isinstance(value, dict) else getattr(value, "__name__", value),
)
def test_a_wrong_value_is_refused_at_the_call_in_one_line(tmp_path, in_tmp_path, function, arguments, cause):
    with pytest.raises(FastbrainError, match=cause) as refusal:
        function(**arguments)
    assert str(refusal.value).isprintable() and len(str(refusal.value)) < 200
    assert not list(tmp_path.iterdir())
