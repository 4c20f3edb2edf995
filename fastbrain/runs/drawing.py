"""Measuring a brain and drawing its diagram. The view is imported late, since graphviz comes with it."""

import threading
from collections.abc import Sequence
from importlib import import_module
from typing import TYPE_CHECKING

from fastbrain.analysis.importance import with_importance
from fastbrain.analysis.selection import Selection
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
    """Each arrow is as thick as it is important in `arena`. `notes` and `sample` are for the caption."""
    from fastbrain.views.diagram import diagram_of

    selection = with_importance(Selection.of(brain, everything=everything), brain, arena)
    return diagram_of(selection, notes, sample)
