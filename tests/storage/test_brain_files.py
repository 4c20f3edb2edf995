import json

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import fastbrain
from fastbrain import Brain, FastbrainError, Neuron
from fastbrain.base import text as text_module
from fastbrain.storage.brains import FORMATS
from support import DATA, random_brain

BRAIN = random_brain(1, 12, degrees=(1, 3))
TEXTS = {name: b"".join(FORMATS[name](BRAIN)).decode() for name in ("fastbrain", "classic")}
BLANKS = "".join(f"Neuron {number}\nKind A\nVoltage 1\nEndNeuron\n\n" for number in range(9))
HEADER = "fastbrain brain 1\nnodes 20\nkind-seed 0\n"


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("brains") / "ma souris préférée.brain"

    def read(content):
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return fastbrain.load(path)

    return read


@st.composite
def brains(draw, most_nodes):
    nodes = draw(st.integers(9, most_nodes))
    numbers = st.integers(0, nodes - 1)
    neuron = st.builds(
        Neuron, st.sampled_from("ABC"), st.integers(0, 22), st.lists(numbers, max_size=10).map(tuple)
    )
    neurons = draw(st.dictionaries(numbers, neuron, max_size=12))
    brain = Brain.blank(nodes, draw(st.integers(0, 2**64 - 1))).with_neurons(neurons)
    assert dict(brain.neurons(brain.numbers)) == neurons
    return brain


@given(brains(10**12))
def test_round_trip_of_any_size(read, brain):
    copy = read(b"".join(FORMATS["fastbrain"](brain)).decode())
    assert (copy.nodes, copy.kind_seed, list(copy.neurons(copy.numbers))) == (
        brain.nodes,
        brain.kind_seed,
        list(brain.neurons(brain.numbers)),
    )


@given(brains(60))
def test_both_writers_equal_their_plain_twins(brain):
    lines = [
        f"{number} {kind} {voltage}{' ->' * bool(ends)}" + "".join(f" {end}" for end in ends)
        for number, (kind, voltage, ends) in brain.neurons(brain.numbers)
    ]
    assert b"".join(FORMATS["fastbrain"](brain)).decode().split("\n")[4:] == [*lines, "end"]
    records = [
        f"Neuron {number}\nKind {kind}\nVoltage {voltage}\n" + "".join(f"Connection {end}\n" for end in ends)
        for number, (kind, voltage, ends) in brain.neurons(np.arange(brain.nodes))
    ]
    assert b"".join(FORMATS["classic"](brain)).decode() == "".join(
        record + "EndNeuron\n\n" for record in records
    )


@pytest.mark.parametrize("format_name", TEXTS)
def test_chunks_may_end_anywhere(read, format_name, monkeypatch):
    monkeypatch.setattr(text_module, "CHUNK_CHARACTERS", 1)
    assert (
        read(TEXTS[format_name] if format_name == "fastbrain" else TEXTS["classic"].replace(" ", "\n"))
        == BRAIN
    )


@given(brains(200))
def test_round_trip_through_both_formats(read, brain):
    copy = read(b"".join(FORMATS["fastbrain"](read(b"".join(FORMATS["classic"](brain)).decode()))))
    assert copy == brain
    assert list(copy.neurons(np.arange(copy.nodes))) == [
        (number, brain.neuron(number)) for number in range(brain.nodes)
    ]


@given(
    st.sampled_from(list(TEXTS.values())),
    st.lists(
        st.tuples(
            st.integers(0, 700),
            st.integers(0, 9),
            st.binary(max_size=4) | st.text("0123456789 -\nAz#²", max_size=30).map(str.encode),
        ),
        max_size=3,
    ),
)
@pytest.mark.slow
def test_a_damaged_file_is_played_or_refused_cleanly(read, text, edits):
    content = text.encode()
    for position, length, insert in edits:
        position %= len(content)
        content = content[:position] + insert + content[position + length :]
    try:
        brain = read(content)
    except FastbrainError as error:
        assert "préférée.brain" in str(error)
        assert str(error).isprintable()
    else:
        assert fastbrain.test(brain, mazes=1, seed=0, threads=1).mazes == 1


@pytest.mark.parametrize("format_name", TEXTS)
@pytest.mark.parametrize(
    "resave",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: "\ufeff" + text,
        str.upper,
        str.lower,
        lambda text: text.replace(" ", "\t"),
        lambda text: text.replace(" ", "\xa0"),
        lambda text: "  " + text.replace("\n", " \n    "),
        lambda text: text.replace("\n\n", "\n").rstrip(),
        lambda text: "\n\n" + text.replace("\n", "\n\n") + "\n\n",
    ],
)
def test_a_brain_as_people_save_it(read, format_name, resave):
    assert read(resave(TEXTS[format_name])) == BRAIN


def test_our_format_detects_a_cut_at_every_byte(read):
    text = TEXTS["fastbrain"]
    for length in range(len(text)):
        with pytest.raises(
            FastbrainError, match="cut short" if length >= len("fastbrain") else "not a brain"
        ):
            read(text[:length])


def test_a_command_says_how_many_neurons_a_classic_file_held(tmp_path, cli):
    (tmp_path / "cut.brain").write_text(BLANKS)
    told = cli("test", "cut.brain", "--mazes", 1).stderr.splitlines()
    assert told.count("Read cut.brain as a classic brain file of 9 neurons") == 1


def test_a_classic_file_cut_inside_a_neuron_is_refused(read):
    text = TEXTS["classic"].rstrip()
    for length in range(text.rindex("Neuron 11") + 1, len(text)):
        with pytest.raises(FastbrainError, match=r"cut short|expected neuron 11"):
            read(text[:length])


@pytest.mark.parametrize("chunk", [7, 1 << 18])
@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "it is empty"),
        (" \n\n", "it is empty"),
        (b"\x89PNG\r\n\x1a\n\0\0", "binary"),
        (BLANKS.encode("utf-16"), "not UTF-8"),
        ("\n<html>", "line 2: not a brain file"),
        (BLANKS[: BLANKS.index("Neuron 3")], "line 14: the file is cut short"),
        (BLANKS.replace("Neuron 3", "Neuron 2"), "line 16: neuron 2 is listed twice"),
        (BLANKS.replace("Neuron 3", "Neuron 4"), "line 16: neuron 4 is out of order"),
        (BLANKS.replace("3\nKind A", "3\nKind D"), "line 17: unknown kind 'D'"),
        (BLANKS.replace("Voltage 1", "Voltage 23"), "line 3: a voltage must be a whole number from 0 to 22"),
        (BLANKS.replace("Voltage 1", "Voltage -1"), "line 3: a voltage"),
        (BLANKS.replace("End", "Connection -1\nEnd"), "line 4: a target must"),
        (BLANKS.replace("End", f"Connection {'9' * 5000}\nEnd"), "line 4: a target must"),
        (BLANKS.replace("End", "Connection 9\nEnd", 1), "line 4: target 9 is outside the brain"),
        (BLANKS.replace("End", "Connection 1\n" * 11 + "End"), "line 14: neuron 0 has more than 10"),
        ("fastbrain brain 3\n", "line 1: format version 3 is newer"),
        (HEADER.replace("20", "8") + "end", "line 2: 'nodes' must"),
        (HEADER + "5 A 1\n6 A 1\n5 A 1\nend", "line 6: neuron 5 is out of order, or listed twice"),
        (HEADER + "5 A 1\n4 A 1\nend", "line 5: neuron 4 is out of order"),
        (HEADER + "5 X 1\nend", "line 4: unknown kind"),
        (HEADER + "5 A 23\nend", "line 4: a voltage"),
        (HEADER + "5 A 1 -> 20\nend", "line 4: a target must be a whole number from 0 to 19"),
        (HEADER + "5 A 1 ->" + " 1" * 11 + "\nend", "line 4: neuron 5 has more than 10"),
        (HEADER + "end\n5 A 1", "line 5: there is more after 'end'"),
    ],
    ids=lambda value: str(value)[-30:],
)
def test_a_refusal_names_line_and_cause(read, content, message, chunk, monkeypatch):
    monkeypatch.setattr(text_module, "CHUNK_CHARACTERS", chunk)
    with pytest.raises(FastbrainError, match=message):
        read(content)


def test_a_file_past_the_limit_is_refused_unread(tmp_path):
    with (tmp_path / "huge").open("wb") as file:
        file.write(BLANKS.encode())
        file.truncate(2 * 10**9 + 1)
    with pytest.raises(FastbrainError, match="larger than 2,000,000,000 bytes"):
        fastbrain.load(tmp_path / "huge")


def test_a_brain_of_format_1_opens_whole():
    brain = fastbrain.load(DATA / "format-1" / "mouse.brain")
    assert (brain.nodes, brain.connections) == (10**12, 6)
    assert brain.neuron(5) == Neuron("B", 5, (17, 0))
    assert brain.neuron(999_999_999_999) == Neuron("C", 22, (3,))
    assert (
        "".join(brain.neuron(number).kind for number in range(100, 130)) == "ACCCABABCCCCCBAAABBCCBACBABBBC"
    )


@pytest.mark.parametrize("format_name", ["graphml", "json"])
def test_an_export_opens_in_networkx(tmp_path, format_name):
    brain, path = random_brain(1, 10**12, wired=10), tmp_path / "brain"
    fastbrain.save(brain, path, format_name)
    if format_name == "json":
        graph = nx.node_link_graph(json.loads(path.read_text()), edges="edges")
    else:
        graph = nx.read_graphml(path, node_type=int)
    assert sorted(graph.edges()) == sorted(zip(brain.sources.tolist(), brain.targets.tolist(), strict=True))
    assert [graph.nodes[number]["role"] for number in (0, 5, 9)] == ["motor", "sensor", "hidden"]
    assert all(graph.nodes[number]["kind"] == brain.neuron(number).kind for number in graph)
