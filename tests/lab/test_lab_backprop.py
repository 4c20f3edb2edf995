import numpy as np
import pytest

from fastbrain.lab.backprop import Weights, outputs_of, random_weights, train_on
from fastbrain.lab.backprop.columns import Columns
from fastbrain.lab.backprop.datasets import GATES, Samples, gate_split, table_split
from fastbrain.lab.backprop.training import GateSettings, train_gate


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def trained(split, rng):
    columns = Columns.plain(*(rows.shape[1] for rows in split.test))
    return train_gate(
        split, columns, rng, lambda *_: None, GateSettings(None, epochs=30, rate=0.08, momentum=0.1)
    )


def test_a_step_follows_the_gradient_by_finite_differences_and_keeps_its_momentum(rng):
    weights, inputs, labels = (
        random_weights(rng, 3, 5, 2),
        rng.normal(size=(1, 3)),
        rng.uniform(-1, 1, (1, 2)),
    )
    steps = Weights(*(rng.normal(size=layer.shape) for layer in weights))

    def loss():
        return ((outputs_of(weights, inputs) - labels) ** 2).sum() / 2

    expected = []
    for layer, last_step in zip(weights, steps, strict=True):
        gradient = np.zeros_like(layer)
        for index in np.ndindex(layer.shape):
            layer[index] += 1e-6
            above = loss()
            layer[index] -= 2e-6
            gradient[index] = (above - loss()) / 2e-6
            layer[index] += 1e-6
        expected.append(layer + 0.1 * last_step - 0.08 * gradient)
    rms = np.sqrt(loss())
    running_error = train_on(weights, steps, inputs, labels, np.array([0]), 0.08, 0.1, 0.5)
    assert running_error == pytest.approx((50 * 0.5 + rms) / 51)
    for layer, wanted in zip(weights, expected, strict=True):
        assert layer == pytest.approx(wanted, abs=1e-8)


def test_cswap_swaps_only_when_c_is_set():
    assert (GATES["cswap"].labels @ [4, 2, 1]).tolist() == [0, 1, 2, 3, 4, 6, 5, 7]


@pytest.mark.parametrize(("name", "layers"), [("xor", [2, 4, 1]), ("cswap", [3, 6, 3])])
def test_a_gate_is_learned(rng, name, layers):
    split = gate_split(GATES[name], rng)
    facts = trained(split, rng).summary(rng).facts
    assert (len(split.training.inputs), len(split.test.inputs)) == (250, 100)
    assert facts["truth_table_correct"] is True and facts["test_rms"] < 0.05 and facts["layers"] == layers


def test_a_wrong_last_output_spoils_the_table(rng):
    gate = trained(gate_split(GATES["cswap"], rng), rng)
    gate.weights.output[:, -1] = 0
    assert gate.summary(rng).facts["truth_table_correct"] is False


def test_a_users_table_is_learned_whole(rng):
    signed = Samples(*(2 * rows - 1 for rows in GATES["xor"]))
    facts = trained(table_split(signed, rng), rng).summary(rng).facts
    assert facts["truth_table_correct"] and not facts["held_out"]


def test_measurements_are_tested_on_unseen_rows_in_their_own_units(rng):
    inputs = np.repeat(rng.uniform(1000, 3000, (200, 2)), 2, axis=0)
    split = table_split(Samples(inputs, (inputs[:, :1] - inputs[:, 1:]) / 4000), rng)
    assert len(split.test.inputs) == 80 and not np.isin(split.test.inputs, split.training.inputs).any()
    facts = trained(split, rng).summary(rng).facts
    assert facts["test_rms"] < 0.03 and facts["truth_table_correct"] is None


def test_wide_rows_are_learned(rng):
    inputs = rng.random((400, 64))
    assert (
        trained(table_split(Samples(inputs, inputs[:, :1] - 0.5), rng), rng).summary(rng).facts["test_rms"]
        < 0.1
    )


def test_training_stops_once_the_error_is_tiny(rng):
    gate = trained(table_split(Samples(np.zeros((1, 1)), np.zeros((1, 1))), rng), rng)
    assert len(gate.errors) < 30 and gate.errors[-1] < 0.0001
