"""Gymnasium tasks, beside neat-python, in processor seconds on one core. It needs `pip install neat-python`.

    python -m benchmarks.tasks [fastbrain | neat-python] [TASK ...]

Both stop at a mean return of the goal over 100 episodes, and are then judged on 200 fresh ones, untimed.
"""

import random
import sys
import time
from statistics import fmean, median

import gymnasium

import fastbrain
from benchmarks.tools import BUILD, ROOT, header, row

# For each task, the two numbers that fastbrain is told to observe. neat-python sees them all.
OBSERVE = {"CartPole-v1": (2, 3), "Acrobot-v1": (4, 5), "MountainCar-v0": (0, 1)}
EXAM_EPISODES, FRESH_EPISODES = 100, 200
PEER_SECONDS = 45


def ours(task: str, seed: int) -> tuple[float, float]:
    """The seconds taken, and the fresh mean return."""
    described = fastbrain.Task(task, observe=OBSERVE[task])
    start = time.process_time()
    for event in fastbrain.evolve_events(task=described, seed=seed, threads=1):
        if isinstance(event, fastbrain.Generation):  # The fresh sample that follows is not timed.
            seconds = time.process_time() - start
    return seconds, fastbrain.test(event.brain, task=described, mazes=FRESH_EPISODES, seed=seed).mean_return


def peer(task: str, seed: int) -> tuple[float, float]:
    """Each genome plays one episode, and a generation's best sits the exam if it reached the goal."""
    import neat

    environment = gymnasium.make(task, disable_env_checker=True)
    sizes = {"inputs": environment.observation_space.shape[0], "outputs": environment.action_space.n}
    BUILD.mkdir(parents=True, exist_ok=True)
    (BUILD / "neat.ini").write_text((ROOT / "benchmarks" / "neat.ini").read_text().format(**sizes))
    parts = neat.DefaultGenome, neat.DefaultReproduction, neat.DefaultSpeciesSet, neat.DefaultStagnation
    config = neat.Config(*parts, str(BUILD / "neat.ini"))
    leaders = []

    def returns(genome, episodes):
        network = neat.nn.FeedForwardNetwork.create(genome, config)
        return [_episode(environment, network.activate) for _ in range(episodes)]

    def grade(numbered_genomes, _config):
        genomes = [genome for _, genome in numbered_genomes]
        for genome in genomes:
            (genome.fitness,) = returns(genome, 1)
        leaders.append(max(genomes, key=lambda genome: genome.fitness))

    random.seed(seed)
    goal = environment.spec.reward_threshold
    start = time.process_time()
    population = neat.Population(config)
    while time.process_time() - start < PEER_SECONDS:
        population.run(grade, 1)
        if leaders[-1].fitness >= goal and fmean(returns(leaders[-1], EXAM_EPISODES)) >= goal:
            break
    return time.process_time() - start, fmean(returns(leaders[-1], FRESH_EPISODES))


def _episode(environment, activate) -> float:
    observation, _ = environment.reset(seed=random.randrange(2**31))
    total = 0.0
    while True:
        outputs = activate(observation.tolist())
        observation, reward, terminated, truncated, _ = environment.step(outputs.index(max(outputs)))
        total += reward
        if terminated or truncated:
            return total


PROGRAMS = {"fastbrain": (ours, range(1, 21)), "neat-python": (peer, range(1, 6))}


def main(words: list[str]) -> None:
    programs = [word for word in words if word in PROGRAMS] or PROGRAMS
    tasks = [word for word in words if word not in PROGRAMS] or OBSERVE
    # Compile now, so that no run is timed with it.
    fastbrain.evolve(task=fastbrain.Task("CartPole-v1", observe=(2, 3)), seed=0, generations=5)
    header("Task", "Program", "Median fresh return", "Seeds at the goal", "Median processor seconds")
    for task in tasks:
        goal = gymnasium.spec(task).reward_threshold
        for program in programs:
            run, seeds = PROGRAMS[program]
            results = []
            for seed in seeds:
                results.append(run(task, seed))
                print(task, program, seed, "{:.1f} s, return {:.1f}".format(*results[-1]), file=sys.stderr)
            seconds, returns = zip(*results, strict=True)
            at_goal = f"{sum(each >= goal for each in returns)} of {len(seeds)}"
            row(f"`{task}`", program, f"{median(returns):.0f}", at_goal, f"{median(seconds):.1f}")


if __name__ == "__main__":
    main(sys.argv[1:])
