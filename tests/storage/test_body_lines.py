"""The brain file of a task's brain."""

import pickle

import pytest

import fastbrain
from fastbrain import Body, FastbrainError
from fastbrain.body import Input
from support import wired

INPUTS = [Input(3, 1 / 3, 1e-7, "arm.at[0]"), Input(0, -2e22, 0.1 + 0.2, "(gear = é)")]
BODY = Body(
    reading="flattened",
    size=4,
    inputs=INPUTS,
    senses=[(1 / 7, 0, -3), (0, 0, 0)],
    actions=(-1, 0, 1),
    ticks=9,
)
TYPED = """\
FastBrain Brain 2
nodes 25
kind-seed 1
  Ticks 9  # Typed by hand.
actions -1 0 1
observation flattened 4
input 3 0.3333333333333333 1e-7 0.14285714285714285 0 arm.at[0]
input\t0 -2E22 0.30000000000000004 0 0 (gear = é)
bias -3 0
5 A 1 -> 0
end
"""


@pytest.mark.parametrize(
    "body",
    [
        BODY,
        Body(reading="smells", size=4, ranges=[(-0.1, 0.7), (0, 1)], ticks=1, numb=("rear", "left")),
        Body(reading="smells", size=4, ranges=[(0, 1)], shape=(), ticks=2),
        Body(reading="array", size=None, inputs=INPUTS[:1], actions=(0, 1), ticks=8),
    ],
)
def test_a_body_is_saved_exactly(tmp_path, body):
    plain = wired(25, {5: (0,)})
    brain = plain.with_body(body)
    for each, version in (brain, 2), (plain, 1):
        fastbrain.save(each, tmp_path / "brain")
        assert (tmp_path / "brain").read_text("utf-8").startswith(f"fastbrain brain {version}\n")
        assert fastbrain.load(tmp_path / "brain") == pickle.loads(pickle.dumps(each)) == each
    assert brain != plain


def test_a_typed_file_reads_as_a_written_one(tmp_path):
    (tmp_path / "brain").write_bytes(TYPED.replace("\n", "\r\n").encode("utf-8-sig"))
    assert fastbrain.load(tmp_path / "brain").body == BODY


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("bias -3 0", "bias -3", "line 9: expected a line such as 'bias 0.5 0'"),
        ("bias -3 0", "bias -3,5 0", "line 9: expected a line such as 'bias"),
        ("bias -3 0", "bias nan 0", "a weight must be a number"),
        ("bias -3 0", "ticks 4", "line 9: 'ticks' is given twice"),
        ("Ticks 9", "", "needs a line such as 'ticks 16'"),
        ("input 3", "input 4", "place must be from 0 to 3, not 4"),
        (" 1e-7", " 0", "line 7: a scale must be above 0"),
        ("actions -1 0 1", "actions 1 2 3 4 5", "line 5: expected a line such as 'actions"),
        ("actions -1 0 1", "actions 1", "2 to 4 actions"),
        ("actions -1 0 1", "range 1 -1", "must rise"),
        ("flattened", "flatened", "did you mean 'flattened'"),
        ("5 A 1", "5 D 1", "line 10: unknown kind"),
        ("end\n", "", "cut short"),
        ("Brain 2", "Brain 1", "line 4: "),
    ],
)
def test_a_fault_is_named(tmp_path, old, new, cause):
    (tmp_path / "brain").write_text(TYPED.replace(old, new), "utf-8")
    with pytest.raises(FastbrainError, match=cause):
        fastbrain.load(tmp_path / "brain")
