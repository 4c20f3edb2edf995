"""A network with one hidden layer of tanh units, and online backpropagation.

After leoth-91/multilayerXOR.
"""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from fastbrain.base.jit import inlined, jit
from fastbrain.lab.arrays import Floats, Integers

TARGET_ERROR = 0.0001
_ERROR_MEMORY = 50  # The rows that the running error is averaged over.
_WIDEST_POSITIVE_START = 8  # A layer with more sources than this starts with weights of both signs.


class Weights(NamedTuple):
    """Each is indexed [source, target]. The last source is the bias."""

    hidden: Floats
    output: Floats


def random_weights(rng: Generator, inputs: int, hidden: int, outputs: int) -> Weights:
    def layer(sources: int, targets: int) -> Floats:
        if sources <= _WIDEST_POSITIVE_START:
            return rng.random((sources + 1, targets))
        # So many positive weights would add up to where tanh is flat, and nothing would learn.
        return rng.uniform(-1, 1, (sources + 1, targets)) * float(np.sqrt(6 / (sources + targets)))

    return Weights(layer(inputs, hidden), layer(hidden, outputs))


def outputs_of(weights: Weights, inputs: Floats) -> Floats:
    for layer in weights:
        inputs = np.tanh(inputs @ layer[:-1] + layer[-1])
    return inputs


@inlined
def _forward(layer: Floats, sources: Floats, targets: Floats) -> None:
    for target in range(len(targets)):
        total = layer[-1, target]
        for source in range(len(sources)):
            total += sources[source] * layer[source, target]
        targets[target] = np.tanh(total)


@inlined
def _descend(
    layer: Floats, steps: Floats, sources: Floats, slopes: Floats, rate: float, momentum: float
) -> None:
    for source in range(len(layer)):
        activity = sources[source] if source < len(sources) else 1.0
        for target in range(len(slopes)):
            steps[source, target] = momentum * steps[source, target] - rate * activity * slopes[target]
            layer[source, target] += steps[source, target]


@jit
def train_on(
    weights: Weights, steps: Weights, inputs: Floats, labels: Floats, order: Integers, rate: float,
    momentum: float, running_error: float,
) -> float:  # fmt: skip
    """For each row in turn, step down the gradient of half its squared error. Return the new running error.

    `steps` holds each weight's last change. It and `weights` are updated in place.
    """
    hidden, outputs = np.empty(weights.hidden.shape[1]), np.empty(labels.shape[1])
    hidden_slopes, output_slopes = np.empty(len(hidden)), np.empty(len(outputs))
    for row in order:
        _forward(weights.hidden, inputs[row], hidden)
        _forward(weights.output, hidden, outputs)
        squares = 0.0
        for unit in range(len(outputs)):
            error = outputs[unit] - labels[row, unit]
            output_slopes[unit] = error * (1 - outputs[unit] ** 2)
            squares += error**2
        for unit in range(len(hidden)):
            backpropagated = 0.0
            for target in range(len(outputs)):
                backpropagated += weights.output[unit, target] * output_slopes[target]
            hidden_slopes[unit] = backpropagated * (1 - hidden[unit] ** 2)
        _descend(weights.output, steps.output, hidden, output_slopes, rate, momentum)
        _descend(weights.hidden, steps.hidden, inputs[row], hidden_slopes, rate, momentum)
        row_error = np.sqrt(squares / len(outputs))
        running_error = (_ERROR_MEMORY * running_error + row_error) / (_ERROR_MEMORY + 1)
        if running_error < TARGET_ERROR:
            break
    return running_error
