import pytest

import fastbrain
from support import wired


@pytest.mark.slow
def test_jupyter_shows_a_result_and_an_explanation():
    result = fastbrain.evolve(10**6, seed=1, generations=5)
    assert result._repr_html_().count("<img") == 2
    assert "1,000,000 neurons, unfinished: wins 0.0% of mazes" in result._repr_html_()
    study = fastbrain.explain(wired(25, {5: (0,), 6: (1,)}), seed=1, budget=200)
    assert ">front sensor → forward motor</td>" in study._repr_html_()
    assert len(repr(study)) < 100
