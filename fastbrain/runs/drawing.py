"""Measuring a brain and drawing its diagram. The view is imported late, since graphviz comes with it."""

import threading
from collections.abc import Sequence
from importlib import import_module
from typing import TYPE_CHECKING

from fastbrain.analysis.importance import measured_selection
from fastbrain.brain import Brain
from fastbrain.simulation.arena import Arena
from fastbrain.simulation.exam import Score

if TYPE_CHECKING:
    from fastbrain.views.diagram import Diagram


def preload_graphviz() -> None:
    """Import the view in a thread, which runs whenever the kernel has released the GIL."""
    threading.Thread(target=import_module, args=["fastbrain.views.diagram"]).start()


def measured_diagram(
    brain: Brain, notes: Sequence[str], arena: Arena, sample: Score | None = None, everything: bool = False
) -> "Diagram":
    """The arrows that matter in `arena` are dark. `notes` and `sample` are for the caption."""
    from fastbrain.views.diagram import diagram_of

    return diagram_of(measured_selection(brain, arena, everything=everything), notes, sample)
