"""The report's animation, as data for templates/player.js. Unlike a GIF, it can be paused and reflowed."""

from collections.abc import Sequence

from fastbrain import model
from fastbrain.brain import Brain
from fastbrain.evolution.lineage import Record
from fastbrain.runs.folder import RunFolder
from fastbrain.simulation.arena import Arena
from fastbrain.simulation.recording import Episode
from fastbrain.views import theme
from fastbrain.views.animation import playback
from fastbrain.views.diagram import bare_circuit, dot, legend
from fastbrain.views.html import inline_svgs

_MAZES = 3


def film_parts(run: RunFolder, wins: list[Record], champion: Brain, arena: Arena) -> dict[str, object]:
    """The champion with its circuit and, where that is an earlier brain, the first mouse that moved."""
    film, circuit = (
        playback.fresh_mazes(arena, run.manifest.settings.seed, _MAZES),
        bare_circuit(champion, arena),
    )
    last = "The final brain" if run.lineage.complete else "The champion so far"
    films = {last: film(champion, circuit[0].kinds)}
    for win in wins:
        if (brain := run.brain(win.version)) == champion:
            break
        takes = film(brain, model.NAMES)
        if any(take.firings["moves"].any() for take in takes):
            films = {f"The first to move, in generation {win.generation:,}": takes, **films}
            break
    scenes = [
        [_scene(take, ticks) for take in takes] for takes, ticks in playback.scenes(list(films.values()))
    ]
    return {
        "mice": list(films),
        "circuit": inline_svgs([dot.source(*circuit)])[0],
        "circuit_note": legend.part_shown(circuit[0]),
        "animation": {
            "scenes": scenes,
            "milliseconds": playback.MILLISECONDS,
            "rest": playback.REST_FRAMES,
            "tiles": theme.TILES,
        },
    }


def _scene(take: Episode, ticks: Sequence[int]) -> dict[str, object]:
    """For the page's script. A frame lists only the cells that the mouse had not been on before."""
    trodden, frames = {take.start}, []
    for frame in take.frames_at(ticks):
        steps = sorted(set(frame.steps) - trodden)
        trodden.update(steps)
        words = playback.headline(take, frame)
        frames.append({"words": words, "mouse": frame.mouse, "steps": steps, "fired": sorted(frame.fired)})
    walls = ["".join(map(str, row)) for row in take.walls.astype(int).tolist()]
    return {"walls": walls, "start": take.start, "cheeses": take.cheeses, "frames": frames}
