"""Evolving, to the end or as a stream of events, in memory or into a run folder."""

import math
from collections.abc import Mapping
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Literal

from fastbrain.api.compiling import compile_side_by_side
from fastbrain.api.events import Events, Result
from fastbrain.api.running import running
from fastbrain.api.subjects import BrainLike, MazeLike, Numb, Subject, own_arena
from fastbrain.base.errors import FastbrainError, require_range
from fastbrain.base.limits import DEFAULT_GENERATIONS, DEFAULT_NODES, DEFAULT_RULES
from fastbrain.base.streams import seed_or_fresh
from fastbrain.base.words import command_line
from fastbrain.brain import Brain
from fastbrain.evolution.experiment import Generation
from fastbrain.evolution.lineage import Checkpoint
from fastbrain.evolution.rules import Rules, Value, require_used, rule_changes, rules_named
from fastbrain.evolution.settings import Settings
from fastbrain.simulation.workers import Workers
from fastbrain.storage import run_writer
from fastbrain.storage.manifest import Manifest
from fastbrain.storage.places import LATEST, PathLike, new_folder, point_latest_at, resolved
from fastbrain.storage.run_folder import RunFolder
from fastbrain.views.captions import rule_options


def evolve(
    nodes: int | Settings | None = None,
    *,
    seed: int | None = None,
    rules: str | Rules = DEFAULT_RULES,
    set: Mapping[str, Value] | None = None,
    until: float | None = None,
    generations: int = DEFAULT_GENERATIONS,
    minutes: float | None = None,
    maze: MazeLike | None = None,
    smell: str | None = None,
    numb: Numb = None,
    start: BrainLike | None = None,
    threads: int | None = None,
    out: PathLike | Literal[True] | None = None,
) -> Result:
    """Evolve a brain until it is complete or reaches a limit.

    Args:
        nodes: The size of the blank brain; or `Settings`, in place of the arguments that they hold.
        seed: Repeats the run exactly. By default a fresh one is drawn, and kept in the result.
        rules: "growth", "standard", "classic", or your own `Rules`.
        set: Other values for some of those rules, by name.
        until: The share of the exam that passes it, such as 0.95.
        generations: The limit.
        minutes: A limit of time, looked at between generations.
        maze: "open", "walls", "fence", the path of a maze file, or a `World`.
        smell: "path" or "straight". By default, the maze's usual one.
        numb: The sensors that smell nothing, among "front", "rear", "left" and "right".
        start: A brain to start from. One in a run folder brings that run's world.
        threads: Never changes a result. By default, every usable core.
        out: A folder to save the run in as it goes, and to draw it in; or True for a new one in runs/.
    """
    return _to_the_end(evolve_events(**locals()))


def evolve_events(
    nodes: int | Settings | None = None,
    *,
    seed: int | None = None,
    rules: str | Rules = DEFAULT_RULES,
    set: Mapping[str, Value] | None = None,
    until: float | None = None,
    generations: int = DEFAULT_GENERATIONS,
    minutes: float | None = None,
    maze: MazeLike | None = None,
    smell: str | None = None,
    numb: Numb = None,
    start: BrainLike | None = None,
    threads: int | None = None,
    out: PathLike | Literal[True] | None = None,
) -> Events:
    """As `evolve`, a step at a time. Close the stream to stop early; a saved run can then be resumed."""
    if isinstance(saved := nodes, Settings):
        if (seed, rules, generations) != (None, DEFAULT_RULES, DEFAULT_GENERATIONS):
            raise FastbrainError(
                "the Settings hold the seed, rules and generations; vary them with replace()"
            )
        if saved.start and start is None:
            raise FastbrainError(f"these settings began from {saved.start}; pass that brain as start=")
        nodes, seed, rules, generations = saved.nodes, saved.seed, saved.rules, saved.generations
        maze = saved.arena if maze is None else own_arena("the run of these settings", saved.arena, maze)
    assert not isinstance(nodes, Settings)
    seed, seconds, workers = seed_or_fresh(seed), _seconds(minutes), Workers(threads)
    given, changes = rules_named(rules), rule_changes(set, until)
    rules = given.changed(changes)
    if changes or not isinstance(saved, Settings):  # Saved settings are repeated as they are.
        require_used(given, changes, [rules])
    blank = Brain.blank(DEFAULT_NODES if nodes is None else nodes, seed)
    subject = Subject(blank if start is None else start, maze, smell, numb)
    first, name = subject.brain, subject.path.absolute().name if subject.path else "a brain in memory"
    if nodes is not None and blank.nodes != first.nodes:
        raise FastbrainError(f"the brain to start from has {first.nodes:,} nodes, not {blank.nodes:,}")
    settings = Settings(first.nodes, seed, rules, subject.arena, generations, None if start is None else name)
    settings.arena.require_playable()
    folder = None if out is None or out is True else resolved(out, "the run folder")
    if folder and folder.name.lower() == LATEST and folder.parent.name == "runs":
        raise FastbrainError(f"{out} stands for the newest run; choose another folder")

    def events(folder: Path | None) -> Events:
        compile_side_by_side()
        if out is True:
            folder = new_folder(f"seed{seed}")
        if folder is None:
            yield from running(settings, Checkpoint.start(first), seconds, workers, None)
            return
        with run_writer.creating(folder, Manifest(settings, threads and workers.count), first) as run:
            if out is True:
                point_latest_at(folder)
            yield from running(settings, Checkpoint.start(first), seconds, workers, run)

    return events(folder)


def resume(
    run: PathLike,
    *,
    generations: int | None = None,
    minutes: float | None = None,
    maze: MazeLike | None = None,
    threads: int | None = None,
) -> Result:
    """Continue a saved run as if it had never stopped.

    `generations` replaces its limit. A run in a world of your own needs that world again, as `maze`.
    """
    result = _to_the_end(resume_events(**locals()))
    assert result.folder is not None
    return replace(result, history=tuple(RunFolder(result.folder).records()))


def resume_events(
    run: PathLike,
    *,
    generations: int | None = None,
    minutes: float | None = None,
    maze: MazeLike | None = None,
    threads: int | None = None,
) -> Events:
    """As `resume`, a step at a time."""
    path, seconds, workers = resolved(run, "a run"), _seconds(minutes), Workers(threads)
    saved = Manifest.read(path).settings
    limit = saved.generations if generations is None else generations
    settings = replace(saved, generations=limit, arena=own_arena(path, saved.arena, maze))

    def events() -> Events:
        with run_writer.opening(path) as folder:
            if folder.damage or folder.manifest.thinned:
                folder.require_history()
            if folder.lineage.complete and Subject(path).is_edited:
                raise folder.edit_refusal(folder.champion)
            if not folder.lineage.complete:
                if folder.manifest.thinned:
                    anew = command_line("evolve", "--from", path, *rule_options(settings.rules))
                    raise FastbrainError(f"{path} has been thinned, so it cannot go on; use `{anew}`")
                settings.arena.require_playable()
            yield from running(settings, folder.checkpoint(), seconds, workers, folder)

    return events()


def thin(run: PathLike) -> None:
    """Delete a run's log and the brains that it evolved on the way. Its history and diagram stay."""
    with run_writer.opening(resolved(run, "a run")) as folder:
        run_writer.thin(folder)


def _seconds(minutes: float | None) -> float:
    require_range("the number of minutes", math.inf if minutes is None else minutes, 0, math.inf)
    return math.inf if minutes is None else 60 * minutes


def _to_the_end(events: Events) -> Result:
    history = []
    with closing(events):
        for event in events:
            if isinstance(event, Generation):
                history.append(event.record)
    assert isinstance(event, Result)
    return replace(event, history=tuple(history))
