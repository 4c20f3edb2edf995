"""The report, mostly as Chromium shows it."""

import html
import json
import os
import re
import shutil
import subprocess
from collections import Counter
from dataclasses import replace
from itertools import pairwise

import pytest

import fastbrain
from diagrams import drawn
from fastbrain import model
from fastbrain.analysis import sample
from fastbrain.analysis.selection import Selection
from fastbrain.base.words import percent_down
from fastbrain.evolution.rules import RULE_SETS
from fastbrain.views.diagram import changes, style
from support import ROOT, dense_brain, wired

pytestmark = pytest.mark.slow

HOSTILE = "<img src=x onerror=alert(1)>"
PHONE = {"width": 390, "height": 740}


def reported(*arguments, **options):
    run = fastbrain.evolve(*arguments, **options)
    fastbrain.report(run.folder)
    return run


def words_of(folder):
    path = folder / "report.html"
    page = (path if path.exists() else fastbrain.report(folder)).read_text("utf-8")
    return " ".join(html.unescape(re.sub("<.*?>", "", page)).split())


@pytest.fixture(scope="module")
def dead_lines(tmp_path_factory):
    """The champion is of the second line, and a third has had a win since."""
    rules = replace(RULE_SETS["standard"], patience=6)
    run = reported(10**6, seed=3, rules=rules, generations=30, out=tmp_path_factory.mktemp("dead") / "run")
    first_death, second_death = (row.version for row in run.history if row.outcome == "died_out")
    assert first_death < run.lineage.champion < second_death
    assert any(row.mutant_won for row in run.history if row.version > second_death)
    return run


@pytest.fixture(scope="module")
def from_files(tmp_path_factory):
    """From a first brain, in a maze file, with names that would be dangerous as HTML."""
    folder = tmp_path_factory.mktemp("files")
    shutil.copy(ROOT / "examples" / "rooms.maze", folder / HOSTILE)
    start = wired(10**6, {5: (0,), 6: (1,), 7: (900_000,), 900_000: (2,)})
    return reported(start=start, seed=1, maze=folder / HOSTILE, generations=1, out=folder / f"{HOSTILE} run")


@pytest.fixture(scope="module")
def hairball(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sample, "MOST_CALLS", 5)
        out = tmp_path_factory.mktemp("hairball") / "run"
        return reported(start=dense_brain(150, 4), seed=1, rules="classic", generations=1, out=out)


@pytest.fixture(scope="module")
def browser():
    if not shutil.which("chromium"):
        pytest.skip("there is no Chromium")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def opened(browser):
    """Open a run's report on a phone. It may raise no error or dialog, and fetch nothing."""
    page = browser.new_page(viewport=PHONE, offline=True)
    problems = []
    page.on("request", lambda it: re.match(r"data:|file:.*report\.html$", it.url) or problems.append(it.url))
    page.on("pageerror", lambda error: problems.append(error))
    page.on("dialog", lambda dialog: (problems.append(dialog.message), dialog.dismiss()))

    def open_report(run):
        page.goto((run.folder / "report.html").as_uri())
        return page

    yield open_report
    page.close()
    assert problems == []


def test_a_report_before_the_first_generation(tmp_path):
    events = fastbrain.evolve_events(25, out=tmp_path)
    next(events)
    words = words_of(tmp_path)
    events.close()
    for reason in "No generation has ended", "no earlier brain", "has no connections", "no steps to show":
        assert reason in words


def test_the_words_follow_the_rules(tmp_path, dead_lines):
    classic = fastbrain.evolve(start=fastbrain.design(25, seed=1), seed=1, rules="classic", out=tmp_path)
    assert classic.lineage.complete
    words, standard = words_of(tmp_path), words_of(dead_lines.folder)
    for phrase in "Passing it completes", "dies out", "died out", "wins all of an exam":
        assert phrase in standard and phrase not in words
    assert "ends on a streak" in words and "ends on a streak" not in standard


def test_a_run_that_stopped_early_is_repeated_only_that_far(tmp_path):
    played = fastbrain.evolve(10**6, seed=1, minutes=0.0001, out=tmp_path).lineage.generations
    assert f"--generations {played} " in words_of(tmp_path)


def test_a_champion_that_seldom_wins_is_shown_winning(tmp_path):
    start = wired(10**6, {5: (0,), 7: (2,)})  # It can go only forward and left.
    fastbrain.evolve(start=start, seed=3, generations=1, out=tmp_path)  # This seed's first win is maze 5.
    fastbrain.thin(tmp_path)
    page = fastbrain.report(tmp_path).read_text("utf-8")
    scenes = json.loads(re.search('application/json">(.*?)</script>', page)[1])["scenes"]
    endings = [scene[-1]["frames"][-1]["words"] for scene in scenes]
    assert ["found the cheese" in ending for ending in endings] == [False, False, True]
    assert endings[2].startswith("Maze 5") and "the third one shown is its first win" in page
    assert page.count("has been thinned") == 2


def test_a_reports_command_repeats_the_run(tmp_path, cli, monkeypatch):
    monkeypatch.chdir(tmp_path)
    first = fastbrain.evolve(
        start=wired(20, {5: (0,), 6: (1,)}),
        rules="classic",
        generations=2,
        maze=ROOT / "examples" / "rooms.maze",
        out="a",
    )
    fastbrain.resume("a", generations=1)
    fastbrain.thin("a")
    recipe = re.search('<pre id="recipe">(.*)</pre>', fastbrain.report("a").read_text("utf-8"))[1]
    cli(*html.unescape(re.sub("</?span>", "", recipe)).split()[1:], "--out", "b", code=3)
    assert fastbrain.resume("b").history == first.history


def marks_of(svg):
    """The arrows gained, lost and kept, and the count of rings."""
    arrows = drawn(svg)[1]
    colours = (style.GAINED, style.LOST, style.IDLE.colour[:7])
    gained, lost, kept = ({ends for ends in arrows if arrows[ends].colour == each} for each in colours)
    return gained, lost, kept, svg.count(f'stroke="{style.NEW_KIND}"')


def test_the_slider_follows_the_champions_line_and_shows_what_it_says(opened, dead_lines):
    page = opened(dead_lines)
    count = page.locator("#slides figure").count()
    assert count > 2
    assert page.inner_text("#slides figure:visible").startswith(f"Step {count} of {count}, the champion's")
    birth = next(row.generation for row in dead_lines.history if row.outcome == "died_out")
    before, places = Counter(), {}
    for step in range(1, count + 1):
        page.press("#slider", "Home" if step == 1 else "ArrowRight")
        caption = page.text_content("#slides figure:visible figcaption")
        assert caption.startswith(f"Step {step} of {count}")
        assert page.get_attribute("#slider", "aria-valuetext") == caption
        generation = int(re.search(r"Generation (\d+)", caption)[1])
        assert generation > birth
        circuit = Selection.of(
            fastbrain.load(dead_lines.folder / f"mouse.brain.v{generation + 1}")
        ).connections
        svg = (
            page.locator("#slides figure:visible svg").evaluate("svg => svg.outerHTML").replace("&nbsp;", " ")
        )
        gained, lost, kept, rings = marks_of(svg)
        assert (gained, lost) == (set(circuit - before), set(before - circuit))
        assert gained | kept == set(circuit) - lost
        counts = {"gained": (circuit - before).total(), "lost": (before - circuit).total(), "changed": rings}
        said = {word: int(number) for number, word in re.findall(r"(\d+) \w+ (gained|lost|changed)", caption)}
        assert said == {word: number for word, number in counts.items() if number} != {}
        for number, box in drawn(svg)[0].items():
            assert places.setdefault(number, sum(box)) == pytest.approx(sum(box), abs=1)
        before = circuit
    assert before == Selection.of(dead_lines.brain).connections


def test_a_branch_joins_and_leaves_the_circuit_whole():
    loose = Selection.of(wired(100, {5: (0,), 20: (21,), 21: (1,)}))
    joined = Selection.of(wired(100, {5: (0,), 6: (20,), 20: (21,), 21: (1,)}))
    branch = {(6, 20), (20, 21), (21, 1)}
    assert set(changes.marked(loose, joined).gained) == branch
    assert (set(changes.marked(joined, loose).lost), changes.marked(joined, loose).gone) == (branch, {20, 21})


def test_steps_go_back_only_as_far_as_there_is_room():
    def through(first):
        chain = {source: (target,) for source, target in pairwise([5, *range(first, first + 20), 0])}
        return Selection.of(wired(1000, chain))

    growth = changes.Growth.of(
        changes.Step(age, through(first)) for age, first in enumerate([100, 100, 200, 300])
    )
    assert ([step.win for step in growth.steps], growth.lacks_room) == ([2, 1], True)


def test_a_hairball_gets_a_sentence_for_its_slider_and_its_study(opened, hairball):
    page = opened(hairball)
    assert "too large to draw step by step" in page.inner_text("#steps")
    assert "This was not studied" in page.inner_text("#why")
    assert page.locator("#slider, #findings").count() == 0


def test_the_ancestor_moves_and_the_animation_can_be_paused(opened, dead_lines):
    page = opened(dead_lines)
    assert page.inner_text("#mice").startswith("An ancestor")
    scenes = json.loads(page.text_content("#animation"))["scenes"]
    assert sum(any(frame["steps"] for frame in first["frames"]) for first, _ in scenes) >= 2
    page.wait_for_selector("#circuit .lit")
    page.click("#pause")
    moment = page.input_value("#scrubber")
    page.wait_for_timeout(300)
    assert (page.input_value("#scrubber"), page.inner_text("#pause")) == (moment, "Play")


# Whether the page fits the window and can be read, and which sensors and motors are in view.
MEASURE = """() => {
    const box = it => it.getBoundingClientRect();
    const shown = [...document.querySelectorAll("svg text, .key span")].filter(it => box(it).width);
    const pixels = shown.map(it => parseFloat(getComputedStyle(it).fontSize) * (it.getScreenCTM?.().a ?? 1));
    const names = shown.filter(it => it.matches("#brain [font-weight=bold]"));
    return {
        fits: document.documentElement.scrollWidth <= innerWidth,
        charts: [...document.images].every(image => image.naturalWidth > 0),
        legible: Math.min(...pixels) > 8.5,
        names: names.filter(it => box(it).left >= 0 && box(it).right <= innerWidth).length,
    };
}"""
READABLE = {"fits": True, "charts": True, "legible": True, "names": len(model.NAMES)}


@pytest.mark.parametrize("run", ["dead_lines", "from_files", "hairball"])
def test_at_any_width_a_diagram_is_whole_and_its_lettering_legible(opened, request, run):
    page = opened(request.getfixturevalue(run))
    for width in 390, 600, 750, 900, 1400:
        page.set_viewport_size({"width": width, "height": 740})
        page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
        assert page.evaluate(MEASURE) == READABLE, width


def test_a_small_diagram_can_be_enlarged_to_show_every_label(opened, hairball):
    page = opened(hairball)
    labels = page.locator("#brain svg text:visible")
    assert labels.count() == len(model.NAMES)
    page.check("#brain .enlarge input")
    assert labels.count() == page.locator("#brain svg text").count() > 100
    assert page.evaluate(MEASURE).items() >= {"fits": True, "legible": True}.items()


def test_firefox_shows_it_too(tmp_path, dead_lines):
    """Playwright cannot drive a stock Firefox, so a copy of the page tries itself and prints the result."""
    if not (firefox := shutil.which("firefox-esr") or shutil.which("firefox")):
        pytest.skip("there is no Firefox")
    probe = """<script>
    const errors = [];
    addEventListener("error", event => errors.push(event.message));
    addEventListener("load", () => {
        const seen = (MEASURE)(), find = selector => document.querySelector(selector);
        const slide = (input, value) => { input.value = value; input.dispatchEvent(new Event("input")); };
        const atFirst = find("canvas").toDataURL();
        slide(find("#scrubber"), 20);
        slide(find("#slider"), 1);
        const moves = find("canvas").toDataURL() !== atFirst;
        const step = find("#slides figure:not([hidden]) strong").innerText.split(" of")[0];
        dump(`RESULT ${JSON.stringify({ ...seen, errors, moves, step })}\\n`);
    });
    </script>""".replace("MEASURE", MEASURE)
    page = (dead_lines.folder / "report.html").read_text("utf-8").replace("<body>", f"<body>{probe}")
    (tmp_path / "page.html").write_text(page, "utf-8")
    settings = "browser.dom.window.dump.enabled", "network.dns.disabled"
    (tmp_path / "user.js").write_text("".join(f'user_pref("{name}", true);\n' for name in settings))
    command = [firefox, "--headless", "--offline", "--profile", tmp_path, "--window-size=390,740"]
    command += ["--screenshot", tmp_path / "page.png", (tmp_path / "page.html").as_uri()]
    environment = os.environ | {"HOME": str(tmp_path)}
    printed = subprocess.check_output(command, text=True, timeout=120, env=environment)
    result = json.loads(re.search("RESULT (.*)", printed)[1])
    assert result == READABLE | {"errors": [], "moves": True, "step": "Step 1"}


def test_print_has_no_controls_and_keeps_each_heading_with_what_follows(opened, dead_lines):
    page = opened(dead_lines)
    page.emulate_media(media="print")
    assert page.locator("input:visible, button:visible").count() == 0
    assert set(page.locator("h2").evaluate_all("all => all.map(it => getComputedStyle(it).breakAfter)")) == {
        "avoid"
    }
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert page.inner_text("#mice").count("the cheese") == 2
    assert "so it is not printed" in page.inner_text("#steps")


def test_the_page_stands_alone(opened, from_files):
    page = opened(from_files)
    won = percent_down(from_files.sample.brain.found, from_files.sample.brain.mazes)
    assert page.inner_text("h1") == f"1,000,000 neurons, unfinished: wins {won} of mazes"
    assert page.inner_text("#name") == f"{HOSTILE} run"
    assert HOSTILE in page.text_content("#recipe")
    assert re.search(
        "first brain, which is mouse.brain.v1.*maze file, which is maze.txt", page.inner_text("#needs")
    )
    assert "Each of the whole brain's 4 connections was cut in turn" in page.inner_text("#why")
    defined = set(page.locator(f"{page.get_attribute('#about a', 'href')} dt").all_inner_texts())
    assert {"Tick.", "Score.", "Hidden neuron.", "Kind.", "Hand-wired."} <= defined


def test_a_command_that_needs_no_file_says_nothing_of_one(opened, dead_lines):
    assert opened(dead_lines).locator("#needs").count() == 0
