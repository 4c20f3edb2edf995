"""A run as one self-contained HTML page."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from fastbrain.analysis.difference import Difference
from fastbrain.analysis.explanation import Study
from fastbrain.base.errors import FastbrainError
from fastbrain.base.limits import DEFAULT_EXPLAIN_SECONDS
from fastbrain.base.words import counted
from fastbrain.brain import Brain
from fastbrain.evolution.lineage import Record
from fastbrain.runs.folder import RunFolder
from fastbrain.simulation.arena import Arena
from fastbrain.simulation.workers import Workers
from fastbrain.views.charts import history_charts
from fastbrain.views.diagram import changes, diagram_of, legend
from fastbrain.views.html import inline_svgs, page, svg_uri, title
from fastbrain.views.html.report_animation import film_parts
from fastbrain.views.terminal.progress_table import share_won
from fastbrain.views.text.captions import recipe, search_facts
from fastbrain.views.text.explanation import findings

_MOST_SLIDES = 300
_EXPLAINING_SECONDS = 4  # For an unfinished brain, whose misses make it slow to play.


class Slide(NamedTuple):
    caption: str
    picture: str


def report_html(run: RunFolder, champion: Brain, arena: Arena, notes: Sequence[str]) -> str:
    """`notes` say how the run went, as in its diagram's caption."""
    settings = run.manifest.settings
    history = [record for record in run.records() if record.generation <= run.lineage.generations]
    wins = [record for record in history if record.mutant_won]
    saved = [] if run.manifest.thinned else [win for win in wins if _is_saved(run, win)]
    parts: dict[str, object] = {}
    if history:
        parts["learning_curve"] = svg_uri(history_charts.learning_curve(history))
        parts["ticks"] = svg_uri(history_charts.ticks_chart(history))
        parts["circuit_size"] = svg_uri(history_charts.circuit_chart(history))
    try:
        parts["diagram"] = svg_uri(diagram_of(champion, notes, arena).svg().encode())
        parts["slides"] = _slides(run, _spread(saved))
        parts |= film_parts(run, saved, champion, arena)
    except FastbrainError as error:
        parts["drawing_error"] = str(error)
    if arena.is_playable and champion.connections:
        seconds = DEFAULT_EXPLAIN_SECONDS if run.lineage.complete else _EXPLAINING_SECONDS
        with Workers(None) as workers:
            study = Study(champion, arena, settings.seed, seconds, workers, lambda *_: None)
            try:
                parts["findings"] = findings(study.run())
            except FastbrainError:
                parts["too_slow"] = True

    return page(
        "report.html",
        name=run.path.resolve().name,
        title=title(settings, run.lineage),
        size=counted(settings.nodes, "neuron"),
        complete=run.lineage.complete,
        notes=notes,
        wins=len(wins),
        deaths=sum(record.outcome == "died_out" for record in history),
        thinned=run.manifest.thinned,
        search=search_facts(run.lineage, champion),
        firing_key=[legend.FIRING, *legend.KINDS],
        changes_key=changes.KEY,
        recipe=recipe(run),
        version=" and then ".join(dict.fromkeys(stretch["fastbrain"] for stretch in run.manifest.stretches)),
        **parts,
    )


def _is_saved(run: RunFolder, win: Record) -> bool:
    return all(run.file_of(version).exists() for version in (win.version - 1, win.version))


def _spread(wins: list[Record]) -> list[Record]:
    return [
        wins[index]
        for index in np.linspace(0, len(wins) - 1, min(len(wins), _MOST_SLIDES)).round().astype(int)
    ]


def _slides(run: RunFolder, wins: list[Record]) -> list[Slide]:
    steps, tallies = [], []
    for win in wins:
        before, after = run.brain(win.version - 1), run.brain(win.version)
        difference = Difference.between(before, after)
        steps.append(changes.Marked.of(before, after, difference, off_path=False))
        tallies.append(changes.circuit_tally(difference))
    if not steps:
        return []
    layout = changes.common_layout(steps)
    pictures = inline_svgs([step.source(layout) for step in steps])
    slides = []
    for win, step, tally, picture in zip(wins, steps, tallies, pictures, strict=True):
        is_whole = not step.selection.too_far and step.selection.kinds.keys() <= layout.places.keys()
        hidden = counted(step.selection.hidden_size, "hidden neuron") + ", not all shown" * (not is_whole)
        won = f"a win on {win.outcome}, finding the cheese in {share_won(win)} of its mazes"
        slides.append(
            Slide(f"Generation {win.generation:,}: {won}. The circuit has {hidden}: {tally}.", picture)
        )
    return slides
