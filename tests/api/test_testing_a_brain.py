"""`fastbrain.test`. Its row for each maze is tested in test_recording.py."""

import pytest

import fastbrain
from support import (
    LARGE_PUBLISHED,
    SMALL_PUBLISHED,
    needs_published,
    random_brain,
)


@needs_published
@pytest.mark.parametrize(
    ("path", "mazes", "found", "score", "moves", "ticks"),
    [(SMALL_PUBLISHED, 40_000, 0.96, 99.66, 80, 415), (LARGE_PUBLISHED, 6000, 0.83, 98.5, 151, 590)],
)
@pytest.mark.slow
def test_the_published_brains_score_as_in_the_original(path, mazes, found, score, moves, ticks):
    result = fastbrain.test(path, mazes=mazes, seed=1)
    measured = [result.share_found, result.mean_score, result.mean_moves, result.mean_ticks]
    assert measured == pytest.approx([found, score, moves, ticks], rel=0.02)


def test_playing_never_changes_the_brain():
    brain = random_brain(1, 30)
    assert fastbrain.test(brain, mazes=50, seed=1) == fastbrain.test(brain, mazes=50, seed=1)
    assert brain == random_brain(1, 30)


def test_a_score_keeps_the_seed_that_was_drawn():
    brain = random_brain(1, 30)
    score = fastbrain.test(brain, mazes=50)
    assert fastbrain.test(brain, mazes=50, seed=score.seed) == score
