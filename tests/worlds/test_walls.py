import numpy as np

from fastbrain.base.streams import Stream
from fastbrain.worlds.walls import GeneratedWalls
from reference import Ground, starts


def test_generated_mazes_are_perfect_and_all_different():
    mazes = GeneratedWalls().games(GeneratedWalls().draw_seeds(Stream(1), 40))
    grids = [mazes.walls_of(index) for index in range(40)]
    assert len({grid.tobytes() for grid in grids}) == 40
    for grid in grids:
        assert grid.shape == (31, 31)
        assert not grid[1::2, 1::2].any()
        # 225 rooms joined by 224 doors, all connected, is a tree.
        assert (~grid).sum() == len(Ground(grid.tolist(), (1, 1), [(1, 1)]).steps) == 225 + 224


def plainly_carved(maze_seed):
    random, grid = np.random.RandomState(maze_seed % 2**32), np.ones((33, 33), bool)
    trail = [2 + 2 * np.array([random.randint(15), random.randint(15)])]
    while trail:
        grid[*trail[-1]] = False
        rooms = [trail[-1] + step for step in ((-2, 0), (2, 0), (0, -2), (0, 2))]
        if rooms := [room for room in rooms if min(room) >= 2 and max(room) <= 30 and grid[*room]]:
            trail.append(rooms[random.randint(len(rooms))])
            grid[*(trail[-2] + trail[-1]) // 2] = False
        else:
            trail.pop()
    while grid.flat[cheese := random.randint(grid.size)]:
        pass
    return grid[1:-1, 1:-1].tolist(), [(cheese // 33 - 1, cheese % 33 - 1)]


def test_each_seed_gives_the_maze_that_numpys_generator_would():
    maze_seeds = np.array([0, 2**32 - 1, *GeneratedWalls().draw_seeds(Stream(1), 68)])
    mazes = GeneratedWalls().games(maze_seeds)
    for index, maze_seed in enumerate(maze_seeds.tolist()):
        assert (mazes.walls_of(index).tolist(), mazes.cheeses_of(index)) == plainly_carved(maze_seed)


def test_generated_starts_are_8_to_60_steps_away():
    found = list(starts(GeneratedWalls(), 500))
    assert {steps for _, _, steps, _ in found} == set(range(8, 61))
    assert all(limit == 150 * steps for _, _, steps, limit in found)
