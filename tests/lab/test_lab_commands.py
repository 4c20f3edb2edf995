import json
import os
import select
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from PIL import Image
from rich.cells import cell_len

from fastbrain.base.errors import FastbrainError
from fastbrain.cli.lab import lab
from fastbrain.views.diagram import render

SAVED = Path(__file__).with_name("saved")
PLOTS = {"raster.png", "synapses.png"}
# By command: arguments for a short training, a JSON key, and the pictures.
COMMANDS = {
    "rover": (["--children", "5"], "success", {"curve.png", "rover.gif", "brain.png"}),
    "phrase": (["Hi $", "--generations", "3"], "first_exact_generation", {"curve.png"}),
    "sum": (["--generations", "2"], "accuracy", {"curve.png"}),
    "snake": (["--generations", "2"], "mean_length", {"curve.png", "snake.gif"}),
    "hebb free": (["--final-noise", "1", "--weights", "sign", "--output", "relu"], "firing_rate", PLOTS),
    "hebb nand": (["--examples", "20"], "learned_accuracy", PLOTS),
    "hebb flipflop": (["--examples", "20"], "built_accuracy", PLOTS),
    "hebb letters": ([__file__], "bits_per_letter", PLOTS),
    "hebb heal": ([], "healed", PLOTS),
    "gates": (["xor"], "truth_table_correct", {"error.png"}),
}


@pytest.fixture
def invoke(tmp_path, monkeypatch, capfd):
    """Run a lab command in this process, which spares each test the imports. --json needs real streams."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        exit_code = lab.main(list(map(str, arguments)), standalone_mode=False)
        stdout, stderr = capfd.readouterr()
        assert not exit_code, stderr
        return SimpleNamespace(stdout=stdout, stderr=stderr)

    return run


@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.slow
def test_a_command_trains_draws_and_loads_the_same_again(invoke, command):
    arguments, key, pictures = COMMANDS[command]
    words = command.split()
    assert f"fastbrain lab {command}" in invoke(*words, "--help").stdout.partition("Example:")[2]
    trained = invoke(*words, *arguments, "--seed", 7, "--json")
    facts = json.loads(trained.stdout)
    assert key in facts and "seed 7" in trained.stderr
    for name in pictures:
        with Image.open(Path(facts["run"], name)) as picture:
            assert len(picture.convert("RGB").getcolors(1 << 24)) > 2
    assert json.loads(invoke(*words, "--load", facts["run"], "--json").stdout) == facts
    assert list(Path("runs").iterdir()) == [Path(facts["run"])]


def test_a_seed_repeats_a_run_and_generations_are_narrated(invoke):
    for name, seed in (("a", 1), ("b", 1), ("c", 2)):
        lines = invoke(
            "sum", 90, 90, 90, "--generations", 2, "--seed", seed, "--out", name
        ).stdout.splitlines()
    assert [line.partition(":")[0] for line in lines[:3]] == [
        "Best fitness value",
        "Average fitness value",
        "Moving to generation 2!",
    ]
    a, b, c = (Path(name, "result.json").read_text() for name in "abc")
    assert a == b != c


def test_a_users_rows_are_learned_and_can_be_asked(cli, tmp_path):
    (tmp_path / "x.csv").write_text("a,b\n0,0\n0,1\n1,0\n1,1\n")
    (tmp_path / "y.csv").write_text("and\n0\n0\n0\n1\n")
    cli("lab", "gates", "--inputs", "x.csv", "--labels", "y.csv", "--seed", 1, "--out", "and")
    facts = json.loads(cli("lab", "gates", "--load", "and", "--ask", "1,1", "--ask", "0 1", "--json").stdout)
    assert [round(output) for (output,) in facts["answers"]] == [1, 0]


def test_a_failed_diagram_costs_nothing_else(invoke, monkeypatch):
    def fail(*_):
        raise FastbrainError("Graphviz cannot run here")

    monkeypatch.setattr(render, "render", fail)
    result = invoke("rover", "--load", SAVED / "rover.json", "--out", "again", "--json")
    assert "Graphviz cannot run" in result.stderr and "success" in json.loads(result.stdout)
    assert {"result.json", "brain.gv", "rover.gif"} <= {file.name for file in Path("again").iterdir()}


@pytest.mark.parametrize(
    ("arguments", "code", "cause"),
    [
        (["phrase", ""], 1, "empty"),
        (["phrase", "x" * 301], 1, "the limit is 300"),
        (["phrase", "x", "--out", "taken"], 1, "holds result.json"),
        (["phrase", "x", "--out", "."], 1, "not empty"),
        (["phrase", "x", "--out", "short.txt/below"], 1, "not a folder"),
        (["phrase", "--load", "taken"], 1, "not a lab result"),
        (["phrase"], 2, "give a phrase"),
        (["sum", "1", "2"], 2, "three numbers"),
        (["sum", "1", "2", "nan"], 2, "must be a number"),
        (["sum", "1", "2", "-3"], 2, "from 0 to 100, not -3"),
        (["rover", "--load", "taken", "--children", "5"], 2, "cannot take --children"),
        (["hebb", "letters", "short.txt"], 1, "too short"),
        (["gates", "--inputs", "short.txt"], 2, "go together"),
        (["gates", "xor", "--table", "short.txt"], 2, "or --table, or --inputs and --labels"),
        (["snake", "--population", "1"], 2, "from 2 to 10,000"),
        (["rover", "--load", "taken", "--mutation-rate", "0"], 2, "cannot take --mutation-rate"),
        (["snake", "--load", "taken", "--generations", "150"], 2, "cannot take --generations"),
        (["gates", "xor", "--rate", "0"], 2, "--rate must be above 0"),
        (["gates", "xor", "--ask", "1"], 1, "2, not 1"),
    ],
)
def test_bad_input_gets_one_line_and_changes_nothing(refused, tmp_path, arguments, code, cause):
    (tmp_path / "taken").mkdir()
    (tmp_path / "taken" / "result.json").write_text("{}")
    (tmp_path / "short.txt").write_text("Too short.")
    assert cause in refused("lab", *arguments, code=code)
    assert {path.name for path in tmp_path.rglob("*")} == {"taken", "result.json", "short.txt"}
    assert (tmp_path / "taken" / "result.json").read_text() == "{}"


def test_a_phrase_takes_one_line_a_generation_on_a_terminal_and_four_in_a_pipe(invoke, monkeypatch):
    arguments = ["phrase", "世界" * 20, "--seed", "1"]
    piped = invoke(*arguments).stdout.splitlines()
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setenv("COLUMNS", "60")
    shown = invoke(*arguments).stdout.splitlines()[:-3]
    assert [line.split()[1] for line in shown] == [str(number) for number in range(1, 101)]
    assert max(map(cell_len, shown)) < 60 and len(piped[:-3]) == 4 * 100 - 1


@pytest.mark.slow
def test_help_imports_nothing_heavy(cli):
    imports = cli("lab", "hebb", "free", "--help", env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    assert "click" in imports and not any(name in imports for name in ("numpy", "numba", "matplotlib"))


@pytest.mark.skipif(os.name == "nt", reason="needs a pseudo-terminal")
@pytest.mark.parametrize(
    ("arguments", "typed", "shown"),
    [
        (["sum"], b"90, 80, 70\n1 2\n\n", ["says above 150", "three numbers, not 2"]),
        (["snake", "--delay", "0"], b"", ["The champion", "@@"]),
    ],
)
@pytest.mark.slow
def test_on_a_terminal(arguments, typed, shown):
    keyboard, terminal = os.openpty()
    command = [sys.executable, "-m", "fastbrain", "lab", *arguments, "--load", SAVED / f"{arguments[0]}.json"]
    os.write(keyboard, typed)
    subprocess.run(command, stdin=terminal, stdout=terminal, stderr=terminal, timeout=120, check=True)
    screen = b""
    while not all(words.encode() in screen for words in shown):
        assert select.select([keyboard], [], [], 1)[0], screen
        screen += os.read(keyboard, 65536)
    os.close(keyboard)
    os.close(terminal)
