"""Bringing a sweep of format 1 up to date. It had one grid, and its runs were not run folders."""

import json
from dataclasses import replace
from pathlib import Path
from typing import Any

from fastbrain.analysis.sample import measure
from fastbrain.base.atomic import write_atomically
from fastbrain.evolution.rules import added_since, rules_named
from fastbrain.evolution.settings import Settings
from fastbrain.runs import history
from fastbrain.runs.folder import HISTORY
from fastbrain.runs.manifest import MAZE, Manifest, format_1_maze, format_1_stretch
from fastbrain.runs.writer import thinned_files
from fastbrain.storage.brains import read_brain
from fastbrain.sweeps.grid import Grid
from fastbrain.sweeps.jobs import BRAIN, Row, brain_columns
from fastbrain.sweeps.plan import Plan
from fastbrain.worlds.table import arena_named


def plan_of(header: dict[str, Any], folder: Path) -> Plan:
    saved = header["settings"]
    is_file = saved["maze"].startswith("file-")
    arena = arena_named("file", format_1_maze(folder, MAZE)) if is_file else arena_named(saved["maze"], {})
    plan = Plan({name: replace(rules_named(name), **added_since(1)) for name in saved["rules"]})
    plan.add(
        Grid(tuple(saved["nodes"]), tuple(saved["rules"]), {}, (arena,), saved["seeds"], saved["generations"])
    )
    return plan


def upgrade_run(result_file: Path, result: Row, settings: Settings) -> None:
    """Add what makes it a run folder, and the columns that it lacks."""
    folder = result_file.parent
    brain, records = (
        read_brain(folder / BRAIN),
        [entry.record for entry in history.read_entries(folder / HISTORY)],
    )
    manifest = Manifest(settings, 1, stretches=(format_1_stretch(result["version"]),))
    for name, content in thinned_files(manifest, records, brain).items():
        if not (folder / name).exists():
            write_atomically(folder / name, content)
    result = result | brain_columns(brain, measure(brain, settings.arena, settings.seed))
    write_atomically(result_file, json.dumps(result, indent=2) + "\n")
