"""Gymnasium tasks, beside neat-python. It needs `pip install neat-python 'gymnasium[box2d]'`.

    python -m benchmarks.tasks [TASK ...]

Each run is a process of its own, and two run at a time. Every figure is a median. A run that did not pass the
exam counts as taking for ever. Each run's own figures go to standard error.
"""

import json
import math
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from statistics import median

import gymnasium

from benchmarks.tools import ROOT, compile_bytecode, header, row

OWN_TASKS = ROOT / "tests" / "tasks"
SEEDS, LANDER_SEEDS = range(1, 21), range(1, 11)
# For each task, the processor seconds that neat-python is given. None is twice fastbrain's median.
PEER_SECONDS = {
    "CartPole-v1": 20,
    "Acrobot-v1": 30,
    "MountainCar-v0": 40,
    "MountainCarContinuous-v0": 20,
    "own_tasks:Room-v0": 20,
    "own_tasks:Bird-v0": 20,
    "own_tasks:Grid-v0": None,
    "LunarLander-v3": None,
}


def runs(script: str, task: str, seeds: range, *arguments: object) -> list[dict]:
    def run(seed: int) -> dict | None:
        command = [sys.executable, ROOT / "benchmarks" / script, task, *map(str, (seed, *arguments))]
        environment = os.environ | {"PYTHONPATH": str(OWN_TASKS), "OMP_NUM_THREADS": "1"}
        done = subprocess.run(command, env=environment, capture_output=True, text=True)
        print(script, task, seed, *arguments, done.stdout.strip() or done.stderr[-200:], file=sys.stderr)
        if "RuntimeError" in done.stderr and script == "neat_peer.py":  # Over its spawn counts.
            return None
        return json.loads(done.stdout)

    with ThreadPoolExecutor(2) as pool:
        return list(filter(None, pool.map(run, seeds)))


def to_pass(results: list[dict], figure: str) -> float:
    return median(result[figure] if result["solved"] else math.inf for result in results)


def show(task: str, program: str, results: list[dict]) -> None:
    goal = gymnasium.make(task).spec.reward_threshold
    passed = [result for result in results if result["solved"]]
    row(
        f"`{task.rpartition(':')[2]}`",
        program,
        f"{len(passed)} of {len(results)}",
        sum(result["fresh"] >= goal for result in passed),
        f"{median(result['fresh'] for result in results):.3g}",
        f"{to_pass(results, 'steps'):,.0f}",
        f"{to_pass(results, 'seconds'):.2f}",
        f"{median(result['imports'] for result in results):.2f}",
    )


def main(tasks: list[str]) -> None:
    sys.path.append(str(OWN_TASKS))
    compile_bytecode()
    runs("task_run.py", "CartPole-v1", range(1))  # So that no run is timed with compiling.
    header("Task", "Program", "Passed", "Truly at the goal", "Fresh return", "Steps", "Seconds", "Imports")
    for task in tasks or PEER_SECONDS:
        seeds = LANDER_SEEDS if task == "LunarLander-v3" else SEEDS
        ours = runs("task_run.py", task, seeds)
        show(task, "fastbrain", ours)
        limit = PEER_SECONDS.get(task) or 2 * to_pass(ours, "seconds")
        for episodes in (1, 5):
            peers = runs("neat_peer.py", task, seeds, limit, episodes)
            show(task, f"neat-python, {episodes} a genome, for up to {limit:.0f} s", peers)


if __name__ == "__main__":
    main(sys.argv[1:])
