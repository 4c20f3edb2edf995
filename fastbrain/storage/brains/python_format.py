"""A brain as one Python file that needs only the standard library: the plain model, and then the brain."""

import re
from collections.abc import Iterator
from importlib.resources import files

from fastbrain.body import Body
from fastbrain.brain import Brain
from fastbrain.paths import Graph
from fastbrain.storage.brains import native_format
from fastbrain.storage.brains.neuron_lines import text_of
from fastbrain.tasks.controller import sensors_of
from fastbrain.tasks.plain import ARGUMENTS

_MOUSE = """\
# A brain of {nodes:,} neurons, and the model that runs it. Run this file, or import it:
#
#     mouse = Mouse(BRAIN, seed=1)
#     motors = mouse.tick([7, 0, 0, 12])
"""
_CONTROLLER = """\
# A controller with a spiking brain of {nodes:,} neurons, and the model that runs it. Import this file:
#
#     controller = Controller(BRAIN, seed=1)
#     controller.reset()  # Before each episode.
#     action = controller.act({argument})
"""
_IMPORTS_TO_DROP = re.compile(r"^from (fastbrain|__future__).*\n", re.MULTILINE)


def write(brain: Brain) -> Iterator[str | bytes]:
    if brain.body is None:
        yield _MOUSE.format(nodes=brain.nodes)
        yield from _code_and_neurons("worlds", "BRAIN", brain)
        yield '\nif __name__ == "__main__":\n    main(BRAIN)\n'
    else:
        yield _CONTROLLER.format(nodes=brain.nodes, argument=ARGUMENTS[brain.body.reading])
        yield from _code_and_neurons("tasks", "NETWORK", brain)
        yield from _task_brain(brain.body)


def _code_and_neurons(package: str, name: str, brain: Brain) -> Iterator[str | bytes]:
    """The neurons are a table in a string, because Python needs gigabytes to compile a million tuples."""
    yield "\nfrom __future__ import annotations\n"
    for each in ("simulation", package):
        source = files(f"fastbrain.{each}").joinpath("plain.py").read_text("utf-8")
        yield "\n" + _IMPORTS_TO_DROP.sub("", source)
    yield f'\n\n# neuron kind voltage -> targets\n{name} = Brain.from_table({brain.nodes:_}, """\n'
    yield from text_of(brain, Graph.of(brain).numbers, native_format.LAYOUT)
    yield '""")\n'


def _task_brain(body: Body) -> Iterator[str]:
    yield "\n"
    yield from (f"# {name} = {formula}\n" for name, formula in body.formulas.items())
    yield f"BRAIN = TaskBrain(\n    NETWORK,\n    reading={body.reading!r},\n"
    yield f"    size={body.size},\n    sensors=[\n"
    yield from (f"        {sensor!r},\n" for sensor in sensors_of(body))
    yield f"    ],\n    actions={body.actions},\n    ranges={body.ranges},\n    ticks={body.ticks},\n)\n"
