import numpy as np

from fastbrain.base.streams import Stream
from fastbrain.worlds.open_field import OpenField


def test_the_open_exam_is_every_maze_once_in_shuffled_order():
    maze_seeds = OpenField().exam_seeds(Stream(1))
    mazes = OpenField().games(maze_seeds)
    mouse, cheese = (
        np.array(np.divmod(mazes.records[who], mazes.shape[1])) - 1 for who in ("start", "cheese")
    )
    assert np.unique(np.concatenate([mouse, cheese]), axis=1).shape == (4, 256_036)
    assert (mouse.min(), mouse.max(), cheese.min(), cheese.max(), abs(mouse - cheese).min()) == (
        2,
        27,
        2,
        27,
        4,
    )
    assert not np.array_equal(maze_seeds, OpenField().exam_seeds(Stream(2)))
