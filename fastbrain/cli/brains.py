"""test, record, explain, design and export."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

import fastbrain
from fastbrain.base import limits
from fastbrain.base.notices import progress_bar
from fastbrain.base.words import aligned, percent_down, printable
from fastbrain.cli import options
from fastbrain.cli.options import PATH, Count, Number, choice, command, option
from fastbrain.cli.process import answer, notice


def _mazes_or_all(context: click.Context, parameter: click.Parameter, value: Any) -> int | None:
    is_all = value.strip().lower() == "all"
    return None if is_all else Count(1, limits.MAX_MAZES).convert(value, parameter, context)


@command("test runs/latest --mazes 20000")
@options.brain
@options.count_of_games(
    "How many to play at random, or all for the whole exam.",
    default="all",
    metavar="M|all",
    callback=_mazes_or_all,
)
@option("--out FILE.csv", PATH, "Write a row for each maze or episode.")
@options.seed
@options.maze("Where the mouse runs. May be repeated.  [default: the run's world, else open]", multiple=True)
@options.smell
@options.numb
@options.task
@options.threads
@options.as_json
def test(maze: tuple[str, ...], task: Any, out: Path | None, as_json: bool, **arguments: Any) -> None:
    """Score a brain file, or a run folder's best brain."""
    if len(maze) > 1 and task is None:
        if out:
            raise click.UsageError("--out holds the mazes of one world, so it takes only one --maze")
        _test_each_world(maze, as_json, arguments)
        return
    with progress_bar("Playing") as advance:
        score = fastbrain.test(
            **arguments, maze=maze[0] if maze else None, task=task, out=out, on_progress=advance
        )
    result = score.in_words[0].upper() + score.in_words[1:]
    text = f"{result}\n{score.means}\nSimulated in {score.seconds:.2f} s"
    facts = _score_facts(score)
    if out:
        text += f"\nWrote {out}"
        facts["out"] = str(out)
    answer(text, facts, as_json)


def _test_each_world(worlds: tuple[str, ...], as_json: bool, arguments: dict[str, Any]) -> None:
    from fastbrain.api.brains import scores_in

    with progress_bar("Worlds") as advance:
        scores = scores_in(worlds, advance, **arguments)
    table = [["World", "Mazes", "Found", "Share", "Mean score", "Moves", "Ticks"]]
    for world, score in zip(worlds, scores, strict=True):
        won = [f"{score.mazes:,}", f"{score.found:,}", percent_down(score.found, score.mazes)]
        means = [f"{score.mean_score:.2f}", f"{score.mean_moves:.1f}", f"{score.mean_ticks:.1f}"]
        table.append([printable(world), *won, *means])
    facts = [{"world": world} | _score_facts(score) for world, score in zip(worlds, scores, strict=True)]
    answer("\n".join(aligned(table, figures_right=True)), {"worlds": facts}, as_json)


def _score_facts(score: "fastbrain.Score") -> dict[str, Any]:
    return {name: value for name, value in asdict(score).items() if value is not None}


@command("design --nodes 1M --out designed.brain")
@option("--out FILE", PATH, "The brain file to write.", required=True)
@option("--nodes N", options.NODES, "Neurons in the brain.", default=limits.DEFAULT_NODES)
@options.seed
@options.as_json
def design(out: Path, nodes: int, seed: int | None, as_json: bool) -> None:
    """Write the hand-wired brain: each sensor straight to its motor."""
    from fastbrain.base.streams import seed_or_fresh
    from fastbrain.views.text.captions import hand_wired_caveat

    seed = seed_or_fresh(seed)
    fastbrain.save(fastbrain.design(nodes, seed=seed), out, "fastbrain")
    caveat = hand_wired_caveat(nodes)
    notice(f"Kinds drawn with seed {seed}" + (f"; {caveat}" if caveat else ""))
    answer(f"Wrote {out}", {"out": str(out), "seed": seed}, as_json)


@command("export runs/latest --format classic --out mouse.brain")
@options.brain
@option(
    "--format",
    choice("classic", "graphml", "json", "python", "fastbrain"),
    "classic is the original program's; graphml and json open in NetworkX; python runs by itself.",
    required=True,
)
@option("--out FILE", PATH, "The file to write.", required=True)
@options.as_json
def export(brain: Path, format: str, out: Path, as_json: bool) -> None:
    """Write a brain for other tools."""
    fastbrain.save(brain, out, format)
    answer(f"Wrote {out}", {"out": str(out)}, as_json)


@command("record runs/latest --out spikes.png")
@options.brain
@option(
    "--out FILE",
    PATH,
    "A .csv with a row for each spike, an .npz with the mazes too, or a .png raster.",
    required=True,
)
@option(
    "--mazes M|all",
    str,
    "How many to play, or all for the whole exam.",
    default=str(limits.DEFAULT_RECORDED_MAZES),
    callback=_mazes_or_all,
)
@option(
    "--neurons LIST",
    str,
    "Which to record: numbers, ranges, sensors, motors, hidden, circuit or all, as in motors,17,100-200.",
    multiple=True,
    default=["all"],
)
@click.option("--voltages", is_flag=True, help="Add each neuron's voltage after every tick.")
@options.seed
@options.world
@options.as_json
def record(out: Path, neurons: tuple[str, ...], as_json: bool, **arguments: Any) -> None:
    """Record a brain's spikes, as a table, arrays or a raster.

    It plays the same mazes as `test` does with the same seed. Unconnected neurons are not simulated.
    """
    with progress_bar("Mazes") as advance:
        recording = fastbrain.record(**arguments, out=out, neurons=",".join(neurons), on_progress=advance)
    facts = {
        "out": str(out),
        "spikes": recording.spike_count,
        "neurons": len(recording.neurons),
        "mazes": recording.maze_count,
        "found": recording.found,
        "seed": recording.seed,
        "maze": recording.maze,
    }
    answer(f"{recording}\nWrote {out}", facts, as_json)


@command("explain runs/latest --out minimal.brain")
@options.brain
@option("--out FILE", PATH, "Save the minimal brain, and draw it in FILE.png.")
@option(
    "--budget SECONDS",
    Number(0),
    "Give a partial result after about this long.  [default: after a fixed amount of work]",
)
@option(
    "--seed S",
    Count(0, limits.MAX_SEED),
    "Chooses the mazes or episodes. With the default, it finds the diagram's dark arrows.",
    default=limits.DEFAULT_PRUNING_SEED,
)
@options.world
@options.task
@options.threads
@options.as_json
def explain(as_json: bool, **arguments: Any) -> None:
    """Find the few connections that a brain needs."""
    from fastbrain.views.text.explanation import explanation_facts, explanation_text

    with progress_bar("Pruning") as advance:
        study = fastbrain.explain(**arguments, on_stage=lambda stage, *so_far: advance(*so_far, stage))
    answer(explanation_text(study), explanation_facts(study), as_json)
