"""Reading a run folder. It is safe while the run is still being written."""

import json
import os
import re
from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from functools import reduce
from pathlib import Path
from typing import Any

from fastbrain import model
from fastbrain.base import limits
from fastbrain.base.errors import FastbrainError, reporting_os_errors, whole_in_range
from fastbrain.base.text import read_chunks
from fastbrain.brain import Brain
from fastbrain.evolution.experiment import Settings
from fastbrain.evolution.lineage import Checkpoint, Lineage, Record
from fastbrain.evolution.rules import Rules
from fastbrain.storage import history
from fastbrain.storage.brain_file import read_brain
from fastbrain.storage.maze_file import open_arena, read_maze
from fastbrain.version import __version__
from fastbrain.worlds.walls import DrawnMaze

FORMAT, FORMAT_VERSION = "fastbrain run", 1

MANIFEST, HISTORY, LOG, MAZE = "run.json", "history.csv", "status.log", "maze.txt"
DIAGRAMS = ("brain.gv", "brain.svg", "brain.png")
_VERSION_NAME = re.compile(r"mouse\.brain\.v([0-9]+)")


def version_name(version: int) -> str:
    return f"mouse.brain.v{version}"


def version_of(path: Path) -> int | None:
    match = _VERSION_NAME.fullmatch(path.name)
    return int(match[1]) if match else None


def is_run_record(path: Path) -> bool:
    """Whether this is one of the files that a run writes for itself."""
    path = Path(os.path.realpath(path))
    is_ours = path.name in (MANIFEST, HISTORY, LOG, MAZE, *DIAGRAMS) or version_of(path) is not None
    return is_ours and (path.parent / MANIFEST).exists()


@dataclass(frozen=True)
class Manifest:
    """run.json. The history has the last word on the outcome, which is repeated here for scripts."""

    settings: Settings
    generation_limit: int
    threads: int | None = None
    started_from: str | None = None
    program_version: str = __version__
    drawn_at: int | None = None  # The generation that the diagram shows.
    thinned: bool = False
    generations_done: int = 0  # When the file was read.

    def text(self, lineage: Lineage) -> str:
        settings, last = self.settings, lineage.last
        content = {
            "format": FORMAT,
            "format_version": FORMAT_VERSION,
            "program_version": self.program_version,
            "settings": {
                "nodes": settings.nodes,
                "seed": settings.seed,
                "rules": asdict(settings.rules),
                "maze": settings.arena.name,
                "maze_is_file": isinstance(settings.arena, DrawnMaze),
                "generations": self.generation_limit,
                "threads": self.threads,
                "from": self.started_from,
            },
            "outcome": {
                "complete": lineage.complete,
                "generations": lineage.generations,
                "brain": version_name(lineage.champion),
                "exam_found": last.exam_found if last else None,
                "exam_mazes": last.exam_mazes if last else None,
                "drawn_at": self.drawn_at,
                "thinned": self.thinned,
            },
        }
        return json.dumps(content, indent=2) + "\n"

    @classmethod
    def read(cls, folder: Path) -> "Manifest":
        path = folder / MANIFEST
        if not path.exists():
            cause = "it is a file" if folder.exists() else "there is no such folder"
            cause = f"it has no {MANIFEST}" if folder.is_dir() else cause
            raise FastbrainError(f"{folder} is not a run folder: {cause}")
        text = "".join(read_chunks(path, "run.json", 1_000_000))
        try:
            return cls._parse(json.loads(text), folder)
        except json.JSONDecodeError as error:
            raise FastbrainError(f"{path}, line {error.lineno}: damaged JSON: {error.msg}") from None
        except KeyError as error:
            raise FastbrainError(f"{path}: not a fastbrain run, or damaged: it has no {error}") from None
        except (TypeError, ValueError, RecursionError, FastbrainError) as error:
            raise FastbrainError(f"{path}: {error}") from None

    @classmethod
    def _parse(cls, content: Any, folder: Path) -> "Manifest":
        if not isinstance(content, dict) or content["format"] != FORMAT:
            raise ValueError("not a fastbrain run")
        if content["format_version"] > FORMAT_VERSION:
            version = content["format_version"]
            raise ValueError(f"format version {version} is newer than this fastbrain reads; upgrade it")
        saved, outcome = content["settings"], content["outcome"]
        nodes = whole_in_range("'nodes'", saved["nodes"], model.MIN_NODES, model.MAX_NODES)
        seed = whole_in_range("'seed'", saved["seed"], 0, limits.MAX_SEED)
        generations = whole_in_range("'generations'", saved["generations"], 1, limits.MAX_GENERATIONS)
        arena = (
            read_maze(folder / MAZE, saved["maze"]) if saved["maze_is_file"] else open_arena(saved["maze"])
        )
        return cls(
            Settings(nodes, seed, Rules(**saved["rules"]), arena),
            generations,
            saved["threads"],
            saved["from"],
            content["program_version"],
            outcome["drawn_at"],
            outcome["thinned"],
            whole_in_range("the outcome's 'generations'", outcome["generations"], 0, limits.MAX_GENERATIONS),
        )


class RunFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        # In this order, a live run's history is never behind the other two.
        self.manifest = Manifest.read(path)
        with reporting_os_errors("read", path):
            newest = max((version_of(file) or 0 for file in path.iterdir()), default=0)
        self.lineage = reduce(Lineage.after, self.records(), Lineage())
        # A crash leaves at most one version without its row. More is damage to the history.
        self.lacks_rows = self.lineage.generations < max(self.manifest.generations_done, newest - 2)

    def records(self) -> Iterator[Record]:
        return (row.record for row in history.read_rows(self.path / HISTORY))

    def brain(self, version: int) -> Brain:
        return read_brain(self.path / version_name(version))

    def champion(self) -> Brain:
        if self.lacks_rows:
            raise FastbrainError(
                f"{self.path / HISTORY} lacks rows for saved brains; name one of the brain files, "
                "or let `fastbrain resume` rebuild it"
            )
        return self.brain(self.lineage.champion)

    def checkpoint(self) -> Checkpoint:
        lineage = self.lineage
        if lineage.complete:
            return replace(Checkpoint.start(self.brain(lineage.champion)), lineage=lineage)
        first = self.brain(1)
        current = self.brain(lineage.current.version) if lineage.last else first
        best_dead = self.brain(lineage.best_dead.version) if lineage.best_dead else None
        return Checkpoint(lineage, first, current, best_dead)
