import os
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import settings

import fastbrain
from support import COMMAND, QUICK_RUN

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def finished_run(tmp_path_factory):
    """A complete million-node run under `standard` rules, which are the quickest. Copy it to change it."""
    return fastbrain.evolve(**QUICK_RUN, out=tmp_path_factory.mktemp("finished") / "run").folder


@pytest.fixture(scope="session")
def default_run(tmp_path_factory):
    """What the README's first command makes. Copy it to change it."""
    return fastbrain.evolve(1_000_000, seed=1, out=tmp_path_factory.mktemp("default") / "run").folder


@pytest.fixture
def cli(tmp_path):
    """Run the real program in an empty folder. The exit code must be `code`."""

    def run(*arguments, code=0, env=None, **options):
        result = subprocess.run(
            [*COMMAND, *map(str, arguments)],
            cwd=tmp_path,
            env=os.environ | {"PYTHONIOENCODING": "utf-8"} | (env or {}),
            capture_output=True,
            encoding="utf-8",
            timeout=240,
            **options,
        )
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
            os.killpg(process.pid, signal.SIGKILL) if hasattr(os, "killpg") else process.kill()
