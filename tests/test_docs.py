"""The examples in the manual work, and the API keeps to itself."""

import re
import shlex
import sys

import numpy as np
import pytest

import fastbrain
from support import ROOT, posix_only

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE)


@posix_only
@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page, "python")], ids=lambda page: page.name
)
def test_python_examples(tmp_path, start, page):
    """`sbatch` is a stand-in that starts the job here, and the cluster stays on loopback."""
    for name, script in {
        "sbatch": 'cp "$1" job; bash job >/dev/null 2>&1 & echo $!',
        "scancel": "true",
    }.items():
        (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / name).chmod(0o755)
    on_loopback = {
        "DASK_JOBQUEUE__SLURM__SCHEDULER_OPTIONS": "{'host':'127.0.0.1','dashboard_address': 'localhost:0'}",
        "DASK_JOBQUEUE__SLURM__WORKER_EXTRA_ARGS": "['--host', '127.0.0.1', '--no-dashboard']",
    }
    (tmp_path / "examples.py").write_text(
        "import os; os.environ['PATH'] += ':.'\n" + "".join(blocks(page, "python"))
    )
    process = start("examples.py", program=[sys.executable], env=on_loopback)
    _, notices = process.communicate(timeout=200)
    assert process.returncode == 0, notices


@pytest.mark.slow
def test_the_walkthrough_runs_and_its_figures_are_true(cli):
    page = ROOT / "docs" / "walkthrough.md"
    printed = ""
    for command in "".join(blocks(page, "sh")).splitlines():
        program, *arguments = shlex.split(command.replace("examples/", f"{(ROOT / 'examples').as_posix()}/"))
        assert program == "fastbrain"
        if arguments[0] == "report":  # It repeats `explain`, and has its own tests.
            continue
        printed += cli(*arguments, code=3 if "--generations" in arguments else 0).stdout
    for quoted, measured in {
        "After 463 generations": "463 generations under growth rules",
        "Nine of its 45 connections": "Minimal brain: 9 of 45 connections",
        "win 256,003 of the exam's 256,036": "Its exam: 256,003 of 256,036",
        "Eight of the nine are essential": "Essential connections: 8 ",
        "wins all 20,000 mazes": "20,000 of 20,000 mazes won with generated walls",
        "They win 38.2%": "7,650 of 20,000 mazes won with a fence (38.2%)",
        "eight wires win 94.9%": "18,998 of 20,000 mazes won with a fence (94.9%)",
        "the champion 96.5%": "19,311 of 20,000 mazes won with a fence (96.5%)",
    }.items():
        assert quoted in page.read_text("utf-8")
        assert measured in " ".join(printed.split())


def test_the_example_brain_file_opens(tmp_path):
    (tmp_path / "brain").write_text(blocks(ROOT / "docs" / "files.md", "text")[0])
    assert fastbrain.load(tmp_path / "brain").neuron(5) == fastbrain.Neuron("B", 1, (17, 0))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!http)([^)#]*)(?:#([^)]*))?\)", page.read_text("utf-8"))
    for target, anchor in links:
        path = page.parent / target if target else page
        assert path.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.MULTILINE)
            assert anchor in [
                re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings
            ]


def test_the_api_prints_and_writes_nothing_unasked(tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    brain = fastbrain.evolve(1e6, seed=np.int64(1), generations=3).brain
    fastbrain.test(brain, mazes=10)
    fastbrain.explain(fastbrain.design(10**6, seed=1))
    assert "<svg" in brain._repr_svg_()
    assert (capfd.readouterr(), list(tmp_path.iterdir())) == (("", ""), [])
