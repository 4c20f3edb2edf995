"""From a brain and its body to the forms that `plain.py` runs."""

from fastbrain.base.errors import FastbrainError
from fastbrain.body import Body
from fastbrain.brain import Brain
from fastbrain.model import SENSOR_NAMES, STRONGEST_SMELL
from fastbrain.paths import Graph
from fastbrain.simulation import plain as model
from fastbrain.tasks.plain import Sensor, TaskBrain, Term

_GAIN = STRONGEST_SMELL / 2  # A sense of 2 gives the strongest smell.


def sensors_of(body: Body) -> list[Sensor]:
    if body.reading == "smells":
        sensors = [Sensor(1.0, 0.0, [Term(place, 0.0, 1.0, 1.0)]) for place in range(len(SENSOR_NAMES))]
    else:
        sensors = []
        for *weights, bias in body.senses:
            weighed = zip(body.inputs, weights, strict=True)
            terms = [Term(each.place, each.centre, each.scale, weight) for each, weight in weighed if weight]
            sensors += [Sensor(_GAIN, bias, terms), Sensor(-_GAIN, bias, terms)]
    numb = Sensor(0.0, 0.0, [])
    return [numb if name in body.numb else sensor for name, sensor in zip(SENSOR_NAMES, sensors, strict=True)]


def plain_network(brain: Brain) -> model.Brain:
    return model.Brain(brain.nodes, dict(brain.neurons(Graph.of(brain).numbers)))


def plain_task_brain(brain: Brain) -> TaskBrain:
    if (body := brain.body) is None:
        raise FastbrainError("this brain has no senses or actions, so it is no controller; use Mouse for it")
    network = plain_network(brain)
    return TaskBrain(
        network, body.reading, body.size, sensors_of(body), body.actions, body.ranges, body.ticks
    )
