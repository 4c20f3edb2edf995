"""A sweep from start to finish."""

import tempfile
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from contextlib import ExitStack, closing
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any, Literal, cast

from fastbrain.base.errors import FastbrainError, require_listener, shown, whole_in_range
from fastbrain.base.limits import DEFAULT_GENERATIONS, DEFAULT_NODES, MAX_SWEEP_RUNS
from fastbrain.base.notices import OnProgress, notices
from fastbrain.base.words import counted
from fastbrain.brain import Brain
from fastbrain.evolution.rules import RULES, Rules, Value, rule_changes, rules_named
from fastbrain.evolution.settings import Settings
from fastbrain.runs.brain_source import MazeLike, Numb, TaskLike, maze_or_task, open_arena
from fastbrain.runs.compiling import compile_for
from fastbrain.simulation.arena import Arena
from fastbrain.simulation.exam import warm_up
from fastbrain.simulation.wiring import Wiring
from fastbrain.simulation.workers import cores_to_use
from fastbrain.storage.user_paths import RUNS, PathLike, resolved
from fastbrain.sweeps.folder import SweepFolder
from fastbrain.sweeps.grid import Grid
from fastbrain.sweeps.jobs import Job, Output, Row
from fastbrain.sweeps.summary import Summary
from fastbrain.tasks.task import Task
from fastbrain.worlds.custom import World

Backend = Callable[[Iterator[Job]], Generator[Output, None, None]]  # Local processes, or a cluster.


class Rows(list[Row]):
    """A dict for each run in the folder, as `pandas.DataFrame` takes them."""

    folder: Path | None
    summary: Summary
    plots: list[Path]


def sweep(
    nodes: int | Iterable[int] | None,
    seeds: int,
    *,
    rules: str | Rules | Iterable[str | Rules] | None = None,
    set: Mapping[str, Value | Iterable[Value]] | None = None,
    until: float | None = None,
    generations: int | None = None,
    maze: MazeLike | Iterable[MazeLike] | None = None,
    task: TaskLike | Iterable[TaskLike] | None = None,
    smell: str | None = None,
    numb: Numb = None,
    out: PathLike | Literal[True] | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    on_progress: OnProgress | None = None,
) -> Rows:
    """Evolve seeds 1 to `seeds` at every combination of settings. A run that fails has its cause in `error`.

    Args:
        nodes: A size, or a list of them, or None for 500. `rules`, `maze` and `task` may be lists too.
        set: For any rule, a value or a list of them.
        out: A folder to keep the runs, tables and plots in; or True for one in runs/, named after the
            settings. A run that is already there is not repeated, unless it failed or hit a lower limit.
        workers: Local processes. By default, one for each usable core.
        scheduler: The address of a Dask cluster to use instead.
        on_progress: Called after each run, with the runs done and their total.
    """
    require_listener("on_progress", on_progress)
    values = rule_changes(set, until)
    if task is not None:
        maze = [cast(Task, maze_or_task(cast(Any, maze), each)) for each in _listed("task", task)]
    arenas = _arenas("open" if maze is None else maze, smell, numb)
    rules = arenas[0].default_rules if rules is None else rules
    grid = Grid(
        _axis("nodes", DEFAULT_NODES if nodes is None else nodes, lambda size: Settings(size, 0).nodes),
        _axis("rules", rules, lambda each: each if isinstance(each, Rules) else rules_named(each).name),
        {name: _axis(name, axis, partial(RULES[name].checked, name)) for name, axis in values.items()},
        arenas,
        whole_in_range("the number of seeds", seeds, 1, MAX_SWEEP_RUNS),
        DEFAULT_GENERATIONS if generations is None else generations,
    )
    with ExitStack() as stack:
        if out is None:
            path = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        elif out is True:
            path = RUNS / grid.folder_name()
        else:
            path = resolved(out, "the sweep's folder")
        folder = SweepFolder(path, grid)
        backend = _local(folder, workers) if scheduler is None else _remote(grid, workers, scheduler, stack)
        stack.enter_context(folder.opened())
        _run_missing(folder, backend, on_progress or (lambda *_: None))

        rows = Rows(folder.rows())
        rows.folder = None if out is None else path
        rows.summary = folder.summary(rows)
        rows.plots = []
        if out is not None:
            from fastbrain.sweeps.figures import save_plots  # Here, so that no run waits for matplotlib.

            folder.write_tables(rows)
            rows.plots = save_plots(path, rows.summary)
    return rows


def _listed(name: str, given: Any) -> list[Any]:
    """An argument that is one value or a list."""
    is_list = isinstance(given, Iterable) and not isinstance(given, str | bytes | Mapping)
    if not (values := list(given) if is_list else [given]):
        raise FastbrainError(f"the list for {name} is empty")
    return values


def _axis(name: str, given: Any, checked: Callable[[Any], Any]) -> tuple[Any, ...]:
    """The values of one axis of the grid, each checked, without repeats."""
    return tuple(dict.fromkeys(checked(each) for each in _listed(name, given)))


def _arenas(mazes: MazeLike | Iterable[MazeLike], smell: str | None, numb: Numb) -> tuple[Arena, ...]:
    """The axis of worlds or tasks. Two different ones that look alike are refused, not taken for a repeat."""
    worlds: dict[Arena, World | Task] = {}

    def opened(maze: MazeLike) -> Arena:
        arena = open_arena(maze, smell, numb)
        words = arena.words
        if isinstance(maze, World | Task) and worlds.setdefault(arena, maze) != maze:
            raise FastbrainError(
                f"two {words.kind}s called {arena.label} cannot be told apart; {words.how_to_tell_apart}"
            )
        return arena

    return _axis("maze", mazes, opened)


def _local(folder: SweepFolder, workers: int | None) -> Backend:
    from fastbrain.sweeps.local import run_locally

    workers = cores_to_use("the number of workers", workers)
    for nodes, arena in product({min(folder.grid.nodes), max(folder.grid.nodes)}, folder.grid.arenas):
        if arena.is_compiled:
            compile_for(nodes)  # Once here, in place of once in every worker.
        with arena:
            warm_up(arena, Wiring.of(arena.fitted(Brain.blank(nodes))))
    return partial(run_locally, workers=min(workers, folder.total))


def _remote(grid: Grid, workers: int | None, address: str, stack: ExitStack) -> Backend:
    from fastbrain.sweeps.cluster import connected

    if workers is not None:
        raise FastbrainError("workers counts local processes, so it does not go with a scheduler")
    if not isinstance(address, str):
        raise FastbrainError(f"a scheduler's address must be text, not {shown(address)}")
    if not all(arena.is_plain_data for arena in grid.arenas):
        raise FastbrainError("a world or task of your own can be swept only on this machine")
    cluster = stack.enter_context(connected(address))
    waiting = "" if cluster.workers else "; waiting for one"
    notices.info(f"The cluster has {counted(cluster.workers, 'worker')}{waiting}")
    return cluster.run


def _run_missing(folder: SweepFolder, backend: Backend, on_progress: OnProgress) -> None:
    total = folder.total
    done = total - sum(1 for _ in folder.missing())
    for line in folder.grid.describe().splitlines():
        notices.info(line)
    notices.info(f"  into   {folder.path}" + (f", which has {done:,} of them" if done else ""))
    if others := total - len(folder.grid):
        notices.info(f"  with   {counted(others, 'other run')} there, which stopped at a lower limit")
    folder.write_tables(list(folder.rows()))
    on_progress(done, total)
    if done == total:
        return
    with closing(backend(folder.missing())) as outputs:
        for output in outputs:
            row = folder.save(output)
            done += 1
            notices.info(f"[{done}/{total}] {output.name}: {_how_it_ended(row)}")
            on_progress(done, total)


def _how_it_ended(row: Row) -> str:
    if row["error"]:
        return f"failed: {row['error']}"
    state = "finished" if row["complete"] else "unfinished"
    return f"{state} after {counted(row['generations'], 'generation')}, {row['seconds']:.1f} s"
