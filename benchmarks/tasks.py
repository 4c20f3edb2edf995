"""Gymnasium tasks, beside neat-python. It needs `pip install neat-python 'gymnasium[box2d]'`.

    python -m benchmarks.tasks [TASK ...]

Each run is a process of its own, and two run at a time. The programs take turns, seed by seed, since a
machine's speed drifts. Every figure is a median. A run that did not pass the exam counts as taking for ever.
Each run's own figures go to standard error.
"""

import json
import math
import os
import subprocess
import sys
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from statistics import median

import gymnasium

from benchmarks.tools import ROOT, compile_bytecode, header, row

OWN_TASKS = ROOT / "tests" / "tasks"
SEEDS, LANDER_SEEDS = range(1, 21), range(1, 11)
# For each task, the processor seconds that neat-python is given: over twice fastbrain's median.
PEER_SECONDS = {
    "CartPole-v1": 20,
    "Acrobot-v1": 30,
    "MountainCar-v0": 40,
    "MountainCarContinuous-v0": 20,
    "own_tasks:Room-v0": 20,
    "own_tasks:Bird-v0": 20,
    "own_tasks:Grid-v0": 10,
    "LunarLander-v3": 240,
}


def run(script: str, *arguments: object) -> dict | None:
    """None if neat-python stopped with an error of its own, over its spawn counts."""
    command = [sys.executable, ROOT / "benchmarks" / script, *map(str, arguments)]
    environment = os.environ | {"PYTHONPATH": str(OWN_TASKS), "OMP_NUM_THREADS": "1"}
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    print(script, *arguments, done.stdout.strip() or done.stderr[-200:], file=sys.stderr)
    if "RuntimeError" in done.stderr and script == "neat_peer.py":
        return None
    return json.loads(done.stdout)


def compare(task: str) -> None:
    limit, runs = PEER_SECONDS[task], defaultdict(list)
    with ThreadPoolExecutor(2) as pool:
        for seed in LANDER_SEEDS if task == "LunarLander-v3" else SEEDS:
            runs["fastbrain"].append(pool.submit(run, "task_run.py", task, seed))
            for episodes in (1, 5):
                peer = f"neat-python, {episodes} a genome, for up to {limit} s"
                runs[peer].append(pool.submit(run, "neat_peer.py", task, seed, limit, episodes))
    for program, futures in runs.items():
        show(task, program, [figures for future in futures if (figures := future.result())])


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
    run("task_run.py", "CartPole-v1", 0)  # So that no run is timed with compiling.
    header("Task", "Program", "Passed", "Truly at the goal", "Fresh return", "Steps", "Seconds", "Imports")
    for task in tasks or PEER_SECONDS:
        compare(task)


if __name__ == "__main__":
    main(sys.argv[1:])
