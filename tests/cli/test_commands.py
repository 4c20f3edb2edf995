import json
import re
import sys

import click
import pytest
from PIL import Image

import fastbrain
from fastbrain.cli.group import fastbrain as group
from support import ROOT, records_of, snapshot


@pytest.mark.slow
def test_the_main_job(tmp_path, cli, default_run):
    result = cli("evolve", "--nodes", "1,000,000", "--seed", 1, process=True)
    (run,) = (path for path in (tmp_path / "runs").iterdir() if path.stem != "latest")
    log = (run / "status.log").read_text("utf-8")
    assert "Experiment complete.  Mouse has found the cheese 100.0% of the time." in log
    assert result.stdout.startswith(log)
    assert all(str(path.relative_to(tmp_path)) in result.stdout for path in (run / "brain.png", run))
    assert all(words in result.stderr for words in ("seed 1", "growth rules", "status.log", "Won"))
    with Image.open(run / "brain.png") as picture:
        assert min(picture.size) > 600
    assert records_of(run) == records_of(default_run)
    assert sys.platform == "win32" or (tmp_path / "runs" / "latest").resolve() == run


def test_json_quiet_and_the_generation_limit(tmp_path, cli):
    limited = ("evolve", "--nodes", 25, "--generations", 2)
    facts = json.loads(cli(*limited, "--json", "--out", "a", code=3).stdout)
    assert facts.items() >= {"run": "a", "complete": False, "generations": 2, "rules": "growth"}.items()
    quiet = cli(*limited, "--quiet", "--out", "b", "--seed", facts["seed"], code=3).stdout
    assert (quiet.count("Winner: "), quiet.count("Won: ")) == (2, 0)
    assert "fastbrain resume b --generations" in quiet
    assert records_of(tmp_path / "a") == records_of(tmp_path / "b")
    assert (tmp_path / "a" / "brain.png").exists()


def test_design_export_test_and_evolve_from(tmp_path, cli):
    cli("design", "--nodes", "2e3", "--seed", 1, "--out", "ours")
    cli("export", "ours", "--format", "classic", "--out", "theirs")
    assert "Neuron 5\nKind " in (tmp_path / "theirs").read_text()
    ours, theirs = (
        json.loads(cli("test", name, "--mazes", "1k", "--seed", 2, "--json").stdout)
        for name in ("ours", "theirs")
    )
    assert ours.keys() >= {"mazes", "found", "mean_score", "mean_moves", "mean_ticks", "seconds"}
    assert ours | {"seconds": 0} == theirs | {"seconds": 0}
    assert (ours["mazes"], ours["found"]) == (1000, 1000)
    assert json.loads(cli("evolve", "--from", "theirs", "--seed", 1, "--out", "run", "--json").stdout)[
        "complete"
    ]
    assert fastbrain.load(tmp_path / "run" / "mouse.brain.v1") == fastbrain.load(tmp_path / "ours")


@pytest.mark.parametrize(
    ("arguments", "code", "cause"),
    [
        ("evolve --nodes 8", 2, "from 9 to 1,000,000,000,000"),
        ("evolve --nodez 25", 2, "No such option"),
        ("evolve --delay nan", 2, "must be a number"),
        ("evolve --out run", 1, "already holds a run"),
        ("evolve --out theirs", 1, "mouse.brain.v1, which a run would replace"),
        ("evolve --out notes.txt", 1, "is not a folder"),
        ("evolve --from notes.txt", 1, "not a brain file"),
        ("evolve --from run --nodes 30", 1, "has 1,000,000,000 nodes, not 30"),
        ("evolve --maze wall", 1, "no such maze file"),
        ("resume theirs", 1, "not a run folder"),
        ("test missing", 1, "No such file"),
        ("test run --mazes 0", 2, "from 1 to"),
        ("draw run --out brain.jpg", 1, ".png, .svg or .gv"),
        ("design --out run/mouse.brain.v1", 1, "belongs to a run"),
        ("explain run --out run/brain", 1, "brain.png is a name that belongs to a run"),
        ("design --out theirs", 1, "not a file"),
        ("export run --format classic --out big", 1, "limit is 25,000,000"),
        ("export theirs/mouse.brain.v1 --format json --out theirs/mouse.brain.v1", 1, "the brain being read"),
        ("evolve --set site_exponnent=1", 2, "did you mean 'site_exponent'"),
        ("evolve --set margin", 2, "not NAME=VALUE"),
        ("evolve --set margin=none", 2, "a number from 0 to 1,000"),
        ("evolve --set speed_wins=2", 2, "true or false"),
        ("evolve --set min_rounds=9000", 1, "cannot be below min_rounds"),
        ("evolve --until 120%", 2, "from 0.01 to 1"),
        ("evolve --out runs/latest", 1, "stands for the newest run"),
        ("sweep --nodes 25 --seeds 1 --set min_rounds=50,9000", 1, "cannot be below min_rounds"),
        ("sweep --nodes 1,000,000 --seeds 1", 2, "write 1M"),
        ("sweep --nodes 25 --seeds 1 --out run", 1, "already holds a run"),
    ],
)
def test_bad_input_gets_one_line_and_changes_nothing(tmp_path, refused, arguments, code, cause):
    events = fastbrain.evolve_events(10**9, out=tmp_path / "run")
    next(events)
    events.close()
    fastbrain.save(fastbrain.design(), tmp_path / "theirs" / "mouse.brain.v1", "classic")
    (tmp_path / "notes.txt").write_text("Buy cheese")
    before = snapshot(tmp_path), sorted(tmp_path.iterdir())
    assert cause in refused(*arguments.split(), code=code)
    assert (snapshot(tmp_path), sorted(tmp_path.iterdir())) == before


@pytest.mark.parametrize(("arguments", "code"), [("test missing", 1), ("evolve --nodes many", 2)])
@pytest.mark.slow
def test_a_refusal_reaches_the_shell_as_one_line_and_an_exit_code(refused, arguments, code):
    assert arguments.split()[-1] in refused(*arguments.split(), code=code, process=True)


@pytest.mark.parametrize("name", group.commands)
def test_help_shows_an_example_and_the_manual_has_every_option(name):
    command = group.commands[name]
    assert f"fastbrain {name} " in command.get_help(click.Context(command)).partition("Example")[2]
    manual = "".join(page.read_text("utf-8") for page in (ROOT / "docs").glob("*.md") if page.stem != "lab")
    options = {option for parameter in command.params for option in parameter.opts if option[0] == "-"}
    assert options <= set(re.findall(r"(?<![\w-])--?\w[\w-]*", manual))


@pytest.mark.parametrize("arguments", [["--help"], ["--version"], ["evolve", "--help"]])
@pytest.mark.slow
def test_help_and_version_are_light(cli, arguments):
    result = cli(*arguments, env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert "fastbrain" in result.stdout
    assert not re.search(r"\b(numba|numpy|matplotlib)\b", result.stderr)


@pytest.mark.slow
def test_the_main_job_imports_no_plotting_and_no_lab(cli):
    imports = cli(
        "evolve", "--generations", 1, "--quiet", code=3, env={"PYTHONPROFILEIMPORTTIME": "1"}
    ).stderr
    assert "numba" in imports
    assert not re.search(r"\b(matplotlib|fastbrain\.lab|distributed)\b", imports)


def test_test_gives_a_row_for_each_world(cli, refused):
    cli("design", "--nodes", "1M", "--seed", 1, "--out", "a.brain")
    test = ("test", "a.brain", "--mazes", 30, "--numb", "left")
    worlds = ("--maze", "open", "--maze", "fence")
    rows = json.loads(cli(*test, *worlds, "--json").stdout)["worlds"]
    same_seed = (*test, "--seed", rows[0]["seed"])
    lines = cli(*same_seed, *worlds).stdout.splitlines()[1:]
    for world, row, line in zip(("open", "fence"), rows, lines, strict=True):
        alone = json.loads(cli(*same_seed, "--maze", world, "--json").stdout)
        assert row | {"seconds": 0} == alone | {"world": world, "seconds": 0}
        assert line.split()[:3] == [world, "30", str(alone["found"])]
    assert "no such maze file" in refused(*test, *worlds, "--maze", "nowhere")
    assert "only one --maze" in refused(*test, *worlds, "--out", "mazes.csv", code=2)
