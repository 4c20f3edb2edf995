"""Measuring a brain and drawing its diagram. The view is imported late, since graphviz comes with it."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from fastbrain.analysis.importance import measured_selection
from fastbrain.brain import Brain
from fastbrain.simulation.arena import Arena
from fastbrain.simulation.exam import Score

if TYPE_CHECKING:
    from fastbrain.views.diagram import Diagram


def measured_diagram(
    brain: Brain, notes: Sequence[str], arena: Arena, sample: Score | None = None, everything: bool = False
) -> "Diagram":
    """The arrows that matter in `arena` are dark. `notes` and `sample` are for the caption."""
    from fastbrain.views.diagram import diagram_of

    return diagram_of(measured_selection(brain, arena, everything=everything), notes, sample)
