import numpy as np
import pytest

import fastbrain
from fastbrain.base.streams import Stream
from fastbrain.simulation.exam import ExamGames
from fastbrain.simulation.maze_player import MazePlayer
from fastbrain.simulation.wiring import Wiring
from fastbrain.simulation.workers import Workers
from fastbrain.worlds.open_field import OpenField


def test_the_exam_equals_its_blocks_played_one_by_one():
    circuit, arena = Wiring.of(fastbrain.design(25, seed=2)), OpenField()
    exam = arena.exam(circuit, Stream(1), 1300)
    with Workers(3) as workers:
        list(exam.sit(workers))
    games = ExamGames(arena, Stream(1), 1300)
    blocks = [
        MazePlayer(circuit, games.noise_seeds[block]).play(mazes)
        for block in games.blocks
        for _, mazes in games.batches(block)
    ]
    outcomes, score = np.concatenate(blocks), exam.score()
    assert 0 < score.found == (outcomes["score"] == 100).sum() < score.mazes == 1300
    assert score.first_miss == np.argmax(outcomes["score"] < 100) + 1
    assert [score.mean_score, score.mean_moves, score.mean_ticks, score.score_variance] == pytest.approx(
        [*(outcomes[field].mean() for field in ("score", "moves", "ticks")), outcomes["score"].var()]
    )


@pytest.mark.slow
def test_a_sample_as_long_as_several_exams_is_the_same_on_any_thread_count():
    """The seeds of its mazes are drawn about an exam's worth at a time."""
    brain, mazes = fastbrain.design(10**6, seed=2), 3 * OpenField().exam_size
    one, many = (fastbrain.test(brain, mazes=mazes, seed=1, threads=threads) for threads in (1, 4))
    assert one == many
    assert one.mazes == mazes


def test_a_blocks_mazes_do_not_depend_on_which_block_was_asked_for_before():
    """Threads ask for blocks out of order, even blocks whose seeds are not drawn together."""

    def mazes_of(games, block):
        return b"".join(mazes.records.tobytes() for _, mazes in games.batches(block))

    rising, falling = (ExamGames(OpenField(), Stream(1), 3 * OpenField().exam_size) for _ in range(2))
    expected = [mazes_of(rising, block) for block in rising.blocks]
    assert [mazes_of(falling, block) for block in reversed(falling.blocks)] == expected[::-1]
    assert len(set(expected)) == len(expected)


def test_a_failing_exam_stops_early_at_the_same_first_miss():
    circuit = Wiring.of(fastbrain.design(42, seed=2))
    whole = OpenField().exam(circuit, Stream(1), 50_000).sit_alone(lambda: False)
    assert whole.first_miss > 506
    for threads in (1, 4):
        exam = OpenField().exam(circuit, Stream(1), 50_000, until=1)
        with Workers(threads) as workers:
            list(exam.sit(workers))
        assert exam.score().first_miss == whole.first_miss
        assert not exam.finished


def test_a_hopeless_sitting_ends_early_and_a_narrow_pass_does_not():
    wiring = Wiring.of(fastbrain.design(10**6, seed=1))
    arena = OpenField(numb="left")
    whole = arena.exam(wiring, Stream(1), 20_000).sit_alone(lambda: False)
    misses, ends = whole.mazes - whole.found, []
    for allowed, threads in ((misses, 3), (misses - 1, 3), (misses // 2, 1), (misses // 2, 4)):
        exam = arena.exam(wiring, Stream(1), 20_000, until=1 - allowed / 20_000)
        with Workers(threads) as workers:
            list(exam.sit(workers))
        ends.append(exam.failed_at)
    assert ends[0] is None and ends[1] > 19_900 and ends[2] == ends[3] < 1000


def test_a_share_of_the_exam_allows_exactly_the_rest_to_be_missed():
    blank = Wiring.of(fastbrain.Brain.blank(10**6))  # It misses every maze.
    for until, allowed in (1, 0), (0.95, 5), (0.07, 93), (0.99999, 0):
        exam = OpenField().exam(blank, Stream(1), 100, until)
        exam.sit_alone()
        assert exam.failed_at == allowed + 1
