import logging
import os
import signal
import subprocess
import sys
import tempfile
from contextlib import chdir, redirect_stderr, redirect_stdout, suppress
from pathlib import Path
from unittest.mock import patch

import pytest
from hypothesis import settings

import fastbrain
from fastbrain.cli.group import dispatch
from fastbrain.sweeps import jobs
from fastbrain.views.diagram import render
from support import COMMAND, QUICK_RUN

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


def pytest_collection_modifyitems(items):
    """The `start` fixture brings the `slow` marker. Every other slow test is marked where it is written."""
    for item in items:
        if "start" in item.fixturenames:
            item.add_marker(pytest.mark.slow)


@pytest.fixture(scope="session")
def finished_run(tmp_path_factory):
    """A complete million-node run under `standard` rules, which are the quickest. Copy it to change it."""
    return fastbrain.evolve(**QUICK_RUN, out=tmp_path_factory.mktemp("finished") / "run").folder


@pytest.fixture(scope="session")
def default_run(tmp_path_factory):
    """What the README's first command makes. Copy it to change it."""
    return fastbrain.evolve(1_000_000, seed=1, out=tmp_path_factory.mktemp("default") / "run").folder


@pytest.fixture
def in_tmp_path(tmp_path, monkeypatch):
    """Work in an empty folder."""
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def quick_sweeps(monkeypatch):
    """A sweep does its runs in this process, and draws no plots."""
    monkeypatch.setattr("fastbrain.sweeps.figures.save_plots", lambda *_: [])
    monkeypatch.setattr(
        "fastbrain.sweeps.local.run_locally", lambda todo, workers: (jobs.run_job(job) for job in todo)
    )


@pytest.fixture
def quick_drawing(monkeypatch):
    """A picture's file holds its source, so Graphviz is not started."""
    monkeypatch.setattr(render, "render", lambda source, formats: dict.fromkeys(formats, source.encode()))


def run_as_a_process(arguments, folder, env):
    return subprocess.run(
        [*COMMAND, *arguments],
        cwd=folder,
        env=os.environ | {"PYTHONIOENCODING": "utf-8"} | env,
        capture_output=True,
        encoding="utf-8",
        timeout=240,
    )


def run_in_this_process(arguments, folder):
    """Spares a test the second or so that the imports take."""
    with (
        chdir(folder),
        patch.object(sys, "argv", ["fastbrain", *arguments]),
        # A command adds log handlers, which must not outlast it.
        patch.object(logging.getLogger("fastbrain.notices"), "handlers", []),
        tempfile.TemporaryFile("w+", encoding="utf-8") as output,
        tempfile.TemporaryFile("w+", encoding="utf-8") as notices,
    ):
        with redirect_stdout(output), redirect_stderr(notices):
            code = dispatch()
        output.seek(0)
        notices.seek(0)
        return subprocess.CompletedProcess(arguments, code, output.read(), notices.read())


@pytest.fixture
def cli(tmp_path, request):
    """Run a command in an empty folder. The exit code must be `code`.

    It gets a process of its own only with `process=True`, or with `env`, which adds environment variables.
    """

    def run(*arguments, code=0, env=None, process=False):
        arguments = [str(argument) for argument in arguments]
        if process or env:
            assert request.node.get_closest_marker("slow"), "mark a test slow if it runs a process of its own"
            result = run_as_a_process(arguments, tmp_path, env or {})
        else:
            result = run_in_this_process(arguments, tmp_path)
        assert "Traceback" not in result.stderr, result.stderr
        assert result.returncode == code, result.stderr
        return result

    return run


@pytest.fixture
def refused(cli):
    """Run the program on bad input, and return the single line that it must answer with."""

    def run(*arguments, code=1, **options):
        result = cli(*arguments, code=code, **options)
        (line,) = (line for line in result.stderr.splitlines() if not line.startswith("Compiling"))
        assert line.startswith("Error: ")
        assert result.stdout == ""
        return line

    return run


class Process(subprocess.Popen):
    def interrupt(self, number=signal.SIGINT):
        """Signal its whole group, as a terminal does, and return the exit code."""
        os.killpg(self.pid, number)
        self.output, self.notices = self.communicate(timeout=30)
        assert "Traceback" not in self.notices, self.notices
        return self.returncode


@pytest.fixture
def start(tmp_path):
    """Start a program in the background, with pipes. Whatever is left of it is killed afterwards."""
    processes = []

    def start(*arguments, program=COMMAND, env=None, **options):
        path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        processes.append(
            Process(
                [*program, *map(str, arguments)],
                cwd=tmp_path,
                env=os.environ | {"PYTHONIOENCODING": "utf-8", "PATH": path} | (env or {}),
                encoding="utf-8",
                start_new_session=True,
                **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options,
            )
        )
        return processes[-1]

    yield start
    for process in processes:
        with process, suppress(ProcessLookupError):
            if hasattr(os, "killpg"):
                os.killpg(process.pid, signal.SIGKILL)
            else:
                process.kill()
