"""run.json. It repeats the run's outcome for scripts to read, but history.csv is the authority on that."""

import json
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, Self

import numba
import numpy as np

from fastbrain.base.errors import FastbrainError, flag, whole_in_range
from fastbrain.base.limits import MAX_GENERATIONS, MAX_MAZE_FILE_BYTES
from fastbrain.base.text import read_text
from fastbrain.evolution.lineage import Lineage
from fastbrain.evolution.rules import added_since
from fastbrain.evolution.settings import Settings
from fastbrain.runs.spot_check import SpotCheck
from fastbrain.runs.versions import version_name
from fastbrain.storage.result_folder import RUN
from fastbrain.version import __version__

MAZE = "maze.txt"

Stretch = dict[str, Any]

_SOFTWARE = {"fastbrain": __version__, "numpy": np.__version__, "numba": numba.__version__}


@dataclass(frozen=True)
class Manifest:
    settings: Settings
    threads: int | None = None
    first_digest: str | None = None  # Of version 1.
    # Each stretch gives its first generation, and the versions of fastbrain, numpy and numba that evolved it.
    stretches: tuple[Stretch, ...] = ({"from_generation": 1} | _SOFTWARE,)
    drawn_at: int | None = None  # The generation that the diagram shows.
    thinned: bool = False
    # The next three are as they were when the file was read, and are not kept up to date.
    complete: bool = False
    generations_done: int = 0
    champion: int = 1
    spot_check: SpotCheck | None = None  # Only in a user's world or task.

    def evolving_from(self, generation: int) -> Self:
        stretches = [stretch for stretch in self.stretches if stretch["from_generation"] < generation]
        if not stretches or not stretches[-1].items() >= _SOFTWARE.items():
            stretches.append({"from_generation": generation} | _SOFTWARE)
        return replace(self, stretches=tuple(stretches))

    def text(self, lineage: Lineage) -> str:
        content = RUN.heading() | {
            "program_version": self.stretches[0]["fastbrain"],
            "settings": self.settings.to_dict() | {"threads": self.threads},
            "stretches": self.stretches,
            "first_digest": self.first_digest,
            "spot_check": asdict(self.spot_check) if self.spot_check else None,
            "outcome": {
                "complete": lineage.complete,
                "generations": lineage.generations,
                "brain": version_name(lineage.champion),
                "exam_found": lineage.last.exam_found if lineage.last else None,
                "exam_mazes": lineage.last.exam_mazes if lineage.last else None,
                "drawn_at": self.drawn_at,
                "thinned": self.thinned,
            },
        }
        return json.dumps(content, indent=2) + "\n"

    @classmethod
    def read(cls, folder: Path) -> Self:
        content, path = RUN.read_header(folder), folder / RUN.header
        try:
            version, settings = content["format_version"], content["settings"]
            settings["rules"] = added_since(version) | settings["rules"]
            if version < 4:
                content["spot_check"] = None
            return cls._parse(_from_format_1(content, folder) if version == 1 else content)
        except KeyError as error:
            raise FastbrainError(f"{path} is damaged: it has no {error}") from None
        except (TypeError, ValueError, AttributeError, FastbrainError) as error:
            raise FastbrainError(f"{path} is damaged: {error}") from None

    @classmethod
    def _parse(cls, content: dict[str, Any]) -> Self:
        outcome, (first, *later) = content["outcome"], content["stretches"]
        stretches = tuple(
            {"from_generation": int(stretch["from_generation"])} | {name: stretch[name] for name in _SOFTWARE}
            for stretch in (first, *later)
        )
        return cls(
            Settings.from_dict(content["settings"]),
            content["settings"]["threads"],
            content["first_digest"],
            stretches,
            outcome["drawn_at"],
            flag("'thinned'", outcome["thinned"]),
            flag("'complete'", outcome["complete"]),
            whole_in_range("the outcome's 'generations'", outcome["generations"], 0, MAX_GENERATIONS),
            int(outcome["brain"].rpartition("v")[2]),
            SpotCheck.from_saved(content["spot_check"]) if content["spot_check"] else None,
        )


def _from_format_1(content: dict[str, Any], folder: Path) -> dict[str, Any]:
    settings = content["settings"] | {"maze_options": {}}
    if settings["maze_is_file"]:
        settings |= {"maze": "file", "maze_options": format_1_maze(folder, settings["maze"])}
    stretches = [format_1_stretch(content["program_version"])]
    return content | {"settings": settings, "first_digest": None, "stretches": stretches}


def format_1_stretch(version: str) -> Stretch:
    return {"from_generation": 1, "fastbrain": version, "numpy": None, "numba": None}


def format_1_maze(folder: Path, name: str) -> dict[str, Any]:
    """Format 1 kept a maze's rows only in the folder's own copy."""
    return {"file": name, "rows": read_text(folder / MAZE, "maze file", MAX_MAZE_FILE_BYTES).split()}
