"""The commands on a task's run: their words, their pictures, and the commands that they suggest."""

import csv
import json
import math
import re
import runpy
import shlex
import shutil
import sys
from dataclasses import replace
from xml.etree import ElementTree

import gymnasium
import numpy as np
import own_tasks
import pytest
from environments import ROOM, Lamp, anything, controller_for, play, thermostat
from gymnasium.utils.env_checker import check_env
from PIL import Image, ImageSequence

import fastbrain
from fastbrain import FastbrainError, Task
from support import ROOT


@pytest.fixture(scope="module")
def task_run(tmp_path_factory):
    """A complete run. Copy it to change it."""
    result = fastbrain.evolve(task=ROOM, seed=1, out=tmp_path_factory.mktemp("task") / "run")
    assert result.complete
    return result.folder


@pytest.fixture
def isolated(monkeypatch):
    """A command that imports a user's module leaves no trace in this process."""
    monkeypatch.setattr(sys, "path", sys.path.copy())
    yield
    sys.modules.pop("thermostat", None)
    gymnasium.registry.pop("Thermostat-v0", None)


@pytest.mark.parametrize("task", ["CartPole-v1", "MountainCarContinuous-v0", "Walk-v0"])
@pytest.mark.slow
def test_naming_the_environment_is_enough(cli, task):
    facts = json.loads(cli("evolve", "--task", task, "--seed", 1, "--json").stdout)
    assert (facts["complete"], facts["rules"]) == (True, "task")
    assert facts["mean_return"] >= gymnasium.spec(task).reward_threshold


def test_the_returns_that_test_gives_are_the_environments_own(tmp_path, cli):
    fastbrain.save(fastbrain.Brain.blank(25), tmp_path / "blank")
    printed = cli("test", "blank", "--task", ROOM, "--episodes", 15, "--out", "rows.csv", "--json").stdout
    rows = list(csv.DictReader((tmp_path / "rows.csv").read_text().splitlines()))
    turns = iter([0, 1] * 150)
    returns = [play(gymnasium.make(ROOM), int(row["seed"]), lambda _: next(turns)) for row in rows]
    assert [float(row["return"]) for row in rows] == returns
    assert len(returns) == 15 and len(set(returns)) > 1
    assert json.loads(printed)["mean_return"] == pytest.approx(np.mean(returns))


@pytest.mark.slow
def test_the_commands_speak_of_episodes_returns_and_senses(tmp_path, cli, task_run):
    run = shutil.copytree(task_run, tmp_path / "run")
    cli("draw", run, "--out", "brain.gv")
    cli("report", run)
    diagram, page = (tmp_path / "brain.gv").read_text("utf-8"), (run / "report.html").read_text("utf-8")
    printed = {command: cli(command, run).stdout for command in ("resume", "follow", "test", "explain")}
    for text in (*printed.values(), diagram, re.sub(r"base64,[^\"]*", "", page)):
        assert "episodes" in text and "return" in text.lower()
        assert not re.search("cheese|mazes|front|forward|and-wired|unused|motor 2", text)
    assert "cheese" not in (run / "status.log").read_text("utf-8")

    formulas = fastbrain.load(run).body.formulas.values()
    assert formulas and all("obs[0]" in formula and formula in page for formula in formulas)
    assert any(formula in printed["explain"] for formula in formulas)
    assert "now uses obs[0]" in printed["resume"]
    assert "now uses obs[0]" in cli("diff", run / "mouse.brain.v1", run).stdout
    for text in (page, printed["resume"]):
        assert re.search(r"mean return is [\d.]+, and the goal is 16", text)
    assert "There is no animation, because Room-v0 gives no frames" in page


def test_the_diagram_gives_each_sense_in_the_observations_units_and_a_key_stays_text():
    box = gymnasium.spaces.Box(0, 1, (1,))
    brain = controller_for(
        anything(gymnasium.spaces.Dict({"<b>&\\N": box, "z": box}), gymnasium.spaces.Discrete(3))
    )
    first, second = brain.body.inputs
    inputs = [first._replace(centre=0, scale=0.1), second._replace(centre=20, scale=4)]
    brain = brain.with_body(replace(brain.body, inputs=inputs, senses=[(-1, 2, 0.5), (0, 0, 0)]))
    assert brain.body.formulas == {"sense 1": "0.5 z − 10 obs[<b>&\\N] − 9.5"}
    svg = ElementTree.fromstring(fastbrain.draw(brain).svg())
    words = [text.text for text in svg.iter("{http://www.w3.org/2000/svg}text")]
    start = words.index("sense 1 =")
    assert words[start + 1 : start + 4] == ["0.5 z", "− 10 obs[<b>&\\N]", "− 9.5"]
    assert [word for word in words if word.startswith("action")] == ["action 0", "action 1", "action 2"]


@pytest.mark.slow
def test_a_gif_keeps_late_colours_and_the_environments_pace(tmp_path):
    fastbrain.watch(thermostat(), tmp_path / "task.gif", task=Task(Lamp, goal=16), mazes=1)
    with Image.open(tmp_path / "task.gif") as gif:
        frames = [(frame.info["duration"], frame.convert("RGB")) for frame in ImageSequence.Iterator(gif)]
    assert [duration for duration, _ in frames[:-1]] == [100] * 20
    dots = [frames[step][1].getpixel((199, 225)) for step in (9, 10)]
    assert math.dist(dots[0], (0, 200, 0)) < 10 and math.dist(dots[1], (20, 60, 250)) < 10


@pytest.mark.slow
def test_a_gif_from_python_is_quiet_without_a_screen(tmp_path, start):
    script = "import fastbrain as f; f.watch(f.Brain.blank(25), 'a.gif', task='FrozenLake-v1', mazes=1)"
    process = start("-c", script, program=[sys.executable], env={"DISPLAY": "", "XDG_RUNTIME_DIR": ""})
    assert process.communicate() == ("", "")
    assert (tmp_path / "a.gif").exists()


def test_what_cannot_work_on_a_task_says_so(tmp_path, refused, task_run):
    assert "only with --gif" in refused("watch", task_run)
    assert "only in a maze" in refused("record", task_run, "--out", "spikes.csv")
    fastbrain.save(task_run, tmp_path / "bare")
    assert "name that with --task" in refused("test", "bare")
    assert "observes 1 number, but CartPole-v1 has 4" in refused(
        "evolve", "--from", "bare", "--task", "CartPole-v1"
    )
    assert "other actions" in refused("test", "bare", "--task", "MountainCarContinuous-v0")
    assert "no place for the senses" in refused("export", "bare", "--format", "classic", "--out", "c")
    assert "need --task" in refused("evolve", "--max-steps", 5, code=2)
    assert "not NAME=VALUE" in refused("evolve", "--task", ROOM, "--task-arg", "side", code=2)


def test_an_edit_to_a_brains_actions_is_played():
    brain = thermostat()
    swapped = brain.with_body(replace(brain.body, actions=(1, 0)))
    assert (
        fastbrain.test(swapped, task=ROOM).mean_return < 5 < 16 < fastbrain.test(brain, task=ROOM).mean_return
    )
    with pytest.raises(FastbrainError, match="other actions"):
        fastbrain.test(brain.with_body(replace(brain.body, actions=(0, 2))), task=ROOM)


def test_a_bare_brain_file_is_the_whole_controller(tmp_path):
    numb = fastbrain.evolve(
        task=Task(ROOM, ticks=5), numb="rear", seed=1, generations=9, out=tmp_path / "run"
    )
    fastbrain.save(numb.folder, tmp_path / "bare")
    assert fastbrain.load(tmp_path / "bare") == numb.brain
    scores = fastbrain.test(numb.folder, seed=1), fastbrain.test(tmp_path / "bare", task=ROOM, seed=1)
    assert scores[0].mean_return == scores[1].mean_return
    assert scores[1].mean_ticks == 20 * 5


def test_without_gymnasium_a_run_is_drawn_and_one_line_says_what_to_install(
    monkeypatch, cli, refused, task_run
):
    monkeypatch.setitem(sys.modules, "gymnasium", None)
    assert ".[tasks]" in refused("evolve", "--task", "CartPole-v1")
    assert ".[tasks]" in refused("test", task_run)
    cli("draw", task_run, "--out", "brain.gv")


@pytest.mark.slow
@pytest.mark.usefixtures("isolated")
def test_the_example_is_found_in_this_folder_and_every_suggested_command_works(tmp_path, cli):
    shutil.copy(ROOT / "examples" / "thermostat.py", tmp_path)
    task = (
        "--task",
        "thermostat:Thermostat-v0",
        "--task-arg",
        "target=30",
        "--task-arg",
        "max_episode_steps=25",
    )
    printed = cli("evolve", *task, "--seed", 1, "--generations", 1, "--out", "run", code=3).stdout
    assert "Thermostat-v0(max_episode_steps=25, target=30)" in printed
    check_env(gymnasium.make("Thermostat-v0").unwrapped)

    def suggested(text):
        return [shlex.split(command) for command in re.findall(r" fastbrain (.*)", text)]

    (resume,) = suggested(printed)
    commands = suggested(cli(*resume).stdout)
    assert [command[0] for command in commands] == ["watch", "report", "export"]
    for command in commands:
        cli(*command)
    exported = runpy.run_path(tmp_path / "controller.py")
    environment = gymnasium.make("Thermostat-v0", target=30)
    assert play(environment, 1, exported["Controller"](exported["BRAIN"]).act) > 10

    page = (tmp_path / "run" / "report.html").read_text("utf-8")
    assert "data:image/gif" in page
    recipe = "".join(ElementTree.fromstring(re.search(r'<pre id="recipe">.*</pre>', page)[0]).itertext())
    cli(*shlex.split(recipe)[1:], "--out", "again")
    assert fastbrain.load(tmp_path / "again") == fastbrain.load(tmp_path / "run")


@pytest.mark.parametrize(("typed", "value"), [("FALSE", False), ("8x8", "8x8"), ("[1, 2.5]", [1, 2.5])])
def test_an_argument_reaches_the_environment_also_from_a_saved_run(monkeypatch, cli, typed, value):
    given = []
    maker = lambda extra: given.append(extra) or own_tasks.Room()  # noqa: E731
    monkeypatch.setitem(gymnasium.registry, ROOM, replace(gymnasium.spec(ROOM), entry_point=maker))
    cli("evolve", "--task", ROOM, "--task-arg", f"extra={typed}", "--generations", 1, "--out", "run", code=3)
    given.clear()
    cli("test", "run")
    assert given == [value]


@pytest.mark.usefixtures("isolated")
def test_a_folder_cannot_have_a_module_imported(tmp_path, cli, refused, task_run):
    run = shutil.copytree(task_run, tmp_path / "run")
    (tmp_path / "named_by_a_folder.py").touch()
    sys.path.append(str(tmp_path))
    name = f"named_by_a_folder:{ROOM}"
    (run / "run.json").write_text((run / "run.json").read_text().replace(ROOM, name))
    for command in (["test"], ["explain"], ["watch", "--gif", "x.gif"]):
        assert f"--task {name}" in refused(*command, run)
    assert f"--task {name}" in refused("evolve", "--from", run)
    for command in (["draw", "--out", "x.gv"], ["resume"], ["export", "--format", "python", "--out", "x.py"]):
        cli(*command, run)
    assert "named_by_a_folder" not in sys.modules
    cli("test", run, "--task", name)
    assert sys.modules.pop("named_by_a_folder")


@pytest.mark.slow
@pytest.mark.parametrize("command", [("evolve", "--seed", 1), ("sweep", "--seeds", 1, "--workers", 1)])
def test_with_json_what_an_environment_prints_goes_to_standard_error(tmp_path, cli, command):
    shutil.copy(own_tasks.__file__, tmp_path)
    result = cli(*command, "--task", "own_tasks:RoomThatTalks-v0", "--json", process=True)
    facts = json.loads(result.stdout)
    assert facts.get("runs", [facts])[0]["nodes"] == 500
    assert "a new day" in result.stderr


@pytest.mark.slow
def test_two_tasks_that_only_look_alike_are_not_swept_as_one():
    alike = [Task(lambda: gymnasium.make(ROOM)), Task(lambda: gymnasium.make(ROOM))]
    with pytest.raises(FastbrainError, match="cannot be told apart"):
        fastbrain.sweep(25, 1, task=alike, generations=1)


@pytest.mark.slow
def test_a_sweep_gives_the_returns_of_single_runs(tmp_path):
    rows = fastbrain.sweep(
        100, 2, task="CartPole-v1", set={"memory": 3}, generations=4, workers=1, out=tmp_path
    )
    for row in rows:
        alone = fastbrain.evolve(100, task="CartPole-v1", set={"memory": 3}, seed=row["seed"], generations=4)
        assert (row["rules"], row["mean_return"]) == ("task", alone.sample.brain.mean_return)
        assert fastbrain.load(tmp_path / row["run"]) == alone.brain
    assert len(rows) == 2 and "Return" in str(rows.summary)
    assert "mean_return_median" in (tmp_path / "summary.csv").read_text()
