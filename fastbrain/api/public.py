"""The names at the top of the package."""

from fastbrain.analysis.explanation import Explanation
from fastbrain.analysis.knockout import Cut
from fastbrain.api.brains import design, draw, load, save, test
from fastbrain.api.runs import Result, Started, evolve, evolve_events, report, resume, resume_events
from fastbrain.api.studies import explain
from fastbrain.brain import Brain, Neuron
from fastbrain.errors import FastbrainError
from fastbrain.evolution.exam import ExamProgress, Score
from fastbrain.evolution.experiment import Generation
from fastbrain.evolution.lineage import Record
from fastbrain.evolution.rules import CLASSIC, STANDARD, Rules
from fastbrain.evolution.trial import Rounds
from fastbrain.views.diagram import Diagram

__all__ = [
    "CLASSIC", "STANDARD", "Brain", "Cut", "Diagram", "ExamProgress", "Explanation", "FastbrainError",
    "Generation", "Neuron", "Record", "Result", "Rounds", "Rules", "Score", "Started", "design", "draw",
    "evolve", "evolve_events", "explain", "load", "report", "resume", "resume_events", "save", "test",
]  # fmt: skip
