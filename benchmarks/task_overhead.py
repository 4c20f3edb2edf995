"""What fastbrain adds to an environment's own time: in each step, and in the rest of each generation."""

import sys
import tempfile
import time
import timeit
from pathlib import Path
from unittest.mock import patch

import fastbrain
from benchmarks.tasks import OWN_TASKS, SEEDS
from benchmarks.tools import spread
from fastbrain.simulation.wiring import Wiring
from fastbrain.tasks.player import TaskPlayer


def step_microseconds(task: str, seed: int) -> float:
    """From an observation to an action, for an evolved brain that is shown those of one of its episodes."""
    result = fastbrain.evolve(task=task, seed=seed)
    with result.settings.arena as arena:
        player, environment, seen = arena.player(Wiring.of(result.brain), 0), arena.environment, []
        act = player.policy(environment, environment.env.reset(seed=seed)[0])
        environment.episode(seed, lambda _: lambda observation: seen.append(observation) or act(observation))
        repeats = 100
        return 1e6 * timeit.timeit(lambda: list(map(act, seen)), number=repeats) / (repeats * len(seen))


def outside_episodes(task: str, seed: int, folder: Path) -> tuple[float, float]:
    """Of a saved run's generations: the milliseconds of each that are not play, and their share of it."""
    play, playing = TaskPlayer.play, 0.0

    def timed_play(*arguments):
        nonlocal playing
        began = time.perf_counter()
        outcomes = play(*arguments)
        playing += time.perf_counter() - began
        return outcomes

    with patch.object(TaskPlayer, "play", timed_play):
        for event in fastbrain.evolve_events(task=task, seed=seed, out=folder):
            if isinstance(event, fastbrain.Started):
                started, playing = time.perf_counter(), 0.0
            elif isinstance(event, fastbrain.Generation):
                seconds = time.perf_counter() - started
                rest, generations = seconds - playing, event.record.generation
    return 1000 * rest / generations, rest / seconds


def main() -> None:
    sys.path.append(str(OWN_TASKS))
    for task in ("CartPole-v1", "MountainCarContinuous-v0"):
        print(f"A step in {task} adds {spread([step_microseconds(task, seed) for seed in SEEDS])} µs.")
    with tempfile.TemporaryDirectory() as name:
        runs = [outside_episodes("own_tasks:Grid-v0", seed, Path(name, str(seed))) for seed in SEEDS]
    milliseconds, shares = map(spread, zip(*runs, strict=True))
    print(f"All else in a generation of Grid-v0 takes {milliseconds} ms, a share of {shares}.")


if __name__ == "__main__":
    main()
