"""How to repeat a run: the command or the Python, and what else that needs."""

from fastbrain.base.words import command_line
from fastbrain.runs.folder import RunFolder
from fastbrain.runs.manifest import MAZE
from fastbrain.runs.versions import version_name
from fastbrain.views.text.captions import rule_options


def recipe(run: RunFolder) -> str:
    """The command that repeats the run or, for a world of the user's own, the Python."""
    settings = run.manifest.settings
    arena = settings.arena
    # The run may have stopped short of its limit, on --minutes or Ctrl-C.
    generations = run.lineage.generations or settings.generations
    start = run.path / version_name(1) if settings.start else None
    options = arena.as_options(run.path / MAZE)
    if options is None:
        first = f", start={str(start)!r}" if start else ""
        return (
            f"from fastbrain import Rules, Task, evolve\nrules = {settings.rules!r}\n"
            f"evolve({settings.nodes}, seed={settings.seed}, rules=rules, "
            f"generations={generations}, {arena.as_arguments()}, numb={arena.numb!r}{first})"
        )
    return command_line(
        "evolve",
        *(("--from", start) if start else ("--nodes", settings.nodes)),
        *("--seed", settings.seed, *rule_options(settings.rules)),
        *options,
        *(word for sensor in arena.numb for word in ("--numb", sensor)),
        *("--generations", generations),
    )


def needs(run: RunFolder) -> list[str]:
    """The files or code that someone else would need, to follow the recipe."""
    settings = run.manifest.settings
    needs = []
    if settings.start:
        needs.append(f"the first brain, which is {version_name(1)} in the run's folder")
    if settings.arena.text:
        needs.append(f"the maze file, which is {MAZE} in the run's folder")
    elif not settings.arena.is_plain_data:
        kind, label = settings.arena.words.kind, settings.arena.label
        needs.append(f"the Python code of its {kind}, {label}, made with the same arguments")
    return needs
