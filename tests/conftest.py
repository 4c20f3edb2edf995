import os
import subprocess
import sys

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")

COMMAND = [sys.executable, "-m", "fastbrain"]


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
